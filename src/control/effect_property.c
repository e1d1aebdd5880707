// The properties of bus effects.
#include "control/engine.h"

static float value_of(const effect_property *self) {
    if (!ramp_is_moving(&self->value))
        return self->target;
    float now = (float)(self->info->unit == PROPERTY_HZ ? exp2_exact(self->value.value) : self->value.value);
    return clamp_float(now, self->info->min, self->info->max);
}

static void publish(ear_engine *engine, effect_property *self) {
    const bank_tables *tables = engine_tables(engine);
    const bank_property *definition = self->name.definition;
    if (definition) {
        uint32_t index =
            (uint32_t)(definition - tables->properties) - tables->effects[definition->effect].first_property;
        ear_mixer_set_effect(engine->mixer, definition->effect, index, value_of(self));
    }
    if (ramp_is_moving(&self->value))
        list_add(&engine->mix.moving_properties, &self->in_moving);
    else
        list_remove(&self->in_moving);
}

void ear_property_move(ear_engine *engine, effect_property *self, float target, float seconds) {
    self->target = clamp_float(target, self->info->min, self->info->max);
    ramp_to(&self->value, self->info->unit == PROPERTY_HZ ? (float)log2_exact(self->target) : self->target, seconds);
    publish(engine, self);
}

void ear_properties_step(ear_engine *engine, float seconds) {
    LIST_EACH (effect_property, each, &engine->mix.moving_properties, in_moving) {
        ramp_step(&each->value, seconds);
        publish(engine, each);
    }
}

void ear_properties_adopt(ear_engine *engine) {
    const bank_tables *tables = engine_tables(engine);
    for (uint32_t i = 0; i < tables->properties_count; i++) {
        const bank_effect *effect = &tables->effects[tables->properties[i].effect];
        const effect_property_info *info = &ear_effect_types[effect->type].properties[i - effect->first_property];
        effect_property *self = edition_name(engine->catalog.current, EAR_KIND_EFFECT_PROPERTY, i);
        bool edited = self->info != info || self->authored != tables->properties[i].value;
        self->info = info;
        self->authored = tables->properties[i].value;
        if (edited)
            ear_property_move(engine, self, self->authored, 0);
        else
            publish(engine, self);
    }
}

ear_result ear_effect_set(ear_engine *engine, ear_id id, float target, float seconds) {
    HOLD_LOCK(engine);
    effect_property *self = engine_find(engine, EAR_KIND_EFFECT_PROPERTY, id);
    if (!self)
        return EAR_UNKNOWN_ID;
    REQUIRE(isfinite(target) && is_amount(seconds));
    ear_property_move(engine, self, target, seconds);
    return DONE(engine, EAR_CALL_EFFECT_SET, .id = id, .numbers = {target, seconds});
}

ear_result ear_effect_get(ear_engine *engine, ear_id id, ear_effect_info *info) {
    static const char *const units[] = {
        [PROPERTY_PLAIN] = "", [PROPERTY_HZ] = "Hz", [PROPERTY_DECIBELS] = "dB", [PROPERTY_SECONDS] = "s"};
    HOLD_LOCK(engine);
    *info = (ear_effect_info){0};
    const effect_property *self = engine_find(engine, EAR_KIND_EFFECT_PROPERTY, id);
    if (!self)
        return EAR_UNKNOWN_ID;
    const bank_tables *tables = engine_tables(engine);
    uint32_t effect = ((const bank_property *)self->name.definition)->effect;
    const bank_bus *owner = tables->buses;
    while (effect - owner->effects.first >= owner->effects.count)
        owner++;
    *info = (ear_effect_info){.id = id,
                              .bus = owner->name.id,
                              .type = ear_effect_types[tables->effects[effect].type].name,
                              .unit = units[self->info->unit],
                              .effect_index = effect - owner->effects.first,
                              .value = value_of(self),
                              .authored_value = self->authored,
                              .min = self->info->min,
                              .max = self->info->max};
    return EAR_OK;
}
