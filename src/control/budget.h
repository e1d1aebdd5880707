// The voice budget: which plays the pool holds, and which of them are real.
#pragma once

#include "control/heap.h"

#define RANKING_SECONDS 0.1
#define STICKINESS 1.25f   ///< In a ranking, what is real counts this many times.
#define SETTLE_SECONDS 0.5 ///< A play that a cap moved stays as it is for this long, unless there is room for it.

typedef struct budget {
    uint32_t max_real, pool_size, reserve_size;
    uint32_t real, held, persistent_held, mixer_voices;
    uint32_t benched_plays;
    heap pool;       ///< Every play that is not retired, the first to steal first.
    heap real_plays; ///< The least important first.
    heap timers;     ///< By the frame that something is due on.
    heap scratch;
    /// The plays that each update looks at. The others, wholly virtual for a reason that no value changes, wait for
    /// the ranking.
    list_link awake;
    list_link reserve; ///< Retired voices that are still heard.
    uint32_t reserve_count;
    uint32_t rankings;
    double ranked_at;
    double settled_at; ///< The latest of any play's.
    bool changed;      ///< A ranking could come out differently from the last.
    bool rank_now;
} budget;

/// Orders plays by importance, and the older first among equals. Its top bit is clear.
static inline uint64_t importance_key(float importance, uint32_t serial) {
    uint32_t bits;
    memcpy(&bits, &importance, sizeof bits);
    return (uint64_t)(bits & INT32_MAX) << 32 | serial;
}

/// Makes room in the heaps for `count` plays.
bool ear_budget_reserve(ear_engine *engine, uint32_t count);
void ear_budget_destroy(ear_engine *engine);

/// Counts a play's voices, gives up what it no longer needs, and tells the mixer. If it needs more, that is left to
/// ear_budget_grow() and the result is true: several plays can then all give before any takes.
bool ear_budget_settle(ear_engine *engine, play *self);
void ear_budget_grow(ear_engine *engine, play *self);

/// Fits a new play in. Returns false, having stolen nothing, if the pool cannot hold it.
bool ear_budget_enter(ear_engine *engine, play *self);
void ear_budget_leave(ear_engine *engine, play *self);

/// How many of a play's voices could be real if it were the only one.
uint32_t ear_budget_allowance(const ear_engine *engine, play *self);

/// A cap has moved the play, so the ranking leaves it alone for a while.
void ear_budget_hold(ear_engine *engine, play *self);
void ear_budget_grant(ear_engine *engine, play *self, uint32_t granted);
void ear_budget_bench(ear_engine *engine, play *self, ear_voice_status why);

/// After a cap or the tree of buses has changed.
void ear_budget_recount(ear_engine *engine);
void ear_budget_rank(ear_engine *engine);

/// Counts a stolen voice toward the reserve, cutting the quietest if that is full, or stops counting it.
void ear_reserve_add(ear_engine *engine, node *fading);
void ear_reserve_remove(ear_engine *engine, node *gone);
