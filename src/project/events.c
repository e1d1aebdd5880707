// The `events` section, and actions.
#include "project/compiler.h"

#include <earshot/sound.h>

#include <stdio.h>
#include <string.h>

typedef struct event_draft {
    bank_event event;
    bank_action action;
    const yaml_node *actions;
    const yaml_node *target; ///< The value of the key that gives the action its kind.
    const yaml_node *bus, *other_event, *value, *hold;
} event_draft;

const char *const ear_action_keys[] = {"play",  "stop",        "pause", "resume",    "switch", "set",
                                       "state", "clear_state", "duck",  "crossfade", NULL};
static const char *const priority_keywords[] = {"", "low", "medium", "high", "critical", NULL};
static const char *const steal_keywords[] = {"oldest", "quietest", "furthest", "lowest_priority", "none", NULL};
static const char *const reach_keywords[] = {"all", "this_emitter", NULL};
static const char *const scope_keywords[] = {"global", "this_emitter", "this_sound", NULL};

#define OWN(member) AT(event_draft, member)
#define ON(kind) KIND_BIT(ACTION_##kind)

enum { ANY_ACTION = EVENT_BIT - 1, ON_TRANSPORT = ON(STOP) | ON(PAUSE) | ON(RESUME) };

static const field event_fields[] = {
    {"actions", FIELD_NODE, OWN(actions), .only = ACTION_LIST_BIT, .schema = "[action]",
     .help = "What it does. A single action's keys may stand here in place of this."},
    {"priority", FIELD_KEYWORD, OWN(event.priority), .only = EVENT_BIT, .keywords = priority_keywords,
     .fallback = EAR_PRIORITY_MEDIUM, .help = "Each step doubles its importance when voices run short."},
    {"max_instances", FIELD_INTEGER, OWN(event.max_instances), .only = EVENT_BIT,
     .help = "The most plays of it at once. 0 is no limit."},
    {"max_instances_per_emitter", FIELD_INTEGER, OWN(event.max_instances_per_emitter), .only = EVENT_BIT,
     .help = "The most plays of it at once on one emitter. 0 is no limit."},
    {"steal", FIELD_KEYWORD, OWN(event.steal), .only = EVENT_BIT, .keywords = steal_keywords,
     .help = "Which play ends at a limit. none refuses the new post."},
    {"cooldown", FIELD_NUMBER, OWN(event.cooldown), .only = EVENT_BIT, .allowed = ANY_SECONDS,
     .help = "The least time between posts."},
    {"cooldown_per_emitter", FIELD_NUMBER, OWN(event.cooldown_per_emitter), .only = EVENT_BIT, .allowed = ANY_SECONDS,
     .help = "The least time between posts on one emitter."},
    {"persistent", FIELD_BOOLEAN, OWN(event.persistent), .only = EVENT_BIT,
     .help = "A full voice pool never steals its plays."},
    {"time", FIELD_KEYWORD, OWN(event.time), .only = EVENT_BIT, .keywords = ear_clock_keywords,
     .help = "Whether its cooldowns, delays and gaps follow the game's time scale."},

    {"play", FIELD_NODE, OWN(target), .only = ON(PLAY), .schema = "container", .help = "Starts a container."},
    {"stop", FIELD_TEXT, OWN(target), .only = ON(STOP), .help = "Stops the plays of a named container, or all."},
    {"pause", FIELD_TEXT, OWN(target), .only = ON(PAUSE), .help = "Pauses the plays of a named container, or all."},
    {"resume", FIELD_TEXT, OWN(target), .only = ON(RESUME), .help = "Resumes the plays of a named container, or all."},
    {"switch", FIELD_TEXT, OWN(target), .only = ON(SWITCH), .help = "Sets a switch."},
    {"set", FIELD_TEXT, OWN(target), .only = ON(SET), .help = "Sets a parameter."},
    {"state", FIELD_TEXT, OWN(target), .only = ON(STATE), .help = "Enters a state."},
    {"clear_state", FIELD_TEXT, OWN(target), .only = ON(CLEAR_STATE), .help = "Leaves the state that a group is in."},
    {"duck", FIELD_TEXT, OWN(target), .only = ON(DUCK), .help = "Triggers a bus's ducks."},
    {"crossfade", FIELD_NODE, OWN(target), .only = ON(CROSSFADE), .schema = "crossfade",
     .help = "[FROM, TO]: fades out the plays of one named container and starts another."},
    {"delay", FIELD_RANGE, OWN(action.delay), .only = ANY_ACTION, .allowed = ANY_SECONDS,
     .help = "From the post to the action."},
    {"chance", FIELD_NUMBER, OWN(action.chance), .only = ANY_ACTION, .allowed = ZERO_TO_ONE, .fallback = 1,
     .help = "How likely the action is to run."},
    {"bus", FIELD_TEXT, OWN(bus), .only = ON(PLAY) | ON(CROSSFADE), .help = "Where it plays. If absent, master."},
    {"fade", FIELD_NUMBER, OWN(action.seconds), .only = ON(PLAY) | ON(STOP), .allowed = ANY_SECONDS,
     .help = "In for play, and out for stop."},
    {"scope", FIELD_KEYWORD, OWN(action.scope), .only = ON_TRANSPORT, .keywords = reach_keywords,
     .help = "Whose plays it reaches."},
    {"scope", FIELD_KEYWORD, OWN(action.scope), .only = ON(SWITCH) | ON(SET), .keywords = scope_keywords,
     .help = "Where the value is written."},
    {"event", FIELD_TEXT, OWN(other_event), .only = ON_TRANSPORT | ON(CROSSFADE),
     .help = "The event whose plays it reaches. If absent, this one."},
    {"value", FIELD_TEXT, OWN(value), .only = ON(SWITCH) | ON(SET), .required = true, .help = "What is written."},
    {"over", FIELD_NUMBER, OWN(action.seconds), .only = ON(SET), .allowed = ANY_SECONDS, .help = "The ramp's length."},
    {"over", FIELD_NUMBER, OWN(action.seconds), .only = ON(STATE) | ON(CLEAR_STATE), .allowed = ANY_SECONDS,
     .fallback = 0.5, .help = "The transition's length. If absent from a state action, the state's own."},
    {"over", FIELD_NUMBER, OWN(action.seconds), .only = ON(CROSSFADE), .allowed = ANY_SECONDS, .fallback = 1,
     .help = "The crossfade's length."},
    {"hold", FIELD_TEXT, OWN(hold), .only = ON(DUCK),
     .help = "Seconds that the duck stays down, or sound for as long as this post's sound lasts."},
    {"shape", FIELD_KEYWORD, OWN(action.shape), .only = ON(CROSSFADE), .keywords = ear_shape_keywords,
     .help = "Of the two fades."},
};
const field_table ear_event_fields = FIELD_TABLE(event_fields);

/// The id of the container whose plays an action reaches, or 0 for all.
static ear_id reached_container(compiler *self, const yaml_node *node) {
    if (node->kind == NODE_SCALAR && ear_names_match(node->text, "all"))
        return 0;
    return ear_resolve(self, NAME_CONTAINER, node) == BANK_NONE ? 0 : ear_id_of(node->text);
}

static void read_crossfade(compiler *self, event_draft *draft, ear_id key) {
    const yaml_node *pair = draft->target;
    if (pair->kind != NODE_LIST || pair->count != 2) {
        ear_reader_error(self->reader, pair, "crossfade must be [FROM, TO], two containers' names");
        return;
    }
    draft->action.label = reached_container(self, &pair->items[0]);
    draft->action.target = ear_container_at(self, &pair->items[1], key);
}

static void read_duck(compiler *self, event_draft *draft) {
    draft->action.bus = ear_resolve(self, NAME_BUS, draft->target);
    draft->action.hold_sound = draft->hold && ear_names_match(draft->hold->text, "sound");
    if (draft->hold && !draft->action.hold_sound)
        ear_read_float(self->reader, draft->hold, "hold, unless it is 'sound',", (quantity)ANY_SECONDS,
                       &draft->action.seconds);
}

static void resolve_target(compiler *self, event_draft *draft, uint64_t given, ear_id key) {
    bank_action *action = &draft->action;
    switch ((bank_action_kind)action->kind) {
    case ACTION_PLAY:
        action->target = ear_container_at(self, draft->target, key);
        break;
    case ACTION_SWITCH:
        action->target = ear_resolve(self, NAME_SWITCH, draft->target);
        action->label = ear_switch_label(self, action->target, draft->value);
        break;
    case ACTION_SET:
        action->target = ear_resolve(self, NAME_PARAMETER, draft->target);
        if (draft->value)
            ear_read_float(self->reader, draft->value, "value", ear_parameter_quantity(self, action->target),
                           &action->value);
        break;
    case ACTION_STATE:
        action->target = ear_resolve(self, NAME_STATE, draft->target);
        if (action->target != BANK_NONE && !ear_field_given(&ear_event_fields, given, "over"))
            action->seconds = self->states[action->target].transition;
        break;
    case ACTION_CLEAR_STATE:
        action->target = ear_resolve(self, NAME_GROUP, draft->target);
        break;
    case ACTION_DUCK:
        read_duck(self, draft);
        break;
    case ACTION_CROSSFADE:
        read_crossfade(self, draft, key);
        break;
    default:
        action->label = reached_container(self, draft->target);
    }
}

static bool has_key(const field_table *table, uint32_t kinds, const char *key) {
    for (const field *row = table->fields; row < table->fields + table->count; row++)
        if ((!row->only || row->only & kinds) && ear_names_match(row->key, key))
            return true;
    return false;
}

/// `loop` or `volume_db` beside `play` is the commonest slip, and deserves better than "unknown key". Gives the mapping
/// without such keys.
static yaml_node refuse_container_keys(compiler *self, yaml_node mapping) {
    for (uint32_t i = mapping.count; i-- > 0;) {
        const yaml_node *key = &mapping.entries[i].key;
        if (!has_key(&ear_container_fields, 0, key->text))
            continue;
        ear_reader_error(self->reader, key, "'%s' belongs to the container, as in play: {clip: PATH, %s: ...}",
                         key->text, key->text);
        yaml_entry *others = ear_reader_allocate(self->reader, --mapping.count, sizeof *others);
        for (uint32_t j = 0; j < mapping.count; j++)
            others[j] = mapping.entries[j + (j >= i)];
        mapping.entries = others;
    }
    return mapping;
}

/// Reads an action, with the event's own keys too if `also` is EVENT_BIT.
static void compile_action(compiler *self, const yaml_node *node, uint32_t also, event_draft *draft, ear_id key) {
    int kind = ear_read_choice(self->reader, node, "an action", ear_action_keys);
    if (kind < 0)
        return;
    char what[64];
    (void)snprintf(what, sizeof what, "%sa %s action", also ? "an event with " : "", ear_action_keys[kind]);
    yaml_node keys =
        kind == ACTION_PLAY && node->count <= COUNT_OF(event_fields) ? refuse_container_keys(self, *node) : *node;
    uint64_t given = ear_fields_read(self->reader, &keys, what, &ear_event_fields, KIND_BIT(kind) | also, draft);
    bank_action *action = &draft->action;
    action->kind = (uint32_t)kind;
    action->target = BANK_NONE;
    action->bus = draft->bus ? ear_resolve(self, NAME_BUS, draft->bus) : 0;
    action->event = draft->other_event ? ear_resolve(self, NAME_EVENT, draft->other_event) : self->events_count;
    if (draft->target)
        resolve_target(self, draft, given, key);
    if (ear_within_limit(self, node, self->actions_count, PROJECT_MAX_ACTIONS, "actions")) {
        ADD_RECORD(self, actions, *action);
        ADD_BESIDE(self, actions, action_nodes, node);
    }
}

/// Whether an event has a key that only an action takes, and no list of actions.
static bool is_single_action(const yaml_node *body) {
    if (body->kind != NODE_MAPPING || ear_yaml_get(body, "actions"))
        return false;
    for (uint32_t i = 0; i < body->count; i++)
        if (has_key(&ear_event_fields, ANY_ACTION, body->entries[i].key.text))
            return true;
    return false;
}

static void compile_event(compiler *self, const definition *source) {
    event_draft draft = {.event.name = ear_add_name(self, source->name->text)};
    // An event and a container may have one name, and what is written under each must still have its own key.
    ear_id key = ear_container_key(draft.event.name.id, UINT64_MAX);
    uint32_t first = self->actions_count, count;
    const yaml_node *body = source->body;
    if (is_single_action(body)) {
        compile_action(self, body, EVENT_BIT, &draft, ear_container_key(key, 0));
    } else if (body->kind == NODE_SCALAR && !ear_yaml_is_nothing(body) && !strchr(body->text, ':')) {
        ear_reader_error(self->reader, body, "an event must be a mapping, as in {play: %s}", body->text);
    } else {
        // With no action to go by, a mistyped key may have been meant for any of those that require no other key.
        bool listed = ear_yaml_get(body, "actions");
        ear_fields_read(self->reader, body, listed ? "an event with 'actions'" : "an event", &ear_event_fields,
                        EVENT_BIT | ACTION_LIST_BIT | (listed ? 0 : ANY_ACTION & ~(ON(SWITCH) | ON(SET))), &draft);
    }
    const yaml_node *actions = ear_yaml_items(draft.actions, &count);
    for (uint32_t i = 0; i < count && !self->reader->past_limit; i++)
        compile_action(self, &actions[i], 0, &(event_draft){0}, ear_container_key(key, i));
    draft.event.actions = SPAN_FROM(self, actions, first);
    ADD_RECORD(self, events, draft.event);
}

void ear_compile_events(compiler *self) {
    for (uint32_t i = 0; i < self->names[NAME_EVENT].count && !self->reader->past_limit; i++)
        compile_event(self, &self->names[NAME_EVENT].definitions[i]);
}
