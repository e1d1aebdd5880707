// Undoing what a game or a scene has set, so that another pass sounds like the first.
#include "live/lists.h"
#include "live/session.h"

#include <stdlib.h>

#define RESET_SECONDS 0.1f

static void clear_state(session *self, ear_id group) {
    ear_state_clear(self->engine, group, RESET_SECONDS);
}

static void clear_parameter(session *self, ear_id id) {
    ear_parameter_value value;
    if (ear_parameter_get(self->engine, ear_global_scope(), id, &value) == EAR_OK && value.is_set) {
        ear_parameter_clear(self->engine, ear_global_scope(), id);
        ear_parameter_snap(self->engine, ear_global_scope(), id);
    }
}

static void clear_switch(session *self, ear_id id) {
    ear_switch_value value;
    if (ear_switch_get(self->engine, ear_global_scope(), id, &value) == EAR_OK && value.written)
        ear_switch_clear(self->engine, ear_global_scope(), id);
}

static void reset_bus(session *self, ear_id id) {
    ear_bus_info bus;
    if (ear_bus_get(self->engine, id, &bus) != EAR_OK)
        return;
    ear_bus_set_volume(self->engine, id, ear_edits_get(&self->edits, EAR_MIX_VOLUME, id, bus.authored_volume_db),
                       RESET_SECONDS);
    ear_bus_set_mute(self->engine, id, ear_edits_get(&self->edits, EAR_MIX_MUTE, id, bus.authored_mute) != 0);
    ear_bus_set_player_volume(self->engine, id, 0);
    ear_bus_set_multiplier(self->engine, id, 1);
    ear_bus_set_paused(self->engine, id, false);
}

static void reset_effect(session *self, ear_id id) {
    ear_effect_info effect;
    if (ear_effect_get(self->engine, id, &effect) == EAR_OK)
        ear_effect_set(self->engine, id, ear_edits_get(&self->edits, EAR_MIX_EFFECT, id, effect.authored_value),
                       RESET_SECONDS);
}

static void reset_each(session *self, ear_kind kind, void (*reset)(session *self, ear_id id)) {
    uint32_t count = 0;
    ear_id *ids = ear_list_all(self->engine, LIST_IDS, kind, &count);
    for (uint32_t i = 0; i < count; i++)
        reset(self, ids[i]);
    free(ids);
}

static void reset_listeners(ear_engine *engine) {
    ear_engine_info info;
    ear_engine_get(engine, &info);
    ear_set_listener_count(engine, 1);
    ear_listener_set_position(engine, 0, (ear_vector){0});
    ear_listener_set_orientation(engine, 0, (ear_vector){0, 0, info.right_handed ? -1 : 1}, (ear_vector){0, 1, 0});
    ear_listener_set_velocity(engine, 0, NULL);
    ear_listener_teleport(engine, 0);
    ear_listener_set_mix(engine, 0, 1, 1);
}

void ear_session_reset(session *self) {
    lock_acquire(&self->lock);
    ear_edits_prune(&self->edits);
    reset_each(self, EAR_KIND_STATE_GROUP, clear_state);
    reset_each(self, EAR_KIND_PARAMETER, clear_parameter);
    reset_each(self, EAR_KIND_SWITCH, clear_switch);
    reset_each(self, EAR_KIND_BUS, reset_bus);
    reset_each(self, EAR_KIND_EFFECT_PROPERTY, reset_effect);
    lock_release(&self->lock);
    reset_listeners(self->engine);
    ear_set_all_paused(self->engine, false);
    ear_set_time_scale(self->engine, 1);
}
