// "Save mix" on real files. What it does to their text is in yaml_edit.c.
#include "studio.h"

#include <glob.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static ear_mix_value volume(const char *bus, float db) {
    return (ear_mix_value){.field = EAR_MIX_VOLUME, .id = ear_id_of(bus), .value = db};
}

static ear_result save(const ear_mix_value *values, uint32_t count) {
    return ear_watch_save_mix(the.watch, values, count, NULL);
}

static ear_result save_volume(const char *bus, float db) {
    ear_mix_value value = volume(bus, db);
    return save(&value, 1);
}

TEST(each_value_goes_to_the_file_that_defines_its_bus_and_is_reloaded) {
    write_text("cars.yaml", "buses:\n  Cars:\n    effects:\n      - type: delay\n      - {type: delay, name: far}\n");
    write_text("other.yaml", "buses: {other: }");
    studio_watch("include: [cars.yaml, other.yaml]\n");
    struct stat before, after;
    stat("other.yaml", &before);
    ear_mix_value values[] = {
        volume("master", -1),
        {.field = EAR_MIX_MUTE, .id = ear_id_of("cars"), .value = 1},
        {.field = EAR_MIX_EFFECT, .id = ear_id_of("cars.far.time"), .value = 0.4f},
    };
    assert_int_equal(save(values, 3), EAR_OK);
    assert_string_equal(read_text("earshot.yaml", NULL),
                        "include: [cars.yaml, other.yaml]\nbuses:\n  master: {volume_db: -1}\n");
    assert_string_equal(read_text("cars.yaml", NULL), "buses:\n  Cars:\n    effects:\n      - type: delay\n"
                                                      "      - {type: delay, name: far, time: 0.4}\n    mute: true\n");
    stat("other.yaml", &after);
    assert_int_equal(before.st_ino, after.st_ino);
    assert_true(studio_bus("cars").authored_mute);
    assert_int_equal(save_volume("master", -2), EAR_OK);
}

TEST(a_file_that_changed_meanwhile_is_left_alone_until_it_has_reloaded) {
    studio_watch("buses: {a: {volume_db: 1}}");
    write_text("earshot.yaml", "buses: {a: {volume_db: 2}} # mine");
    assert_int_equal(save_volume("a", -3), EAR_BAD_DATA);
    assert_contains(said, "earshot.yaml: error: the mix is not saved: the file has changed");
    assert_string_equal(read_text("earshot.yaml", NULL), "buses: {a: {volume_db: 2}} # mine");
    studio_wait(0.5);
    assert_int_equal(save_volume("a", -3), EAR_OK);
    assert_string_equal(read_text("earshot.yaml", NULL), "buses: {a: {volume_db: -3}} # mine");
}

TEST(a_broken_project_is_left_alone) {
    studio_watch("buses: {a: }");
    write_text("earshot.yaml", "buses: {a: {typo: 1}}");
    studio_wait(0.5);
    assert_int_equal(save_volume("a", -3), EAR_BAD_DATA);
    assert_string_equal(read_text("earshot.yaml", NULL), "buses: {a: {typo: 1}}");
}

TEST(one_bad_value_saves_none) {
    studio_watch("buses: {a: }");
    assert_int_equal(save((ear_mix_value[]){volume("a", 1), volume("b", 1)}, 2), EAR_BAD_DATA);
    assert_int_equal(save_volume("a", NAN), EAR_BAD_DATA);
    assert_string_equal(read_text("earshot.yaml", NULL), "buses: {a: }");
}

TEST(a_disk_that_fills_on_the_second_file_leaves_both_as_they_were) {
    char large[1024];
    (void)snprintf(large, sizeof large, "buses: {b: } #%900s", "");
    write_text("large.yaml", large);
    studio_watch("include: [large.yaml]\nbuses: {a: }");
    ear_mix_value values[] = {volume("a", 1), volume("b", 1)};
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    (void)signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){512, usual.rlim_max});
    ear_result result = save(values, 2);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_int_equal(result, EAR_IO_ERROR);
    assert_contains(said, "large.yaml: error: cannot write it");
    assert_string_equal(read_text("earshot.yaml", NULL), "include: [large.yaml]\nbuses: {a: }");
    assert_string_equal(read_text("large.yaml", NULL), large);
    glob_t leftovers;
    assert_int_equal(glob(".[!.]*", 0, NULL, &leftovers), GLOB_NOMATCH);
    globfree(&leftovers);
    assert_int_equal(save(values, 2), EAR_OK);
}

TEST(a_linked_file_stays_a_link) {
    write_text("real.yaml", "buses: {a: }");
    assert_int_equal(symlink("real.yaml", "link.yaml"), 0);
    studio_watch("include: [link.yaml]");
    assert_int_equal(save_volume("a", 1), EAR_OK);
    assert_string_equal(read_text("real.yaml", NULL), "buses: {a: {volume_db: 1}}");
}

TEST(utf_16_stays_utf_16) {
    static const uint16_t before[] = u"\ufeffbuses:\r\n  é:\r\n", after[] = u"\ufeffbuses:\r\n  é: {volume_db: 1}\r\n";
    write_bytes("wide.yaml", before, sizeof before - 2);
    studio_watch("include: [wide.yaml]");
    assert_int_equal(save_volume("é", 1), EAR_OK);
    assert_memory_equal(read_text("wide.yaml", NULL), after, sizeof after - 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(each_value_goes_to_the_file_that_defines_its_bus_and_is_reloaded, studio_setup,
                                        studio_teardown),
        cmocka_unit_test_setup_teardown(a_file_that_changed_meanwhile_is_left_alone_until_it_has_reloaded, studio_setup,
                                        studio_teardown),
        cmocka_unit_test_setup_teardown(a_broken_project_is_left_alone, studio_setup, studio_teardown),
        cmocka_unit_test_setup_teardown(one_bad_value_saves_none, studio_setup, studio_teardown),
        cmocka_unit_test_setup_teardown(a_disk_that_fills_on_the_second_file_leaves_both_as_they_were, studio_setup,
                                        studio_teardown),
        cmocka_unit_test_setup_teardown(a_linked_file_stays_a_link, studio_setup, studio_teardown),
        cmocka_unit_test_setup_teardown(utf_16_stays_utf_16, studio_setup, studio_teardown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
