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

// Lists the plays whose place in the pool's order is, or is not, that of one that could beat the weakest real play.
// The pool's keys say that without a look at the plays, most of which are far too quiet to matter.
static void list_candidates(budget *all, uint64_t weakest, bool contenders, double now) {
    all->scratch.count = 0;
    all->scratch.ordered = false;
    for (const heap_entry *each = all->pool.entries; each != all->pool.entries + all->pool.count; each++)
        if ((each->key >= weakest) == contenders && each->play->wanted)
            all->scratch.entries[all->scratch.count++] = (heap_entry){rank_key(each->play, now), each->play};
}

typedef struct ranking {
    double now;
    uint32_t number, used;
    play *chosen;
} ranking;

static void bench(ear_engine *engine, play *loser, ear_voice_status why) {
    if (loser->granted)
        ear_budget_hold(engine, loser);
    ear_budget_bench(engine, loser, why);
}

static void choose(ear_engine *engine, ranking *self) {
    budget *all = &engine->budget;
    for (const heap_entry *best; self->used < all->max_real && (best = heap_least(&all->scratch)) != NULL;) {
        play *each = best->play;
        ear_heap_take(&all->scratch, 0);
        if (each->ranked_in == self->number)
            continue;
        each->ranked_in = self->number;
        uint32_t allowed = ear_budget_allowance(engine, each);
        ear_voice_status status = try_to_fit(all, each, allowed, self->used);
        if (status == EAR_VOICE_REAL) {
            self->used += allowed;
            for (bus *above = each->bus; above; above = above->parent)
                above->ranked_voices += allowed;
            each->next_growing = self->chosen;
            self->chosen = each;
        } else if (each->granted || each->bench_status != status) {
            bench(engine, each, status);
        }
    }
}

static void rank(ear_engine *engine) {
    budget *all = &engine->budget;
    ranking self = {.now = engine->seconds[EAR_CLOCK_UNSCALED], .number = ++all->rankings};
    for (uint32_t i = 0; i < engine->mix.bus_count; i++)
        engine->mix.buses[i]->ranked_voices = 0;
    uint64_t weakest = all->real_plays.count ? heap_least(&all->real_plays)->key : 0;
    for (int pass = 0; pass < 2 && self.used < all->max_real; pass++) {
        list_candidates(all, weakest, pass == 0, self.now);
        choose(engine, &self);
    }

    // Backwards through an unordered heap, so that taking one out moves only those already seen.
    all->real_plays.ordered = false;
    for (uint32_t i = all->real_plays.count; i-- > 0;) {
        play *each = all->real_plays.entries[i].play;
        if (each->ranked_in != self.number)
            bench(engine, each, try_to_fit(all, each, ear_budget_allowance(engine, each), self.used));
    }
    for (play *each = self.chosen; each; each = each->next_growing) {
        uint32_t allowed = ear_budget_allowance(engine, each);
        if (allowed == each->granted)
            continue;
        if (!each->granted)
            ear_budget_hold(engine, each);
        ear_budget_grant(engine, each, allowed);
    }
    all->changed = self.now < all->settled_at;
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
