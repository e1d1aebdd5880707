#include "live/lists.h"

#include <stdlib.h>
#include <string.h>

static const size_t item_sizes[] = {
    [LIST_IDS] = sizeof(ear_id),
    [LIST_BUSES] = sizeof(ear_bus_info),
    [LIST_SENDS] = sizeof(ear_bus_link),
    [LIST_DUCKS] = sizeof(ear_bus_link),
    [LIST_OPTIONS] = sizeof(ear_switch_option),
    [LIST_VOICES] = sizeof(ear_voice_info),
    [LIST_EMITTERS] = sizeof(ear_emitter_info),
};

static uint32_t list(ear_engine *engine, list_kind kind, uint64_t of, void *items, uint32_t capacity) {
    switch (kind) {
    case LIST_IDS:
        return ear_list(engine, (ear_kind)of, items, capacity);
    case LIST_BUSES:
        return ear_bus_list(engine, items, capacity);
    case LIST_SENDS:
        return ear_bus_list_sends(engine, of, items, capacity);
    case LIST_DUCKS:
        return ear_bus_list_ducks(engine, of, items, capacity);
    case LIST_OPTIONS:
        return ear_switch_list_options(engine, of, items, capacity);
    case LIST_VOICES:
        return ear_voice_list(engine, 0, items, capacity);
    case LIST_EMITTERS:
        return ear_emitter_list(engine, items, capacity);
    }
    return 0;
}

void *ear_list_all(ear_engine *engine, list_kind kind, uint64_t of, uint32_t *count) {
    for (;;) {
        // The game may add more meanwhile.
        uint32_t capacity = *count + *count / 8 + 32;
        void *items = malloc(capacity * item_sizes[kind]);
        if (!items) {
            *count = 0;
            return NULL;
        }
        // Take the page faults here, and not while the engine's lock keeps the game waiting.
        memset(items, 0xff, capacity * item_sizes[kind]);
        *count = list(engine, kind, of, items, capacity);
        if (*count <= capacity)
            return items;
        free(items);
    }
}
