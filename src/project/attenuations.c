// The `attenuations` section, and those written in place on a container.
#include "base/units.h"
#include "project/compiler.h"

#define DEFAULT_MAX_DISTANCE 100.0f

typedef struct attenuation_draft {
    bank_attenuation record;
    const yaml_node *volume_db, *low_pass, *high_pass, *spread;
} attenuation_draft;

static const field attenuation_fields[] = {
    {"max_distance", FIELD_NUMBER, AT(attenuation_draft, record.max_distance), .allowed = ANY_METRES,
     .fallback = DEFAULT_MAX_DISTANCE,
     .help = "Past this a sound is virtual. If absent, at least as far as the volume curve's last key."},
    {"volume_db", FIELD_NODE, AT(attenuation_draft, volume_db), .schema = "curve", .help = "Volume over metres."},
    {"low_pass_hz", FIELD_NODE, AT(attenuation_draft, low_pass), .schema = "curve",
     .help = "The low-pass cutoff over metres."},
    {"high_pass_hz", FIELD_NODE, AT(attenuation_draft, high_pass), .schema = "curve",
     .help = "The high-pass cutoff over metres."},
    {"spread", FIELD_NODE, AT(attenuation_draft, spread), .schema = "curve",
     .help = "Width over metres: 0 is a point and 1 is all around."},
};
const field_table ear_attenuation_fields = FIELD_TABLE(attenuation_fields);

static const curve_key default_volume[] = {{2, 0}, {4, -6}, {8, -12}, {16, -18}, {32, -24}, {64, -30}, {100, -60}};

static uint32_t compile_attenuation(compiler *self, bank_name name, const yaml_node *body, const yaml_node *place) {
    const quantity metres = ANY_METRES, hz = ANY_HZ;
    attenuation_draft draft = {.record.name = name};
    bank_attenuation *record = &draft.record;
    uint64_t given = ear_fields_read(self->reader, body, "an attenuation", &ear_attenuation_fields, 0, &draft);
    record->volume_db = ear_compile_keys(self, draft.volume_db, "volume_db", metres, (quantity)ANY_DECIBELS);
    if (!record->volume_db.count) {
        record->volume_db = (bank_span){self->keys_count, COUNT_OF(default_volume)};
        for (size_t i = 0; i < COUNT_OF(default_volume); i++)
            ADD_RECORD(self, keys, default_volume[i]);
    }
    if (!ear_field_given(&ear_attenuation_fields, given, "max_distance"))
        record->max_distance = max_float(DEFAULT_MAX_DISTANCE, self->keys[self->keys_count - 1].x);
    record->low_pass = ear_compile_keys(self, draft.low_pass, "low_pass_hz", metres, hz);
    record->high_pass = ear_compile_keys(self, draft.high_pass, "high_pass_hz", metres, hz);
    record->spread = ear_compile_keys(self, draft.spread, "spread", metres, (quantity)ZERO_TO_ONE);
    ADD_RECORD(self, attenuations, *record);
    ADD_BESIDE(self, attenuations, attenuation_nodes, place);
    return self->attenuations_count - 1;
}

void ear_compile_attenuations(compiler *self) {
    for (uint32_t i = 0; i < self->names[NAME_ATTENUATION].count; i++) {
        const definition *source = &self->names[NAME_ATTENUATION].definitions[i];
        compile_attenuation(self, ear_add_name(self, source->name->text), source->body, source->name);
    }
}

uint32_t ear_attenuation_of(compiler *self, const yaml_node *node) {
    if (!node || (node->kind == NODE_SCALAR && ear_names_match(node->text, "none")))
        return BANK_NONE;
    if (node->kind == NODE_MAPPING)
        return compile_attenuation(self, (bank_name){0}, node, node);
    return ear_resolve(self, NAME_ATTENUATION, node);
}
