/// The mixer, profiler and audition page, served to a browser on this machine. Link libearshot-live.
#ifndef EARSHOT_LIVE_H
#define EARSHOT_LIVE_H

#include <earshot/base.h>

/// A server for one engine.
typedef struct ear_live ear_live;

typedef struct ear_live_options {
    const char *project; ///< The project's UTF-8 path. With it, edits reload and the page can save the mix.
    uint16_t port;       ///< On 127.0.0.1; 0 takes a free one.
    /// Told the page's address, and of reloads and errors, from any thread. It must last as long as the engine.
    ear_logger logger;
    /// Optional. Gives the page a play and stop button, which starts out playing. Called from a server thread.
    void (*set_playing)(void *user, bool playing);
    void *user;
    uint64_t reserved[8];
} ear_live_options;

/// Starts serving on threads of its own, and logs the page's address. What the page does is heard from the game's next
/// ear_update(). On failure `*live` is NULL and the log says why.
EAR_API ear_result ear_live_start(ear_engine *engine, const ear_live_options *options, ear_live **live);

/// Call it before the engine is destroyed. It waits for the server's threads, which takes up to 2 s. Values that the
/// page has set stay, and the log lists those that are not saved. Accepts NULL.
EAR_API void ear_live_stop(ear_live *live);

/// The page's address, good until ear_live_stop(). It holds a secret: whoever on this machine has it can use the page.
EAR_API const char *ear_live_url(const ear_live *live);

/// For playing something again from its start. Clears states, global values, pauses and the time scale, leaves one
/// listener at the origin, and puts levels, mutes and effects back to the project's. The page's solos and unsaved
/// changes stay. It waits for a save that is under way.
EAR_API void ear_live_reset(ear_live *live);

/// Gives the page the share of real time that ear_mix() takes, which only its caller can measure. It is one atomic
/// store, so the audio thread may call it.
EAR_API void ear_live_set_mixer_load(ear_live *live, float load);

#endif
