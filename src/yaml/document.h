// A YAML file as a tree that knows where each node was written, with aliases and merges resolved.
#pragma once

#include "yaml/reader.h"

typedef struct yaml_file {
    const char *path;
    const char *bytes; ///< As they are on disk, with a NUL after them.
    size_t size;
    bool utf16; ///< Its nodes have no byte ranges.
} yaml_file;

/// Every scalar is text, whatever YAML would guess. NODE_EMPTY is a value left out, as in `music:`.
typedef enum node_kind { NODE_EMPTY, NODE_SCALAR, NODE_LIST, NODE_MAPPING } node_kind;

typedef struct yaml_entry yaml_entry;

struct yaml_node {
    const yaml_file *file;
    union {
        const char *text;          ///< Scalar, or "" if empty.
        const yaml_node *items;    ///< List.
        const yaml_entry *entries; ///< Mapping: its own, in file order, then merged ones. No two keys match.
    };
    uint32_t count;        ///< Of bytes, items or entries.
    uint32_t line, column; ///< From 1; columns count characters.
    /// Its bytes in the file, with any anchor and quotes. An empty value starts and ends just after its colon, and a
    /// block list or mapping ends where its last value does.
    uint32_t start, end;
    uint8_t kind;      ///< node_kind.
    bool quoted : 1;   ///< Scalar: not plain.
    bool flow : 1;     ///< List or mapping: in brackets or braces.
    bool anchored : 1; ///< It has an `&anchor`, so an edit within it may change other places too.
    bool alias : 1;    ///< It is written `*anchor`. Its place is the alias's; its children's places are the anchor's.
    bool merged : 1;   ///< A key: `<<` brought its entry here from elsewhere.
};

/// A key is always a scalar.
struct yaml_entry {
    yaml_node key, value;
};

/// Reads the file at `path` and gives its root, which is NODE_EMPTY if it holds nothing. Gives NULL, having recorded
/// why, if it cannot be read or parsed. A file that cannot be opened is reported at `named_at`, if that is given.
const yaml_node *ear_yaml_read(reader *self, const char *path, const yaml_node *named_at);

/// The same for bytes in memory, which are copied. `path` names them in messages.
const yaml_node *ear_yaml_parse(reader *self, const char *path, const char *bytes, size_t size);

/// Whether text starts with a UTF-16 byte-order mark. It has two bytes, or a NUL after it.
bool ear_yaml_is_utf16(const char *bytes);

static inline char ascii_lower(char c) {
    return (char)(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c);
}

static inline bool ascii_is_digit(char c) {
    return c >= '0' && c <= '9';
}

/// Compares without regard to ASCII letter case, in any locale.
bool ear_names_match(const char *a, const char *b);

/// A hash for anchors and paths. Unlike a name's id, it is sensitive to case.
ear_id ear_exact_id(const char *text);

/// The length of a path's folder, with its slash.
size_t ear_folder_length(const char *path);

/// A mapping's entry for a key, or NULL if it has none, or `node` is NULL or no mapping.
const yaml_entry *ear_yaml_entry(const yaml_node *node, const char *key);

/// The value of that entry, or NULL.
const yaml_node *ear_yaml_get(const yaml_node *node, const char *key);

/// Whether a node is NULL, empty, or a plain `null` or `~`. Those stand for nothing only where a list or a mapping
/// belongs.
bool ear_yaml_is_nothing(const yaml_node *node);

/// For messages: a scalar in quotes, cut short if it is long, or "a list", "a mapping" or "nothing".
const char *ear_yaml_describe(reader *self, const yaml_node *node);

/// The file that a path written at `node` means: relative to the file that holds it, with backslashes as slashes.
char *ear_yaml_path(reader *self, const yaml_node *node);

/// "; did you mean 'NAME'?" for the existing file that is nearest to a missing one, or "".
const char *ear_suggest_file(reader *self, const char *path);
