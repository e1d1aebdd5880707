#include "base/pool.h"

bool ear_pool_reserve(pool *self, uint32_t count) {
    while (self->capacity < count) {
        // The first reservation is one block, because a large block's pages cost no memory until they are used.
        uint32_t index = self->capacity / POOL_CHUNK_ITEMS, added = index ? 1 : (count - 1) / POOL_CHUNK_ITEMS + 1;
        if (!ear_reserve(self->allocator, &self->chunks, &self->chunk_capacity, index + added, sizeof *self->chunks))
            return false;
        unsigned char *block = ear_allocate(self->allocator, added, POOL_CHUNK_ITEMS * self->item_size);
        if (!block)
            return false;
        for (size_t i = 0; i < added; i++)
            self->chunks[index + i] = block + i * POOL_CHUNK_ITEMS * self->item_size;
        self->first_block_chunks = index ? self->first_block_chunks : added;
        self->capacity += added * POOL_CHUNK_ITEMS;
    }
    return true;
}

void ear_pool_destroy(pool *self) {
    for (uint32_t i = 0; i < self->capacity / POOL_CHUNK_ITEMS; i += i ? 1 : self->first_block_chunks)
        ear_release(self->allocator, self->chunks[i]);
    ear_release(self->allocator, self->chunks);
}
