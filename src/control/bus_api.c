// The public calls on buses.
#include "control/engine.h"

// Declares `self`, the bus that a public call names, under the lock.
#define WITH_BUS(engine, id)                           \
    HOLD_LOCK(engine);                                 \
    bus *self = engine_find(engine, EAR_KIND_BUS, id); \
    if (!self)                                         \
    return EAR_UNKNOWN_ID

ear_result ear_bus_set_volume(ear_engine *engine, ear_id id, float volume_db, float seconds) {
    WITH_BUS(engine, id);
    REQUIRE(isfinite(volume_db) && is_amount(seconds));
    ear_bus_move_volume(engine, self, volume_db, seconds);
    return DONE(engine, EAR_CALL_BUS_SET_VOLUME, .id = id, .numbers = {volume_db, seconds});
}

ear_result ear_bus_set_player_volume(ear_engine *engine, ear_id id, float volume_db) {
    WITH_BUS(engine, id);
    REQUIRE(isfinite(volume_db));
    self->player_volume_db = clamp_float(volume_db, SILENCE_DB, MAX_BUS_DB);
    engine->mix.stale = true;
    return DONE(engine, EAR_CALL_BUS_SET_PLAYER_VOLUME, .id = id, .numbers = {volume_db});
}

ear_result ear_bus_set_multiplier(ear_engine *engine, ear_id id, float multiplier) {
    WITH_BUS(engine, id);
    REQUIRE(isfinite(multiplier));
    self->multiplier = clamp_float(multiplier, 0, 1);
    engine->mix.stale = true;
    return DONE(engine, EAR_CALL_BUS_SET_MULTIPLIER, .id = id, .numbers = {multiplier});
}

ear_result ear_bus_set_mute(ear_engine *engine, ear_id id, bool mute) {
    WITH_BUS(engine, id);
    self->mute = mute;
    engine->mix.stale = true;
    return DONE(engine, EAR_CALL_BUS_SET_MUTE, .id = id, .flag = mute);
}

ear_result ear_bus_set_solo(ear_engine *engine, ear_id id, bool solo) {
    WITH_BUS(engine, id);
    self->solo = solo;
    engine->mix.stale = true;
    return DONE(engine, EAR_CALL_BUS_SET_SOLO, .id = id, .flag = solo);
}

ear_result ear_bus_set_paused(ear_engine *engine, ear_id id, bool paused) {
    WITH_BUS(engine, id);
    if (self->paused != paused) {
        self->paused = paused;
        engine->mix.stale = true;
        // At once, so that sounds posted next find the voices that the pause has freed.
        ear_sweep(engine, false);
    }
    return DONE(engine, EAR_CALL_BUS_SET_PAUSED, .id = id, .flag = paused);
}

ear_result ear_bus_set_pause_policy(ear_engine *engine, ear_id id, ear_pause_policy policy) {
    WITH_BUS(engine, id);
    REQUIRE((unsigned)policy <= EAR_PAUSED_HOLD);
    self->pause_policy = policy;
    return DONE(engine, EAR_CALL_BUS_SET_PAUSE_POLICY, .id = id, .index = policy);
}

ear_result ear_bus_set_max_real_voices(ear_engine *engine, ear_id id, uint32_t count) {
    WITH_BUS(engine, id);
    if (self->max_real_voices != count) {
        self->max_real_voices = count;
        ear_budget_recount(engine);
    }
    return DONE(engine, EAR_CALL_BUS_SET_MAX_REAL_VOICES, .id = id, .index = count);
}

ear_result ear_bus_trigger_ducks(ear_engine *engine, ear_id id, float hold_seconds) {
    WITH_BUS(engine, id);
    REQUIRE(is_amount(hold_seconds));
    ear_ducks_trigger(engine, self, hold_seconds, (ear_sound){0});
    return DONE(engine, EAR_CALL_BUS_TRIGGER_DUCKS, .id = id, .numbers = {hold_seconds});
}

ear_result ear_bus_duck(ear_engine *engine, ear_id id, float db, float attack, float hold, float release) {
    WITH_BUS(engine, id);
    REQUIRE(isfinite(db) && is_amount(attack) && is_amount(hold) && is_amount(release));
    ear_duck_add(engine, self,
                 (duck){.db = clamp_float(db, SILENCE_DB, 0), .attack = attack, .hold = hold, .release = release});
    return DONE(engine, EAR_CALL_BUS_DUCK, .id = id, .numbers = {db, attack, hold, release});
}

ear_result ear_bus_set_duck_clock(ear_engine *engine, ear_id id, ear_clock clock) {
    WITH_BUS(engine, id);
    REQUIRE((unsigned)clock <= EAR_CLOCK_UNSCALED);
    self->duck_clock = clock;
    return DONE(engine, EAR_CALL_BUS_SET_DUCK_CLOCK, .id = id, .index = clock);
}

static void describe(const ear_engine *engine, const bus *self, ear_bus_info *info) {
    bus_meter meter = ear_mixer_meter(engine->mixer, self->name.item.slot);
    float final_gain = engine->mix.any_solo && !self->is_soloed ? 0 : 1;
    for (const bus *each = self; each; each = each->parent)
        final_gain = min_float(final_gain * each->target.gain, MAX_GAIN);
    *info = (ear_bus_info){.id = self->name.id,
                           .parent = self->parent ? self->parent->name.id : 0,
                           .volume_db = (float)self->volume_db.value,
                           .authored_volume_db = self->authored.volume_db,
                           .state_offset_db = self->state_offset_db,
                           .player_volume_db = self->player_volume_db,
                           .multiplier = self->multiplier,
                           .duck_db = self->duck_db,
                           .curve_gain = self->curve_gain,
                           .final_gain = final_gain,
                           .low_pass_hz = self->target.low_pass_hz,
                           .high_pass_hz = self->target.high_pass_hz,
                           .peak = meter.peak,
                           .rms = meter.rms,
                           .duck_attack_seconds = self->authored.duck_attack,
                           .duck_release_seconds = self->authored.duck_release,
                           .duck_clock = self->duck_clock,
                           .pause_policy = self->pause_policy,
                           .max_real_voices = self->max_real_voices,
                           .real_voices = self->real_voices,
                           .mute = self->mute,
                           .solo = self->solo,
                           .paused = self->paused,
                           .is_muted = self->is_muted,
                           .is_paused = self->is_paused,
                           .authored_mute = self->authored.mute,
                           .authored_solo = self->authored.solo};
}

ear_result ear_bus_get(ear_engine *engine, ear_id id, ear_bus_info *info) {
    *info = (ear_bus_info){0};
    WITH_BUS(engine, id);
    ear_mix_preview(engine);
    describe(engine, self, info);
    return EAR_OK;
}

uint32_t ear_bus_list(ear_engine *engine, ear_bus_info *buses, uint32_t capacity) {
    HOLD_LOCK(engine);
    ear_mix_preview(engine);
    uint32_t count = engine_tables(engine)->buses_count;
    for (uint32_t i = 0; i < count && i < capacity; i++)
        describe(engine, engine->mix.buses[i], &buses[i]);
    return count;
}

uint32_t ear_bus_list_sends(ear_engine *engine, ear_id id, ear_bus_link *sends, uint32_t capacity) {
    HOLD_LOCK(engine);
    const bank_bus *definition = engine_definition(engine, EAR_KIND_BUS, id);
    bank_span span = definition ? definition->sends : (bank_span){0};
    for (uint32_t i = 0; i < span.count && i < capacity; i++) {
        const bank_send *send = &engine_tables(engine)->sends[span.first + i];
        sends[i] = (ear_bus_link){.to = engine->mix.buses[send->bus]->name.id,
                                  .db = max_float(20 * log10f(ear_bus_send_level(engine, send)), SILENCE_DB),
                                  .pre_fader = send->pre_fader};
    }
    return span.count;
}

uint32_t ear_bus_list_ducks(ear_engine *engine, ear_id id, ear_bus_link *ducks, uint32_t capacity) {
    HOLD_LOCK(engine);
    const bank_bus *definition = engine_definition(engine, EAR_KIND_BUS, id);
    bank_span span = definition ? definition->ducks : (bank_span){0};
    for (uint32_t i = 0; i < span.count && i < capacity; i++) {
        const bank_bus_level *target = &engine_tables(engine)->bus_levels[span.first + i];
        ducks[i] = (ear_bus_link){.to = engine->mix.buses[target->bus]->name.id, .db = target->db};
    }
    return span.count;
}
