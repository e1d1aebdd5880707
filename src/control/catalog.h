// Names and what they stand for, through any number of reloads.
#pragma once

#include "bank/bank.h"
#include "base/id_map.h"
#include "base/list.h"
#include "base/pool.h"

#include <earshot/bank.h>
#include <earshot/definitions.h>

enum { KIND_COUNT = EAR_KIND_CLIP + 1 };

/// The first member of whatever the engine keeps for a name. It lasts as long as the engine, so sounds of every
/// edition share one bus, one parameter and one instance count.
typedef struct named {
    pool_item item;
    ear_id id;
    const char *text;
    const void *definition; ///< Its record in the current edition, or NULL if that has none.
} named;

typedef struct event {
    named name;
    list_link sounds;
    list_link plays; ///< Those that count toward its limits, oldest first.
    uint32_t play_count;
    uint32_t posted_on; ///< 1 more than the ear_clock of `posted_at`, or 0 before its first post.
    double posted_at;
} event;

/// One bank, as this engine uses it. Each sound holds on to the edition that it started with.
typedef struct edition {
    bank_tables tables;
    const clip *clips;
    ear_bank *bank;
    uint32_t users;
    /// For each record of a kind's table, what stands for its name; NULL if it has none.
    named **names[KIND_COUNT];
    id_map long_lists; ///< For ear_edition_search().
} edition;

typedef struct catalog {
    id_map names[KIND_COUNT];
    pool pools[KIND_COUNT];
    id_map texts;
    edition *current;
} catalog;

void ear_catalog_init(ear_engine *engine);
void ear_catalog_destroy(ear_engine *engine);

/// Makes all that a bank's names need, and changes nothing that can be seen. NULL if memory runs out.
edition *ear_edition_create(ear_engine *engine, ear_bank *bank);

/// Makes it the current one, and returns the one before, if any, for the caller to release.
edition *ear_edition_adopt(ear_engine *engine, edition *next);
void ear_edition_release(ear_engine *engine, edition *self);

uint32_t ear_edition_count(const edition *self, ear_kind kind);
const bank_name *ear_edition_record(const edition *self, ear_kind kind, uint32_t index);

/// Finds an id among a switch's values or a switch container's cases, whose records both start with one. A table of
/// dialogue may have tens of thousands, so long lists are indexed.
const void *ear_edition_search(const edition *self, const void *records, uint32_t count, size_t record_size, ear_id id);

/// A copy that lasts as long as the engine, or NULL if memory runs out. Equal texts share one.
const char *ear_keep_text(ear_engine *engine, const char *text);

/// What the current edition defines by that id, or NULL.
static inline void *catalog_find(const catalog *self, ear_kind kind, ear_id id) {
    named *found = id_map_find(&self->names[kind], id);
    return found && found->definition ? found : NULL;
}

static inline void *edition_name(const edition *self, ear_kind kind, uint32_t index) {
    return index == BANK_NONE ? NULL : self->names[kind][index];
}
