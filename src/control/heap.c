#include "control/heap.h"

static inline void place(heap *self, uint32_t index, heap_entry entry) {
    self->entries[index] = entry;
    if (self->kind != HEAP_KIND_COUNT)
        entry.play->heap_places[self->kind] = index + 1;
}

static inline uint32_t sink(heap *self, uint32_t index, uint64_t key) {
    for (uint32_t child; (child = 2 * index + 1) < self->count; index = child) {
        child += child + 1 < self->count && self->entries[child + 1].key < self->entries[child].key;
        if (key <= self->entries[child].key)
            break;
        place(self, index, self->entries[child]);
    }
    return index;
}

void ear_heap_sift(heap *self, uint32_t index) {
    heap_entry moved = self->entries[index];
    uint32_t to = index;
    for (; to > 0 && moved.key < self->entries[(to - 1) / 2].key; to = (to - 1) / 2)
        place(self, to, self->entries[(to - 1) / 2]);
    if (to == index)
        to = sink(self, index, moved.key);
    if (to != index)
        place(self, to, moved);
}

void ear_heap_order(heap *self) {
    for (uint32_t index = self->count / 2; index-- > 0;) {
        heap_entry moved = self->entries[index];
        uint32_t to = sink(self, index, moved.key);
        if (to != index)
            place(self, to, moved);
    }
    self->ordered = true;
}

void ear_heap_take(heap *self, uint32_t index) {
    if (self->kind != HEAP_KIND_COUNT)
        self->entries[index].play->heap_places[self->kind] = 0;
    if (index == --self->count)
        return;
    place(self, index, self->entries[self->count]);
    if (self->ordered)
        ear_heap_sift(self, index);
}
