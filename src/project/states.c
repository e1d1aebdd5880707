// The `states` section.
#include "project/compiler.h"

typedef struct state_draft {
    bank_state record;
    const yaml_node *buses, *switches, *parameters, *effects;
} state_draft;

static const char *const mode_keywords[] = {"level", "offset", NULL};

static const field state_fields[] = {
    {"mode", FIELD_KEYWORD, AT(state_draft, record.offset_mode), .keywords = mode_keywords,
     .help = "level sets each bus's volume and leaves it there. offset moves it only while the state holds."},
    {"buses", FIELD_NODE, AT(state_draft, buses), .schema = "{number}", .help = "dB for each bus."},
    {"switches", FIELD_NODE, AT(state_draft, switches), .schema = "{text}", .help = "A global value for each switch."},
    {"parameters", FIELD_NODE, AT(state_draft, parameters), .schema = "{number}",
     .help = "A global value for each parameter."},
    {"effects", FIELD_NODE, AT(state_draft, effects), .schema = "{number}",
     .help = "A value for each BUS.EFFECT.PROPERTY."},
    {"transition", FIELD_NUMBER, AT(state_draft, record.transition), .allowed = ANY_SECONDS, .fallback = 0.5,
     .help = "How long entering it takes."},
};
const field_table ear_state_fields = FIELD_TABLE(state_fields);

static bank_span compile_settings(compiler *self, const yaml_node *node, const char *what, name_kind kind) {
    uint32_t first = self->state_settings_count, count = ear_read_mapping(self->reader, node, what);
    for (uint32_t i = 0; i < count; i++) {
        const yaml_entry *entry = &node->entries[i];
        bank_setting setting = {.target = ear_resolve(self, kind, &entry->key)};
        if (setting.target == BANK_NONE)
            continue;
        if (kind == NAME_SWITCH)
            setting.label = ear_switch_label(self, setting.target, &entry->value);
        else
            ear_read_float(
                self->reader, &entry->value, entry->key.text,
                (kind == NAME_PARAMETER ? ear_parameter_quantity : ear_property_quantity)(self, setting.target),
                &setting.value);
        ADD_RECORD(self, state_settings, setting);
    }
    return SPAN_FROM(self, state_settings, first);
}

void ear_compile_states(compiler *self) {
    for (uint32_t i = 0; i < self->names[NAME_GROUP].count; i++)
        ADD_RECORD(self, groups, ear_add_name(self, self->names[NAME_GROUP].definitions[i].name->text));
    for (uint32_t i = 0; i < self->names[NAME_STATE].count; i++) {
        const definition *source = &self->names[NAME_STATE].definitions[i];
        state_draft draft = {.record = {.name = ear_add_name(self, source->name->text), .group = source->record}};
        bank_state *record = &draft.record;
        ear_fields_read(self->reader, source->body, "a state", &ear_state_fields, 0, &draft);
        record->buses = ear_compile_bus_levels(self, draft.buses, "a state's buses",
                                               record->offset_mode ? (quantity)ANY_DECIBELS : (quantity)BUS_DECIBELS);
        record->switches = compile_settings(self, draft.switches, "a state's switches", NAME_SWITCH);
        record->parameters = compile_settings(self, draft.parameters, "a state's parameters", NAME_PARAMETER);
        record->properties = compile_settings(self, draft.effects, "a state's effects", NAME_PROPERTY);
        ADD_RECORD(self, states, *record);
    }
}
