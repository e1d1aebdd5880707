// A voice workload, which Earshot and OpenAL Soft each play in their own way.
#pragma once

#include "openal.h"

enum { RATE = 48000, CLIP_COUNT = 32, UPDATE_FRAMES = 768, LONGEST_BLOCK = 4096, LOW_PASS_HZ = 5000 };

#define VOICE_GAIN_DB (-40.0f)

/// Zeros give the flat workload: 256 looping 2D voices over mono 16-bit clips of 2 s at 44.1 kHz, each with its own pan
/// and a pitch within 0.7 to 1.4, in stereo blocks of 256 frames. The game updates every UPDATE_FRAMES.
typedef struct workload {
    const char *name;
    double avx512_target, avx2_target;
    uint32_t voice_count, block_frames, channel_count;
    bench_clip clip;
    float lowest_pitch, highest_pitch;
    uint32_t bus_count; ///< Ours only: the voices are spread over this many under the master.
    bool low_pass;
    bool sweeping;  ///< Each update moves every voice's low-pass.
    bool in_3d;     ///< The voices stand round the listener.
    bool racing;    ///< Each update moves every voice and changes its pitch.
    bool sends;     ///< Every voice has a send.
    bool one_shots; ///< Each update starts enough to keep `voice_count` playing.
    bool bsinc12;   ///< OpenAL Soft resamples about as cleanly as we do. Its default is 30 to 40 dB dirtier.
} workload;

/// What one voice does at one update. Both sides read it from a table, so neither is timed working it out.
typedef struct voice_plan {
    float pan, pitch, pitch_cents;
    float sweep; ///< 0 to 1.
    ear_vector position;
    uint32_t offset_frames;
} voice_plan;

enum { PLAN_UPDATES = 16 };

/// One side's run of a workload.
typedef struct performer {
    const workload *load;
    const voice_plan *plans; ///< [PLAN_UPDATES][voice_count]
    void (*update)(struct performer *self, const voice_plan *plans);
    void (*mix)(struct performer *self, float *frames);
    uint32_t (*count_voices)(struct performer *self); ///< How many are really playing.
    void (*destroy)(struct performer *self);
    uint64_t frames_mixed, updates;
    double power; ///< The sum over the rounds of the mean square of the last block, all channels together.
    uint32_t rounds;
    float frames[LONGEST_BLOCK * 8];
} performer;

static inline uint32_t next_in_turn(uint32_t *last, uint32_t count) {
    return *last = *last + 1 < count ? *last + 1 : 0;
}

static inline uint32_t posts_per_update(const workload *load) {
    double seconds = (double)load->clip.frame_count / load->clip.rate;
    return (uint32_t)(load->voice_count * UPDATE_FRAMES / (seconds * RATE));
}

void voices_write_project(const workload *load, const voice_plan *plans);

/// Loads the project anew, so that no engine finds its clips in the cache thanks to another. Returns NULL if this CPU
/// lacks the kernel set.
performer *voices_start_earshot(const workload *load, const voice_plan *plans, ear_simd simd);
performer *voices_start_openal(const workload *load, const voice_plan *plans, openal *al);

/// Of a performer that voices_start_earshot() gave.
ear_engine *voices_engine(const performer *ours);

void voices_measure_live_page(const workload *load, const voice_plan *plans);
