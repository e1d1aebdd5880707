// The latest decisions about posts. The game's calls add to it, so it is a fixed ring that never waits for a reader.
#pragma once

#include "base/thread.h"

#include <earshot/inspect.h>

enum { JOURNAL_CAPACITY = 8192 };

typedef struct journal_entry {
    uint64_t frame;
    ear_id event;
    ear_sound sound;
    ear_emitter emitter;
    ear_trace_kind kind;
    ear_end_reason reason;
} journal_entry;

/// All zeros is empty.
typedef struct journal {
    lock lock;
    uint64_t count; ///< Of all the entries ever added.
    journal_entry entries[JOURNAL_CAPACITY];
} journal;

/// An observer's `trace`, whose `user` is the journal.
void ear_journal_add(void *user, const ear_trace *trace);

/// Copies up to `capacity` entries from number `*next`, or from the oldest that is left, and moves `*next` past them.
uint32_t ear_journal_read(journal *self, uint64_t *next, journal_entry *entries, uint32_t capacity);
