#include "id_header.h"

#include "base/memory.h"

#include <inttypes.h>
#include <string.h>

typedef struct constant {
    const char *kind, *name, *identifier;
    ear_id id;
    bool exact; ///< The identifier is just the name in capitals, so no other exact one can be the same.
} constant;

typedef struct constant_list {
    reader *memory;
    constant *items;
    uint32_t count;
} constant_list;

/// Capitals, digits and single underscores. Any other ASCII is an underscore, and the rest is spelled by number.
static const char *identifier_for(reader *memory, const char *kind, const char *name) {
    char *identifier = ear_reader_allocate(memory, strlen(kind) + strlen(name) * 6 + 16, 1);
    char *end = identifier + sprintf(identifier, "EAR_ID_%s_", kind);
    while (*name) {
        uint32_t code;
        size_t length = ear_utf8_decode(name, &code);
        char lower = ascii_lower(*name);
        if (length > 1)
            end += sprintf(end, "U%04" PRIX32, code);
        else if (ascii_is_digit(lower) || (lower >= 'a' && lower <= 'z'))
            *end++ = (char)(lower >= 'a' ? lower - 'a' + 'A' : lower);
        else if (end[-1] != '_')
            *end++ = '_';
        name += length ? length : 1;
    }
    return identifier;
}

static void add_constant(constant_list *list, const char *kind, const char *name, ear_id id) {
    const char *identifier = identifier_for(list->memory, kind, name);
    bool exact = ear_names_match(identifier + strlen("EAR_ID__") + strlen(kind), name);
    *(constant *)READER_APPEND(list->memory, list->items, list->count) = (constant){kind, name, identifier, id, exact};
}

static void gather_constants(constant_list *list, const project *source) {
    static const struct {
        name_kind kind;
        const char *word;
    } kinds[] = {{NAME_EVENT, "EVENT"},         {NAME_BUS, "BUS"},
                 {NAME_PARAMETER, "PARAMETER"}, {NAME_SWITCH, "SWITCH"},
                 {NAME_GROUP, "GROUP"},         {NAME_STATE, "STATE"},
                 {NAME_PROPERTY, "PROPERTY"},   {NAME_ATTENUATION, "ATTENUATION"},
                 {NAME_CONTAINER, "CONTAINER"}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const name_table *table = &source->names[kinds[i].kind];
        for (uint32_t j = 0; j < table->count; j++)
            add_constant(list, kinds[i].word, table->definitions[j].name->text,
                         ear_id_of(table->definitions[j].name->text));
    }
    const bank_tables *tables = &source->tables;
    for (uint32_t i = 0; i < tables->switches_count; i++) {
        const bank_switch *owner = &tables->switches[i];
        for (uint32_t j = 0; j < owner->values.count; j++) {
            const bank_name *value = &tables->labels[owner->values.first + j];
            add_constant(
                list, "VALUE",
                ear_reader_format(list->memory, "%s.%s", tables->text + owner->name.text, tables->text + value->text),
                value->id);
        }
    }
}

/// Where names share an identifier, each that is not exact gains its id. So a constant never comes to mean another name
/// because definitions were reordered.
static void make_unique(constant_list *list) {
    id_map uses = {0};
    for (uint32_t i = 0; i < list->count; i++) {
        uint32_t *count = ear_id_map_slot(list->memory, &uses, ear_id_of(list->items[i].identifier));
        *count = *count == ID_MAP_NONE ? 1 : *count + 1;
    }
    for (uint32_t i = 0; i < list->count; i++) {
        constant *item = &list->items[i];
        if (item->exact || ear_id_map_find(&uses, ear_id_of(item->identifier)) == 1)
            continue;
        do {
            const char *joint = item->identifier[strlen(item->identifier) - 1] == '_' ? "" : "_";
            item->identifier = ear_reader_format(list->memory, "%s%s%08" PRIX32, item->identifier, joint,
                                                 (uint32_t)ear_id_of(item->name));
        } while (ear_id_map_find(&uses, ear_id_of(item->identifier)) != ID_MAP_NONE);
        *ear_id_map_slot(list->memory, &uses, ear_id_of(item->identifier)) = 1;
    }
}

/// Printable ASCII that ends with a quote can neither end a comment early nor join the next line to it.
static void write_comment(FILE *stream, const char *name) {
    (void)fputs(" // \"", stream);
    for (const unsigned char *c = (const unsigned char *)name; *c; c++)
        (void)fprintf(stream, *c < ' ' || *c > '~' || *c == '?' || *c == '\\' ? "\\x%02x" : "%c", *c);
    (void)fputc('"', stream);
}

void write_id_header(project *source, FILE *stream) {
    constant_list list = {.memory = &source->reader};
    gather_constants(&list, source);
    make_unique(&list);
    (void)fputs("// The ids of a project's names, as ear_id_of() gives them. `earshot build` writes this file: do not "
                "edit it.\n"
                "#pragma once\n\n#include <stdint.h>\n",
                stream);
    for (uint32_t i = 0; i < list.count; i++) {
        const constant *item = &list.items[i];
        (void)fprintf(stream, "%s#define %s UINT64_C(0x%016" PRIx64 ")",
                      i && strcmp(item[-1].kind, item->kind) == 0 ? "" : "\n", item->identifier, item->id);
        if (!item->exact)
            write_comment(stream, item->name);
        (void)fputc('\n', stream);
    }
}
