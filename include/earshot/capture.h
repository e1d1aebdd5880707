/// Recording a game's calls as a scene, which `earshot render` replays with the same decisions. Link libearshot-scene.
#ifndef EARSHOT_CAPTURE_H
#define EARSHOT_CAPTURE_H

#include <earshot/base.h>

typedef struct ear_capture ear_capture;

typedef struct ear_capture_options {
    ear_allocator allocator;
    ear_logger logger; ///< Told at once, from the capture's own thread, if recording has to stop.
    uint64_t reserved[8];
} ear_capture_options;

/// Records to the file at the UTF-8 `path` from now on. `project` is the path of the project or bank that the engine
/// plays. Call it straight after ear_engine_create(), since a replay starts from a new engine: it returns EAR_INVALID
/// for one that has sounds, emitters or global values. It replaces an earlier capture, and no other kind of file.
///
/// A thread of its own writes the file, which is playable at all times and lacks at most the last 0.1 s after a crash.
/// The game's calls wait only if the disk falls 4 MB of calls behind.
EAR_API ear_result ear_capture_start(ear_engine *engine, const char *path, const char *project,
                                     const ear_capture_options *options, ear_capture **capture);

/// Finishes the file and frees the capture. Call it before ear_engine_destroy(). If recording had to stop early, as on
/// a full disk, it returns why; the file then plays up to that point. Accepts NULL.
EAR_API ear_result ear_capture_stop(ear_capture *capture);

#endif
