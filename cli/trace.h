// The engine's decisions as JSON Lines.
#pragma once

#include <earshot/inspect.h>

#include <stdio.h>

typedef struct trace_log {
    FILE *stream;
    uint32_t sample_rate;
    uint64_t post_count;
    uint64_t *post_numbers;    ///< By a sound's slot.
    char (*emitter_names)[32]; ///< By an emitter's slot.
    uint32_t sound_capacity, emitter_capacity;
    bool out_of_memory;
} trace_log;

/// Writes a line to `stream` for each decision, until the engine is destroyed. `self` must stay where it is.
ear_result trace_log_open(trace_log *self, ear_engine *engine, FILE *stream);

/// Accepts one that is all zeros.
void trace_log_close(trace_log *self);
