// Projects at and past the stated limits.
#include "fixture.h"

static ear_result compile_repeated(const char *before, const char *each, int count, const char *after) {
    write_repeated("long.yaml", before, each, count, after);
    return compile_text(read_text("long.yaml", NULL));
}

static void compile_to_bank(const char *before, const char *each, int count) {
    write_repeated("long.yaml", before, each, count, "");
    compile(read_text("long.yaml", NULL));
}

TEST(containers_nest_to_the_limit_whichever_is_defined_first) {
    compile_to_bank("containers:\n  c0: a.wav\n", "  c@: {layers: [c#]}\n", BANK_MAX_DEPTH - 1);
    compile_repeated("containers:\n  c0: a.wav\n", "  c@: {layers: [c#]}\n", BANK_MAX_DEPTH, "");
    assert_contains(said, "containers nest too deeply: the limit is 32");
    assert_int_equal(compile_repeated("containers:\n", "  c#: c@\n", 31, "  c31: a.wav"), EAR_OK);
    compile_repeated("containers:\n", "  c#: c@\n", 5000, "  c5000: a.wav");
    assert_contains(said, "containers nest too deeply");
}

TEST(buses_nest_to_the_limit_and_a_chain_of_sends_has_none) {
    compile_to_bank("buses:\n  b0:\n", "  b@: {parent: b#}\n", BANK_MAX_DEPTH - 2);
    compile_repeated("buses:\n  b0:\n", "  b@: {parent: b#}\n", BANK_MAX_DEPTH - 1, "");
    assert_contains(said, "buses nest too deeply at 'b31'");
    compile_to_bank("buses:\n  b2000:\n", "  b#: {sends: {to: b@}}\n", 2000);
}

TEST(containers_that_multiply_are_refused) {
    compile_repeated("containers:\n  c0: a.wav\n", "  c@: {layers: [c#, c#, c#, c#]}\n", 30, "");
    assert_contains(said, "plays too many containers at once: the limit is 4096");
    compile_repeated("containers:\n  c0: a.wav\n", "  c@: {random: [c#, c#, c#, c#]}\n", 30, "");
    assert_contains(said, "expands to too many containers: the limit is 65536");
    compile_repeated("containers:\n  c: {random: [", "a.wav,", BANK_MAX_EXPANSION, "]}");
    assert_contains(said, "expands to too many containers");
}

TEST(too_many_sends_effects_and_nested_includes_are_refused) {
    compile_repeated("containers: {c: {clip: a.wav, sends: [", "{to: master},", BANK_MAX_CONTAINER_SENDS + 1, "]}}");
    assert_contains(said, "5 sends: the limit is 4");
    compile_repeated("buses: {b: {effects: [", "{type: delay, name: e#},", PROJECT_MAX_EFFECTS + 1, "]}}");
    assert_contains(said, "too many effects");
    assert_int_equal(shell("for i in $(seq 40); do echo \"include: $((i + 1)).yaml\" > $i.yaml; done"), 0);
    assert_contains(errors_of("include: 1.yaml"), "too many includes");
}

TEST(a_long_name_is_refused) {
    compile_repeated("events: {", "x", PROJECT_MAX_NAME + 1, ": }");
    assert_contains(said, "the limit is 255 bytes");
}

TEST(a_large_project_finds_every_name) {
    compile_to_bank("events:\n  e5000:\n", "  e#: {actions: [{play: a.wav}, {stop: all, event: e@}]}\n", 5000);
    assert_int_equal(action_of("e4321", 1)->event, index_of(NAME_EVENT, "e4322"));
    assert_int_equal(tables->containers_count, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_OWN_FOLDER(containers_nest_to_the_limit_whichever_is_defined_first),
        IN_OWN_FOLDER(buses_nest_to_the_limit_and_a_chain_of_sends_has_none),
        IN_OWN_FOLDER(containers_that_multiply_are_refused),
        IN_OWN_FOLDER(too_many_sends_effects_and_nested_includes_are_refused),
        IN_OWN_FOLDER(a_long_name_is_refused),
        IN_OWN_FOLDER(a_large_project_finds_every_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
