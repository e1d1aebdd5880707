// When things happen: the audio thread's voices, gates and faders. Nothing here is visited until it changes or its
// timer is due, and a real voice goes through the same steps as a virtual one.
#pragma once

#include "mixer/handover.h"
#include "mixer/timers.h"

/// A time to a fraction of a frame, as exact after months as at first.
typedef struct moment {
    uint64_t frame;
    double offset;
} moment;

static inline double frames_from(uint64_t frame, moment to) {
    return (double)(int64_t)(to.frame - frame) + to.offset;
}

/// When something let go of a gate, or the gate opened.
typedef struct cue {
    moment at;
    /// After a gap, sound starts on a whole frame. This is how far the exact time is from that, which the next gap
    /// makes up, so that a long sequence keeps time.
    double drift;
    bool seamless; ///< A voice runs out at that moment, which is a few frames ahead, and the next may ring in.
    uint64_t halt; ///< If that voice is fading into a pause, the frame on which the next must halt in its place.
} cue;

typedef enum gate_phase { GATE_UNUSED, GATE_HELD, GATE_COUNTING, GATE_OPEN } gate_phase;

typedef struct gate {
    gate_phase phase;
    uint32_t generation, holder_count;
    bool held, has_cue, has_holds;
    float speed;
    double gap; ///< The frames left at speed 1, as of `cue`.
    cue cue;
    gate_ref holds;
    uint32_t first_waiter;
} gate;

/// A link in a gate's list. A voice's has its own index, a fader's adds the capacity, and a gate's twice that.
typedef struct waiter {
    gate_id gate;
    uint32_t previous, next;
} waiter;

typedef struct fader {
    travel position;
    fader_state state;
} fader;

typedef enum voice_phase { VOICE_ENDED, VOICE_WAITING, VOICE_READY, VOICE_BEGUN } voice_phase;

typedef struct voice {
    alignas(CACHE_LINE) track track;
    struct player *player; ///< While it is heard, or will be when it begins.
    int64_t next_mark;     ///< The position of the next marker or loop end, or of the let-go or the end.
    voice_phase phase;
    voice_mode mode;
    bool rings_out, owes_news, stopping;
    const clip *clip;
    const voice_start *start;
    ramp stop;
    uint64_t soonest_end; ///< A seek's fade-out finishes first.
    uint64_t news_ticket; ///< The news queue's length when it was last put there.
    double drift;
    gate_ref holds;
} voice;

typedef struct timeline {
    voice *voices;
    gate *gates;
    fader *faders;
    waiter *waiters;
    timers timers; ///< A voice's has its own index, and a gate's its index plus the capacity.
    uint64_t news_given;
} timeline;

// On one frame, voices come before gates. So a block can tell of a voice that ends with it, and leave a gate that opens
// just after it to the next commit.
static inline uint64_t voice_due(uint64_t frame) {
    return 2 * frame;
}

static inline uint64_t gate_due(uint64_t frame) {
    return 2 * frame + 1;
}

void ear_voice_adopt(mixer *self, const voice_change *record, uint64_t now);
void ear_voice_wake(mixer *self, voice_id id, uint64_t now);

/// The gate that it waited for has opened.
void ear_voice_admit(mixer *self, voice_id id, const cue *opened, uint64_t now);

void ear_gates_adopt(mixer *self, const record_list *list, uint64_t now);
void ear_faders_adopt(mixer *self, const record_list *list, uint64_t now);
void ear_gate_wake(mixer *self, gate_id id, uint64_t now);

/// Returns false, and holds nothing, if the gate has gone or its gap has begun.
bool ear_gate_hold(mixer *self, gate_ref ref);

/// Returns whether what follows may join with no gap.
bool ear_gate_let_go(mixer *self, gate_ref ref, const cue *when, uint64_t now);

/// Joins the gate's list if it is closed. Otherwise returns how it opened, which is `fallback` if it has gone.
const cue *ear_gate_wait(mixer *self, gate_ref ref, uint32_t waiter_id, const cue *fallback);
void ear_gate_stop_waiting(mixer *self, uint32_t waiter_id);
