// Defining names, and finding them again.
#include "project/compiler.h"

#include <string.h>

static const struct {
    const char *noun, *phrase;
} kinds[NAME_KIND_COUNT] = {
    [NAME_PARAMETER] = {"parameter", "a parameter"},
    [NAME_SWITCH] = {"switch", "a switch"},
    [NAME_ATTENUATION] = {"attenuation", "an attenuation"},
    [NAME_BUS] = {"bus", "a bus"},
    [NAME_PROPERTY] = {"effect property", "an effect property"},
    [NAME_CONTAINER] = {"container", "a container"},
    [NAME_EVENT] = {"event", "an event"},
    [NAME_GROUP] = {"state group", "a state group"},
    [NAME_STATE] = {"state", "a state"},
};

const char *ear_kind_phrase(name_kind kind) {
    return kinds[kind].phrase;
}

uint32_t ear_add_text(compiler *self, const char *text) {
    if (!*text && self->text_count)
        return 0;
    uint32_t offset = self->text_count;
    size_t size = strlen(text) + 1;
    memcpy(ear_reader_extend(self->reader, (void *)&self->text, &self->text_count, size, 1), text, size);
    return offset;
}

bank_name ear_add_name(compiler *self, const char *text) {
    return (bank_name){.id = ear_id_of(text), .text = ear_add_text(self, text)};
}

const yaml_node *ear_make_name(compiler *self, const char *text, const yaml_node *near) {
    yaml_node *name = ear_reader_allocate(self->reader, 1, sizeof *name);
    *name = (yaml_node){.file = near->file,
                        .kind = NODE_SCALAR,
                        .text = text,
                        .count = (uint32_t)strlen(text),
                        .line = near->line,
                        .column = near->column};
    return name;
}

/// Such a name would look like one that the game posts, and have another id.
static bool has_invisible_end(const yaml_node *name) {
    const char *last = name->text + name->count - 1;
    while (last > name->text && (*last & 0xc0) == 0x80)
        last--;
    uint32_t first_code = 0, last_code = 0;
    ear_utf8_decode(name->text, &first_code);
    ear_utf8_decode(last, &last_code);
    return ear_is_invisible(first_code) || ear_is_invisible(last_code);
}

bool ear_check_name(compiler *self, const yaml_node *name, const char *what) {
    const char *fault = NULL;
    if (!name->count)
        fault = "it is empty";
    else if (name->count > PROJECT_MAX_NAME)
        fault = ear_reader_format(self->reader, "the limit is %d bytes", PROJECT_MAX_NAME);
    else if (strchr(name->text, '.'))
        fault = "a name has no dot";
    else if (has_invisible_end(name))
        fault = "it starts or ends with an invisible character, such as a no-break space";
    else if (ear_names_match(name->text, "all"))
        fault = "it is reserved";
    return !fault || ear_reader_error(self->reader, name, "%s cannot name %s: %s",
                                      ear_yaml_describe(self->reader, name), what, fault);
}

static void refuse_taken(compiler *self, const yaml_node *name, name_kind kind, const yaml_node *earlier) {
    const char *text = ear_yaml_describe(self->reader, name), *other = ear_yaml_describe(self->reader, earlier);
    if (ear_names_match(name->text, earlier->text))
        ear_reader_error(self->reader, name, "%s is defined twice; %s:%u has the %s %s", text, earlier->file->path,
                         earlier->line, kinds[kind].noun, other);
    else
        ear_reader_error(self->reader, name, "%s has the same id as %s at %s:%u; rename either", text, other,
                         earlier->file->path, earlier->line);
}

/// The kind that shares its names with this one, which may be itself.
static name_kind partner_of(name_kind kind) {
    return kind == NAME_PARAMETER ? NAME_SWITCH : kind == NAME_SWITCH ? NAME_PARAMETER : kind;
}

uint32_t ear_define(compiler *self, name_kind kind, const yaml_node *name, const yaml_node *body) {
    ear_id id = ear_id_of(name->text);
    const name_kind rivals[] = {kind, partner_of(kind)};
    for (size_t i = 0; i < COUNT_OF(rivals); i++) {
        const name_table *table = &self->names[rivals[i]];
        uint32_t earlier = ear_id_map_find(&table->indices, id);
        if (earlier != ID_MAP_NONE) {
            refuse_taken(self, name, rivals[i], table->definitions[earlier].name);
            return BANK_NONE;
        }
    }
    name_table *table = &self->names[kind];
    if (!ear_within_limit(self, name, table->count, PROJECT_MAX_NAMES, "names of one kind"))
        return BANK_NONE;
    *(definition *)READER_APPEND(self->reader, table->definitions, table->count) =
        (definition){.name = name, .body = body, .record = BANK_NONE};
    return *ear_id_map_slot(self->reader, &table->indices, id) = table->count - 1;
}

uint32_t ear_look_up(const compiler *self, name_kind kind, const char *name) {
    const name_table *table = &self->names[kind];
    uint32_t index = ear_id_map_find(&table->indices, ear_id_of(name));
    return index != ID_MAP_NONE && ear_names_match(table->definitions[index].name->text, name) ? index : BANK_NONE;
}

static const char *hint_for(compiler *self, name_kind kind, const char *name) {
    if (!ear_reader_can_suggest(self->reader))
        return "";
    const name_table *table = &self->names[kind];
    suggestion search = {.typed = name};
    for (uint32_t i = 0; i < table->count; i++)
        ear_suggestion_offer(self->reader, &search, table->definitions[i].name->text);
    if (kind == NAME_ATTENUATION)
        ear_suggestion_offer(self->reader, &search, "none");
    if (search.best)
        return ear_suggestion_text(self->reader, &search);
    for (name_kind other = 0; other < NAME_KIND_COUNT; other++)
        if (ear_look_up(self, other, name) != BANK_NONE)
            return ear_reader_format(self->reader, "; that is %s", kinds[other].phrase);
    if (kind == NAME_PROPERTY)
        return "; write BUS.EFFECT.PROPERTY";
    return kind == NAME_CONTAINER && !strchr(name, '.') ? "; a clip's path needs its extension" : "";
}

uint32_t ear_resolve(compiler *self, name_kind kind, const yaml_node *node) {
    if (!node || !ear_read_text(self->reader, node, kinds[kind].phrase))
        return BANK_NONE;
    uint32_t index = ear_look_up(self, kind, node->text);
    if (index == BANK_NONE && !self->incomplete)
        ear_reader_error(self->reader, node, "unknown %s %s%s", kinds[kind].noun, ear_yaml_describe(self->reader, node),
                         hint_for(self, kind, node->text));
    return index;
}

void ear_report_cycle(compiler *self, const yaml_node *at, const char *what, const char *const *members,
                      uint32_t count) {
    enum { MAX_LISTED = 40 };
    const char *list = "";
    for (uint32_t i = 0; i < count && i < MAX_LISTED && self->reader->error_count < READER_MAX_ERRORS; i++)
        list = ear_reader_format(self->reader, "%s%s -> ", list, members[i]);
    ear_reader_error(self->reader, at, "a cycle of %s: %s%s%s", what, list, count > MAX_LISTED ? "... -> " : "",
                     members[0]);
}

bool ear_within_limit(compiler *self, const yaml_node *at, uint32_t count, uint32_t limit, const char *what) {
    if (count >= limit && !self->reader->past_limit) {
        self->reader->past_limit = true;
        ear_reader_error(self->reader, at, "the project has too many %s: the limit is %u", what, limit);
    }
    return !self->reader->past_limit;
}
