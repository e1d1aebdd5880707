// Values that move with the mixer's clock. Each is known in closed form for any frame, so it needs no attention while
// nobody listens, and does not depend on how the frames are split into blocks.
#pragma once

#include "base/units.h"
#include "dsp/mix_kernels.h"
#include "dsp/resampler.h"

#define NEVER UINT64_MAX

static inline uint64_t earlier(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static inline uint64_t later(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

/// Zero if `end` is past. It must not be NEVER.
static inline int64_t frames_until(uint64_t end, uint64_t now) {
    return end > now ? (int64_t)(end - now) : 0;
}

/// The nearest whole number of frames, held within zero and some months.
static inline uint64_t whole_frames(double frames) {
    return frames > 0 ? (uint64_t)(int64_t)((frames < 0x1p42 ? frames : 0x1p42) + 0.5) : 0;
}

/// A straight line that reaches `target` on the frame `end`, and stays.
typedef struct ramp {
    uint64_t end;
    float target, slope;
} ramp;

static inline float ramp_at(const ramp *self, uint64_t frame) {
    return self->target - self->slope * (float)frames_until(self->end, frame);
}

/// Turns toward `target` from wherever it is. With no frames it jumps.
static inline void ramp_to(ramp *self, float target, uint64_t now, uint64_t frame_count) {
    float slope = frame_count ? (target - ramp_at(self, now)) / (float)(int64_t)frame_count : 0;
    *self = (ramp){now + frame_count, target, slope};
}

/// As ramp_to(), but a glide to the same target goes on undisturbed.
static inline void ramp_follow(ramp *self, float target, uint64_t now, uint64_t frame_count) {
    if (target != self->target || !frame_count)
        ramp_to(self, target, now, frame_count);
}

static inline slide ramp_slide(const ramp *self, uint64_t now) {
    return (slide){self->target, self->slope, (float)frames_until(self->end, now)};
}

static inline void ramp_apply(const ramp *self, const mix_kernels *kernels, float *row, uint64_t now,
                              uint32_t frame_count) {
    slide line = ramp_slide(self, now);
    kernels->fade(row, &line, line.frames_left, EAR_SHAPE_LINEAR, frame_count);
}

/// A fader's position: a ramp that waits until `length` frames before its end.
typedef struct travel {
    ramp line;
    uint64_t length;
} travel;

static inline float travel_at(const travel *self, uint64_t frame) {
    return clamp_float(ramp_at(&self->line, later(frame, self->line.end - self->length)), 0, 1);
}

/// A voice's place in its clip, in whole numbers, so that a virtual voice and a real one agree to the last bit.
typedef struct track {
    uint64_t frame;   ///< Of the clock: when `position` holds.
    int64_t position; ///< Below zero while it rings in for a join.
    int64_t step;     ///< Once the glide is over.
    int64_t slope;
    uint64_t glide_end;
    uint64_t halt; ///< It stands still from this frame on.
    uint64_t loop_count;
    uint32_t loop_start, loop_end;
} track;

/// Advance a moving track at least this often, and its arithmetic cannot overflow.
#define LONGEST_ADVANCE (INT64_C(1) << 20)

static inline int64_t track_step(const track *self) {
    return self->step - self->slope * frames_until(self->glide_end, self->frame);
}

static inline int64_t track_largest_step(const track *self) {
    return self->slope < 0 ? track_step(self) : self->step;
}

/// Brings a position that is past the loop's end back inside it. Returns how many laps that took.
static inline uint64_t track_wrap(track *self) {
    if (!self->loop_end || self->position < self->loop_end * UNITY_STEP)
        return 0;
    int64_t length = (self->loop_end - self->loop_start) * UNITY_STEP;
    int64_t laps = (self->position - self->loop_start * UNITY_STEP) / length;
    self->position -= laps * length;
    return (uint64_t)laps;
}

static inline void track_advance(track *self, uint64_t frame) {
    int64_t moving = frames_until(earlier(frame, self->halt), self->frame);
    int64_t glide_left = frames_until(self->glide_end, self->frame);
    self->position += moving * self->step;
    if (glide_left) {
        int64_t gliding = moving < glide_left ? moving : glide_left;
        self->position -= self->slope * (gliding * glide_left - gliding * (gliding - 1) / 2);
    }
    self->frame = later(frame, self->frame);
    self->loop_count += track_wrap(self);
}

/// Where a start offset or a seek leads: round the loop, or no further than the end.
static inline double place_in_clip(double frame, uint32_t loop_start, uint32_t loop_end, uint32_t frame_count) {
    if (!(frame > 0))
        return 0;
    if (loop_end && frame >= loop_end)
        return loop_start + fmod(fmin(frame, 0x1p62) - loop_start, loop_end - loop_start);
    return frame < frame_count ? frame : frame_count;
}
