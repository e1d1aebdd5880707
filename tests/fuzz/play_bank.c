#include "fuzz/play_bank.h"

#include "bank/fixture.h"
#include "base/memory.h"

#include <earshot/earshot.h>

#include <math.h>
#include <stdlib.h>

// A bank may ask for a large voice pool or long clips. Refusing those keeps a run quick, and must be survived too.
static void *allocate_little(void *user, size_t size) {
    (void)user;
    return size < 16 << 20 ? malloc(size) : NULL;
}

static void release(void *user, void *memory) {
    (void)user;
    free(memory);
}

static void run(ear_engine *engine, float seconds) {
    float samples[2 * 200];
    ear_update(engine, seconds);
    ear_fill_streams(engine);
    ear_mix(engine, samples, COUNT_OF(samples) / 2);
    for (size_t i = 0; i < COUNT_OF(samples); i++)
        if (!isfinite(samples[i]))
            abort();
}

static void play(ear_engine *engine, ear_bank *bank) {
    enum { MOST = 48 };
    const bank_tables *tables = ear_bank_tables(bank);
    ear_post_options options = {.emitter = ear_emitter_create(engine, &(ear_emitter_options){.position = {3, 0, 4}})};
    ear_sound sounds[MOST] = {{0}};
    for (uint32_t i = 0; i < tables->events_count && i < MOST; i++) {
        ear_duration duration;
        ear_event_estimate(engine, tables->events[i].name.id, &options, &duration);
        sounds[i] = ear_post(engine, tables->events[i].name.id, &options);
        if (i % 16 == 15)
            run(engine, 0.02f);
    }
    run(engine, 0.3f);
    for (uint32_t i = 0; i < tables->states_count && i < MOST; i++)
        ear_state_set(engine, tables->states[i].name.id, EAR_STATE_TRANSITION);
    for (uint32_t i = 0; i < tables->parameters_count && i < MOST; i++)
        ear_parameter_set(engine, ear_global_scope(), tables->parameters[i].name.id, tables->parameters[i].max);
    for (uint32_t i = 0; i < MOST; i++)
        ear_sound_seek(engine, sounds[i], i % 2 ? 1.3 : 0.19);
    run(engine, 1);
    ear_voice_info voices[MOST];
    ear_voice_list(engine, 0, voices, MOST);
    ear_engine_reload(engine, bank);
    run(engine, 0.02f);
    ear_stop_all(engine, 0);
    run(engine, 0.02f);
}

ear_result play_bank(const void *bytes, size_t size) {
    bank_bytes copy = {0};
    if (size == 0 || !bank_bytes_append(&copy, bytes, size))
        return EAR_BAD_DATA;
    bank_bytes_seal(copy);
    ear_bank_options options = {.allocator = {allocate_little, release, NULL}, .logger = fixture_options.logger};
    ear_bank *bank;
    ear_result result = ear_bank_open_memory(copy.bytes, copy.size, free, copy.bytes, &options, &bank);
    if (result != EAR_OK)
        return result;
    ear_engine_config config = {.bank = bank,
                                .sample_rate = 8000,
                                .seed = 1,
                                .allocator = options.allocator,
                                .logger = options.logger,
                                .max_notifications = 64,
                                .max_streams = 4,
                                .offline = true};
    ear_engine *engine;
    if (ear_engine_create(&config, &engine) == EAR_OK)
        play(engine, bank);
    ear_engine_destroy(engine);
    ear_bank_close(bank);
    return EAR_OK;
}
