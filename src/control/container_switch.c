// Switch: the child for a switch's value. Each child goes under a branch, which holds its crossfade.
#include "control/engine.h"

static const bank_child *choose(const edition *definitions, const bank_container *container, ear_id label) {
    const bank_child *cases = children_of(&definitions->tables, container);
    const bank_child *found = ear_edition_search(definitions, cases, container->children.count, sizeof *cases, label);
    return found ? found : ear_edition_search(definitions, cases, container->children.count, sizeof *cases, 0);
}

static void set_waiting(ear_engine *engine, node *self, bool waits) {
    if (waits != self->selection.waits)
        ear_node_hold_join(engine, self, waits);
    self->selection.waits = waits;
}

static bool start_fade(ear_engine *engine, node *branch, float position) {
    branch->fade = (fade){.state = {.shape = EAR_SHAPE_EQUAL_POWER, .target = 1},
                          .seconds = branch->container->crossfade,
                          .clock = EAR_CLOCK_UNSCALED};
    return ear_fade_start(engine, &branch->fade, position, 0);
}

static void enter(ear_engine *engine, node *self, const bank_child *choice, bool is_change, bool fades) {
    self->selection.choice = choice;
    self->selection.branch = NULL;
    set_waiting(engine, self,
                !choice && self->container->on_change != CHANGE_NEXT_PLAY && !self->play->sound->loops_ended);
    if (!choice) {
        self->play->has_timer |= !is_change;
        return;
    }
    for (node *fading = self->first_child; fades && fading; fading = fading->next) {
        if (fading->edge == choice && !fading->stopping) {
            ear_fade_aim(engine, &fading->fade, 1);
            self->selection.branch = fading;
            return;
        }
    }
    node *branch = self->selection.branch = ear_node_wrap(engine, self, NODE_BRANCH, choice);
    if (!branch)
        return;
    branch->traits.later |= is_change;
    if (fades)
        (void)start_fade(engine, branch, 0);
    ear_node_start(engine, self->play, branch, choice);
}

static void start(ear_engine *engine, node *self) {
    ear_id label = ear_node_read_switch(engine, self, self->container->switch_index, true);
    enter(engine, self, choose(self->play->sound->edition, self->container, label), false, false);
}

static bool is_queued(const ear_engine *engine, const node *self) {
    gate_id gate = self->selection.has_begun ? 0 : ear_node_start_gate(self);
    return gate && !ear_gate_is_open(engine->mixer, gate);
}

static void follow(evaluation *pass, node *self, fader_id *fader) {
    (void)fader;
    ear_engine *engine = pass->engine;
    const bank_container *container = self->container;
    // What is only queued is taken back, so looking ahead never makes a switch deaf to a change.
    bool has_begun = self->selection.has_begun = !is_queued(engine, self);
    if (self->stopping || (has_begun && container->on_change == CHANGE_NEXT_PLAY))
        return;
    const bank_child *choice =
        choose(pass->edition, container, ear_evaluation_read_switch(pass, self, container->switch_index));
    if (choice == self->selection.choice)
        return;
    bool fades = has_begun && container->on_change == CHANGE_CROSSFADE;
    node *old = self->selection.branch;
    if (old && fades && (old->fade.id || start_fade(engine, old, 1))) {
        ear_fade_aim(engine, &old->fade, 0);
        self->play->has_timer = true;
    } else if (old) {
        ear_node_stop(engine, old, engine_tables(engine)->settings->steal_fade, true);
    }
    enter(engine, self, choice, has_begun, fades);
    ear_play_untidy(engine, self->play);
}

// With no child it stays until its start, since a value that has one may yet be set.
static bool lingers(const ear_engine *engine, const node *self) {
    return self->selection.waits || (!self->selection.choice && !self->stopping && is_queued(engine, self));
}

static double advance(ear_engine *engine, node *self, double starts_in, double *due_in) {
    double ends_in = ear_node_advance_children(engine, self, starts_in, due_in);
    if (self->selection.waits)
        return INFINITY;
    // No news tells of the start that passes with nothing to play, so it has to look.
    if (!self->first_child && lingers(engine, self))
        *due_in = fmin(*due_in, starts_in);
    else if (!self->first_child)
        ear_play_untidy(engine, self->play);
    return ends_in;
}

static void stop(ear_engine *engine, node *self) {
    set_waiting(engine, self, false);
}

static ear_duration estimate(const estimator *from, const bank_container *container, bool loop) {
    const bank_tables *tables = &from->edition->tables;
    const bank_child *choice =
        choose(from->edition, container, ear_scope_read_switch(from->scope, from->edition, container->switch_index));
    if (choice)
        return ear_estimate(from, &tables->containers[choice->container], loop);
    // One that follows its switch plays nothing yet, but stays alive as a loop does.
    return (ear_duration){.loops = container->on_change != CHANGE_NEXT_PLAY};
}

const node_kind ear_switch_kind = {
    .start = start, .estimate = estimate, .follow = follow, .advance = advance, .lingers = lingers, .stop = stop};

static void follow_branch(evaluation *pass, node *self, fader_id *fader) {
    *fader = ear_fade_follow(pass, &self->fade, *fader);
}

static double advance_branch(ear_engine *engine, node *self, double starts_in, double *due_in) {
    double fades_in = self->stopping ? INFINITY : ear_fade_seconds_left(engine, &self->fade);
    if (fades_in <= 0) {
        ear_node_stop(engine, self, 0, true);
        return starts_in;
    }
    *due_in = fmin(*due_in, fades_in);
    return fmin(ear_node_advance_children(engine, self, starts_in, due_in), fades_in);
}

static void release_branch(ear_engine *engine, node *self) {
    ear_fade_release(engine, &self->fade);
    if (self->parent->selection.branch == self)
        self->parent->selection.branch = NULL;
}

const node_kind ear_branch_kind = {.follow = follow_branch, .advance = advance_branch, .release = release_branch};
