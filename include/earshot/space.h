/// Emitters and listeners. x is right and y is up; straight ahead is +z, or -z in a right-handed project.
#ifndef EARSHOT_SPACE_H
#define EARSHOT_SPACE_H

#include <earshot/base.h>

#define EAR_MAX_LISTENERS 8

/// What becomes of an emitter's sounds when it is disabled or destroyed. Each post reads it.
typedef enum ear_disable_mode {
    EAR_DISABLE_KEEP,  ///< They play on. If it is destroyed, one-shots finish where it was and loops fade out.
    EAR_DISABLE_STOP,  ///< They fade out, and posts on it are refused.
    EAR_DISABLE_PAUSE, ///< They hold their place, and posts on it are refused. If it is destroyed, they fade out.
} ear_disable_mode;

typedef struct ear_emitter_options {
    const char *name; ///< For tools and captures. The first 31 bytes are copied.
    ear_vector position;
    uint64_t seed; ///< Of its random stream; 0 takes one from the engine's seed.
    uint64_t reserved[4];
} ear_emitter_options;

/// Makes an enabled emitter at scale 1 that faces straight ahead, in EAR_DISABLE_KEEP with a stop fade of 0.1 s.
/// Returns a null handle if the position is not finite or memory runs out.
EAR_API ear_emitter ear_emitter_create(ear_engine *engine, const ear_emitter_options *options);
EAR_API ear_result ear_emitter_destroy(ear_engine *engine, ear_emitter emitter);

/// Its velocity is measured from how it moves between updates. Movement faster than sound counts as a teleport.
EAR_API ear_result ear_emitter_set_position(ear_engine *engine, ear_emitter emitter, ear_vector position);

/// Moves many emitters under one lock. Bad entries are skipped, and the result is the first one's.
EAR_API ear_result ear_emitters_set_positions(ear_engine *engine, const ear_emitter *emitters,
                                              const ear_vector *positions, uint32_t count);

/// The two need not be of unit length or at right angles, but EAR_INVALID if either is zero or they are parallel.
EAR_API ear_result ear_emitter_set_orientation(ear_engine *engine, ear_emitter emitter, ear_vector forward,
                                               ear_vector up);

/// Scales its points and offsets along its own axes.
EAR_API ear_result ear_emitter_set_scale(ear_engine *engine, ear_emitter emitter, ear_vector scale);

/// Gives its velocity instead of having it measured. NULL measures again.
EAR_API ear_result ear_emitter_set_velocity(ear_engine *engine, ear_emitter emitter, const ear_vector *velocity);

/// Says that its move since the last update was a jump: it keeps the velocity that it had.
EAR_API ear_result ear_emitter_teleport(ear_engine *engine, ear_emitter emitter);

/// Offsets for every sound on it, now and later.
EAR_API ear_result ear_emitter_set_volume(ear_engine *engine, ear_emitter emitter, float volume_db);
EAR_API ear_result ear_emitter_set_pitch(ear_engine *engine, ear_emitter emitter, float pitch_cents);

/// Starts its random stream again and forgets its history, so the same seed gives the same picks.
EAR_API ear_result ear_emitter_set_seed(ear_engine *engine, ear_emitter emitter, uint64_t seed);

EAR_API ear_result ear_emitter_set_enabled(ear_engine *engine, ear_emitter emitter, bool enabled);
EAR_API ear_result ear_emitter_set_disable_mode(ear_engine *engine, ear_emitter emitter, ear_disable_mode mode,
                                                float stop_fade_seconds);

/// Adds or moves a named point, at an offset in its own space. Sounds already playing there stay where they were.
EAR_API ear_result ear_emitter_set_point(ear_engine *engine, ear_emitter emitter, ear_id point, ear_vector offset);

typedef struct ear_point {
    ear_id id;
    ear_vector offset;
    ear_vector position; ///< In the world, now.
} ear_point;

EAR_API ear_result ear_emitter_get_point(ear_engine *engine, ear_emitter emitter, ear_id id, ear_point *point);

/// Fills in up to `capacity` items, and returns how many there are.
EAR_API uint32_t ear_emitter_list_points(ear_engine *engine, ear_emitter emitter, ear_point *points, uint32_t capacity);

typedef struct ear_pose {
    ear_vector position, forward, up, velocity;
} ear_pose;

typedef struct ear_emitter_info {
    ear_emitter emitter;
    char name[32];
    uint64_t seed; ///< As given: 0 if its stream comes from the engine's seed.
    ear_pose pose;
    ear_vector scale;
    float volume_db, pitch_cents;
    ear_disable_mode disable_mode;
    float stop_fade_seconds;
    uint32_t sounds;
    bool enabled, velocity_given;
    uint64_t reserved[4];
} ear_emitter_info;

EAR_API ear_result ear_emitter_get(ear_engine *engine, ear_emitter emitter, ear_emitter_info *info);

/// Fills in up to `capacity` items, and returns how many there are.
EAR_API uint32_t ear_emitter_list(ear_engine *engine, ear_emitter_info *emitters, uint32_t capacity);

/// Listeners are numbered from 0, and an engine starts with one. A new one is at the origin and faces straight ahead.
/// A sound's level is that at the listener who hears it loudest.
EAR_API ear_result ear_set_listener_count(ear_engine *engine, uint32_t count);

/// These four work as an emitter's do.
EAR_API ear_result ear_listener_set_position(ear_engine *engine, uint32_t listener, ear_vector position);
EAR_API ear_result ear_listener_set_orientation(ear_engine *engine, uint32_t listener, ear_vector forward,
                                                ear_vector up);
EAR_API ear_result ear_listener_set_velocity(ear_engine *engine, uint32_t listener, const ear_vector *velocity);
EAR_API ear_result ear_listener_teleport(ear_engine *engine, uint32_t listener);

/// `weight` scales what it hears, and `width`, 0 to 1, scales its pan. Both start at 1.
EAR_API ear_result ear_listener_set_mix(ear_engine *engine, uint32_t listener, float weight, float width);

typedef struct ear_listener_info {
    ear_pose pose;
    float weight, width;
    bool velocity_given;
    uint64_t reserved[4];
} ear_listener_info;

EAR_API ear_result ear_listener_get(ear_engine *engine, uint32_t listener, ear_listener_info *info);

#endif
