// The page's messages. Each is a JSON object whose "do" names a row of the table below.
#include "base/memory.h"
#include "live/lists.h"
#include "live/reports.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define STOP_FADE_SECONDS 0.1f
#define CLEAR_STATE_SECONDS 0.5f
#define AUDITION_METRES_AHEAD 2.0f

/// Every field that any message has. Those left out are zero.
typedef struct request {
    ear_id name, value;
    ear_emitter emitter;
    ear_sound sound;
    float number;
    ear_vector position;
    bool on, exclusive;
    uint64_t next;

    json_t *reply;      ///< A report, if the message asks for one.
    char refusal[2048]; ///< Why it failed, if the result alone does not say.
} request;

static ear_scope scope_of(const request *asked) {
    return asked->emitter.slot || asked->emitter.generation ? ear_emitter_scope(asked->emitter) : ear_global_scope();
}

static ear_result reply(request *asked, json_t *report) {
    asked->reply = report;
    return report ? EAR_OK : EAR_OUT_OF_MEMORY;
}

/// The page's own emitter exists only once a page is open. Its seed is given, so that the game's emitters draw what
/// they would have.
static void place_audition_emitter(session *self) {
    ear_listener_info listener;
    if (ear_emitter_get(self->engine, self->audition, &(ear_emitter_info){0}) == EAR_OK ||
        ear_listener_get(self->engine, 0, &listener) != EAR_OK)
        return;
    ear_vector at = listener.pose.position, ahead = listener.pose.forward;
    ear_emitter_options options = {
        .name = "audition",
        .position = {at.x + AUDITION_METRES_AHEAD * ahead.x, at.y, at.z + AUDITION_METRES_AHEAD * ahead.z},
        .seed = 1,
    };
    self->audition = ear_emitter_create(self->engine, &options);
}

static ear_result get_project(session *self, request *asked) {
    place_audition_emitter(self);
    return reply(asked, ear_report_project(self));
}

static ear_result get_mix(session *self, request *asked) {
    return reply(asked, ear_report_mix(self));
}

static ear_result get_values(session *self, request *asked) {
    return reply(asked, ear_report_values(self, asked->name, scope_of(asked)));
}

static ear_result get_world(session *self, request *asked) {
    return reply(asked, ear_report_world(self, asked->next));
}

static ear_result set_volume(session *self, request *asked) {
    return ear_edits_set(&self->edits,
                         (ear_mix_value){.field = EAR_MIX_VOLUME, .id = asked->name, .value = asked->number});
}

static ear_result set_mute(session *self, request *asked) {
    return ear_edits_set(&self->edits, (ear_mix_value){.field = EAR_MIX_MUTE, .id = asked->name, .value = asked->on});
}

static ear_result set_effect(session *self, request *asked) {
    return ear_edits_set(&self->edits,
                         (ear_mix_value){.field = EAR_MIX_EFFECT, .id = asked->name, .value = asked->number});
}

/// Of every bus but the one named.
static ear_result clear_solos(session *self, request *asked) {
    uint32_t count = 0;
    ear_bus_info *buses = ear_list_all(self->engine, LIST_BUSES, 0, &count);
    if (!buses)
        return EAR_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < count; i++)
        if (buses[i].solo && buses[i].id != asked->name)
            ear_bus_set_solo(self->engine, buses[i].id, false);
    free(buses);
    return EAR_OK;
}

static ear_result set_solo(session *self, request *asked) {
    ear_result result = ear_bus_set_solo(self->engine, asked->name, asked->on);
    return result == EAR_OK && asked->exclusive ? clear_solos(self, asked) : result;
}

static ear_result revert(session *self, request *asked) {
    (void)asked;
    ear_edits_revert(&self->edits);
    return EAR_OK;
}

static void add_refusal(void *user, ear_log_level level, const char *message) {
    request *asked = user;
    size_t used = strlen(asked->refusal);
    if (level == EAR_LOG_ERROR)
        (void)snprintf(asked->refusal + used, sizeof asked->refusal - used, "%s%s", used ? "\n" : "", message);
}

static ear_result save(session *self, request *asked) {
    if (self->watch)
        return ear_edits_save(&self->edits, self->watch, &(ear_logger){add_refusal, asked});
    add_refusal(asked, EAR_LOG_ERROR, "the game gave ear_live_start() no project to save to");
    return EAR_UNSUPPORTED;
}

/// A refusal shows in the journal, with its reason.
static ear_result post(session *self, request *asked) {
    if (!ear_name(self->engine, EAR_KIND_EVENT, asked->name))
        return EAR_UNKNOWN_ID;
    ear_post(self->engine, asked->name, &(ear_post_options){.emitter = asked->emitter});
    return EAR_OK;
}

/// A sound that has ended is as good as stopped.
static ear_result stop(session *self, request *asked) {
    ear_sound_stop(self->engine, asked->sound, STOP_FADE_SECONDS);
    return EAR_OK;
}

static ear_result stop_event(session *self, request *asked) {
    uint32_t count = 0;
    ear_voice_info *voices = ear_list_all(self->engine, LIST_VOICES, 0, &count);
    if (!voices)
        return EAR_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < count; i++)
        if (voices[i].event == asked->name)
            ear_sound_stop(self->engine, voices[i].sound, STOP_FADE_SECONDS);
    free(voices);
    return EAR_OK;
}

static ear_result stop_all(session *self, request *asked) {
    (void)asked;
    return ear_stop_all(self->engine, STOP_FADE_SECONDS);
}

static ear_result set_parameter(session *self, request *asked) {
    return ear_parameter_set(self->engine, scope_of(asked), asked->name, asked->number);
}

static ear_result clear_parameter(session *self, request *asked) {
    return ear_parameter_clear(self->engine, scope_of(asked), asked->name);
}

static ear_result set_switch(session *self, request *asked) {
    return ear_switch_set(self->engine, scope_of(asked), asked->name, asked->value);
}

static ear_result clear_switch(session *self, request *asked) {
    return ear_switch_clear(self->engine, scope_of(asked), asked->name);
}

static ear_result set_state(session *self, request *asked) {
    return ear_state_set(self->engine, asked->name, EAR_STATE_TRANSITION);
}

static ear_result clear_state(session *self, request *asked) {
    return ear_state_clear(self->engine, asked->name, CLEAR_STATE_SECONDS);
}

/// A pointer moves in jumps, whose speed would make Doppler warble.
static ear_result move(session *self, request *asked) {
    ear_result result = ear_emitter_set_position(self->engine, asked->emitter, asked->position);
    return result == EAR_OK ? ear_emitter_teleport(self->engine, asked->emitter) : result;
}

static ear_result set_playing(session *self, request *asked) {
    if (!self->set_playing)
        return EAR_UNSUPPORTED;
    self->playing = asked->on;
    self->set_playing(self->user, asked->on);
    return EAR_OK;
}

typedef struct message_kind {
    const char *name;
    ear_result (*run)(session *self, request *asked);
    const char *needs[3];
} message_kind;

static const message_kind kinds[] = {
    {"project", get_project, {0}},
    {"mix", get_mix, {0}},
    {"values", get_values, {0}},
    {"world", get_world, {0}},
    {"volume", set_volume, {"name", "number"}},
    {"mute", set_mute, {"name", "on"}},
    {"effect", set_effect, {"name", "number"}},
    {"solo", set_solo, {"name", "on"}},
    {"clear_solos", clear_solos, {0}},
    {"revert", revert, {0}},
    {"save", save, {0}},
    {"post", post, {"name"}},
    {"stop", stop, {"sound"}},
    {"stop_event", stop_event, {"name"}},
    {"stop_all", stop_all, {0}},
    {"parameter", set_parameter, {"name", "number"}},
    {"clear_parameter", clear_parameter, {"name"}},
    {"switch", set_switch, {"name", "value"}},
    {"clear_switch", clear_switch, {"name"}},
    {"state", set_state, {"name"}},
    {"clear_state", clear_state, {"name"}},
    {"move", move, {"emitter", "position"}},
    {"playing", set_playing, {"on"}},
};

/// "SLOT.GENERATION", or "" for null.
static bool read_handle(const char *text, uint32_t *slot, uint32_t *generation) {
    if (!*text)
        return true;
    char *end;
    unsigned long long first = strtoull(text, &end, 10);
    if (*end != '.')
        return false;
    unsigned long long second = strtoull(end + 1, &end, 10);
    *slot = (uint32_t)first;
    *generation = (uint32_t)second;
    return !*end && first <= UINT32_MAX && second <= UINT32_MAX;
}

static const message_kind *refuse(request *asked, const char *cause, const char *detail) {
    (void)snprintf(asked->refusal, sizeof asked->refusal, "%s: %s", cause, detail);
    return NULL;
}

static const message_kind *read_request(json_t *message, request *asked) {
    const char *verb, *name = "", *value = "", *emitter = "", *sound = "";
    double numbers[4] = {0};
    int on = 0, exclusive = 0;
    json_int_t next = 0;
    json_error_t error;
    if (json_unpack_ex(message, &error, JSON_STRICT, "{ss s?s s?s s?s s?s s?F s?[FFF] s?b s?b s?I}", "do", &verb,
                       "name", &name, "value", &value, "emitter", &emitter, "sound", &sound, "number", &numbers[0],
                       "position", &numbers[1], &numbers[2], &numbers[3], "on", &on, "exclusive", &exclusive, "next",
                       &next) != 0)
        return refuse(asked, "the message has the wrong shape", error.text);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (fabs(numbers[i]) > 3e38)
            return refuse(asked, "a number is too large", "the limit is 3e38");
    if (!read_handle(emitter, &asked->emitter.slot, &asked->emitter.generation) ||
        !read_handle(sound, &asked->sound.slot, &asked->sound.generation))
        return refuse(asked, "a handle has the wrong form", "write SLOT.GENERATION");
    asked->name = ear_id_of(name);
    asked->value = ear_id_of(value);
    asked->number = (float)numbers[0];
    asked->position = (ear_vector){(float)numbers[1], (float)numbers[2], (float)numbers[3]};
    asked->on = on;
    asked->exclusive = exclusive;
    asked->next = (uint64_t)next;

    for (const message_kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++) {
        if (strcmp(kind->name, verb) != 0)
            continue;
        for (const char *const *key = kind->needs; *key; key++)
            if (!json_object_get(message, *key))
                return refuse(asked, "the message lacks a key", *key);
        return kind;
    }
    return refuse(asked, "there is no such message", verb);
}

char *ear_session_answer(session *self, const char *bytes, size_t size) {
    request asked = {0};
    json_error_t error;
    json_t *message = json_loadb(bytes, size, JSON_REJECT_DUPLICATES, &error);
    const message_kind *kind =
        message ? read_request(message, &asked) : refuse(&asked, "the message is not JSON", error.text);
    json_decref(message);

    ear_result result = EAR_INVALID;
    if (kind && kind->run == get_world) {
        // It needs only the engine and the journal, and thousands of voices should not keep a fader waiting.
        result = get_world(self, &asked);
    } else if (kind) {
        lock_acquire(&self->lock);
        result = kind->run(self, &asked);
        lock_release(&self->lock);
    }
    if (result != EAR_OK)
        asked.reply =
            json_pack("{so}", "error", ear_json_text(*asked.refusal ? asked.refusal : ear_result_text(result)));
    else if (!asked.reply)
        asked.reply = json_object();

    // Not json_dumps(): a game that uses jansson may have given it another allocator.
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    bool written = stream && json_dumpf(asked.reply, stream, JSON_COMPACT | JSON_REAL_PRECISION(7)) == 0;
    json_decref(asked.reply);
    if (stream && fclose(stream) == 0 && written)
        return text;
    free(text);
    return NULL;
}
