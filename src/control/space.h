// Things that move, and how listeners hear a place.
#pragma once

#include "base/random.h"
#include "control/memo.h"
#include "control/scope.h"

#include <earshot/space.h>

#define SPEED_OF_SOUND 343.0

/// Sums and differences of a game's coordinates can pass a float's range, so they are worked out in these.
typedef struct point {
    double x, y, z;
} point;

/// A place whose velocity is given, or is measured when someone asks: moving one costs an update nothing.
typedef struct body {
    ear_vector position;
    ear_vector from;     ///< Where it was when tick `moved_in` began.
    ear_vector velocity; ///< As given, or as it was when that tick began.
    bool given, jumped;
    uint64_t moved_in;
    uint64_t jumped_in; ///< The update that `jumped` is about.
} body;

/// Unit vectors at right angles.
typedef struct axes {
    ear_vector right, up, ahead;
    bool turned; ///< The game has set them.
} axes;

typedef struct named_point {
    pool_item item;
    struct named_point *next;
    ear_id id;
    ear_vector offset;
} named_point;

/// A destroyed emitter lingers, out of the game's reach, until its last sound ends.
typedef struct emitter {
    pool_item item;
    bool destroyed, enabled;
    float gain;
    scope scope;
    body body;
    float pitch_cents, volume_db;
    axes axes;
    ear_vector scale;
    list_link sounds;
    uint32_t sound_count;
    ear_disable_mode disable_mode;
    float stop_fade;
    uint64_t seed;
    random_stream random;
    notebook notebook, cooldowns;
    named_point *points;
    char name[32];
} emitter;

typedef struct listener {
    body body;
    axes axes;
    float weight, width;
} listener;

static inline point point_of(ear_vector v) {
    return (point){v.x, v.y, v.z};
}

static inline point point_add(point a, point b, double times) {
    return (point){a.x + b.x * times, a.y + b.y * times, a.z + b.z * times};
}

static inline double point_dot(point a, point b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline bool vector_is_finite(ear_vector v) {
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

static inline bool vectors_equal(ear_vector a, ear_vector b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

/// Holds each coordinate within a float's range.
ear_vector ear_vector_of(point p);

/// Puts it somewhere, at rest. Moves before the next update are a jump too.
void ear_body_place(const ear_engine *engine, body *self, ear_vector position);

/// Returns whether the move is faster than sound, at the last update's length.
bool ear_body_move(const ear_engine *engine, body *self, ear_vector position);
void ear_body_teleport(const ear_engine *engine, body *self);

/// NULL measures again.
void ear_body_give_velocity(const ear_engine *engine, body *self, const ear_vector *velocity);
ear_vector ear_body_velocity(const ear_engine *engine, const body *self);

axes ear_axes_straight(const ear_engine *engine);

/// Returns false, and changes nothing, for a degenerate pair.
bool ear_axes_turn(const ear_engine *engine, axes *self, ear_vector forward, ear_vector up);
ear_pose ear_pose_of(const ear_engine *engine, const body *moving, const axes *facing);

point ear_emitter_to_world(const ear_engine *engine, const emitter *self, ear_vector offset);
ear_vector ear_emitter_to_local(const ear_engine *engine, const emitter *self, ear_vector position);
const named_point *ear_emitter_find_point(const emitter *self, ear_id id);

/// Gives a destroyed emitter back once it has no sounds.
void ear_emitter_review(ear_engine *engine, emitter *self);

/// Makes the listeners from `first` on new.
void ear_listeners_reset(ear_engine *engine, uint32_t first);

/// Takes a project's handedness.
void ear_space_adopt(ear_engine *engine);

/// Where a sound comes from. With no place it is at the listener.
typedef struct source {
    point position, velocity;
    bool has_place;
} source;

/// Where a voice sits between the speakers: a vector no longer than 1, and the centre at 0.
typedef struct pan {
    float right, ahead;
    float spread;
} pan;

/// A source as the listeners hear it. All but `gain`, `pan` and `nearest` are the loudest listener's.
typedef struct hearing {
    float gain;
    float distance, nearest;
    float approach_speed;
    float right, ahead; ///< The direction.
    pan pan;
    bool moving; ///< It depends on a measured velocity, which lasts one update.
} hearing;

/// `loudest` is the listener that was loudest before, and is changed if another is now 1 dB louder. With no
/// attenuation, nearer is louder and there is no pan.
void ear_hear(const ear_engine *engine, const bank_tables *tables, const bank_attenuation *attenuation,
              const source *from, uint8_t *loudest, hearing *heard);

/// Fills in [output channel][clip channel] for a voice. In 2D only `where->right` counts.
void ear_pan_gains(uint32_t output_channels, bool stereo_clip, bool spatial, const pan *where, float gain,
                   float gains[MAX_CHANNELS][2]);
