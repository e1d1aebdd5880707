// A libFuzzer target for the live page's messages: each line is one. Seed it with live_messages.jsonl.
#include "live/session.h"

#include <earshot/earshot.h>

#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void ignore(void *user, ear_log_level level, const char *message) {
    (void)user;
    (void)level;
    (void)message;
}

static void require(bool condition) {
    if (!condition)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static ear_bank *bank;
    require(bank || ear_bank_open(EVERYTHING_BANK, NULL, &bank) == EAR_OK);
    ear_engine *engine;
    ear_engine_config config = {.bank = bank, .sample_rate = 8000, .seed = 1, .logger.write = ignore, .offline = true};
    session *served = calloc(1, sizeof *served);
    require(served && ear_engine_create(&config, &engine) == EAR_OK &&
            ear_session_open(served, engine, &(ear_live_options){.logger = config.logger}) == EAR_OK);

    for (size_t start = 0, length; start < size; start += length + 1) {
        const uint8_t *end = memchr(bytes + start, '\n', size - start);
        length = end ? (size_t)(end - bytes) - start : size - start;
        char *text = ear_session_answer(served, (const char *)bytes + start, length);
        json_t *answer = json_loads(text, 0, NULL);
        require(json_is_object(answer));
        json_decref(answer);
        free(text);

        float samples[2 * 64];
        ear_update(engine, 0.008f);
        ear_fill_streams(engine);
        ear_mix(engine, samples, 64);
        for (size_t i = 0; i < sizeof samples / sizeof *samples; i++)
            require(isfinite(samples[i]));
    }
    ear_session_close(served);
    free(served);
    ear_engine_destroy(engine);
    return 0;
}
