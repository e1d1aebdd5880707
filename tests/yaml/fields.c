#include "parsing.h"

#include <locale.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct sample {
    float fade, volume_db, spread[2];
    double at;
    uint32_t count, order;
    uint64_t seed;
    bool loop;
    ear_vector position;
    const yaml_node *name;
} sample;

enum { PLAIN = 1, PLACED = 2 };

static const char *const orders[] = {"forward", "reverse", NULL};
static const field rows[] = {
    {"fade", FIELD_NUMBER, AT(sample, fade), .allowed = {"s", 0, 60}, .fallback = 0.5},
    {"volume_db", FIELD_NUMBER, AT(sample, volume_db), .allowed = {"dB", -80, 24}},
    {"spread", FIELD_RANGE, AT(sample, spread), .allowed = {"m", 0, 100}},
    {"at", FIELD_NUMBER, AT(sample, at), .allowed = {"s", 0, 0}},
    {"count", FIELD_INTEGER, AT(sample, count), .fallback = 3},
    {"seed", FIELD_INTEGER, AT(sample, seed)},
    {"order", FIELD_KEYWORD, AT(sample, order), .keywords = orders},
    {"loop", FIELD_BOOLEAN, AT(sample, loop)},
    {"position", FIELD_VECTOR, AT(sample, position), .allowed = {"m", 0, 0}, .only = PLACED, .required = true},
    {"name", FIELD_TEXT, AT(sample, name)},
};
static const field_table table = FIELD_TABLE(rows);

static sample read_as(uint32_t kinds, const char *text) {
    sample record = {0};
    ear_fields_read(&memory, parse(text), "a sample", &table, kinds, &record);
    diagnostics();
    return record;
}

static double number(const char *text, const char *unit) {
    double value = NAN;
    ear_read_number(&memory, parse(text), "it", (quantity){unit, 0, 0}, &value);
    diagnostics();
    return value;
}

TEST(a_number_may_carry_its_unit_a_plus_or_a_unicode_minus) {
    static const struct {
        const char *text, *unit;
        double value;
    } cases[] = {
        {"-9dB", "dB", -9},      {"−9 DB", "dB", -9},     {"+3 dB", "dB", 3},          {"1.5s", "s", 1.5},
        {"50 ms", "s", 0.05},    {"2 kHz", "Hz", 2000},   {"12\xc2\xa0m", "m", 12},    {"' 7 '", NULL, 7},
        {".5", NULL, 0.5},       {"5.", NULL, 5},         {"1e-3", "s", 0.001},        {"010", NULL, 10},
        {"900 rpm", "RPM", 900}, {"1.1 kHz", "Hz", 1100}, {"-50 cents", "cents", -50},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_near(number(cases[i].text, cases[i].unit), cases[i].value, 0);
}

TEST(anything_else_is_an_error_that_quotes_it) {
    static const char *const cases[][2] = {
        {"3 dB", "'3 dB' has the wrong unit"},
        {"3 m", "wrong unit"},
        {"1,5", "'1,5' has a comma"},
        {".nan", "must be a number"},
        {"inf", "must be a number"},
        {"-.inf", "must be a number"},
        {"1e999", "out of range"},
        {"1.2.3", "must be a number"},
        {"1 000", "must be a number"},
        {"0x10", "'0x10'"},
        {"1:30", "must be a number"},
        {"[1]", "not a list"},
        {"--1", "must be a number"},
        {"''", "must be a number"},
        {"", "not nothing"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_true(isnan(number(cases[i][0], "s")));
        assert_contains(said, cases[i][1]);
    }
}

TEST(a_decimal_comma_locale_changes_nothing) {
    write_text("comma", "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\nEND LC_NUMERIC\n");
    shell("localedef -c -i ./comma ./numbers");
    char folder[4096];
    assert_int_equal(setenv("LOCPATH", getcwd(folder, sizeof folder), 1), 0);
    assert_non_null(setlocale(LC_NUMERIC, "numbers"));
    unsetenv("LOCPATH");
    assert_string_equal(localeconv()->decimal_point, ",");
    double read = number("1.25 s", "s"), refused = number("1,25", "s");
    number_text written = ear_float_text(-0.1f);
    assert_non_null(setlocale(LC_NUMERIC, "C"));
    assert_near(read, 1.25, 0);
    assert_true(isnan(refused));
    assert_string_equal(written.text, "-0.1");
}

TEST(numbers_are_written_as_short_as_reads_back_the_same) {
    assert_string_equal(ear_float_text(0.7071f).text, "0.7071");
    assert_string_equal(ear_float_text(1e6f).text, "1000000");
    assert_string_equal(ear_float_text(-0.0f).text, "0");
    assert_near(number(ear_double_text(1.0 / 3).text, NULL), 1.0 / 3, 0);
    assert_near((float)number(ear_float_text(1e-20f / 3).text, NULL), 1e-20f / 3, 0);
}

TEST(a_table_reads_each_type_in_any_letter_case) {
    sample got = read_as(PLACED, "{Fade: 2, spread: [9, 1 m], at: 86400.000001, count: 1e3, seed: 18446744073709551615,"
                                 " ORDER: Reverse, loop: On, position: [1, 2 m, 30 cm], name: null}");
    assert_string_equal(said, "");
    assert_true(got.fade == 2 && got.spread[0] == 1 && got.spread[1] == 9 && got.at == 86400.000001);
    assert_true(got.count == 1000 && got.seed == UINT64_MAX && got.order == 1 && got.loop);
    assert_true(got.position.x == 1 && got.position.y == 2 && got.position.z == 0.3f);
    assert_string_equal(got.name->text, "null");
}

TEST(nothing_is_an_empty_mapping_and_gets_the_defaults) {
    static const char *const texts[] = {"", "null", "~", "{}"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        sample got = read_as(PLAIN, texts[i]);
        assert_true(got.fade == 0.5f && got.count == 3 && !*said);
    }
}

TEST(one_run_reports_every_wrong_key_and_value_in_order) {
    read_as(PLAIN, "fadde: 1\nvolume: 2\nvolume_db: 30\ncount: 1.5\nseed: 18446744073709551616\norder: revers\n"
                   "loop: maybe\nposition: [0, 0, 0]\nspread: [1,5, 2]\nat:1: x\n");
    assert_string_equal(
        said, "a.yaml:1:1: error: unknown key 'fadde' in a sample; did you mean 'fade'?\n"
              "a.yaml:2:1: error: unknown key 'volume' in a sample; did you mean 'volume_db'?\n"
              "a.yaml:3:12: error: volume_db: '30' is out of range; it may be from -80 to 24 dB\n"
              "a.yaml:4:8: error: count must be a whole number, not '1.5'\n"
              "a.yaml:5:7: error: seed: '18446744073709551616' is out of range; it may be from 0 to 1.8446744e+19\n"
              "a.yaml:6:8: error: order must be forward or reverse, not 'revers'; did you mean 'reverse'?\n"
              "a.yaml:7:7: error: loop must be true or false, not 'maybe'\n"
              "a.yaml:8:1: error: 'position' does not apply to a sample\n"
              "a.yaml:9:9: error: spread must be [LOW, HIGH], but this list has 3 items; is there a decimal comma?\n"
              "a.yaml:10:1: error: unknown key 'at:1' in a sample; put a space after the colon\n");
}

TEST(a_required_key_is_asked_for_unless_it_was_only_mistyped) {
    read_as(PLACED, "{loop: no}");
    assert_contains(said, "a sample needs 'position'");
    read_as(PLACED, "{positon: [0, 0, 0]}");
    assert_lacks(said, "needs");
}

TEST(curve_keys_are_sorted_and_steps_keep_their_sense) {
    static const char *const texts[] = {"[[5, 1], [0, 0], [5, 2], [9, 3]]", "[[9, 3], [5, 2], [5, 1], [0, 0]]"};
    for (size_t i = 0; i < 2; i++) {
        const curve_key *keys = ear_read_curve(&memory, parse(texts[i]), "level", (quantity){0}, (quantity){0});
        for (int j = 0; j < 4; j++)
            assert_near(keys[j].y, j, 0);
    }
    assert_null(ear_read_curve(&memory, parse("[0, 1]"), "level", (quantity){0}, (quantity){0}));
    assert_contains(diagnostics(), "level must be a curve");
}

TEST(a_choice_needs_exactly_one_of_its_keys) {
    assert_int_equal(ear_read_choice(&memory, parse("{x: 1, Reverse: 1}"), "it", orders), 1);
    assert_int_equal(ear_read_choice(&memory, parse("{forward: 1, reverse: 1}"), "it", orders), -1);
    assert_contains(diagnostics(), "cannot have both 'forward' and 'reverse'");
    assert_int_equal(ear_read_choice(&memory, parse("{x: 1, froward: 1}"), "it", orders), -1);
    assert_contains(diagnostics(), "a.yaml:1:8: error: unknown key 'froward' in it; did you mean 'forward'?");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_OWN_FOLDER(a_number_may_carry_its_unit_a_plus_or_a_unicode_minus),
        IN_OWN_FOLDER(anything_else_is_an_error_that_quotes_it),
        IN_OWN_FOLDER(a_decimal_comma_locale_changes_nothing),
        IN_OWN_FOLDER(numbers_are_written_as_short_as_reads_back_the_same),
        IN_OWN_FOLDER(a_table_reads_each_type_in_any_letter_case),
        IN_OWN_FOLDER(nothing_is_an_empty_mapping_and_gets_the_defaults),
        IN_OWN_FOLDER(one_run_reports_every_wrong_key_and_value_in_order),
        IN_OWN_FOLDER(a_required_key_is_asked_for_unless_it_was_only_mistyped),
        IN_OWN_FOLDER(curve_keys_are_sorted_and_steps_keep_their_sense),
        IN_OWN_FOLDER(a_choice_needs_exactly_one_of_its_keys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
