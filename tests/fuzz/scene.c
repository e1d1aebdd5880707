// A libFuzzer target for scenes. Seed it with tests/scene/version1/every_verb.yaml.
//
// It plays each input in the folder of the scene tests, which holds the project that the seed names.
#include "scene/studio.h"

#include <stdio.h>
#include <stdlib.h>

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
