// The `switches` section, and the values that the rest of a project gives them.
#include "base/random.h"
#include "project/compiler.h"

#include <stdlib.h>

typedef struct switch_draft {
    const yaml_node *values, *fallback, *driven_by, *ranges, *hysteresis;
} switch_draft;

static const field switch_fields[] = {
    {"values", FIELD_NODE, AT(switch_draft, values), .schema = "[text]",
     .help = "What it can be. If absent, anything."},
    {"default", FIELD_TEXT, AT(switch_draft, fallback), .help = "Its value until it is set."},
    {"driven_by", FIELD_TEXT, AT(switch_draft, driven_by), .help = "A parameter that picks its value, by ranges."},
    {"ranges", FIELD_NODE, AT(switch_draft, ranges), .schema = "{number}",
     .help = "For each value, where on the driving parameter it starts."},
    {"hysteresis", FIELD_NODE, AT(switch_draft, hysteresis), .schema = "number",
     .help = "How far past a boundary the parameter must go to change the value."},
};
const field_table ear_switch_fields = FIELD_TABLE(switch_fields);

/// Whether the label is new. With `may_add` false it stays unknown.
static bool meet_label(compiler *self, uint32_t switch_index, const yaml_node *node, bool may_add) {
    ear_id key = scramble(ear_id_of(node->text)) + switch_index;
    uint32_t index = ear_id_map_find(&self->switch_label_indices, key);
    if (index != ID_MAP_NONE) {
        const char *known = self->text + self->switch_labels[index].name.text;
        if (!ear_names_match(known, node->text))
            ear_reader_error(self->reader, node, "'%s' has the same id as '%s'; rename either", node->text, known);
    } else if (may_add) {
        *ear_id_map_slot(self->reader, &self->switch_label_indices, key) = self->switch_label_count;
        *(switch_label *)READER_APPEND(self->reader, self->switch_labels, self->switch_label_count) =
            (switch_label){ear_add_name(self, node->text), switch_index};
    }
    return index == ID_MAP_NONE;
}

ear_id ear_switch_label(compiler *self, uint32_t switch_index, const yaml_node *node) {
    if (!node || !ear_read_text(self->reader, node, "a switch's value") || switch_index == BANK_NONE)
        return 0;
    const bank_switch *record = &self->switches[switch_index];
    if (!meet_label(self, switch_index, node, record->open) || record->open)
        return ear_id_of(node->text);
    suggestion search = {.typed = node->text};
    for (uint32_t i = 0; i < record->values.count && ear_reader_can_suggest(self->reader); i++)
        ear_suggestion_offer(self->reader, &search,
                             self->text + self->switch_labels[record->values.first + i].name.text);
    ear_reader_error(self->reader, node, "%s is not among the values of the switch '%s'%s",
                     ear_yaml_describe(self->reader, node), self->text + record->name.text,
                     ear_suggestion_text(self->reader, &search));
    return 0;
}

static void declare_values(compiler *self, uint32_t index, const yaml_node *list) {
    uint32_t count, first = self->switch_label_count;
    const yaml_node *values = ear_yaml_items(list, &count);
    for (uint32_t i = 0; i < count; i++)
        if (ear_read_text(self->reader, &values[i], "a switch's value") && !meet_label(self, index, &values[i], true))
            ear_reader_error(self->reader, &values[i], "the value %s is listed twice",
                             ear_yaml_describe(self->reader, &values[i]));
    // Until ear_finish_switches(), this span is of `switch_labels`.
    self->switches[index].values = (bank_span){first, self->switch_label_count - first};
    self->switches[index].open = count == 0;
}

/// `reserved` holds each range's place in the file while they are sorted, so that ties keep that order.
static int by_start(const void *left, const void *right) {
    const bank_switch_range *a = left, *b = right;
    if (a->from != b->from)
        return a->from < b->from ? -1 : 1;
    return a->reserved < b->reserved ? -1 : 1;
}

static void read_ranges(compiler *self, uint32_t index, const switch_draft *draft) {
    bank_switch *record = &self->switches[index];
    uint32_t parameter = ear_resolve(self, NAME_PARAMETER, draft->driven_by), first = self->switch_ranges_count;
    uint32_t count = ear_read_mapping(self->reader, draft->ranges, "ranges");
    quantity allowed = ear_parameter_quantity(self, parameter);
    for (uint32_t i = 0; i < count; i++) {
        const yaml_entry *entry = &draft->ranges->entries[i];
        bank_switch_range range = {.value = ear_switch_label(self, index, &entry->key), .reserved = i};
        ear_read_float(self->reader, &entry->value, "a range's start", allowed, &range.from);
        if (parameter != BANK_NONE)
            ADD_RECORD(self, switch_ranges, range);
    }
    record->ranges = SPAN_FROM(self, switch_ranges, first);
    record->driven_by = record->ranges.count ? parameter : BANK_NONE;
    if (record->ranges.count)
        qsort(self->switch_ranges + first, count, sizeof *self->switch_ranges, by_start);
    for (uint32_t i = first; i < self->switch_ranges_count; i++)
        self->switch_ranges[i].reserved = 0;
    allowed.min = 0;
    if (draft->hysteresis)
        ear_read_float(self->reader, draft->hysteresis, "hysteresis", allowed, &record->hysteresis);
}

void ear_compile_switches(compiler *self) {
    for (uint32_t i = 0; i < self->names[NAME_SWITCH].count; i++) {
        const definition *source = &self->names[NAME_SWITCH].definitions[i];
        switch_draft draft = {0};
        ear_fields_read(self->reader, source->body, "a switch", &ear_switch_fields, 0, &draft);
        ADD_RECORD(self, switches, (bank_switch){.name = ear_add_name(self, source->name->text)});
        declare_values(self, i, draft.values);
        self->switches[i].fallback = ear_switch_label(self, i, draft.fallback);
        read_ranges(self, i, &draft);
    }
}

void ear_finish_switches(compiler *self) {
    for (uint32_t i = 0; i < self->switches_count; i++)
        self->switches[i].values.count = 0;
    for (uint32_t i = 0; i < self->switch_label_count; i++)
        self->switches[self->switch_labels[i].switch_index].values.count++;
    for (uint32_t i = 0; i < self->switches_count; i++) {
        uint32_t first = self->labels_count;
        ear_reader_extend(self->reader, (void *)&self->labels, &self->labels_count, self->switches[i].values.count,
                          sizeof *self->labels);
        self->switches[i].values = (bank_span){first, 0};
    }
    for (uint32_t i = 0; i < self->switch_label_count; i++) {
        bank_span *values = &self->switches[self->switch_labels[i].switch_index].values;
        self->labels[values->first + values->count++] = self->switch_labels[i].name;
    }
}
