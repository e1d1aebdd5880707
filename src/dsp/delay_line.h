// A delay of whole frames with feedback, for the delay effect and the reverb's pre-delay.
//
// A change of length crossfades from the old tap to the new one, so it bends no pitch and echoes lose no treble.
#pragma once

#include "dsp/effect_kernels.h"

typedef struct delay_line {
    float *memory; ///< `capacity` frames for each channel.
    uint32_t capacity, fade_frames;
    uint32_t position;
    uint32_t written; ///< Frames since it was last at rest, up to the capacity. Anything older counts as silence.
    uint32_t quiet;   ///< How many of those, at the end, are silent.
    uint32_t tap, next_tap, fade_done;
} delay_line;

/// A line for up to `seconds`. The caller gives it its memory.
delay_line ear_delay_line_of(float seconds, uint32_t sample_rate);

/// Delays samples in place by `tap` frames, and mixes that with them.
void ear_delay_line_run(delay_line *self, const effect_kernels *kernels, planes samples, uint32_t tap, ramp feedback,
                        ramp mix);

static inline bool delay_line_at_rest(const delay_line *self) {
    return self->written == 0;
}

static inline uint32_t frames_in(float seconds, uint32_t sample_rate) {
    return (uint32_t)lround((double)seconds * sample_rate);
}
