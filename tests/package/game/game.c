// Plays every event of the bank in the current folder with the scalar kernels, and prints the clips that it picked.
// `game write` stores the samples; `game compare` fails unless its own are within -90 dBFS of those.
#include <earshot/earshot.h>

#include <stdio.h>
#include <string.h>

enum { FRAMES = 800, UPDATES = 300, SAMPLES = 2 * FRAMES * UPDATES };

static float mixed[SAMPLES], stored[SAMPLES];

static void print_pick(void *user, const ear_trace *trace) {
    (void)user;
    if (trace->kind == EAR_TRACE_VOICE)
        printf("%s %s %s\n", trace->event_name, trace->clip_name, ear_voice_status_text(trace->status));
}

static bool play(void) {
    ear_bank *bank;
    ear_engine *engine;
    if (ear_bank_open("b\xc3\xa4nk \xe9\x9f\xb3.bank", NULL, &bank) != EAR_OK)
        return false;
    ear_result result = ear_engine_create(
        &(ear_engine_config){.bank = bank, .seed = 7, .simd = EAR_SIMD_SCALAR, .offline = true}, &engine);
    ear_bank_close(bank);
    if (result != EAR_OK)
        return false;
    ear_observer_add(engine, &(ear_observer){.trace = print_pick});
    ear_id events[UPDATES / 4];
    uint32_t event_count = ear_list(engine, EAR_KIND_EVENT, events, UPDATES / 4);
    ear_emitter car = ear_emitter_create(engine, NULL);
    ear_post_options options = {.emitter = car, .volume_db = -12};
    for (uint32_t i = 0; i < UPDATES; i++) {
        ear_emitter_set_position(engine, car, (ear_vector){(float)i * 0.1f - 15, 0, -3});
        ear_parameter_set(engine, ear_emitter_scope(car), ear_id_of("speed"), (float)(i % 100));
        if (i % 4 == 0 && i / 4 < event_count)
            ear_post(engine, events[i / 4], &options);
        if (i % 6 == 0)
            ear_post(engine, ear_id_of("varied"), &options);
        ear_update(engine, 1.0f / 60);
        ear_fill_streams(engine);
        ear_mix(engine, mixed + (size_t)i * 2 * FRAMES, FRAMES);
    }
    ear_engine_destroy(engine);
    return true;
}

int main(int count, char **arguments) {
    if (count != 2 || !play())
        return 1;
    bool writing = strcmp(arguments[1], "write") == 0;
    FILE *file = fopen("samples.raw", writing ? "wb" : "rb");
    if (!file)
        return 1;
    size_t done = writing ? fwrite(mixed, sizeof mixed, 1, file) : fread(stored, sizeof stored, 1, file);
    if (fclose(file) != 0 || done != 1)
        return 1;
    float peak = 0, worst = 0;
    for (size_t i = 0; i < SAMPLES; i++) {
        float difference = writing ? 0 : mixed[i] > stored[i] ? mixed[i] - stored[i] : stored[i] - mixed[i];
        if (difference != difference)
            return 1;
        worst = difference > worst ? difference : worst;
        peak = mixed[i] > peak ? mixed[i] : peak;
    }
    fprintf(stderr, "peak %g, largest difference %g\n", peak, worst);
    const float minus_90_db = 3.16e-5f;
    return peak > 0.1f && worst < minus_90_db ? 0 : 1;
}
