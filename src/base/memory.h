// Allocation through the game's hooks.
#pragma once

#include <earshot/base.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum { MEMORY_ALIGNMENT = 64 };

/// Zeroed memory for `count` items, aligned to MEMORY_ALIGNMENT, or NULL if there is none or the size overflows.
void *ear_allocate(const ear_allocator *allocator, size_t count, size_t item_size);

/// Accepts NULL. `allocator` may lie inside the memory.
void ear_release(const ear_allocator *allocator, void *memory);

/// Grows the array that `items_address` points to, if it must, to hold `count` items; new items are zero. On failure
/// the array is as it was.
bool ear_reserve(const ear_allocator *allocator, void *items_address, uint32_t *capacity, size_t count,
                 size_t item_size);
