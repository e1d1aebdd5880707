/// The engine: creating it, the game's update, and the audio thread's mix.
///
/// A call takes effect for queries at once, and for the ear at the first ear_mix() after the next ear_update(). Times,
/// ends and meters are as of the last mix.
#ifndef EARSHOT_ENGINE_H
#define EARSHOT_ENGINE_H

#include <earshot/base.h>

typedef struct ear_engine_config {
    ear_bank *bank;         ///< Required. The engine takes its own reference.
    uint32_t sample_rate;   ///< 8,000 to 192,000; 0 is 48,000.
    uint32_t channel_count; ///< 1, 2, 6 or 8, in WAV order; 0 is 2.
    uint64_t seed;          ///< Of every random choice; 0 differs every run.
    ear_allocator allocator;
    ear_logger logger;
    ear_simd simd;
    uint32_t max_notifications; ///< How many may wait unread; 0 is 4,096.
    uint32_t max_streams;       ///< How many streamed voices may play at once; 0 is as many as can be heard.
    bool offline;               ///< No thread reads streams: the caller uses ear_fill_streams().
    uint64_t reserved[8];
} ear_engine_config;

/// On failure `*engine` is NULL and the log says why.
EAR_API ear_result ear_engine_create(const ear_engine_config *config, ear_engine **engine);

/// No other call on the engine, ear_mix() included, may be under way. Accepts NULL.
EAR_API void ear_engine_destroy(ear_engine *engine);

/// Swaps in a new version of the project with no dropout. Ids and handles stay valid. Edits to buses are heard at once
/// and edits to events and containers from the next post; values that the game has set stay unless the edit changed the
/// same one. The voice pool keeps the size that it was created with. On failure the version before plays on.
EAR_API ear_result ear_engine_reload(ear_engine *engine, ear_bank *bank);

/// Advances the game's clock by `seconds` of real time, and hands every change since the last update to the mixer as
/// one. Call it once a frame. Zero seconds only hands over.
EAR_API ear_result ear_update(ear_engine *engine, float seconds);

/// Writes `frame_count` interleaved frames. Call it from one thread at a time, usually the audio callback's. It never
/// locks, allocates, logs, makes a system call or calls the game.
EAR_API void ear_mix(ear_engine *engine, float *samples, uint32_t frame_count);

/// With `offline` set, call this before each ear_mix() of up to 4,096 frames, on that thread: it reads what streams
/// need, so that a render never underruns and is the same every time.
EAR_API void ear_fill_streams(ear_engine *engine);

/// The mixer's clock: the seconds of audio mixed so far. Timed posts are in its terms.
EAR_API double ear_mixer_time(const ear_engine *engine);

/// Sets how fast scaled time runs: cooldowns, delays, gaps, crossfade actions and ducks. It starts at 1, and 0 freezes
/// them. It never pauses or pitches a voice.
EAR_API ear_result ear_set_time_scale(ear_engine *engine, float scale);

typedef struct ear_engine_info {
    uint64_t seed; ///< The one in use, even if the game left it unset.
    uint64_t mixed_frames;
    uint64_t dropped_notifications, stream_underruns;
    uint32_t sample_rate, channel_count;
    uint32_t latency_frames; ///< How far the limiter's look-ahead delays the output.
    ear_simd simd;           ///< The set in use.
    uint32_t max_real_voices, max_virtual_voices;
    uint32_t real_voices, virtual_voices;
    uint32_t reserve_voices; ///< Fading after a steal, or queued for a join: they count toward no limit.
    uint32_t mixed_voices;   ///< How many the last mix rendered.
    uint32_t sounds, emitters, listeners, streams;
    uint32_t reloads; ///< How many have succeeded.
    float time_scale;
    bool right_handed, offline;
    uint64_t reserved[8];
} ear_engine_info;

EAR_API void ear_engine_get(ear_engine *engine, ear_engine_info *info);

#endif
