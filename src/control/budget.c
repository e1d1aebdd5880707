// Counting voices, and deciding at a play's start whether the pool holds it and whether it is real.
#include "control/engine.h"

#define UNSTEALABLE UINT64_MAX

bool ear_budget_reserve(ear_engine *engine, uint32_t count) {
    budget *self = &engine->budget;
    // The scratch heap goes last, so its capacity is one that all of them have.
    heap *all[] = {&self->pool, &self->real_plays, &self->timers, &self->scratch};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        if (!ear_reserve(&engine->allocator, &all[i]->entries, &all[i]->capacity, count, sizeof(heap_entry)))
            return false;
    return true;
}

void ear_budget_destroy(ear_engine *engine) {
    budget *self = &engine->budget;
    heap *all[] = {&self->pool, &self->real_plays, &self->timers, &self->scratch};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        ear_release(&engine->allocator, all[i]->entries);
}

typedef struct tally {
    uint32_t held, wanted;
    float level, distance;
} tally;

static inline tally count_voice(node *self, bool queued) {
    if (self->ended || self->retired)
        return (tally){.distance = INFINITY};
    self->voice.queued = queued;
    return (tally){1, self->voice.barred == EAR_VOICE_REAL, self->voice.level, self->voice.distance};
}

// A sequence's steps never sound together, so it counts as its largest: a join then needs no decision of its own.
static tally count_tree(node *self, bool queued) {
    if (self->kind == CONTAINER_CLIP)
        return count_voice(self, queued);
    tally total = {.distance = INFINITY};
    for (node *child = self->first_child; child; child = child->next) {
        bool in_turn = child->kind == NODE_STEP;
        if (in_turn)
            child->step.queued = total.held > 0;
        tally one = count_tree(child, queued || (in_turn && total.held));
        total = (tally){in_turn ? max_count(total.held, one.held) : total.held + one.held,
                        in_turn ? max_count(total.wanted, one.wanted) : total.wanted + one.wanted,
                        max_float(total.level, one.level), min_float(total.distance, one.distance)};
    }
    return total;
}

// Returns how many voices the pool would have to hold.
static inline uint32_t count(play *self) {
    node *root = self->root;
    tally total = !root                          ? (tally){0}
                  : root->kind == CONTAINER_CLIP ? count_voice(root, false)
                                                 : count_tree(root, false);
    self->wanted = total.wanted;
    self->level = self->motion ? total.level * (1 - self->motion->faded) : total.level;
    self->distance = total.distance;
    self->importance = self->level * self->sound->priority_weight;
    return total.held;
}

static inline void set_held(ear_engine *engine, play *self, uint32_t held) {
    engine->budget.held += held - self->held;
    if (self->sound->definition->persistent)
        engine->budget.persistent_held += held - self->held;
    self->held = held;
}

static inline void set_granted(ear_engine *engine, play *self, uint32_t granted) {
    if (granted == self->granted)
        return;
    engine->budget.real += granted - self->granted;
    for (bus *each = self->bus; each; each = each->parent)
        each->real_voices += granted - self->granted;
    self->granted = granted;
}

static inline void set_benched(ear_engine *engine, play *self, bool benched) {
    engine->budget.benched_plays += (uint32_t)benched - (uint32_t)self->benched;
    self->benched = benched;
}

static bool is_queued_step(const node *self) {
    return self->kind == NODE_STEP && self->step.queued;
}

// Of the passed voices that sound together under a node. Those that are real already count a little more.
static void find_loudest(node *self, voice **best, float *best_level) {
    if (self->kind == CONTAINER_CLIP) {
        voice *state = &self->voice;
        float level = state->level * (state->id && state->status == EAR_VOICE_REAL ? STICKINESS : 1);
        if (state->passed && !state->barred && !self->ended && !self->retired && level > *best_level) {
            *best = state;
            *best_level = level;
        }
    }
    for (node *child = self->first_child; child; child = child->next)
        if (!is_queued_step(child))
            find_loudest(child, best, best_level);
}

static uint32_t keep_loudest(node *self, uint32_t most);

// A queued step takes over the voices of the step before it, and any that are spare, so that its join is heard.
// Returns the most that are kept at once under the node.
static uint32_t keep_queued(node *self, uint32_t *spare) {
    if (self->kind == CONTAINER_CLIP)
        return !self->voice.passed;
    uint32_t kept = 0;
    for (node *child = self->first_child; child; child = child->next) {
        if (is_queued_step(child)) {
            uint32_t most = max_count(kept, keep_loudest(child, kept + *spare));
            *spare -= most - kept;
            kept = most;
        } else {
            kept += keep_queued(child, spare);
        }
    }
    return kept;
}

static uint32_t keep_loudest(node *self, uint32_t most) {
    uint32_t spare = most;
    for (; spare; spare--) {
        voice *best = NULL;
        find_loudest(self, &best, &(float){-1});
        if (!best)
            break;
        best->passed = false;
    }
    return keep_queued(self, &spare);
}

// A play that is over a cap by itself keeps its loudest voices.
static SELDOM void pass_over_quietest(play *self) {
    for (node *each = self->voices; each; each = each->voice.next)
        each->voice.passed = true;
    (void)keep_loudest(self->root, self->granted);
}

// Tells the mixer what has been decided, and files the play where the next decision will look for it. Voices that
// the pool has yet to count are left out unless `creates`.
static inline void publish(ear_engine *engine, play *self, bool creates) {
    budget *all = &engine->budget;
    bool is_partial = self->granted && self->granted < self->wanted, follows_values = !self->voices;
    if (is_partial)
        pass_over_quietest(self);
    for (node *each = self->voices; each; each = each->voice.next) {
        const voice *state = &each->voice;
        if (each->ended || each->retired || (!state->id && !creates))
            continue;
        bool capped = self->benched || !self->granted || (is_partial && state->passed);
        ear_voice_send(engine, each, state->barred ? state->barred : capped ? self->bench_status : EAR_VOICE_REAL);
        follows_values |= state->barred == EAR_VOICE_SILENT;
    }

    if (self->granted || (follows_values && !self->benched && !self->pauses && self->bus->reach > 0))
        list_add(&all->awake, &self->in_awake);
    else
        list_remove(&self->in_awake);
    uint64_t key = importance_key(self->importance, self->serial);
    if (self->granted)
        heap_put(&all->real_plays, self, key);
    else
        heap_remove(&all->real_plays, self);
    bool is_stealable = self->held && !self->sound->definition->persistent;
    heap_put(&all->pool, self, !is_stealable ? UNSTEALABLE : self->granted ? key | UINT64_C(1) << 63 : key);
    all->changed = true;
}

void ear_budget_hold(ear_engine *engine, play *self) {
    engine->budget.settled_at = self->settled_at = engine->seconds[EAR_CLOCK_UNSCALED] + SETTLE_SECONDS;
}

void ear_budget_grant(ear_engine *engine, play *self, uint32_t granted) {
    set_benched(engine, self, false);
    set_granted(engine, self, granted);
    publish(engine, self, false);
}

void ear_budget_bench(ear_engine *engine, play *self, ear_voice_status why) {
    set_benched(engine, self, true);
    set_granted(engine, self, 0);
    self->bench_status = (uint8_t)why;
    publish(engine, self, false);
}

uint32_t ear_budget_allowance(const ear_engine *engine, play *self) {
    uint32_t allowed = self->wanted;
    if (allowed > engine->budget.max_real) {
        allowed = engine->budget.max_real;
        self->bench_status = EAR_VOICE_ENGINE_CAP;
    }
    for (const bus *each = self->bus; allowed > 1 && each; each = each->parent) {
        if (each->max_real_voices && allowed > each->max_real_voices) {
            allowed = each->max_real_voices;
            self->bench_status = EAR_VOICE_BUS_CAP;
        }
    }
    return allowed;
}

bool ear_budget_settle(ear_engine *engine, play *self) {
    uint32_t held = count(self), allowed = ear_budget_allowance(engine, self);
    if (held > self->held || (!self->benched && allowed > self->granted))
        return true;
    set_held(engine, self, held);
    if (!self->wanted)
        set_benched(engine, self, false);
    if (!self->benched)
        set_granted(engine, self, allowed);
    publish(engine, self, true);
    return false;
}

// Steals until the pool has room for `extra` voices, or steals nothing if it cannot. A sound never robs itself.
static SELDOM bool make_room_in_pool(ear_engine *engine, const play *self, uint32_t extra) {
    budget *all = &engine->budget;
    uint32_t kept = all->persistent_held;
    LIST_EACH (play, own, &self->sound->plays, in_sound) {
        kept += self->sound->definition->persistent ? 0 : own->held;
    }
    if (kept + extra > all->pool_size)
        return false;
    all->scratch.count = 0;
    while (all->held + extra > all->pool_size) {
        heap_entry least = *heap_least(&all->pool);
        if (least.play->sound == self->sound) {
            all->scratch.entries[all->scratch.count++] = least;
            heap_remove(&all->pool, least.play);
        } else {
            ear_play_steal(engine, least.play, EAR_END_STOLEN_BY_POOL);
        }
    }
    for (uint32_t i = 0; i < all->scratch.count; i++)
        heap_put(&all->pool, all->scratch.entries[i].play, all->scratch.entries[i].key);
    return true;
}

// The least important real play under a bus, or under any if it is NULL.
static const heap_entry *weakest(budget *all, const bus *under) {
    if (!under)
        return heap_least(&all->real_plays);
    const heap_entry *found = NULL;
    for (const heap_entry *each = all->real_plays.entries; each != all->real_plays.entries + all->real_plays.count;
         each++)
        if ((!found || each->key < found->key) && bus_is_under(each->play->bus, under))
            found = each;
    return found;
}

// Takes the grants of less important plays until a cap has room, and notes them in the scratch heap.
static bool make_room_under_cap(ear_engine *engine, const play *self, uint32_t allowed, const bus *capped) {
    budget *all = &engine->budget;
    const uint32_t *used = capped ? &capped->real_voices : &all->real;
    while (*used + allowed > (capped ? capped->max_real_voices : all->max_real)) {
        const heap_entry *least = weakest(all, capped);
        if (!least || least->key >= importance_key(self->importance, 0))
            return false;
        play *victim = least->play;
        all->scratch.entries[all->scratch.count++] =
            (heap_entry){victim->granted | (capped ? UINT64_C(1) << 32 : 0), victim};
        set_granted(engine, victim, 0);
        heap_remove(&all->real_plays, victim);
    }
    return true;
}

static inline bool has_room(const ear_engine *engine, const play *self, uint32_t extra) {
    for (const bus *each = self->bus; each; each = each->parent)
        if (each->max_real_voices && each->real_voices + extra > each->max_real_voices)
            return false;
    return engine->budget.real + extra <= engine->budget.max_real;
}

// The newcomer competes: either all the plays in its way go virtual, or it does and they stay as they were.
static SELDOM void compete(ear_engine *engine, play *self, uint32_t allowed) {
    budget *all = &engine->budget;
    bool was_real = self->granted != 0;
    set_granted(engine, self, 0);
    heap_remove(&all->real_plays, self);
    all->scratch.count = 0;
    ear_voice_status status = EAR_VOICE_REAL;
    for (const bus *each = self->bus; each && !status; each = each->parent)
        if (each->max_real_voices && !make_room_under_cap(engine, self, allowed, each))
            status = EAR_VOICE_BUS_CAP;
    if (!status && !make_room_under_cap(engine, self, allowed, NULL))
        status = EAR_VOICE_ENGINE_CAP;

    for (const heap_entry *each = all->scratch.entries; each != all->scratch.entries + all->scratch.count; each++) {
        if (status) {
            set_granted(engine, each->play, (uint32_t)each->key);
            heap_put(&all->real_plays, each->play, importance_key(each->play->importance, each->play->serial));
        } else {
            ear_budget_hold(engine, each->play);
            ear_budget_bench(engine, each->play, each->key >> 32 ? EAR_VOICE_BUS_CAP : EAR_VOICE_ENGINE_CAP);
        }
    }
    set_benched(engine, self, status != EAR_VOICE_REAL);
    set_granted(engine, self, status ? 0 : allowed);
    if (status)
        self->bench_status = (uint8_t)status;
    if (status && was_real)
        ear_budget_hold(engine, self);
}

bool ear_budget_enter(ear_engine *engine, play *self) {
    uint32_t held = count(self);
    if (held > self->held && engine->budget.held + held - self->held > engine->budget.pool_size &&
        !make_room_in_pool(engine, self, held - self->held)) {
        ear_warn_once(engine, WARNING_POOL_FULL, 0,
                      "event '%s' was left out: the pool of %u voices is too small for it and the persistent sounds; "
                      "raise max_virtual_voices",
                      self->sound->event->name.text, engine->budget.pool_size);
        return false;
    }
    set_held(engine, self, held);
    uint32_t allowed = ear_budget_allowance(engine, self);
    if (self->wanted && !allowed)
        set_benched(engine, self, true);
    else if (!self->benched && allowed > self->granted && !has_room(engine, self, allowed - self->granted))
        compete(engine, self, allowed);
    else if (!self->benched)
        set_granted(engine, self, allowed);
    publish(engine, self, true);
    return true;
}

void ear_budget_grow(ear_engine *engine, play *self) {
    if (self->retired || !ear_play_admit(engine, self) || ear_budget_enter(engine, self))
        return;
    // What already plays goes on, without the voices that there is no room for.
    engine_trace(engine, EAR_TRACE_PLAY_DROPPED, self->sound, NULL, EAR_REFUSED_POOL_FULL);
    for (node *each = self->voices; each; each = each->voice.next)
        if (!each->voice.id)
            ear_voice_end(engine, each);
    if (!ear_budget_enter(engine, self))
        ear_play_steal(engine, self, EAR_END_STOLEN_BY_POOL);
}

void ear_budget_leave(ear_engine *engine, play *self) {
    budget *all = &engine->budget;
    set_held(engine, self, 0);
    set_granted(engine, self, 0);
    set_benched(engine, self, false);
    self->wanted = 0;
    list_remove(&self->in_awake);
    heap_remove(&all->pool, self);
    heap_remove(&all->real_plays, self);
    heap_remove(&all->timers, self);
    all->changed = true;
}

void ear_reserve_remove(ear_engine *engine, node *gone) {
    engine->budget.reserve_count -= list_is_linked(&gone->voice.in_reserve);
    list_remove(&gone->voice.in_reserve);
}

void ear_reserve_add(ear_engine *engine, node *fading) {
    budget *all = &engine->budget;
    list_add(&all->reserve, &fading->voice.in_reserve);
    if (++all->reserve_count <= all->reserve_size)
        return;
    node *quietest = fading;
    LIST_EACH (node, each, &all->reserve, voice.in_reserve) {
        quietest = each->voice.level < quietest->voice.level ? each : quietest;
    }
    ear_voice_stop(engine->mixer, quietest->voice.id, 0);
    ear_reserve_remove(engine, quietest);
}
