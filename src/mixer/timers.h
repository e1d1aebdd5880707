// A binary heap of wake-up times, at most one for each id.
#pragma once

#include <stdint.h>

typedef struct timer {
    uint64_t due;
    uint32_t id;
} timer;

typedef struct timers {
    timer *heap;      ///< From index 1; the first is due soonest.
    uint32_t *places; ///< By id: its index in the heap, or 0.
    uint32_t count;
} timers;

/// Wakes `id` no later than `due`. An earlier time stands, since whatever wakes too soon just asks again.
void ear_timers_set(timers *self, uint32_t id, uint64_t due);

/// Takes out the soonest.
timer ear_timers_pop(timers *self);
