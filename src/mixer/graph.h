// The buses. Control builds each graph whole and frees it once the mixer has moved on; the state of buses and effects
// lives outside it, and so carries over from one graph to the next.
#pragma once

#include "dsp/limiter.h"
#include "mixer/player.h"

/// Over the window that is filling, and over that and the one before.
typedef struct meter_view {
    uint64_t recent_start, both_start;
    float recent_peak, both_peak, recent_squares, both_squares;
} meter_view;

typedef struct bus_state {
    uint64_t filled;     ///< The number of the last block for which `samples` hold its signal.
    uint32_t rank;       ///< Its place in the graph's order.
    bool continues;      ///< Something that feeds it goes on after that block.
    uint64_t glides_end; ///< Effects glide only as they process, so it runs until then even if it falls silent.
    ramp gain;
    effect *filters[FILTER_KINDS];
    meter_view meter;
    float squares[2][MAX_CHANNELS]; ///< Of the recent window, and the one before.
    alignas(CACHE_LINE) REPORT_OF(meter_view) report;
    alignas(CACHE_LINE) float samples[]; ///< BLOCK_FRAMES for each channel.
} bus_state;

typedef struct shared_effect {
    effect *state;
    uint32_t graph_count;
    bool carried; ///< Into the graph that is being built.
} shared_effect;

typedef struct effect_node {
    graph_effect plan;
    shared_effect *shared;
    uint32_t bus;
    uint32_t next_listener; ///< The next effect with the same sidechain, plus 1.
} effect_node;

typedef struct send_node {
    ramp gain;
    uint32_t from, to;
} send_node;

typedef struct bus_node {
    graph_bus plan;
    uint32_t first_listener; ///< The first effect that has it as a sidechain, plus 1.
} bus_node;

enum { KNOB_GAIN, KNOB_LOW_PASS, KNOB_HIGH_PASS, KNOBS_PER_BUS };

typedef struct knob {
    float value;
    bool listed;
} knob;

typedef struct graph {
    bus_state **states;
    bus_node *buses;
    effect_node *effects;
    send_node *sends;
    uint32_t *order;
    uint64_t *awake; ///< A bit for each rank: the buses that the next block must run.
    uint32_t bus_count, effect_count, send_count;
    bool limiter;

    knob *knobs; ///< Those of the buses, then the sends, then the effects.
    ledger changes;
    uint64_t first_commit, retired_by;
    struct graph *older;
} graph;

static inline uint32_t first_send_knob(const graph *self) {
    return self->bus_count * KNOBS_PER_BUS;
}

static inline uint32_t first_effect_knob(const graph *self) {
    return first_send_knob(self) + self->send_count;
}

/// The audio thread's side.
typedef struct bus_mixer {
    graph *graph;
    uint64_t block_number;
    limiter *limiter;
    bool rewired;      ///< The new graph may make the output jump.
    ramp into_limiter; ///< A limiter that comes in under a sound starts with silence.
    ramp bridges[MAX_CHANNELS];
    float last_output[MAX_CHANNELS][2];
    alignas(CACHE_LINE) float silence[MAX_CHANNELS * BLOCK_FRAMES];
} bus_mixer;

/// Control's part of a commit. `taken_back` says that the batch holds commits which the mixer never saw.
void ear_graph_commit(mixer *self, batch *next, bool taken_back, uint32_t glide_frames);
void ear_graphs_destroy(mixer *self);

void ear_buses_adopt(mixer *self, const batch *next, uint64_t now);

/// Clears the bus and has it run in this block.
void ear_bus_open(mixer *self, bus_state *bus, uint32_t frame_count);

/// Runs the buses that voices have fed or that have a tail, and writes interleaved frames.
void ear_buses_render(mixer *self, block span, float *frames);
