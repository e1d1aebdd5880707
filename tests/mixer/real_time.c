// ear_mix() neither allocates, locks, sleeps nor logs. The linker sends every such call in the library through here.
#include "support/check.h"

#include "base/memory.h"
#include "control/engine.h"

#include <earshot/earshot.h>

#include <time.h>

static _Thread_local bool mixing;
static _Thread_local uint32_t calls_outside;

static void note_call(const char *name) {
    if (mixing) {
        mixing = false;
        fail_msg("ear_mix() called %s", name);
    }
    calls_outside++;
}

#define WATCH(result, name, parameters, arguments) \
    result __real_##name parameters;               \
    result __wrap_##name parameters;               \
    result __wrap_##name parameters {              \
        note_call(#name);                          \
        return __real_##name arguments;            \
    }

WATCH(void *, malloc, (size_t size), (size))
WATCH(void *, calloc, (size_t count, size_t size), (count, size))
WATCH(void *, realloc, (void *memory, size_t size), (memory, size))
WATCH(void, free, (void *memory), (memory))
WATCH(int, pthread_mutex_lock, (pthread_mutex_t * mutex), (mutex))
WATCH(int, nanosleep, (const struct timespec *length, struct timespec *left), (length, left))
WATCH(int, clock_gettime, (clockid_t clock, struct timespec *now), (clock, now))
WATCH(void, ear_lock_wait, (lock * held), (held))

static void note_message(void *user, ear_log_level level, const char *message) {
    (void)user, (void)level;
    note_call(message);
}

TEST(mixing_every_feature_through_reloads_neither_allocates_nor_locks) {
    ear_bank *bank;
    ear_engine *engine;
    assert_int_equal(ear_bank_open(BANK_PATH, NULL, &bank), EAR_OK);
    assert_int_equal(ear_engine_create(&(ear_engine_config){bank, .seed = 1, .logger.write = note_message}, &engine),
                     EAR_OK);
    ear_id events[128];
    uint32_t event_count = ear_list(engine, EAR_KIND_EVENT, events, COUNT_OF(events));
    assert_in_range(event_count, 20, COUNT_OF(events));
    float peak = 0;
    for (uint32_t turn = 0; turn < 400; turn++) {
        ear_sound posted =
            ear_post(engine, events[turn % event_count], &(ear_post_options){.pitch_cents = (float)(turn % 5) * 300});
        if (turn % 7 == 0)
            ear_sound_seek(engine, posted, 0.1);
        if (turn % 100 == 99)
            assert_int_equal(ear_engine_reload(engine, bank), EAR_OK);
        if (turn % 150 == 149)
            ear_stop_all(engine, 0.05f);
        ear_update(engine, 0.01f);
        // With the engine's lock held, a mixer that took it would have to wait.
        float frames[2 * 480];
        lock_acquire(&engine->lock);
        mixing = true;
        ear_mix(engine, frames, 480);
        mixing = false;
        lock_release(&engine->lock);
        peak = fmaxf(peak, fabsf(frames[0]));
    }
    ear_engine_destroy(engine);
    ear_bank_close(bank);
    assert_above(peak, 0.05);
    assert_above(calls_outside, 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mixing_every_feature_through_reloads_neither_allocates_nor_locks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
