// Reading the value of one of a step's keys.
#include "scene/reading.h"

#include <float.h>
#include <string.h>

uint64_t ear_scene_seed(uint64_t written) {
    return written ? written : UINT64_C(0x9e3779b97f4a7c15);
}

// The unit that a value for this parameter or effect property may carry.
static quantity quantity_of(const scene_reading *self, ear_id id) {
    ear_parameter_info parameter;
    ear_effect_info effect;
    const char *unit = NULL;
    if (ear_name(self->engine, EAR_KIND_PARAMETER, id) &&
        ear_parameter_describe(self->engine, id, &parameter) == EAR_OK)
        unit = parameter.unit;
    else if (ear_name(self->engine, EAR_KIND_EFFECT_PROPERTY, id) &&
             ear_effect_get(self->engine, id, &effect) == EAR_OK)
        unit = effect.unit;
    return (quantity){.unit = unit && *unit ? unit : NULL};
}

// Without the project, neither the unit nor whether it is a number at all is known.
static bool read_value(scene_reading *self, const yaml_node *node, const char *what, ear_id id, double *value) {
    return self->engine && id && ear_read_number(self->yaml, node, what, quantity_of(self, id), value);
}

static bool read_number(scene_reading *self, const verb_key *key, const yaml_node *node, void *target) {
    quantity allowed = key->type == KEY_SECONDS ? (quantity){"s", 0, FLT_MAX} : key->allowed;
    return key->size == sizeof(float) ? ear_read_float(self->yaml, node, key->name, allowed, target)
                                      : ear_read_number(self->yaml, node, key->name, allowed, target);
}

static bool read_integer(scene_reading *self, const verb_key *key, const yaml_node *node, uint32_t *target) {
    uint64_t value = 0;
    quantity allowed = key->allowed.max > 0 ? key->allowed : (quantity){NULL, 0, UINT32_MAX};
    bool good = ear_read_integer(self->yaml, node, key->name, allowed, &value);
    *target = (uint32_t)value;
    return good;
}

static bool read_seed(scene_reading *self, const yaml_node *node, uint64_t *seed) {
    if (ear_scene_is_word(node, "none"))
        return true;
    bool good = ear_read_integer(self->yaml, node, "seed", (quantity){0}, seed);
    *seed = ear_scene_seed(*seed);
    return good;
}

static bool read_scale(scene_reading *self, const yaml_node *node, ear_vector *scale) {
    if (node->kind != NODE_SCALAR)
        return ear_read_vector(self->yaml, node, "scale", (quantity){0}, scale);
    bool good = ear_read_float(self->yaml, node, "scale", (quantity){0}, &scale->x);
    scale->y = scale->z = scale->x;
    return good;
}

static bool read_slew(scene_reading *self, const verb_key *key, const yaml_node *node, ear_call *call) {
    if (call->flag)
        return ear_reader_error(self->yaml, node, "a slew has 'ease' or 'rate', not both");
    const field fields[] = {
        {"up", FIELD_NUMBER, AT(ear_call, numbers[0]), .allowed = key->allowed},
        {"down", FIELD_NUMBER, AT(ear_call, numbers[1]), .allowed = key->allowed},
    };
    const char *what = key->variant == EAR_SLEW_EASE ? "an ease" : "a rate";
    ear_fields_read(self->yaml, node, what, &(field_table)FIELD_TABLE(fields), 0, call);
    call->flag = true;
    call->index = key->variant;
    return true;
}

static bool read_place(scene_reading *self, const verb_key *key, const yaml_node *node, ear_post_options *post) {
    post->placement = (ear_placement)key->variant;
    return ear_read_vector(self->yaml, node, key->name, key->allowed, &post->position);
}

static bool read_positions(scene_reading *self, const verb_key *key, const yaml_node *node, ear_post_options *post) {
    if (node->kind != NODE_LIST || node->count == 0)
        return ear_reader_error(self->yaml, node, "'positions' must be a list of at least one [x, y, z]");
    if (node->count > EAR_MAX_POSITIONS)
        return ear_reader_error(self->yaml, node, "'positions' has %u, but a post takes at most %d", node->count,
                                EAR_MAX_POSITIONS);
    ear_vector *positions = ear_reader_allocate(&self->script->memory, node->count, sizeof *positions);
    post->positions = positions;
    post->position_count = node->count;
    for (uint32_t i = 0; i < node->count; i++)
        if (!ear_read_vector(self->yaml, &node->items[i], key->name, key->allowed, &positions[i]))
            return false;
    return true;
}

// An id with no name may be a switch that a reload brings; a capture then gives its value as an id too.
static bool is_switch_value(const scene_reading *self, ear_id id, const yaml_node *value) {
    return ear_name(self->engine, EAR_KIND_SWITCH, id) ||
           (!ear_name(self->engine, EAR_KIND_PARAMETER, id) && value->kind == NODE_SCALAR &&
            strncmp(value->text, RAW_ID_PREFIX, strlen(RAW_ID_PREFIX)) == 0);
}

static bool read_values(scene_reading *self, const yaml_node *node, ear_post_options *post) {
    post->value_count = ear_read_mapping(self->yaml, node, "'values'");
    ear_value *values = ear_reader_allocate(&self->script->memory, post->value_count, sizeof *values);
    post->values = values;
    for (uint32_t i = 0; i < post->value_count && self->engine; i++) {
        const yaml_entry *entry = &node->entries[i];
        uint32_t kinds = 1u << EAR_KIND_PARAMETER | 1u << EAR_KIND_SWITCH;
        double number = 0;
        if (!ear_scene_read_id(self, &entry->key, "values", kinds, &values[i].id))
            continue;
        if (is_switch_value(self, values[i].id, &entry->value))
            ear_scene_read_id(self, &entry->value, entry->key.text, 0, &values[i].value);
        else if (read_value(self, &entry->value, entry->key.text, values[i].id, &number))
            values[i].number = (float)number;
    }
    return true;
}

static bool read_scope(scene_reading *self, const yaml_node *node, const char *what, const char *null_word,
                       ear_scope_kind kind, ear_scope *scope) {
    bool named =
        node->kind == NODE_SCALAR && ear_id_map_find(&self->script->name_indices, ear_id_of(node->text)) != ID_MAP_NONE;
    if (!named && ear_scene_is_word(node, null_word))
        return true;
    return ear_scene_read_handle(self, node, what, kind, scope);
}

static bool read_reload(scene_reading *self, const yaml_node *node, uint32_t *index) {
    if (!ear_read_text(self->yaml, node, "reload"))
        return false;
    scene_script *script = self->script;
    const char *path = ear_yaml_path(self->yaml, node);
    for (*index = 0; *index < script->reload_count; ++*index)
        if (strcmp(script->reloads[*index].path, path) == 0)
            return true;
    if (script->reload_count == SCENE_MAX_RELOADS)
        return ear_reader_error(self->yaml, node, "a scene reloads at most %d different projects", SCENE_MAX_RELOADS);
    script_bank *reload = &script->reloads[script->reload_count++];
    reload->path = ear_reader_copy(&script->memory, path, strlen(path));
    reload->bank = ear_scene_load_project(self, node, path);
    return true;
}

bool ear_scene_read_key(scene_reading *self, const verb_key *key, const yaml_node *node, scene_call *call) {
    void *target = (char *)call + key->offset;
    bool wanted = false;
    ear_scope handle = {0};
    switch (key->type) {
    case KEY_NUMBER:
    case KEY_SECONDS:
        return read_number(self, key, node, target);
    case KEY_VALUE:
        return read_value(self, node, key->name, key_given(call, 0) ? call->call.id : 0, target);
    case KEY_INTEGER:
        return read_integer(self, key, node, target);
    case KEY_SEED:
        return read_seed(self, node, target);
    case KEY_BOOLEAN:
        return ear_read_boolean(self->yaml, node, key->name, target);
    case KEY_TRIGGER:
        return ear_read_boolean(self->yaml, node, key->name, &wanted) && wanted;
    case KEY_KEYWORD:
        return ear_read_keyword(self->yaml, node, key->name, key->keywords, target);
    case KEY_VECTOR:
        return ear_read_vector(self->yaml, node, key->name, key->allowed, target);
    case KEY_SCALE:
        return read_scale(self, node, target);
    case KEY_VELOCITY:
        call->call.flag = !ear_scene_is_word(node, "measured");
        return !call->call.flag || ear_read_vector(self->yaml, node, key->name, key->allowed, target);
    case KEY_SLEW:
        return read_slew(self, key, node, &call->call);
    case KEY_PLACE:
        return read_place(self, key, node, &call->post);
    case KEY_POSITIONS:
        return read_positions(self, key, node, &call->post);
    case KEY_VALUES:
        return read_values(self, node, &call->post);
    case KEY_ID:
        return ear_scene_read_id(self, node, key->name, key->variant, target);
    case KEY_HANDLE:
        wanted = ear_scene_read_handle(self, node, key->name, (ear_scope_kind)key->variant, &handle);
        memcpy(target, &handle.slot, sizeof handle.slot);
        return wanted;
    case KEY_SCOPE:
        return read_scope(self, node, key->name, "global", EAR_SCOPE_GLOBAL, target);
    case KEY_FADING:
        return read_scope(self, node, key->name, "none", EAR_SCOPE_SOUND, target);
    case KEY_LISTENER:
        return ear_scene_read_listener(self, node, target);
    case KEY_PROJECT:
        return read_reload(self, node, target);
    case KEY_POINTS:
    case KEY_ALL:
        break;
    }
    return true;
}
