// The ranking: ten times a second, the most important plays get the real voices.
#include "control/engine.h"

enum { STAYS_VIRTUAL, COMPETES, STAYS_REAL };

// The heap gives the least key first, so the best play gets the least.
static uint64_t rank_key(const play *self, double now) {
    uint64_t standing = now >= self->settled_at ? COMPETES : self->granted ? STAYS_REAL : STAYS_VIRTUAL;
    uint64_t weight = importance_key(self->importance * (self->granted ? STICKINESS : 1), ~self->serial);
    // The serial gives up its top bit to make room, so that no two plays tie and the order of the heap never decides.
    return ~(standing << 62 | (weight >> 32) << 31 | (weight & INT32_MAX));
}

static ear_voice_status try_to_fit(const budget *all, const play *self, uint32_t allowed, uint32_t used) {
    for (const bus *each = self->bus; each; each = each->parent)
        if (each->max_real_voices && each->ranked_voices + allowed > each->max_real_voices)
            return EAR_VOICE_BUS_CAP;
    return used + allowed > all->max_real ? EAR_VOICE_ENGINE_CAP : EAR_VOICE_REAL;
}

// Returns whether some play is still being left as the cap last moved it.
static bool list_candidates(budget *all, double now) {
    bool settling = false;
    all->scratch.count = 0;
    all->scratch.ordered = false;
    for (uint32_t i = 0; i < all->pool.count; i++) {
        play *each = all->pool.entries[i].play;
        if (!each->wanted)
            continue;
        all->scratch.entries[all->scratch.count++] = (heap_entry){rank_key(each, now), each};
        settling |= now < each->settled_at;
    }
    return settling;
}

static void rank(ear_engine *engine) {
    budget *all = &engine->budget;
    double now = engine->seconds[EAR_CLOCK_UNSCALED];
    uint32_t ranking = ++all->rankings, used = 0;
    bool settling = list_candidates(all, now);
    for (uint32_t i = 0; i < engine->mix.bus_count; i++)
        engine->mix.buses[i]->ranked_voices = 0;

    play *chosen = NULL;
    for (const heap_entry *best; used < all->max_real && (best = heap_least(&all->scratch)) != NULL;) {
        play *each = best->play;
        ear_heap_take(&all->scratch, 0);
        uint32_t allowed = ear_budget_allowance(engine, each);
        ear_voice_status status = try_to_fit(all, each, allowed, used);
        if (status == EAR_VOICE_REAL) {
            used += allowed;
            for (bus *above = each->bus; above; above = above->parent)
                above->ranked_voices += allowed;
            each->ranked_in = ranking;
            each->next_growing = chosen;
            chosen = each;
        } else if (each->granted || each->bench_status != status) {
            each->settled_at = each->granted ? now + SETTLE_SECONDS : each->settled_at;
            ear_budget_bench(engine, each, status);
        }
    }

    // Backwards through an unordered heap, so that taking one out moves only those already seen.
    all->real_plays.ordered = false;
    for (uint32_t i = all->real_plays.count; i-- > 0;) {
        play *each = all->real_plays.entries[i].play;
        if (each->ranked_in != ranking) {
            each->settled_at = now + SETTLE_SECONDS;
            ear_budget_bench(engine, each, try_to_fit(all, each, ear_budget_allowance(engine, each), used));
        }
    }
    for (play *each = chosen; each; each = each->next_growing) {
        uint32_t allowed = ear_budget_allowance(engine, each);
        if (allowed == each->granted)
            continue;
        each->settled_at = each->granted ? each->settled_at : now + SETTLE_SECONDS;
        ear_budget_grant(engine, each, allowed);
        settling = true;
    }
    all->changed = settling;
}

void ear_budget_rank(ear_engine *engine) {
    if (engine->budget.benched_plays && engine->budget.changed)
        rank(engine);
}

void ear_budget_recount(ear_engine *engine) {
    const heap *real_plays = &engine->budget.real_plays;
    for (uint32_t i = 0; i < engine->mix.bus_count; i++)
        engine->mix.buses[i]->real_voices = 0;
    for (uint32_t i = 0; i < real_plays->count; i++)
        for (bus *each = real_plays->entries[i].play->bus; each; each = each->parent)
            each->real_voices += real_plays->entries[i].play->granted;
    rank(engine);
}
