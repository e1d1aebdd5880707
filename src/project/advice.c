// Runs the parts of the advice, and gives that on attenuations and switches.
#include "project/advice.h"

#include "base/units.h"
#include "yaml/fields.h"

/// A sound that is cut off above this level is heard to go.
#define AUDIBLE_CUT_DB (-40.0f)

bool ear_name_list_add(project *self, name_list *list, const char *kind, const char *name) {
    if (list->count < MAX_LISTED_NAMES)
        list->text = ear_reader_format(&self->reader, "%s%s%s'%s'", list->count ? list->text : "",
                                       list->count ? ", " : "", kind, name);
    else if (list->count == MAX_LISTED_NAMES)
        list->text = ear_reader_format(&self->reader, "%s and more", list->text);
    return list->count++ < MAX_LISTED_NAMES;
}

const yaml_node *ear_place_of_key(const yaml_node *mapping, const char *key) {
    const yaml_entry *entry = ear_yaml_entry(mapping, key);
    return entry ? &entry->key : mapping;
}

static void advise_on_attenuations(project *self) {
    for (uint32_t i = 0; i < self->tables.attenuations_count; i++) {
        const bank_attenuation *record = &self->tables.attenuations[i];
        float db = bank_curve_at(&self->tables, record->volume_db, record->max_distance);
        if (db > AUDIBLE_CUT_DB)
            ear_reader_warning(&self->reader, self->attenuation_nodes[i], "loud-at-max-distance",
                               "%s is still at %s dB at its max_distance of %s m, where its sounds cut out; end its "
                               "volume_db curve at -60 dB",
                               record->name.id ? ear_reader_format(&self->reader, "the attenuation '%s'",
                                                                   name_text(self, record->name))
                                               : "this attenuation",
                               ear_float_text(roundf(db * 10) / 10).text, ear_float_text(record->max_distance).text);
    }
}

static void advise_on_switches(project *self) {
    for (uint32_t i = 0; i < self->tables.switches_count; i++) {
        const definition *source = &self->names[NAME_SWITCH].definitions[i];
        bool driver = ear_yaml_get(source->body, "driven_by");
        if (self->tables.switches[i].driven_by == BANK_NONE && (driver || ear_yaml_get(source->body, "ranges")))
            ear_reader_warning(&self->reader, source->name, "switch-not-driven",
                               "the switch '%s' has no %s, so no parameter drives it", source->name->text,
                               driver ? "ranges" : "driven_by");
    }
}

static void advise(void *user) {
    advise_on_attenuations(user);
    advise_on_switches(user);
    ear_advise_on_actions(user);
    ear_advise_on_states(user);
    ear_advise_on_containers(user);
    ear_advise_on_clips(user);
}

ear_result ear_project_advise(project *self) {
    return ear_reader_run(&self->reader, advise, self);
}
