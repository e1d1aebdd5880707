// A play's life: waiting for its delay, building its tree, stopping, and being freed.
#include "control/engine.h"

#define LONGEST_STEAL_AHEAD_SECONDS 0.25

play_motion *ear_play_motion(ear_engine *engine, play *self) {
    if (!self->motion && (self->motion = POOL_TAKE(&engine->motions, play_motion)) != NULL)
        self->motion->glided_at = -INFINITY;
    return self->motion;
}

void ear_play_untidy(ear_engine *engine, play *self) {
    list_add(&engine->untidy, &self->in_untidy);
}

void ear_play_wake_timer(ear_engine *engine, play *self) {
    if (self->has_timer && !self->retired)
        heap_put(&engine->budget.timers, self, 0);
}

void ear_play_pace_gate(ear_engine *engine, play *self) {
    // A time on the mixer's clock is not the game's to scale.
    ear_clock clock = self->delay > 0 ? (ear_clock)self->sound->definition->time : EAR_CLOCK_UNSCALED;
    float speed = self->pauses ? 0 : engine_clock_speed(engine, clock);
    if (speed != self->gate_speed)
        ear_gate_edit(engine->mixer, self->gate)->speed = self->gate_speed = speed;
}

static inline void fit(ear_engine *engine, play *self) {
    if (ear_budget_settle(engine, self))
        ear_budget_grow(engine, self);
}

void ear_play_refresh(ear_engine *engine, play *self) {
    if (self->retired)
        return;
    ear_mix_refresh(engine);
    ear_play_evaluate(engine, self);
    fit(engine, self);
}

static void set_timer(ear_engine *engine, play *self, double due_in) {
    const double never = 1e9;
    if (due_in >= never || self->retired) {
        heap_remove(&engine->budget.timers, self);
        return;
    }
    uint64_t frames = (uint64_t)fmax(due_in * engine->sample_rate, 1);
    heap_put(&engine->budget.timers, self, ear_mixer_clock(engine->mixer) + frames);
}

static double seconds_to_start(const ear_engine *engine, const play *self) {
    double left = self->gate ? ear_gate_seconds_left(engine->mixer, self->gate) : 0;
    return left <= 0 ? 0 : self->gate_speed > 0 ? left / self->gate_speed : INFINITY;
}

static double seconds_to_queue(const ear_engine *engine, const play *self) {
    // Queuing may steal, which must not come long before the start however slow the updates are.
    return seconds_to_start(engine, self) - (has_instance_limit(self->sound->definition)
                                                 ? fmin(engine->look_ahead_seconds, LONGEST_STEAL_AHEAD_SECONDS)
                                                 : engine->look_ahead_seconds);
}

// Queues what is due and evaluates it. Returns when there is more to do.
static SELDOM double advance_tree(ear_engine *engine, play *self) {
    double due_in = self->motion && !self->stopping ? ear_fade_seconds_left(engine, &self->motion->fade_out) : INFINITY;
    if (due_in <= 0) {
        ear_play_stop(engine, self, 0, EAR_END_CROSSFADED);
        return INFINITY;
    }
    while (self->root) {
        double tree_due_in = INFINITY;
        self->grew = false;
        (void)ear_node_advance(engine, self->root, seconds_to_start(engine, self), &tree_due_in);
        if (!self->grew)
            return fmin(due_in, tree_due_in);
        ear_play_evaluate(engine, self);
    }
    return due_in;
}

static void drop(ear_engine *engine, play *self, ear_end_reason reason) {
    engine_trace(engine, EAR_TRACE_PLAY_DROPPED, self->sound, NULL, reason);
    ear_play_stop(engine, self, 0, reason);
}

static bool sounds_at_all(const play *self) {
    for (const node *each = self->voices; each; each = each->voice.next)
        if (!each->ended)
            return true;
    return false;
}

static bool drops_one_shots(const play *self) {
    return self->bus->is_paused && self->bus->pause_policy == EAR_PAUSED_DROP_ONE_SHOTS;
}

// Before it has a tree, that is whether it could pick nothing else.
static SELDOM bool is_one_shot(const ear_engine *engine, const play *self) {
    const sound *owner = self->sound;
    estimator from = ear_estimator(engine, owner->edition, &owner->scope, owner->emitter, owner->seeded);
    return self->root ? !ear_node_repeats(&from, self->root)
                      : !ear_estimate(&from, &owner->edition->tables.containers[self->action->target], false).loops;
}

bool ear_play_admit(ear_engine *engine, play *self) {
    if (list_is_linked(&self->in_event))
        return true;
    const bank_event *definition = self->sound->definition;
    if (has_instance_limit(definition))
        self->starts_on = ear_mixer_clock(engine->mixer) +
                          (uint64_t)(fmin(seconds_to_start(engine, self), 1) * engine->sample_rate + 0.5);
    if (ear_instances_admit(engine, self))
        return true;
    drop(engine, self, EAR_REFUSED_LIMIT);
    return false;
}

// It is there only because a switch may yet find something to play by its start, so it takes nobody's place.
static SELDOM bool is_undecided(const node *self) {
    if (self->kind == CONTAINER_CLIP || self->kind == NODE_STEP ||
        (self->kind == CONTAINER_SWITCH && self->selection.waits))
        return false;
    for (const node *child = self->first_child; child; child = child->next)
        if (!is_undecided(child))
            return false;
    return true;
}

static void begin(ear_engine *engine, play *self) {
    bool is_posted_now = !self->waiting;
    self->waiting = false;
    self->foresees = self->delay > 0 && !list_is_empty(&self->sound->pending);
    self->has_timer = self->leaving;
    if (self->sound->positions_mode == EAR_POSITIONS_NEAREST)
        ear_play_follow_nearest(engine, self);
    ear_node_start(engine, self, NULL, NULL);
    ear_play_evaluate(engine, self);
    double due_in = self->has_timer ? advance_tree(engine, self) : INFINITY;
    // Pruning finds out whether something that started nothing is to stay, as a switch that follows does.
    if (!self->root || self->root->kind != CONTAINER_CLIP)
        ear_node_prune(engine, &self->root);
    if (!self->root || (self->root->kind == CONTAINER_CLIP && !sounds_at_all(self))) {
        ear_play_untidy(engine, self);
    } else if (is_posted_now && drops_one_shots(self) && is_one_shot(engine, self)) {
        drop(engine, self, EAR_REFUSED_BUS_PAUSED);
    } else if (((self->gate && is_undecided(self->root)) || ear_play_admit(engine, self)) &&
               !ear_budget_enter(engine, self)) {
        drop(engine, self, EAR_REFUSED_POOL_FULL);
    }
    if (self->heap_places[HEAP_TIMERS])
        set_timer(engine, self, due_in);
}

static void advance(ear_engine *engine, play *self) {
    if (!self->waiting) {
        double due_in = advance_tree(engine, self);
        if (!self->retired)
            fit(engine, self);
        set_timer(engine, self, due_in);
        return;
    }
    double due_in = seconds_to_queue(engine, self);
    if (due_in <= 0)
        begin(engine, self);
    else
        set_timer(engine, self, due_in);
}

void ear_plays_advance(ear_engine *engine) {
    uint64_t now = ear_mixer_clock(engine->mixer);
    for (const heap_entry *due; (due = heap_least(&engine->budget.timers)) != NULL && due->key <= now;)
        advance(engine, due->play);
}

// Gives a play its timing, and the gate that it waits for if it does not start now.
static bool make_gate(ear_engine *engine, play *self, const action_run *run) {
    if (run->action->kind != ACTION_PLAY)
        return true;
    gate_start wanted = {.gap_seconds = run->delay};
    if (run->delay <= 0) {
        self->start_offset = run->options->start_offset;
        self->timing = (uint8_t)run->options->timing;
        if (self->timing == EAR_START_NOW)
            return true;
        self->start_frame = floor(run->options->start_time * engine->sample_rate + 0.5);
        wanted = (gate_start){.timed = true, .frame = self->start_frame};
    }
    self->gate_speed = 1;
    self->gate = ear_gate_create(engine->mixer, &wanted);
    return self->gate != 0;
}

static bool make_fade_in(ear_engine *engine, play *self, const action_run *run) {
    const bank_action *action = run->action;
    bool by_call = run->fade_in_seconds > 0 && run->delay <= 0, crosses = by_call || action->kind == ACTION_CROSSFADE;
    float seconds = by_call ? run->fade_in_seconds : action->seconds;
    if (seconds <= 0)
        return true;
    if (!ear_play_motion(engine, self))
        return false;
    ear_shape shape = by_call ? run->fade_in_shape : crosses ? (ear_shape)action->shape : EAR_SHAPE_LINEAR;
    self->motion->fade_in = (fade){.state = {.shape = shape, .target = 1},
                                   .seconds = seconds,
                                   .clock = crosses ? (ear_clock)self->sound->definition->time : EAR_CLOCK_UNSCALED};
    return ear_fade_start(engine, &self->motion->fade_in, 0, self->gate);
}

static void start_one(ear_engine *engine, const action_run *run, spot *at, uint32_t index) {
    sound *owner = run->sound;
    bool has_room = engine->plays.live_count < engine->budget.scratch.capacity ||
                    ear_budget_reserve(engine, engine->plays.live_count + 1);
    play *self = has_room ? POOL_TAKE(&engine->plays, play) : NULL;
    if (!self) {
        owner->reason = EAR_REFUSED_OUT_OF_MEMORY;
        ear_warn_out_of_memory(engine);
        return;
    }
    self->sound = owner;
    self->spot = at;
    self->action = run->action;
    self->bus = sound_bus(owner, run->action);
    self->serial = ++engine->play_serial;
    self->delay = run->delay;
    self->own_pauses = owner->pauses & PAUSE_OWN;
    self->random.state = run->seed;
    list_add(&owner->plays, &self->in_sound);
    if (owner->positions_mode == EAR_POSITIONS_DECORRELATED) {
        self->random.state = scramble(run->seed + index);
        // A share of the loop each, so that no two positions start close together.
        self->loop_phase = ((float)index + 0.5f * random_unit(&self->random)) / (float)owner->spot_count;
        self->detune_cents = random_between(&self->random, -10, 10);
    }

    if (drops_one_shots(self) && is_one_shot(engine, self)) {
        drop(engine, self, EAR_REFUSED_BUS_PAUSED);
    } else if (!make_gate(engine, self, run) || !make_fade_in(engine, self, run)) {
        ear_warn_mixer_full(engine, owner);
        drop(engine, self, EAR_REFUSED_POOL_FULL);
    } else if (self->gate && (run->delay > 0 || seconds_to_queue(engine, self) > 0)) {
        self->waiting = self->has_timer = true;
        ear_play_refresh(engine, self);
    } else {
        begin(engine, self);
    }
}

void ear_plays_start(ear_engine *engine, const action_run *run) {
    sound *owner = run->sound;
    if (engine->mix.stale)
        ear_mix_refresh(engine);
    uint32_t index = 0;
    for (spot *at = &owner->spot; at; at = at->next, index++) {
        if (at->stopped)
            continue;
        start_one(engine, run, at, index);
        if (owner->positions_mode == EAR_POSITIONS_NEAREST)
            break;
    }
}

static void note_stop_fade(ear_engine *engine, play *self, float seconds) {
    // A shorter fade is over before a ranking could make use of it.
    play_motion *motion = seconds > (float)RANKING_SECONDS ? ear_play_motion(engine, self) : NULL;
    double silent_at = engine->seconds[EAR_CLOCK_UNSCALED] + seconds;
    if (motion && (motion->stop_seconds <= 0 || silent_at < motion->silent_at)) {
        motion->silent_at = silent_at;
        motion->stop_seconds = seconds;
        self->restless = engine->restless = true;
    }
}

static void end(ear_engine *engine, play *self, float fade_seconds, ear_end_reason reason, bool retire) {
    if (self->retired)
        return;
    if (!self->stopping && !self->leaving)
        self->reason = reason;
    self->stopping = true;
    self->waiting = false;
    if (self->root)
        ear_node_stop(engine, self->root, fade_seconds, retire);
    // Or a sound stopped early in its fade in would swell before it went.
    if (self->motion)
        ear_fade_freeze(engine, &self->motion->fade_in);
    if (retire) {
        self->retired = true;
        ear_instances_leave(self);
        ear_budget_leave(engine, self);
    } else {
        note_stop_fade(engine, self, fade_seconds);
    }
    ear_play_untidy(engine, self);
}

void ear_play_stop(ear_engine *engine, play *self, float fade_seconds, ear_end_reason reason) {
    // One that is gone as quickly as a stolen play is treated as one, so a stop makes room for the very next post.
    end(engine, self, fade_seconds, reason, fade_seconds <= SHORTEST_FADE_SECONDS);
}

void ear_play_steal(ear_engine *engine, play *self, ear_end_reason reason) {
    engine_trace(engine, EAR_TRACE_PLAY_DROPPED, self->sound, NULL, reason);
    end(engine, self, engine_tables(engine)->settings->steal_fade, reason, true);
}

void ear_play_fade_out(ear_engine *engine, play *self, float seconds, ear_shape shape, ear_clock clock, gate_id after) {
    if (self->stopping)
        return;
    // One that is paused while its successor plays has nothing to fade, and must not come back on a resume.
    bool is_silent = self->waiting || (play_pauses(self) & ~PAUSE_BUS);
    fade *out = !is_silent && (seconds > 0 || after) && ear_play_motion(engine, self) ? &self->motion->fade_out : NULL;
    if (out && out->id) {
        out->seconds = min_float(out->seconds, seconds);
    } else if (out) {
        *out = (fade){.state = {.shape = shape}, .seconds = seconds, .clock = clock};
        (void)ear_fade_start(engine, out, 1, after);
    }
    if (!out || !out->id) {
        ear_play_stop(engine, self, seconds, EAR_END_CROSSFADED);
        return;
    }
    self->leaving = self->has_timer = true;
    self->reason = EAR_END_CROSSFADED;
    ear_play_refresh(engine, self);
    ear_play_untidy(engine, self);
}

static void free_play(ear_engine *engine, play *self) {
    sound *owner = self->sound;
    // A play that was left out says why only if the sound has nothing else to its name.
    if (!owner->stopping && (self->reason < EAR_REFUSED_INVALID || !owner->started))
        owner->reason = self->reason;
    ear_instances_leave(self);
    ear_budget_leave(engine, self);
    if (self->motion) {
        ear_fade_release(engine, &self->motion->fade_out);
        ear_fade_release(engine, &self->motion->fade_in);
        pool_give(&engine->motions, self->motion);
    }
    if (self->gate)
        ear_gate_release(engine->mixer, self->gate);
    ear_notebook_clear(engine, &self->notebook);
    list_remove(&self->in_sound);
    pool_give(&engine->plays, self);
}

void ear_plays_tidy(ear_engine *engine) {
    for (play *self; (self = LIST_FIRST(play, &engine->untidy, in_untidy)) != NULL;) {
        sound *owner = self->sound;
        ear_node_prune(engine, &self->root);
        list_remove(&self->in_untidy);
        if (!self->root && !self->waiting) {
            free_play(engine, self);
        } else if (!self->retired) {
            fit(engine, self);
            ear_play_wake_timer(engine, self);
        }
        ear_sound_review(engine, owner);
    }
}
