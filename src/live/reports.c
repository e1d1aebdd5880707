#include "live/reports.h"

#include "base/memory.h"
#include "base/units.h"
#include "live/lists.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

json_t *ear_json_text(const char *text) {
    json_t *string = json_string(text);
    char *copy = string ? NULL : strdup(text);
    if (!copy)
        return string;
    // Keep the longest start that is good, as when an emitter's name was cut within a character.
    for (size_t i = strlen(copy); !string && i-- > 0;)
        if (copy[i] & 0x80) {
            copy[i] = '?';
            string = json_string(copy);
        }
    free(copy);
    return string;
}

/// JSON has no infinity.
static double real(float value) {
    return clamp_float(value, -3e38f, 3e38f);
}

static json_t *name_of(ear_engine *engine, ear_kind kind, ear_id id) {
    if (!id)
        return json_string("");
    const char *name = ear_name(engine, kind, id);
    return name ? ear_json_text(name) : json_sprintf("#%016" PRIx64, id);
}

static json_t *handle_of(uint32_t slot, uint32_t generation) {
    return generation || slot ? json_sprintf("%" PRIu32 ".%" PRIu32, slot, generation) : json_string("");
}

/// What a report is about.
typedef struct subject {
    ear_engine *engine;
    ear_id bus;
    ear_scope scope;
} subject;

/// An array of what `describe` gives for each thing of a kind, but for those that it gives NULL for.
static json_t *each(const subject *about, ear_kind kind, json_t *(*describe)(const subject *about, ear_id id)) {
    uint32_t count = 0;
    ear_id *ids = ear_list_all(about->engine, LIST_IDS, kind, &count);
    json_t *array = json_array();
    for (uint32_t i = 0; i < count; i++)
        json_array_append_new(array, describe(about, ids[i]));
    free(ids);
    return array;
}

static json_t *event_name(const subject *about, ear_id id) {
    return name_of(about->engine, EAR_KIND_EVENT, id);
}

static json_t *parameter_definition(const subject *about, ear_id id) {
    ear_parameter_info info;
    if (ear_parameter_describe(about->engine, id, &info) != EAR_OK || info.source != EAR_SOURCE_GAME)
        return NULL;
    return json_pack("{so so sf sf}", "name", name_of(about->engine, EAR_KIND_PARAMETER, id), "unit",
                     ear_json_text(info.unit ? info.unit : ""), "min", real(info.min), "max", real(info.max));
}

static json_t *switch_definition(const subject *about, ear_id id) {
    ear_switch_info info;
    if (ear_switch_describe(about->engine, id, &info) != EAR_OK)
        return NULL;
    uint32_t count = 0;
    ear_switch_option *options = ear_list_all(about->engine, LIST_OPTIONS, id, &count);
    json_t *values = json_array();
    for (uint32_t i = 0; i < count; i++)
        json_array_append_new(values, name_of(about->engine, EAR_KIND_SWITCH_VALUE, options[i].value));
    free(options);
    return json_pack("{so so so}", "name", name_of(about->engine, EAR_KIND_SWITCH, id), "values", values, "drivenBy",
                     name_of(about->engine, EAR_KIND_PARAMETER, info.driven_by));
}

static json_t *state_definition(const subject *about, ear_id id) {
    ear_state_info info;
    if (ear_state_describe(about->engine, id, &info) != EAR_OK)
        return NULL;
    return json_pack("{so so}", "name", name_of(about->engine, EAR_KIND_STATE, id), "group",
                     name_of(about->engine, EAR_KIND_STATE_GROUP, info.group));
}

json_t *ear_report_project(session *self) {
    ear_engine_info info;
    ear_engine_get(self->engine, &info);
    const subject *about = &(subject){.engine = self->engine};
    json_t *report = json_pack("{so sI sI sI sb so}", "path", ear_json_text(self->project ? self->project : ""),
                               "reloads", (json_int_t)info.reloads, "sampleRate", (json_int_t)info.sample_rate,
                               "channels", (json_int_t)info.channel_count, "rightHanded", info.right_handed, "audition",
                               handle_of(self->audition.slot, self->audition.generation));
    json_object_set_new(report, "events", each(about, EAR_KIND_EVENT, event_name));
    json_object_set_new(report, "parameters", each(about, EAR_KIND_PARAMETER, parameter_definition));
    json_object_set_new(report, "switches", each(about, EAR_KIND_SWITCH, switch_definition));
    json_object_set_new(report, "states", each(about, EAR_KIND_STATE, state_definition));
    return report;
}

static json_t *bus_report(session *self, const ear_bus_info *bus) {
    json_t *report = json_pack("{so so sI sI}", "name", name_of(self->engine, EAR_KIND_BUS, bus->id), "parent",
                               name_of(self->engine, EAR_KIND_BUS, bus->parent), "voices", (json_int_t)bus->real_voices,
                               "cap", (json_int_t)bus->max_real_voices);
    json_object_update_new(report, json_pack("{sf sf sf sf sf}", "volume", real(bus->volume_db), "authored",
                                             real(bus->authored_volume_db), "state", real(bus->state_offset_db),
                                             "player", real(bus->player_volume_db), "duck", real(bus->duck_db)));
    json_object_update_new(report, json_pack("{sf sf sf sf sf}", "multiplier", real(bus->multiplier), "curves",
                                             real(bus->curve_gain), "gain", real(bus->final_gain), "peak",
                                             real(bus->peak), "rms", real(bus->rms)));
    json_object_update_new(report, json_pack("{sb sb sb sb}", "mute", bus->mute, "solo", bus->solo, "paused",
                                             bus->is_paused, "edited", ear_edits_touch_bus(&self->edits, bus->id)));
    return report;
}

json_t *ear_report_mix(session *self) {
    ear_edits_prune(&self->edits);
    uint32_t count = 0;
    ear_bus_info *buses = ear_list_all(self->engine, LIST_BUSES, 0, &count);
    json_t *rows = json_array();
    for (uint32_t i = 0; i < count; i++)
        json_array_append_new(rows, bus_report(self, &buses[i]));
    free(buses);

    ear_watch_info watch = {0};
    if (self->watch)
        ear_watch_get(self->watch, &watch);
    ear_engine_info info;
    ear_engine_get(self->engine, &info);
    float load = atomic_load_explicit(&self->mixer_load, memory_order_relaxed);
    json_t *report = json_pack("{so so so so sI sI}", "buses", rows, "errors", ear_json_text(watch.errors), "load",
                               load >= 0 ? json_real(real(load)) : json_null(), "playing",
                               self->set_playing ? json_boolean(self->playing) : json_null(), "edits",
                               (json_int_t)self->edits.count, "reloads", (json_int_t)info.reloads);
    json_object_update_new(
        report, json_pack("{sI sI sI sI sI}", "real", (json_int_t)info.real_voices, "maxReal",
                          (json_int_t)info.max_real_voices, "virtual", (json_int_t)info.virtual_voices, "maxVirtual",
                          (json_int_t)info.max_virtual_voices, "underruns", (json_int_t)info.stream_underruns));
    return report;
}

static json_t *effect_value(const subject *about, ear_id id) {
    ear_effect_info info;
    if (ear_effect_get(about->engine, id, &info) != EAR_OK || info.bus != about->bus)
        return NULL;
    return json_pack("{so ss ss sf sf sf sf}", "name", name_of(about->engine, EAR_KIND_EFFECT_PROPERTY, id), "type",
                     info.type, "unit", info.unit, "value", real(info.value), "authored", real(info.authored_value),
                     "min", real(info.min), "max", real(info.max));
}

static json_t *links(const subject *about, list_kind kind) {
    uint32_t count = 0;
    ear_bus_link *found = ear_list_all(about->engine, kind, about->bus, &count);
    json_t *array = json_array();
    for (uint32_t i = 0; i < count; i++)
        json_array_append_new(array, json_pack("{so sf sb}", "to", name_of(about->engine, EAR_KIND_BUS, found[i].to),
                                               "db", real(found[i].db), "preFader", found[i].pre_fader));
    free(found);
    return array;
}

static json_t *parameter_value(const subject *about, ear_id id) {
    ear_parameter_value value;
    if (ear_parameter_get(about->engine, about->scope, id, &value) != EAR_OK)
        return NULL;
    return json_pack("{so sf sf sb}", "name", name_of(about->engine, EAR_KIND_PARAMETER, id), "written",
                     real(value.written), "heard", real(value.heard), "set", value.is_set);
}

static json_t *switch_value(const subject *about, ear_id id) {
    ear_switch_value value;
    if (ear_switch_get(about->engine, about->scope, id, &value) != EAR_OK)
        return NULL;
    return json_pack("{so so sb}", "name", name_of(about->engine, EAR_KIND_SWITCH, id), "heard",
                     name_of(about->engine, EAR_KIND_SWITCH_VALUE, value.heard), "set", value.written != 0);
}

static json_t *active_state(const subject *about, ear_id group) {
    ear_id state = ear_state_active(about->engine, group);
    return state ? name_of(about->engine, EAR_KIND_STATE, state) : NULL;
}

json_t *ear_report_values(session *self, ear_id bus, ear_scope scope) {
    const subject *about = &(subject){self->engine, bus, scope};
    return json_pack("{so so so so so so}", "effects", each(about, EAR_KIND_EFFECT_PROPERTY, effect_value), "sends",
                     links(about, LIST_SENDS), "ducks", links(about, LIST_DUCKS), "parameters",
                     each(about, EAR_KIND_PARAMETER, parameter_value), "switches",
                     each(about, EAR_KIND_SWITCH, switch_value), "states",
                     each(about, EAR_KIND_STATE_GROUP, active_state));
}

/// Thousands of rows share a few names, and each look-up takes the lock that the game's calls need: so a name is looked
/// up and sent once, and rows hold its index.
typedef struct name_table {
    ear_engine *engine;
    json_t *indices, *names;
} name_table;

static json_int_t name_index(name_table *table, ear_kind kind, ear_id id) {
    char key[32];
    (void)snprintf(key, sizeof key, "%d:%" PRIx64, (int)kind, id);
    if (!json_object_get(table->indices, key)) {
        json_object_set_new(table->indices, key, json_integer((json_int_t)json_array_size(table->names)));
        json_array_append_new(table->names, name_of(table->engine, kind, id));
    }
    return json_integer_value(json_object_get(table->indices, key));
}

static json_t *voice_rows(name_table *names, uint32_t count) {
    ear_voice_info *voices = ear_list_all(names->engine, LIST_VOICES, 0, &count);
    json_t *rows = json_array();
    for (uint32_t i = 0; i < count; i++) {
        const ear_voice_info *voice = &voices[i];
        json_t *place =
            voice->spatial ? json_pack("[fff]", real(voice->position.x), real(voice->position.z), real(voice->distance))
                           : json_null();
        json_array_append_new(
            rows, json_pack("[Io III o s ffff b o]", (json_int_t)voice->voice,
                            handle_of(voice->sound.slot, voice->sound.generation),
                            name_index(names, EAR_KIND_EVENT, voice->event),
                            name_index(names, EAR_KIND_CLIP, voice->clip), name_index(names, EAR_KIND_BUS, voice->bus),
                            handle_of(voice->emitter.slot, voice->emitter.generation),
                            ear_voice_status_text(voice->status), real(voice->gain), real(voice->pitch),
                            real(voice->time), real(voice->duration), voice->looping, place));
    }
    free(voices);
    return rows;
}

static json_t *emitter_rows(ear_engine *engine, uint32_t count) {
    ear_emitter_info *emitters = ear_list_all(engine, LIST_EMITTERS, 0, &count);
    json_t *rows = json_array();
    for (uint32_t i = 0; i < count; i++) {
        const ear_emitter_info *emitter = &emitters[i];
        ear_vector at = emitter->pose.position, velocity = emitter->pose.velocity;
        json_array_append_new(rows,
                              json_pack("[oo fff f I b]", handle_of(emitter->emitter.slot, emitter->emitter.generation),
                                        ear_json_text(emitter->name), real(at.x), real(at.y), real(at.z),
                                        real(hypotf(hypotf(velocity.x, velocity.y), velocity.z)),
                                        (json_int_t)emitter->sounds, emitter->enabled));
    }
    free(emitters);
    return rows;
}

static json_t *listener_rows(ear_engine *engine) {
    json_t *rows = json_array();
    ear_listener_info info;
    for (uint32_t i = 0; i < EAR_MAX_LISTENERS && ear_listener_get(engine, i, &info) == EAR_OK; i++)
        json_array_append_new(rows, json_pack("[ffff]", real(info.pose.position.x), real(info.pose.position.z),
                                              real(info.pose.forward.x), real(info.pose.forward.z)));
    return rows;
}

static const char *decision_text(ear_trace_kind kind) {
    if (kind == EAR_TRACE_POSTED)
        return "posted";
    if (kind == EAR_TRACE_PLAY_DROPPED)
        return "dropped";
    return kind == EAR_TRACE_STOPPING ? "stopping" : "finished";
}

static json_t *journal_rows(journal *source, name_table *names, uint64_t *next) {
    json_t *rows = json_array();
    // A few at a time, so that the game never waits for a long copy.
    journal_entry entries[64];
    uint32_t count = COUNT_OF(entries);
    for (size_t total = 0; count == COUNT_OF(entries) && total < JOURNAL_CAPACITY; total += count) {
        count = ear_journal_read(source, next, entries, COUNT_OF(entries));
        for (const journal_entry *entry = entries; entry < entries + count; entry++)
            json_array_append_new(rows, json_pack("[I o I o s s b]", (json_int_t)entry->frame,
                                                  handle_of(entry->sound.slot, entry->sound.generation),
                                                  name_index(names, EAR_KIND_EVENT, entry->event),
                                                  handle_of(entry->emitter.slot, entry->emitter.generation),
                                                  decision_text(entry->kind), ear_end_reason_text(entry->reason),
                                                  entry->reason >= EAR_REFUSED_INVALID));
    }
    return rows;
}

json_t *ear_report_world(session *self, uint64_t next) {
    ear_engine_info info;
    ear_engine_get(self->engine, &info);
    name_table names = {self->engine, json_object(), json_array()};
    json_t *voices = voice_rows(&names, info.real_voices + info.virtual_voices + info.reserve_voices);
    json_t *decisions = journal_rows(&self->journal, &names, &next);
    json_decref(names.indices);
    return json_pack("{so so so so so sI}", "names", names.names, "voices", voices, "emitters",
                     emitter_rows(self->engine, info.emitters), "listeners", listener_rows(self->engine), "journal",
                     decisions, "next", (json_int_t)next);
}
