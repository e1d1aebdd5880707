// A libFuzzer target for scenes. Seed it with tests/scene/version1/every_verb.yaml.
//
// It plays each input in the folder of the scene tests, which holds the project that the seed names.
#include "base/memory.h"
#include "base/random.h"
#include "scene/studio.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t most, unsigned seed);
int LLVMFuzzerInitialize(int *argument_count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void leave(void) {
    folder_leave(NULL);
}

// The folder becomes the current one, so the fuzzer's own paths must be absolute.
int LLVMFuzzerInitialize(int *argument_count, char ***arguments) {
    (void)argument_count, (void)arguments;
    return studio_enter(NULL) || atexit(leave);
}

static bool is_in_number(uint8_t byte) {
    return byte && strchr("0123456789.-", byte);
}

// A change of bytes seldom leaves a scene that plays, so most changes put an extreme number in the place of another.
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t most, unsigned seed) {
    static const char *const edges[] = {"0",     "1",  "-1",  "2",    "0.001", "1e-9",
                                        "1e-38", "63", "1e6", "1e18", "3e38",  "-3e38"};
    random_stream random = {seed};
    size_t start = size ? random_next(&random) % size : 0;
    while (start < size && !(start && is_in_number(bytes[start]) && strchr(" [", bytes[start - 1])))
        start++;
    size_t end = start;
    while (end < size && (is_in_number(bytes[end]) || bytes[end] == 'e'))
        end++;
    const char *edge = edges[random_next(&random) % COUNT_OF(edges)];
    size_t length = strlen(edge), new_size = size - (end - start) + length;
    if (start == size || new_size > most || random_next(&random) % 4 == 0)
        return LLVMFuzzerMutate(bytes, size, most);
    memmove(bytes + start + length, bytes + end, size - end);
    memcpy(bytes + start, edge, length);
    return new_size;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    FILE *file = fopen("fuzzed.yaml", "wb");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
        abort();
    said[0] = 0;
    ear_scene *scene = NULL;
    ear_engine_config config = {.sample_rate = 8000, .logger = test_logger, .offline = true};
    if (ear_scene_open("fuzzed.yaml", &(ear_scene_options){.config = config}, &scene) != EAR_OK) {
        if (!said[0])
            abort();
        return 0;
    }
    // A little is mixed of each tenth of a second, which reaches every step of the seed at a small cost.
    enum { FRAMES = 32 };
    for (int turn = 0; turn < 60 && ear_scene_advance(scene, 0.1); turn++) {
        float samples[FRAMES * 8] = {0};
        ear_fill_streams(engine_of(scene));
        ear_mix(engine_of(scene), samples, FRAMES);
        for (size_t i = 0; i < sizeof samples / sizeof *samples; i++)
            if (!isfinite(samples[i]))
                abort();
    }
    ear_scene_close(scene);
    return 0;
}
