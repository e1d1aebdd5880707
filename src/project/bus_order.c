// Sorts the buses so that the mixer can run them in one pass, and finds the cycles that would prevent it.
#include "project/compiler.h"

enum { UNSEEN, OPEN, PLACED };

/// One bus's signal reaches another.
typedef struct feed {
    uint32_t target;
    uint32_t next; ///< The same source's next feed, or 0.
    const yaml_node *place;
} feed;

typedef struct bus_graph {
    compiler *compiler;
    feed *feeds; ///< [0] stands for none.
    uint32_t feed_count;
    uint32_t *first_feeds; ///< For each bus. The walk uses them up.
} bus_graph;

/// Gives BANK_NONE for anything wrong, which is reported when the bus is compiled.
static uint32_t bus_named(const bus_graph *graph, const yaml_node *node) {
    return node && node->kind == NODE_SCALAR ? ear_look_up(graph->compiler, NAME_BUS, node->text) : BANK_NONE;
}

static void add_feed(bus_graph *graph, uint32_t source, uint32_t target, const yaml_node *place) {
    if (source == BANK_NONE || target == BANK_NONE)
        return;
    *(feed *)READER_APPEND(graph->compiler->reader, graph->feeds, graph->feed_count) =
        (feed){target, graph->first_feeds[source], place};
    graph->first_feeds[source] = graph->feed_count - 1;
}

static void add_feeds(bus_graph *graph, uint32_t bus, const definition *source) {
    uint32_t count;
    const yaml_node *items = ear_yaml_items(ear_yaml_get(source->body, "sends"), &count);
    for (uint32_t i = 0; i < count; i++) {
        const yaml_node *to = ear_yaml_get(&items[i], "to");
        add_feed(graph, bus, bus_named(graph, to), to);
    }
    items = ear_yaml_items(ear_yaml_get(source->body, "effects"), &count);
    for (uint32_t i = 0; i < count; i++) {
        const yaml_node *sidechain = ear_yaml_get(&items[i], "sidechain");
        add_feed(graph, bus_named(graph, sidechain), bus, sidechain);
    }
    const yaml_node *parent = ear_yaml_get(source->body, "parent");
    if (bus != 0)
        add_feed(graph, bus, parent ? bus_named(graph, parent) : 0, parent ? parent : source->name);
}

/// Walks depth first with a stack of its own, since a chain of sends may be as long as there are buses.
static definition *sort_buses(bus_graph *graph, const name_table *table) {
    reader *memory = graph->compiler->reader;
    definition *sorted = ear_reader_allocate(memory, table->count, sizeof *sorted);
    uint32_t *stack = ear_reader_allocate(memory, table->count, sizeof *stack), placed = 0;
    const char **names = (const char **)ear_reader_allocate(memory, table->count, sizeof *names);
    for (uint32_t start = 0; start < table->count; start++) {
        uint32_t depth = 0;
        for (feed step = {.target = start};; graph->first_feeds[stack[depth - 1]] = step.next) {
            definition *reached = &table->definitions[step.target];
            if (reached->progress == OPEN) {
                ear_report_cycle(graph->compiler, step.place, "buses, each feeding the next", names + reached->record,
                                 depth - reached->record);
            } else if (reached->progress == UNSEEN) {
                reached->progress = OPEN;
                reached->record = depth;
                names[depth] = reached->name->text;
                stack[depth++] = step.target;
            }
            for (; depth && !graph->first_feeds[stack[depth - 1]]; depth--) {
                table->definitions[stack[depth - 1]].progress = PLACED;
                sorted[placed++] = table->definitions[stack[depth - 1]];
            }
            if (!depth)
                break;
            step = graph->feeds[graph->first_feeds[stack[depth - 1]]];
        }
    }
    return sorted;
}

void ear_order_buses(compiler *self) {
    name_table *table = &self->names[NAME_BUS];
    bus_graph graph = {self, .first_feeds = ear_reader_allocate(self->reader, table->count, sizeof(uint32_t))};
    READER_APPEND(self->reader, graph.feeds, graph.feed_count);
    for (uint32_t i = 0; i < table->count; i++)
        add_feeds(&graph, i, &table->definitions[i]);
    table->definitions = sort_buses(&graph, table);
    for (uint32_t i = 0; i < table->count; i++)
        *ear_id_map_slot(self->reader, &table->indices, ear_id_of(table->definitions[i].name->text)) = i;
}
