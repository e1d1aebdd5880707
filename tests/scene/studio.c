#include "scene/studio.h"

#include "base/units.h"

#include <sndfile.h>
#include <stdio.h>
#include <stdlib.h>

/// A tone of 0.5 s at an amplitude of 0.1 or, at 0 Hz, 10 ms that start with an impulse.
static void write_clip(const char *path, int hz) {
    static float samples[RATE / 2];
    for (int i = 0; i < RATE / 2; i++)
        samples[i] = hz ? (float)(0.1 * sin(2 * PI * hz * i / RATE)) : i == 0 ? 0.5f : 0;
    SF_INFO info = {.samplerate = RATE, .channels = 1, .format = SF_FORMAT_WAV | SF_FORMAT_FLOAT};
    SNDFILE *file = sf_open(path, SFM_WRITE, &info);
    assert_non_null(file);
    sf_write_float(file, samples, hz ? RATE / 2 : RATE / 100);
    sf_close(file);
}

int studio_enter(void **state) {
    if (folder_enter(state) != 0)
        return -1;
    write_text("earshot.yaml", read_text(STORED_SCENES "/earshot.yaml", NULL));
    write_clip("impulse.wav", 0);
    write_clip("300.wav", 300);
    write_clip("500.wav", 500);
    write_clip("1000.wav", 1000);
    return 0;
}

ear_result open_scene_file(const char *path, ear_scene **scene) {
    said[0] = 0;
    ear_scene *opened = NULL;
    ear_result result =
        ear_scene_open(path, &(ear_scene_options){.config = {.logger = test_logger, .offline = true}}, &opened);
    if (!scene)
        ear_scene_close(opened);
    else if (!(*scene = opened))
        fail_msg("the scene does not open:\n%s", said);
    return result;
}

ear_result open_scene(const char *text, ear_scene **scene) {
    FILE *file = fopen("scene.yaml", "wb");
    assert_non_null(file);
    fprintf(file, "project: earshot.yaml\n%s", text);
    assert_int_equal(fclose(file), 0);
    return open_scene_file("scene.yaml", scene);
}

ear_engine *engine_of(const ear_scene *scene) {
    ear_scene_info info;
    ear_scene_get(scene, &info);
    return info.engine;
}

static void note_call(void *user, const ear_call *call) {
    take *self = user;
    self->kinds |= UINT64_C(1) << call->kind;
    if (self->call_count < MAX_CALLS)
        self->calls[self->call_count++] = *call;
}

const take *play_through(ear_scene *scene) {
    static take takes[2];
    static unsigned turn;
    take *self = &takes[turn++ % 2];
    ear_scene_info info;
    ear_engine_info engine;
    ear_scene_get(scene, &info);
    ear_engine_get(info.engine, &engine);
    assert_int_equal(engine.channel_count, 2);
    free(self->samples);
    self->call_count = 0;
    self->kinds = 0;
    self->frame_count = (uint32_t)lround(info.duration * engine.sample_rate);
    self->samples = calloc(2 * ((size_t)self->frame_count + engine.latency_frames) + 1, sizeof *self->samples);
    ear_observer_add(info.engine, &(ear_observer){.call = note_call, .user = self});
    ear_scene_mix(scene, self->samples, engine.latency_frames);
    ear_scene_mix(scene, self->samples, self->frame_count);
    ear_observer_remove(info.engine, self);
    ear_scene_close(scene);
    return self;
}

const take *play_text(const char *text) {
    ear_scene *scene = NULL;
    open_scene(text, &scene);
    return play_through(scene);
}

const ear_call *nth_call(const take *self, ear_call_kind kind, uint32_t n) {
    uint32_t i = 0;
    while (i < self->call_count && (self->calls[i].kind != kind || n-- > 0))
        i++;
    assert_true(i < self->call_count);
    return &self->calls[i];
}

uint32_t count_calls(const take *self, ear_call_kind kind) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < self->call_count; i++)
        count += self->calls[i].kind == kind;
    return count;
}

double level_db(const take *self, int channel, double from, double to) {
    double energy = 0;
    long first = lround(from * RATE), last = lround(to * RATE);
    assert_true(last <= (long)self->frame_count);
    for (long i = first; i < last; i++)
        energy += pow(self->samples[2 * i + channel], 2);
    return 10 * log10(energy / (double)(last - first) + 1e-10);
}

double frequency_hz(const take *self, double from, double to) {
    double first = 0, last = 0;
    int rises = 0;
    for (long i = lround(from * RATE); i < lround(to * RATE); i++) {
        const float *frame = self->samples + 2 * i;
        double now = frame[0] + frame[1], next = frame[2] + frame[3];
        if (now < 0 && next >= 0) {
            last = (double)i + now / (now - next);
            first = rises++ ? first : last;
        }
    }
    return RATE * (rises - 1) / (last - first);
}
