// Advice on actions and states that do less than they seem to.
#include "base/random.h"
#include "project/advice.h"

#include <earshot/definitions.h>

static ear_id pair_key(uint64_t first, uint64_t second) {
    return scramble(scramble(first + 1) + second);
}

/// Adds a key to a set, and returns whether it is new.
static bool remember(project *self, id_map *set, ear_id key) {
    uint32_t *slot = ear_id_map_slot(&self->reader, set, key);
    bool added = *slot == ID_MAP_NONE;
    *slot = 0;
    return added;
}

static bool has(const id_map *set, ear_id key) {
    return ear_id_map_find(set, key) != ID_MAP_NONE;
}

/// Pairs each event with every name by which an action can reach one of its plays, 0 for `all` among them.
static void gather_plays(project *self, uint32_t event, id_map *plays) {
    const bank_tables *tables = &self->tables;
    bank_span span = tables->events[event].actions;
    for (const bank_action *action = tables->actions + span.first; span.count--; action++) {
        if (!action_plays(action))
            continue;
        remember(self, plays, pair_key(event, 0));
        for (const bank_container *container = &tables->containers[action->target];;
             container = &tables->containers[tables->children[container->children.first].container]) {
            remember(self, plays, pair_key(event, container->name.id));
            if (container->kind != CONTAINER_USE)
                break;
        }
    }
}

static void advise_on_reach(project *self, const id_map *plays, const bank_action *action, const yaml_node *node) {
    if (has(plays, pair_key(action->event, action->label)))
        return;
    const name_table *containers = &self->names[NAME_CONTAINER];
    uint32_t index = ear_id_map_find(&containers->indices, action->label);
    const char *what = !action->label ? "plays nothing"
                                      : ear_reader_format(&self->reader, "never plays '%s'",
                                                          containers->definitions[index].name->text);
    ear_reader_warning(&self->reader, node, "action-matches-nothing",
                       "this action can match nothing: the event '%s' %s%s",
                       name_text(self, self->tables.events[action->event].name), what,
                       ear_yaml_get(node, "event") ? "" : "; name the event whose sounds it should reach with 'event'");
}

static void advise_on_write(project *self, name_kind kind, uint32_t target, const yaml_node *node) {
    const bank_tables *tables = &self->tables;
    if (kind == NAME_SWITCH && tables->switches[target].driven_by != BANK_NONE)
        ear_reader_warning(&self->reader, node, "write-ignored",
                           "a parameter drives the switch '%s', so setting it does nothing",
                           name_text(self, tables->switches[target].name));
    if (kind == NAME_PARAMETER && tables->parameters[target].source != EAR_SOURCE_GAME)
        ear_reader_warning(&self->reader, node, "write-ignored",
                           "the engine works out the parameter '%s', so setting it does nothing",
                           name_text(self, tables->parameters[target].name));
}

static void advise_on_ducks(project *self) {
    const bank_tables *tables = &self->tables;
    bool *triggered = ear_reader_allocate(&self->reader, tables->buses_count, sizeof *triggered);
    for (uint32_t i = 0; i < tables->actions_count; i++) {
        const bank_bus *bus = &tables->buses[tables->actions[i].bus];
        if (tables->actions[i].kind != ACTION_DUCK)
            continue;
        triggered[tables->actions[i].bus] = true;
        if (!bus->ducks.count)
            ear_reader_warning(&self->reader, self->action_nodes[i], "action-matches-nothing",
                               "the bus '%s' has no ducks, so this action does nothing; 'duck' names the bus that "
                               "turns others down",
                               name_text(self, bus->name));
    }
    for (uint32_t i = 0; i < tables->buses_count; i++) {
        const definition *source = &self->names[NAME_BUS].definitions[i];
        if (tables->buses[i].ducks.count && !triggered[i])
            ear_reader_warning(&self->reader, ear_place_of_key(source->body, "ducks"), "duck-never-triggered",
                               "no action triggers the ducks of '%s', and playing on a bus does not; unless the game "
                               "does, add the action {duck: %s, hold: sound}",
                               source->name->text, source->name->text);
    }
}

void ear_advise_on_actions(project *self) {
    const bank_tables *tables = &self->tables;
    id_map plays = {0};
    for (uint32_t i = 0; i < tables->events_count; i++)
        gather_plays(self, i, &plays);
    for (uint32_t i = 0; i < tables->actions_count; i++) {
        const bank_action *action = &tables->actions[i];
        uint32_t kind = action->kind;
        if (kind == ACTION_STOP || kind == ACTION_PAUSE || kind == ACTION_RESUME || kind == ACTION_CROSSFADE)
            advise_on_reach(self, &plays, action, self->action_nodes[i]);
        else if (kind == ACTION_SET || kind == ACTION_SWITCH)
            advise_on_write(self, kind == ACTION_SET ? NAME_PARAMETER : NAME_SWITCH, action->target,
                            self->action_nodes[i]);
    }
    advise_on_ducks(self);
}

/// What a group's states set, of one kind, and do not put back.
typedef struct group_writes {
    uint32_t *targets;
    uint32_t count;
} group_writes;

typedef struct state_survey {
    project *project;
    name_kind kind;
    group_writes *groups;
    id_map by_state, by_group;
} state_survey;

static void note_write(state_survey *self, uint32_t state, uint32_t target) {
    uint32_t group = self->project->tables.states[state].group;
    advise_on_write(self->project, self->kind, target, self->project->names[NAME_STATE].definitions[state].name);
    remember(self->project, &self->by_state, pair_key(state, target));
    if (remember(self->project, &self->by_group, pair_key(group, target)))
        *(uint32_t *)READER_APPEND(&self->project->reader, self->groups[group].targets, self->groups[group].count) =
            target;
}

static void note_writes(state_survey *self, uint32_t index) {
    const bank_tables *tables = &self->project->tables;
    const bank_state *state = &tables->states[index];
    if (self->kind == NAME_BUS) {
        for (uint32_t i = 0; i < state->buses.count && !state->offset_mode; i++)
            note_write(self, index, tables->bus_levels[state->buses.first + i].bus);
        return;
    }
    bank_span span = self->kind == NAME_SWITCH      ? state->switches
                     : self->kind == NAME_PARAMETER ? state->parameters
                                                    : state->properties;
    for (uint32_t i = 0; i < span.count; i++)
        note_write(self, index, tables->state_settings[span.first + i].target);
}

/// Adds to each state's list what its siblings set of one kind, and it does not.
static void list_omissions(project *self, name_kind kind, const char *noun, name_list *omitted) {
    const bank_tables *tables = &self->tables;
    state_survey survey = {self, kind,
                           .groups = ear_reader_allocate(&self->reader, tables->groups_count, sizeof(group_writes))};
    for (uint32_t i = 0; i < tables->states_count; i++)
        note_writes(&survey, i);
    for (uint32_t i = 0; i < tables->states_count; i++) {
        const group_writes *writes = &survey.groups[tables->states[i].group];
        for (uint32_t j = 0; j < writes->count && !(kind == NAME_BUS && tables->states[i].offset_mode); j++) {
            uint32_t target = writes->targets[j];
            if (!has(&survey.by_state, pair_key(i, target)) &&
                !ear_name_list_add(self, &omitted[i], noun, self->names[kind].definitions[target].name->text))
                break;
        }
    }
}

void ear_advise_on_states(project *self) {
    name_list *omitted = ear_reader_allocate(&self->reader, self->tables.states_count, sizeof *omitted);
    list_omissions(self, NAME_BUS, "the bus ", omitted);
    list_omissions(self, NAME_SWITCH, "the switch ", omitted);
    list_omissions(self, NAME_PARAMETER, "the parameter ", omitted);
    list_omissions(self, NAME_PROPERTY, "the effect property ", omitted);
    for (uint32_t i = 0; i < self->tables.states_count; i++) {
        const bank_state *state = &self->tables.states[i];
        if (omitted[i].count)
            ear_reader_warning(&self->reader, self->names[NAME_STATE].definitions[i].name, "state-omits-value",
                               "the state '%s' omits %s, which another state of '%s' sets, so that state's value stays",
                               name_text(self, state->name), omitted[i].text,
                               name_text(self, self->tables.groups[state->group]));
    }
}
