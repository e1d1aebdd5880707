#include "live/edits.h"

#include "base/log.h"
#include "base/memory.h"
#include "base/units.h"

#include <earshot/definitions.h>

#include <stdio.h>

static const ear_allocator heap;

/// Fills in the rest of an edit from the project that is playing, and holds its value within range.
static ear_result describe(ear_engine *engine, mix_edit *edit) {
    if (edit->set.field == EAR_MIX_EFFECT) {
        ear_effect_info effect = {0};
        ear_result result = ear_effect_get(engine, edit->set.id, &effect);
        edit->bus = effect.bus;
        edit->authored = effect.authored_value;
        edit->set.value = clamp_float(edit->set.value, effect.min, effect.max);
        return result;
    }
    ear_bus_info bus = {0};
    ear_result result = ear_bus_get(engine, edit->set.id, &bus);
    edit->bus = bus.id;
    edit->authored = edit->set.field == EAR_MIX_MUTE ? (float)bus.authored_mute : bus.authored_volume_db;
    edit->set.value = clamp_float(edit->set.value, SILENCE_DB, MAX_BUS_DB);
    return result;
}

static ear_result apply(ear_engine *engine, const ear_mix_value *set, float value) {
    if (set->field == EAR_MIX_EFFECT)
        return ear_effect_set(engine, set->id, value, 0);
    if (set->field == EAR_MIX_MUTE)
        return ear_bus_set_mute(engine, set->id, value != 0);
    return ear_bus_set_volume(engine, set->id, value, 0);
}

/// Its index, or the count.
static uint32_t find(const mix_edits *self, ear_mix_field field, ear_id id) {
    uint32_t index = 0;
    while (index < self->count && (self->items[index].set.id != id || self->items[index].set.field != field))
        index++;
    return index;
}

float ear_edits_get(const mix_edits *self, ear_mix_field field, ear_id id, float otherwise) {
    uint32_t index = find(self, field, id);
    return index < self->count ? self->items[index].set.value : otherwise;
}

ear_result ear_edits_set(mix_edits *self, ear_mix_value value) {
    mix_edit edit = {.set = value};
    ear_result result = describe(self->engine, &edit);
    if (result != EAR_OK)
        return result;
    uint32_t index = find(self, value.field, value.id);
    if (!ear_reserve(&heap, (void *)&self->items, &self->capacity, (size_t)index + 1, sizeof edit))
        return EAR_OUT_OF_MEMORY;
    result = apply(self->engine, &edit.set, edit.set.value);
    if (result == EAR_OK) {
        self->items[index] = edit;
        self->count += index == self->count;
    }
    return result;
}

void ear_edits_prune(mix_edits *self) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < self->count; i++) {
        mix_edit now = self->items[i];
        if (describe(self->engine, &now) == EAR_OK && now.authored == self->items[i].authored &&
            now.authored != now.set.value)
            self->items[kept++] = now;
    }
    self->count = kept;
}

bool ear_edits_touch_bus(const mix_edits *self, ear_id bus) {
    for (uint32_t i = 0; i < self->count; i++)
        if (self->items[i].bus == bus)
            return true;
    return false;
}

void ear_edits_revert(mix_edits *self) {
    ear_edits_prune(self);
    for (uint32_t i = 0; i < self->count; i++)
        apply(self->engine, &self->items[i].set, self->items[i].authored);
    self->count = 0;
}

ear_result ear_edits_save(mix_edits *self, ear_watch *watch, const ear_logger *logger) {
    ear_edits_prune(self);
    ear_mix_value *values = ear_allocate(&heap, (size_t)self->count + 1, sizeof *values);
    if (!values)
        return EAR_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < self->count; i++)
        values[i] = self->items[i].set;
    ear_result result = ear_watch_save_mix(watch, values, self->count, logger);
    ear_release(&heap, values);
    if (result == EAR_OK)
        self->count = 0;
    return result;
}

void ear_edits_close(mix_edits *self, const ear_logger *logger) {
    static const char *const keys[] = {
        [EAR_MIX_VOLUME] = ".volume_db", [EAR_MIX_MUTE] = ".mute", [EAR_MIX_EFFECT] = ""};
    ear_edits_prune(self);
    for (uint32_t i = 0; i < self->count; i++) {
        const ear_mix_value *set = &self->items[i].set;
        ear_kind kind = set->field == EAR_MIX_EFFECT ? EAR_KIND_EFFECT_PROPERTY : EAR_KIND_BUS;
        char number[32];
        (void)snprintf(number, sizeof number, "%g", set->value);
        ear_log(logger, EAR_LOG_WARNING, NULL, "not saved: %s%s: %s", ear_name(self->engine, kind, set->id),
                keys[set->field],
                set->field != EAR_MIX_MUTE ? number
                : set->value != 0          ? "true"
                                           : "false");
    }
    ear_release(&heap, self->items);
    *self = (mix_edits){0};
}
