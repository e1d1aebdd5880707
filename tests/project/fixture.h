// Projects and clips in a test's folder.
#pragma once

#include "base/memory.h"
#include "project/project.h"
#include "support/shell.h"

#include <sndfile.h>

enum { TONE_RATE = 48000, TONE_FRAMES = 4800, WAV_16 = SF_FORMAT_WAV | SF_FORMAT_PCM_16 };

/// Channel c is a sine of (c + 1) * 500 Hz, which TONE_FRAMES holds a whole number of.
float tone_sample(int frame, int channel, float level);

typedef struct tone_options {
    int format;                     ///< libsndfile's. Zero is WAV_16.
    int frame_count, channel_count; ///< Zero is TONE_FRAMES, and one.
    float level;                    ///< Zero is 0.5.
    const char *title;
} tone_options;

void write_tone(const char *path, tone_options options);

/// The project that was compiled last, and its tables.
extern project compiled;
extern const bank_tables *const tables;

/// Compiles the project at a path, and leaves its diagnostics in `said`.
ear_result compile_file(const char *path);

/// Writes earshot.yaml, with any of a.wav, b.wav and c.wav that it names and that is missing, and compiles it.
ear_result compile_text(const char *text);

/// The same for a project that must have no errors, and must make a bank that opens.
void compile(const char *text);

/// The diagnostics of a project that must have errors.
const char *errors_of(const char *text);

uint32_t index_of(name_kind kind, const char *name);
const bank_container *container_named(const char *name);
const bank_child *child_of(const bank_container *container, uint32_t index);
const bank_action *action_of(const char *event, uint32_t index);

/// The path of the clip that a child plays.
const char *clip_name_of(const bank_child *child);
