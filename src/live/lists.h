// The engine's lists, whole.
#pragma once

#include <earshot/earshot.h>

typedef enum list_kind {
    LIST_IDS,      ///< ear_id, of a kind.
    LIST_BUSES,    ///< ear_bus_info.
    LIST_SENDS,    ///< ear_bus_link, of a bus.
    LIST_DUCKS,    ///< ear_bus_link, of a bus.
    LIST_OPTIONS,  ///< ear_switch_option, of a switch.
    LIST_VOICES,   ///< ear_voice_info.
    LIST_EMITTERS, ///< ear_emitter_info.
} list_kind;

/// Gives the items, for the caller to free(). `*count` goes in as a guess, which saves asking the engine twice if it is
/// high enough. If memory runs out the list is empty.
void *ear_list_all(ear_engine *engine, list_kind kind, uint64_t of, uint32_t *count);
