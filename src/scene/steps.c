// Reading steps, and the emitters and listeners that are steps at time 0: finding the forms that their keys fit.
#include "base/memory.h"
#include "scene/reading.h"

#include <string.h>

static const char *const timing_keys[] = {"at", "every", "count", NULL};
static const char *const emitter_keys[] = {"position",  "forward",   "up",          "scale",   "points",
                                           "seed",      "volume_db", "pitch_cents", "enabled", "when_disabled",
                                           "stop_fade", "velocity",  NULL};
static const char *const listener_keys[] = {"position", "forward", "up", "weight", "width", "velocity", NULL};

/// A step or a definition, while its keys are being matched.
typedef struct step {
    scene_reading *reading;
    const yaml_node *mapping;
    const yaml_node *subject; ///< The verb's value, or the name that is being defined.
    bool *used;               ///< For each of the mapping's entries.
    uint32_t first_word;
    bool has_call;
    scene_call held; ///< The latest call, which is stored once it is known whether another follows.
} step;

static bool is_listed(const char *const *words, const char *word) {
    while (*words && !ear_names_match(*words, word))
        words++;
    return *words != NULL;
}

static const char *verb_of(const verb_form *form) {
    return form->keys ? form->keys[0].name : "";
}

static bool same_verb(const verb_form *a, const verb_form *b) {
    return strcmp(verb_of(a), verb_of(b)) == 0;
}

static const verb_form *find_verb(const char *word) {
    for (const verb_form *form = ear_verb_forms; form->keys; form++)
        if ((*verb_of(form) | ' ') == (*word | ' ') && ear_names_match(verb_of(form), word))
            return form;
    return NULL;
}

static const verb_key *find_key(const verb_form *form, const char *name) {
    for (const verb_key *key = form->keys + 1; key->name; key++)
        if (ear_names_match(key->name, name))
            return key;
    return NULL;
}

/// The first of a verb's forms to have a key, or NULL.
static const verb_form *find_form_with(const verb_form *verb, const char *name) {
    for (const verb_form *form = verb; same_verb(form, verb); form++)
        if (find_key(form, name))
            return form;
    return NULL;
}

/// Gives a key's value, or NULL, and notes that the key has a meaning.
static const yaml_node *take(step *self, const char *name) {
    const yaml_entry *entry = ear_yaml_entry(self->mapping, name);
    if (!entry)
        return NULL;
    self->used[entry - self->mapping->entries] = true;
    return &entry->value;
}

static step begin_step(scene_reading *reading, const yaml_node *mapping, uint32_t entry_count) {
    return (step){.reading = reading,
                  .mapping = mapping,
                  .used = ear_reader_allocate(reading->yaml, entry_count, sizeof(bool)),
                  .first_word = reading->script->word_count};
}

static void store_held(step *self, bool more) {
    self->held.more = more;
    if (self->has_call && !ear_script_add_call(self->reading->script, &self->held))
        ear_reader_out_of_memory(self->reading->yaml);
}

static void add_call(step *self, const scene_call *call) {
    store_held(self, true);
    memcpy(&self->held, call, sizeof *call);
    self->has_call = true;
}

static void end_step(step *self, double at, double every, uint64_t count) {
    store_held(self, false);
    scene_reading *reading = self->reading;
    scene_script *script = reading->script;
    if (!self->has_call || reading->yaml->error_count)
        return;
    script_repeat times = {at, every, (uint32_t)count, self->first_word};
    if (count > 1)
        *(script_repeat *)READER_APPEND(&script->memory, script->repeats, script->repeat_count) = times;
    else if (!ear_script_add_steps(script, times))
        ear_reader_out_of_memory(reading->yaml);
}

/// The first key that a form needs and the step lacks, or NULL.
static const verb_key *missing_key(const step *self, const verb_form *form) {
    for (const verb_key *key = form->keys + 1; key->name; key++)
        if (!key->optional && !ear_yaml_entry(self->mapping, key->name))
            return key;
    return NULL;
}

static bool fits(const step *self, const verb_form *form) {
    if (form->keys[0].type == KEY_ALL && !ear_scene_is_word(self->subject, "all"))
        return false;
    if (missing_key(self, form))
        return false;
    for (const verb_key *key = form->keys + 1; key->name && form->combines; key++) {
        const yaml_entry *entry = ear_yaml_entry(self->mapping, key->name);
        if (entry && !self->used[entry - self->mapping->entries])
            return true;
    }
    return !form->combines;
}

static void add_points(step *self, const verb_key *key, scene_call *call) {
    scene_reading *reading = self->reading;
    const yaml_node *points = take(self, key->name);
    for (uint32_t i = 0, count = ear_read_mapping(reading->yaml, points, "'points'"); i < count; i++) {
        const yaml_entry *point = &points->entries[i];
        if (ear_scene_read_id(reading, &point->key, "a point", 0, &call->call.id) &&
            ear_read_vector(reading->yaml, &point->value, point->key.text, key->allowed, &call->call.vectors[0]))
            add_call(self, call);
    }
}

static void check_needs(step *self, const char *name, const char *needed) {
    const yaml_entry *entry = ear_yaml_entry(self->mapping, name);
    if (entry && !ear_yaml_entry(self->mapping, needed))
        ear_reader_error(self->reading->yaml, &entry->key, "'%s' needs '%s' beside it", name, needed);
}

/// A sound has one place. Only `point` and `offset` go together, since they add.
static void check_one_place(step *self, const verb_form *verb) {
    static const char *const rivals[][2] = {{"position", "positions"},
                                            {"offset", "positions"},
                                            {"point", "positions"},
                                            {"offset", "position"},
                                            {"point", "position"}};
    for (size_t i = 0; i < COUNT_OF(rivals); i++) {
        const yaml_entry *one = ear_yaml_entry(self->mapping, rivals[i][0]);
        const yaml_entry *other = one ? ear_yaml_entry(self->mapping, rivals[i][1]) : NULL;
        if (other && find_form_with(verb, rivals[i][0]) && find_form_with(verb, rivals[i][1])) {
            ear_reader_error(self->reading->yaml, one > other ? &one->key : &other->key,
                             "a sound has one place: give '%s' or '%s', not both", rivals[i][0], rivals[i][1]);
            return;
        }
    }
}

static void finish_post(step *self, ear_post_options *post) {
    if (post->timing == EAR_START_NOW && ear_yaml_entry(self->mapping, "start"))
        post->timing = ear_yaml_entry(self->mapping, "start_offset") ? EAR_START_ALIGNED : EAR_START_AT;
}

static void read_form(step *self, const verb_form *form) {
    scene_reading *reading = self->reading;
    scene_call call;
    // The padding too, since a call is stored by its words.
    memset(&call, 0, sizeof call);
    call.call.kind = form->kind;
    call.call.flag = form->flag;
    bool good = true;
    for (unsigned i = 0; form->keys[i].name; i++) {
        const verb_key *key = &form->keys[i];
        const yaml_node *value = i == 0 ? self->subject : take(self, key->name);
        if (value && ear_scene_read_key(reading, key, value, &call))
            call.given |= 1u << i;
        else if (value)
            good = false;
        else if (key->fallback != 0)
            memcpy((char *)&call + key->offset, &key->fallback, sizeof key->fallback);
    }
    if (form->kind == EAR_CALL_POST || form->kind == EAR_CALL_CROSSFADE)
        finish_post(self, &call.post);
    if (form->kind == EAR_CALL_PARAMETER_CLEAR && reading->engine &&
        ear_name(reading->engine, EAR_KIND_SWITCH, call.call.id))
        call.call.kind = EAR_CALL_SWITCH_CLEAR;
    if (form->kind == EAR_CALL_UPDATE && reading->script->update_rate > 0)
        ear_reader_error(reading->yaml, self->subject, "a scene with 'update' steps needs 'update_rate: 0'");
    if (form->kind == EAR_CALL_EMITTER_SET_POINT)
        add_points(self, &form->keys[1], &call);
    else if (good)
        add_call(self, &call);
}

/// Reads every form of a verb that fits, and says whether any did.
static bool read_forms(step *self, const verb_form *verb) {
    bool any = false;
    for (const verb_form *form = verb; same_verb(form, verb) && (!any || form->combines); form++)
        if (fits(self, form)) {
            read_form(self, form);
            any = true;
        }
    return any;
}

static void offer_all(reader *yaml, suggestion *search, const char *const *words) {
    for (; *words; words++)
        ear_suggestion_offer(yaml, search, *words);
}

static void report_unused(step *self, const verb_form *verb, const yaml_node *key) {
    reader *yaml = self->reading->yaml;
    const verb_form *form = find_form_with(verb, key->text);
    const verb_key *missing = form ? missing_key(self, form) : NULL;
    if (missing) {
        ear_reader_error(yaml, key, "'%s' needs '%s' beside it", key->text, missing->name);
    } else if (form) {
        ear_reader_error(yaml, key, "'%s' does not go with '%s: all'", key->text, verb_of(verb));
    } else if (find_verb(key->text)) {
        ear_reader_error(yaml, key, "a step has one verb, but this has both '%s' and '%s'", verb_of(verb), key->text);
    } else {
        suggestion search = {.typed = key->text};
        offer_all(yaml, &search, timing_keys);
        for (form = verb; same_verb(form, verb); form++)
            for (const verb_key *known = form->keys + 1; known->name; known++)
                ear_suggestion_offer(yaml, &search, known->name);
        ear_reader_error(yaml, key, "unknown key %s beside '%s'%s", ear_yaml_describe(yaml, key), verb_of(verb),
                         ear_key_suggestion_text(yaml, &search));
    }
}

static void report_no_fit(step *self, const verb_form *verb) {
    reader *yaml = self->reading->yaml;
    const verb_form *plainest = verb;
    const char *needed = "";
    for (const verb_form *form = verb; same_verb(form, verb); plainest = form++) {
        const char *quoted = ear_reader_format(yaml, "'%s'", form->keys[1].name);
        if (!strstr(needed, quoted))
            needed = ear_reader_format(yaml, "%s%s%s", needed, *needed ? ", " : "", quoted);
    }
    if (verb->combines)
        ear_reader_error(yaml, self->mapping, "'%s' needs at least one of %s", verb_of(verb), needed);
    else
        ear_reader_error(yaml, self->mapping, "'%s' needs '%s'", verb_of(verb), missing_key(self, plainest)->name);
    // The rest may still be wrong, and one run should say so.
    scene_call ignored = {0};
    ear_scene_read_key(self->reading, &plainest->keys[0], self->subject, &ignored);
    for (uint32_t i = 0; i < self->mapping->count && !verb->combines; i++)
        self->used[i] |= find_form_with(verb, self->mapping->entries[i].key.text) != NULL;
}

static void report_no_verb(step *self) {
    reader *yaml = self->reading->yaml;
    for (uint32_t i = 0; i < self->mapping->count; i++) {
        const yaml_node *key = &self->mapping->entries[i].key;
        suggestion search = {.typed = key->text};
        bool known = self->used[i];
        for (const verb_form *form = ear_verb_forms; form->keys; form++) {
            known = known || find_key(form, key->text);
            ear_suggestion_offer(yaml, &search, verb_of(form));
        }
        const char *hint = known ? "" : ear_key_suggestion_text(yaml, &search);
        if (*hint) {
            ear_reader_error(yaml, key, "unknown verb %s%s", ear_yaml_describe(yaml, key), hint);
            return;
        }
    }
    const char *verbs = verb_of(ear_verb_forms);
    for (const verb_form *form = ear_verb_forms + 1; form->keys; form++)
        if (!same_verb(form, form - 1))
            verbs = ear_reader_format(yaml, "%s, %s", verbs, verb_of(form));
    uint32_t first = 0;
    while (first < self->mapping->count && self->used[first])
        first++;
    const yaml_node *key = first < self->mapping->count ? &self->mapping->entries[first].key : NULL;
    ear_reader_error(yaml, key ? key : self->mapping, "a step needs a verb%s%s%s; the verbs are %s",
                     key ? ", and " : "", key ? ear_yaml_describe(yaml, key) : "", key ? " is not one" : "", verbs);
}

static const verb_form *choose_verb(const step *self) {
    // Beside `post`, `bus` is not a verb.
    const verb_form *verb = ear_yaml_entry(self->mapping, "post") ? find_verb("post") : NULL;
    for (uint32_t i = 0; i < self->mapping->count && !verb; i++)
        verb = self->used[i] ? NULL : find_verb(self->mapping->entries[i].key.text);
    return verb;
}

static uint64_t read_count(reader *yaml, const yaml_node *node) {
    uint64_t count = 1;
    if (node)
        ear_read_integer(yaml, node, "count", (quantity){NULL, 0, SCENE_MAX_STEPS}, &count);
    return count;
}

static void read_step(scene_reading *reading, const yaml_node *node) {
    reader *yaml = reading->yaml;
    if (node->kind != NODE_MAPPING) {
        ear_reader_error(yaml, node, "a step must be a mapping such as {at: 1, post: EVENT}, not %s",
                         ear_yaml_describe(yaml, node));
        return;
    }
    step self = begin_step(reading, node, node->count);
    const quantity seconds = {"s", 0, SCENE_MAX_SECONDS};
    const yaml_node *at_node = take(&self, "at"), *every_node = take(&self, "every");
    uint64_t count = read_count(yaml, take(&self, "count"));
    double at = 0, every = 0;
    if (at_node)
        ear_read_number(yaml, at_node, "at", seconds, &at);
    if (every_node)
        ear_read_number(yaml, every_node, "every", seconds, &every);
    check_needs(&self, "every", "count");
    check_needs(&self, "count", "every");

    const verb_form *verb = choose_verb(&self);
    if (!verb) {
        report_no_verb(&self);
        return;
    }
    self.subject = take(&self, verb_of(verb));
    check_one_place(&self, verb);
    if (!read_forms(&self, verb))
        report_no_fit(&self, verb);
    for (uint32_t i = 0; i < node->count; i++)
        if (!self.used[i])
            report_unused(&self, verb, &node->entries[i].key);
    end_step(&self, at, every, count);
}

void ear_scene_refuse_steps(reader *yaml, const yaml_node *at) {
    ear_reader_error(yaml, at, "the scene passes the limit of %d steps, repeats included", SCENE_MAX_STEPS);
}

void ear_scene_read_steps(scene_reading *self, const yaml_node *list) {
    uint32_t count = 0;
    const yaml_node *items = ear_yaml_items(list, &count);
    // Counted first, so that too many are refused before any take memory.
    for (uint32_t i = 0; i < count && self->steps_written <= SCENE_MAX_STEPS; i++) {
        self->steps_written += read_count(self->yaml, ear_yaml_get(&items[i], "count"));
        if (self->steps_written > SCENE_MAX_STEPS)
            ear_scene_refuse_steps(self->yaml, &items[i]);
    }
    for (uint32_t i = 0; i < count; i++)
        read_step(self, &items[i]);
}

static step begin_definition(scene_reading *reading, const yaml_entry *definition, const char *what,
                             const char *const *keys) {
    reader *yaml = reading->yaml;
    uint32_t count = ear_read_mapping(yaml, &definition->value, what);
    step self = begin_step(reading, &definition->value, count);
    self.subject = &definition->key;
    for (uint32_t i = 0; i < count; i++) {
        const yaml_node *key = &definition->value.entries[i].key;
        if (is_listed(keys, key->text))
            continue;
        suggestion search = {.typed = key->text};
        offer_all(yaml, &search, keys);
        ear_reader_error(yaml, key, "unknown key %s in %s%s", ear_yaml_describe(yaml, key), what,
                         ear_key_suggestion_text(yaml, &search));
    }
    return self;
}

void ear_scene_read_emitter(scene_reading *self, const yaml_entry *definition) {
    step emitter = begin_definition(self, definition, "an emitter", emitter_keys);
    read_forms(&emitter, find_verb("create"));
    read_forms(&emitter, find_verb("emitter"));
    end_step(&emitter, 0, 0, 1);
}

void ear_scene_read_listeners(scene_reading *self, const yaml_node *mapping) {
    scene_script *script = self->script;
    uint32_t count = ear_read_mapping(self->yaml, mapping, "'listeners'");
    if (count > EAR_MAX_LISTENERS) {
        ear_reader_error(self->yaml, &mapping->entries[EAR_MAX_LISTENERS].key, "a scene has at most %d listeners",
                         EAR_MAX_LISTENERS);
        count = EAR_MAX_LISTENERS;
    }
    script->listeners_named = count > 0;
    script->listener_count = count ? count : 1;
    script->listeners[0] = "main";
    for (uint32_t i = 0; i < count; i++) {
        const yaml_entry *definition = &mapping->entries[i];
        script->listeners[i] = ear_reader_copy(&script->memory, definition->key.text, definition->key.count);
    }
    for (uint32_t i = 0; i < count; i++) {
        step listener = begin_definition(self, &mapping->entries[i], "a listener", listener_keys);
        read_forms(&listener, find_verb("listener"));
        end_step(&listener, 0, 0, 1);
    }
}
