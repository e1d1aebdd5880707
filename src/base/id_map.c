#include "base/id_map.h"

bool ear_id_map_reserve(id_map *self, const ear_allocator *allocator, size_t count) {
    if (count <= self->capacity / 2)
        return true;
    if (count > UINT32_MAX / 4)
        return false;
    id_map grown = {.capacity = 16, .count = self->count};
    while (grown.capacity / 2 < count)
        grown.capacity *= 2;
    grown.entries = ear_allocate(allocator, grown.capacity, sizeof *grown.entries);
    if (!grown.entries)
        return false;
    for (uint32_t i = 0; i < self->capacity; i++)
        if (self->entries[i].value)
            *id_map_probe(&grown, self->entries[i].key) = self->entries[i];
    ear_release(allocator, self->entries);
    *self = grown;
    return true;
}

bool ear_id_map_add(id_map *self, const ear_allocator *allocator, uint64_t key, void *value) {
    if (!ear_id_map_reserve(self, allocator, (size_t)self->count + 1))
        return false;
    *id_map_probe(self, key) = (id_entry){key, value};
    self->count++;
    return true;
}

void ear_id_map_remove(id_map *self, uint64_t key) {
    if (!id_map_find(self, key))
        return;
    uint32_t mask = self->capacity - 1;
    uint32_t hole = (uint32_t)(id_map_probe(self, key) - self->entries);
    // Later entries of the run move back, so that no search stops short at the hole.
    for (uint32_t at = (hole + 1) & mask; self->entries[at].value; at = (at + 1) & mask) {
        if (((at - id_map_home(self, self->entries[at].key)) & mask) >= ((at - hole) & mask)) {
            self->entries[hole] = self->entries[at];
            hole = at;
        }
    }
    self->entries[hole] = (id_entry){0};
    self->count--;
}
