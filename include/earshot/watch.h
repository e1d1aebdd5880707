/// Hot reload, and writing a mix back into the project's files. Link libearshot-project.
#ifndef EARSHOT_WATCH_H
#define EARSHOT_WATCH_H

#include <earshot/base.h>

/// Keeps one engine playing a project as it is on disk.
typedef struct ear_watch ear_watch;

typedef struct ear_watch_options {
    /// Told of each reload and of a broken edit's errors, from the watch's thread. Reloaded banks keep it, so it must
    /// last as long as the engine.
    ear_logger logger;
    uint64_t reserved[8];
} ear_watch_options;

/// Starts a thread that loads the project (or bank) at a UTF-8 path into the engine, now and whenever one of its files
/// or clips is saved. After a broken edit the last good version plays on. On failure `*watch` is NULL.
EAR_API ear_result ear_watch_start(ear_engine *engine, const char *path, const ear_watch_options *options,
                                   ear_watch **watch);

/// Waits for a load that is under way. Call it before the engine is destroyed. Accepts NULL.
EAR_API void ear_watch_stop(ear_watch *watch);

typedef struct ear_watch_info {
    uint32_t loads;    ///< How many have ended, well or badly.
    bool broken;       ///< The last one failed, so the engine plays an earlier version.
    char errors[4096]; ///< Why: as many whole lines as fit.
    uint64_t reserved[4];
} ear_watch_info;

/// Never waits for a load.
EAR_API void ear_watch_get(ear_watch *watch, ear_watch_info *info);

typedef enum ear_mix_field { EAR_MIX_VOLUME, EAR_MIX_MUTE, EAR_MIX_EFFECT } ear_mix_field;

typedef struct ear_mix_value {
    ear_mix_field field;
    ear_id id;   ///< A bus, or an effect property.
    float value; ///< In dB, 0 or 1, or the property's unit.
    uint64_t reserved[2];
} ear_mix_value;

/// Writes values into the YAML files that define them, keeping comments and layout, and reloads. It refuses, with
/// EAR_BAD_DATA, if a file is no longer the version that is playing. No file is replaced until all are written.
/// `logger` is told why it failed, and may be NULL.
EAR_API ear_result ear_watch_save_mix(ear_watch *watch, const ear_mix_value *values, uint32_t count,
                                      const ear_logger *logger);

#endif
