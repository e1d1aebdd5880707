// The levels of a blend's children: curves, regions, and roots turned into regions.
#include "project/container_fields.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

static const float everywhere[4] = {-FLT_MAX, -FLT_MAX, FLT_MAX, FLT_MAX};

static void read_child(compiler *self, const container_draft *blend, child_draft *child) {
    bank_child *record = &child->record;
    quantity by = ear_parameter_quantity(self, blend->record.by);
    quantity root = blend->follow ? ear_parameter_quantity(self, blend->record.follow) : by;
    memcpy(record->region, everywhere, sizeof everywhere);
    record->level = ear_compile_keys(self, child->level, "level", by, (quantity)ZERO_TO_ONE);
    const float *edges = record->region;
    if (child->region &&
        ear_read_floats(self->reader, child->region, "region", "[A, B, C, D]", by, record->region, 4) &&
        !(edges[0] <= edges[1] && edges[1] <= edges[2] && edges[2] <= edges[3]))
        ear_reader_error(self->reader, child->region, "a region's four numbers must not fall from one to the next");
    if (child->root && ear_read_float(self->reader, child->root, "root", root, &record->root) && blend->follow &&
        record->root <= 0)
        ear_reader_error(self->reader, child->root, "with 'follow', a root must be above 0, not %s",
                         ear_yaml_describe(self->reader, child->root));
    const yaml_node *level = child->level ? child->level : child->region;
    if (!level && !blend->follow)
        level = child->root;
    if (level && !blend->by)
        ear_reader_error(self->reader, blend->content, "this blend needs 'by', the parameter that sets its levels");
}

static int by_root(const void *left, const void *right) {
    const bank_child *a = *(bank_child *const *)left, *b = *(bank_child *const *)right;
    return (a->root > b->root) - (a->root < b->root);
}

/// Children with one root share a region. The outermost keep their open ends.
static void place_roots(bank_child *const *rooted, uint32_t count, double overlap) {
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && rooted[end]->root == rooted[first]->root)
            end++;
        double root = rooted[first]->root;
        for (uint32_t i = first; i < end; i++) {
            float *region = rooted[i]->region;
            if (first > 0) {
                double below = rooted[first - 1]->root;
                region[0] = (float)(below + (root - below) * (1 - overlap) / 2);
                region[1] = (float)(root - (root - below) * (1 - overlap) / 2);
            }
            if (end < count) {
                double above = rooted[end]->root;
                region[2] = (float)(root + (above - root) * (1 - overlap) / 2);
                region[3] = (float)(above - (above - root) * (1 - overlap) / 2);
            }
        }
    }
}

void ear_shape_blend(compiler *self, const container_draft *blend, child_draft *children, uint32_t count) {
    bank_child **rooted = (bank_child **)ear_reader_allocate(self->reader, count, sizeof(bank_child *));
    uint32_t rooted_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        read_child(self, blend, &children[i]);
        if (blend->by && children[i].root && !children[i].level && !children[i].region)
            rooted[rooted_count++] = &children[i].record;
    }
    qsort((void *)rooted, rooted_count, sizeof(bank_child *), by_root);
    place_roots(rooted, rooted_count, blend->overlap);
}
