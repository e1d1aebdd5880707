// earshot schema: a JSON Schema for projects, from the tables that read them.
#include "cli.h"
#include "project/compiler.h"

#include <jansson.h>
#include <stdio.h>
#include <string.h>

/// A number as text, which is how one with a unit is written.
#define NUMBER_PATTERN \
    "^\\s*[-+−–]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?\\s*[^\\d\\s.,][^,]*$|^\\s*[-+−–]?[\\d.]+\\s*$"

static json_t *reference(const char *name) {
    return json_pack("{s s+#}", "$ref", "#/definitions/", name, (int)strcspn(name, "]}"));
}

/// "name" is one of the definitions, "[name]" a list of them or one alone, and "{name}" a mapping of names to them.
static json_t *shape(const char *name) { // NOLINT(misc-no-recursion): the tables bound it.
    if (*name == '{')
        return json_pack("{s[ss] so}", "type", "object", "null", "additionalProperties", shape(name + 1));
    // Beside a bare $ref, a description would be ignored.
    if (*name != '[')
        return json_pack("{s[o]}", "allOf", reference(name));
    return json_pack("{s[{s[ss] so} o]}", "anyOf", "type", "array", "null", "items", reference(name + 1),
                     reference(name + 1));
}

static json_t *json_of(double value) {
    return value == (double)(json_int_t)value ? json_integer((json_int_t)value) : json_real(value);
}

static json_t *number_schema(const field *row) {
    return json_pack("{s[o{ss so so*}]}", "anyOf", reference("number_text"), "type",
                     row->type == FIELD_INTEGER ? "integer" : "number", "minimum", json_of(row->allowed.min), "maximum",
                     row->allowed.max != 0 ? json_of(row->allowed.max) : NULL);
}

static json_t *keyword_list(const char *const *keywords) {
    json_t *list = json_array();
    for (; *keywords; keywords++)
        if (**keywords)
            json_array_append_new(list, json_string(*keywords));
    return list;
}

static json_t *value_schema(const field *row) {
    switch (row->type) {
    case FIELD_NUMBER:
    case FIELD_INTEGER:
        return number_schema(row);
    case FIELD_RANGE:
        return json_pack("{s[oo]}", "anyOf", number_schema(row), reference("pair"));
    case FIELD_BOOLEAN:
        return shape("boolean");
    case FIELD_KEYWORD:
        return json_pack("{so}", "enum", keyword_list(row->keywords));
    default:
        return shape(row->schema ? row->schema : "text");
    }
}

static json_t *field_schema(const field *row) {
    json_t *schema = value_schema(row);
    const char *unit = row->allowed.unit;
    if (row->help || unit)
        json_object_set_new(schema, "description",
                            json_sprintf("%s%s%s%s%s", row->help ? row->help : "", row->help && unit ? " " : "",
                                         unit ? "In " : "", unit ? unit : "", unit ? "." : ""));
    if (row->type == FIELD_NUMBER || row->type == FIELD_INTEGER)
        json_object_set_new(schema, "default", json_of(row->fallback));
    else if (row->type == FIELD_BOOLEAN)
        json_object_set_new(schema, "default", json_boolean(row->fallback != 0));
    else if (row->type == FIELD_KEYWORD)
        json_object_set_new(schema, "default", json_string(row->keywords[(int)row->fallback]));
    return schema;
}

/// The keys of every one of `kinds`. Which of them go together is left to `earshot check`.
static json_t *mapping_schema(const field_table *table, uint32_t kinds) {
    json_t *properties = json_pack("{s{}}", "<<"), *required = json_array();
    for (const field *row = table->fields; row < table->fields + table->count; row++) {
        if (row->only && !(row->only & kinds))
            continue;
        json_t *schema = field_schema(row), *earlier = json_object_get(properties, row->key);
        json_object_set_new(properties, row->key, earlier ? json_pack("{s[Oo]}", "anyOf", earlier, schema) : schema);
        if (row->required && !row->only)
            json_array_append_new(required, json_string(row->key));
    }
    return json_pack("{s[ss] so so sb}", "type", "object", "null", "properties", properties, "required", required,
                     "additionalProperties", false);
}

static json_t *effect_schema(void) {
    json_t *choices = json_array();
    for (effect_type type = 0; type < EFFECT_TYPE_COUNT; type++) {
        field rows[MAX_EFFECT_PROPERTIES + 3];
        field_table table = ear_effect_fields(type, rows);
        json_t *schema = mapping_schema(&table, 0);
        json_object_set_new(json_object_get(schema, "properties"), "type",
                            json_pack("{ss}", "const", ear_effect_types[type].name));
        json_array_append_new(choices, schema);
    }
    return json_pack("{so}", "anyOf", choices);
}

static json_t *list_of(const char *name, int least, int most) {
    json_t *schema = json_pack("{ss so si}", "type", "array", "items", reference(name), "minItems", least);
    if (most)
        json_object_set_new(schema, "maxItems", json_integer(most));
    return schema;
}

static json_t *definitions(void) {
    static const struct {
        const char *name;
        const field_table *table;
        uint32_t kinds;
    } mappings[] = {
        {"settings", &ear_settings_fields, 0},
        {"parameter", &ear_parameter_fields, 0},
        {"slew", &ear_slew_fields, 0},
        {"switch", &ear_switch_fields, 0},
        {"attenuation", &ear_attenuation_fields, 0},
        {"curves", &ear_curves_fields, UINT32_MAX},
        {"send", &ear_send_fields, UINT32_MAX},
        {"bus", &ear_bus_fields, 0},
        {"container_keys", &ear_container_fields, UINT32_MAX},
        {"event", &ear_event_fields, UINT32_MAX},
        {"action", &ear_event_fields, EVENT_BIT - 1},
        {"state", &ear_state_fields, 0},
    };
    const struct {
        const char *name;
        json_t *schema;
    } shapes[] = {
        {"text", json_pack("{s[ssss]}", "type", "string", "number", "boolean", "null")},
        {"number", json_pack("{s[o{ss}]}", "anyOf", reference("number_text"), "type", "number")},
        {"number_text", json_pack("{ss ss}", "type", "string", "pattern", NUMBER_PATTERN)},
        {"boolean", json_pack("{s[bbssss]}", "enum", true, false, "yes", "no", "on", "off")},
        {"version", json_pack("{si}", "const", PROJECT_FORMAT_VERSION)},
        {"pair", list_of("number", 2, 2)},
        {"region", list_of("number", 4, 4)},
        {"curve", list_of("pair", 1, 0)},
        {"crossfade", list_of("container", 2, 2)},
        {"container", json_pack("{s[oo]}", "anyOf", reference("text"), reference("container_keys"))},
        {"attenuation_choice",
         json_pack("{s[{s[ss]}oo]}", "anyOf", "enum", "default", "none", reference("text"), reference("attenuation"))},
        {"effect", effect_schema()},
    };
    json_t *all = json_object();
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        json_object_set_new(all, shapes[i].name, shapes[i].schema);
    for (size_t i = 0; i < COUNT_OF(mappings); i++)
        json_object_set_new(all, mappings[i].name, mapping_schema(mappings[i].table, mappings[i].kinds));
    return all;
}

static int run_schema(const arguments *given) {
    (void)given;
    json_t *schema =
        json_pack("{ss ss}", "$schema", "http://json-schema.org/draft-07/schema#", "title", "Earshot project");
    bool written = json_object_update_new(schema, mapping_schema(&ear_project_fields, 0)) == 0 &&
                   json_object_set_new(schema, "definitions", definitions()) == 0 &&
                   json_dumpf(schema, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(6)) == 0 && putchar('\n') != EOF;
    json_decref(schema);
    return written ? EXIT_SUCCESS : failure("cannot write the schema");
}

const command schema_command = {
    .name = "schema",
    .usage = "> earshot.schema.json",
    .summary = "Print a JSON Schema that gives editors completion in project files",
    .details = "For an editor that uses yaml-language-server, start a project file with\n"
               "  # yaml-language-server: $schema=earshot.schema.json\n",
    .run = run_schema,
};
