// A bus's `effects`, whose keys come from the table of effect types.
#include "project/compiler.h"

typedef struct effect_draft {
    const yaml_node *type, *name, *sidechain;
    float values[MAX_EFFECT_PROPERTIES];
} effect_draft;

static const field common_fields[] = {
    {"type", FIELD_TEXT, AT(effect_draft, type), .required = true, .help = "The kind of effect."},
    {"name", FIELD_TEXT, AT(effect_draft, name), .help = "For BUS.EFFECT.PROPERTY. If absent, its type."},
};

static const field sidechain_field = {"sidechain", FIELD_TEXT, AT(effect_draft, sidechain),
                                      .help = "The bus whose level it follows. If absent, its own input."};

static quantity quantity_of(const effect_property_info *info) {
    static const char *const units[] = {[PROPERTY_HZ] = "Hz", [PROPERTY_DECIBELS] = "dB", [PROPERTY_SECONDS] = "s"};
    return (quantity){units[info->unit], info->min, info->max};
}

quantity ear_property_quantity(const compiler *self, uint32_t property) {
    const bank_effect *effect = &self->effects[self->properties[property].effect];
    return quantity_of(&ear_effect_types[effect->type].properties[property - effect->first_property]);
}

field_table ear_effect_fields(effect_type type, field rows[MAX_EFFECT_PROPERTIES + 3]) {
    uint32_t count = 0;
    for (; count < COUNT_OF(common_fields); count++)
        rows[count] = common_fields[count];
    for (uint32_t i = 0; i < ear_effect_types[type].property_count; i++) {
        const effect_property_info *info = &ear_effect_types[type].properties[i];
        rows[count] = (field){info->name, FIELD_NUMBER, AT(effect_draft, values[0]), .allowed = quantity_of(info),
                              .fallback = info->fallback};
        rows[count++].offset += i * (uint32_t)sizeof(float);
    }
    if (type == EFFECT_COMPRESSOR)
        rows[count++] = sidechain_field;
    return (field_table){rows, count};
}

static bool read_type(compiler *self, const yaml_node *item, uint32_t *type) {
    const char *keywords[EFFECT_TYPE_COUNT + 1] = {0};
    for (size_t i = 0; i < EFFECT_TYPE_COUNT; i++)
        keywords[i] = ear_effect_types[i].name;
    const yaml_node *node = ear_yaml_get(item, "type");
    if (node)
        return ear_read_keyword(self->reader, node, "an effect's type", keywords, type);
    return ear_reader_error(self->reader, item, "an effect needs 'type', as in {type: reverb}");
}

static void add_properties(compiler *self, const effect_draft *draft, const effect_type_info *type, const char *effect,
                           const yaml_node *item) {
    for (uint32_t i = 0; i < type->property_count; i++) {
        const char *name = ear_reader_format(self->reader, "%s.%s", effect, type->properties[i].name);
        if (ear_define(self, NAME_PROPERTY, ear_make_name(self, name, item), item) != BANK_NONE)
            ADD_RECORD(self, properties,
                       (bank_property){ear_add_name(self, name), self->effects_count - 1, draft->values[i]});
    }
}

static void compile_effect(compiler *self, const yaml_node *item, const char *bus) {
    uint32_t index = 0;
    if (!read_type(self, item, &index))
        return;
    const effect_type_info *type = &ear_effect_types[index];
    field rows[MAX_EFFECT_PROPERTIES + 3];
    field_table table = ear_effect_fields(index, rows);
    effect_draft draft = {0};
    ear_fields_read(self->reader, item, ear_reader_format(self->reader, "a %s effect", type->name), &table, 0, &draft);
    uint32_t sidechain = ear_resolve(self, NAME_BUS, draft.sidechain);
    if (draft.name && !ear_check_name(self, draft.name, "an effect"))
        return;
    const char *own_name = draft.name ? draft.name->text : type->name;
    const char *name = ear_reader_format(self->reader, "%.*s.%s", PROJECT_MAX_NAME, bus, own_name);
    uint32_t *earlier = ear_id_map_slot(self->reader, &self->effect_indices, ear_id_of(name));
    if (*earlier != ID_MAP_NONE) {
        ear_reader_error(self->reader, item, "the bus '%s' has two effects called '%s'; give one another 'name'", bus,
                         own_name);
        return;
    }
    *earlier = self->effects_count;
    ADD_RECORD(self, effects, (bank_effect){ear_add_name(self, name), index, sidechain, self->properties_count, 0});
    add_properties(self, &draft, type, name, item);
}

bank_span ear_compile_effects(compiler *self, const yaml_node *list, const char *bus) {
    uint32_t count, first = self->effects_count;
    const yaml_node *items = ear_yaml_items(list, &count);
    for (uint32_t i = 0; i < count && !self->reader->past_limit; i++)
        if (ear_within_limit(self, &items[i], self->effects_count, PROJECT_MAX_EFFECTS, "effects"))
            compile_effect(self, &items[i], bus);
    return SPAN_FROM(self, effects, first);
}
