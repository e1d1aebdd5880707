// A value that moves in a straight line: behind parameter ramps, bus transitions, state offsets and effect properties.
#pragma once

#include <stdbool.h>

typedef struct ramp {
    double value, seconds_left;
    float target;
} ramp;

/// Starts from wherever the value has got to.
static inline void ramp_to(ramp *self, float target, float seconds) {
    self->target = target;
    self->seconds_left = seconds;
    if (seconds <= 0)
        self->value = target;
}

static inline bool ramp_is_moving(const ramp *self) {
    return self->seconds_left > 0;
}

/// Returns whether it was moving.
static inline bool ramp_step(ramp *self, float seconds) {
    if (!ramp_is_moving(self))
        return false;
    // The margin keeps rounding in the game's frame times from leaving one more update to go.
    if (seconds >= self->seconds_left - 1e-6) {
        ramp_to(self, self->target, 0);
    } else {
        self->value += (self->target - self->value) * (seconds / self->seconds_left);
        self->seconds_left -= seconds;
    }
    return true;
}
