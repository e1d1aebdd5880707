#include "live/journal.h"

void ear_journal_add(void *user, const ear_trace *trace) {
    if (trace->kind != EAR_TRACE_POSTED && trace->kind != EAR_TRACE_FINISHED && trace->kind != EAR_TRACE_STOPPING &&
        trace->kind != EAR_TRACE_PLAY_DROPPED)
        return;
    journal *self = user;
    lock_acquire(&self->lock);
    self->entries[self->count++ % JOURNAL_CAPACITY] =
        (journal_entry){trace->frame, trace->event, trace->sound, trace->emitter, trace->kind, trace->reason};
    lock_release(&self->lock);
}

uint32_t ear_journal_read(journal *self, uint64_t *next, journal_entry *entries, uint32_t capacity) {
    lock_acquire(&self->lock);
    uint64_t oldest = self->count > JOURNAL_CAPACITY ? self->count - JOURNAL_CAPACITY : 0;
    if (*next < oldest || *next > self->count)
        *next = oldest;
    uint32_t count = 0;
    while (count < capacity && *next < self->count)
        entries[count++] = self->entries[(*next)++ % JOURNAL_CAPACITY];
    lock_release(&self->lock);
    return count;
}
