#include "studio.h"

#include <earshot/project.h>

#include <sndfile.h>

enum { RATE = 48000 };

studio the;

int studio_setup(void **state) {
    the = (studio){0};
    if (folder_enter(state) != 0)
        return -1;
    write_level("level.wav", 0.25f);
    return 0;
}

int studio_teardown(void **state) {
    ear_watch_stop(the.watch);
    ear_engine_destroy(the.engine);
    return folder_leave(state);
}

void studio_play(const char *text) {
    write_text("earshot.yaml", text);
    ear_engine_config config = {.logger = test_logger, .seed = 1, .offline = true};
    assert_int_equal(ear_project_load("earshot.yaml", NULL, &config.bank), EAR_OK);
    assert_int_equal(ear_engine_create(&config, &the.engine), EAR_OK);
    ear_bank_close(config.bank);
}

void studio_watch(const char *text) {
    studio_play(text);
    the.watch = ear_watch_create(the.engine, "earshot.yaml", &(ear_watch_options){.logger = test_logger});
    ear_watch_poll(the.watch, the.now);
}

void studio_wait(double seconds) {
    for (long polls = lround(seconds / 0.05); polls > 0; polls--)
        ear_watch_poll(the.watch, the.now += 0.05);
}

float studio_hear(void) {
    float samples[2 * RATE / 100];
    for (int i = 0; i < 25; i++) {
        ear_update(the.engine, 0.01f);
        ear_fill_streams(the.engine);
        ear_mix(the.engine, samples, RATE / 100);
    }
    return samples[2 * RATE / 100 - 1];
}

ear_bus_info studio_bus(const char *name) {
    ear_bus_info info;
    assert_int_equal(ear_bus_get(the.engine, ear_id_of(name), &info), EAR_OK);
    return info;
}

void write_level(const char *path, float level) {
    SF_INFO format = {.samplerate = RATE, .channels = 2, .format = SF_FORMAT_WAV | SF_FORMAT_FLOAT};
    SNDFILE *file = sf_open(path, SFM_WRITE, &format);
    assert_non_null(file);
    float samples[2 * RATE / 100];
    for (size_t i = 0; i < sizeof samples / sizeof *samples; i++)
        samples[i] = level;
    for (int i = 0; i < 100; i++)
        sf_writef_float(file, samples, RATE / 100);
    sf_close(file);
}
