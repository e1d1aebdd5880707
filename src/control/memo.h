// What an emitter, a play or the engine remembers about a container, an event or a switch.
#pragma once

#include "base/pool.h"

enum { MEMO_SHORT_HISTORY = 12 };

typedef enum memo_kind { MEMO_CONTAINER, MEMO_COOLDOWN, MEMO_SWITCH_RANGE } memo_kind;

/// Where a sequence has got to.
typedef struct sequence_cursor {
    uint64_t shuffle; ///< Fixes the order of a shuffled pass; 0 before the first.
    uint32_t step;
} sequence_cursor;

typedef struct memo {
    pool_item item;
    struct memo *next;
    uint64_t key;
    double posted_at;
    sequence_cursor cursor;
    uint32_t range;
    uint32_t pick_count, pick_capacity;
    uint16_t *picks; ///< A random container's last picks, the newest first.
    uint16_t short_picks[MEMO_SHORT_HISTORY];
} memo;

/// One owner's memos. All zeros is empty.
typedef struct notebook {
    memo *memos;
} notebook;

memo *ear_memo_find(const ear_engine *engine, const notebook *book, memo_kind kind, ear_id id);

/// Finds the memo or starts it, with room for `picks` picks. NULL if memory runs out.
memo *ear_memo_open(ear_engine *engine, notebook *book, memo_kind kind, ear_id id, uint32_t picks);

/// Copies a container's history and cursor. NULL is a memo that has just been started.
void ear_memo_copy(memo *to, const memo *from);

void ear_notebook_clear(ear_engine *engine, notebook *book);
void ear_memos_destroy(ear_engine *engine);
