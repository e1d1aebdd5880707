// What `earshot init` makes of a folder of sounds.
#pragma once

#include "project/paths.h"

#include <stdio.h>

typedef struct starter_clip {
    const char *path; ///< From the folder.
    double seconds;
    bool has_loop_points;
} starter_clip;

/// Writes a project for clips that are in natural order, and returns how many events it has. `example` is set to one.
uint32_t write_starter(reader *memory, const starter_clip *clips, uint32_t count, FILE *stream, const char **example);
