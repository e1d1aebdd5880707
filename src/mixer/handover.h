// All that passes between control and the audio thread: batches of changes one way, reports and news the other.
#pragma once

#include "mixer/mixer.h"
#include "mixer/motion.h"

#include <stdalign.h>
#include <stdatomic.h>

enum { CACHE_LINE = 64 };

// Changes. A batch holds at most one record for an object, with its latest state, so it cannot overflow.

enum { CHANGE_NEW = 1, CHANGE_TARGET = 2, CHANGE_SEEK = 4, CHANGE_STOP = 8, CHANGE_RELEASE = 16 };

/// Every record starts with this.
typedef struct change {
    uint32_t id, flags;
} change;

/// Names one life of a gate, since what names a gate may outlive it.
typedef struct gate_ref {
    gate_id id;
    uint32_t generation;
} gate_ref;

/// What stays the same all through a voice's life. The mixer reads control's own copy when it adopts the voice.
typedef struct voice_origin {
    voice_start start;
    uint32_t after_generation, holds_generation;
} voice_origin;

typedef struct voice_change {
    change header;
    uint32_t glide_frames;
    float stop_seconds;
    double seek_frame;
    voice_target target;
} voice_change;

typedef struct gate_change {
    change header;
    uint32_t generation;
    gate_start start;
    gate_state state;
    uint32_t after_generation, holds_generation;
} gate_change;

typedef struct fader_change {
    change header;
    float position;
    gate_ref after;
    fader_state state;
} fader_change;

/// A knob is one number of a bus, a send or an effect.
typedef struct knob_change {
    change header;
    float value;
    uint32_t glide_frames;
} knob_change;

typedef struct record_list {
    alignas(CACHE_LINE) void *records;
    uint32_t count;
} record_list;

/// The changes to one kind of object. Only `batches` is shared.
typedef struct ledger {
    uint32_t *dirty;     ///< The ids that changed since the last commit.
    uint32_t *record_of; ///< By id. It counts only if that record exists and names the id, so it needs no clearing.
    uint32_t dirty_count;
    record_list batches[2];
} ledger;

/// The object's record in a batch, or NULL.
static inline void *ledger_find(const ledger *self, uint32_t side, uint32_t id, size_t record_size) {
    uint32_t index = self->record_of[id];
    change *record = (change *)((char *)self->batches[side].records + index * record_size);
    return index < self->batches[side].count && record->id == id ? record : NULL;
}

/// The object's record in a batch, which has no flags if it is new.
static inline void *ledger_record(ledger *self, uint32_t side, uint32_t id, size_t record_size) {
    change *record = ledger_find(self, side, id, record_size);
    if (record)
        return record;
    self->record_of[id] = self->batches[side].count++;
    record = (change *)((char *)self->batches[side].records + self->record_of[id] * record_size);
    *record = (change){id, 0};
    return record;
}

/// One commit, or several that the mixer did not come for. There are two: control fills one while the mixer may still
/// be reading the other.
typedef struct batch {
    alignas(CACHE_LINE) uint32_t side; ///< Which of each ledger's lists.
    uint64_t first_commit, last_commit;
    struct graph *graph;
} batch;

// Reports. The mixer writes one only when something other than the clock changes what it says.

#define REPORT_OF(type)                           \
    struct {                                      \
        _Atomic uint64_t version;                 \
        _Atomic uint64_t words[sizeof(type) / 8]; \
    }

/// A sequence lock. The writer never waits, and the reader tries again if a write overlapped.
#define report_write(report, value) write_words(&(report)->version, (report)->words, value, sizeof *(value) / 8)
#define report_read(report, value) read_words(&(report)->version, (report)->words, value, sizeof *(value) / 8)

static inline void write_words(_Atomic uint64_t *version, _Atomic uint64_t *words, const void *value, size_t count) {
    uint64_t before = atomic_load_explicit(version, memory_order_relaxed);
    atomic_store_explicit(version, before + 1, memory_order_relaxed);
    _Pragma("GCC unroll 8") for (size_t index = 0; index < count; index++) {
        uint64_t word;
        memcpy(&word, (const char *)value + 8 * index, 8);
        atomic_store_explicit(&words[index], word, memory_order_release);
    }
    atomic_store_explicit(version, before + 2, memory_order_release);
}

static inline void read_words(const _Atomic uint64_t *version, const _Atomic uint64_t *words, void *value,
                              size_t count) {
    uint64_t before;
    do {
        before = atomic_load_explicit(version, memory_order_acquire);
        _Pragma("GCC unroll 8") for (size_t index = 0; index < count; index++) {
            uint64_t word = atomic_load_explicit(&words[index], memory_order_acquire);
            memcpy((char *)value + 8 * index, &word, 8);
        }
    } while (before % 2 || atomic_load_explicit(version, memory_order_relaxed) != before);
}

typedef struct voice_report {
    REPORT_OF(track) track;      ///< Its `frame` is NEVER until the voice begins.
    _Atomic uint64_t end_ticket; ///< The news queue's length once it holds the voice's end, or NEVER.
} voice_report;

typedef struct gate_view {
    double frames_left; ///< At `frame`, or below zero once the gate is open.
    uint64_t frame;
    double speed; ///< Zero while it is held.
} gate_view;

typedef REPORT_OF(gate_view) gate_report;
typedef REPORT_OF(travel) fader_report;

typedef struct mix_view {
    uint64_t adopted_commit;
    uint32_t mixed_voices, latency_frames;
} mix_view;

/// A voice's index, and NEWS_ENDED if that is the news. A voice is in it at most twice: once more for its end, which
/// then hides the other.
#define NEWS_ENDED 0x80000000U

typedef struct handover {
    ledger voices, gates, faders;
    batch batches[2];
    alignas(CACHE_LINE) voice_report *voice_reports;
    gate_report *gate_reports;
    fader_report *fader_reports;
    uint32_t *news;
    uint64_t news_mask;

    alignas(CACHE_LINE) _Atomic(batch *) pending;
    _Atomic uint64_t taking_frame; ///< The mixer's clock, written just before it takes `pending`.
    alignas(CACHE_LINE) _Atomic uint64_t news_taken;

    /// The mixer writes these at the end of each call, in this order.
    alignas(CACHE_LINE) _Atomic uint64_t clock;
    REPORT_OF(mix_view) view;
    _Atomic uint64_t adopted_commit;
    _Atomic uint64_t news_given;
} handover;

static inline uint64_t acquire(const _Atomic uint64_t *counter) {
    return atomic_load_explicit(counter, memory_order_acquire);
}

static inline void publish(_Atomic uint64_t *counter, uint64_t value) {
    atomic_store_explicit(counter, value, memory_order_release);
}
