// Positions, orientations and measured velocities.
#include "control/engine.h"

#include <float.h>

static float narrow(double x) {
    return (float)(x < -FLT_MAX ? -FLT_MAX : x > FLT_MAX ? FLT_MAX : x);
}

ear_vector ear_vector_of(point p) {
    return (ear_vector){narrow(p.x), narrow(p.y), narrow(p.z)};
}

static inline ear_vector velocity_between(const ear_engine *engine, ear_vector from, ear_vector to) {
    float rate = engine->ticks_per_second;
    return (ear_vector){(to.x - from.x) * rate, (to.y - from.y) * rate, (to.z - from.z) * rate};
}

static inline bool is_possible(ear_vector v) {
    return v.x * v.x + v.y * v.y + v.z * v.z <= (float)(SPEED_OF_SOUND * SPEED_OF_SOUND);
}

// A tick runs from one update that takes time to the next, and engine->tick is the one under way.
static inline ear_vector velocity_of(const ear_engine *engine, const body *self) {
    if (self->given || self->moved_in == engine->tick)
        return self->velocity;
    if (self->moved_in + 1 != engine->tick)
        return (ear_vector){0};
    ear_vector measured = velocity_between(engine, self->from, self->position);
    return is_possible(measured) && !self->jumped ? measured : self->velocity;
}

ear_vector ear_body_velocity(const ear_engine *engine, const body *self) {
    return velocity_of(engine, self);
}

static inline void begin_move(const ear_engine *engine, body *self) {
    if (self->moved_in != engine->tick)
        self->velocity = velocity_of(engine, self);
    else if (!self->jumped || self->jumped_in == engine->updates)
        return;
    // Either a new tick, or an update of zero seconds has come between a jump and this move.
    self->moved_in = engine->tick;
    self->from = self->position;
    self->jumped = false;
}

bool ear_body_move(const ear_engine *engine, body *self, ear_vector position) {
    bool is_jump = !is_possible(velocity_between(engine, self->position, position));
    begin_move(engine, self);
    self->position = position;
    return is_jump;
}

void ear_body_teleport(const ear_engine *engine, body *self) {
    begin_move(engine, self);
    self->jumped = true;
    self->jumped_in = engine->updates;
}

void ear_body_place(const ear_engine *engine, body *self, ear_vector position) {
    *self = (body){.position = position, .jumped = true, .moved_in = engine->tick, .jumped_in = engine->updates};
}

void ear_body_give_velocity(const ear_engine *engine, body *self, const ear_vector *velocity) {
    begin_move(engine, self);
    self->given = velocity != NULL;
    if (velocity)
        self->velocity = *velocity;
}

axes ear_axes_straight(const ear_engine *engine) {
    return (axes){.right = {1, 0, 0}, .up = {0, 1, 0}, .ahead = {0, 0, engine->right_handed ? -1.0f : 1.0f}};
}

static point cross(point a, point b) {
    return (point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static bool normalise(point *p, double shortest) {
    double length = sqrt(point_dot(*p, *p));
    if (!(length > shortest) || !isfinite(length))
        return false;
    *p = point_add((point){0}, *p, 1 / length);
    return true;
}

bool ear_axes_turn(const ear_engine *engine, axes *self, ear_vector forward, ear_vector up) {
    point ahead = point_of(forward), above = point_of(up);
    if (!normalise(&ahead, 0) || !normalise(&above, 0))
        return false;
    point side = cross(above, ahead);
    if (!normalise(&side, 1e-5))
        return false;
    *self = (axes){.right = ear_vector_of(point_add((point){0}, side, engine->right_handed ? -1 : 1)),
                   .up = ear_vector_of(cross(ahead, side)),
                   .ahead = ear_vector_of(ahead),
                   .turned = true};
    return true;
}

ear_pose ear_pose_of(const ear_engine *engine, const body *moving, const axes *facing) {
    return (ear_pose){moving->position, facing->ahead, facing->up, velocity_of(engine, moving)};
}

static void change_hands(const ear_engine *engine, axes *self) {
    if (!self->turned || !ear_axes_turn(engine, self, self->ahead, self->up))
        *self = ear_axes_straight(engine);
}

void ear_space_adopt(ear_engine *engine) {
    engine->right_handed = engine_tables(engine)->settings->right_handed;
    for (uint32_t i = 0; i < EAR_MAX_LISTENERS; i++)
        change_hands(engine, &engine->listeners[i].axes);
    POOL_EACH (emitter, each, &engine->emitters) {
        change_hands(engine, &each->axes);
    }
}
