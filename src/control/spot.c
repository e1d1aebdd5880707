// Where a sound's positions are.
#include "control/engine.h"

#define GLIDE_SECONDS 0.5

bool ear_spot_put(const ear_engine *engine, const sound *owner, spot *self, ear_vector position) {
    bool attached = owner->is_multi && owner->emitter;
    if (!attached && self->kind == SPOT_IN_WORLD)
        return ear_body_move(engine, &self->body, position);
    ear_body_place(engine, &self->body, attached ? ear_emitter_to_local(engine, owner->emitter, position) : position);
    self->kind = attached ? SPOT_ON_EMITTER : SPOT_IN_WORLD;
    return true;
}

source ear_spot_source(const ear_engine *engine, const sound *owner, const spot *self, bool *measured) {
    if (self->kind == SPOT_NOWHERE)
        return (source){0};
    const body *carrier = self->kind == SPOT_IN_WORLD ? &self->body : &owner->emitter->body;
    source found = {.position = self->kind == SPOT_ON_EMITTER
                                    ? ear_emitter_to_world(engine, owner->emitter, self->body.position)
                                    : point_of(carrier->position),
                    .velocity = point_of(ear_body_velocity(engine, carrier)),
                    .has_place = true};
    *measured |= !carrier->given && point_dot(found.velocity, found.velocity) > 0;
    return found;
}

static bool is_nearest(const play *self) {
    return self->sound->positions_mode == EAR_POSITIONS_NEAREST;
}

source ear_play_source(const ear_engine *engine, const play *self, bool *moving) {
    source found = ear_spot_source(engine, self->sound, self->spot, moving);
    if (!self->motion || !is_nearest(self))
        return found;
    double part = (engine->seconds[EAR_CLOCK_UNSCALED] - self->motion->glided_at) / GLIDE_SECONDS;
    if (part < 1) {
        found.position =
            point_add(found.position, self->motion->glide, shape_gain(EAR_SHAPE_S_CURVE, (float)(1 - part)));
        *moving = true;
    }
    return found;
}

static double distance_of(const ear_engine *engine, const sound *owner, const spot *self) {
    bool measured = false;
    source from = ear_spot_source(engine, owner, self, &measured);
    uint8_t loudest = 0;
    hearing heard;
    ear_hear(engine, NULL, NULL, &from, &loudest, &heard);
    return heard.nearest;
}

void ear_play_follow_nearest(ear_engine *engine, play *self) {
    sound *owner = self->sound;
    spot *best = self->spot;
    double best_distance = INFINITY;
    for (spot *each = &owner->spot; each; each = each->next) {
        // The margin keeps a listener half way between two from sending it back and forth.
        double distance = distance_of(engine, owner, each) * (each == self->spot && self->seen ? 0.98 : 1);
        if (!each->stopped && !each->paused && distance < best_distance) {
            best = each;
            best_distance = distance;
        }
    }
    self->hears = true;
    if (best == self->spot)
        return;
    bool moving = false;
    point before = ear_play_source(engine, self, &moving).position;
    self->spot = best;
    play_motion *motion = self->seen ? ear_play_motion(engine, self) : NULL;
    if (motion) {
        motion->glide = point_add(before, ear_spot_source(engine, owner, best, &moving).position, -1);
        motion->glided_at = engine->seconds[EAR_CLOCK_UNSCALED];
    }
}
