// The linker sends the libraries' own allocations here, so that each can fail in turn.
#include "fixture.h"

#include <earshot/project.h>

void *__real_malloc(size_t size), *__real_calloc(size_t count, size_t size), *__real_realloc(void *old, size_t size);
void *__wrap_malloc(size_t size), *__wrap_calloc(size_t count, size_t size), *__wrap_realloc(void *old, size_t size);

/// The allocation that takes this to zero fails.
static long countdown;

void *__wrap_malloc(size_t size) {
    return --countdown ? __real_malloc(size) : NULL;
}

void *__wrap_calloc(size_t count, size_t size) {
    return --countdown ? __real_calloc(count, size) : NULL;
}

void *__wrap_realloc(void *old, size_t size) {
    return --countdown ? __real_realloc(old, size) : NULL;
}

TEST(a_load_survives_each_allocation_failing_and_says_so) {
    assert_int_equal(shell("cp -R '" SOURCE_FOLDER "/tests/project/version1/.' ."), 0);
    write_tone("tone.wav", (tone_options){0});
    long failures = 0;
    for (long failing = 1; countdown <= 0; failing++) {
        ear_bank *bank;
        said[0] = 0;
        countdown = failing;
        ear_result result = ear_project_load("earshot.yaml", &(ear_bank_options){.logger = test_logger}, &bank);
        assert_true((result == EAR_OK) == (bank != NULL));
        if (result != EAR_OK)
            assert_contains(said, "memory");
        assert_true(result == EAR_OK || countdown <= 0);
        failures += result != EAR_OK;
        ear_bank_close(bank);
    }
    countdown = 0;
    assert_above(failures, 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_OWN_FOLDER(a_load_survives_each_allocation_failing_and_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
