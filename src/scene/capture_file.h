// The file that a capture grows: a scene that is whole after every write.
#pragma once

#include "scene/spell.h"

#include <stdio.h>

/// How far the file has got. After a flush it may be set back, and later steps then write over the ones since.
typedef struct capture_place {
    uint64_t size; ///< Of what has been flushed.
    uint64_t part_start, step_count, last_frame;
} capture_place;

typedef struct capture_file {
    ear_logger logger;
    char *path;
    char *project; ///< As the scene spells it: relative to the file.
    int descriptor;
    uint32_t sample_rate;
    ear_result result; ///< Once this is not EAR_OK, nothing more is written.

    text_buffer lines; ///< Yet to be written.
    capture_place place;
} capture_file;

/// Creates the file and writes its settings. It must be closed whatever this returns.
ear_result ear_capture_file_open(capture_file *self, const char *path, const char *project,
                                 const ear_engine_info *engine, const ear_allocator *allocator,
                                 const ear_logger *logger);

/// Adds a step, given its keys but for `at`. Its frame is no earlier than the step's before.
void ear_capture_file_add(capture_file *self, uint64_t frame, const char *keys, size_t size);

/// Writes the steps that were added.
void ear_capture_file_flush(capture_file *self);

/// Logs why recording stops, unless it has already.
void ear_capture_file_fail(capture_file *self, ear_result result, const char *cause);

/// Sets the scene's duration, if all went well, and gives the capture's result.
ear_result ear_capture_file_close(capture_file *self, uint64_t end_frame);
