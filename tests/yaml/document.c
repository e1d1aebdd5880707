#include "parsing.h"
#include "yaml/quote.h"

#include <stdio.h>
#include <stdlib.h>

static const char *text_at(const yaml_node *mapping, const char *key) {
    const yaml_node *node = ear_yaml_get(mapping, key);
    return node ? node->text : "(absent)";
}

static const char *source_of(const yaml_node *node) {
    return ear_reader_copy(&memory, node->file->bytes + node->start, node->end - node->start);
}

static const char *errors_of(const char *text) {
    parse(text);
    return diagnostics();
}

static const char *errors_of_file(const char *path) {
    ear_reader_clear(&memory);
    assert_null(ear_yaml_read(&memory, path, NULL));
    return diagnostics();
}

TEST(nodes_know_their_lines_columns_and_bytes_past_a_bom_crlf_and_wide_characters) {
    const yaml_node *root =
        parse("\xef\xbb\xbf# 🎧\r\ncafé: {é: '−9 dB'}\r\nlist:\r\n  - 1\r\n  - 22 # two\r\nend:\r\n");
    const yaml_node *inner = ear_yaml_get(root, "café"), *value = ear_yaml_get(inner, "é");
    assert_int_equal(value->line, 2);
    assert_int_equal(value->column, 11);
    assert_string_equal(source_of(value), "'−9 dB'");
    assert_string_equal(source_of(inner), "{é: '−9 dB'}");
    assert_string_equal(source_of(ear_yaml_get(root, "list")), "- 1\r\n  - 22");
    assert_int_equal(root->file->bytes[ear_yaml_get(root, "end")->start - 1], ':');
}

TEST(words_that_yaml_would_retype_stay_text) {
    const yaml_node *root = parse("{on: no, null: 010, 1: ~, Mixed: 1e3}");
    assert_string_equal(text_at(root, "on"), "no");
    assert_string_equal(text_at(root, "null"), "010");
    assert_string_equal(text_at(root, "1"), "~");
    assert_string_equal(text_at(root, "mIXED"), "1e3");
}

TEST(own_keys_beat_merged_ones_and_earlier_merges_beat_later_ones) {
    const yaml_node *root = parse("a: &a {x: 1, y: 1}\nb: &A {X: 2, Y: 2, z: 2}\nc: {<<: [*a, *A], y: 3}\nd: *a");
    const yaml_node *merged = ear_yaml_get(root, "c");
    assert_string_equal(diagnostics(), "");
    assert_int_equal(merged->count, 3);
    assert_string_equal(text_at(merged, "x"), "1");
    assert_string_equal(text_at(merged, "y"), "3");
    assert_string_equal(text_at(merged, "z"), "2");
    assert_true(ear_yaml_entry(merged, "x")->key.merged && !ear_yaml_entry(merged, "y")->key.merged);
    assert_true(ear_yaml_get(root, "a")->anchored && ear_yaml_get(root, "d")->alias);
    assert_string_equal(source_of(ear_yaml_get(root, "d")), "*a");
}

TEST(a_key_given_twice_is_an_error_in_small_and_large_mappings) {
    assert_contains(errors_of("hit: 1\nHIT: 2"), "a.yaml:2:1: error: 'HIT' is given twice; line 1 has 'hit'");
    write_repeated("big.yaml", "", "key#: 1\n", 100, "KEY7: 2\n");
    assert_contains(errors_of(read_text("big.yaml", NULL)), "a.yaml:101:1: error: 'KEY7' is given twice; line 8");
}

TEST(an_empty_file_and_stray_document_marks_are_harmless) {
    assert_int_equal(parse("")->kind, NODE_EMPTY);
    assert_int_equal(parse("# only a comment\n")->kind, NODE_EMPTY);
    assert_string_equal(text_at(parse("---\na: 1\n---\n"), "a"), "1");
    assert_string_equal(text_at(parse("{\n\t\"a\":\"x\\/y\"\n}"), "a"), "x/y");
}

TEST(utf16_with_a_byte_order_mark_is_read) {
    static const char bytes[] = "\xff\xfe"
                                "a\0:\0 \0\xe9\0";
    ear_reader_clear(&memory);
    const yaml_node *root = ear_yaml_parse(&memory, "a.yaml", bytes, sizeof bytes - 1);
    assert_string_equal(text_at(root, "a"), "é");
    assert_true(root->file->utf16);
}

TEST(syntax_errors_name_their_place_and_their_likely_cause) {
    static const char *const cases[][2] = {
        {"a:\n\tb: 1", "a.yaml:2:1: error: 'b: 1': a tab cannot indent"},
        {"a: [*.wav]", "a.yaml:1:5: error: 'a: [*.wav]': a path that starts with * needs quotes"},
        {"a: \"cars\\mix.wav\"", "a backslash in double quotes"},
        {"a: 'open\nb: 1", "a.yaml:1:4: error: 'a: 'open': a quote is never closed"},
        {"a: [1, 2\nb: 3", "the [list] that opens on line 1"},
        {"a:\n    b: 1\n  c: 2", "a.yaml:3:3: error: 'c: 2': this does not line up"},
        {"a: 1\nb: caf\xe9 noir\n", "a.yaml:2:8: error: the text is not valid UTF-8"},
        {"a: 1\n<<<<<<< HEAD\nb: 1\n=======\nb: 2\n>>>>>>> x\n", "a.yaml:2:1: error: '<<<<<<<' marks a merge conflict"},
        {"a: 1\n---\nb: 2", "a.yaml:3:1: error: a second document"},
        {"a: {gain: -3,5}", "a.yaml:1:11: error: '-3,5' has a decimal comma; write -3.5"},
        {"a: {gain: −3,5 dB}", "has a decimal comma"},
        {"a: &loop [*loop]", "'*loop' is inside its own anchor"},
        {"a: 1\nb:\xc2\xa0"
         "2\nc: 3",
         "a no-break space"},
        {"a:\xc2\xa0 1\n\n# note\nb: 2\n", "a no-break space"},
        {"```yaml\na: 1\n```", "Markdown's fence"},
        {"a: *b", "'*b' has no '&b'"},
        {"a: {<<: 3}", "'<<' takes a mapping"},
        {"a: !include b.yaml", "the tag '!include'"},
        {"[a]: 1", "a key must be text"},
        {"a: \"steps\\01.wav\"", "\\0 in double quotes"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_contains(errors_of(cases[i][0]), cases[i][1]);
}

TEST(a_missing_file_suggests_the_nearest_in_each_folder) {
    write_text("Cars/engine.yaml", "");
    assert_contains(errors_of_file("cars/engin.yaml"), "did you mean 'Cars/engine.yaml'?");
}

TEST(deep_nesting_is_refused_even_when_aliases_build_it) {
    write_repeated("deep.yaml", "", "[", 100000, "");
    assert_contains(errors_of_file("deep.yaml"), "nest too deeply: the limit is 128");
    write_repeated("deep.yaml", "- &a0 x\n", "- &a@ [*a#]\n", 200, "");
    assert_contains(errors_of_file("deep.yaml"), "nest too deeply");
}

TEST(an_alias_bomb_is_refused) {
    write_repeated("bomb.yaml", "- &a0 x\n", "- &a@ [*a#, *a#, *a#, *a#]\n", 40, "");
    assert_contains(errors_of_file("bomb.yaml"), "aliases and merges expand to too much");
}

TEST(too_many_anchors_are_refused) {
    write_repeated("many.yaml", "[", "&a ,", YAML_MAX_ANCHORS + 1, "]");
    assert_contains(errors_of_file("many.yaml"), "too many anchors");
}

TEST(large_collections_keep_their_order_their_merges_and_their_errors) {
    write_repeated("big.yaml", "a:\n  k7: first\n", "  k#: [#]\n", 3000, "b: {x: 1}");
    const yaml_node *big = ear_yaml_get(parse(read_text("big.yaml", NULL)), "a");
    assert_true(big->count == 3000 && memory.error_count == 1);
    assert_string_equal(big->entries[2999].value.items->text, "2999");
    write_repeated("big.yaml", "<<: {k1: merged, x: merged}\n", "k#: own\n", 3000, "");
    big = parse(read_text("big.yaml", NULL));
    assert_string_equal(text_at(big, "k1"), "own");
    assert_string_equal(text_at(big, "x"), "merged");
    write_repeated("big.yaml", "[[", "#,", 5000, "], [x]]");
    assert_string_equal(parse(read_text("big.yaml", NULL))->items[0].items[0].text, "0");
}

TEST(endless_input_and_too_many_values_are_refused) {
    assert_contains(errors_of_file("/dev/zero"), "too much text: the limit is 32 MB");
    ear_reader_clear(&memory);
    memory.max_nodes = 3;
    assert_null(ear_yaml_parse(&memory, "a.yaml", "[1, 2, 3, 4]", 12));
    assert_contains(diagnostics(), "the limit is 3 keys and values");
}

TEST(errors_past_the_limit_are_counted) {
    write_repeated("many.yaml", "", "same: #\n", READER_MAX_ERRORS + 6, "");
    assert_contains(errors_of(read_text("many.yaml", NULL)), "5 more errors are not shown");
}

static void append(void *text, const char *bytes, size_t size) {
    strncat(text, bytes, size);
}

TEST(quoted_text_reads_back_the_same) {
    static const char *const texts[] = {"a-b.wav", "-", "a: b # c", "\"\\'",         "*x",
                                        "[",       " ", "\n\t",     "é\xe2\x80\xa8", "<<"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        char line[64] = "- ";
        ear_yaml_quote(texts[i], append, line);
        assert_string_equal(parse(line)->items[0].text, texts[i]);
    }
}

static void allocate_too_much(void *reached) {
    ear_reader_allocate(&memory, SIZE_MAX / 2, 2);
    *(bool *)reached = true;
}

static void note_cleanup(void *cleaned) {
    *(bool *)cleaned = true;
}

TEST(running_out_of_memory_abandons_the_work_and_still_cleans_up) {
    bool reached = false, cleaned = false;
    ear_reader_defer(&memory, note_cleanup, &cleaned);
    assert_int_equal(ear_reader_run(&memory, allocate_too_much, &reached), EAR_OUT_OF_MEMORY);
    ear_reader_clear(&memory);
    assert_true(cleaned && !reached);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_OWN_FOLDER(nodes_know_their_lines_columns_and_bytes_past_a_bom_crlf_and_wide_characters),
        IN_OWN_FOLDER(words_that_yaml_would_retype_stay_text),
        IN_OWN_FOLDER(own_keys_beat_merged_ones_and_earlier_merges_beat_later_ones),
        IN_OWN_FOLDER(a_key_given_twice_is_an_error_in_small_and_large_mappings),
        IN_OWN_FOLDER(an_empty_file_and_stray_document_marks_are_harmless),
        IN_OWN_FOLDER(utf16_with_a_byte_order_mark_is_read),
        IN_OWN_FOLDER(syntax_errors_name_their_place_and_their_likely_cause),
        IN_OWN_FOLDER(a_missing_file_suggests_the_nearest_in_each_folder),
        IN_OWN_FOLDER(deep_nesting_is_refused_even_when_aliases_build_it),
        IN_OWN_FOLDER(an_alias_bomb_is_refused),
        IN_OWN_FOLDER(too_many_anchors_are_refused),
        IN_OWN_FOLDER(large_collections_keep_their_order_their_merges_and_their_errors),
        IN_OWN_FOLDER(endless_input_and_too_many_values_are_refused),
        IN_OWN_FOLDER(errors_past_the_limit_are_counted),
        IN_OWN_FOLDER(quoted_text_reads_back_the_same),
        IN_OWN_FOLDER(running_out_of_memory_abandons_the_work_and_still_cleans_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
