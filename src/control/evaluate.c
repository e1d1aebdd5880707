// One pass down a play's tree: from values, positions and buses to each voice's level, pitch, filters and pan.
#include "control/engine.h"

#define LOWEST_OCTAVES (-6.0)
#define HIGHEST_OCTAVES 3.0
#define RETURN_INSIDE 0.95f

static inline const bank_attenuation *attenuation_of(const evaluation *pass, const node *at) {
    return pass->play->sound->has_attenuation ? pass->play->sound->attenuation : at->traits.attenuation;
}

static const hearing *hear(evaluation *pass, node *at) {
    const node *last = pass->heard_for;
    if (last && last->traits.attenuation == at->traits.attenuation && last->traits.scatter_x == at->traits.scatter_x &&
        last->traits.scatter_z == at->traits.scatter_z) {
        at->listener = pass->dry_run ? at->listener : last->listener;
        return &pass->heard;
    }
    if (!last)
        pass->source = ear_play_source(pass->engine, pass->play, &pass->restless);
    source from = pass->source;
    if (at->traits.scatter_x != 0 || at->traits.scatter_z != 0) {
        if (!from.has_place) {
            const body *first = &pass->engine->listeners[0].body;
            from = (source){point_of(first->position), point_of(ear_body_velocity(pass->engine, first)), true};
        }
        from.position = point_add(from.position, (point){at->traits.scatter_x, 0, at->traits.scatter_z}, 1);
    }
    uint8_t loudest = at->listener;
    ear_hear(pass->engine, &pass->edition->tables, attenuation_of(pass, at), &from, &loudest, &pass->heard);
    if (!pass->dry_run) {
        at->listener = loudest;
        pass->play->hears = true;
    }
    pass->restless |= pass->heard.moving;
    pass->heard_for = at;
    return &pass->heard;
}

static float eased_approach(evaluation *pass, float speed) {
    static const ear_slew ease = {EAR_SLEW_EASE, 0.05f, 0.05f};
    const ear_engine *engine = pass->engine;
    play_motion *motion = pass->dry_run ? pass->play->motion : ear_play_motion(pass->engine, pass->play);
    if (!motion || pass->dry_run)
        return motion && motion->approach_known ? motion->approach_speed : speed;
    double now = engine->seconds[EAR_CLOCK_UNSCALED];
    float seconds = (float)(now - motion->approach_at);
    // A speed that had settled can only have changed in the last update, however long ago it was looked at.
    if (motion->approach_settled)
        seconds = min_float(seconds, 1 / engine->ticks_per_second);
    float eased = motion->approach_known ? ear_slew_step(&ease, motion->approach_speed, speed, seconds) : speed;
    motion->approach_settled = fabsf(eased - speed) <= 1e-3f + 1e-6f * fabsf(speed);
    motion->approach_speed = motion->approach_settled ? speed : eased;
    motion->approach_at = now;
    motion->approach_known = true;
    pass->restless |= !motion->approach_settled;
    return motion->approach_speed;
}

static float measure(evaluation *pass, node *at, const variable *parameter) {
    if (pass->play->spot->kind == SPOT_NOWHERE && !attenuation_of(pass, at))
        return parameter->fallback;
    const hearing *heard = hear(pass, at);
    float measured = parameter->source == EAR_SOURCE_DISTANCE ? heard->distance
                     : parameter->source == EAR_SOURCE_ANGLE  ? atan2f(heard->right, heard->ahead) * (float)(180 / PI)
                                                              : eased_approach(pass, heard->approach_speed);
    return clamp_float(measured, parameter->min, parameter->max);
}

static inline float read(evaluation *pass, node *at, const variable *parameter) {
    if (parameter->source != EAR_SOURCE_GAME)
        return measure(pass, at, parameter);
    if (!pass->dry_run)
        pass->play->reads |= parameter->bit;
    bank_setting coming;
    if (pass->play->foresees && ear_actions_foresee(pass->engine, pass->play, parameter, &coming))
        return clamp_float(coming.value, parameter->min, parameter->max);
    return scope_read(&pass->play->sound->scope, parameter);
}

float ear_evaluation_read(evaluation *pass, node *at, uint32_t parameter_index) {
    return read(pass, at, edition_name(pass->edition, EAR_KIND_PARAMETER, parameter_index));
}

ear_id ear_evaluation_read_switch(evaluation *pass, node *at, uint32_t switch_index) {
    const bank_tables *tables = &pass->edition->tables;
    const bank_switch *definition = &tables->switches[switch_index];
    play *owner = pass->play;
    if (!definition->ranges.count) {
        const variable *wanted = edition_name(pass->edition, EAR_KIND_SWITCH, switch_index);
        owner->reads |= wanted->bit;
        bank_setting coming;
        if (owner->foresees && ear_actions_foresee(pass->engine, owner, wanted, &coming))
            return coming.label;
        return ear_scope_read_switch(&owner->sound->scope, pass->edition, switch_index);
    }
    // A sound's plays agree on the range, unless each measures the parameter at its own place.
    const variable *driver = edition_name(pass->edition, EAR_KIND_PARAMETER, definition->driven_by);
    notebook *book = driver->source == EAR_SOURCE_GAME ? &owner->sound->notebook : &owner->notebook;
    memo *last = pass->dry_run ? ear_memo_find(pass->engine, book, MEMO_SWITCH_RANGE, definition->name.id)
                               : ear_memo_open(pass->engine, book, MEMO_SWITCH_RANGE, definition->name.id, 0);
    uint32_t range = ear_switch_range(tables, definition, ear_evaluation_read(pass, at, definition->driven_by),
                                      last ? last->range : BANK_NONE);
    if (last && !pass->dry_run)
        last->range = range;
    return tables->switch_ranges[definition->ranges.first + range].value;
}

// Only what a pass reads before it writes is set: clearing the rest would be a good part of a small pass.
static inline void begin(evaluation *pass, ear_engine *engine, play *owner, bool dry_run) {
    pass->engine = engine;
    pass->play = owner;
    pass->edition = owner->sound->edition;
    pass->speed = owner->pauses ? 0 : 1;
    pass->restless = false;
    pass->dry_run = dry_run;
    pass->heard_for = NULL;
}

float ear_node_read(ear_engine *engine, node *at, const variable *parameter) {
    evaluation pass;
    begin(&pass, engine, at->play, true);
    return read(&pass, at, parameter);
}

ear_id ear_node_read_switch(ear_engine *engine, node *at, uint32_t switch_index, bool remember) {
    evaluation pass;
    begin(&pass, engine, at->play, !remember);
    return ear_evaluation_read_switch(&pass, at, switch_index);
}

static inline void follow_curves(evaluation *pass, node *at, bank_span curves, shaping *shaped) {
    const bank_tables *tables = &pass->edition->tables;
    for (uint32_t i = curves.first; i < curves.first + curves.count; i++)
        shaping_add(shaped, tables, &tables->curves[i], ear_evaluation_read(pass, at, tables->curves[i].parameter));
}

// Returns the gain of the loudest path to the output through any of them.
static SELDOM float follow_sends(evaluation *pass, node *self) {
    const bus *from = pass->play->bus;
    bool silenced = from->is_muted || (pass->engine->mix.any_solo && !from->is_soloed);
    float loudest = 0;
    pass->play->sends = true;
    for (uint32_t i = 0; i < self->traits.sends.count; i++) {
        const bank_send *send = &pass->edition->tables.sends[self->traits.sends.first + i];
        const bus *to = edition_name(pass->edition, EAR_KIND_BUS, send->bus);
        shaping shaped = NO_SHAPING;
        follow_curves(pass, self, send->curves, &shaped);
        float gain = gain_of_volume(send->level_db) * shaped.gain * ear_bus_gain_toward(from, to);
        self->voice.send_gains[i] = silenced ? 0 : min_float(gain, MAX_GAIN);
        loudest = max_float(loudest, self->voice.send_gains[i] * to->throughput);
    }
    return loudest;
}

static inline double doppler_octaves(const traits *of, float approach_speed) {
    if (approach_speed == 0 || of->doppler == 0)
        return 0;
    double most = of->doppler_max_cents / 1200.0, behind = 1 - approach_speed * (1 / SPEED_OF_SOUND);
    double octaves = behind > 1e-9 ? -of->doppler * log2_exact(behind) : most;
    return octaves < -most ? -most : octaves > most ? most : octaves;
}

// Returns Doppler's shift.
static inline double place_voice(evaluation *pass, node *self, const bank_attenuation *attenuation, shaping *shaped) {
    const bank_tables *tables = &pass->edition->tables;
    const hearing *heard = hear(pass, self);
    voice *state = &self->voice;
    shaped->gain *= heard->gain;
    if (attenuation->low_pass.count)
        shaped->low_pass = min_float(shaped->low_pass, bank_curve_at(tables, attenuation->low_pass, heard->distance));
    if (attenuation->high_pass.count)
        shaped->high_pass =
            max_float(shaped->high_pass, bank_curve_at(tables, attenuation->high_pass, heard->distance));
    state->pan = heard->pan;
    state->distance = heard->nearest;
    state->too_far = heard->nearest > attenuation->max_distance * (state->too_far ? RETURN_INSIDE : 1);
    return doppler_octaves(&self->traits, heard->approach_speed);
}

// A timed one-shot that would start past its end.
static bool is_too_late(const ear_engine *engine, const node *self) {
    const play *owner = self->play;
    if ((owner->start_offset <= 0 && owner->timing != EAR_START_ALIGNED) || self->traits.loop || self->traits.later ||
        self->ended)
        return false;
    return ear_voice_start_frame(self) + ear_voice_frames_late(engine, self) >= self->voice.clip->frame_count;
}

static inline void evaluate_voice(evaluation *pass, node *self, shaping shaped, fader_id fader) {
    const traits *fixed = &self->traits;
    play *owner = pass->play;
    voice *state = &self->voice;
    shaped.gain = min_float(shaped.gain * fixed->shaping.gain, MAX_GAIN);
    shaped.low_pass = min_float(shaped.low_pass, fixed->shaping.low_pass);
    shaped.high_pass = max_float(shaped.high_pass, fixed->shaping.high_pass);
    float cents = shaped.cents + fixed->shaping.cents + (fixed->loop || fixed->in_loop ? owner->detune_cents : 0);
    if (fixed->pitch_limit_cents > 0)
        cents = clamp_float(cents, -fixed->pitch_limit_cents, fixed->pitch_limit_cents);
    double octaves = cents * (1.0 / 1200);

    const bank_attenuation *attenuation = attenuation_of(pass, self);
    state->spatial = attenuation != NULL;
    if (attenuation) {
        octaves += place_voice(pass, self, attenuation, &shaped);
    } else {
        state->pan = (pan){.right = fixed->pan};
        state->distance = 0;
        state->too_far = false;
    }
    octaves = octaves > LOWEST_OCTAVES ? (octaves < HIGHEST_OCTAVES ? octaves : HIGHEST_OCTAVES) : LOWEST_OCTAVES;
    double frames = (octaves == 0 ? 1 : exp2_exact(octaves)) * state->clip->rate * pass->engine->step_per_hz;
    state->step = (uint64_t)(int64_t)(frames + 0.5);
    state->gain = min_float(shaped.gain, MAX_GAIN);
    state->low_pass = shaped.low_pass;
    state->high_pass = shaped.high_pass;
    state->fader = fader;

    float reach = fixed->sends.count ? max_float(owner->bus->reach, follow_sends(pass, self)) : owner->bus->reach;
    state->level = state->gain * reach;
    state->barred = owner->pauses      ? EAR_VOICE_PAUSED
                    : state->too_far   ? EAR_VOICE_TOO_FAR
                    : state->level > 0 ? EAR_VOICE_REAL
                                       : EAR_VOICE_SILENT;
    if (!state->id && is_too_late(pass->engine, self)) {
        owner->reason = EAR_REFUSED_LATE;
        ear_voice_end(pass->engine, self);
    }
}

static void visit(evaluation *pass, node *self, const shaping *above, fader_id fader) {
    if (self->retired)
        return;
    shaping shaped = *above;
    if (self->kind < CONTAINER_KIND_COUNT)
        follow_curves(pass, self, self->container->curves, &shaped);
    if (self->kind == CONTAINER_CLIP) {
        evaluate_voice(pass, self, shaped, fader);
        return;
    }
    const node_kind *kind = ear_node_kinds[self->kind];
    if (kind->follow)
        kind->follow(pass, self, &fader);
    for (node *child = self->first_child; child; child = child->next) {
        shaping inherited = shaped;
        if (kind->shape)
            kind->shape(pass, self, child, &inherited);
        visit(pass, child, &inherited, fader);
    }
}

// The mixer runs the fades. This is only so that a play that is nearly gone gives way to others.
static SELDOM void follow_fading(evaluation *pass, play_motion *motion) {
    const fade *out = &motion->fade_out;
    if (!out->id && motion->stop_seconds <= 0)
        return;
    float left = out->id ? shape_gain(out->state.shape, ear_fader_position(pass->engine->mixer, out->id)) : 1;
    if (motion->stop_seconds > 0) {
        double seconds_left = motion->silent_at - pass->engine->seconds[EAR_CLOCK_UNSCALED];
        left *= clamp_float((float)(seconds_left / motion->stop_seconds), 0, 1);
    }
    motion->faded = 1 - left;
    pass->restless |= pass->speed > 0;
}

void ear_play_evaluate(ear_engine *engine, play *self) {
    const sound *owner = self->sound;
    self->reads = 0;
    self->hears = self->sends = false;
    if (owner->positions_mode == EAR_POSITIONS_NEAREST)
        ear_play_follow_nearest(engine, self);
    uint8_t pauses = play_pauses(self);
    if ((pauses != 0) != (self->pauses != 0))
        self->slow_pause = !((pauses | self->pauses) & ~(PAUSE_BUS | PAUSE_EMITTER));
    self->pauses = pauses;
    if (self->gate)
        ear_play_pace_gate(engine, self);

    evaluation pass;
    begin(&pass, engine, self, false);
    shaping shaped = NO_SHAPING;
    shaped.gain = owner->gain * self->spot->gain;
    shaped.cents = owner->pitch_cents + self->spot->pitch_cents;
    if (owner->emitter) {
        shaped.gain *= owner->emitter->gain;
        shaped.cents += owner->emitter->pitch_cents;
    }
    fader_id fader = 0;
    if (self->motion) {
        fader = ear_fade_follow(&pass, &self->motion->fade_out, ear_fade_follow(&pass, &self->motion->fade_in, 0));
        follow_fading(&pass, self->motion);
    }
    if (self->root)
        visit(&pass, self->root, &shaped, fader);

    self->seen = engine->stamp;
    self->restless = pass.restless;
    engine->restless |= pass.restless;
    if (self->has_timer)
        ear_play_wake_timer(engine, self);
}
