#include "control/engine.h"

// Owners never move, and a memo goes before its owner does, so the address tells owners apart.
static uint64_t key_of(const notebook *book, memo_kind kind, ear_id id) {
    return scramble((uintptr_t)book + kind) ^ id;
}

memo *ear_memo_find(const ear_engine *engine, const notebook *book, memo_kind kind, ear_id id) {
    return book->memos ? id_map_find(&engine->memo_index, key_of(book, kind, id)) : NULL;
}

static void release_picks(ear_engine *engine, memo *self) {
    if (self->picks != self->short_picks)
        ear_release(&engine->allocator, self->picks);
}

memo *ear_memo_open(ear_engine *engine, notebook *book, memo_kind kind, ear_id id, uint32_t picks) {
    memo *self = ear_memo_find(engine, book, kind, id);
    if (!self) {
        if (!ear_id_map_reserve(&engine->memo_index, &engine->allocator, (size_t)engine->memo_index.count + 1) ||
            !(self = POOL_TAKE(&engine->memos, memo)))
            return NULL;
        self->key = key_of(book, kind, id);
        self->range = BANK_NONE;
        self->picks = self->short_picks;
        self->pick_capacity = MEMO_SHORT_HISTORY;
        self->next = book->memos;
        book->memos = self;
        (void)ear_id_map_add(&engine->memo_index, &engine->allocator, self->key, self);
    }
    if (picks > self->pick_capacity) {
        uint16_t *longer = ear_allocate(&engine->allocator, picks, sizeof *longer);
        if (!longer)
            return NULL;
        memcpy(longer, self->picks, self->pick_count * sizeof *longer);
        release_picks(engine, self);
        self->picks = longer;
        self->pick_capacity = picks;
    }
    return self;
}

void ear_memo_copy(memo *to, const memo *from) {
    if (!to || !from)
        return;
    to->cursor = from->cursor;
    to->pick_count = min_count(from->pick_count, to->pick_capacity);
    memcpy(to->picks, from->picks, to->pick_count * sizeof *to->picks);
}

void ear_notebook_clear(ear_engine *engine, notebook *book) {
    while (book->memos) {
        memo *first = book->memos;
        book->memos = first->next;
        ear_id_map_remove(&engine->memo_index, first->key);
        release_picks(engine, first);
        pool_give(&engine->memos, first);
    }
}

void ear_memos_destroy(ear_engine *engine) {
    POOL_EACH (memo, each, &engine->memos) {
        release_picks(engine, each);
    }
    ear_release(&engine->allocator, engine->memo_index.entries);
}
