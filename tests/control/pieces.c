// The small parts that everything else stands on.
#include "base/curve.h"
#include "base/id_map.h"
#include "base/random.h"
#include "base/units.h"
#include "support/check.h"

#include <float.h>

TEST(ids_ignore_ascii_case_and_never_change) {
    assert_true(ear_id_of("Foobar") == UINT64_C(0x85944171f73967e8));
    assert_true(ear_id_of("") == 0 && ear_id_of(NULL) == 0);
}

TEST(our_exp2_log2_and_sine_match_the_c_librarys) {
    for (int i = -3000; i <= 3000; i++) {
        double x = i / 97.0;
        assert_near(exp2_exact(x) / exp2(x), 1, 4e-10);
        assert_near(log2_exact(exp2(x)), x, 1e-9);
        assert_near(gain_of_db((float)(3 * x)) / pow(10, (float)(3 * x) / 20.0), 1, 2e-6);
        assert_near(quarter_sine((float)(i + 3000) / 6000), sin((i + 3000) / 6000.0 * PI / 2), 3e-7);
    }
    assert_true(exp2_exact(-3) == 0.125 && log2_exact(8) == 3);
}

TEST(a_curve_holds_its_ends_steps_and_spans_any_range) {
    const curve_key keys[] = {{0, 1}, {2, 3}, {2, 7}, {4, 5}}, wide[] = {{-FLT_MAX, 0}, {FLT_MAX, 2}};
    const float cases[][2] = {{-9, 1}, {1, 2}, {2, 7}, {3, 6}, {9, 5}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_near(curve_at(keys, 4, cases[i][0]), cases[i][1], 0);
    assert_near(curve_at(wide, 2, 0), 1, 0);
}

TEST(a_map_agrees_with_an_array_through_adds_and_removals) {
    static bool present[500];
    const ear_allocator allocator = {0};
    id_map map = {0};
    random_stream random = {1};
    for (int i = 0; i < 20000; i++) {
        uint64_t key = random_next(&random) % COUNT_OF(present);
        assert_ptr_equal(id_map_find(&map, scramble(key)), present[key] ? &present[key] : NULL);
        if (present[key])
            ear_id_map_remove(&map, scramble(key));
        else
            assert_true(ear_id_map_add(&map, &allocator, scramble(key), &present[key]));
        present[key] = !present[key];
    }
    ear_release(&allocator, map.entries);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ids_ignore_ascii_case_and_never_change),
        cmocka_unit_test(our_exp2_log2_and_sine_match_the_c_librarys),
        cmocka_unit_test(a_curve_holds_its_ends_steps_and_spans_any_range),
        cmocka_unit_test(a_map_agrees_with_an_array_through_adds_and_removals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
