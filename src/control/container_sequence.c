// Sequence: children in turn. Each goes under a step, whose join is the gate that the next step's voices wait for.
#include "control/engine.h"

// With the look-ahead, this keeps up with steps of under 2 ms at any game's frame rate.
enum { MAX_QUEUED_STEPS = 128 };

// A looping pass that starts nothing and takes no time waits this long, so that it cannot spin.
#define IDLE_PASS_SECONDS 0.05

static uint32_t pass_length(const bank_container *container, bool repeats) {
    uint32_t count = container->children.count;
    if (container->order != ORDER_PING_PONG || count < 2)
        return count;
    return 2 * count - (repeats ? 2 : 1);
}

// One place in a Fisher-Yates shuffle, found by tracing it back through the swaps, so no order is stored.
static uint32_t shuffled(uint64_t shuffle, uint32_t count, uint32_t place) {
    for (uint32_t last = 1; last < count; last++) {
        uint32_t other = (uint32_t)(scramble(shuffle + last) % (last + 1));
        place = place == last ? other : place == other ? last : place;
    }
    return place;
}

static uint32_t child_at(const bank_container *container, sequence_cursor cursor) {
    uint32_t count = container->children.count;
    if (container->order == ORDER_REVERSE)
        return count - 1 - cursor.step;
    if (container->order == ORDER_RANDOM)
        return shuffled(cursor.shuffle, count, cursor.step);
    return cursor.step < count ? cursor.step : 2 * count - 2 - cursor.step;
}

// Returns the child to play and moves on. A new shuffle never begins with the child that ended the last.
static const bank_child *next_child(node *self, sequence_cursor *cursor, bool repeats) {
    const bank_container *container = self->container;
    uint32_t count = container->children.count, length = pass_length(container, repeats);
    cursor->step %= length;
    if (container->order == ORDER_RANDOM && (cursor->step == 0 || !cursor->shuffle)) {
        uint32_t avoided = cursor->shuffle && count > 1 ? shuffled(cursor->shuffle, count, count - 1) : BANK_NONE;
        do
            cursor->shuffle = random_next(&self->random) | 1;
        while (shuffled(cursor->shuffle, count, 0) == avoided);
    }
    const bank_child *child = &children_of(node_tables(self), container)[child_at(container, *cursor)];
    cursor->step = (cursor->step + 1) % length;
    return child;
}

static void finish(ear_engine *engine, node *self) {
    if (self->sequence.queuing)
        ear_node_hold_join(engine, self, false);
    self->sequence.queuing = false;
}

static float gap_speed(const ear_engine *engine, const play *owner) {
    return play_pauses(owner) ? 0 : engine_clock_speed(engine, (ear_clock)owner->sound->definition->time);
}

// Adds a step with no child yet, and a join unless `gap_seconds` is negative. With no room, the sequence ends there.
static node *add_step(ear_engine *engine, node *self, const bank_child *edge, double gap_seconds) {
    const node *before = self->first_child;
    while (before && before->next)
        before = before->next;
    node *added = ear_node_wrap(engine, self, NODE_STEP, edge);
    if (added && gap_seconds < 0)
        return added;

    // A step that plays nothing still keeps its turn and its gap, since its join waits for its start too.
    gate_start wanted = {.gap_seconds = gap_seconds, .after = before ? before->step.join : ear_node_start_gate(self)};
    gate_id join = added ? ear_gate_create(engine->mixer, &wanted) : 0;
    if (!join) {
        if (added)
            ear_warn_mixer_full(engine, self->play->sound);
        ear_play_untidy(engine, self->play);
        finish(engine, self);
        return NULL;
    }
    added->step = (step){.join = join, .speed = 1, .has_gap = gap_seconds > 0};
    return added;
}

static bool has_voices_or_waits(const node *self) {
    for (const node *child = self->first_child; child; child = child->next)
        if (has_voices_or_waits(child))
            return true;
    return self->kind == CONTAINER_CLIP ? !self->ended : self->kind == CONTAINER_SWITCH && self->selection.waits;
}

static void queue_step(ear_engine *engine, node *self) {
    sequence *state = &self->sequence;
    bool loops = self->traits.loop, is_first = !state->has_begun, begins_pass = state->cursor.step == 0;
    const bank_child *edge = next_child(self, &state->cursor, loops);
    bool ends_pass = state->cursor.step == 0, is_last = ends_pass && !loops;
    const node *outer = ear_node_enclosing_step(self);
    gate_id outer_join = outer ? outer->step.join : 0;
    double gap = random_between(&self->random, edge->delay_after.low, edge->delay_after.high);
    state->has_begun = true;

    // The gap after the last step of all would only keep a silent sound alive.
    node *added = add_step(engine, self, edge, is_last && !outer_join ? -1 : gap);
    if (!added)
        return;
    added->traits.loop = false;
    added->traits.in_loop |= loops;
    added->traits.later |= !is_first;
    added->step.begins_pass = begins_pass && !is_first && state->pass_sounds;
    ear_node_start(engine, self->play, added, edge);
    state->pass_sounds =
        (state->pass_sounds && !begins_pass) || gap >= SHORTEST_FADE_SECONDS || has_voices_or_waits(added);
    if (is_last && outer_join)
        ear_gate_edit(engine->mixer, added->step.join)->holds = outer_join;
    if (is_last)
        finish(engine, self);
    else if (ends_pass && !state->pass_sounds)
        (void)add_step(engine, self, NULL, IDLE_PASS_SECONDS);
}

static void start(ear_engine *engine, node *self) {
    if (!self->container->children.count)
        return;
    if (!self->container->auto_advance) {
        memo *kept = ear_node_memo(engine, self);
        const bank_child *edge = next_child(self, kept ? &kept->cursor : &self->sequence.cursor, true);
        ear_node_share_memo(engine, self, kept);
        ear_node_start(engine, self->play, self, edge);
    } else if (!self->traits.loop || !self->play->sound->loops_ended) {
        self->play->has_timer = true;
        self->sequence.queuing = true;
        ear_node_hold_join(engine, self, true);
        queue_step(engine, self);
    }
}

static double advance(ear_engine *engine, node *self, double starts_in, double *due_in) {
    if (!self->container->auto_advance)
        return ear_node_advance_children(engine, self, starts_in, due_in);
    double ends_in = starts_in;
    uint32_t queued = 0;
    double look_ahead = engine->look_ahead_seconds;
    bool idles = false;
    for (node **place = &self->first_child;; place = &(*place)->next, queued++) {
        if (!*place && self->sequence.queuing && !idles && ends_in <= look_ahead && queued < MAX_QUEUED_STEPS) {
            queue_step(engine, self);
            self->play->grew = true;
        }
        if (!*place)
            break;
        ends_in = ear_node_advance(engine, *place, ends_in, due_in);
        idles = !(*place)->edge && ends_in > 0;
    }
    if (!self->sequence.queuing)
        return ends_in;
    *due_in = fmin(*due_in, idles ? ends_in : ends_in - look_ahead);
    return INFINITY;
}

static bool lingers(const ear_engine *engine, const node *self) {
    (void)engine;
    return self->sequence.queuing;
}

static ear_duration estimate_next(const estimator *from, const bank_container *container, bool loop) {
    const bank_tables *tables = &from->edition->tables;
    const memo *kept =
        from->notebook ? ear_memo_find(from->engine, from->notebook, MEMO_CONTAINER, container->key) : NULL;
    sequence_cursor cursor = kept ? kept->cursor : (sequence_cursor){0};
    cursor.step %= pass_length(container, true);
    // A shuffle that is yet to be drawn could begin with any child, as a random container could.
    if (container->order == ORDER_RANDOM && (cursor.step == 0 || !cursor.shuffle))
        return ear_random_kind.estimate(from, container, loop);
    return ear_estimate(
        from, &tables->containers[children_of(tables, container)[child_at(container, cursor)].container], loop);
}

static ear_duration estimate(const estimator *from, const bank_container *container, bool loop) {
    if (!container->children.count)
        return (ear_duration){0};
    if (!container->auto_advance)
        return estimate_next(from, container, loop);
    const bank_tables *tables = &from->edition->tables;
    bool is_shuffled = container->order == ORDER_RANDOM;
    uint32_t length = pass_length(container, loop);
    ear_duration total = {0};
    bank_range last_gap = {INFINITY, 0}; // The shortest and the longest that the gap after the last step could be.
    for (uint32_t i = 0; i < length && (is_shuffled || !total.loops); i++) {
        uint32_t index = is_shuffled ? i : child_at(container, (sequence_cursor){.step = i});
        const bank_child *child = &children_of(tables, container)[index];
        estimator inner = *from;
        inner.is_followed |= loop || i + 1 < length;
        ear_duration one = ear_estimate(&inner, &tables->containers[child->container], false);
        total.shortest += one.shortest + child->delay_after.low;
        total.longest += one.longest + child->delay_after.high;
        total.loops |= one.loops;
        total.known |= one.known;
        last_gap = is_shuffled ? (bank_range){min_float(last_gap.low, child->delay_after.high),
                                              max_float(last_gap.high, child->delay_after.low)}
                               : (bank_range){child->delay_after.high, child->delay_after.low};
    }
    if (!total.known)
        return (ear_duration){0};
    if (total.loops || !(loop || from->is_followed)) {
        total.shortest -= last_gap.high;
        total.longest -= last_gap.low;
    }
    total.loops |= loop;
    return total;
}

const node_kind ear_sequence_kind = {
    .start = start, .estimate = estimate, .advance = advance, .lingers = lingers, .stop = finish};

static void follow_step(evaluation *pass, node *self, fader_id *fader) {
    (void)fader;
    // Time scale stretches a gap, but a join with none must open even while the game's clock is frozen.
    float speed = self->step.has_gap ? gap_speed(pass->engine, pass->play) : pass->speed;
    if (self->step.join && speed != self->step.speed)
        ear_gate_edit(pass->engine->mixer, self->step.join)->speed = self->step.speed = speed;
}

static bool step_lingers(const ear_engine *engine, const node *self) {
    return self->step.join && !self->stopping && !ear_gate_is_open(engine->mixer, self->step.join);
}

static double advance_step(ear_engine *engine, node *self, double starts_in, double *due_in) {
    double ends_in = ear_node_advance_children(engine, self, starts_in, due_in);
    if (self->step.join) {
        double gap = ear_gate_seconds_left(engine->mixer, self->step.join);
        if (gap > 0)
            ends_in = self->step.speed > 0 ? ends_in + gap / self->step.speed : INFINITY;
    }
    // No news tells of a join that opens, so a step that is only waiting for its own has to look.
    if (!has_voices_or_waits(self)) {
        *due_in = fmin(*due_in, ends_in);
        if (!step_lingers(engine, self))
            ear_play_untidy(engine, self->play);
    }
    return ends_in;
}

static void release_step(ear_engine *engine, node *self) {
    if (self->step.join)
        ear_gate_release(engine->mixer, self->step.join);
    if (self->next && self->next->step.begins_pass && !self->stopping && self->play->sound->started)
        ear_sound_looped(engine, self->play->sound, 1);
}

const node_kind ear_step_kind = {
    .follow = follow_step, .advance = advance_step, .lingers = step_lingers, .release = release_step};

ear_result ear_sequence_set_cursor(ear_engine *engine, ear_emitter handle, ear_id id, uint32_t next_step) {
    HOLD_LOCK(engine);
    emitter *owner = engine_emitter(engine, handle);
    if (!owner && handle.generation)
        return EAR_STALE;
    const bank_tables *tables = engine_tables(engine);
    const bank_container *container = engine_definition(engine, EAR_KIND_CONTAINER, id);
    const bank_event *holder = engine_definition(engine, EAR_KIND_EVENT, id);
    for (uint32_t i = 0; !container && holder && i < holder->actions.count; i++)
        if (tables->actions[holder->actions.first + i].kind == ACTION_PLAY)
            container = &tables->containers[tables->actions[holder->actions.first + i].target];
    if (!container)
        return EAR_UNKNOWN_ID;
    while (container->kind == CONTAINER_USE)
        container = &tables->containers[children_of(tables, container)->container];
    REQUIRE(container->kind == CONTAINER_SEQUENCE && !container->auto_advance);
    memo *kept = ear_memo_open(engine, owner ? &owner->notebook : &engine->notebook, MEMO_CONTAINER, container->key, 0);
    if (!kept)
        return EAR_OUT_OF_MEMORY;
    kept->cursor.step = next_step;
    return DONE(engine, EAR_CALL_SEQUENCE_SET_CURSOR, .emitter = handle, .id = id, .index = next_step);
}
