// Control's copy of the latest state of every voice, gate and fader.
#pragma once

#include "mixer/handover.h"

/// Marks an object that is in its ledger's dirty list.
enum { CHANGE_LISTED = 256 };

typedef struct voice_slot {
    alignas(CACHE_LINE) uint32_t changes;
    bool ended;
    uint64_t first_commit, seek_commit;
    double seek_frame;
    float stop_seconds;
    voice_origin origin;
    voice_target target;
} voice_slot;

typedef struct gate_slot {
    gate_change latest; ///< Its flags are the changes since the last commit.
    uint64_t first_commit;
} gate_slot;

typedef struct fader_slot {
    fader_change latest;
    uint64_t first_commit;
} fader_slot;

/// The latest to be released is the first to be given out again, while it is still in the cache.
typedef struct id_pool {
    uint32_t *released;
    uint32_t released_count, used_count;
} id_pool;

/// Returns 0 if none is left.
static inline uint32_t id_take(id_pool *self, uint32_t capacity) {
    if (self->released_count)
        return self->released[--self->released_count];
    return self->used_count < capacity ? ++self->used_count : 0;
}

static inline void id_give_back(id_pool *self, uint32_t id) {
    self->released[self->released_count++] = id;
}

typedef struct edits {
    voice_slot *voices;
    gate_slot *gates;
    fader_slot *faders;
    id_pool voice_ids, gate_ids, fader_ids;
    id_pool resting_gate_ids; ///< Released since the last commit.
    uint64_t next_commit;
    uint64_t earlier_frame; ///< For ear_mixer_earlier_commits_frame().
    uint32_t side;          ///< Of the last batch.
    voice_id *unheard;      ///< A queue of the voices that ended without the mixer's help.
    uint64_t unheard_given, unheard_taken;
} edits;
