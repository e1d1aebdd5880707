// The mixer's parts. Each belongs to one thread, but for the hand-over.
#pragma once

#include "mixer/graph.h"
#include "mixer/timeline.h"

struct mixer {
    // Fixed at creation.
    mixer_config config;
    uint32_t shortest_fade; ///< In frames.
    mix_kernels kernels;
    resampler *resampler;
    stream_pool *streams;

    // Control's.
    alignas(CACHE_LINE) edits edits;
    graph *newest_graph;

    handover link;

    // The audio thread's.
    alignas(CACHE_LINE) uint64_t now;
    uint64_t block_end;
    mix_view view;
    timeline timeline;
    bus_mixer buses;
    player_pool players;
};

/// No fade or glide is shorter than the shortest fade.
static inline uint64_t fade_frames(const mixer *self, double seconds) {
    return later(whole_frames(seconds * self->config.sample_rate), self->shortest_fade);
}

/// Meters cover one to two of these.
static inline uint64_t meter_window(const mixer *self) {
    return self->config.sample_rate / 20;
}

static inline effect_config mixer_effect_config(const mixer *self) {
    return (effect_config){self->config.allocator, self->config.sample_rate, self->config.channel_count,
                           self->config.simd};
}

/// The rows to add this block's signal to. `continues` says that the signal goes on after it.
static inline float *bus_input(mixer *self, uint32_t index, uint32_t frame_count, bool continues) {
    bus_state *bus = self->buses.graph->states[index];
    if (bus->filled != self->buses.block_number)
        ear_bus_open(self, bus, frame_count);
    bus->continues |= continues;
    return bus->samples;
}

/// Lays arrays out in one allocation. Run the layout twice: with no memory to learn the size, and then with it.
typedef struct arena {
    char *memory;
    size_t size;
} arena;

static inline void *arena_take(arena *self, size_t count, size_t item_size) {
    void *items = self->memory ? self->memory + self->size : NULL;
    size_t size;
    // A size that overflows sticks at one that no allocation accepts.
    if (__builtin_mul_overflow(count, item_size, &size) || size >= SIZE_MAX / 2 || self->size >= SIZE_MAX / 2)
        self->size = SIZE_MAX / 2 + 1;
    else
        self->size += (size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    return items;
}

#define ARENA_TAKE(space, array, count) ((array) = arena_take(space, count, sizeof *(array)))

static inline void ledger_lay_out(ledger *self, arena *space, size_t count, size_t record_size) {
    ARENA_TAKE(space, self->dirty, count);
    ARENA_TAKE(space, self->record_of, count);
    for (int side = 0; side < 2; side++)
        self->batches[side].records = arena_take(space, count, record_size);
}
