// Posting an event.
#include "control/engine.h"

#define LATEST_START_SECONDS 1e9

const ear_post_options ear_no_options;

static bool are_numbers_valid(const ear_post_options *options) {
    if (!isfinite(options->volume_db) || !isfinite(options->pitch_cents) || !vector_is_finite(options->position) ||
        !(fabs(options->start_time) <= LATEST_START_SECONDS) ||
        !(options->start_offset >= 0 && options->start_offset <= LATEST_START_SECONDS))
        return false;
    if ((unsigned)options->placement > EAR_PLACE_OFFSET || (unsigned)options->priority > EAR_PRIORITY_CRITICAL ||
        (unsigned)options->positions_mode > EAR_POSITIONS_NEAREST || (unsigned)options->timing > EAR_START_ALIGNED)
        return false;
    if (options->position_count > EAR_MAX_POSITIONS || (options->position_count && !options->positions) ||
        (options->value_count && !options->values))
        return false;
    for (uint32_t i = 0; i < options->position_count; i++)
        if (!vector_is_finite(options->positions[i]))
            return false;
    return options->placement != EAR_PLACE_OFFSET || options->emitter.generation;
}

ear_result ear_post_check(const ear_engine *engine, const event *posted, const ear_post_options *options) {
    if (!posted || (options->bus && !engine_find(engine, EAR_KIND_BUS, options->bus)))
        return EAR_UNKNOWN_ID;
    if (options->emitter.generation && !engine_emitter(engine, options->emitter))
        return EAR_STALE;
    REQUIRE(are_numbers_valid(options));
    for (uint32_t i = 0; i < options->value_count; i++) {
        const ear_value *each = &options->values[i];
        if (engine_find(engine, EAR_KIND_PARAMETER, each->id)) {
            REQUIRE(isfinite(each->number));
        } else if (!engine_find(engine, EAR_KIND_SWITCH, each->id) || !each->value) {
            return EAR_UNKNOWN_ID;
        }
    }
    return EAR_OK;
}

static void place_single(ear_engine *engine, sound *self, const ear_post_options *options) {
    spot *at = &self->spot;
    if (options->placement == EAR_PLACE_POSITION) {
        ear_spot_put(engine, self, at, options->position);
        return;
    }
    at->kind = self->emitter ? SPOT_AT_EMITTER : SPOT_NOWHERE;
    const named_point *named_place =
        options->point && self->emitter ? ear_emitter_find_point(self->emitter, options->point) : NULL;
    if (options->point && !named_place)
        ear_warn_once(engine, WARNING_UNKNOWN_POINT, options->point,
                      "event '%s' was posted at a point that its emitter lacks (id.%016" PRIx64
                      "); it plays at the origin",
                      self->event->name.text, options->point);
    if (named_place || options->placement == EAR_PLACE_OFFSET) {
        point offset = options->placement == EAR_PLACE_OFFSET ? point_of(options->position) : (point){0};
        at->kind = SPOT_ON_EMITTER;
        at->body.position = ear_vector_of(named_place ? point_add(offset, point_of(named_place->offset), 1) : offset);
    }
}

static bool place(ear_engine *engine, sound *self, const ear_post_options *options) {
    if (!self->is_multi) {
        place_single(engine, self, options);
        return true;
    }
    spot *at = &self->spot;
    for (uint32_t i = 0; i < options->position_count; i++) {
        if (i && !(at = at->next = POOL_TAKE(&engine->spots, spot)))
            return false;
        at->gain = 1;
        ear_spot_put(engine, self, at, options->positions[i]);
    }
    return true;
}

static void fill(ear_engine *engine, sound *self, const ear_post_options *options) {
    static const float weights[] = {[EAR_PRIORITY_LOW] = 0.125f,
                                    [EAR_PRIORITY_MEDIUM] = 0.25f,
                                    [EAR_PRIORITY_HIGH] = 0.5f,
                                    [EAR_PRIORITY_CRITICAL] = 1};
    self->edition = engine->catalog.current;
    self->edition->users++;
    self->definition = self->event->name.definition;
    list_add(&self->event->sounds, &self->in_event);
    self->emitter = engine_emitter(engine, options->emitter);
    self->scope.parent = self->emitter ? &self->emitter->scope : &engine->global;
    if (self->emitter) {
        list_add(&self->emitter->sounds, &self->in_emitter);
        self->emitter->sound_count++;
        self->disable_mode = self->emitter->disable_mode;
        self->emitter_fade = self->emitter->stop_fade;
    }
    self->bus = options->bus ? engine_find(engine, EAR_KIND_BUS, options->bus) : NULL;
    self->volume_db = options->volume_db;
    self->gain = gain_of_control(options->volume_db);
    self->pitch_cents = options->pitch_cents;
    self->priority_weight = weights[options->priority ? options->priority : (ear_priority)self->definition->priority];
    self->seeded = options->seed != 0;
    self->is_multi = options->position_count > 0;
    self->spot_count = max_count(options->position_count, 1);
    self->positions_mode = (uint8_t)(self->is_multi ? options->positions_mode : EAR_POSITIONS_SYNCHRONIZED);
    self->spot.gain = 1;
}

// How many plays a post starts at once for certain, or 1 if it only may.
static SELDOM uint32_t count_plays(const sound *self) {
    uint32_t certain = 0, possible = 0;
    for (uint32_t i = 0; i < self->definition->actions.count; i++) {
        const bank_action *action = &self->edition->tables.actions[self->definition->actions.first + i];
        if ((action->kind == ACTION_PLAY || action->kind == ACTION_CROSSFADE) && action->delay.high <= 0) {
            certain += action->chance >= 1;
            possible |= action->chance > 0;
        }
    }
    return max_count(certain, possible);
}

// The margin keeps rounding in the game's frame times from refusing a post that comes exactly on time.
static bool is_cooling(double now, double posted_at, float cooldown) {
    return now - posted_at < cooldown * (1 - 1e-6) - 1e-7;
}

// Returns EAR_END_COMPLETED, having started the cooldowns, or why the post is refused.
static ear_end_reason admit(ear_engine *engine, sound *self, const ear_post_options *options) {
    const bank_event *definition = self->definition;
    emitter *from = self->emitter;
    if (from && !from->enabled && from->disable_mode != EAR_DISABLE_KEEP)
        return EAR_REFUSED_EMITTER;
    double now = engine->seconds[definition->time];
    bool cools_emitter = definition->cooldown_per_emitter > 0 && from && !self->is_multi;
    memo *last = cools_emitter ? ear_memo_find(engine, &from->cooldowns, MEMO_COOLDOWN, self->event->name.id) : NULL;
    // A reload can change an event's clock, and a time from the other one means nothing.
    bool on_same_clock = self->event->posted_on == definition->time + 1;
    if (on_same_clock &&
        (is_cooling(now, self->event->posted_at, definition->cooldown) ||
         (last && now >= last->posted_at && is_cooling(now, last->posted_at, definition->cooldown_per_emitter))))
        return EAR_REFUSED_COOLDOWN;
    if (definition->steal == EAR_STEAL_NONE && count_plays(self) && !ear_instances_fit(self, count_plays(self)))
        return EAR_REFUSED_LIMIT;
    if (!place(engine, self, options) ||
        (options->value_count && ear_scope_write_all(engine, &self->scope, options->values, options->value_count)) ||
        (cools_emitter && !last &&
         !(last = ear_memo_open(engine, &from->cooldowns, MEMO_COOLDOWN, self->event->name.id, 0)))) {
        ear_warn_out_of_memory(engine);
        return EAR_REFUSED_OUT_OF_MEMORY;
    }
    self->event->posted_on = definition->time + 1;
    self->event->posted_at = now;
    if (last)
        last->posted_at = now;
    return EAR_END_COMPLETED;
}

// The post takes one number from its emitter's stream, and everything that it ever picks comes from that.
static void run_actions(ear_engine *engine, action_run *run) {
    sound *self = run->sound;
    random_stream random = {run->options->seed ? scramble(run->options->seed)
                                               : random_next(self->emitter ? &self->emitter->random : &engine->random)};
    for (uint32_t i = 0; i < self->definition->actions.count; i++) {
        const bank_action *action = run->action = &self->edition->tables.actions[self->definition->actions.first + i];
        if (action->chance < 1 && random_unit(&random) >= action->chance)
            continue;
        run->delay = random_between(&random, action->delay.low, action->delay.high);
        run->seed = random_next(&random);
        if (run->delay > 0 && action->kind != ACTION_PLAY)
            ear_action_defer(engine, run);
        else
            ear_action_run(engine, run);
    }
}

// Returns the sound, still busy, or NULL if there is no memory for one.
static sound *open_sound(ear_engine *engine, ear_id id, const ear_post_options *options, bool is_valid_call) {
    sound *self = POOL_TAKE(&engine->sounds, sound);
    if (!self) {
        ear_warn_out_of_memory(engine);
        return NULL;
    }
    self->busy = true;
    self->event_id = id;
    self->event = engine_find(engine, EAR_KIND_EVENT, id);
    self->tag = options->tag;
    list_init(&self->plays);
    list_init(&self->pending);
    ear_result result = is_valid_call ? ear_post_check(engine, self->event, options) : EAR_INVALID;
    if (!result)
        fill(engine, self, options);
    engine_trace(engine, EAR_TRACE_POSTED, self, NULL, EAR_END_COMPLETED);
    self->reason = result ? EAR_REFUSED_INVALID : admit(engine, self, options);
    // A stale emitter is routine, and a null id has had its warning from ear_find().
    if (result && result != EAR_STALE && id)
        ear_warn_once(engine, WARNING_BAD_POST, id + result, "a post of event '%s' (id.%016" PRIx64 ") was refused: %s",
                      self->event ? self->event->name.text : "?", id, ear_result_text(result));
    return self;
}

static ear_sound close_sound(ear_engine *engine, sound *self) {
    ear_sound handle = sound_handle(self);
    engine_collect(engine);
    self->busy = false;
    ear_sound_review(engine, self);
    return handle;
}

ear_sound ear_post(ear_engine *engine, ear_id id, const ear_post_options *options) {
    HOLD_LOCK(engine);
    options = options ? options : &ear_no_options;
    sound *self = open_sound(engine, id, options, true);
    if (!self)
        return (ear_sound){0};
    if (self->reason != EAR_REFUSED_INVALID)
        (void)DONE(engine, EAR_CALL_POST, .sound = sound_handle(self), .id = id, .post = options);
    if (self->reason == EAR_END_COMPLETED)
        run_actions(engine, &(action_run){.sound = self, .options = options});
    return close_sound(engine, self);
}

static const play *first_live_play(const sound *self) {
    const play *first = NULL;
    LIST_EACH (play, each, &self->plays, in_sound) {
        if (!each->stopping && (!first || each->delay < first->delay))
            first = each;
    }
    return first;
}

ear_sound ear_crossfade(ear_engine *engine, ear_sound from, ear_id id, const ear_post_options *options, float seconds,
                        ear_shape shape) {
    HOLD_LOCK(engine);
    options = options ? options : &ear_no_options;
    sound *self = open_sound(engine, id, options, is_amount(seconds) && (unsigned)shape <= EAR_SHAPE_S_CURVE);
    if (!self)
        return (ear_sound){0};
    if (self->reason != EAR_REFUSED_INVALID)
        (void)DONE(engine, EAR_CALL_CROSSFADE, .sound = sound_handle(self), .scope = ear_sound_scope(from), .id = id,
                   .post = options, .numbers = {seconds}, .index = shape);
    if (self->reason != EAR_END_COMPLETED)
        return close_sound(engine, self);
    run_actions(engine,
                &(action_run){.sound = self, .options = options, .fade_in_seconds = seconds, .fade_in_shape = shape});
    sound *old = engine_sound(engine, from);
    const play *first = first_live_play(self);
    if (old && old != self && (first || list_is_empty(&self->plays))) {
        // A timed post's crossfade begins at its time.
        gate_id after = first && first->delay <= 0 ? first->gate : 0;
        ear_actions_cancel(engine, old);
        LIST_EACH (play, each, &old->plays, in_sound) {
            ear_play_fade_out(engine, each, seconds, shape, (ear_clock)self->definition->time, after);
        }
        if (list_is_empty(&old->plays))
            ear_sound_end(engine, old, 0, EAR_END_CROSSFADED);
    }
    return close_sound(engine, self);
}
