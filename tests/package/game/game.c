// Plays every event of the bank in the current folder with the scalar kernels, and prints the clips that it picked.
// `game write` stores the samples; `game compare` fails unless its own are within -90 dBFS of those. Both also try the
// parts that differ by platform: the fastest kernels, and the thread that reads streams.
#include <earshot/earshot.h>

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { FRAMES = 800, UPDATES = 300, SAMPLES = 2 * FRAMES * UPDATES };

static float scalar[SAMPLES], other[SAMPLES];

static void require(bool condition, const char *what) {
    if (!condition) {
        fprintf(stderr, "failed: %s\n", what);
        exit(1);
    }
}

static void print_pick(void *user, const ear_trace *trace) {
    (void)user;
    if (trace->kind == EAR_TRACE_VOICE)
        printf("%s %s %s\n", trace->event_name, trace->clip_name, ear_voice_status_text(trace->status));
}

static void play(ear_bank *bank, ear_simd simd, float *samples) {
    ear_engine *engine;
    ear_engine_config config = {.bank = bank, .seed = 7, .simd = simd, .offline = true};
    require(ear_engine_create(&config, &engine) == EAR_OK, "creating an engine");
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
        ear_mix(engine, samples + (size_t)i * 2 * FRAMES, FRAMES);
    }
    ear_engine_destroy(engine);
}

static void require_other_within(float limit, const char *what) {
    float peak = 0, worst = 0;
    for (size_t i = 0; i < SAMPLES; i++) {
        float difference = scalar[i] > other[i] ? scalar[i] - other[i] : other[i] - scalar[i];
        require(difference < limit, what);
        worst = difference > worst ? difference : worst;
        peak = scalar[i] > peak ? scalar[i] : peak;
    }
    require(peak > 0.1f, "making a sound");
    fprintf(stderr, "%s: the largest difference is %g\n", what, worst);
}

static _Thread_local bool is_game_thread;
static atomic_bool other_thread_ran;

static void *allocate(void *user, size_t size) {
    (void)user;
    if (!is_game_thread)
        other_thread_ran = true;
    return malloc(size);
}

static void release(void *user, void *memory) {
    (void)user;
    free(memory);
}

/// The stream thread shows itself by allocating its buffers.
static void start_a_stream(ear_bank *bank) {
    is_game_thread = true;
    ear_engine *engine;
    ear_engine_config config = {.bank = bank, .allocator = {allocate, release, NULL}};
    require(ear_engine_create(&config, &engine) == EAR_OK, "creating an engine");
    ear_post(engine, ear_id_of("streamed"), NULL);
    ear_update(engine, 0);
    ear_mix(engine, other, FRAMES);
    for (time_t start = time(NULL); !other_thread_ran;)
        require(time(NULL) - start < 60, "reading a stream on its own thread");
    ear_engine_destroy(engine);
}

int main(int count, char **arguments) {
    const float minus_90_db = 3.16e-5f, minus_60_db = 1e-3f;
    ear_bank *bank;
    require(count == 2 && ear_bank_open("b\xc3\xa4nk \xe9\x9f\xb3.bank", NULL, &bank) == EAR_OK, "opening the bank");
    play(bank, EAR_SIMD_SCALAR, scalar);
    play(bank, EAR_SIMD_BEST, other);
    require_other_within(minus_60_db, "the fastest kernels against the scalar ones");
    start_a_stream(bank);
    ear_bank_close(bank);

    bool writing = strcmp(arguments[1], "write") == 0;
    FILE *file = fopen("samples.raw", writing ? "wb" : "rb");
    require(file && (writing ? fwrite(scalar, sizeof scalar, 1, file) : fread(other, sizeof other, 1, file)) == 1 &&
                fclose(file) == 0,
            "the stored samples");
    if (!writing)
        require_other_within(minus_90_db, "this build against the native one");
    return 0;
}
