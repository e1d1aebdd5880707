// A clip's node: control's side of one voice.
#include "control/engine.h"

#define VIRTUAL_FADE_SECONDS 0.025f

static void start(ear_engine *engine, node *self) {
    play *owner = self->play;
    self->voice.clip = &owner->sound->edition->clips[self->container->clip];
    self->voice.next = owner->voices;
    owner->voices = self;
    if (self->traits.loop && owner->sound->loops_ended)
        ear_voice_end(engine, self);
}

static ear_duration estimate(const estimator *from, const bank_container *container, bool loop) {
    const clip *played = &from->edition->clips[container->clip];
    double seconds = (double)(loop ? container->loop_end : played->frame_count) / played->rate;
    return (ear_duration){.shortest = seconds, .longest = seconds, .loops = loop, .known = true};
}

static bool takes_offset(const node *self) {
    return !self->traits.later;
}

double ear_voice_start_frame(const node *self) {
    const play *owner = self->play;
    double frame = 0;
    if (owner->start_offset > 0 && takes_offset(self))
        frame = frames_of_seconds(owner->start_offset, self->voice.clip->rate);
    if (owner->loop_phase > 0 && (self->traits.loop || self->traits.in_loop) && takes_offset(self)) {
        uint32_t length =
            self->traits.loop ? self->container->loop_end - self->container->loop_start : self->voice.clip->frame_count;
        frame += floor((double)owner->loop_phase * length);
    }
    return frame;
}

double ear_voice_frames_late(const ear_engine *engine, const node *self) {
    const play *owner = self->play;
    if (owner->timing != EAR_START_ALIGNED || !takes_offset(self))
        return 0;
    return fmax((double)ear_mixer_clock(engine->mixer) - owner->start_frame, 0) * (double)self->voice.step / FIXED_ONE;
}

static double advance(ear_engine *engine, node *self, double starts_in, double *due_in) {
    (void)due_in;
    const voice *state = &self->voice;
    if (self->ended)
        return starts_in;
    if (self->traits.loop)
        return self->stopping ? starts_in : INFINITY;
    double frame = state->id ? ear_voice_place(engine->mixer, state->id).frame : ear_voice_start_frame(self);
    double frames_a_second = (double)state->step / FIXED_ONE * engine->sample_rate;
    // One that is yet to be evaluated is taken to be on the slow side; its sequence is advanced again once it has been.
    if (!state->step)
        frames_a_second = state->clip->rate * exp2_exact(self->traits.shaping.cents / 1200.0 - 1);
    return starts_in + fmax(state->clip->frame_count - frame, 0) / frames_a_second;
}

static bool create(ear_engine *engine, node *self) {
    const play *owner = self->play;
    const edition *definitions = owner->sound->edition;
    voice *state = &self->voice;
    const node *join = self->parent ? ear_node_enclosing_step(self) : NULL;
    voice_start wanted = {.clip = state->clip,
                          .owner = self,
                          .loop_start = self->traits.loop ? self->container->loop_start : 0,
                          .loop_end = self->traits.loop ? self->container->loop_end : 0,
                          .offset_frames = ear_voice_start_frame(self),
                          .bus = owner->bus->name.item.slot,
                          .send_count = self->traits.sends.count,
                          .after = join ? ear_node_start_gate(self) : owner->gate,
                          .holds = join ? join->step.join : 0,
                          .catch_up = owner->timing == EAR_START_ALIGNED && takes_offset(self),
                          .keeps_channels = state->clip->channel_count > 2 && !state->spatial &&
                                            state->clip->channel_count == engine->channel_count};
    for (uint32_t i = 0; i < wanted.send_count; i++) {
        uint32_t target = definitions->tables.sends[self->traits.sends.first + i].bus;
        wanted.send_buses[i] = definitions->names[EAR_KIND_BUS][target]->item.slot;
    }
    state->keeps_channels = wanted.keeps_channels;
    state->id = ear_voice_create(engine->mixer, &wanted);
    state->told_frame = wanted.offset_frames + (wanted.catch_up ? ear_voice_frames_late(engine, self) : 0);
    if (wanted.loop_end && state->told_frame >= wanted.loop_end)
        state->told_frame =
            wanted.loop_start + fmod(state->told_frame - wanted.loop_start, wanted.loop_end - wanted.loop_start);
    engine->budget.mixer_voices += state->id != 0;
    return state->id != 0;
}

static inline voice_mode mode_of(ear_voice_status status) {
    return status == EAR_VOICE_REAL ? VOICE_REAL : status == EAR_VOICE_PAUSED ? VOICE_PAUSED : VOICE_VIRTUAL;
}

static inline void set_sound(const ear_engine *engine, const node *self, voice_target *target) {
    const voice *state = &self->voice;
    target->low_pass_hz = low_pass_hz_of(state->low_pass);
    target->high_pass_hz = high_pass_hz_of(state->high_pass);
    memcpy(target->send_gains, state->send_gains, sizeof target->send_gains);
    if (state->keeps_channels)
        target->gains[0][0] = state->gain;
    else
        ear_pan_gains(engine->channel_count, state->clip->channel_count > 1, state->spatial, &state->pan, state->gain,
                      target->gains);
}

void ear_voice_send(ear_engine *engine, node *self, ear_voice_status status) {
    voice *state = &self->voice;
    bool is_new = !state->id;
    if (is_new && !create(engine, self)) {
        ear_warn_mixer_full(engine, self->play->sound);
        self->play->reason = EAR_REFUSED_POOL_FULL;
        ear_voice_end(engine, self);
        return;
    }
    ear_voice_status before = state->status;
    voice_mode mode = mode_of(status);
    bool mode_changed = is_new || mode != mode_of(before);
    if (mode_changed || mode == VOICE_REAL || state->step != state->sent_step || state->fader != state->sent_fader) {
        voice_target *target = ear_voice_edit(engine->mixer, state->id);
        target->step = state->sent_step = state->step;
        target->fader = state->sent_fader = state->fader;
        if (mode_changed) {
            bool by_pause = status == EAR_VOICE_PAUSED || before == EAR_VOICE_PAUSED;
            target->mode = mode;
            target->mode_fade_seconds =
                by_pause && !self->play->slow_pause ? SHORTEST_FADE_SECONDS : VIRTUAL_FADE_SECONDS;
        }
        if (mode == VOICE_REAL)
            set_sound(engine, self, target);
    }
    state->status = (uint8_t)status;
    if (is_new || status != before)
        engine_trace(engine, EAR_TRACE_VOICE, self->play->sound, self, EAR_END_COMPLETED);
}

void ear_voice_move(ear_engine *engine, node *self, double seconds) {
    voice *state = &self->voice;
    ear_voice_tell(engine, self);
    ear_voice_seek(engine->mixer, state->id, frames_of_seconds(seconds, state->clip->rate));
    state->told_frame = ear_voice_place(engine->mixer, state->id).frame;
}

static void tell_markers(ear_engine *engine, const node *self, double from, double to) {
    const bank_tables *tables = node_tables(self);
    const clip *played = self->voice.clip;
    const uint32_t *names = tables->marker_names + tables->clips[self->container->clip].markers.first;
    for (uint32_t i = 0; i < played->marker_count; i++) {
        if (played->marker_frames[i] < from || played->marker_frames[i] >= to)
            continue;
        ear_notification *told = ear_notify(engine, self->play->sound, EAR_SOUND_MARKER);
        if (told) {
            told->marker = ear_id_of(tables->text + names[i]);
            told->marker_seconds = (double)played->marker_frames[i] / played->rate;
        }
    }
}

void ear_voice_tell(ear_engine *engine, node *self) {
    voice *state = &self->voice;
    sound *owner = self->play->sound;
    list_remove(&state->in_eventful);
    if (!self->traits.loop && !state->clip->marker_count)
        return;
    voice_place place = ear_voice_place(engine->mixer, state->id);
    if (!place.begun)
        return;
    uint64_t loops = place.loop_count - state->told_loops;
    // Every position of a sound passes the same markers, and one of them speaks for all.
    if (state->clip->marker_count && self->play->spot == LIST_FIRST(play, &owner->plays, in_sound)->spot) {
        double end = self->container->loop_end, played_out = state->clip->frame_count;
        tell_markers(engine, self, state->told_frame, loops ? end : place.frame + (place.frame >= played_out));
        if (loops)
            tell_markers(engine, self, self->container->loop_start,
                         fmin(loops > 1 ? end : place.frame, state->told_frame));
    }
    if (loops)
        ear_sound_looped(engine, owner, loops);
    state->told_frame = place.frame;
    state->told_loops = place.loop_count;
}

void ear_voice_end(ear_engine *engine, node *self) {
    voice *state = &self->voice;
    if (state->id) {
        ear_voice_tell(engine, self);
        engine_trace(engine, EAR_TRACE_VOICE_ENDED, self->play->sound, self, self->play->reason);
        ear_reserve_remove(engine, self);
        ear_voice_release(engine->mixer, state->id);
        engine->budget.mixer_voices--;
        state->id = 0;
    }
    self->ended = true;
    ear_play_untidy(engine, self->play);
}

void ear_voice_fade_out(ear_engine *engine, node *self, float fade_seconds) {
    if (!self->voice.id) {
        ear_voice_end(engine, self);
        return;
    }
    ear_voice_stop(engine->mixer, self->voice.id, fade_seconds);
    if (self->retired && self->voice.status == EAR_VOICE_REAL)
        ear_reserve_add(engine, self);
}

static bool lingers(const ear_engine *engine, const node *self) {
    (void)engine;
    return !self->ended;
}

const node_kind ear_clip_kind = {.start = start, .estimate = estimate, .advance = advance, .lingers = lingers};
