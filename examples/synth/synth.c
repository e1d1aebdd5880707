// Synthesises the demo's clips into the current folder.
#include "synth.h"

#include <sndfile.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static void fail(const char *what, const char *cause) {
    (void)fprintf(stderr, "%s: error: %s\n", what, cause);
    exit(EXIT_FAILURE);
}

clip new_clip(double seconds, int channel_count) {
    clip sound = {.frame_count = (int)lround(seconds * RATE), .channel_count = channel_count};
    sound.samples = calloc((size_t)sound.frame_count * (size_t)channel_count, sizeof *sound.samples);
    if (!sound.samples)
        fail("synth", "out of memory");
    return sound;
}

static void save(clip sound, int first_frame, const char *name, double rms_db) {
    float *samples = sound.samples + first_frame * sound.channel_count;
    int count = (sound.frame_count - first_frame) * sound.channel_count;
    double energy = 0, peak = 0;
    for (int i = 0; i < count; i++) {
        energy += samples[i] * samples[i];
        peak = fmax(peak, fabsf(samples[i]));
    }
    double gain = fmin(pow(10, rms_db / 20) / sqrt(energy / count), 0.95 / peak);
    for (int i = 0; i < count; i++)
        samples[i] *= (float)gain;

    char path[64];
    (void)snprintf(path, sizeof path, "%s.wav", name);
    SF_INFO info = {.samplerate = RATE, .channels = sound.channel_count, .format = SF_FORMAT_WAV | SF_FORMAT_PCM_16};
    SNDFILE *file = sf_open(path, SFM_WRITE, &info);
    if (!file || sf_write_float(file, samples, count) != count || sf_close(file) != 0)
        fail(path, sf_strerror(file));
    free(sound.samples);
}

void save_one_shot(clip sound, const char *name, double rms_db) {
    for (int i = 0; i < sound.frame_count * sound.channel_count; i++) {
        int frame = i / sound.channel_count;
        sound.samples[i] *= (float)(fmin(frame / 24.0, 1) * fmin((sound.frame_count - frame) / 960.0, 1));
    }
    save(sound, 0, name, rms_db);
}

void save_loop(clip sound, const char *name, double rms_db) {
    save(sound, sound.frame_count / 2, name, rms_db);
}

double noise(int stream, int index) {
    uint32_t bits = (uint32_t)index * 0x9e3779b1u + (uint32_t)stream * 0x7f4a7c15u;
    for (int round = 0; round < 3; round++)
        bits = (bits ^ (bits >> 15)) * 0x2c1b3c6du;
    return bits / 2147483648.0 - 1;
}

filter *run_filter(filter *self, double input, double hz, double q) {
    double g = tan(TAU / 2 * hz / RATE);
    self->high = (input - (g + 1 / q) * self->first - self->second) / (1 + g * (g + 1 / q));
    double band = g * self->high + self->first;
    self->low = g * band + self->second;
    self->band = band / q;
    self->first = band + g * self->high;
    self->second = self->low + g * band;
    return self;
}

int main(void) {
    make_cars();
    make_commentary();
    make_surroundings();
    return EXIT_SUCCESS;
}
