// The reader's memory, and the maps that live in it.
#include "yaml/reader.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SHARED_BLOCK_SIZE = 64 << 10 };

/// What one malloc gave: `size` bytes follow.
typedef struct reader_block {
    struct reader_block *next, **link;
    size_t size, padding;
} reader_block;

typedef struct reader_cleanup {
    struct reader_cleanup *next;
    void (*run)(void *user);
    void *user;
} reader_cleanup;

typedef struct id_map_slot {
    uint32_t id_halves[2];
    uint32_t index;
} id_map_slot;

ear_result ear_reader_run(reader *self, void (*work)(void *user), void *user) {
    jmp_buf escape, *outer = self->escape;
    self->escape = &escape;
    if (setjmp(escape)) {
        self->escape = outer;
        return EAR_OUT_OF_MEMORY;
    }
    work(user);
    self->escape = outer;
    return self->error_count ? EAR_BAD_DATA : EAR_OK;
}

void ear_reader_out_of_memory(reader *self) {
    if (!self->escape)
        abort();
    longjmp(*self->escape, 1);
}

void ear_reader_clear(reader *self) {
    for (const reader_cleanup *cleanup = self->cleanups; cleanup; cleanup = cleanup->next)
        cleanup->run(cleanup->user);
    while (self->blocks) {
        reader_block *block = self->blocks;
        self->blocks = block->next;
        free(block);
    }
    *self = (reader){0};
}

void ear_reader_defer(reader *self, void (*cleanup)(void *user), void *user) {
    reader_cleanup *added = ear_reader_allocate(self, 1, sizeof *added);
    *added = (reader_cleanup){self->cleanups, cleanup, user};
    self->cleanups = added;
}

static size_t size_of(reader *self, size_t count, size_t item_size) {
    if (item_size && count > SIZE_MAX / 4 / item_size)
        ear_reader_out_of_memory(self);
    return count * item_size;
}

/// Points a block's neighbours at it, when it is new or has moved.
static void *link_block(reader_block *block) {
    *block->link = block;
    if (block->next)
        block->next->link = &block->next;
    return block + 1;
}

static void *add_block(reader *self, size_t size) {
    reader_block *block = calloc(1, sizeof *block + size);
    if (!block)
        ear_reader_out_of_memory(self);
    *block = (reader_block){.next = self->blocks, .link = &self->blocks, .size = size};
    return link_block(block);
}

void ear_reader_release(void *items) {
    if (!items)
        return;
    reader_block *block = (reader_block *)items - 1;
    *block->link = block->next;
    if (block->next)
        block->next->link = block->link;
    free(block);
}

void *ear_reader_allocate(reader *self, size_t count, size_t item_size) {
    size_t size = (size_of(self, count, item_size) + 7) & ~(size_t)7;
    if (size > SHARED_BLOCK_SIZE / 8)
        return add_block(self, size);
    if (size >= self->free_size) {
        self->free_start = add_block(self, SHARED_BLOCK_SIZE);
        self->free_size = SHARED_BLOCK_SIZE;
    }
    void *memory = self->free_start;
    self->free_start += size;
    self->free_size -= size;
    return memory;
}

char *ear_reader_copy(reader *self, const char *text, size_t length) {
    return memcpy(ear_reader_allocate(self, length + 1, 1), text, length);
}

char *ear_reader_format(reader *self, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    size_t size = length > 0 ? (size_t)length + 1 : 1;
    char *text = ear_reader_allocate(self, size, 1);
    va_start(arguments, format);
    (void)vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

void *ear_reader_extend(reader *self, void *items_address, uint32_t *count, size_t extra, size_t item_size) {
    if (extra >= UINT32_MAX - *count)
        ear_reader_out_of_memory(self);
    char *items;
    memcpy((void *)&items, items_address, sizeof items);
    size_t used = *count * item_size, needed = size_of(self, *count + extra, item_size);
    if (!items) {
        items = add_block(self, needed);
    } else if (needed > ((reader_block *)(void *)items)[-1].size) {
        size_t size = needed + needed / 2;
        reader_block *block = realloc(items - sizeof *block, sizeof *block + size);
        if (!block)
            ear_reader_out_of_memory(self);
        block->size = size;
        items = link_block(block);
    }
    memcpy(items_address, (void *)&items, sizeof items);
    *count += (uint32_t)extra;
    return memset(items + used, 0, needed - used);
}

/// The slot that holds `id`, or the empty one where it would go.
static id_map_slot *probe(const id_map *map, ear_id id) {
    for (uint32_t i = (uint32_t)((id * UINT64_C(0x9e3779b97f4a7c15)) >> 32);; i++) {
        id_map_slot *slot = &map->slots[i & (map->capacity - 1)];
        if (slot->index == ID_MAP_NONE || memcmp(slot->id_halves, &id, sizeof id) == 0)
            return slot;
    }
}

uint32_t ear_id_map_find(const id_map *map, ear_id id) {
    return map->capacity ? probe(map, id)->index : ID_MAP_NONE;
}

static void grow_map(reader *self, id_map *map) {
    id_map grown = {.capacity = map->capacity ? map->capacity * 2 : 16, .count = map->count};
    size_t size = size_of(self, grown.capacity, sizeof(id_map_slot));
    grown.slots = memset(add_block(self, size), 0xff, size);
    for (uint32_t i = 0; i < map->capacity; i++) {
        ear_id id;
        memcpy(&id, map->slots[i].id_halves, sizeof id);
        if (map->slots[i].index != ID_MAP_NONE)
            *probe(&grown, id) = map->slots[i];
    }
    ear_reader_release(map->slots);
    *map = grown;
}

uint32_t *ear_id_map_slot(reader *self, id_map *map, ear_id id) {
    if (map->count >= map->capacity / 4 * 3)
        grow_map(self, map);
    id_map_slot *slot = probe(map, id);
    if (slot->index == ID_MAP_NONE) {
        memcpy(slot->id_halves, &id, sizeof id);
        map->count++;
    }
    return &slot->index;
}

void ear_id_map_clear(id_map *map) {
    ear_reader_release(map->slots);
    *map = (id_map){0};
}
