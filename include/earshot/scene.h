/// Scenes: timelines of API calls, in YAML. Link libearshot-scene.
///
/// One thread at a time may use a scene. Others may call its engine meanwhile.
#ifndef EARSHOT_SCENE_H
#define EARSHOT_SCENE_H

#include <earshot/engine.h>

typedef struct ear_scene ear_scene;

typedef struct ear_scene_options {
    /// For the engine that the scene makes, and the log of its errors. The bank and the seed are the scene's; so are
    /// the sample rate and the channel count if they are 0.
    ear_engine_config config;
    /// An engine to play on instead, with the bank that it has. It must outlive the scene.
    ear_engine *engine;
    uint64_t reserved[8];
} ear_scene_options;

/// Whether the file at a UTF-8 path is meant as a scene, and not as a project or a bank. It logs nothing.
EAR_API bool ear_is_scene(const char *path);

/// Reads a scene, loads its project, makes an engine and checks every name. The log gets every error found, each as
/// "FILE:LINE:COLUMN: error: WHAT". It changes nothing in the engine until it is first advanced or mixed.
EAR_API ear_result ear_scene_open(const char *path, const ear_scene_options *options, ear_scene **scene);

/// Destroys the engine if the scene made it, and otherwise rewinds. Accepts NULL.
EAR_API void ear_scene_close(ear_scene *scene);

typedef struct ear_scene_info {
    ear_engine *engine;
    const char *project; ///< The path of its project or bank. Good until the scene is closed.
    double duration;
    double time; ///< How far it has been advanced or mixed.
    uint64_t reserved[4];
} ear_scene_info;

EAR_API void ear_scene_get(const ear_scene *scene, ear_scene_info *info);

/// Plays in real time, while another thread calls ear_mix(). Call it in place of ear_update(), with the seconds since
/// the last call: it makes the steps that have come due, and updates the engine. Past the scene's duration it only
/// updates, and returns false.
EAR_API bool ear_scene_advance(ear_scene *scene, double seconds);

/// Plays offline, in place of ear_update(), ear_fill_streams() and ear_mix(): writes the next `frame_count` interleaved
/// frames, with every step on its exact frame. Like ear_mix()'s, they are late by the engine's `latency_frames`.
EAR_API void ear_scene_mix(ear_scene *scene, float *samples, uint32_t frame_count);

/// Fades out every sound, destroys the scene's emitters, resets the listeners and goes back to time 0. What its steps
/// did to buses, states and global values stays.
EAR_API void ear_scene_rewind(ear_scene *scene);

#endif
