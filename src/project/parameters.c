// The `parameters` section.
#include "base/units.h"
#include "project/compiler.h"

#include <earshot/definitions.h>
#include <earshot/parameter.h>

typedef struct parameter_draft {
    bank_parameter record;
    const yaml_node *min, *max, *fallback, *unit, *ease, *rate, *bypass;
} parameter_draft;

static const char *const source_keywords[] = {"game", "distance", "approach_speed", "angle", NULL};

static const struct {
    const char *unit;
    float min, max;
} sources[] = {
    [EAR_SOURCE_GAME] = {NULL, 0, 1},
    [EAR_SOURCE_DISTANCE] = {"m", 0, 10000},
    [EAR_SOURCE_APPROACH_SPEED] = {"m/s", -343, 343},
    [EAR_SOURCE_ANGLE] = {"deg", -180, 180},
};

static const field parameter_fields[] = {
    {"source", FIELD_KEYWORD, AT(parameter_draft, record.source), .keywords = source_keywords,
     .help = "The game sets it, or the engine works it out for each sound."},
    {"min", FIELD_NODE, AT(parameter_draft, min), .schema = "number", .help = "The lowest value that sounds hear."},
    {"max", FIELD_NODE, AT(parameter_draft, max), .schema = "number", .help = "The highest value that sounds hear."},
    {"default", FIELD_NODE, AT(parameter_draft, fallback), .schema = "number", .help = "Its value until it is set."},
    {"unit", FIELD_NODE, AT(parameter_draft, unit), .schema = "text", .help = "For tools. Its values may carry it."},
    {"ease", FIELD_NODE, AT(parameter_draft, ease), .schema = "slew", .help = "Seconds to close 95% of a change."},
    {"rate", FIELD_NODE, AT(parameter_draft, rate), .schema = "slew", .help = "The most that it moves in a second."},
    {"bypass_slew_while", FIELD_TEXT, AT(parameter_draft, bypass),
     .help = "A parameter that turns the ease or rate off while it is 0.5 or more."},
};
const field_table ear_parameter_fields = FIELD_TABLE(parameter_fields);

typedef struct slew_draft {
    const yaml_node *up, *down;
} slew_draft;

static const field slew_fields[] = {
    {"up", FIELD_NODE, AT(slew_draft, up), .schema = "number", .help = "While it rises. 0 is at once."},
    {"down", FIELD_NODE, AT(slew_draft, down), .schema = "number", .help = "While it falls. 0 is at once."},
};
const field_table ear_slew_fields = FIELD_TABLE(slew_fields);

quantity ear_parameter_quantity(const compiler *self, uint32_t parameter) {
    quantity allowed = {NULL, -BANK_MAX_NUMBER, BANK_MAX_NUMBER};
    if (parameter == BANK_NONE)
        return allowed;
    const yaml_node *unit = ear_yaml_get(self->names[NAME_PARAMETER].definitions[parameter].body, "unit");
    bool named = unit && unit->kind == NODE_SCALAR && unit->count;
    allowed.unit = named ? unit->text : sources[self->parameters[parameter].source].unit;
    return allowed;
}

static void read_range(compiler *self, const parameter_draft *draft, quantity allowed, bank_parameter *record) {
    float min = sources[record->source].min, max = sources[record->source].max;
    if (draft->min && ear_read_float(self->reader, draft->min, "min", allowed, &min) && !draft->max && min > max)
        ear_reader_error(self->reader, draft->min, "min: %s is above the default max, %s; give max too",
                         ear_yaml_describe(self->reader, draft->min), ear_float_text(max).text);
    if (draft->max)
        ear_read_float(self->reader, draft->max, "max", allowed, &max);
    if (draft->fallback)
        ear_read_float(self->reader, draft->fallback, "default", allowed, &record->fallback);
    record->min = min_float(min, max);
    record->max = max_float(min, max);
    record->fallback = clamp_float(record->fallback, record->min, record->max);
}

static void read_slew(compiler *self, const parameter_draft *draft, const char *unit, bank_parameter *record) {
    if (draft->ease && draft->rate)
        ear_reader_error(self->reader, draft->rate, "a parameter cannot have both 'ease' and 'rate'");
    if (!draft->ease && !draft->rate)
        return;
    quantity allowed = ANY_SECONDS;
    if (!draft->ease)
        allowed = (quantity){unit ? ear_reader_format(self->reader, "%.60s/s", unit) : NULL, 0, BANK_MAX_NUMBER};
    slew_draft slew = {0};
    ear_fields_read(self->reader, draft->ease ? draft->ease : draft->rate, draft->ease ? "ease" : "rate",
                    &ear_slew_fields, 0, &slew);
    record->slew_mode = draft->ease ? EAR_SLEW_EASE : EAR_SLEW_RATE;
    if (slew.up)
        ear_read_float(self->reader, slew.up, "up", allowed, &record->slew_up);
    if (slew.down)
        ear_read_float(self->reader, slew.down, "down", allowed, &record->slew_down);
}

void ear_compile_parameters(compiler *self) {
    for (uint32_t i = 0; i < self->names[NAME_PARAMETER].count; i++) {
        const definition *source = &self->names[NAME_PARAMETER].definitions[i];
        parameter_draft draft = {.record.name = ear_add_name(self, source->name->text)};
        ear_fields_read(self->reader, source->body, "a parameter", &ear_parameter_fields, 0, &draft);
        draft.record.bypass = ear_resolve(self, NAME_PARAMETER, draft.bypass);
        if (draft.unit && draft.unit->count)
            ear_read_text(self->reader, draft.unit, "unit");
        ADD_RECORD(self, parameters, draft.record);
        quantity allowed = ear_parameter_quantity(self, i);
        self->parameters[i].unit = ear_add_text(self, allowed.unit ? allowed.unit : "");
        read_range(self, &draft, allowed, &self->parameters[i]);
        read_slew(self, &draft, allowed.unit, &self->parameters[i]);
    }
}
