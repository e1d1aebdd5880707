#include "yaml/spell.h"

#include "base/memory.h"
#include "yaml/fields.h"

#include <math.h>
#include <string.h>

typedef struct line {
    reader *reader;
    char *bytes;
    uint32_t size;
} line;

static void put(line *self, const char *text) {
    size_t length = strlen(text);
    if (length)
        memcpy(ear_reader_extend(self->reader, (void *)&self->bytes, &self->size, length, 1), text, length);
}

static const char *finish(line *self) {
    READER_APPEND(self->reader, self->bytes, self->size);
    return self->bytes;
}

static bool can_be_plain(const char *text) {
    size_t length = strlen(text);
    for (const char *c = text; *c; c++)
        if ((unsigned char)*c < ' ' || strchr(",[]{}#:?", *c))
            return false;
    return length && !strchr(" &*!|>'\"%@`<", text[0]) && text[length - 1] != ' ' &&
           (text[0] != '-' || (text[1] && text[1] != ' '));
}

const char *ear_spell_scalar(reader *self, const char *text, bool quoted) {
    if (!quoted && can_be_plain(text))
        return text;
    line out = {.reader = self};
    put(&out, "\"");
    for (const char *c = text; *c; c++) {
        if (*c == '"' || *c == '\\')
            put(&out, "\\");
        put(&out, (unsigned char)*c < ' ' ? ear_reader_format(self, "\\u%04x", *c) : (char[]){*c, 0});
    }
    put(&out, "\"");
    return finish(&out);
}

static void put_node(line *out, const yaml_node *node) {
    if (node->kind == NODE_SCALAR)
        put(out, ear_spell_scalar(out->reader, node->text, node->quoted));
    if (node->kind != NODE_LIST && node->kind != NODE_MAPPING)
        return;
    bool list = node->kind == NODE_LIST;
    put(out, list ? "[" : "{");
    for (uint32_t i = 0; i < node->count; i++) {
        put(out, i ? ", " : "");
        put_node(out, list ? &node->items[i] : &node->entries[i].key);
        if (!list) {
            put(out, ": ");
            put_node(out, &node->entries[i].value);
        }
    }
    put(out, list ? "]" : "}");
}

const char *ear_spell_node(reader *self, const yaml_node *node) {
    line out = {.reader = self};
    put_node(&out, node);
    return finish(&out);
}

static const char *spell_boolean(bool value, const char *old) {
    static const char *const words[][2] = {{"no", "yes"}, {"off", "on"}};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (ear_names_match(old, words[i][0]) || ear_names_match(old, words[i][1]))
            return words[i][value];
    return value ? "true" : "false";
}

/// To a float's six sure digits, so that 0.123 s is not 123.00000339 ms.
static number_text rounded_text(double value) {
    double scale = value == 0 ? 1 : pow(10, fmin(fmax(5 - floor(log10(fabs(value))), 0), 12));
    return ear_double_text(round(value * scale) / scale);
}

const char *ear_spell_value(reader *self, const yaml_change *change, const yaml_node *old) {
    const char *before = old && old->kind == NODE_SCALAR ? old->text : "";
    if (change->boolean)
        return spell_boolean(change->number != 0, before);
    const char *suffix = before + strlen(before);
    while (suffix > before && !strchr("0123456789.", suffix[-1]))
        suffix--;
    double worth = 1;
    if (*suffix) {
        yaml_node one = *old;
        one.text = ear_reader_format(self, "1%s", suffix);
        one.count = (uint32_t)strlen(one.text);
        if (!ear_read_number(self, &one, "the value", (quantity){.unit = change->unit}, &worth))
            suffix = "";
    }
    return ear_reader_format(self, "%s%s%s", before[0] == '+' && change->number > 0 ? "+" : "",
                             rounded_text(change->number / worth).text, suffix);
}
