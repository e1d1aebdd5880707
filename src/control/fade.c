// Fades that the mixer runs for many voices at once: a play's fade in, and crossfades.
#include "control/engine.h"

static float full_speed(const ear_engine *engine, const fade *self) {
    const float fastest = 1 / SHORTEST_FADE_SECONDS;
    return self->seconds > 0 ? min_float(engine_clock_speed(engine, self->clock) / self->seconds, fastest) : fastest;
}

bool ear_fade_start(ear_engine *engine, fade *self, float position, gate_id after) {
    self->state.speed = full_speed(engine, self);
    self->id = ear_fader_create(engine->mixer, position, after, &self->state);
    return self->id != 0;
}

fader_id ear_fade_follow(const evaluation *pass, fade *self, fader_id parent) {
    if (!self->id)
        return parent;
    float speed = self->frozen ? 0 : pass->speed * full_speed(pass->engine, self);
    if (speed != self->state.speed || parent != self->state.parent) {
        self->state.speed = speed;
        self->state.parent = parent;
        *ear_fader_edit(pass->engine->mixer, self->id) = self->state;
    }
    return self->id;
}

void ear_fade_aim(ear_engine *engine, fade *self, float target) {
    self->state.target = target;
    *ear_fader_edit(engine->mixer, self->id) = self->state;
}

void ear_fade_freeze(ear_engine *engine, fade *self) {
    if (!self->id)
        return;
    self->frozen = true;
    self->state.speed = 0;
    *ear_fader_edit(engine->mixer, self->id) = self->state;
}

double ear_fade_seconds_left(const ear_engine *engine, const fade *self) {
    if (!self->id || self->state.target > 0)
        return INFINITY;
    float position = ear_fader_position(engine->mixer, self->id);
    return position <= 0 ? 0 : self->state.speed > 0 ? position / self->state.speed : INFINITY;
}

void ear_fade_release(ear_engine *engine, fade *self) {
    if (self->id)
        ear_fader_release(engine->mixer, self->id);
}
