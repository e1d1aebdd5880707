// Control's state, and what every public call is built from.
#pragma once

#include "base/log.h"
#include "base/thread.h"
#include "control/budget.h"

#include <earshot/engine.h>

#include <inttypes.h>

/// For a function that a hot one calls only now and then: out of line, it costs its caller no registers.
#define SELDOM __attribute__((noinline))

enum { MAX_OBSERVERS = 8 };

typedef struct notifications {
    ear_notification *ring;
    uint32_t capacity, first, count;
    uint64_t dropped;
} notifications;

struct ear_engine {
    // Set at creation. The audio thread reads `mixer`, so these share no cache line with what control writes.
    mixer *mixer;
    ear_allocator allocator;
    ear_logger logger;
    uint32_t sample_rate, channel_count;
    double step_per_hz; ///< A voice's step for each Hz of its clip's rate.

    _Alignas(MEMORY_ALIGNMENT) lock lock;
    bool observes_calls, observes_traces;
    bool sweep_all; ///< The next sweep must look at plays that are not awake too.
    bool restless;  ///< Some play is, so the next sweep cannot be skipped.
    bool right_handed, offline;
    uint64_t stamp; ///< Counts changes. Whatever changes takes the next, and a play compares those with its own.
    uint64_t swept, swept_all; ///< The stamps of the last sweep, and of the last that left no play behind.
    uint64_t listeners_changed, all_changed;
    uint64_t updates;
    uint64_t tick; ///< Counts the updates that took time.
    float ticks_per_second, time_scale, glide_seconds;
    double seconds[2]; ///< By ear_clock.
    double look_ahead_seconds;

    catalog catalog;
    scope global;
    pool sounds, plays, nodes, motions, spots, pendings, emitters, points, values, memos;
    list_link moving_values, pending_actions;
    list_link untidy;   ///< Plays for ear_plays_tidy().
    list_link eventful; ///< Voices that have looped or passed a marker since the last update.
    budget budget;
    mix mix;
    notifications notifications;
    uint64_t plays_begun;
    uint32_t play_serial, emitter_count, reloads;

    uint64_t seed;
    random_stream random, emitter_seeds;
    notebook notebook; ///< For posts with no emitter.
    id_map memo_index;
    uint64_t global_changed[64]; ///< A stamp for each variable bit.

    uint32_t listener_count;
    listener listeners[EAR_MAX_LISTENERS];

    id_map warned;
    bool warned_of_memory;
    ear_observer observers[MAX_OBSERVERS];
    uint32_t observer_count;
};

typedef enum warning {
    WARNING_UNKNOWN_NAME,
    WARNING_UNKNOWN_POINT,
    WARNING_UNKNOWN_VALUE,
    WARNING_NOT_WRITABLE,
    WARNING_OUT_OF_RANGE,
    WARNING_BAD_POST,
    WARNING_POOL_FULL,
    WARNING_TOO_MANY_NODES,
} warning;

/// Logs a warning the first time that this cause comes up for this subject.
void ear_warn_once(ear_engine *engine, warning cause, uint64_t subject, const char *format, ...) PRINTF_LIKE(4, 5);
void ear_warn_out_of_memory(ear_engine *engine);
void ear_warn_mixer_full(ear_engine *engine, const sound *left_out);

/// Queues a notification for the caller to add details to, or returns NULL if it was dropped.
ear_notification *ear_notify(ear_engine *engine, const sound *about, ear_notification_kind kind);
void ear_observe(ear_engine *engine, ear_call *call);

/// Tells of an update that began on `frame`. Only its commit shows whether the updates before it have taken effect.
void ear_observe_update(ear_engine *engine, float seconds, uint64_t frame);
void ear_tell_trace(ear_engine *engine, ear_trace_kind kind, const sound *about, const node *leaf,
                    ear_end_reason reason);

/// Takes the mixer's news, and frees what has ended.
void ear_collect(ear_engine *engine);

/// The same, at next to no cost when there is nothing to take.
static inline void engine_collect(ear_engine *engine) {
    if (ear_mixer_has_news(engine->mixer) || !list_is_empty(&engine->untidy))
        ear_collect(engine);
}

/// Refreshes the plays that a change has reached: the awake ones, or all.
void ear_sweep(ear_engine *engine, bool all);

// Every call starts with the mixer's news. Otherwise what it decides would depend on whether some query had taken that
// news before it, and a capture, which holds no queries, would not replay.
static inline ear_engine *engine_lock(ear_engine *engine) {
    lock_acquire(&engine->lock);
    engine_collect(engine);
    return engine;
}

static inline void engine_unlock(ear_engine **engine) {
    lock_release(&(*engine)->lock);
}

/// Holds the engine's lock until the end of the block.
#define HOLD_LOCK(engine) __attribute__((cleanup(engine_unlock), unused)) ear_engine *locked = engine_lock(engine)

#define REQUIRE(condition) \
    if (!(condition))      \
    return EAR_INVALID

#define TRY(call)                  \
    do {                           \
        ear_result tried = (call); \
        if (tried != EAR_OK)       \
            return tried;          \
    } while (0)

/// Tells observers of a call that succeeded, given the fields of an ear_call, and is EAR_OK.
#define DONE(engine, ...)                                                                                    \
    (__builtin_expect((engine)->observes_calls, 0) ? ear_observe((engine), &(ear_call){.kind = __VA_ARGS__}) \
                                                   : (void)0,                                                \
     EAR_OK)

static inline void engine_trace(ear_engine *engine, ear_trace_kind kind, const sound *about, const node *leaf,
                                ear_end_reason reason) {
    if (__builtin_expect(engine->observes_traces, 0))
        ear_tell_trace(engine, kind, about, leaf, reason);
}

static inline uint64_t engine_stamp(ear_engine *engine) {
    return ++engine->stamp;
}

static inline const bank_tables *engine_tables(const ear_engine *engine) {
    return &engine->catalog.current->tables;
}

static inline void *engine_find(const ear_engine *engine, ear_kind kind, ear_id id) {
    return catalog_find(&engine->catalog, kind, id);
}

static inline const void *engine_definition(const ear_engine *engine, ear_kind kind, ear_id id) {
    const named *found = engine_find(engine, kind, id);
    return found ? found->definition : NULL;
}

static inline sound *engine_sound(const ear_engine *engine, ear_sound handle) {
    return pool_find(&engine->sounds, handle.slot, handle.generation);
}

static inline emitter *engine_emitter(const ear_engine *engine, ear_emitter handle) {
    emitter *found = pool_find(&engine->emitters, handle.slot, handle.generation);
    return found && !found->destroyed ? found : NULL;
}

static inline float engine_clock_speed(const ear_engine *engine, ear_clock clock) {
    return clock == EAR_CLOCK_SCALED ? engine->time_scale : 1;
}

/// Finite and not negative.
static inline bool is_amount(double number) {
    return number >= 0 && isfinite(number);
}
