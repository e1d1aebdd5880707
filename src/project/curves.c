// Curves over parameters, and sends, which buses and containers both have.
#include "base/units.h"
#include "project/compiler.h"

typedef struct curves_draft {
    const yaml_node *parameter, *curves[CURVE_TARGET_COUNT];
} curves_draft;

/// The first rows are in the order of bank_curve_target.
static const field curves_fields[] = {
    {"volume_db", FIELD_NODE, AT(curves_draft, curves[CURVE_VOLUME_DB]), .allowed = ANY_DECIBELS, .schema = "curve",
     .help = "Volume over the parameter."},
    {"pitch_cents", FIELD_NODE, AT(curves_draft, curves[CURVE_PITCH_CENTS]), .allowed = ANY_CENTS, .only = ON_CONTAINER,
     .schema = "curve", .help = "Pitch over the parameter. Containers only."},
    {"low_pass_hz", FIELD_NODE, AT(curves_draft, curves[CURVE_LOW_PASS]), .allowed = ANY_HZ,
     .only = ON_CONTAINER | ON_BUS, .schema = "curve", .help = "The low-pass cutoff over the parameter."},
    {"high_pass_hz", FIELD_NODE, AT(curves_draft, curves[CURVE_HIGH_PASS]), .allowed = ANY_HZ,
     .only = ON_CONTAINER | ON_BUS, .schema = "curve", .help = "The high-pass cutoff over the parameter."},
    {"parameter", FIELD_TEXT, AT(curves_draft, parameter), .required = true, .help = "What the curves read."},
};
const field_table ear_curves_fields = FIELD_TABLE(curves_fields);

typedef struct send_draft {
    bank_send record;
    const yaml_node *to, *curves;
} send_draft;

static const field send_fields[] = {
    {"to", FIELD_TEXT, AT(send_draft, to), .required = true, .help = "The bus that gets a copy."},
    {"level_db", FIELD_NUMBER, AT(send_draft, record.level_db), .allowed = BUS_DECIBELS, .help = "The copy's level."},
    {"curves", FIELD_NODE, AT(send_draft, curves), .schema = "[curves]", .help = "Its level over parameters."},
    {"pre_fader", FIELD_BOOLEAN, AT(send_draft, record.pre_fader), .only = ON_BUS,
     .help = "Takes the copy before this bus's own level. Buses only."},
};
const field_table ear_send_fields = FIELD_TABLE(send_fields);

bank_span ear_compile_keys(compiler *self, const yaml_node *node, const char *what, quantity x, quantity y) {
    const curve_key *keys = node ? ear_read_curve(self->reader, node, what, x, y) : NULL;
    uint32_t first = self->keys_count;
    bool in_octaves = y.unit && ear_names_match(y.unit, "Hz");
    for (uint32_t i = 0; keys && i < node->count; i++) {
        curve_key key = keys[i];
        if (in_octaves)
            key.y = (float)log2_exact(max_float(key.y, HIGH_PASS_OPEN_HZ));
        ADD_RECORD(self, keys, key);
    }
    return SPAN_FROM(self, keys, first);
}

bank_span ear_compile_curves(compiler *self, const yaml_node *list, uint32_t owner) {
    const char *what = owner == ON_BUS ? "a bus's curves" : owner == ON_SEND ? "a send's curves" : "curves";
    uint32_t count, first = self->curves_count;
    const yaml_node *items = ear_yaml_items(list, &count);
    for (uint32_t i = 0; i < count; i++) {
        curves_draft draft = {0};
        ear_fields_read(self->reader, &items[i], what, &ear_curves_fields, owner, &draft);
        uint32_t parameter = ear_resolve(self, NAME_PARAMETER, draft.parameter);
        if (draft.parameter && items[i].count == 1)
            ear_reader_error(self->reader, &items[i], "'%s' has no curve beside it, such as volume_db: [[x, y], ...]",
                             draft.parameter->text);
        for (uint32_t target = 0; target < CURVE_TARGET_COUNT; target++) {
            bank_span keys = ear_compile_keys(self, draft.curves[target], curves_fields[target].key,
                                              ear_parameter_quantity(self, parameter), curves_fields[target].allowed);
            if (keys.count)
                ADD_RECORD(self, curves, (bank_curve){parameter, target, keys});
        }
    }
    return SPAN_FROM(self, curves, first);
}

bank_span ear_compile_sends(compiler *self, const yaml_node *list, uint32_t owner) {
    uint32_t count, first = self->sends_count;
    const yaml_node *items = ear_yaml_items(list, &count);
    if (owner == ON_CONTAINER && count > BANK_MAX_CONTAINER_SENDS)
        ear_reader_error(self->reader, list, "a container has %u sends: the limit is %d", count,
                         BANK_MAX_CONTAINER_SENDS);
    for (uint32_t i = 0; i < count; i++) {
        send_draft draft = {0};
        ear_fields_read(self->reader, &items[i], owner == ON_BUS ? "a send" : "a container's send", &ear_send_fields,
                        owner, &draft);
        if (!draft.to)
            continue;
        draft.record.bus = ear_resolve(self, NAME_BUS, draft.to);
        draft.record.curves = ear_compile_curves(self, draft.curves, ON_SEND);
        ADD_RECORD(self, sends, draft.record);
    }
    return SPAN_FROM(self, sends, first);
}
