#include "summary.h"

#include "base/units.h"

#include <stdio.h>

bool summary_open(summary *self, uint32_t sample_rate, uint32_t channel_count) {
    *self = (summary){.sample_rate = sample_rate, .channel_count = channel_count};
    self->loudness = ebur128_init(channel_count, sample_rate, EBUR128_MODE_I);
    // The library's own channel map stops at 5.1.
    static const int surrounds_of_7_1[] = {EBUR128_Mp135, EBUR128_Mm135, EBUR128_Mp090, EBUR128_Mm090};
    for (uint32_t i = 4; self->loudness && channel_count == 8 && i < 8; i++)
        ebur128_set_channel(self->loudness, i, surrounds_of_7_1[i - 4]);
    return self->loudness != NULL;
}

void summary_close(summary *self) {
    if (self->loudness)
        ebur128_destroy(&self->loudness);
}

void summary_add_samples(summary *self, const float *samples, uint32_t frame_count) {
    float peak = self->peak;
    for (size_t i = 0; i < (size_t)frame_count * self->channel_count; i++)
        peak = max_float(peak, fabsf(samples[i]));
    self->peak = peak;
    self->frame_count += frame_count;
    ebur128_add_frames_float(self->loudness, samples, frame_count);
}

void summary_count_voices(summary *self, ear_engine *engine) {
    ear_engine_info info;
    ear_engine_get(engine, &info);
    if (info.real_voices + info.virtual_voices > self->most_voices)
        self->most_voices = info.real_voices + info.virtual_voices;
    if (info.real_voices > self->most_real_voices)
        self->most_real_voices = info.real_voices;
}

void summary_describe(const summary *self, char *text, size_t size) {
    double seconds = (double)self->frame_count / self->sample_rate, lufs = -INFINITY;
    ebur128_loudness_global(self->loudness, &lufs);
    char peak[32] = "-inf dBFS (silent)", loudness[32];
    if (self->peak > 0)
        (void)snprintf(peak, sizeof peak, "%.1f dBFS", 20 * log10((double)self->peak));
    // The measure takes blocks of 0.4 s, and leaves out those under -70 LUFS.
    if (isfinite(lufs))
        (void)snprintf(loudness, sizeof loudness, "%.1f LUFS", lufs);
    else
        (void)snprintf(loudness, sizeof loudness, seconds < 0.4 ? "n/a (under 0.4 s)" : "under -70 LUFS");
    (void)snprintf(text, size, "%.2f s, peak %s, loudness %s, most voices %u (%u real)", seconds, peak, loudness,
                   self->most_voices, self->most_real_voices);
}
