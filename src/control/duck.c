// Ducks: each trigger is an envelope of its own, and a bus follows the deepest.
#include "control/engine.h"

static double seconds_left(const duck *self) {
    return (double)self->attack + self->hold + self->release - self->elapsed;
}

static float level_db(const duck *self) {
    if (self->elapsed < self->attack)
        return self->from_db + (self->db - self->from_db) * (float)(self->elapsed / self->attack);
    double left = seconds_left(self);
    return left >= self->release ? self->db : self->db * (float)(left / self->release);
}

void ear_duck_add(ear_engine *engine, bus *target, duck added) {
    added.from_db = target->duck_db;
    added.clock = target->duck_clock;
    duck *place = &target->ducks[0];
    if (target->duck_count < MAX_DUCKS)
        place = &target->ducks[target->duck_count++];
    else
        for (duck *each = target->ducks; each < target->ducks + MAX_DUCKS; each++)
            place = seconds_left(each) < seconds_left(place) ? each : place;
    *place = added;
    target->duck_db = min_float(target->duck_db, level_db(place));
    engine->mix.stale = engine->mix.moving = true;
}

void ear_ducks_trigger(ear_engine *engine, const bus *trigger, float hold, ear_sound holder) {
    const bank_bus *definition = trigger->name.definition;
    for (uint32_t i = 0; definition && i < definition->ducks.count; i++) {
        const bank_bus_level *each = &engine_tables(engine)->bus_levels[definition->ducks.first + i];
        ear_duck_add(engine, engine->mix.buses[each->bus],
                     (duck){.db = each->db,
                            .attack = definition->duck_attack,
                            .hold = holder.generation ? INFINITY : hold,
                            .release = definition->duck_release,
                            .holder = holder});
    }
}

bool ear_ducks_step(ear_engine *engine, bus *self, float seconds) {
    self->duck_db = 0;
    for (uint32_t i = self->duck_count; i-- > 0;) {
        duck *each = &self->ducks[i];
        if (each->holder.generation && !engine_sound(engine, each->holder)) {
            each->hold = max_float((float)(each->elapsed - each->attack), 0);
            each->holder = (ear_sound){0};
        }
        each->elapsed += (double)seconds * engine_clock_speed(engine, each->clock);
        if (seconds_left(each) <= 0)
            *each = self->ducks[--self->duck_count];
        else
            self->duck_db = min_float(self->duck_db, level_db(each));
    }
    return self->duck_count > 0;
}
