// Containers, named or written in place. A child's record always comes before its parent's.
#include "base/random.h"
#include "project/container_fields.h"

#include <string.h>

enum { UNSEEN, OPEN, COMPILED };

/// Where a container is written.
typedef struct container_site {
    const yaml_node *node;
    const char *name; ///< If it is a definition.
    const char *file; ///< If its path has a `*`: the match that it stands for now.
    ear_id key;
    uint32_t parent; ///< A CHILD_BIT(), or 0.
    uint32_t depth;
} container_site;

typedef struct child_list {
    child_draft *items;
    uint32_t count;
} child_list;

// NOLINTBEGIN(misc-no-recursion): containers nest, and `depth` bounds it.

static child_draft compile_site(compiler *self, container_site site);

ear_id ear_container_key(ear_id parent, uint64_t index) {
    return scramble(scramble(parent) + index) | 1;
}

static bool is_path(const compiler *self, const yaml_node *node) {
    return node->kind == NODE_SCALAR && strpbrk(node->text, ".*") &&
           ear_look_up(self, NAME_CONTAINER, node->text) == BANK_NONE;
}

static void report_cycle(compiler *self, const definition *reached, const yaml_node *at) {
    const char *members[COUNT_OF(self->open_containers)];
    uint32_t first = 0;
    for (uint32_t i = 0; i < self->open_container_count; i++) {
        members[i] = self->open_containers[i]->name->text;
        first = self->open_containers[i] == reached ? i : first;
    }
    ear_report_cycle(self, at, "containers", members + first, self->open_container_count - first);
}

static bool check_depth(compiler *self, const yaml_node *at, uint32_t depth) {
    return depth <= BANK_MAX_DEPTH ||
           ear_reader_error(self->reader, at, "containers nest too deeply: the limit is %d", BANK_MAX_DEPTH);
}

/// `at` is where it is used, and `depth` how many containers are over it there.
static uint32_t named_container(compiler *self, uint32_t index, const yaml_node *at, uint32_t depth) {
    if (index == BANK_NONE)
        return BANK_NONE;
    definition *source = &self->names[NAME_CONTAINER].definitions[index];
    if (source->progress == OPEN) {
        report_cycle(self, source, at);
    } else if (source->progress == UNSEEN && check_depth(self, at, depth + 1)) {
        source->progress = OPEN;
        self->open_containers[self->open_container_count++] = source;
        const char *name = source->name->text;
        container_site site = {.node = source->body, .name = name, .key = ear_id_of(name), .depth = depth};
        source->record = compile_site(self, site).record.container;
        self->open_container_count--;
        source->progress = COMPILED;
    }
    return source->record;
}

static void add_child(compiler *self, child_list *children, child_draft child) {
    if (child.record.container != BANK_NONE &&
        ear_within_limit(self, child.node, self->child_draft_count++, PROJECT_MAX_CHILDREN, "children of containers"))
        *(child_draft *)READER_APPEND(self->reader, children->items, children->count) = child;
}

/// Whether a container has so many children that it is bound to be refused.
static bool is_overfull(const compiler *self, const child_list *children) {
    return children->count >= BANK_MAX_EXPANSION || self->reader->past_limit;
}

static void add_listed_children(compiler *self, container_site site, const yaml_node *list, child_list *children) {
    uint32_t count;
    const yaml_node *items = ear_yaml_items(list, &count);
    ear_id parent_key = site.key;
    for (uint32_t i = 0; i < count && !is_overfull(self, children); i++) {
        const yaml_node *path = is_path(self, &items[i]) ? &items[i] : ear_yaml_get(&items[i], "clip");
        bool pattern = path && path->kind == NODE_SCALAR && strchr(path->text, '*');
        path_list files = pattern ? ear_expand_path(self->reader, &self->folders, path) : (path_list){.count = 1};
        site.node = &items[i];
        site.key = ear_container_key(parent_key, i);
        for (uint32_t j = 0; j < files.count && !is_overfull(self, children); j++) {
            site.file = pattern ? files.paths[j] : NULL;
            add_child(self, children, compile_site(self, site));
        }
        ear_reader_release((void *)files.paths);
    }
}

static void add_cases(compiler *self, container_site site, container_draft *draft, child_list *children) {
    uint32_t index = draft->record.switch_index = ear_resolve(self, NAME_SWITCH, draft->content);
    uint32_t count = ear_read_mapping(self->reader, draft->cases, "cases");
    for (uint32_t i = 0; i <= count && !is_overfull(self, children); i++) {
        const yaml_entry *entry = i < count ? &draft->cases->entries[i] : NULL;
        ear_id value = entry ? ear_switch_label(self, index, &entry->key) : 0;
        site.node = entry ? &entry->value : draft->fallback;
        if (!site.node)
            break;
        site.key = ear_container_key(draft->record.key, value);
        child_draft child = compile_site(self, site);
        child.record.value = value;
        add_child(self, children, child);
    }
}

static void settle_avoid_repeat(container_draft *draft, const child_list *children) {
    uint32_t choices = 0;
    for (uint32_t i = 0; i < children->count; i++) {
        choices += children->items[i].record.weight > 0;
        if (children->items[i].weighted && !draft->avoid_repeat_given)
            draft->record.avoid_repeat = 0;
    }
    if (draft->record.avoid_repeat >= choices)
        draft->record.avoid_repeat = choices ? choices - 1 : 0;
}

static child_list compile_children(compiler *self, container_site site, container_draft *draft) {
    bank_container *record = &draft->record;
    container_site under = {.key = site.key, .parent = CHILD_BIT(record->kind), .depth = site.depth + 1};
    child_list children = {0};
    if (record->kind == CONTAINER_USE) {
        uint32_t index = ear_resolve(self, NAME_CONTAINER, draft->content);
        uint32_t used = named_container(self, index, draft->content, under.depth);
        add_child(self, &children, (child_draft){.record.container = used, .node = draft->content});
    } else if (record->kind == CONTAINER_SWITCH) {
        add_cases(self, under, draft, &children);
    } else if (record->kind != CONTAINER_CLIP) {
        add_listed_children(self, under, draft->content, &children);
    }
    if (record->kind == CONTAINER_RANDOM)
        settle_avoid_repeat(draft, &children);
    record->by = ear_resolve(self, NAME_PARAMETER, draft->by);
    record->follow = ear_resolve(self, NAME_PARAMETER, draft->follow);
    if (record->kind == CONTAINER_BLEND)
        ear_shape_blend(self, draft, children.items, children.count);
    return children;
}

/// Works out how much lies under a container, and whether that is within the limits.
static bool measure(compiler *self, uint32_t kind, const child_list *children, container_source *whole) {
    for (uint32_t i = 0; i < children->count; i++) {
        const container_source *part = &self->project->container_sources[children->items[i].record.container];
        if (part->depth >= whole->depth)
            whole->depth = (uint16_t)(part->depth + 1);
        if (kind == CONTAINER_LAYERS || kind == CONTAINER_BLEND)
            whole->play_nodes += part->play_nodes;
        else if (part->play_nodes >= whole->play_nodes)
            whole->play_nodes = part->play_nodes + 1;
        whole->expansion += part->expansion;
        if (whole->play_nodes > BANK_MAX_PLAY_NODES)
            return ear_reader_error(self->reader, whole->node,
                                    "this plays too many containers at once: the limit is %d", BANK_MAX_PLAY_NODES);
        if (whole->expansion > BANK_MAX_EXPANSION)
            return ear_reader_error(self->reader, whole->node,
                                    "this expands to too many containers: the limit is %d, counting each use of one",
                                    BANK_MAX_EXPANSION);
    }
    return check_depth(self, whole->node, whole->depth);
}

static uint32_t clip_of(compiler *self, container_site site, const yaml_node *path) {
    if (!path)
        return BANK_NONE;
    if (site.file || !strchr(path->text, '*'))
        return ear_clip_at(self, site.file ? site.file : ear_yaml_path(self->reader, path), path);
    ear_reader_error(self->reader, path, "%s stands for several files, so it belongs in a list, as in random: [%s]",
                     ear_yaml_describe(self->reader, path), path->text);
    return BANK_NONE;
}

static uint32_t add_container(compiler *self, container_site site, container_draft *draft) {
    bank_container *record = &draft->record;
    record->key = site.key;
    record->name = site.name ? ear_add_name(self, site.name) : (bank_name){0};
    record->curves = ear_compile_curves(self, draft->curves, ON_CONTAINER);
    record->sends = ear_compile_sends(self, draft->sends, ON_CONTAINER);
    record->attenuation = ear_attenuation_of(self, draft->attenuation);
    child_list children = compile_children(self, site, draft);
    container_source source = {site.node, draft->storage, 1, 1, 1};
    bool good = measure(self, record->kind, &children, &source) &&
                ear_within_limit(self, site.node, self->containers_count, PROJECT_MAX_CONTAINERS, "containers") &&
                (record->kind != CONTAINER_CLIP || record->clip != BANK_NONE);
    record->children = (bank_span){self->children_count, children.count};
    for (uint32_t i = 0; good && i < children.count; i++) {
        ADD_RECORD(self, children, children.items[i].record);
        ADD_BESIDE(self, children, child_nodes, children.items[i].node);
    }
    ear_reader_release(children.items);
    if (!good)
        return BANK_NONE;
    if (draft->loop_frames)
        *(loop_request *)READER_APPEND(self->reader, self->loop_requests, self->loop_request_count) =
            (loop_request){self->containers_count, draft->loop_frames};
    ADD_RECORD(self, containers, *record);
    ADD_BESIDE(self, containers, container_sources, source);
    return self->containers_count - 1;
}

/// A path written alone. Nothing tells its uses apart, so they share a record.
static uint32_t bare_clip(compiler *self, container_site site, container_draft *draft) {
    uint32_t index = draft->record.clip;
    if (index == BANK_NONE)
        return BANK_NONE;
    if (self->project->clip_files[index].bare_container == BANK_NONE) {
        site.key = ear_container_key(self->clips[index].name.id, 0);
        self->project->clip_files[index].bare_container = add_container(self, site, draft);
    }
    return self->project->clip_files[index].bare_container;
}

/// Gives a bank_container_kind, or -1 after an error.
static int kind_at(compiler *self, const yaml_node *node) {
    if (node->kind == NODE_SCALAR && node->count)
        return is_path(self, node) ? CONTAINER_CLIP : CONTAINER_USE;
    if (node->kind == NODE_MAPPING)
        return ear_read_choice(self->reader, node, "a container", ear_container_keys);
    ear_reader_error(self->reader, node, "a container must be a clip's path, a container's name or a mapping, not %s%s",
                     ear_yaml_describe(self->reader, node),
                     node->kind == NODE_LIST ? "; say how they play, as in {random: [...]} or {layers: [...]}" : "");
    return -1;
}

static child_draft compile_site(compiler *self, container_site site) {
    const yaml_node *node = site.node;
    container_draft draft = {.child = {.record.container = BANK_NONE, .node = node}};
    int kind = self->reader->past_limit ? -1 : kind_at(self, node);
    if (kind < 0 || !check_depth(self, node, site.depth + 1))
        return draft.child;
    bool bare = node->kind == NODE_SCALAR;
    draft.record.kind = (uint32_t)kind;
    draft.content = bare ? node : NULL;
    ear_read_container(self, bare ? NULL : node, site.parent, &draft);
    if (kind == CONTAINER_CLIP)
        draft.record.clip = clip_of(self, site, draft.content);
    if (!bare || site.name)
        draft.child.record.container = add_container(self, site, &draft);
    else if (kind == CONTAINER_CLIP)
        draft.child.record.container = bare_clip(self, site, &draft);
    else
        draft.child.record.container = named_container(self, ear_resolve(self, NAME_CONTAINER, node), node, site.depth);
    return draft.child;
}

// NOLINTEND(misc-no-recursion)

uint32_t ear_container_at(compiler *self, const yaml_node *node, ear_id key) {
    return compile_site(self, (container_site){.node = node, .key = key}).record.container;
}

void ear_compile_containers(compiler *self) {
    for (uint32_t i = 0; i < self->names[NAME_CONTAINER].count; i++)
        named_container(self, i, self->names[NAME_CONTAINER].definitions[i].name, 0);
}
