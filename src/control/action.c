// An event's actions, run at the post or after their delays.
#include "control/engine.h"

// Whether one of a sound's own plays is due after the action, and so is not yet there for it to reach.
static bool comes_later(const action_run *run, const play *own) {
    return own->delay > run->delay || (own->delay == run->delay && own->action > run->action);
}

static bool reaches(const action_run *run, const play *each) {
    const bank_tables *tables = &each->sound->edition->tables;
    return !(each->sound == run->sound && comes_later(run, each)) &&
           bank_container_is(tables, &tables->containers[each->action->target], run->action->label);
}

static void reach_play(ear_engine *engine, const action_run *run, play *each) {
    const bank_action *action = run->action;
    if (action->kind == ACTION_STOP) {
        ear_play_stop(engine, each, action->seconds, EAR_END_STOPPED);
    } else if (action->kind == ACTION_CROSSFADE) {
        ear_play_fade_out(engine, each, action->seconds, (ear_shape)action->shape,
                          (ear_clock)run->sound->definition->time, 0);
    } else {
        each->own_pauses = action->kind == ACTION_PAUSE ? PAUSE_OWN : 0;
        ear_play_refresh(engine, each);
    }
}

static void reach_sound(ear_engine *engine, const action_run *run, sound *target) {
    const bank_action *action = run->action;
    uint32_t reached = 0, plays = 0;
    LIST_EACH (play, each, &target->plays, in_sound) {
        plays++;
        if (reaches(run, each)) {
            reach_play(engine, run, each);
            reached++;
        }
    }
    bool is_own = target == run->sound, is_all = !action->label;
    if (action->kind == ACTION_STOP && is_all && !is_own)
        ear_sound_end(engine, target, action->seconds, EAR_END_STOPPED);
    else if (action->kind == ACTION_RESUME && (is_all || reached))
        target->pauses &= (uint8_t)~PAUSE_OWN;
    // A sound that pauses one of its own containers goes on with its other actions.
    if (action->kind == ACTION_PAUSE && (is_own ? is_all && reached : is_all || (reached && reached == plays))) {
        ear_sound_hold(engine, target, PAUSE_OWN, true);
        target->paused_itself = target->event == run->sound->event;
    }
}

static void reach_sounds(ear_engine *engine, const action_run *run) {
    const event *owner = edition_name(run->sound->edition, EAR_KIND_EVENT, run->action->event);
    const emitter *only = run->action->scope == SCOPE_THIS_EMITTER ? run->sound->emitter : NULL;
    if (only) {
        LIST_EACH (sound, each, &only->sounds, in_emitter) {
            if (each->event == owner)
                reach_sound(engine, run, each);
        }
        return;
    }
    LIST_EACH (sound, each, &owner->sounds, in_event) {
        reach_sound(engine, run, each);
    }
}

static scope *scope_of(ear_engine *engine, const action_run *run) {
    if (run->action->scope == SCOPE_THIS_SOUND)
        return &run->sound->scope;
    return run->action->scope == SCOPE_THIS_EMITTER && run->sound->emitter ? &run->sound->emitter->scope
                                                                           : &engine->global;
}

void ear_action_run(ear_engine *engine, const action_run *run) {
    const bank_action *action = run->action;
    const edition *definitions = run->sound->edition;
    switch ((bank_action_kind)action->kind) {
    case ACTION_CROSSFADE:
        reach_sounds(engine, run);
        ear_plays_start(engine, run);
        break;
    case ACTION_PLAY:
        ear_plays_start(engine, run);
        break;
    case ACTION_SWITCH:
        (void)ear_scope_write_switch(engine, scope_of(engine, run),
                                     edition_name(definitions, EAR_KIND_SWITCH, action->target), action->label);
        break;
    case ACTION_SET:
        (void)ear_scope_write(engine, scope_of(engine, run),
                              edition_name(definitions, EAR_KIND_PARAMETER, action->target), action->value,
                              action->seconds, true);
        break;
    case ACTION_STATE:
        ear_state_enter(engine, edition_name(definitions, EAR_KIND_STATE, action->target), action->seconds);
        break;
    case ACTION_CLEAR_STATE:
        ear_state_leave(engine, edition_name(definitions, EAR_KIND_STATE_GROUP, action->target), action->seconds);
        break;
    case ACTION_DUCK:
        ear_ducks_trigger(engine, edition_name(definitions, EAR_KIND_BUS, action->bus), action->seconds,
                          action->hold_sound ? sound_handle(run->sound) : (ear_sound){0});
        break;
    default:
        reach_sounds(engine, run);
    }
}

void ear_action_defer(ear_engine *engine, const action_run *run) {
    pending_action *self = POOL_TAKE(&engine->pendings, pending_action);
    if (!self) {
        ear_warn_out_of_memory(engine);
        return;
    }
    self->sound = run->sound;
    self->action = run->action;
    self->seconds_left = self->delay = run->delay;
    self->seed = run->seed;
    self->fresh = true;
    list_add(&engine->pending_actions, &self->in_engine);
    list_add(&run->sound->pending, &self->in_sound);
}

static void forget(ear_engine *engine, pending_action *self) {
    list_remove(&self->in_engine);
    list_remove(&self->in_sound);
    pool_give(&engine->pendings, self);
}

void ear_actions_cancel(ear_engine *engine, sound *owner) {
    LIST_EACH (pending_action, each, &owner->pending, in_sound) {
        forget(engine, each);
    }
}

// Whether an action gives a variable a value at once.
static bool sets(const edition *definitions, const bank_action *action, const variable *wanted, bank_setting *set) {
    ear_kind kind = wanted->is_switch ? EAR_KIND_SWITCH : EAR_KIND_PARAMETER;
    if (!wanted->is_switch && action->seconds > 0)
        return false;
    if (action->kind == (wanted->is_switch ? ACTION_SWITCH : ACTION_SET)) {
        *set = (bank_setting){.value = action->value, .label = action->label};
        return edition_name(definitions, kind, action->target) == wanted;
    }
    if (action->kind != ACTION_STATE)
        return false;
    const bank_state *state = &definitions->tables.states[action->target];
    const state_group *group = edition_name(definitions, EAR_KIND_STATE_GROUP, state->group);
    if (group->active == edition_name(definitions, EAR_KIND_STATE, action->target))
        return false;
    bank_span settings = wanted->is_switch ? state->switches : state->parameters;
    for (uint32_t i = 0; i < settings.count; i++) {
        *set = definitions->tables.state_settings[settings.first + i];
        if (edition_name(definitions, kind, set->target) == wanted)
            return true;
    }
    return false;
}

bool ear_actions_foresee(ear_engine *engine, const play *queued, const variable *wanted, bank_setting *coming) {
    sound *owner = queued->sound;
    const value *heard = scope_resolve(&owner->scope, wanted);
    const scope *nearest = heard ? heard->scope : &engine->global;
    float latest = -1;
    LIST_EACH (pending_action, each, &owner->pending, in_sound) {
        action_run run = {.sound = owner, .action = each->action, .delay = each->delay};
        bank_setting set;
        if (!comes_later(&run, queued) || !sets(owner->edition, each->action, wanted, &set))
            continue;
        const scope *written = each->action->kind == ACTION_STATE ? &engine->global : scope_of(engine, &run);
        bool is_nearer = written != nearest && (written == &owner->scope || nearest == &engine->global);
        if (is_nearer || (written == nearest && each->delay >= latest)) {
            nearest = written;
            latest = each->delay;
            *coming = set;
        }
    }
    return latest >= 0;
}

static bool is_held(const pending_action *self) {
    const sound *owner = self->sound;
    const bank_action *action = self->action;
    // Or a sound that pauses itself could never resume itself.
    uint8_t ignored = action->kind == ACTION_RESUME && owner->paused_itself ? PAUSE_OWN : 0;
    if (owner->pauses & ~ignored)
        return true;
    if (action->kind == ACTION_CROSSFADE && sound_bus(owner, action)->is_paused)
        return true;
    LIST_EACH (play, each, &owner->plays, in_sound) {
        if (!each->bus->is_paused)
            return false;
    }
    return !list_is_empty(&owner->plays);
}

// Moves it to `due`, after those that were due before it or with it.
static void add_in_order(list_link *due, pending_action *self) {
    list_link *after = due->previous;
    while (after != due && CONTAINER_OF(after, pending_action, in_engine)->seconds_left > self->seconds_left)
        after = after->previous;
    list_remove(&self->in_engine);
    list_add(after->next, &self->in_engine);
}

void ear_actions_step(ear_engine *engine, float seconds) {
    list_link due;
    list_init(&due);
    LIST_EACH (pending_action, each, &engine->pending_actions, in_engine) {
        if (!each->fresh && !is_held(each))
            each->seconds_left -=
                (double)seconds * engine_clock_speed(engine, (ear_clock)each->sound->definition->time);
        each->fresh = false;
        // The margin keeps rounding in the game's frame times from costing a whole update.
        if (each->seconds_left <= 1e-6 + 1e-7 * each->delay)
            add_in_order(&due, each);
    }
    for (pending_action *first; (first = LIST_FIRST(pending_action, &due, in_engine)) != NULL;) {
        action_run run = {.sound = first->sound, .action = first->action, .delay = first->delay, .seed = first->seed};
        forget(engine, first);
        run.sound->busy = true;
        ear_action_run(engine, &run);
        run.sound->busy = false;
        LIST_EACH (play, each, &run.sound->plays, in_sound) {
            ear_play_wake_timer(engine, each);
        }
        ear_sound_review(engine, run.sound);
    }
}
