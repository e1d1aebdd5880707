// A hash table from 64-bit keys to pointers. All zeros is an empty one.
#pragma once

#include "base/memory.h"

typedef struct id_entry {
    uint64_t key;
    void *value; ///< NULL in an empty entry.
} id_entry;

typedef struct id_map {
    id_entry *entries;
    uint32_t capacity, count;
} id_map;

/// Makes room for `count` entries in all.
bool ear_id_map_reserve(id_map *self, const ear_allocator *allocator, size_t count);

/// Adds a key that is not there yet, with a value that is not NULL.
bool ear_id_map_add(id_map *self, const ear_allocator *allocator, uint64_t key, void *value);
void ear_id_map_remove(id_map *self, uint64_t key);

static inline uint32_t id_map_home(const id_map *self, uint64_t key) {
    return (uint32_t)((key * UINT64_C(0x9e3779b97f4a7c15)) >> 32) & (self->capacity - 1);
}

/// The key's entry, or the empty one where it would go. The map must have some capacity.
static inline id_entry *id_map_probe(const id_map *self, uint64_t key) {
    uint32_t at = id_map_home(self, key);
    while (self->entries[at].key != key && self->entries[at].value)
        at = (at + 1) & (self->capacity - 1);
    return &self->entries[at];
}

static inline void *id_map_find(const id_map *self, uint64_t key) {
    return self->count ? id_map_probe(self, key)->value : NULL;
}
