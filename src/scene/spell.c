#include "scene/spell.h"

#include "base/memory.h"
#include "yaml/quote.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct known_name {
    ear_id id;
    const char *text;
    ear_kind kind;
} known_name;

/// What the step that made a sound or an emitter called it.
typedef struct handle_label {
    uint32_t generation;
    char text[44];
} handle_label;

void ear_text_append(text_buffer *self, const char *bytes, size_t size) {
    if (size == 0)
        return;
    if (!ear_reserve(self->allocator, (void *)&self->bytes, &self->capacity, self->size + size, 1)) {
        self->out_of_memory = true;
        return;
    }
    memcpy(self->bytes + self->size, bytes, size);
    self->size += (uint32_t)size;
}

static void append(text_buffer *self, const char *text) {
    ear_text_append(self, text, strlen(text));
}

void ear_text_print(text_buffer *self, const char *format, ...) {
    char piece[128];
    va_list values;
    va_start(values, format);
    (void)vsnprintf(piece, sizeof piece, format, values);
    va_end(values);
    append(self, piece);
}

static void append_piece(void *self, const char *bytes, size_t size) {
    ear_text_append(self, bytes, size);
}

void ear_text_quote(text_buffer *self, const char *text) {
    ear_yaml_quote(text, append_piece, self);
}

static int compare_names(const void *left, const void *right) {
    const known_name *a = left, *b = right;
    return a->id != b->id ? (a->id > b->id ? 1 : -1) : (int)a->kind - (int)b->kind;
}

bool ear_speller_open(speller *self, ear_engine *engine, const ear_allocator *allocator, const char *project) {
    *self = (speller){.allocator = allocator, .project = project};
    uint32_t capacity = 1;
    for (ear_kind kind = 0; kind < EAR_KIND_CLIP; kind++)
        capacity += ear_list(engine, kind, NULL, 0);
    ear_id *ids = ear_allocate(allocator, capacity, sizeof *ids);
    self->names = ids ? ear_allocate(allocator, capacity, sizeof *self->names) : NULL;
    if (self->names) {
        self->names[self->name_count++] = (known_name){ear_id_of("none"), "none", EAR_KIND_ATTENUATION};
        for (ear_kind kind = 0; kind < EAR_KIND_CLIP; kind++) {
            uint32_t count = ear_list(engine, kind, ids, capacity);
            for (uint32_t i = 0; i < count && self->name_count < capacity; i++)
                self->names[self->name_count++] = (known_name){ids[i], ear_name(engine, kind, ids[i]), kind};
        }
        qsort(self->names, self->name_count, sizeof *self->names, compare_names);
    }
    ear_release(allocator, ids);
    return self->names != NULL;
}

void ear_speller_close(speller *self) {
    if (!self->allocator)
        return;
    ear_release(self->allocator, self->names);
    ear_release(self->allocator, self->labels[0]);
    ear_release(self->allocator, self->labels[1]);
}

/// The name of an id of one of the ear_kind bits in `kinds`, or of any kind if there are none; or NULL.
static const char *name_of(const speller *self, ear_id id, uint32_t kinds) {
    for (ear_kind kind = 0; kind < EAR_KIND_CLIP; kind++) {
        const known_name *found = kinds && !(kinds >> kind & 1)
                                      ? NULL
                                      : bsearch(&(known_name){.id = id, .kind = kind}, self->names, self->name_count,
                                                sizeof *self->names, compare_names);
        if (found)
            return found->text;
    }
    return NULL;
}

static void spell_raw_id(text_buffer *text, ear_id id) {
    ear_text_print(text, RAW_ID_PREFIX "%016llx", (unsigned long long)id);
}

static void spell_id(const speller *self, text_buffer *text, ear_id id, uint32_t kinds) {
    const char *name = name_of(self, id, kinds);
    if (name)
        ear_text_quote(text, name);
    else
        spell_raw_id(text, id);
}

// A label ends in its slot, so no two that are in use are the same, and a long game needs few.
static bool add_label(speller *self, bool sound, uint32_t slot, uint32_t generation, const char *name) {
    if (!ear_reserve(self->allocator, (void *)&self->labels[sound], &self->label_capacities[sound], (size_t)slot + 1,
                     sizeof(handle_label)))
        return false;
    handle_label *label = &self->labels[sound][slot];
    label->generation = generation;
    name = name && *name ? name : sound ? "sound" : "emitter";
    (void)snprintf(label->text, sizeof label->text, "%.19s_%c%u", name, sound ? 's' : 'e', slot);
    for (char *c = label->text; *c; c++)
        *c = *c == '.' || *c == '/' || !strchr(YAML_PLAIN_CHARACTERS, *c) ? '_' : *c;
    return true;
}

static bool spell_handle(const speller *self, text_buffer *text, ear_scope handle) {
    bool sound = handle.kind == EAR_SCOPE_SOUND;
    const handle_label *label = handle.slot < self->label_capacities[sound] ? &self->labels[sound][handle.slot] : NULL;
    if (!label || !label->text[0] || label->generation != handle.generation)
        return false;
    append(text, label->text);
    return true;
}

static void spell_float(text_buffer *text, const char *before, double value) {
    append(text, before);
    append(text, ear_float_text((float)value).text);
}

static void spell_vector(text_buffer *text, const ear_vector *vector) {
    spell_float(text, "[", vector->x);
    spell_float(text, ", ", vector->y);
    spell_float(text, ", ", vector->z);
    append(text, "]");
}

static double number_at(const verb_key *key, const void *source) {
    return key->size == sizeof(float) ? *(const float *)source : *(const double *)source;
}

static void spell_number(text_buffer *text, const verb_key *key, const scene_call *call, const void *source) {
    double value = number_at(key, source);
    value = key->type == KEY_SECONDS && value < 0 ? 0 : value;
    // Most arguments were floats before the observer widened them.
    bool exact = key->size == sizeof(double) &&
                 (call->call.kind == EAR_CALL_SOUND_SEEK || key->offset >= offsetof(scene_call, post));
    append(text, exact ? ear_double_text(value).text : ear_float_text((float)value).text);
}

static bool spell_keyword(text_buffer *text, const char *const *keywords, uint32_t index) {
    for (; index > 0 && *keywords; index--)
        keywords++;
    append(text, *keywords ? *keywords : "");
    return *keywords != NULL;
}

static void spell_positions(text_buffer *text, const ear_post_options *post) {
    for (uint32_t i = 0; i < post->position_count; i++) {
        append(text, i ? ", " : "[");
        spell_vector(text, &post->positions[i]);
    }
    append(text, "]");
}

static void spell_values(const speller *self, text_buffer *text, const ear_post_options *post) {
    const char *separator = "{";
    for (const ear_value *value = post->values, *end = value + post->value_count; value < end; value++) {
        // A mapping has each key once, and the last value is the one that counts.
        const ear_value *later = value + 1;
        while (later < end && later->id != value->id)
            later++;
        if (later < end)
            continue;
        append(text, separator);
        separator = ", ";
        spell_id(self, text, value->id, 1u << EAR_KIND_PARAMETER | 1u << EAR_KIND_SWITCH);
        append(text, ": ");
        if (name_of(self, value->id, 1u << EAR_KIND_SWITCH))
            spell_id(self, text, value->value, 0);
        else if (value->value && !name_of(self, value->id, 1u << EAR_KIND_PARAMETER))
            spell_raw_id(text, value->value);
        else
            spell_float(text, "", value->number);
    }
    append(text, "}");
}

/// Whether leaving an optional key out would read back the same.
static bool goes_unsaid(const verb_form *form, const verb_key *key, const scene_call *call, const void *source) {
    static const char zeros[sizeof(ear_vector)];
    // The forms that combine keep what a step leaves out, except for the seconds that a move takes.
    if (!key->optional || (form->combines && strcmp(key->name, "over") != 0))
        return false;
    if (key->type == KEY_SLEW)
        return !call->call.flag || key->variant != (call->call.index == EAR_SLEW_RATE ? EAR_SLEW_RATE : EAR_SLEW_EASE);
    // A game may give a post several places. A scene has only the one that the engine takes.
    if (key->type == KEY_PLACE)
        return call->post.placement != key->variant || call->post.position_count;
    if (source == &call->post.point && (call->post.placement == EAR_PLACE_POSITION || call->post.position_count))
        return true;
    if (key->type == KEY_SCOPE)
        return call->call.scope.kind == EAR_SCOPE_GLOBAL;
    if (source == &call->post.start_time)
        return call->post.timing == EAR_START_NOW;
    if (key->type == KEY_NUMBER || key->type == KEY_SECONDS)
        return number_at(key, source) == key->fallback || (key->fallback < 0 && number_at(key, source) < 0);
    return memcmp(source, zeros, key->size) == 0;
}

static bool spell_value(const speller *self, text_buffer *text, const verb_key *key, const scene_call *call) {
    const void *source = (const char *)call + key->offset;
    const ear_call *arguments = &call->call;
    switch (key->type) {
    case KEY_NUMBER:
    case KEY_SECONDS:
    case KEY_VALUE:
        spell_number(text, key, call, source);
        break;
    case KEY_INTEGER:
    case KEY_LISTENER:
        ear_text_print(text, "%u", *(const uint32_t *)source);
        break;
    case KEY_SEED:
        if (*(const uint64_t *)source)
            ear_text_print(text, "%llu", (unsigned long long)*(const uint64_t *)source);
        else
            append(text, "none");
        break;
    case KEY_BOOLEAN:
    case KEY_TRIGGER:
        append(text, key->type == KEY_TRIGGER || arguments->flag ? "true" : "false");
        break;
    case KEY_KEYWORD:
        return spell_keyword(text, key->keywords, *(const uint32_t *)source);
    case KEY_VECTOR:
    case KEY_SCALE:
    case KEY_PLACE:
    case KEY_VELOCITY:
        if (key->type == KEY_VELOCITY && !arguments->flag)
            append(text, "measured");
        else
            spell_vector(text, source);
        break;
    case KEY_SLEW:
        // An ease of no time is the same as no slew.
        spell_float(text, "{up: ", arguments->index == EAR_SLEW_NONE ? 0 : arguments->numbers[0]);
        spell_float(text, ", down: ", arguments->index == EAR_SLEW_NONE ? 0 : arguments->numbers[1]);
        append(text, "}");
        break;
    case KEY_POINTS:
        append(text, "{");
        spell_id(self, text, arguments->id, 0);
        append(text, ": ");
        spell_vector(text, source);
        append(text, "}");
        break;
    case KEY_POSITIONS:
        spell_positions(text, &call->post);
        break;
    case KEY_VALUES:
        spell_values(self, text, &call->post);
        break;
    case KEY_ID:
        if (arguments->kind == EAR_CALL_SOUND_SET_ATTENUATION && !arguments->id)
            append(text, "\"\"");
        else
            spell_id(self, text, *(const ear_id *)source, key->variant);
        break;
    case KEY_HANDLE:
        return spell_handle(
            self, text,
            (ear_scope){(ear_scope_kind)key->variant, ((const uint32_t *)source)[0], ((const uint32_t *)source)[1]});
    case KEY_SCOPE:
        return spell_handle(self, text, arguments->scope);
    case KEY_FADING:
        if (!spell_handle(self, text, (ear_scope){EAR_SCOPE_SOUND, arguments->scope.slot, arguments->scope.generation}))
            append(text, "none");
        break;
    case KEY_ALL:
        append(text, "all");
        break;
    case KEY_PROJECT:
        ear_text_quote(text, self->project);
        break;
    }
    return true;
}

static const verb_form *form_of(const ear_call *call) {
    const verb_form *found = NULL;
    for (const verb_form *form = ear_verb_forms; form->keys; form++)
        if (form->kind == call->kind && (!found || form->flag == call->flag))
            found = form;
    return found;
}

bool ear_spell_call(speller *self, const scene_call *call, text_buffer *text) {
    const ear_call *arguments = &call->call;
    if (arguments->kind == EAR_CALL_EMITTER_CREATE)
        text->out_of_memory |=
            !add_label(self, false, arguments->emitter.slot, arguments->emitter.generation, arguments->name);
    if (arguments->kind == EAR_CALL_POST || arguments->kind == EAR_CALL_CROSSFADE)
        text->out_of_memory |= !add_label(self, true, arguments->sound.slot, arguments->sound.generation,
                                          name_of(self, arguments->id, 1u << EAR_KIND_EVENT));

    const verb_form *form = form_of(arguments);
    if (!form)
        return false;
    uint32_t size_before = text->size;
    for (const verb_key *key = form->keys; key->name; key++) {
        if (goes_unsaid(form, key, call, (const char *)call + key->offset))
            continue;
        append(text, ", ");
        append(text, key->name);
        append(text, ": ");
        if (!spell_value(self, text, key, call)) {
            text->size = size_before;
            return false;
        }
    }
    return true;
}
