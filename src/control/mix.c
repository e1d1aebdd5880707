// Bus levels: from what the project, the game, states and ducks set, to gains for the mixer and for ranking.
#include "control/engine.h"

// So quiet that it outranks nothing, but not silent.
#define SIDECHAIN_REACH 1e-6f

void ear_bus_move_volume(ear_engine *engine, bus *self, float volume_db, float seconds) {
    ramp_to(&self->volume_db, clamp_float(volume_db, SILENCE_DB, MAX_BUS_DB), seconds);
    engine->mix.stale = engine->mix.moving = true;
}

void ear_mix_step(ear_engine *engine, float seconds) {
    mix *self = &engine->mix;
    ear_properties_step(engine, seconds);
    if (!self->moving)
        return;
    self->moving = false;
    self->stale = true;
    for (uint32_t i = 0; i < self->bus_count; i++) {
        self->moving |= ramp_step(&self->buses[i]->volume_db, seconds);
        self->moving |= ear_ducks_step(engine, self->buses[i], seconds);
    }
    POOL_EACH (state_offset, each, &self->offsets) {
        self->moving |= ramp_step(&each->db, seconds);
    }
}

static shaping follow_curves(const ear_engine *engine, bank_span curves) {
    const edition *current = engine->catalog.current;
    shaping shaped = NO_SHAPING;
    for (uint32_t i = 0; i < curves.count; i++) {
        const bank_curve *curve = &current->tables.curves[curves.first + i];
        float x = scope_read(&engine->global, edition_name(current, EAR_KIND_PARAMETER, curve->parameter));
        shaping_add(&shaped, &current->tables, curve, x);
    }
    return shaped;
}

float ear_bus_send_level(const ear_engine *engine, const bank_send *send) {
    return gain_of_volume(send->level_db) * follow_curves(engine, send->curves).gain;
}

float ear_bus_gain_toward(const bus *from, const bus *to) {
    float gain = 1;
    for (; !bus_is_under(to, from); from = from->parent)
        gain = min_float(gain * from->level, MAX_GAIN);
    return gain;
}

static void gather_offsets_and_solos(mix *self) {
    self->any_solo = false;
    for (uint32_t i = 0; i < self->bus_count; i++) {
        self->buses[i]->state_offset_db = 0;
        self->buses[i]->passes_solo = false;
        self->any_solo |= self->buses[i]->solo;
    }
    for (uint32_t i = self->bus_count - 1; self->any_solo && i > 0; i--)
        self->buses[i]->parent->passes_solo |= self->buses[i]->solo || self->buses[i]->passes_solo;
    POOL_EACH (state_offset, each, &self->offsets) {
        each->bus->state_offset_db += (float)each->db.value;
    }
}

// Returns the gain of the loudest path to the output through any of them.
static float refresh_sends(ear_engine *engine, const bus *self, bank_span sends, bool silenced, bool tells) {
    float loudest = 0;
    for (uint32_t i = sends.first; i < sends.first + sends.count; i++) {
        const bank_send *send = &engine_tables(engine)->sends[i];
        const bus *to = engine->mix.buses[send->bus];
        float gain = silenced ? 0 : ear_bus_send_level(engine, send);
        gain = min_float(gain * ear_bus_gain_toward(send->pre_fader ? self->parent : self, to), MAX_GAIN);
        if (tells)
            ear_mixer_set_send(engine->mixer, i, gain);
        loudest = max_float(loudest, gain * to->throughput);
    }
    return loudest;
}

static void work_out(ear_engine *engine, bus *self, bool tells) {
    static const bank_bus removed = {0};
    const bank_bus *definition = self->name.definition ? self->name.definition : &removed;
    const bus *parent = self->parent;
    shaping shaped = follow_curves(engine, definition->curves);
    self->curve_gain = shaped.gain;
    float level = gain_of_volume((float)self->volume_db.value) * gain_of_control(self->state_offset_db) *
                  gain_of_volume(self->player_volume_db) * self->multiplier * gain_of_volume(self->duck_db) *
                  shaped.gain;
    self->level = min_float(level, MAX_GAIN);

    self->is_muted = self->mute || (parent && parent->is_muted);
    self->is_soloed = self->solo || (parent && parent->is_soloed);
    bool left_out = engine->mix.any_solo && !self->is_soloed;
    bool silenced = self->is_muted || (left_out && !self->passes_solo);
    self->target =
        (bus_target){silenced ? 0 : self->level, low_pass_hz_of(shaped.low_pass), high_pass_hz_of(shaped.high_pass)};

    float throughput = max_float(self->target.gain * (parent ? parent->throughput : 1),
                                 refresh_sends(engine, self, definition->sends, silenced, tells));
    if (self->is_sidechain && self->target.gain > 0)
        throughput = max_float(throughput, SIDECHAIN_REACH);
    self->throughput = min_float(throughput, MAX_GAIN);
    self->reach = left_out ? 0 : self->throughput;
    self->is_paused = self->paused || (parent && parent->is_paused);
}

// Passes on what has changed to the mixer and to the plays.
static void tell(ear_engine *engine, bus *self) {
    const bus_news before = self->told,
                   now = {self->target, self->level, self->throughput, self->reach, self->is_paused};
    self->told = now;
    if (now.target.gain != before.target.gain || now.target.low_pass_hz != before.target.low_pass_hz ||
        now.target.high_pass_hz != before.target.high_pass_hz)
        ear_mixer_set_bus(engine->mixer, self->name.item.slot, &now.target);
    // Plays that a pause or a silent bus sent to sleep have to be woken.
    bool woken = now.is_paused != before.is_paused || (now.reach > 0 && before.reach == 0);
    engine->sweep_all |= woken;
    if (woken || now.level != before.level || now.reach != before.reach || now.throughput != before.throughput)
        engine->mix.changed = self->changed = engine_stamp(engine);
}

static void refresh(ear_engine *engine, bool tells) {
    mix *self = &engine->mix;
    if (!self->stale)
        return;
    self->stale = !tells;
    gather_offsets_and_solos(self);
    for (uint32_t i = 0; i < self->bus_count; i++) {
        work_out(engine, self->buses[i], tells);
        if (tells)
            tell(engine, self->buses[i]);
    }
}

void ear_mix_refresh(ear_engine *engine) {
    refresh(engine, true);
}

void ear_mix_preview(ear_engine *engine) {
    refresh(engine, false);
}
