#include "control/engine.h"

#define KIND(table, record, state) \
    { offsetof(bank_tables, table), offsetof(bank_tables, table##_count), sizeof(record), sizeof(state) }

static const struct {
    size_t records, count, record_size, state_size;
} kinds[KIND_COUNT] = {
    [EAR_KIND_EVENT] = KIND(events, bank_event, event),
    [EAR_KIND_BUS] = KIND(buses, bank_bus, bus),
    [EAR_KIND_PARAMETER] = KIND(parameters, bank_parameter, variable),
    [EAR_KIND_SWITCH] = KIND(switches, bank_switch, variable),
    [EAR_KIND_SWITCH_VALUE] = KIND(labels, bank_name, named),
    [EAR_KIND_STATE] = KIND(states, bank_state, named),
    [EAR_KIND_STATE_GROUP] = KIND(groups, bank_name, state_group),
    [EAR_KIND_EFFECT_PROPERTY] = KIND(properties, bank_property, effect_property),
    [EAR_KIND_ATTENUATION] = KIND(attenuations, bank_attenuation, named),
    [EAR_KIND_CONTAINER] = KIND(containers, bank_container, named),
    [EAR_KIND_CLIP] = KIND(clips, bank_clip, named),
};

uint32_t ear_edition_count(const edition *self, ear_kind kind) {
    uint32_t count;
    memcpy(&count, (const char *)&self->tables + kinds[kind].count, sizeof count);
    return count;
}

const bank_name *ear_edition_record(const edition *self, ear_kind kind, uint32_t index) {
    const char *records;
    memcpy(&records, (const char *)&self->tables + kinds[kind].records, sizeof records);
    return (const void *)(records + index * kinds[kind].record_size);
}

void ear_catalog_init(ear_engine *engine) {
    for (ear_kind kind = 0; (int)kind < KIND_COUNT; kind++)
        engine->catalog.pools[kind] = (pool){.allocator = &engine->allocator, .item_size = kinds[kind].state_size};
}

void ear_catalog_destroy(ear_engine *engine) {
    catalog *self = &engine->catalog;
    ear_edition_release(engine, self->current);
    for (ear_kind kind = 0; (int)kind < KIND_COUNT; kind++) {
        ear_release(&engine->allocator, self->names[kind].entries);
        ear_pool_destroy(&self->pools[kind]);
    }
    for (uint32_t i = 0; i < self->texts.capacity; i++)
        ear_release(&engine->allocator, self->texts.entries[i].value);
    ear_release(&engine->allocator, self->texts.entries);
}

const char *ear_keep_text(ear_engine *engine, const char *text) {
    id_map *texts = &engine->catalog.texts;
    // Ids ignore letter case, so other spellings take the keys that follow.
    uint64_t key = ear_id_of(text);
    for (const char *kept; (kept = id_map_find(texts, key)) != NULL; key++)
        if (strcmp(kept, text) == 0)
            return kept;
    size_t size = strlen(text) + 1;
    char *copy = ear_allocate(&engine->allocator, size, 1);
    if (copy && ear_id_map_add(texts, &engine->allocator, key, copy))
        return memcpy(copy, text, size);
    ear_release(&engine->allocator, copy);
    return NULL;
}

static named *keep_name(ear_engine *engine, ear_kind kind, ear_id id, const char *text) {
    catalog *self = &engine->catalog;
    named *kept = id_map_find(&self->names[kind], id);
    if (!kept || strcmp(kept->text, text) != 0) {
        if (!(text = ear_keep_text(engine, text)))
            return NULL;
        if (!kept) {
            if (!(kept = pool_take(&self->pools[kind], kinds[kind].state_size)))
                return NULL;
            kept->id = id;
            (void)ear_id_map_add(&self->names[kind], &engine->allocator, id, kept); // The caller reserved room.
            if (kind == EAR_KIND_EVENT) {
                list_init(&((event *)kept)->sounds);
                list_init(&((event *)kept)->plays);
            }
        }
        kept->text = text;
    }
    return kept;
}

static bool keep_names(ear_engine *engine, edition *self, ear_kind kind) {
    uint32_t count = ear_edition_count(self, kind), unknown = 0;
    id_map *names = &engine->catalog.names[kind];
    for (uint32_t i = 0; i < count; i++)
        unknown += ear_edition_record(self, kind, i)->id && !id_map_find(names, ear_edition_record(self, kind, i)->id);
    self->names[kind] = ear_allocate(&engine->allocator, count, sizeof(named *));
    if (!self->names[kind] || !ear_id_map_reserve(names, &engine->allocator, (size_t)names->count + unknown))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        const bank_name *name = ear_edition_record(self, kind, i);
        if (name->id && !(self->names[kind][i] = keep_name(engine, kind, name->id, self->tables.text + name->text)))
            return false;
    }
    return true;
}

enum { LONG_LIST = 16 };

static ear_id id_at(const void *records, size_t offset) {
    return *(const ear_id *)(const void *)((const char *)records + offset);
}

static uint64_t list_key(const void *records, uint32_t count, ear_id id) {
    return scramble((uintptr_t)records + scramble(count)) ^ id;
}

const void *ear_edition_search(const edition *self, const void *records, uint32_t count, size_t record_size,
                               ear_id id) {
    if (count > LONG_LIST && self->long_lists.count)
        return id_map_find(&self->long_lists, list_key(records, count, id));
    for (size_t at = 0; at < count * record_size; at += record_size)
        if (id_at(records, at) == id)
            return (const char *)records + at;
    return NULL;
}

static bool index_list(ear_engine *engine, edition *self, const void *records, uint32_t count, size_t record_size) {
    for (size_t at = 0; count > LONG_LIST && at < count * record_size; at += record_size) {
        uint64_t key = list_key(records, count, id_at(records, at));
        if (!id_map_find(&self->long_lists, key) &&
            !ear_id_map_add(&self->long_lists, &engine->allocator, key, (char *)records + at))
            return false;
    }
    return true;
}

static bool index_lists(ear_engine *engine, edition *self) {
    const bank_tables *tables = &self->tables;
    // Only a made-up bank has lists that overlap, and indexing those could take any amount of memory.
    uint64_t total = 0;
    for (uint32_t i = 0; i < tables->switches_count; i++)
        total += tables->switches[i].values.count;
    for (uint32_t i = 0; i < tables->containers_count; i++)
        total += tables->containers[i].kind == CONTAINER_SWITCH ? tables->containers[i].children.count : 0;
    if (total > (uint64_t)tables->labels_count + tables->children_count)
        return true;
    bool indexed = true;
    for (const bank_switch *each = tables->switches; each != tables->switches + tables->switches_count; each++)
        indexed = indexed &&
                  index_list(engine, self, tables->labels + each->values.first, each->values.count, sizeof(bank_name));
    for (const bank_container *each = tables->containers; each != tables->containers + tables->containers_count; each++)
        if (each->kind == CONTAINER_SWITCH)
            indexed = indexed &&
                      index_list(engine, self, children_of(tables, each), each->children.count, sizeof(bank_child));
    return indexed;
}

edition *ear_edition_create(ear_engine *engine, ear_bank *bank) {
    edition *self = ear_allocate(&engine->allocator, 1, sizeof *self);
    if (!self)
        return NULL;
    ear_bank_retain(bank);
    *self = (edition){.tables = *ear_bank_tables(bank), .clips = ear_bank_clips(bank), .bank = bank, .users = 1};
    bool made = index_lists(engine, self);
    for (ear_kind kind = 0; made && (int)kind < KIND_COUNT; kind++)
        made = keep_names(engine, self, kind);
    if (made)
        return self;
    ear_edition_release(engine, self);
    return NULL;
}

static void define_names(const edition *self, bool defined) {
    for (ear_kind kind = 0; (int)kind < KIND_COUNT; kind++)
        for (uint32_t i = 0; i < ear_edition_count(self, kind); i++)
            if (self->names[kind][i])
                self->names[kind][i]->definition = defined ? ear_edition_record(self, kind, i) : NULL;
}

edition *ear_edition_adopt(ear_engine *engine, edition *next) {
    edition *before = engine->catalog.current;
    if (before)
        define_names(before, false);
    define_names(next, true);
    engine->catalog.current = next;
    return before;
}

void ear_edition_release(ear_engine *engine, edition *self) {
    if (!self || --self->users)
        return;
    for (ear_kind kind = 0; (int)kind < KIND_COUNT; kind++)
        ear_release(&engine->allocator, self->names[kind]);
    ear_release(&engine->allocator, self->long_lists.entries);
    ear_bank_close(self->bank);
    ear_release(&engine->allocator, self);
}
