#include "base/pool.h"

bool ear_pool_reserve(pool *self, uint32_t count) {
    while (self->capacity < count) {
        uint32_t index = self->capacity / POOL_CHUNK_ITEMS;
        if (!ear_reserve(self->allocator, &self->chunks, &self->chunk_capacity, index + 1, sizeof *self->chunks))
            return false;
        unsigned char *chunk = ear_allocate(self->allocator, POOL_CHUNK_ITEMS, self->item_size);
        if (!chunk)
            return false;
        self->chunks[index] = chunk;
        self->capacity += POOL_CHUNK_ITEMS;
    }
    return true;
}

void ear_pool_destroy(pool *self) {
    for (uint32_t i = 0; i < self->capacity / POOL_CHUNK_ITEMS; i++)
        ear_release(self->allocator, self->chunks[i]);
    ear_release(self->allocator, self->chunks);
}
