// A heap of plays, least key first, that is put in order only when someone asks for the least.
#pragma once

#include "control/sound.h"

typedef struct heap_entry {
    uint64_t key;
    play *play;
} heap_entry;

/// Its owner keeps room for every play, so adding never fails.
typedef struct heap {
    heap_entry *entries;
    uint32_t count, capacity;
    heap_kind kind; ///< Which of each play's `heap_places` it keeps; HEAP_KIND_COUNT for none.
    bool ordered;
} heap;

/// Moves the entry at `index` to where its key belongs.
void ear_heap_sift(heap *self, uint32_t index);
void ear_heap_order(heap *self);

/// Takes out the entry at `index`.
void ear_heap_take(heap *self, uint32_t index);

/// Adds a play or changes its key.
static inline void heap_put(heap *self, play *item, uint64_t key) {
    uint32_t *place = &item->heap_places[self->kind];
    if (!*place)
        *place = ++self->count;
    self->entries[*place - 1] = (heap_entry){key, item};
    if (self->ordered)
        ear_heap_sift(self, *place - 1);
}

/// Accepts a play that is not in it.
static inline void heap_remove(heap *self, play *item) {
    if (item->heap_places[self->kind])
        ear_heap_take(self, item->heap_places[self->kind] - 1);
}

/// The entry with the least key, or NULL.
static inline const heap_entry *heap_least(heap *self) {
    if (!self->ordered)
        ear_heap_order(self);
    return self->count ? self->entries : NULL;
}
