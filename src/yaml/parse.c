// Builds a tree from libyaml's events, with the checks and limits that libyaml leaves out.
#include "yaml/parse.h"

#include <string.h>

/// A node, with what it amounts to once its aliases are expanded.
typedef struct measured_node {
    yaml_node node;
    size_t weight;
    uint32_t depth;
} measured_node;

/// A list or mapping that has begun. The array of children serves each that opens at this depth in turn.
typedef struct open_node {
    measured_node self;
    yaml_node *children;
    uint32_t child_count, anchor;
} open_node;

typedef struct builder {
    reader *reader;
    yaml_file *file;
    yaml_parser_t parser;
    yaml_event_t event;
    size_t cursor_character, cursor_byte;
    measured_node *anchors; ///< One that is still open has no weight.
    uint32_t anchor_count;
    id_map anchor_indices;
    open_node *open; ///< [0] is the file, whose node becomes the root.
    uint32_t depth;
} builder;

enum {
    MAX_UNHASHED_KEYS = 12,
    MAX_COPIED_CHILDREN = 4096, ///< A larger collection keeps the array that gathered it, which halves the peak.
    DEPTH_PER_EXTRA_COUNT = 16, ///< libyaml's time for each node grows with the depth.
};

static void release_parser(void *user) {
    builder *self = user;
    yaml_event_delete(&self->event);
    yaml_parser_delete(&self->parser);
}

/// libyaml counts characters. Marks come nearly in order, so a cursor turns them into bytes in linear time.
static uint32_t byte_offset(builder *self, yaml_mark_t mark) {
    const char *bytes = self->file->bytes;
    if (self->file->utf16)
        return 0;
    for (; self->cursor_character < mark.index && self->cursor_byte < self->file->size; self->cursor_character++)
        while ((bytes[++self->cursor_byte] & 0xc0) == 0x80) {
        }
    for (; self->cursor_character > mark.index; self->cursor_character--)
        while ((bytes[--self->cursor_byte] & 0xc0) == 0x80) {
        }
    return (uint32_t)self->cursor_byte;
}

static yaml_node node_here(builder *self, node_kind kind) {
    yaml_node node = {.file = self->file,
                      .kind = (uint8_t)kind,
                      .line = (uint32_t)self->event.start_mark.line + 1,
                      .column = (uint32_t)self->event.start_mark.column + 1};
    node.start = byte_offset(self, self->event.start_mark);
    node.end = byte_offset(self, self->event.end_mark);
    return node;
}

static bool count_toward_limit(builder *self, const yaml_node *at, size_t *count, size_t added, const char *what) {
    size_t limit = self->reader->max_nodes ? self->reader->max_nodes : YAML_MAX_NODES;
    *count += added;
    if (*count <= limit)
        return true;
    self->reader->past_limit = true;
    return ear_reader_error(self->reader, at, "%s: the limit is %zu keys and values", what, limit);
}

static bool count_expansion(builder *self, const yaml_node *at, size_t weight) {
    return count_toward_limit(self, at, &self->reader->aliased_count, weight, "aliases and merges expand to too much");
}

static bool check_depth(builder *self, const yaml_node *at, uint32_t added) {
    return self->depth + added <= YAML_MAX_DEPTH ||
           ear_reader_error(self->reader, at, "lists and mappings nest too deeply: the limit is %d", YAML_MAX_DEPTH);
}

static void check_tag(builder *self, const yaml_node *at, const yaml_char_t *tag) {
    static const char standard[] = "tag:yaml.org,2002:";
    if (tag && strncmp((const char *)tag, standard, sizeof standard - 1) != 0)
        ear_reader_error(self->reader, at, "the tag '%s' means nothing here; put text that starts with ! in quotes",
                         (const char *)tag);
}

static uint32_t begin_anchor(builder *self, const yaml_char_t *name) {
    if (!name)
        return ID_MAP_NONE;
    READER_APPEND(self->reader, self->anchors, self->anchor_count);
    return *ear_id_map_slot(self->reader, &self->anchor_indices, ear_exact_id((const char *)name)) =
               self->anchor_count - 1;
}

static bool add_child(builder *self, measured_node child, uint32_t anchor) {
    if (self->anchor_count > YAML_MAX_ANCHORS) {
        self->reader->past_limit = true;
        return ear_reader_error(self->reader, &child.node, "the file has too many anchors: the limit is %d",
                                YAML_MAX_ANCHORS);
    }
    if (anchor != ID_MAP_NONE) {
        child.node.anchored = true;
        self->anchors[anchor] = child;
    }
    open_node *open = &self->open[self->depth];
    measured_node *parent = &open->self;
    parent->weight += child.weight;
    if (parent->depth <= child.depth)
        parent->depth = child.depth + 1;
    *(yaml_node *)READER_APPEND(self->reader, open->children, open->child_count) = child.node;
    return count_toward_limit(self, &child.node, &self->reader->node_count, 1 + self->depth / DEPTH_PER_EXTRA_COUNT,
                              "the file holds too much");
}

static bool add_scalar(builder *self) {
    const char *text = (const char *)self->event.data.scalar.value;
    size_t length = self->event.data.scalar.length;
    bool quoted = self->event.data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
    yaml_node node = node_here(self, length || quoted ? NODE_SCALAR : NODE_EMPTY);
    check_tag(self, &node, self->event.data.scalar.tag);
    if (strlen(text) != length)
        return ear_reader_error(self->reader, &node, "\\0 in double quotes is an escape; use single quotes");
    node.text = length ? ear_reader_copy(self->reader, text, length) : "";
    node.count = (uint32_t)length;
    node.quoted = quoted;
    return add_child(self, (measured_node){node, 1 + length / 64, 0},
                     begin_anchor(self, self->event.data.scalar.anchor));
}

static bool add_alias(builder *self) {
    const yaml_char_t *name = self->event.data.alias.anchor;
    yaml_node at = node_here(self, NODE_EMPTY);
    uint32_t anchor = ear_id_map_find(&self->anchor_indices, ear_exact_id((const char *)name));
    if (anchor == ID_MAP_NONE)
        return ear_reader_error(self->reader, &at, "'*%s' has no '&%s' before it in this file", name, name);
    measured_node copy = self->anchors[anchor];
    if (!copy.weight)
        return ear_reader_error(self->reader, &at, "'*%s' is inside its own anchor, which is a cycle", name);
    copy.node.line = at.line;
    copy.node.column = at.column;
    copy.node.start = at.start;
    copy.node.end = at.end;
    copy.node.alias = true;
    copy.node.anchored = false;
    return check_depth(self, &at, copy.depth) && count_expansion(self, &at, copy.weight) &&
           add_child(self, copy, ID_MAP_NONE);
}

static bool begin_collection(builder *self, node_kind kind, const yaml_char_t *anchor, const yaml_char_t *tag,
                             bool flow) {
    static const yaml_entry none;
    yaml_node node = node_here(self, kind);
    node.entries = &none;
    node.flow = flow;
    check_tag(self, &node, tag);
    if (!check_depth(self, &node, 1))
        return false;
    open_node *open = &self->open[++self->depth];
    *open = (open_node){{node, 1, 1}, open->children, 0, begin_anchor(self, anchor)};
    return true;
}

/// A mapping's entries as they are gathered.
typedef struct entry_set {
    yaml_entry *entries;
    uint32_t count;
    bool hashed;
    id_map indices;
} entry_set;

/// Adds an entry, or gives the one that has its key already.
static const yaml_entry *add_entry(builder *self, entry_set *set, yaml_entry entry) {
    uint32_t first = 0;
    if (set->hashed) {
        uint32_t *index = ear_id_map_slot(self->reader, &set->indices, ear_id_of(entry.key.text));
        first = *index = *index == ID_MAP_NONE ? set->count : *index;
    }
    for (uint32_t i = first; i < set->count; i++)
        if (ear_names_match(set->entries[i].key.text, entry.key.text))
            return &set->entries[i];
    set->entries[set->count++] = entry;
    return NULL;
}

static bool is_merge(const yaml_node *key) {
    return key->kind == NODE_SCALAR && !key->quoted && strcmp(key->text, "<<") == 0;
}

/// In braces, `volume_db: -3,5` parses as -3 and then a key 5 with no value.
static bool is_decimal_comma(const yaml_node *before, const yaml_node *key, const yaml_node *value) {
    return before->kind == NODE_SCALAR && !before->quoted && ascii_is_digit(before->text[before->count - 1]) &&
           ascii_is_digit(key->text[0]) && value->kind == NODE_EMPTY && key->line == before->line &&
           key->column == before->column + before->count + 1 - (strstr(before->text, "\xe2\x88\x92") ? 2 : 0);
}

static void add_own_entries(builder *self, entry_set *set, const yaml_node *pairs, const yaml_node *end) {
    for (const yaml_node *key = pairs; key < end; key += 2) {
        if (key->kind != NODE_SCALAR) {
            ear_reader_error(self->reader, key, "a key must be text, not %s", ear_yaml_describe(self->reader, key));
        } else if (key > pairs && is_decimal_comma(key - 1, key, key + 1)) {
            ear_reader_error(self->reader, key - 1, "'%s,%s' has a decimal comma; write %s.%s", key[-1].text, key->text,
                             key[-1].text, key->text);
        } else if (!is_merge(key)) {
            const yaml_entry *earlier = add_entry(self, set, (yaml_entry){key[0], key[1]});
            if (earlier)
                ear_reader_error(self->reader, key, "%s is given twice; line %u has %s",
                                 ear_yaml_describe(self->reader, key), earlier->key.line,
                                 ear_yaml_describe(self->reader, &earlier->key));
        }
    }
}

/// Adds the entries that `<<: value` brings, or with no `set` only counts them.
static size_t merge(builder *self, entry_set *set, const yaml_node *value) {
    size_t count = 0;
    bool several = value->kind == NODE_LIST;
    for (uint32_t i = 0; i < (several ? value->count : 1); i++) {
        const yaml_node *source = several ? &value->items[i] : value;
        if (source->kind == NODE_MAPPING)
            count += source->count;
        else if (set && source->kind != NODE_EMPTY)
            ear_reader_error(self->reader, source, "'<<' takes a mapping or a list of them, not %s",
                             ear_yaml_describe(self->reader, source));
        for (uint32_t j = 0; set && source->kind == NODE_MAPPING && j < source->count; j++) {
            yaml_entry entry = source->entries[j];
            entry.key.merged = true;
            add_entry(self, set, entry);
        }
    }
    return count;
}

/// Memory for a collection's `count` children: a new array, or the one that gathered them, with them still in it.
static void *room_for_children(builder *self, open_node *open, size_t count, bool may_keep) {
    yaml_node *gathered = open->children;
    if (!may_keep || count <= MAX_COPIED_CHILDREN)
        return ear_reader_allocate(self->reader, count, sizeof *gathered);
    open->children = NULL;
    return gathered;
}

static bool finish_mapping(builder *self, open_node *open) {
    yaml_node *node = &open->self.node;
    const yaml_node *pairs = open->children, *end = pairs + node->count;
    size_t capacity = node->count / 2;
    bool merges = false;
    for (const yaml_node *key = pairs; key < end; key += 2) {
        size_t brought = is_merge(key) ? merge(self, NULL, key + 1) : 0;
        if (!key[1].alias && !count_expansion(self, key, brought))
            return false;
        capacity += brought;
        merges |= is_merge(key);
    }
    entry_set set = {.entries = room_for_children(self, open, 2 * capacity, !merges),
                     .hashed = capacity > MAX_UNHASHED_KEYS};
    add_own_entries(self, &set, pairs, end);
    for (const yaml_node *key = pairs; merges && key < end; key += 2)
        if (is_merge(key))
            merge(self, &set, key + 1);
    ear_id_map_clear(&set.indices);
    node->entries = set.entries;
    node->count = set.count;
    return true;
}

static bool end_collection(builder *self) {
    open_node *closed = &self->open[self->depth--];
    yaml_node *node = &closed->self.node;
    const yaml_node *children = closed->children;
    node->count = closed->child_count;
    node->end = node->flow || !node->count ? byte_offset(self, self->event.end_mark) : children[node->count - 1].end;
    if (node->count && node->kind == NODE_LIST)
        node->items =
            memmove(room_for_children(self, closed, node->count, true), children, node->count * sizeof *children);
    else if (node->count && !finish_mapping(self, closed))
        return false;
    return add_child(self, closed->self, closed->anchor);
}

/// A `---` with nothing after it does no harm, but a second document's content would be lost.
static bool end_document(builder *self) {
    yaml_node *root = &self->open[0].self.node;
    const yaml_node second = self->open[0].children[--self->open[0].child_count];
    if (root->kind == NODE_EMPTY)
        *root = second;
    else if (second.kind != NODE_EMPTY)
        return ear_reader_error(self->reader, &second, "a second document starts here; remove the '---' before it");
    return true;
}

static bool take_event(builder *self) {
    const yaml_event_t *event = &self->event;
    switch (event->type) {
    case YAML_SCALAR_EVENT:
        return add_scalar(self);
    case YAML_ALIAS_EVENT:
        return add_alias(self);
    case YAML_SEQUENCE_START_EVENT:
        return begin_collection(self, NODE_LIST, event->data.sequence_start.anchor, event->data.sequence_start.tag,
                                event->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE);
    case YAML_MAPPING_START_EVENT:
        return begin_collection(self, NODE_MAPPING, event->data.mapping_start.anchor, event->data.mapping_start.tag,
                                event->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE);
    case YAML_SEQUENCE_END_EVENT:
    case YAML_MAPPING_END_EVENT:
        return end_collection(self);
    case YAML_DOCUMENT_END_EVENT:
        return end_document(self);
    default:
        return true;
    }
}

static bool take_events(builder *self) {
    for (;;) {
        yaml_event_delete(&self->event);
        if (!yaml_parser_parse(&self->parser, &self->event)) {
            ear_yaml_explain_failure(self->reader, self->file, &self->parser);
            return false;
        }
        if (self->event.type == YAML_STREAM_END_EVENT)
            return true;
        if (!take_event(self))
            return false;
    }
}

const yaml_node *ear_yaml_parse_file(reader *self, yaml_file *file) {
    open_node open[YAML_MAX_DEPTH + 1] = {0};
    builder *build = ear_reader_allocate(self, 1, sizeof *build);
    *build = (builder){.reader = self, .file = file, .open = open};
    file->utf16 = ear_yaml_is_utf16(file->bytes);
    build->cursor_byte = strncmp(file->bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    ear_reader_defer(self, release_parser, build);
    if (!yaml_parser_initialize(&build->parser))
        ear_reader_out_of_memory(self);
    yaml_parser_set_input_string(&build->parser, (const unsigned char *)file->bytes, file->size);

    open[0].self.node = (yaml_node){.file = file, .text = "", .line = 1, .column = 1};
    yaml_node *root = NULL;
    if (take_events(build))
        root = memcpy(ear_reader_allocate(self, 1, sizeof *root), &open[0].self.node, sizeof *root);
    release_parser(build);
    for (size_t i = 0; i <= YAML_MAX_DEPTH; i++)
        ear_reader_release(open[i].children);
    ear_reader_release(build->anchors);
    ear_id_map_clear(&build->anchor_indices);
    build->open = NULL;
    return root;
}
