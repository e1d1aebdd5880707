// What every benchmark shares: paired timing, a table of results, and projects to load.
//
// A machine's speed drifts, so rivals take turns in short rounds and the figure to trust is the median of their ratios.
// Anything that goes wrong ends the program with a message and status 1. A missed target is reported, and is no error.
#pragma once

#include "base/log.h"
#include "base/memory.h"

#include <earshot/earshot.h>

#include <stdio.h>

enum { BENCH_ROUNDS = 101 };

/// Whether the name holds the text of the environment variable BENCH, if that is set.
bool bench_wants(const char *name);

_Noreturn void bench_fail(const char *format, ...) PRINTF_LIKE(1, 2);

/// This thread's CPU time.
double bench_seconds(void);

/// Sorts the values.
double bench_median(double *values, size_t count);

typedef struct contender {
    const char *name;
    void (*round)(void *user);   ///< Timed. Make it last about a millisecond.
    void (*between)(void *user); ///< Optional and not timed: runs after each round, to check it or to reset.
    void *user;
    double seconds[BENCH_ROUNDS];
} contender;

/// Gives each its rounds in turn. An untimed round before each timed one brings its data back into the caches.
void bench_race(contender *contenders, size_t count);

/// The median time of a round, in nanoseconds for each of the `units` of work in it.
double bench_nanoseconds(const contender *one, double units);

/// The median, over the rounds, of the rival's time divided by ours.
double bench_speedup(const contender *ours, const contender *rival);

/// Prints our time beside that of whichever rival is fastest. A `target` speed-up of 0 is none.
void bench_compare(const char *name, const contender *ours, const contender *rivals, size_t rival_count, double units,
                   const char *unit, double target);

/// Prints a figure that has no rival, and that should be at most `limit` unless that is 0.
void bench_report(const char *name, double value, const char *unit, double limit);

/// The path of a file in a folder that goes when the program ends. It is good until the next call.
const char *bench_path(const char *name);

/// Opens such a file for writing.
FILE *bench_create_file(const char *name);

typedef struct bench_clip {
    uint32_t rate, channel_count, frame_count;
    bool is_float; ///< Otherwise 16-bit.
    uint64_t seed;
} bench_clip;

/// The mean square of a clip's samples, roughly.
#define BENCH_CLIP_POWER 0.01

/// Interleaved noise, mostly under 500 Hz, so that neither pitch nor a low-pass changes its level much. Free it.
void *bench_clip_samples(const bench_clip *format);
size_t bench_clip_size(const bench_clip *format);
void bench_write_clip(const char *name, const bench_clip *format);

/// Loads a project from that folder.
ear_bank *bench_load(const char *name);

/// Returns NULL only if this CPU lacks the kernel set that `config` asks for.
ear_engine *bench_engine(const ear_engine_config *config);
