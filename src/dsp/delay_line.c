#include "dsp/delay_line.h"

static const float tap_fade_seconds = 0.03f;
static const float silence[PIECE_FRAMES];

delay_line ear_delay_line_of(float seconds, uint32_t sample_rate) {
    return (delay_line){.capacity = frames_in(seconds, sample_rate) + PIECE_FRAMES,
                        .fade_frames = frames_in(tap_fade_seconds, sample_rate)};
}

static uint32_t position_of(const delay_line *self, uint32_t tap) {
    return self->position + (tap > self->position ? self->capacity : 0) - tap;
}

/// How many frames a tap can read in one run, all of them written before the run starts or none at all.
static uint32_t run_of(const delay_line *self, uint32_t tap) {
    if (tap > self->written)
        return tap - self->written;
    return tap == 0 ? PIECE_FRAMES : min_frames(tap, self->capacity - position_of(self, tap));
}

static const float *source_of(const delay_line *self, uint32_t tap, const float *line, const float *input) {
    if (tap > self->written)
        return silence;
    return tap == 0 ? input : line + position_of(self, tap);
}

static void advance(delay_line *self, uint32_t frame_count, bool sounded) {
    self->position += frame_count;
    self->position = self->position == self->capacity ? 0 : self->position;
    self->written = min_frames(self->written + frame_count, self->capacity);
    self->quiet = sounded ? 0 : self->quiet + frame_count;
    if (self->tap != self->next_tap && (self->fade_done += frame_count) == self->fade_frames)
        self->tap = self->next_tap;
    // The fade's length keeps a short delay from taking a zero crossing for the end.
    bool drained = self->quiet >= self->tap && self->quiet >= self->next_tap && self->quiet >= self->fade_frames;
    if (drained || self->quiet >= self->written)
        self->written = self->quiet = 0;
}

void ear_delay_line_run(delay_line *self, const effect_kernels *kernels, planes samples, uint32_t tap, ramp feedback,
                        ramp mix) {
    for (uint32_t done = 0; done < samples.frame_count;) {
        if (delay_line_at_rest(self))
            self->tap = self->next_tap = tap;
        if (self->tap == self->next_tap) {
            self->next_tap = tap;
            self->fade_done = 0;
        }
        uint32_t count = min_frames(min_frames(samples.frame_count - done, PIECE_FRAMES),
                                    min_frames(run_of(self, self->tap), run_of(self, self->next_tap)));
        count = min_frames(count, min_frames(self->capacity - self->position, self->fade_frames - self->fade_done));
        echo_job job = {.frame_count = count,
                        .fade = ramp_from((ramp){0, 1.0 / self->fade_frames}, self->fade_done),
                        .feedback = ramp_from(feedback, done),
                        .mix = ramp_from(mix, done)};
        bool sounded = false;
        for (uint32_t channel = 0; channel < samples.channel_count; channel++) {
            float *line = self->memory + (size_t)channel * self->capacity;
            job.samples = plane_of(&samples, channel) + done;
            job.line = line + self->position;
            job.tap = source_of(self, self->tap, line, job.samples);
            job.next_tap = source_of(self, self->next_tap, line, job.samples);
            sounded |= kernels->echo(&job);
        }
        advance(self, count, sounded);
        done += count;
    }
}
