// An edit is a few rounds of splicing text and parsing it again. Each round but the last keeps the meaning, and brings
// the value's place nearer to being its own: it writes out an alias or a merged entry, or hands an anchor on to the
// first of the aliases that still want the old value.
#include "yaml/edit.h"

#include "yaml/spell.h"

#include <stdlib.h>
#include <string.h>
#include <yaml.h>

enum { MAX_ROUNDS = 32, INDENT = 2 };

typedef struct splice {
    size_t start, end;
    const char *text;
} splice;

typedef struct edit_round {
    reader reader;
    yaml_text *text;
    const yaml_change *change;
    const char *bytes; ///< Of the file as this round found it, with a NUL after them.
    size_t size;
    const char *newline;
    bool json;
    const char *value;            ///< The new value's text, once a splice writes it.
    const yaml_node *anchors[10]; ///< On the way to the value, the outermost first.
    uint32_t anchor_count;
    bool succeeded;
} edit_round;

#define FORMAT(self, ...) ear_reader_format(&(self)->reader, __VA_ARGS__)

static size_t bom_size(const edit_round *self) {
    return strncmp(self->bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

static size_t line_start(const edit_round *self, size_t at) {
    while (at > bom_size(self) && !strchr("\r\n", self->bytes[at - 1]))
        at--;
    return at;
}

static size_t line_end(const edit_round *self, size_t at) {
    return at + strcspn(self->bytes + at, "\r\n");
}

static int column_of(const edit_round *self, size_t at) {
    return (int)(at - line_start(self, at));
}

/// Where the text before `at` ends, without its white space.
static size_t before_space(const edit_round *self, size_t at) {
    while (at > 0 && strchr(" \t\r\n", self->bytes[at - 1]))
        at--;
    return at;
}

/// Where a node begins after its anchor and tag.
static size_t content_start(const edit_round *self, const yaml_node *node) {
    size_t at = node->start;
    while (at < node->end && (self->bytes[at] == '!' || (self->bytes[at] == '&' && node->anchored))) {
        at += strcspn(self->bytes + at, " \t\r\n");
        while (self->bytes[at += strspn(self->bytes + at, " \t\r\n")] == '#')
            at = line_end(self, at);
    }
    return at < node->end ? at : node->end;
}

/// The keys from `step` on and the value, as an entry. All but the innermost mapping are blocks if `column` is given.
static const char *new_entry(edit_round *self, uint32_t step, int column, const yaml_node *old) {
    const yaml_change *change = self->change;
    if (!change->steps[step].key)
        return "";
    const char *key = ear_spell_scalar(&self->reader, change->steps[step].key, self->json);
    if (step + 1 == change->step_count)
        return FORMAT(self, "%s: %s", key, self->value = ear_spell_value(&self->reader, change, old));
    if (column < 0 || step + 2 == change->step_count)
        return FORMAT(self, "%s: {%s}", key, new_entry(self, step + 1, -1, NULL));
    return FORMAT(self, "%s:%s%*s%s", key, self->newline, column + INDENT, "",
                  new_entry(self, step + 1, column + INDENT, NULL));
}

static splice add_line(edit_round *self, size_t after, int column, const char *entry) {
    size_t at = line_end(self, before_space(self, after));
    return (splice){at, at, FORMAT(self, "%s%*s%s", self->newline, column, "", entry)};
}

static splice add_flow_entry(edit_round *self, const yaml_node *mapping, const char *entry) {
    const yaml_entry *last = NULL;
    for (uint32_t i = 0; i < mapping->count && !mapping->entries[i].key.merged; i++)
        last = &mapping->entries[i];
    size_t first = content_start(self, mapping) + 1, at = before_space(self, mapping->end - 1);
    if (!last) {
        if (at == first || memchr(self->bytes + first, '#', mapping->end - first))
            return (splice){first, first, FORMAT(self, "%s%s", entry, mapping->count ? ", " : "")};
        return (splice){at, at, FORMAT(self, "%s %s", self->bytes[at - 1] == ',' ? "" : ",", entry)};
    }
    at = last->value.end;
    const char *comma = self->bytes[at - 1] == ':' ? " ," : ",";
    size_t start = line_start(self, last->key.start), indent = strspn(self->bytes + start, " \t");
    if (start + indent == last->key.start)
        return (splice){at, at,
                        FORMAT(self, "%s%s%.*s%s", comma, self->newline, (int)indent, self->bytes + start, entry)};
    return (splice){at, at, FORMAT(self, "%s %s", comma, entry)};
}

/// Gives a mapping an entry of its own for a step's key, in place of the one that a merge brings, if any.
static splice add_entry(edit_round *self, const yaml_node *mapping, uint32_t step, const yaml_entry *merged) {
    int column = mapping->flow ? -1 : column_of(self, content_start(self, mapping));
    const char *entry = merged && step + 1 < self->change->step_count
                            ? FORMAT(self, "%s: %s", ear_spell_node(&self->reader, &merged->key),
                                     ear_spell_node(&self->reader, &merged->value))
                            : new_entry(self, step, column, merged ? &merged->value : NULL);
    return mapping->flow ? add_flow_entry(self, mapping, entry) : add_line(self, mapping->end, column, entry);
}

/// Puts text in place of a scalar or an alias, or where a value was left out after `key`.
static splice replace(edit_round *self, const yaml_node *key, const yaml_node *node, const char *text) {
    if (node->kind != NODE_EMPTY || node->alias)
        return (splice){content_start(self, node), node->end, text};
    bool has_colon = !key || memchr(self->bytes + key->end, ':', node->end - key->end);
    size_t at = has_colon ? node->end : key->end;
    return (splice){at, at, FORMAT(self, "%s%s", !has_colon ? ": " : self->bytes[at - 1] == ' ' ? "" : " ", text)};
}

static splice replace_value(edit_round *self, const yaml_node *key, const yaml_node *node) {
    self->value = ear_spell_value(&self->reader, self->change, node);
    const char *first = self->bytes + content_start(self, node);
    int quotes = node->quoted && (*first == '"' || *first == '\'');
    return replace(self, key, node, FORMAT(self, "%.*s%s%.*s", quotes, first, self->value, quotes, first));
}

/// Makes a mapping of an empty definition, or of an empty file.
static splice fill(edit_round *self, const yaml_node *key, const yaml_node *node, uint32_t step, bool flow) {
    if (node->kind == NODE_EMPTY && step == 0) {
        bool ended = line_start(self, self->size) == self->size;
        return (splice){self->size, self->size,
                        FORMAT(self, "%s%s%s", ended ? "" : self->newline, new_entry(self, 0, 0, NULL), self->newline)};
    }
    if (node->kind == NODE_EMPTY && !node->alias && key && !flow && step + 1 < self->change->step_count) {
        int column = column_of(self, key->start) + INDENT;
        return add_line(self, node->end, column, new_entry(self, step, column, NULL));
    }
    return replace(self, key, node, FORMAT(self, "{%s}", new_entry(self, step, -1, NULL)));
}

/// An aliased mapping becomes a merge, which goes on following its anchor in every other key.
static splice open_alias(edit_round *self, const yaml_node *alias) {
    return replace(self, NULL, alias,
                   alias->kind == NODE_MAPPING
                       ? FORMAT(self, "{<<: %.*s}", (int)(alias->end - alias->start), self->bytes + alias->start)
                       : ear_spell_node(&self->reader, alias));
}

/// Follows the steps to the first place that needs a change. The splice has no text if there is no way on.
static splice plan(edit_round *self, const yaml_node *node) {
    const yaml_node *key = NULL;
    bool flow = false;
    for (uint32_t index = 0;; index++) {
        if (node->anchored)
            self->anchors[self->anchor_count++] = node;
        if (index == self->change->step_count)
            return replace_value(self, key, node);
        if (ear_yaml_is_nothing(node))
            return fill(self, key, node, index, flow);
        if (node->alias)
            return open_alias(self, node);
        yaml_step step = self->change->steps[index];
        flow = node->flow;
        if (step.key && node->kind == NODE_MAPPING) {
            const yaml_entry *entry = ear_yaml_entry(node, step.key);
            if (!entry || entry->key.merged)
                return add_entry(self, node, index, entry);
            key = &entry->key;
            node = &entry->value;
        } else if (!step.key && node->kind == NODE_LIST && step.index < node->count) {
            key = NULL;
            node = &node->items[step.index];
        } else if (step.key || step.index > 0) { // A lone mapping is a list of itself.
            return (splice){0};
        }
    }
}

/// libyaml counts characters, and not the byte-order mark.
static size_t byte_of(const edit_round *self, size_t character) {
    size_t at = bom_size(self);
    for (; character > 0 && at < self->size; character--)
        while ((self->bytes[++at] & 0xc0) == 0x80) {
        }
    return at;
}

/// Finds the anchor that `node` has, and the first alias that means it. The tree has lost aliases that were merged.
static bool find_anchor(const edit_round *self, const yaml_node *node, splice *anchor, splice *alias) {
    size_t first_character = 0;
    for (size_t at = bom_size(self); at < node->start; at++)
        first_character += (self->bytes[at] & 0xc0) != 0x80;
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser))
        return false;
    yaml_parser_set_input_string(&parser, (const unsigned char *)self->bytes, self->size);
    yaml_token_t token, own = {0};
    yaml_token_type_t found = YAML_NO_TOKEN;
    while (found == YAML_NO_TOKEN && yaml_parser_scan(&parser, &token) && token.type != YAML_STREAM_END_TOKEN) {
        if (!own.type && token.type == YAML_ANCHOR_TOKEN && token.start_mark.index >= first_character) {
            own = token;
            continue;
        }
        if (own.type && (token.type == YAML_ALIAS_TOKEN || token.type == YAML_ANCHOR_TOKEN) &&
            strcmp((const char *)token.data.alias.value, (const char *)own.data.anchor.value) == 0) {
            found = token.type;
            *anchor = (splice){byte_of(self, own.start_mark.index), byte_of(self, own.end_mark.index), ""};
            *alias = (splice){byte_of(self, token.start_mark.index), byte_of(self, token.end_mark.index), ""};
        }
        yaml_token_delete(&token);
    }
    yaml_token_delete(&own);
    yaml_parser_delete(&parser);
    return found == YAML_ALIAS_TOKEN;
}

static const char *spliced(edit_round *self, const char *bytes, splice edit) {
    return FORMAT(self, "%.*s%s%s", (int)edit.start, bytes, edit.text, bytes + edit.end);
}

/// The file with a node's anchor moved, along with a copy of the node, to its first alias; or NULL if it has none.
static const char *hand_on_anchor(edit_round *self, const yaml_node *node) {
    splice anchor, alias;
    if (!find_anchor(self, node, &anchor, &alias))
        return NULL;
    alias.text = FORMAT(self, "%.*s %s", (int)(anchor.end - anchor.start), self->bytes + anchor.start,
                        ear_spell_node(&self->reader, node));
    if (self->bytes[anchor.end] == ' ')
        anchor.end++;
    else if (anchor.start > 0 && self->bytes[anchor.start - 1] == ' ')
        anchor.start--;
    return spliced(self, spliced(self, self->bytes, alias), anchor);
}

/// Whether two trees mean the same, except that `after` has `value` at the end of the steps, if it is given.
static bool agree(const yaml_node *before, const yaml_node *after, const yaml_step *step, const yaml_step *end,
                  const char *value) {
    if (value && step == end)
        return after->kind == NODE_SCALAR && strcmp(after->text, value) == 0;
    if (value && !step->key && after->kind == NODE_MAPPING)
        return agree(before, after, step + 1, end, value);
    static const yaml_node empty_mapping = {.kind = NODE_MAPPING};
    if (value && ear_yaml_is_nothing(before))
        before = &empty_mapping;
    if (!before || before->kind != after->kind)
        return false;
    if (after->kind != NODE_LIST && after->kind != NODE_MAPPING)
        return !value && strcmp(before->text, after->text) == 0;
    bool list = after->kind == NODE_LIST;
    if (after->count != before->count + (value && !list && !ear_yaml_entry(before, step->key)))
        return false;
    for (uint32_t i = 0; i < after->count; i++) {
        const char *key = list ? NULL : after->entries[i].key.text;
        const yaml_node *old = list ? &before->items[i]
                               : i < before->count && strcmp(before->entries[i].key.text, key) == 0
                                   ? &before->entries[i].value
                                   : ear_yaml_get(before, key);
        bool on_the_way = value && (list ? i == step->index : ear_names_match(key, step->key));
        if (!agree(old, list ? &after->items[i] : &after->entries[i].value, on_the_way ? step + 1 : end, end,
                   on_the_way ? value : NULL))
            return false;
    }
    return true;
}

/// Takes new text if it means what it should.
static bool take_if_right(edit_round *self, const yaml_node *root, const char *bytes) {
    const yaml_change *change = self->change;
    size_t errors = self->reader.error_count;
    const yaml_node *after = bytes ? ear_yaml_parse(&self->reader, "", bytes, strlen(bytes)) : NULL;
    if (!after || self->reader.error_count > errors ||
        !agree(root, after, change->steps, change->steps + change->step_count, self->value))
        return false;
    char *kept = strdup(bytes);
    if (!kept)
        ear_reader_out_of_memory(&self->reader);
    free(self->text->bytes);
    *self->text = (yaml_text){kept, strlen(kept)};
    return true;
}

static void run_round(void *user) {
    edit_round *self = user;
    const yaml_node *root = ear_yaml_parse(&self->reader, "", self->text->bytes, self->text->size);
    if (!root || root->file->utf16 || self->reader.error_count)
        return;
    self->bytes = root->file->bytes;
    self->size = root->file->size;
    const char *first_break = self->bytes + line_end(self, 0);
    self->newline = *first_break != '\r' ? "\n" : first_break[1] == '\n' ? "\r\n" : "\r";
    self->json = root->kind == NODE_MAPPING && root->flow && (!root->count || root->entries[0].key.quoted);

    splice edit = plan(self, root);
    self->succeeded = edit.text && take_if_right(self, root, spliced(self, self->bytes, edit));
    for (uint32_t i = 0; !self->succeeded && i < self->anchor_count; i++) {
        self->value = NULL;
        self->succeeded = take_if_right(self, root, hand_on_anchor(self, self->anchors[i]));
    }
}

ear_result ear_yaml_set(yaml_text *text, const yaml_change *change) {
    for (int i = 0; i < MAX_ROUNDS; i++) {
        // A round parses the file a few times over.
        edit_round round = {
            .reader = {.max_bytes = (size_t)YAML_MAX_BYTES * 8, .max_nodes = (size_t)YAML_MAX_NODES * 8},
            .text = text,
            .change = change};
        ear_result result = ear_reader_run(&round.reader, run_round, &round);
        ear_reader_clear(&round.reader);
        if (!round.succeeded)
            return result == EAR_OK ? EAR_BAD_DATA : result;
        if (round.value)
            return EAR_OK;
    }
    return EAR_BAD_DATA;
}
