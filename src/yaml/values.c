// Booleans, keywords, text, vectors and curves.
#include "base/memory.h"
#include "yaml/fields.h"

#include <stdlib.h>
#include <string.h>

bool ear_read_boolean(reader *self, const yaml_node *node, const char *what, bool *value) {
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on"};
    for (size_t i = 0; node->kind == NODE_SCALAR && i < COUNT_OF(words); i++) {
        if (ear_names_match(node->text, words[i])) {
            *value = i % 2;
            return true;
        }
    }
    return ear_reader_error(self, node, "%s must be true or false, not %s", what, ear_yaml_describe(self, node));
}

const char *ear_join_words(reader *self, const char *const *words) {
    const char *joined = "";
    for (; *words && self->error_count < READER_MAX_ERRORS; words++)
        if (**words)
            joined = ear_reader_format(self, "%s%s%s", joined, !*joined ? "" : words[1] ? ", " : " or ", *words);
    return joined;
}

bool ear_read_keyword(reader *self, const yaml_node *node, const char *what, const char *const *keywords,
                      uint32_t *value) {
    suggestion search = {.typed = node->kind == NODE_SCALAR ? node->text : ""};
    for (uint32_t i = 0; keywords[i]; i++) {
        if (*keywords[i] && ear_names_match(search.typed, keywords[i])) {
            *value = i;
            return true;
        }
    }
    for (uint32_t i = 0; keywords[i] && self->error_count < READER_MAX_ERRORS; i++)
        ear_suggestion_offer(self, &search, keywords[i]);
    return ear_reader_error(self, node, "%s must be %s, not %s%s", what, ear_join_words(self, keywords),
                            ear_yaml_describe(self, node), ear_suggestion_text(self, &search));
}

const char *ear_read_text(reader *self, const yaml_node *node, const char *what) {
    if (node->kind == NODE_SCALAR && node->count)
        return node->text;
    ear_reader_error(self, node, "%s must be a name or other text, not %s", what, ear_yaml_describe(self, node));
    return NULL;
}

static bool check_length(reader *self, const yaml_node *node, const char *what, const char *form, uint32_t count) {
    if (node->kind != NODE_LIST)
        return ear_reader_error(self, node, "%s must be %s, not %s", what, form, ear_yaml_describe(self, node));
    return node->count == count ||
           ear_reader_error(self, node, "%s must be %s, but this list has %u item%s%s", what, form, node->count,
                            node->count == 1 ? "" : "s", node->count > count ? "; is there a decimal comma?" : "");
}

bool ear_read_floats(reader *self, const yaml_node *node, const char *what, const char *form, quantity allowed,
                     float *values, uint32_t count) {
    if (!check_length(self, node, what, form, count))
        return false;
    bool good = true;
    float unused;
    for (uint32_t i = 0; i < count; i++)
        good &= ear_read_float(self, &node->items[i], what, allowed, &unused);
    for (uint32_t i = 0; good && i < count; i++)
        ear_read_float(self, &node->items[i], what, allowed, &values[i]);
    return good;
}

bool ear_read_vector(reader *self, const yaml_node *node, const char *what, quantity allowed, ear_vector *value) {
    float parts[3];
    if (!ear_read_floats(self, node, what, "[x, y, z]", allowed, parts, 3))
        return false;
    *value = (ear_vector){parts[0], parts[1], parts[2]};
    return true;
}

typedef struct numbered_key {
    curve_key key;
    uint32_t number;
} numbered_key;

/// Two keys with one x are a step, so they keep the order that they were written in.
static int by_x(const void *left, const void *right) {
    const numbered_key *a = left, *b = right;
    if (a->key.x != b->key.x)
        return a->key.x < b->key.x ? -1 : 1;
    return a->number < b->number ? -1 : 1;
}

static void sort_keys(reader *self, curve_key *keys, uint32_t count) {
    numbered_key *numbered = ear_reader_allocate(self, count, sizeof *numbered);
    bool falling = true;
    for (uint32_t i = 1; i < count; i++)
        falling &= keys[i].x <= keys[i - 1].x;
    // A curve written from right to left meets its steps from the right too.
    for (uint32_t i = 0; i < count; i++)
        numbered[i] = (numbered_key){keys[i], falling ? count - i : i};
    qsort(numbered, count, sizeof *numbered, by_x);
    for (uint32_t i = 0; i < count; i++)
        keys[i] = numbered[i].key;
}

curve_key *ear_read_curve(reader *self, const yaml_node *node, const char *what, quantity x, quantity y) {
    if (node->kind != NODE_LIST || !node->count || node->items[0].kind != NODE_LIST) {
        ear_reader_error(self, node, "%s must be a curve, [[x, y], ...], not %s%s", what, ear_yaml_describe(self, node),
                         node->kind == NODE_LIST ? " with no [x, y] in it" : "");
        return NULL;
    }
    curve_key *keys = ear_reader_allocate(self, node->count, sizeof *keys);
    bool good = true, sorted = true;
    for (uint32_t i = 0; i < node->count; i++) {
        const yaml_node *pair = &node->items[i];
        if (!check_length(self, pair, "a curve's key", "[x, y]", 2)) {
            good = false;
            continue;
        }
        good &= ear_read_float(self, &pair->items[0], "a curve's x", x, &keys[i].x);
        good &= ear_read_float(self, &pair->items[1], what, y, &keys[i].y);
        sorted &= !i || keys[i - 1].x <= keys[i].x;
    }
    if (!sorted)
        sort_keys(self, keys, node->count);
    return good ? keys : NULL;
}

uint32_t ear_read_mapping(reader *self, const yaml_node *node, const char *what) {
    if (ear_yaml_is_nothing(node))
        return 0;
    if (node->kind == NODE_MAPPING)
        return node->count;
    ear_reader_error(self, node, "%s must be a mapping of keys to values, not %s%s", what,
                     ear_yaml_describe(self, node),
                     node->kind == NODE_SCALAR && strchr(node->text, ':') ? "; put a plain space after the colon" : "");
    return 0;
}

const yaml_node *ear_yaml_items(const yaml_node *node, uint32_t *count) {
    *count = ear_yaml_is_nothing(node) ? 0 : node->kind == NODE_LIST ? node->count : 1;
    return *count && node->kind == NODE_LIST ? node->items : node;
}
