// Reads a mapping into a record, as a table says.
#include "yaml/fields.h"

#include <string.h>

static bool applies(const field *row, uint32_t kinds) {
    return !row->only || (row->only & kinds);
}

static void store_whole(const field *row, void *place, uint64_t value) {
    if (row->size == sizeof(bool))
        memcpy(place, &(bool){value != 0}, sizeof(bool));
    else if (row->size == sizeof(uint32_t))
        memcpy(place, &(uint32_t){(uint32_t)value}, sizeof(uint32_t));
    else
        memcpy(place, &value, sizeof value);
}

static void store_number(const field *row, void *place, double value) {
    if (row->type == FIELD_RANGE)
        memcpy(place, (float[]){(float)value, (float)value}, 2 * sizeof(float));
    else if (row->size == sizeof(float))
        memcpy(place, &(float){(float)value}, sizeof(float));
    else
        memcpy(place, &value, sizeof value);
}

static void store_fallback(const field *row, void *place) {
    if (row->type == FIELD_NUMBER || row->type == FIELD_RANGE)
        store_number(row, place, row->fallback);
    else if (row->type == FIELD_INTEGER || row->type == FIELD_BOOLEAN || row->type == FIELD_KEYWORD)
        store_whole(row, place, (uint64_t)row->fallback);
}

static bool read_whole(reader *self, const field *row, const yaml_node *node, void *place) {
    uint64_t value = 0;
    uint32_t index = 0;
    bool flag = false, good;
    quantity allowed = row->allowed;
    if (allowed.max == 0 && row->size == sizeof(uint32_t))
        allowed.max = UINT32_MAX;
    if (row->type == FIELD_BOOLEAN)
        good = ear_read_boolean(self, node, row->key, &flag);
    else if (row->type == FIELD_KEYWORD)
        good = ear_read_keyword(self, node, row->key, row->keywords, &index);
    else
        good = ear_read_integer(self, node, row->key, allowed, &value);
    if (good)
        store_whole(row, place, value + index + flag);
    return good;
}

static bool read_number(reader *self, const field *row, const yaml_node *node, void *place) {
    if (row->type == FIELD_RANGE && node->kind == NODE_LIST) {
        float ends[2];
        if (!ear_read_floats(self, node, row->key, "[LOW, HIGH]", row->allowed, ends, 2))
            return false;
        bool swapped = ends[0] > ends[1];
        memcpy(place, (float[]){ends[swapped], ends[!swapped]}, sizeof ends);
        return true;
    }
    double value;
    if (!ear_read_number(self, node, row->key, row->allowed, &value))
        return false;
    store_number(row, place, value);
    return true;
}

static bool read_field(reader *self, const field *row, const yaml_node *node, void *place) {
    if (row->type == FIELD_NUMBER || row->type == FIELD_RANGE)
        return read_number(self, row, node, place);
    if (row->type == FIELD_VECTOR)
        return ear_read_vector(self, node, row->key, row->allowed, place);
    if (row->type != FIELD_TEXT && row->type != FIELD_NODE)
        return read_whole(self, row, node, place);
    if (row->type == FIELD_TEXT && !ear_read_text(self, node, row->key))
        return false;
    *(const yaml_node **)place = node;
    return true;
}

/// Returns the row that was probably meant, or NULL.
static const field *refuse_key(reader *self, const yaml_node *key, const char *what, const field_table *table,
                               uint32_t kinds) {
    enum { MAX_LISTED_KEYS = 16 };
    const char *keys[64 + 1] = {0}, *found = ear_yaml_describe(self, key);
    const field *meant = NULL;
    suggestion search = {.typed = key->text};
    uint32_t count = 0;
    for (uint32_t i = 0; i < table->count && self->error_count < READER_MAX_ERRORS; i++) {
        const field *row = &table->fields[i];
        if (ear_names_match(row->key, key->text)) {
            ear_reader_error(self, key, "%s does not apply to %s", found, what);
            return NULL;
        }
        if (applies(row, kinds))
            ear_suggestion_offer(self, &search, keys[count++] = row->key);
        meant = search.best == row->key ? row : meant;
    }
    const char *hint = ear_key_suggestion_text(self, &search);
    if (!*hint && count && count <= MAX_LISTED_KEYS)
        hint = ear_reader_format(self, "; it takes %s", ear_join_words(self, keys));
    ear_reader_error(self, key, "unknown key %s in %s%s", found, what, hint);
    return meant;
}

uint64_t ear_fields_read(reader *self, const yaml_node *node, const char *what, const field_table *table,
                         uint32_t kinds, void *record) {
    const field *rows = table->fields, *end = rows + table->count;
    uint64_t good = 0, missing = 0;
    for (const field *row = rows; row < end; row++) {
        if (applies(row, kinds)) {
            store_fallback(row, (char *)record + row->offset);
            missing |= (uint64_t)row->required << (row - rows);
        }
    }
    uint32_t count = ear_read_mapping(self, node, what);
    for (uint32_t i = 0; i < count; i++) {
        const yaml_entry *entry = &node->entries[i];
        const field *row = rows;
        while (row < end && !(applies(row, kinds) && ear_names_match(row->key, entry->key.text)))
            row++;
        if (row == end)
            row = refuse_key(self, &entry->key, what, table, kinds);
        else if (read_field(self, row, &entry->value, (char *)record + row->offset))
            good |= UINT64_C(1) << (row - rows);
        if (row)
            missing &= ~(UINT64_C(1) << (row - rows));
    }
    bool is_mapping = node && (node->kind == NODE_MAPPING || ear_yaml_is_nothing(node));
    for (const field *row = rows; missing && is_mapping && row < end; row++)
        if (missing >> (row - rows) & 1)
            ear_reader_error(self, node, "%s needs '%s'", what, row->key);
    return good;
}

bool ear_field_given(const field_table *table, uint64_t given, const char *key) {
    for (; given; given &= given - 1)
        if (strcmp(table->fields[__builtin_ctzll(given)].key, key) == 0)
            return true;
    return false;
}

static void refuse_choice(reader *self, const yaml_node *node, uint32_t count, const char *what,
                          const char *const *keys) {
    const yaml_node *typed = NULL;
    suggestion best = {0};
    for (uint32_t i = 0; i < count && ear_reader_can_suggest(self); i++) {
        suggestion search = {.typed = node->entries[i].key.text};
        for (const char *const *key = keys; *key; key++)
            ear_suggestion_offer(self, &search, *key);
        // Beyond two slips, it is more likely another key that is right.
        if (search.best && search.distance <= 2 && (!typed || search.distance < best.distance)) {
            best = search;
            typed = &node->entries[i].key;
        }
    }
    if (typed)
        ear_reader_error(self, typed, "unknown key '%s' in %s%s", typed->text, what, ear_suggestion_text(self, &best));
    else
        ear_reader_error(self, node, "%s needs one of %s%s%s", what, ear_join_words(self, keys),
                         count ? "; it starts with " : "", count ? ear_yaml_describe(self, &node->entries[0].key) : "");
}

int ear_read_choice(reader *self, const yaml_node *node, const char *what, const char *const *keys) {
    uint32_t count = ear_read_mapping(self, node, what);
    int chosen = -1;
    for (uint32_t i = 0; i < count; i++) {
        const yaml_node *key = &node->entries[i].key;
        for (int k = 0; keys[k]; k++) {
            if (!ear_names_match(keys[k], key->text))
                continue;
            if (chosen >= 0) {
                ear_reader_error(self, key, "%s cannot have both '%s' and '%s'", what, keys[chosen], key->text);
                return -1;
            }
            chosen = k;
        }
    }
    if (chosen < 0 && (node->kind == NODE_MAPPING || ear_yaml_is_nothing(node)))
        refuse_choice(self, node, count, what, keys);
    return chosen;
}
