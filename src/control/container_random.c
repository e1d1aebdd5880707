// Random: one child, by weight, and none of the last few.
#include "control/engine.h"

static float weight_of(const bank_child *children, uint32_t index, const uint16_t *avoided, uint32_t avoided_count) {
    for (uint32_t i = 0; i < avoided_count; i++)
        if (avoided[i] == index)
            return 0;
    return children[index].weight;
}

static uint32_t pick(const bank_child *children, uint32_t count, const uint16_t *avoided, uint32_t avoided_count,
                     random_stream *random) {
    double total = 0;
    for (uint32_t i = 0; i < count; i++)
        total += weight_of(children, i, avoided, avoided_count);
    // Only a history from before a reload can leave nothing.
    if (total <= 0)
        return avoided_count ? pick(children, count, avoided, 0, random) : BANK_NONE;
    double mark = total * random_unit(random);
    uint32_t picked = BANK_NONE;
    for (uint32_t i = 0; i < count && mark >= 0; i++) {
        float weight = weight_of(children, i, avoided, avoided_count);
        picked = weight > 0 ? i : picked;
        mark -= weight;
    }
    return picked;
}

static void start(ear_engine *engine, node *self) {
    const bank_container *container = self->container;
    const bank_child *children = children_of(node_tables(self), container);
    memo *history = container->avoid_repeat ? ear_node_memo(engine, self) : NULL;
    uint32_t avoided = history ? min_count(history->pick_count, container->avoid_repeat) : 0;
    uint32_t picked =
        pick(children, container->children.count, history ? history->picks : NULL, avoided, &self->random);
    if (picked == BANK_NONE)
        return;
    if (history) {
        history->pick_count = min_count(avoided + 1, container->avoid_repeat);
        memmove(history->picks + 1, history->picks, (history->pick_count - 1) * sizeof *history->picks);
        history->picks[0] = (uint16_t)picked;
        ear_node_share_memo(engine, self, history);
    }
    ear_node_start(engine, self->play, self, &children[picked]);
}

static ear_duration estimate(const estimator *from, const bank_container *container, bool loop) {
    const bank_tables *tables = &from->edition->tables;
    ear_duration total = {0};
    for (uint32_t i = 0; i < container->children.count; i++) {
        const bank_child *child = &children_of(tables, container)[i];
        ear_duration one =
            child->weight > 0 ? ear_estimate(from, &tables->containers[child->container], loop) : (ear_duration){0};
        if (!one.known)
            continue;
        double shortest = total.known ? fmin(total.shortest, one.shortest) : one.shortest;
        ear_duration_overlay(&total, one);
        total.shortest = shortest;
    }
    return total;
}

const node_kind ear_random_kind = {.start = start, .estimate = estimate};
