// Running the earshot command in the studio's folder.
#pragma once

#include "scene/studio.h"

#include <sys/types.h>

#define WORDS(...) ((const char *[]){"earshot", __VA_ARGS__, NULL})

/// Starts the command with its standard output and error on these descriptors or, for -1, in the files "stdout" and
/// "stderr".
pid_t start_command(const char *const *words, int output, int errors);

/// Its exit status, or 128 and the signal that ended it. What it wrote to the file "stderr" is then in `said`.
int finish_command(pid_t child);

#define EARSHOT(...) finish_command(start_command(WORDS(__VA_ARGS__), -1, -1))

/// How many names in the folder match a pattern, hidden ones included.
size_t count_files(const char *pattern);

/// Reads an audio file, until the next call but one.
typedef struct recording {
    float *samples;
    long frame_count;
    int sample_rate, channel_count, format;
} recording;

recording read_audio(const char *path);
