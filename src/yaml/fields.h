// Values as people type them, and tables that describe a mapping's keys once for parsing, range checks, suggestions and
// the editor schema.
//
// Every function here records an error and leaves its result alone if the node is wrong, so that a caller can go on and
// find the next error. `what` names the value in messages, and is usually its key.
#pragma once

#include "base/curve.h"
#include "yaml/document.h"

/// What a number may be.
typedef struct quantity {
    /// The unit that it may carry, or NULL. "s", "dB", "cents", "Hz" and "m" bring their multiples, such as ms and kHz.
    const char *unit;
    double min, max; ///< If both are zero, anything that fits a float.
} quantity;

bool ear_read_number(reader *self, const yaml_node *node, const char *what, quantity allowed, double *value);
bool ear_read_float(reader *self, const yaml_node *node, const char *what, quantity allowed, float *value);

/// A whole number from zero up, exact to 64 bits. If `min` and `max` are both zero, any.
bool ear_read_integer(reader *self, const yaml_node *node, const char *what, quantity allowed, uint64_t *value);
bool ear_read_boolean(reader *self, const yaml_node *node, const char *what, bool *value);

/// Gives the index of one of `keywords`, which ends with NULL. An entry "" holds a place and matches nothing.
bool ear_read_keyword(reader *self, const yaml_node *node, const char *what, const char *const *keywords,
                      uint32_t *value);

/// A scalar's text, which is never "", or NULL.
const char *ear_read_text(reader *self, const yaml_node *node, const char *what);

/// A list of exactly `count` numbers, whose `form` is such as "[x, y, z]".
bool ear_read_floats(reader *self, const yaml_node *node, const char *what, const char *form, quantity allowed,
                     float *values, uint32_t count);

/// `[x, y, z]`.
bool ear_read_vector(reader *self, const yaml_node *node, const char *what, quantity allowed, ear_vector *value);

/// `[[x, y], ...]`, with at least one key. Gives node->count keys in order of x, or NULL.
curve_key *ear_read_curve(reader *self, const yaml_node *node, const char *what, quantity x, quantity y);

/// How many entries a mapping has. NULL and nothing have none, and anything else has none and is an error.
uint32_t ear_read_mapping(reader *self, const yaml_node *node, const char *what);

/// The items of a list. NULL and nothing have none, and a lone scalar or mapping is a list of itself.
const yaml_node *ear_yaml_items(const yaml_node *node, uint32_t *count);

typedef enum field_type {
    FIELD_NUMBER,  ///< A float or a double.
    FIELD_INTEGER, ///< A uint32_t or a uint64_t.
    FIELD_BOOLEAN, ///< A bool or a uint32_t.
    FIELD_KEYWORD, ///< A uint32_t or an enum: the index in `keywords`.
    FIELD_VECTOR,  ///< An ear_vector.
    FIELD_RANGE,   ///< Two floats, the lower first: `[LOW, HIGH]`, or one number for both.
    FIELD_TEXT,    ///< A `const yaml_node *` that is a scalar and not "": a name or a path, with its place.
    FIELD_NODE,    ///< A `const yaml_node *` of any kind, for the caller to read.
} field_type;

/// One key of a mapping:
///
///     {"fade", FIELD_NUMBER, AT(step, fade_seconds), .allowed = {"s", 0, 3600}, .fallback = 0.1}
typedef struct field {
    const char *key;
    field_type type;
    uint32_t offset, size;
    quantity allowed;
    double fallback; ///< Stored in a number, integer, boolean, keyword or range that is absent or wrong.
    const char *const *keywords;
    /// For a table that serves several kinds of mapping: the kinds that take this key, as bits, or 0 for all. Rows with
    /// no kind in common may share a key or a place in the record.
    uint32_t only;
    bool required;
    const char *help;   ///< For the editor schema.
    const char *schema; ///< FIELD_NODE: the name of its shape in the editor schema.
} field;

// NOLINTNEXTLINE(bugprone-macro-parentheses): a member's name takes none.
#define AT(record, member) .offset = offsetof(record, member), .size = sizeof(__typeof__(((record *)0)->member))

/// At most 64 rows.
typedef struct field_table {
    const field *fields;
    uint32_t count;
} field_table;

#define FIELD_TABLE(rows) \
    { (rows), sizeof(rows) / sizeof((rows)[0]) }

/// Reads a mapping, or nothing, into `record`, by the rows whose `only` is 0 or shares a bit with `kinds`. Any other
/// key is an error. `what` is such as "a bus". Absent vectors, texts and nodes are left alone. Returns a bit for each
/// row that was given and good.
uint64_t ear_fields_read(reader *self, const yaml_node *node, const char *what, const field_table *table,
                         uint32_t kinds, void *record);

/// Whether the result of ear_fields_read() has a key.
bool ear_field_given(const field_table *table, uint64_t given, const char *key);

/// For a mapping that has exactly one of `keys`, which ends with NULL: that one's index, or -1 after an error.
int ear_read_choice(reader *self, const yaml_node *node, const char *what, const char *const *keys);

/// "a, b or c", from words that end with NULL.
const char *ear_join_words(reader *self, const char *const *words);

typedef struct number_text {
    char text[32];
} number_text;

/// The shortest text that reads back as the same finite number, in any locale.
number_text ear_float_text(float value);
number_text ear_double_text(double value);
