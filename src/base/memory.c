#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

void *ear_allocate(const ear_allocator *allocator, size_t count, size_t item_size) {
    size_t size;
    if (__builtin_mul_overflow(count, item_size, &size) || size > SIZE_MAX / 2)
        return NULL;
    // Even an empty block starts within the real one, or a leak checker would see no pointer to it.
    size_t padded = (size ? size : 1) + MEMORY_ALIGNMENT;
    // calloc leaves a large block's pages untouched, so a pool costs only as much memory as has ever been in use.
    unsigned char *raw = allocator->allocate ? allocator->allocate(allocator->user, padded) : calloc(1, padded);
    if (!raw)
        return NULL;
    // The byte before the aligned block says how far back the real one starts.
    size_t shift = MEMORY_ALIGNMENT - (uintptr_t)raw % MEMORY_ALIGNMENT;
    raw[shift - 1] = (unsigned char)shift;
    return allocator->allocate ? memset(raw + shift, 0, size) : raw + shift;
}

void ear_release(const ear_allocator *allocator, void *memory) {
    if (!memory)
        return;
    unsigned char *aligned = memory;
    unsigned char *raw = aligned - aligned[-1];
    if (!allocator->allocate)
        free(raw);
    else if (allocator->release)
        allocator->release(allocator->user, raw);
}

bool ear_reserve(const ear_allocator *allocator, void *items_address, uint32_t *capacity, size_t count,
                 size_t item_size) {
    if (count <= *capacity)
        return true;
    if (count > UINT32_MAX / 2)
        return false;
    size_t doubled = *capacity ? (size_t)*capacity * 2 : 8;
    size_t wanted = count > doubled ? count : doubled;
    void *grown = ear_allocate(allocator, wanted, item_size);
    if (!grown)
        return false;
    void *old;
    memcpy(&old, items_address, sizeof old);
    if (old)
        memcpy(grown, old, *capacity * item_size);
    ear_release(allocator, old);
    memcpy(items_address, &grown, sizeof grown);
    *capacity = (uint32_t)wanted;
    return true;
}
