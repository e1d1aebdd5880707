// The names in a scene: its own sounds, emitters and listeners, and the project's.
#include "base/memory.h"
#include "scene/reading.h"

#include <earshot/project.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const handle_words[] = {
    [EAR_SCOPE_GLOBAL] = "emitter or sound", [EAR_SCOPE_EMITTER] = "emitter", [EAR_SCOPE_SOUND] = "sound"};

static const char *const kind_words[] = {
    [EAR_KIND_EVENT] = "event",
    [EAR_KIND_BUS] = "bus",
    [EAR_KIND_PARAMETER] = "parameter",
    [EAR_KIND_SWITCH] = "switch",
    [EAR_KIND_SWITCH_VALUE] = "switch value",
    [EAR_KIND_STATE] = "state",
    [EAR_KIND_STATE_GROUP] = "state group",
    [EAR_KIND_EFFECT_PROPERTY] = "effect property",
    [EAR_KIND_ATTENUATION] = "attenuation",
    [EAR_KIND_CONTAINER] = "container",
};

static const char *with_article(scene_reading *self, const char *word) {
    return ear_reader_format(self->yaml, "%s %s", strchr("aeiou", *word) ? "an" : "a", word);
}

bool ear_scene_is_word(const yaml_node *node, const char *word) {
    return node->kind == NODE_SCALAR && ear_names_match(node->text, word);
}

void ear_scene_declare(scene_reading *self, const yaml_node *node, ear_scope_kind kind) {
    // What is not a name at all is reported where it is read.
    if (!node || node->kind != NODE_SCALAR || !*node->text)
        return;
    if (strchr(node->text, '.') || ear_scene_is_word(node, "all"))
        ear_reader_error(self->yaml, node, "%s cannot name %s: a name has no dot, and 'all' is reserved",
                         ear_yaml_describe(self->yaml, node), with_article(self, handle_words[kind]));
    scene_script *script = self->script;
    uint32_t *index = ear_id_map_slot(&script->memory, &script->name_indices, ear_id_of(node->text));
    if (*index == ID_MAP_NONE) {
        *index = script->name_count;
        script_name *name = READER_APPEND(&script->memory, script->names, script->name_count);
        *name = (script_name){ear_reader_copy(&script->memory, node->text, node->count), kind};
    }
}

bool ear_scene_read_handle(scene_reading *self, const yaml_node *node, const char *what, ear_scope_kind kind,
                           ear_scope *handle) {
    const char *text = ear_read_text(self->yaml, node, what);
    if (!text)
        return false;
    const scene_script *script = self->script;
    uint32_t index = ear_id_map_find(&script->name_indices, ear_id_of(text));
    if (index == ID_MAP_NONE) {
        suggestion search = {.typed = text};
        for (uint32_t i = 0; i < script->name_count && ear_reader_can_suggest(self->yaml); i++)
            if (kind == EAR_SCOPE_GLOBAL || script->names[i].kind == kind)
                ear_suggestion_offer(self->yaml, &search, script->names[i].text);
        static const char *const hints[] = {
            [EAR_SCOPE_GLOBAL] = "; leave 'scope' out for the global value",
            [EAR_SCOPE_EMITTER] = "; list it under 'emitters'",
            [EAR_SCOPE_SOUND] = "; a post names its sound with 'as'",
        };
        return ear_reader_error(self->yaml, node, "unknown %s %s%s", handle_words[kind],
                                ear_yaml_describe(self->yaml, node),
                                search.best ? ear_suggestion_text(self->yaml, &search) : hints[kind]);
    }
    ear_scope_kind found = script->names[index].kind;
    if (kind != EAR_SCOPE_GLOBAL && found != kind)
        return ear_reader_error(self->yaml, node, "%s is %s, but '%s' names %s", ear_yaml_describe(self->yaml, node),
                                with_article(self, handle_words[found]), what, with_article(self, handle_words[kind]));
    *handle = (ear_scope){found, index + 1, 0};
    return true;
}

static bool read_raw_id(const char *text, ear_id *id) {
    size_t prefix = strlen(RAW_ID_PREFIX);
    if (strncmp(text, RAW_ID_PREFIX, prefix) != 0 || strspn(text + prefix, "0123456789abcdef") != 16 ||
        text[prefix + 16])
        return false;
    *id = strtoull(text + prefix, NULL, 16);
    return true;
}

static void keep_spelling(scene_script *script, const yaml_node *node, ear_id id) {
    uint32_t *index = ear_id_map_slot(&script->memory, &script->spelling_indices, id);
    if (*index == ID_MAP_NONE) {
        *index = script->spelling_count;
        const char **spelling =
            (const char **)READER_APPEND(&script->memory, script->spellings, script->spelling_count);
        char *text = ear_reader_copy(&script->memory, node->text, node->count);
        // It is for messages, which are one line each.
        ear_make_printable(text);
        *spelling = text;
    }
}

void ear_offer_names(reader *self, ear_engine *engine, ear_kind kind, suggestion *search) {
    if (!ear_reader_can_suggest(self))
        return;
    uint32_t count = ear_list(engine, kind, NULL, 0);
    ear_id *ids = ear_reader_allocate(self, count, sizeof *ids);
    ear_list(engine, kind, ids, count);
    for (uint32_t i = 0; i < count; i++) {
        const char *name = ear_name(engine, kind, ids[i]);
        if (name)
            ear_suggestion_offer(self, search, name);
    }
}

static bool report_unknown(scene_reading *self, const yaml_node *node, uint32_t kinds) {
    const char *wanted = NULL, *actual = NULL;
    suggestion search = {.typed = node->text};
    for (ear_kind kind = 0; kind < COUNT_OF(kind_words); kind++) {
        if (kinds >> kind & 1) {
            wanted = wanted ? ear_reader_format(self->yaml, "%s or %s", wanted, kind_words[kind]) : kind_words[kind];
            ear_offer_names(self->yaml, self->engine, kind, &search);
        } else if (!actual && ear_name(self->engine, kind, ear_id_of(node->text))) {
            actual = kind_words[kind];
        }
    }
    const char *hint = ear_suggestion_text(self->yaml, &search);
    if (actual)
        hint = ear_reader_format(self->yaml, " (that is %s)%s", with_article(self, actual), hint);
    return ear_reader_error(self->yaml, node, "unknown %s %s%s", wanted, ear_yaml_describe(self->yaml, node), hint);
}

bool ear_scene_read_id(scene_reading *self, const yaml_node *node, const char *what, uint32_t kinds, ear_id *id) {
    bool attenuation = kinds == 1u << EAR_KIND_ATTENUATION;
    if (attenuation && node->kind <= NODE_SCALAR && !*node->text) {
        *id = 0;
        return true;
    }
    const char *text = ear_read_text(self->yaml, node, what);
    if (!text)
        return false;
    if (read_raw_id(text, id))
        return true;
    *id = ear_id_of(text);
    if (!kinds)
        keep_spelling(self->script, node, *id);
    if (!kinds || !self->engine || (attenuation && (*id == ear_id_of("none") || *id == ear_id_of("default"))))
        return true;
    for (ear_kind kind = 0; kind < COUNT_OF(kind_words); kind++)
        if (kinds >> kind & 1 && ear_name(self->engine, kind, *id))
            return true;
    return report_unknown(self, node, kinds);
}

bool ear_scene_read_listener(scene_reading *self, const yaml_node *node, uint32_t *listener) {
    const char *text = ear_read_text(self->yaml, node, "listener");
    if (!text)
        return false;
    const scene_script *script = self->script;
    for (*listener = 0; *listener < script->listener_count; ++*listener)
        if (ear_names_match(text, script->listeners[*listener]))
            return true;
    *listener = (uint32_t)(text[0] - '0');
    if (*listener < EAR_MAX_LISTENERS && !text[1] && !script->listeners_named)
        return true;
    suggestion search = {.typed = text};
    for (uint32_t i = 0; i < script->listener_count; i++)
        ear_suggestion_offer(self->yaml, &search, script->listeners[i]);
    search.best = script->listener_count == 1 ? script->listeners[0] : search.best;
    return ear_reader_error(self->yaml, node, "unknown listener %s%s", ear_yaml_describe(self->yaml, node),
                            ear_suggestion_text(self->yaml, &search));
}

ear_bank *ear_scene_load_project(scene_reading *self, const yaml_node *node, const char *path) {
    ear_bank *bank = NULL;
    if (access(path, R_OK) != 0) {
        const char *cause = strerror(errno);
        ear_reader_error(self->yaml, node, "cannot open the project '%s': %s%s", path, cause,
                         ear_suggest_file(self->yaml, path));
    } else {
        ear_result result = self->loader.load ? self->loader.load(self->loader.user, path, &self->bank_options, &bank)
                                              : ear_project_load(path, &self->bank_options, &bank);
        self->failure = self->failure == EAR_OK ? result : self->failure;
    }
    return bank;
}
