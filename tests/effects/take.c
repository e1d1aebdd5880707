#include "effects/take.h"

#include "base/random.h"
#include "dsp/simd.h"

#include <stdlib.h>

static float *buffers[1024];
static size_t buffer_count;

static size_t sample_count(take audio) {
    return (size_t)audio.channel_count * audio.frame_count;
}

static take allocate(take format) {
    assert_true(buffer_count < COUNT_OF(buffers));
    format.samples = buffers[buffer_count++] = calloc(sample_count(format), sizeof(float));
    assert_non_null(format.samples);
    return format;
}

take take_silence(uint32_t rate, uint32_t channel_count, double seconds) {
    return allocate((take){NULL, rate, channel_count, (uint32_t)lround(seconds * rate)});
}

take take_tone(uint32_t rate, uint32_t channel_count, double seconds, double hz, double amplitude) {
    take audio = take_silence(rate, channel_count, seconds);
    for (uint32_t frame = 0; frame < audio.frame_count; frame++)
        audio.samples[frame] = (float)(amplitude * sin(2 * PI * hz * frame / rate));
    for (uint32_t channel = 1; channel < channel_count; channel++)
        memcpy(take_channel(audio, channel), audio.samples, audio.frame_count * sizeof(float));
    return audio;
}

take take_noise(uint32_t rate, uint32_t channel_count, double seconds, float amplitude) {
    take audio = take_silence(rate, channel_count, seconds);
    random_stream random = {1};
    for (size_t i = 0; i < sample_count(audio); i++)
        audio.samples[i] = random_between(&random, -amplitude, amplitude);
    return audio;
}

take take_copy(take original) {
    take copy = allocate(original);
    memcpy(copy.samples, original.samples, sample_count(copy) * sizeof(float));
    return copy;
}

int take_free_all(void **state) {
    (void)state;
    while (buffer_count > 0)
        free(buffers[--buffer_count]);
    return 0;
}

float *take_channel(take audio, uint32_t channel) {
    return audio.samples + (size_t)channel * audio.frame_count;
}

uint32_t take_frame(take audio, double seconds) {
    return (uint32_t)fmin(round(seconds * audio.rate), audio.frame_count);
}

void take_scale(take audio, double start, double end, float gain) {
    for (uint32_t channel = 0; channel < audio.channel_count; channel++)
        for (uint32_t frame = take_frame(audio, start), last = take_frame(audio, end); frame < last; frame++)
            take_channel(audio, channel)[frame] *= gain;
}

effect_config take_config(take audio) {
    effect_config config = {.sample_rate = audio.rate, .channel_count = audio.channel_count};
    assert_true(ear_simd_choose(EAR_SIMD_BEST, &config.simd));
    return config;
}

effect *take_effect(take audio, effect_type type, const float *properties) {
    effect_config config = take_config(audio);
    effect *created = ear_effect_create(&config, type, properties);
    assert_non_null(created);
    return created;
}

void take_process(take audio, effect *processor, uint32_t first, uint32_t end, uint32_t block) {
    uint64_t mode = ear_float_mode_enter();
    for (uint32_t frame = first; frame < end; frame += block)
        ear_effect_process(processor, audio.samples + frame, NULL, audio.frame_count,
                           end - frame < block ? end - frame : block);
    ear_float_mode_leave(mode);
}

take take_through(take audio, effect_type type, const float *properties) {
    effect *processor = take_effect(audio, type, properties);
    take_process(audio, processor, 0, audio.frame_count, 256);
    ear_effect_destroy(processor);
    return audio;
}

double decibels(double gain) {
    return 20 * log10(gain);
}

double take_amplitude(take audio, uint32_t channel, double hz, double start, double end) {
    uint32_t first = take_frame(audio, start), count = take_frame(audio, end) - first;
    double real = 0, imaginary = 0;
    for (uint32_t i = 0; i < count; i++) {
        double windowed = take_channel(audio, channel)[first + i] * (1 - cos(2 * PI * i / count));
        real += windowed * cos(2 * PI * hz * i / audio.rate);
        imaginary += windowed * sin(2 * PI * hz * i / audio.rate);
    }
    return 2 * hypot(real, imaginary) / count;
}

double take_energy(take audio, double start, double end) {
    double sum = 0;
    for (uint32_t channel = 0; channel < audio.channel_count; channel++)
        for (uint32_t frame = take_frame(audio, start), last = take_frame(audio, end); frame < last; frame++)
            sum += (double)take_channel(audio, channel)[frame] * take_channel(audio, channel)[frame];
    return sum;
}

static double larger_size(double largest, double value) {
    return isfinite(value) ? fmax(largest, fabs(value)) : INFINITY;
}

double take_peak(take audio, double start, double end) {
    double peak = 0;
    for (uint32_t channel = 0; channel < audio.channel_count; channel++)
        for (uint32_t frame = take_frame(audio, start), last = take_frame(audio, end); frame < last; frame++)
            peak = larger_size(peak, take_channel(audio, channel)[frame]);
    return peak;
}

double take_difference(take a, take b) {
    double largest = 0;
    for (size_t i = 0; i < sample_count(a); i++)
        largest = larger_size(largest, (double)a.samples[i] - b.samples[i]);
    return largest;
}

double take_sharpest_bend(take audio, double start, double end) {
    double sharpest = 0;
    const float *x = audio.samples;
    for (uint32_t frame = take_frame(audio, start), last = take_frame(audio, end); frame + 2 < last; frame++)
        sharpest = larger_size(sharpest, (double)x[frame] - 2.0 * x[frame + 1] + x[frame + 2]);
    return sharpest;
}
