#include "mixer/timers.h"

static void put(timers *self, uint32_t place, timer entry) {
    self->heap[place] = entry;
    self->places[entry.id] = place;
}

// Ids settle ties, so that the order does not depend on what else is in the heap, which depends on block sizes.
static inline int is_sooner(timer a, timer b) {
    return (a.due < b.due) | ((a.due == b.due) & (a.id < b.id));
}

static void rise(timers *self, uint32_t place, timer entry) {
    for (; place > 1 && is_sooner(entry, self->heap[place / 2]); place /= 2)
        put(self, place, self->heap[place / 2]);
    put(self, place, entry);
}

void ear_timers_set(timers *self, uint32_t id, uint64_t due) {
    uint32_t place = self->places[id];
    if (!place || due < self->heap[place].due)
        rise(self, place ? place : ++self->count, (timer){due, id});
}

timer ear_timers_pop(timers *self) {
    timer first = self->heap[1], last = self->heap[self->count--];
    // The hole sinks all the way, with no branch to mispredict; the last entry seldom rises far from there.
    uint32_t place = 1;
    while (2 * place <= self->count) {
        uint32_t child = 2 * place;
        child += (child < self->count) & is_sooner(self->heap[child + 1], self->heap[child]);
        put(self, place, self->heap[child]);
        place = child;
    }
    rise(self, place, last);
    self->places[first.id] = 0;
    return first;
}
