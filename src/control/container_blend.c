// Blend: layers whose levels and pitches follow parameters.
#include "control/engine.h"

static float region_level(const float region[4], ear_shape shape, float x) {
    if (x < region[1])
        return x <= region[0] ? 0
                              : shape_gain(shape, (float)(((double)x - region[0]) / ((double)region[1] - region[0])));
    if (x > region[2])
        return x >= region[3] ? 0
                              : shape_gain(shape, (float)(((double)region[3] - x) / ((double)region[3] - region[2])));
    return 1;
}

static void follow(evaluation *pass, node *self, fader_id *fader) {
    (void)fader;
    const bank_container *container = self->container;
    if (container->by != BANK_NONE)
        self->blend.by = ear_evaluation_read(pass, self, container->by);
    if (container->follow != BANK_NONE)
        self->blend.follow = ear_evaluation_read(pass, self, container->follow);
}

static void shape(evaluation *pass, node *self, const node *child, shaping *shaped) {
    const bank_container *container = self->container;
    const bank_child *edge = child->edge;
    if (container->by != BANK_NONE)
        shaped->gain *= edge->level.count
                            ? clamp_float(bank_curve_at(&pass->edition->tables, edge->level, self->blend.by), 0, 1)
                            : region_level(edge->region, (ear_shape)container->shape, self->blend.by);
    if (container->follow != BANK_NONE && edge->root != 0) {
        double ratio = (double)self->blend.follow / edge->root;
        float cents = ratio > 1e-30 ? (float)(1200 * log2_exact(ratio)) : -INFINITY;
        shaped->cents += clamp_float(cents, -edge->follow_range_cents, edge->follow_range_cents);
    }
}

const node_kind ear_blend_kind = {
    .start = ear_layers_start, .estimate = ear_layers_estimate, .follow = follow, .shape = shape};
