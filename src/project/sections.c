// The files of a project, their sections, and its settings.
#include "base/random.h"
#include "project/compiler.h"

#include <string.h>
#include <sys/stat.h>

typedef struct project_draft {
    const yaml_node *version, *schema, *include, *settings;
    const yaml_node *sections[NAME_KIND_COUNT];
} project_draft;

static const field project_fields[] = {
    {"earshot", FIELD_NODE, AT(project_draft, version), .schema = "version", .help = "The format's version."},
    {"$schema", FIELD_TEXT, AT(project_draft, schema), .help = "For editors. Earshot ignores it."},
    {"include", FIELD_NODE, AT(project_draft, include), .schema = "[text]",
     .help = "More files with the same sections. A path may have * in it."},
    {"settings", FIELD_NODE, AT(project_draft, settings), .schema = "settings", .help = "The engine's and the bank's."},
    {"parameters", FIELD_NODE, AT(project_draft, sections[NAME_PARAMETER]), .schema = "{parameter}",
     .help = "Numbers that the game sets and sounds follow."},
    {"switches", FIELD_NODE, AT(project_draft, sections[NAME_SWITCH]), .schema = "{switch}",
     .help = "Named choices that pick what plays."},
    {"attenuations", FIELD_NODE, AT(project_draft, sections[NAME_ATTENUATION]), .schema = "{attenuation}",
     .help = "How 3D sounds change with distance."},
    {"buses", FIELD_NODE, AT(project_draft, sections[NAME_BUS]), .schema = "{bus}", .help = "The submixes."},
    {"containers", FIELD_NODE, AT(project_draft, sections[NAME_CONTAINER]), .schema = "{container}",
     .help = "Containers that others use or that actions reach by name."},
    {"events", FIELD_NODE, AT(project_draft, sections[NAME_EVENT]), .schema = "{event}",
     .help = "What the game posts."},
    {"states", FIELD_NODE, AT(project_draft, sections[NAME_GROUP]), .schema = "{{state}}",
     .help = "Groups of states. One state of each group holds at a time."},
};
const field_table ear_project_fields = FIELD_TABLE(project_fields);

typedef struct settings_draft {
    bank_settings record;
    uint32_t vorbis;
    float vorbis_quality;
} settings_draft;

const char *const ear_encoding_keywords[] = {"pcm", "vorbis", NULL};
static const char *const handedness_keywords[] = {"left", "right", NULL};

static const field settings_fields[] = {
    {"max_real_voices", FIELD_INTEGER, AT(settings_draft, record.max_real_voices),
     .allowed = {NULL, 1, BANK_MAX_REAL_VOICES}, .fallback = 256, .help = "The most voices that are mixed at once."},
    {"max_virtual_voices", FIELD_INTEGER, AT(settings_draft, record.max_virtual_voices),
     .allowed = {NULL, 0, BANK_MAX_VIRTUAL_VOICES}, .fallback = 4096,
     .help = "How many more keep their place without being mixed."},
    {"steal_fade", FIELD_NUMBER, AT(settings_draft, record.steal_fade), .allowed = ANY_SECONDS, .fallback = 0.025,
     .help = "The fade of a sound that is stolen."},
    {"limiter", FIELD_BOOLEAN, AT(settings_draft, record.limiter), .fallback = 1,
     .help = "Keeps the output within full scale."},
    {"handedness", FIELD_KEYWORD, AT(settings_draft, record.right_handed), .keywords = handedness_keywords,
     .help = "With x right and y up, z is forward if left and backward if right."},
    {"encoding", FIELD_KEYWORD, AT(settings_draft, vorbis), .keywords = ear_encoding_keywords,
     .help = "How a built bank stores clips, unless a container says otherwise. pcm is lossless."},
    {"vorbis_quality", FIELD_NUMBER, AT(settings_draft, vorbis_quality), .allowed = {NULL, -1, 10}, .fallback = 6,
     .help = "As for oggenc: higher is larger and closer to the original."},
};
const field_table ear_settings_fields = FIELD_TABLE(settings_fields);

void ear_compile_settings(compiler *self) {
    settings_draft draft = {0};
    yaml_node merged = {.kind = NODE_MAPPING, .entries = self->setting_entries, .count = self->setting_entry_count};
    ear_fields_read(self->reader, &merged, "settings", &ear_settings_fields, 0, &draft);
    ADD_RECORD(self, settings, draft.record);
    self->vorbis = draft.vorbis;
    self->project->vorbis_quality = draft.vorbis_quality / 10;
}

static void gather_settings(compiler *self, const yaml_node *settings) {
    // Only known keys can be looked for among the earlier ones, or a long list of unknown ones would take minutes.
    uint32_t count = ear_read_mapping(self->reader, settings, "settings");
    yaml_node earlier = {.kind = NODE_MAPPING, .count = self->setting_entry_count};
    for (uint32_t i = 0; i < count; i++) {
        const yaml_node *key = &settings->entries[i].key;
        earlier.entries = self->setting_entries;
        const yaml_entry *same = i < COUNT_OF(settings_fields) ? ear_yaml_entry(&earlier, key->text) : NULL;
        if (same)
            ear_reader_error(self->reader, key, "%s is given twice; %s:%u has it too",
                             ear_yaml_describe(self->reader, key), same->key.file->path, same->key.line);
        else
            *(yaml_entry *)READER_APPEND(self->reader, self->setting_entries, self->setting_entry_count) =
                settings->entries[i];
    }
}

static uint32_t define_entry(compiler *self, name_kind kind, const yaml_entry *entry) {
    const char *name = entry->key.text;
    if (kind == NAME_ATTENUATION && (ear_names_match(name, "default") || ear_names_match(name, "none"))) {
        ear_reader_error(self->reader, &entry->key, "'%s' cannot name an attenuation: it is reserved", name);
        return BANK_NONE;
    }
    // A bad name is defined all the same, so that each use of it is not another error.
    ear_check_name(self, &entry->key, ear_kind_phrase(kind));
    uint32_t index = ear_look_up(self, kind, name);
    definition *earlier = index == BANK_NONE ? NULL : &self->names[kind].definitions[index];
    if (earlier && !earlier->body) {
        *earlier = (definition){.name = &entry->key, .body = &entry->value};
        return index;
    }
    // Several files may add states to one group.
    return earlier && kind == NAME_GROUP ? index : ear_define(self, kind, &entry->key, &entry->value);
}

static void define_states(compiler *self, uint32_t group, const yaml_node *states) {
    uint32_t count = ear_read_mapping(self->reader, states, "a state group");
    for (uint32_t i = 0; i < count; i++) {
        uint32_t state = define_entry(self, NAME_STATE, &states->entries[i]);
        if (state != BANK_NONE)
            self->names[NAME_STATE].definitions[state].record = group;
    }
}

static void define_sections(compiler *self, const project_draft *draft) {
    for (name_kind kind = 0; kind < NAME_KIND_COUNT; kind++) {
        const yaml_node *section = draft->sections[kind];
        uint32_t count = ear_read_mapping(self->reader, section, "a section");
        self->incomplete |= !count && !ear_yaml_is_nothing(section) && section->kind != NODE_MAPPING;
        for (uint32_t i = 0; i < count; i++) {
            uint32_t index = define_entry(self, kind, &section->entries[i]);
            if (kind == NAME_GROUP)
                define_states(self, index, &section->entries[i].value);
        }
    }
}

/// A newer file's other errors would only be noise, and so would a scene's.
static bool is_readable_project(compiler *self, const yaml_node *root) {
    const yaml_node *node = ear_yaml_get(root, "earshot");
    uint64_t version = PROJECT_FORMAT_VERSION;
    if (node)
        ear_read_integer(self->reader, node, "the format's version", (quantity){NULL, 1, UINT32_MAX}, &version);
    if (version > PROJECT_FORMAT_VERSION) {
        self->newer = true;
        return ear_reader_error(self->reader, node,
                                "this file is of format version %s, and Earshot %s reads up to version %d; it needs a "
                                "newer release",
                                node->text, ear_version(), PROJECT_FORMAT_VERSION);
    }
    const yaml_entry *steps = ear_yaml_entry(root, "steps");
    return !steps || !ear_yaml_get(root, "project") ||
           ear_reader_error(self->reader, &steps->key, "this file has 'steps', so it is a scene and not a project");
}

/// The files that are being read, each included by the one before.
typedef struct include_chain {
    const char *paths[PROJECT_MAX_INCLUDE_DEPTH];
    ear_id identities[PROJECT_MAX_INCLUDE_DEPTH];
    uint32_t count;
} include_chain;

/// Whether a file is still to be read. One that several files include is read once.
static bool is_new_file(compiler *self, const include_chain *chain, ear_id identity, const yaml_node *named_at) {
    for (uint32_t i = 0; i < chain->count; i++) {
        bool matched_itself = i + 1 == chain->count && strchr(named_at->text, '*');
        if (chain->identities[i] == identity && !matched_itself)
            ear_report_cycle(self, named_at, "includes", chain->paths + i, chain->count - i);
    }
    uint32_t *seen = ear_id_map_slot(self->reader, &self->files, identity);
    if (*seen != ID_MAP_NONE)
        return false;
    *seen = 0;
    if (chain->count < PROJECT_MAX_INCLUDE_DEPTH && self->files.count <= PROJECT_MAX_FILES)
        return true;
    self->reader->past_limit = true;
    return ear_reader_error(self->reader, named_at, "too many includes: the limit is %d files, nested %d deep",
                            PROJECT_MAX_FILES, PROJECT_MAX_INCLUDE_DEPTH);
}

static const yaml_node *read_root(compiler *self, include_chain *chain, const char *path, const yaml_node *named_at) {
    ear_touch(self->project, path, TOUCHED_YAML);
    struct stat status;
    bool exists = stat(path, &status) == 0;
    ear_id identity = exists ? scramble((uint64_t)status.st_dev) + (uint64_t)status.st_ino : ear_exact_id(path);
    if (!is_new_file(self, chain, identity, named_at))
        return NULL;
    chain->paths[chain->count] = path;
    chain->identities[chain->count] = identity;
    const yaml_node *root = NULL;
    if (exists && !S_ISREG(status.st_mode) && named_at)
        ear_reader_error(self->reader, named_at, "'%s' is not a file; for a folder, write FOLDER/*.yaml", path);
    else
        root = ear_yaml_read(self->reader, path, named_at);
    if (root && is_readable_project(self, root))
        return root;
    self->incomplete = true;
    return NULL;
}

// NOLINTNEXTLINE(misc-no-recursion): the chain's length bounds it.
static void read_file(compiler *self, include_chain *chain, const char *path, const yaml_node *named_at) {
    const yaml_node *root = read_root(self, chain, path, named_at);
    if (!root)
        return;
    *(const yaml_node **)READER_APPEND(self->reader, self->project->roots, self->project->root_count) = root;
    if (!named_at) {
        ear_define(self, NAME_BUS, ear_make_name(self, "master", root), NULL);
        ear_define(self, NAME_ATTENUATION, ear_make_name(self, "default", root), NULL);
    }
    project_draft draft = {0};
    ear_fields_read(self->reader, root, "a project", &ear_project_fields, 0, &draft);
    gather_settings(self, draft.settings);
    define_sections(self, &draft);

    uint32_t count;
    const yaml_node *includes = ear_yaml_items(draft.include, &count);
    chain->count++;
    for (uint32_t i = 0; i < count && !self->reader->past_limit && self->reader->error_count < READER_MAX_ERRORS; i++) {
        if (!ear_read_text(self->reader, &includes[i], "include"))
            continue;
        path_list files = ear_expand_path(self->reader, &self->folders, &includes[i]);
        for (uint32_t j = 0; j < files.count && !self->reader->past_limit; j++)
            read_file(self, chain, files.paths[j], &includes[i]);
        ear_reader_release((void *)files.paths);
    }
    chain->count--;
}

bool ear_read_sections(compiler *self) {
    include_chain chain = {0};
    read_file(self, &chain, self->project->path, NULL);
    return self->project->root_count && !self->reader->past_limit && !self->newer;
}
