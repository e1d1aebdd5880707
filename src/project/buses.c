// The `buses` section.
#include "project/compiler.h"

typedef struct bus_draft {
    bank_bus record;
    const yaml_node *parent, *ducks, *curves, *effects, *sends;
} bus_draft;

const char *const ear_clock_keywords[] = {"scaled", "unscaled", NULL};
static const char *const pause_keywords[] = {"drop_one_shots", "hold", NULL};

static const field bus_fields[] = {
    {"parent", FIELD_TEXT, AT(bus_draft, parent), .help = "The bus that it feeds. If absent, master."},
    {"volume_db", FIELD_NUMBER, AT(bus_draft, record.volume_db), .allowed = BUS_DECIBELS,
     .help = "Its level in the mix. -80 or less is silence."},
    {"mute", FIELD_BOOLEAN, AT(bus_draft, record.mute), .help = "Starts muted."},
    {"solo", FIELD_BOOLEAN, AT(bus_draft, record.solo), .help = "Starts soloed."},
    {"max_real_voices", FIELD_INTEGER, AT(bus_draft, record.max_real_voices),
     .allowed = {NULL, 0, BANK_MAX_REAL_VOICES}, .help = "The most voices mixed on it and under it. 0 is no cap."},
    {"while_paused", FIELD_KEYWORD, AT(bus_draft, record.while_paused), .keywords = pause_keywords,
     .help = "What becomes of a one-shot that is posted while the bus is paused."},
    {"ducks", FIELD_NODE, AT(bus_draft, ducks), .schema = "{number}",
     .help = "The buses that it turns down when its duck is triggered, and by how many dB."},
    {"duck_attack", FIELD_NUMBER, AT(bus_draft, record.duck_attack), .allowed = ANY_SECONDS, .fallback = 0.05,
     .help = "How long its ducks take to go down."},
    {"duck_release", FIELD_NUMBER, AT(bus_draft, record.duck_release), .allowed = ANY_SECONDS, .fallback = 0.2,
     .help = "How long its ducks take to come back."},
    {"duck_time", FIELD_KEYWORD, AT(bus_draft, record.duck_time), .keywords = ear_clock_keywords,
     .help = "Whether its ducks follow the game's time scale."},
    {"curves", FIELD_NODE, AT(bus_draft, curves), .schema = "[curves]",
     .help = "Its volume and filters over global parameters."},
    {"effects", FIELD_NODE, AT(bus_draft, effects), .schema = "[effect]", .help = "Run in order."},
    {"sends", FIELD_NODE, AT(bus_draft, sends), .schema = "[send]", .help = "Copies of its signal to other buses."},
};
const field_table ear_bus_fields = FIELD_TABLE(bus_fields);

bank_span ear_compile_bus_levels(compiler *self, const yaml_node *node, const char *what, quantity allowed) {
    uint32_t first = self->bus_levels_count, count = ear_read_mapping(self->reader, node, what);
    for (uint32_t i = 0; i < count; i++) {
        bank_bus_level level = {.bus = ear_resolve(self, NAME_BUS, &node->entries[i].key)};
        ear_read_float(self->reader, &node->entries[i].value, what, allowed, &level.db);
        ADD_RECORD(self, bus_levels, level);
    }
    return SPAN_FROM(self, bus_levels, first);
}

static uint32_t parent_of(compiler *self, const definition *source, const yaml_node *parent) {
    if (!ear_names_match(source->name->text, "master"))
        return parent ? ear_resolve(self, NAME_BUS, parent) : 0;
    if (parent)
        ear_reader_error(self->reader, parent, "master is the output, so it cannot have the parent '%s'", parent->text);
    return BANK_NONE;
}

void ear_compile_buses(compiler *self) {
    const name_table *table = &self->names[NAME_BUS];
    uint32_t *depths = ear_reader_allocate(self->reader, table->count, sizeof *depths);
    for (uint32_t i = 0; i < table->count; i++) {
        const definition *source = &table->definitions[i];
        bus_draft draft = {.record.name = ear_add_name(self, source->name->text)};
        bank_bus *record = &draft.record;
        ear_fields_read(self->reader, source->body, "a bus", &ear_bus_fields, 0, &draft);
        record->parent = parent_of(self, source, draft.parent);
        depths[i] = record->parent < i ? depths[record->parent] + 1 : 1;
        if (depths[i] == BANK_MAX_DEPTH + 1)
            ear_reader_error(self->reader, source->name, "buses nest too deeply at '%s': the limit is %d, with master",
                             source->name->text, BANK_MAX_DEPTH);
        record->ducks = ear_compile_bus_levels(self, draft.ducks, "ducks", (quantity){"dB", BANK_MIN_DB, 0});
        record->curves = ear_compile_curves(self, draft.curves, ON_BUS);
        record->effects = ear_compile_effects(self, draft.effects, source->name->text);
        record->sends = ear_compile_sends(self, draft.sends, ON_BUS);
        ADD_RECORD(self, buses, *record);
    }
}
