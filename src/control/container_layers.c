// Layers, and `use`, which is layers with one child: all children together.
#include "control/engine.h"

void ear_layers_start(ear_engine *engine, node *self) {
    const bank_child *children = children_of(node_tables(self), self->container);
    // Each new child goes first, so starting from the last leaves them, and the play's voices, in written order.
    for (uint32_t i = self->container->children.count; i-- > 0;)
        ear_node_start(engine, self->play, self, &children[i]);
}

ear_duration ear_layers_estimate(const estimator *from, const bank_container *container, bool loop) {
    const bank_tables *tables = &from->edition->tables;
    ear_duration total = {0};
    for (uint32_t i = 0; i < container->children.count; i++)
        ear_duration_overlay(
            &total, ear_estimate(from, &tables->containers[children_of(tables, container)[i].container], loop));
    return total;
}

const node_kind ear_layers_kind = {.start = ear_layers_start, .estimate = ear_layers_estimate};
