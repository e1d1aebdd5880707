// Listeners, and how they hear a place.
#include "control/engine.h"

#define HEAD_RADIUS 0.25f
#define FURTHEST 1e18

typedef struct one_hearing {
    float gain, distance;
    point direction; ///< Of unit length, or zero.
} one_hearing;

static inline one_hearing hear_one(const listener *self, const bank_tables *tables, const bank_attenuation *attenuation,
                                   const source *from) {
    point apart = from->has_place ? point_add(from->position, point_of(self->body.position), -1) : (point){0};
    double distance = sqrt(point_dot(apart, apart));
    one_hearing heard = {.distance = (float)(distance < FURTHEST ? distance : FURTHEST)};
    if (distance > 1e-9)
        heard.direction = point_add((point){0}, apart, 1 / distance);
    heard.gain =
        self->weight * (attenuation ? gain_of_volume(bank_curve_at(tables, attenuation->volume_db, heard.distance))
                                    : 1 / (1 + heard.distance));
    return heard;
}

static inline pan pan_of(const ear_engine *engine, const listener *self, const one_hearing *heard) {
    float right = (float)point_dot(heard->direction, point_of(self->axes.right));
    float ahead = (float)point_dot(heard->direction, point_of(self->axes.ahead));
    float scale = self->width;
    if (heard->distance < HEAD_RADIUS)
        scale *= shape_gain(EAR_SHAPE_S_CURVE, heard->distance / HEAD_RADIUS);
    // A ring of speakers has no height, so a sound keeps to its two speakers until it is 60 degrees up.
    if (engine->channel_count > 2)
        scale /= max_float(sqrtf(right * right + ahead * ahead), 0.5f);
    return (pan){.right = right * scale, .ahead = ahead * scale};
}

static one_hearing hear_several(const ear_engine *engine, const bank_tables *tables,
                                const bank_attenuation *attenuation, const source *from, uint8_t *loudest,
                                hearing *heard) {
    const float one_decibel = 1.1220185f;
    one_hearing each[EAR_MAX_LISTENERS] = {0};
    double total = 0, right = 0, ahead = 0;
    uint8_t best = 0;
    heard->nearest = (float)FURTHEST;
    for (uint8_t i = 0; i < engine->listener_count; i++) {
        const listener *self = &engine->listeners[i];
        each[i] = hear_one(self, tables, attenuation, from);
        pan own = pan_of(engine, self, &each[i]);
        total += each[i].gain;
        right += (double)own.right * each[i].gain;
        ahead += (double)own.ahead * each[i].gain;
        if (self->weight > 0)
            heard->nearest = min_float(heard->nearest, each[i].distance);
        if (each[i].gain > each[best].gain ||
            (each[i].gain == each[best].gain && each[i].distance < each[best].distance))
            best = i;
    }
    if (*loudest >= engine->listener_count || each[best].gain >= each[*loudest].gain * one_decibel)
        *loudest = best;
    heard->gain = each[best].gain;
    heard->pan = total > 0 ? (pan){.right = (float)(right / total), .ahead = (float)(ahead / total)} : (pan){0};
    return each[*loudest];
}

void ear_hear(const ear_engine *engine, const bank_tables *tables, const bank_attenuation *attenuation,
              const source *from, uint8_t *loudest, hearing *heard) {
    one_hearing chosen;
    if (engine->listener_count > 1) {
        chosen = hear_several(engine, tables, attenuation, from, loudest, heard);
    } else {
        *loudest = 0;
        chosen = hear_one(engine->listeners, tables, attenuation, from);
        heard->gain = chosen.gain;
        heard->nearest = chosen.distance;
        heard->pan = pan_of(engine, engine->listeners, &chosen);
    }
    const listener *self = &engine->listeners[*loudest];
    point velocity = point_of(ear_body_velocity(engine, &self->body));
    double approach = point_dot(point_add(velocity, from->velocity, -1), chosen.direction);
    heard->approach_speed = (float)(approach < -FURTHEST ? -FURTHEST : approach > FURTHEST ? FURTHEST : approach);
    heard->moving = !self->body.given && point_dot(velocity, velocity) > 0;
    heard->distance = chosen.distance;
    heard->right = (float)point_dot(chosen.direction, point_of(self->axes.right));
    heard->ahead = (float)point_dot(chosen.direction, point_of(self->axes.ahead));
    if (attenuation && attenuation->spread.count)
        heard->pan.spread = clamp_float(bank_curve_at(tables, attenuation->spread, chosen.distance), 0, 1);
}

void ear_listeners_reset(ear_engine *engine, uint32_t first) {
    for (listener *self = engine->listeners + first; self < engine->listeners + EAR_MAX_LISTENERS; self++) {
        *self = (listener){.axes = ear_axes_straight(engine), .weight = 1, .width = 1};
        ear_body_place(engine, &self->body, (ear_vector){0});
    }
}

ear_result ear_set_listener_count(ear_engine *engine, uint32_t count) {
    HOLD_LOCK(engine);
    REQUIRE(count >= 1 && count <= EAR_MAX_LISTENERS);
    ear_listeners_reset(engine, engine->listener_count);
    engine->listener_count = count;
    engine->listeners_changed = engine_stamp(engine);
    return DONE(engine, EAR_CALL_SET_LISTENER_COUNT, .index = count);
}

// Games set their listener every frame, so only a real change wakes the sounds.
static void mark_if(ear_engine *engine, bool changed) {
    if (changed)
        engine->listeners_changed = engine_stamp(engine);
}

ear_result ear_listener_set_position(ear_engine *engine, uint32_t index, ear_vector position) {
    HOLD_LOCK(engine);
    REQUIRE(index < engine->listener_count && vector_is_finite(position));
    body *moved = &engine->listeners[index].body;
    mark_if(engine, !vectors_equal(moved->position, position));
    engine->budget.rank_now |= ear_body_move(engine, moved, position);
    return DONE(engine, EAR_CALL_LISTENER_SET_POSITION, .index = index, .vectors = {position});
}

ear_result ear_listener_set_orientation(ear_engine *engine, uint32_t index, ear_vector forward, ear_vector up) {
    HOLD_LOCK(engine);
    REQUIRE(index < engine->listener_count);
    axes *facing = &engine->listeners[index].axes, before = *facing;
    REQUIRE(ear_axes_turn(engine, facing, forward, up));
    mark_if(engine, !vectors_equal(before.ahead, facing->ahead) || !vectors_equal(before.up, facing->up));
    return DONE(engine, EAR_CALL_LISTENER_SET_ORIENTATION, .index = index, .vectors = {forward, up});
}

ear_result ear_listener_set_velocity(ear_engine *engine, uint32_t index, const ear_vector *velocity) {
    HOLD_LOCK(engine);
    ear_vector given = velocity ? *velocity : (ear_vector){0};
    REQUIRE(index < engine->listener_count && vector_is_finite(given));
    body *moved = &engine->listeners[index].body;
    mark_if(engine, moved->given != (velocity != NULL) || (velocity && !vectors_equal(moved->velocity, given)));
    ear_body_give_velocity(engine, moved, velocity);
    return DONE(engine, EAR_CALL_LISTENER_SET_VELOCITY, .index = index, .flag = velocity != NULL, .vectors = {given});
}

ear_result ear_listener_teleport(ear_engine *engine, uint32_t index) {
    HOLD_LOCK(engine);
    REQUIRE(index < engine->listener_count);
    ear_body_teleport(engine, &engine->listeners[index].body);
    // What was out of range may now be close.
    engine->budget.rank_now = true;
    return DONE(engine, EAR_CALL_LISTENER_TELEPORT, .index = index);
}

ear_result ear_listener_set_mix(ear_engine *engine, uint32_t index, float weight, float width) {
    HOLD_LOCK(engine);
    REQUIRE(index < engine->listener_count && is_amount(weight) && is_amount(width));
    engine->listeners[index].weight = min_float(weight, MAX_GAIN);
    engine->listeners[index].width = min_float(width, 1);
    mark_if(engine, true);
    return DONE(engine, EAR_CALL_LISTENER_SET_MIX, .index = index, .numbers = {weight, width});
}

ear_result ear_listener_get(ear_engine *engine, uint32_t index, ear_listener_info *info) {
    HOLD_LOCK(engine);
    *info = (ear_listener_info){0};
    REQUIRE(index < engine->listener_count);
    const listener *self = &engine->listeners[index];
    *info = (ear_listener_info){.pose = ear_pose_of(engine, &self->body, &self->axes),
                                .weight = self->weight,
                                .width = self->width,
                                .velocity_given = self->body.given};
    return EAR_OK;
}
