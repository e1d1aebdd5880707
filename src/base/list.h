// Intrusive, circular, doubly linked lists.
#pragma once

#include <stdbool.h>
#include <stddef.h>

/// A list's head, which list_init() prepares, or an item's place in a list, which is all zeros while it is in none.
typedef struct list_link {
    struct list_link *previous, *next;
} list_link;

#define CONTAINER_OF(pointer, type, member) ((type *)(void *)((char *)(pointer)-offsetof(type, member)))

/// The body may remove `item`, and no other.
#define LIST_EACH(type, item, head, member)                                                   \
    for (type * item, *item##_next = list_item((head), (head)->next, offsetof(type, member)); \
         ((item) = item##_next) != NULL &&                                                    \
         (item##_next = list_item((head), (item)->member.next, offsetof(type, member)), true);)

#define LIST_FIRST(type, head, member) ((type *)list_item((head), (head)->next, offsetof(type, member)))

static inline void *list_item(const list_link *head, list_link *link, size_t offset) {
    return link == head ? NULL : (char *)link - offset;
}

static inline void list_init(list_link *head) {
    head->previous = head->next = head;
}

static inline bool list_is_empty(const list_link *head) {
    return head->next == head;
}

static inline bool list_is_linked(const list_link *item) {
    return item->next != NULL;
}

/// Puts `item` before `place`, which is at the end if `place` is the head. An item already in a list stays put.
static inline void list_add(list_link *place, list_link *item) {
    if (list_is_linked(item))
        return;
    item->previous = place->previous;
    item->next = place;
    place->previous->next = item;
    place->previous = item;
}

/// Accepts an item that is in no list.
static inline void list_remove(list_link *item) {
    if (!list_is_linked(item))
        return;
    item->previous->next = item->next;
    item->next->previous = item->previous;
    item->previous = item->next = NULL;
}
