// Advice on a blend: stretches of its parameter where nothing sounds, and layers pitched further than they may go.
#include "base/units.h"
#include "project/advice.h"
#include "yaml/fields.h"

#include <stdlib.h>

/// Values of a parameter at which a child is heard. At an open end its level has just reached zero.
typedef struct stretch {
    float low, high;
    bool low_open, high_open;
} stretch;

typedef struct stretch_list {
    stretch *items;
    uint32_t count;
} stretch_list;

static void add_stretch(project *self, stretch_list *list, const bank_parameter *by, stretch added) {
    if (added.low < by->min)
        added = (stretch){by->min, added.high, false, added.high_open};
    if (added.high > by->max)
        added = (stretch){added.low, by->max, added.low_open, false};
    if (added.low < added.high || (added.low == added.high && !added.low_open && !added.high_open))
        *(stretch *)READER_APPEND(&self->reader, list->items, list->count) = added;
}

/// Adds them from low to high.
static void add_stretches(project *self, stretch_list *list, const bank_parameter *by, const bank_child *child) {
    const float *edges = child->region;
    if (!child->level.count) {
        add_stretch(self, list, by, (stretch){edges[0], edges[3], edges[0] < edges[1], edges[2] < edges[3]});
        return;
    }
    const curve_key *keys = self->tables.keys + child->level.first;
    for (uint32_t i = 0; i <= child->level.count; i++) {
        curve_key left = i ? keys[i - 1] : (curve_key){-INFINITY, keys[0].y};
        curve_key right = i < child->level.count ? keys[i] : (curve_key){INFINITY, left.y};
        if (left.y > 0 || right.y > 0)
            add_stretch(self, list, by, (stretch){left.x, right.x, left.y == 0, right.y == 0});
    }
}

static int by_low_end(const void *left, const void *right) {
    const stretch *a = left, *b = right;
    return a->low != b->low ? (a->low < b->low ? -1 : 1) : a->low_open - b->low_open;
}

/// Silence past the outermost children is usually meant, as for a skid at no slip. Silence between them is not.
static void advise_on_gaps(project *self, stretch_list *list, const bank_parameter *by, const yaml_node *node) {
    if (!list->count)
        return;
    qsort(list->items, list->count, sizeof *list->items, by_low_end);
    stretch covered = list->items[0];
    for (const stretch *next = list->items + 1; next < list->items + list->count; next++) {
        if (next->low > covered.high)
            ear_reader_warning(
                &self->reader, node, "blend-gap", "this blend has a gap: nothing sounds while '%s' is from %s to %s",
                name_text(self, by->name), ear_float_text(covered.high).text, ear_float_text(next->low).text);
        else if (next->low == covered.high && next->low_open && covered.high_open)
            ear_reader_warning(&self->reader, node, "blend-gap",
                               "this blend has a gap: it dips to silence where '%s' is %s", name_text(self, by->name),
                               ear_float_text(next->low).text);
        if (next->high > covered.high || (next->high == covered.high && !next->high_open))
            covered = *next;
    }
}

static void advise_on_stretch(project *self, const bank_parameter *follow, uint32_t child_index, float value) {
    const bank_child *child = &self->tables.children[child_index];
    // No range could reach down to zero, so a parameter that starts there says nothing of how low it really goes.
    double cents = value > 0 ? fabs(1200 * log2((double)value / child->root)) : 0;
    if (cents > child->follow_range_cents + 1)
        ear_reader_warning(
            &self->reader, self->child_nodes[child_index], "layer-over-stretched",
            "this layer is over-stretched: it is heard where '%s' is %s, %s cents from its root of %s, and its "
            "pitch stops following at %s; add a layer nearer there, or raise follow_range_cents",
            name_text(self, follow->name), ear_float_text(value).text, ear_double_text(round(cents)).text,
            ear_float_text(child->root).text, ear_float_text(child->follow_range_cents).text);
}

void ear_advise_on_blend(project *self, uint32_t index) {
    const bank_tables *tables = &self->tables;
    const bank_container *blend = &tables->containers[index];
    const bank_parameter *by = blend->by == BANK_NONE ? NULL : &tables->parameters[blend->by];
    const bank_parameter *follow = blend->follow == BANK_NONE ? NULL : &tables->parameters[blend->follow];
    stretch_list heard = {0};
    for (uint32_t i = blend->children.first; i < blend->children.first + blend->children.count; i++) {
        uint32_t first = heard.count;
        if (by)
            add_stretches(self, &heard, by, &tables->children[i]);
        if (by && heard.count == first) {
            ear_reader_warning(&self->reader, self->child_nodes[i], "plays-nothing",
                               "this layer is silent over the whole range of '%s', %s to %s", name_text(self, by->name),
                               ear_float_text(by->min).text, ear_float_text(by->max).text);
        } else if (follow && tables->children[i].root > 0) {
            advise_on_stretch(self, follow, i, follow == by ? heard.items[first].low : follow->min);
            advise_on_stretch(self, follow, i, follow == by ? heard.items[heard.count - 1].high : follow->max);
        }
    }
    advise_on_gaps(self, &heard, by, ear_place_of_key(self->container_sources[index].node, "blend"));
    ear_reader_release(heard.items);
}
