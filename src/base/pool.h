// Pools of equal items that never move, each with a slot and a generation for handles.
#pragma once

#include "base/memory.h"

#include <string.h>

enum { POOL_CHUNK_ITEMS = 128 };

/// The first member of every item. A live item's generation is odd, so no handle of all zeros matches one.
typedef struct pool_item {
    uint32_t slot, generation;
} pool_item;

typedef struct pool_spare {
    pool_item item;
    struct pool_spare *next;
} pool_spare;

/// Set `allocator` and `item_size`, and leave the rest zero.
typedef struct pool {
    const ear_allocator *allocator;
    size_t item_size;
    unsigned char **chunks;
    pool_spare *spares;
    uint32_t chunk_capacity, first_block_chunks;
    uint32_t capacity, live_count;
    uint32_t used; ///< Slots from here on have never been touched, so their pages need not be in memory.
} pool;

bool ear_pool_reserve(pool *self, uint32_t count);
void ear_pool_destroy(pool *self);

static inline void *pool_slot(const pool *self, uint32_t slot) {
    return self->chunks[slot / POOL_CHUNK_ITEMS] + slot % POOL_CHUNK_ITEMS * self->item_size;
}

#define POOL_TAKE(self, type) ((type *)pool_take((self), sizeof(type)))

/// An item that is all zeros after its pool_item, or NULL if memory runs out.
static inline void *pool_take(pool *self, size_t size) {
    pool_spare *taken = self->spares;
    pool_item item = {self->used, 1};
    if (taken) {
        self->spares = taken->next;
        // Items are taken in bursts, and seldom still in the nearest cache.
#pragma GCC unroll 16
        for (size_t at = 0; at < size; at += MEMORY_ALIGNMENT)
            __builtin_prefetch((char *)(self->spares ? self->spares : taken) + at, 1);
        item = (pool_item){taken->item.slot, taken->item.generation + 1};
    } else if (self->used < self->capacity || ear_pool_reserve(self, self->used + 1)) {
        taken = pool_slot(self, self->used++);
    } else {
        return NULL;
    }
    self->live_count++;
    // In pieces, because compilers make one long memset a string instruction that is slow to start.
    unsigned char *bytes = (unsigned char *)taken;
#pragma GCC unroll 16
    for (size_t at = 0; at < size; at += 64)
        memset(bytes + at, 0, size - at < 64 ? size - at : 64);
    memcpy(bytes, &item, sizeof item);
    return taken;
}

static inline void pool_give(pool *self, void *item) {
    pool_spare spare;
    memcpy(&spare.item, item, sizeof spare.item);
    spare.item.generation++;
    spare.next = self->spares;
    self->spares = memcpy(item, &spare, sizeof spare);
    self->live_count--;
}

/// The live item in a slot, or NULL.
static inline void *pool_at(const pool *self, uint32_t slot) {
    if (slot >= self->used)
        return NULL;
    void *item = pool_slot(self, slot);
    return ((pool_item *)item)->generation & 1 ? item : NULL;
}

/// The item that a handle names, or NULL if it is null or stale.
static inline void *pool_find(const pool *self, uint32_t slot, uint32_t generation) {
    pool_item *item = pool_at(self, slot);
    return item && item->generation == generation ? item : NULL;
}

/// Visits the live items in order of slot. The body may give any item back.
#define POOL_EACH(type, item, self)                                           \
    for (uint32_t item##_slot = 0; item##_slot < (self)->used; item##_slot++) \
        for (type *item = pool_at((self), item##_slot); (item) != NULL; (item) = NULL)
