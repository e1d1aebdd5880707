// What "Save mix" does to the text of a file.
#include "support/check.h"
#include "yaml/edit.h"

#include <stdlib.h>
#include <string.h>

static yaml_change volume(const char *bus, float db) {
    return (yaml_change){{{"buses", 0}, {bus, 0}, {"volume_db", 0}}, 3, .number = db, .unit = "dB"};
}

static yaml_change mute(const char *bus, bool on) {
    return (yaml_change){{{"buses", 0}, {bus, 0}, {"mute", 0}}, 3, .boolean = true, .number = on};
}

static yaml_change effect(const char *bus, uint32_t index, const char *property, const char *unit, float value) {
    return (yaml_change){
        {{"buses", 0}, {bus, 0}, {"effects", 0}, {NULL, index}, {property, 0}}, 5, .number = value, .unit = unit};
}

/// With no `after`, it must be refused.
static void check(const char *before, yaml_change change, const char *after) {
    yaml_text text = {strdup(before), strlen(before)};
    ear_result result = ear_yaml_set(&text, &change);
    assert_string_equal(text.bytes, after ? after : before);
    assert_int_equal(result, after ? EAR_OK : EAR_BAD_DATA);
    free(text.bytes);
}

TEST(a_value_changes_and_its_comments_stay) {
    check("# Mix\nbuses:\n  Music:   # the score\n    Volume_dB:   -6   # é agreed\n\n  sfx: {volume_db: -6}\n",
          volume("music", -3.5f),
          "# Mix\nbuses:\n  Music:   # the score\n    Volume_dB:   -3.5   # é agreed\n\n  sfx: {volume_db: -6}\n");
    check("buses: {é: {volume_db: 1}, b: {volume_db: 1}}", volume("b", -0.1f),
          "buses: {é: {volume_db: 1}, b: {volume_db: -0.1}}");
}

TEST(a_new_key_follows_a_block_at_its_indentation) {
    check("buses:\n   a:\n      ducks:\n         b: -3 # deep\n   # next\n   b:\n", volume("a", -2),
          "buses:\n   a:\n      ducks:\n         b: -3 # deep\n      volume_db: -2\n   # next\n   b:\n");
    check("buses:\n  a:\n    parent: >-\n      b\n  b:", mute("a", true),
          "buses:\n  a:\n    parent: >-\n      b\n    mute: true\n  b:");
    check("buses:\n  a:\n    effects:\n    - type: delay\n    - type: reverb", effect("a", 0, "mix", NULL, 0.3f),
          "buses:\n  a:\n    effects:\n    - type: delay\n      mix: 0.3\n    - type: reverb");
}

TEST(a_new_key_joins_a_flow_mapping) {
    check("buses: {a: {parent: b}}", volume("a", 2), "buses: {a: {parent: b, volume_db: 2}}");
    check("buses: {a: { parent: b, }}", volume("a", 2), "buses: {a: { parent: b, volume_db: 2, }}");
    check("buses: {a: {}}", volume("a", 2), "buses: {a: {volume_db: 2}}");
    check("buses: {a: }", volume("master", 2), "buses: {a: , master: {volume_db: 2}}");
    check("buses: {a: { # none\n }}", volume("a", 2), "buses: {a: {volume_db: 2 # none\n }}");
}

TEST(an_empty_definition_is_filled) {
    check("buses:\n  a:   # later\n  b:\n", volume("a", -1), "buses:\n  a: {volume_db: -1}   # later\n  b:\n");
    check("buses:\n  a: ~\n", volume("a", -1), "buses:\n  a: {volume_db: -1}\n");
    check("buses: {a, b}", volume("a", -1), "buses: {a: {volume_db: -1}, b}");
    check("buses: {a, b}", volume("master", -1), "buses: {a, b, master: {volume_db: -1}}");
    check("buses:\n  a:\n    volume_db:\n", volume("a", -1), "buses:\n  a:\n    volume_db: -1\n");
}

TEST(an_implicit_master_is_written_out) {
    check("buses:\n  a:\nevents:\n", volume("master", -1), "buses:\n  a:\n  master: {volume_db: -1}\nevents:\n");
    check("buses: # none\nevents:\n", volume("master", -1), "buses: # none\n  master: {volume_db: -1}\nevents:\n");
    check("events:\n# end\n", volume("master", -1), "events:\nbuses:\n  master: {volume_db: -1}\n# end\n");
    check("# only this", volume("master", -1), "# only this\nbuses:\n  master: {volume_db: -1}\n");
    check("", volume("master", -1), "buses:\n  master: {volume_db: -1}\n");
}

TEST(json_stays_json) {
    check("{\n\t\"buses\": {\n\t\t\"a\": {\n\t\t\t\"mute\": false\n\t\t}\n\t}\n}\n", volume("a", -1),
          "{\n\t\"buses\": {\n\t\t\"a\": {\n\t\t\t\"mute\": false,\n\t\t\t\"volume_db\": -1\n\t\t}\n\t}\n}\n");
    check("{\"buses\":{\"a\":null}}", mute("a", true), "{\"buses\":{\"a\":{\"mute\": true}}}");
    check("{}", volume("master", 1), "{\"buses\": {\"master\": {\"volume_db\": 1}}}");
}

TEST(line_endings_and_a_byte_order_mark_stay) {
    check("\xef\xbb\xbf"
          "events:\r\n",
          volume("master", -1),
          "\xef\xbb\xbf"
          "events:\r\nbuses:\r\n  master: {volume_db: -1}\r\n");
    check("\xef\xbb\xbf"
          "buses:\r\n  é: {volume_db: &v 1}\r\n  b: {volume_db: *v}\r\n",
          volume("é", 2),
          "\xef\xbb\xbf"
          "buses:\r\n  é: {volume_db: 2}\r\n  b: {volume_db: &v 1}\r\n");
}

TEST(units_quotes_and_words_stay) {
    check("buses: {a: {volume_db: −9 dB}}", volume("a", -4), "buses: {a: {volume_db: -4 dB}}");
    check("buses: {a: {volume_db: '+1dB'}}", volume("a", 4), "buses: {a: {volume_db: '+4dB'}}");
    check("buses: {a: {mute: no}}", mute("a", true), "buses: {a: {mute: yes}}");
    check("buses: {a: {mute: On}}", mute("a", false), "buses: {a: {mute: off}}");
    check("buses: {a: {effects: [{time: 50 ms}]}}", effect("a", 0, "time", "s", 0.123f),
          "buses: {a: {effects: [{time: 123 ms}]}}");
    check("buses: {a: {effects: {cutoff_hz: 2kHz}}}", effect("a", 0, "cutoff_hz", "Hz", 850),
          "buses: {a: {effects: {cutoff_hz: 0.85kHz}}}");
}

TEST(an_alias_changes_without_its_anchor) {
    check("buses: {a: {volume_db: &v -6 dB}, b: {volume_db: *v}}", volume("b", -1),
          "buses: {a: {volume_db: &v -6 dB}, b: {volume_db: -1 dB}}");
    check("buses:\n  a: &m {volume_db: -6}\n  b: *m # same\n", volume("b", -1),
          "buses:\n  a: &m {volume_db: -6}\n  b: {<<: *m, volume_db: -1} # same\n");
    check("buses:\n  a: {effects: &e [{type: delay}]}\n  b: {effects: *e}\n", effect("b", 0, "mix", NULL, 1),
          "buses:\n  a: {effects: &e [{type: delay}]}\n  b: {effects: [{type: delay, mix: 1}]}\n");
}

TEST(a_merged_value_is_overridden) {
    check("buses:\n  a: &m {volume_db: -6}\n  b:\n    <<: *m\n", volume("b", -1),
          "buses:\n  a: &m {volume_db: -6}\n  b:\n    <<: *m\n    volume_db: -1\n");
    check("buses:\n  a: &m\n    effects:\n      - {type: delay, name: 'x, y'}\n  b: {<<: *m}\n",
          effect("b", 0, "mix", NULL, 1),
          "buses:\n  a: &m\n    effects:\n      - {type: delay, name: 'x, y'}\n"
          "  b: {<<: *m, effects: [{type: delay, name: \"x, y\", mix: 1}]}\n");
}

TEST(an_anchor_changes_without_its_aliases) {
    check("buses: {a: {volume_db: &v -6}, b: {volume_db: *v}}\nevents: {e: {volume_db: *v}}", volume("a", -1),
          "buses: {a: {volume_db: -1}, b: {volume_db: &v -6}}\nevents: {e: {volume_db: *v}}");
    check("buses:\n  a: &m\n    parent: p # why\n  b:\n    <<: *m\n  c: *m\n", mute("a", true),
          "buses:\n  a:\n    parent: p # why\n    mute: true\n  b:\n    <<: &m {parent: p}\n  c: *m\n");
    check("buses:\n  a: &m {volume_db: &v -6}\n  b: *m\n  c: {volume_db: *v}\n", volume("a", -1),
          "buses:\n  a: {volume_db: -1}\n  b: &m {volume_db: -6}\n  c: {volume_db: &v -6}\n");
}

TEST(an_anchor_stays_if_nothing_else_would_change) {
    check("buses:\n  a: &m # base\n    volume_db: -6\n  b: {<<: *m, volume_db: 0}\n", volume("a", -1),
          "buses:\n  a: &m # base\n    volume_db: -1\n  b: {<<: *m, volume_db: 0}\n");
    check("buses:\n  a: &m # base\n    parent: p\n", volume("a", -1),
          "buses:\n  a: &m # base\n    parent: p\n    volume_db: -1\n");
}

TEST(a_place_that_cannot_exist_is_refused) {
    check("buses: [a]", volume("a", 1), NULL);
    check("buses: {a: {effects: []}}", effect("a", 0, "mix", NULL, 1), NULL);
    check("buses: {a: }", effect("a", 0, "mix", NULL, 1), NULL);
    check("buses: {", volume("a", 1), NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_value_changes_and_its_comments_stay),
        cmocka_unit_test(a_new_key_follows_a_block_at_its_indentation),
        cmocka_unit_test(a_new_key_joins_a_flow_mapping),
        cmocka_unit_test(an_empty_definition_is_filled),
        cmocka_unit_test(an_implicit_master_is_written_out),
        cmocka_unit_test(json_stays_json),
        cmocka_unit_test(line_endings_and_a_byte_order_mark_stay),
        cmocka_unit_test(units_quotes_and_words_stay),
        cmocka_unit_test(an_alias_changes_without_its_anchor),
        cmocka_unit_test(a_merged_value_is_overridden),
        cmocka_unit_test(an_anchor_changes_without_its_aliases),
        cmocka_unit_test(an_anchor_stays_if_nothing_else_would_change),
        cmocka_unit_test(a_place_that_cannot_exist_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
