// Building, stopping and freeing a play's tree.
#include "control/engine.h"

// Sequences queue ahead and switches fade out, so a tree can briefly be larger than any container needs at once.
enum { MAX_NODES = 4 * BANK_MAX_PLAY_NODES };

const node_kind *const ear_node_kinds[NODE_KIND_COUNT] = {
    [CONTAINER_CLIP] = &ear_clip_kind,         [CONTAINER_USE] = &ear_layers_kind,
    [CONTAINER_LAYERS] = &ear_layers_kind,     [CONTAINER_RANDOM] = &ear_random_kind,
    [CONTAINER_SEQUENCE] = &ear_sequence_kind, [CONTAINER_SWITCH] = &ear_switch_kind,
    [CONTAINER_BLEND] = &ear_blend_kind,       [NODE_STEP] = &ear_step_kind,
    [NODE_BRANCH] = &ear_branch_kind,
};

static const traits root_traits = {.shaping = {1, 0, INFINITY, -INFINITY}, .doppler = 1, .doppler_max_cents = 1200};

static inline node *make(ear_engine *engine, play *owner, node *parent, const bank_child *edge) {
    if (owner->node_count >= MAX_NODES) {
        ear_warn_once(engine, WARNING_TOO_MANY_NODES, owner->sound->event->name.id,
                      "event '%s' has over %d containers going in one play; the rest are left out",
                      owner->sound->event->name.text, MAX_NODES);
        return NULL;
    }
    node *self = POOL_TAKE(&engine->nodes, node);
    if (!self) {
        owner->reason = EAR_REFUSED_OUT_OF_MEMORY;
        ear_warn_out_of_memory(engine);
        return NULL;
    }
    owner->node_count++;
    self->play = owner;
    self->parent = parent;
    self->edge = edge;
    self->listener = EAR_MAX_LISTENERS;
    self->random.state = random_next(parent ? &parent->random : &owner->random);
    self->traits = parent ? parent->traits : root_traits;
    return self;
}

static void inherit(traits *self, const bank_tables *tables, const bank_container *container) {
    if (container->sets & SETS_LOOP)
        self->loop = container->loop;
    if (container->sets & SETS_SENDS)
        self->sends = container->sends;
    if (container->sets & SETS_PAN)
        self->pan = container->pan;
    if (container->sets & SETS_ATTENUATION)
        self->attenuation = container->attenuation == BANK_NONE ? NULL : &tables->attenuations[container->attenuation];
    if (container->sets & SETS_DOPPLER)
        self->doppler = container->doppler;
    if (container->sets & SETS_DOPPLER_MAX)
        self->doppler_max_cents = container->doppler_max_cents;
    if (container->sets & SETS_PITCH_LIMIT)
        self->pitch_limit_cents = container->pitch_limit_cents;
}

static inline float draw(random_stream *random, bank_range range) {
    return random_between(random, range.low, range.high);
}

static void combine(traits *self, const bank_container *container, random_stream *random) {
    shaping *shaped = &self->shaping;
    float gain = gain_of_volume(container->volume_db) * gain_of_volume(draw(random, container->random_volume_db));
    shaped->gain = min_float(shaped->gain * gain, MAX_GAIN);
    shaped->cents += container->pitch_cents + draw(random, container->random_pitch_cents);
    if (container->low_pass_hz < LOW_PASS_OPEN_HZ)
        shaped->low_pass = min_float(shaped->low_pass, (float)log2_exact(container->low_pass_hz));
    if (container->high_pass_hz > HIGH_PASS_OPEN_HZ)
        shaped->high_pass = max_float(shaped->high_pass, (float)log2_exact(container->high_pass_hz));
    if (container->scatter.high > 0) {
        float radius = draw(random, container->scatter), turn = random_unit(random);
        uint64_t quadrant = random_next(random);
        self->scatter_x += radius * quarter_sine(turn) * (quadrant & 1 ? 1.0f : -1.0f);
        self->scatter_z += radius * quarter_sine(1 - turn) * (quadrant & 2 ? 1.0f : -1.0f);
    }
}

node *ear_node_start(ear_engine *engine, play *owner, node *parent, const bank_child *edge) {
    node *self = make(engine, owner, parent, edge);
    if (!self)
        return NULL;
    const bank_tables *tables = node_tables(self);
    self->container = &tables->containers[edge ? edge->container : owner->action->target];
    self->kind = (uint8_t)self->container->kind;
    node **first = parent ? &parent->first_child : &owner->root;
    self->next = *first;
    *first = self;
    inherit(&self->traits, tables, self->container);
    combine(&self->traits, self->container, &self->random);
    ear_node_kinds[self->kind]->start(engine, self);
    return self;
}

node *ear_node_wrap(ear_engine *engine, node *parent, uint8_t kind, const bank_child *edge) {
    node *self = make(engine, parent->play, parent, edge);
    if (!self)
        return NULL;
    self->container = parent->container;
    self->kind = kind;
    node **last = &parent->first_child;
    while (*last)
        last = &(*last)->next;
    return *last = self;
}

void ear_node_stop(ear_engine *engine, node *self, float fade_seconds, bool retire) {
    if (self->retired)
        return;
    if (!self->stopping && ear_node_kinds[self->kind]->stop)
        ear_node_kinds[self->kind]->stop(engine, self);
    self->stopping = true;
    self->retired = retire;
    if (self->kind == CONTAINER_CLIP)
        ear_voice_fade_out(engine, self, fade_seconds);
    else
        ear_play_untidy(engine, self->play);
    for (node *child = self->first_child; child; child = child->next)
        ear_node_stop(engine, child, fade_seconds, retire);
}

bool ear_node_stop_loops(ear_engine *engine, node *self, float fade_seconds) {
    bool repeats = self->kind == CONTAINER_CLIP || (self->kind == CONTAINER_SEQUENCE && self->container->auto_advance);
    if ((repeats && self->traits.loop) || (self->kind == CONTAINER_SWITCH && self->selection.waits)) {
        ear_node_stop(engine, self, fade_seconds, false);
        return false;
    }
    bool going = !self->first_child;
    for (node *child = self->first_child; child; child = child->next)
        going |= ear_node_stop_loops(engine, child, fade_seconds);
    return going;
}

bool ear_node_repeats(const estimator *from, const node *self) {
    if (self->kind == CONTAINER_CLIP)
        return self->traits.loop;
    // A sequence's later steps are yet to be picked.
    bool repeats = self->kind == CONTAINER_SEQUENCE && self->container->auto_advance
                       ? ear_estimate(from, self->container, self->traits.loop).loops
                       : self->kind == CONTAINER_SWITCH && self->selection.waits;
    for (const node *child = self->first_child; child && !repeats; child = child->next)
        repeats = ear_node_repeats(from, child);
    return repeats;
}

static void unlist_ended_voices(play *owner) {
    for (node **place = &owner->voices; *place;) {
        if ((*place)->ended)
            *place = (*place)->voice.next;
        else
            place = &(*place)->voice.next;
    }
}

static void prune(ear_engine *engine, node **place) {
    while (*place) {
        node *self = *place;
        const node_kind *kind = ear_node_kinds[self->kind];
        prune(engine, &self->first_child);
        if (self->first_child || (kind->lingers && kind->lingers(engine, self))) {
            place = &self->next;
            continue;
        }
        *place = self->next;
        if (kind->release)
            kind->release(engine, self);
        self->play->node_count--;
        pool_give(&engine->nodes, self);
    }
}

void ear_node_prune(ear_engine *engine, node **place) {
    if (*place)
        unlist_ended_voices((*place)->play);
    prune(engine, place);
}

double ear_node_advance_children(ear_engine *engine, node *self, double starts_in, double *due_in) {
    double ends_in = starts_in;
    for (node *child = self->first_child; child; child = child->next)
        ends_in = fmax(ends_in, ear_node_advance(engine, child, starts_in, due_in));
    return ends_in;
}

double ear_node_advance(ear_engine *engine, node *self, double starts_in, double *due_in) {
    const node_kind *kind = ear_node_kinds[self->kind];
    return (kind->advance ? kind->advance : ear_node_advance_children)(engine, self, starts_in, due_in);
}

node *ear_node_enclosing_step(const node *self) {
    node *found = self->parent;
    while (found && found->kind != NODE_STEP)
        found = found->parent;
    return found;
}

gate_id ear_node_start_gate(const node *self) {
    for (const node *inner = self; (inner = ear_node_enclosing_step(inner)) != NULL;) {
        // A step stays until its join opens, so one with none before it has nothing of its own sequence to wait for.
        for (const node *before = inner->parent->first_child; before != inner; before = before->next)
            if (before->next == inner)
                return before->step.join;
    }
    return self->play->gate;
}

void ear_node_hold_join(ear_engine *engine, const node *self, bool hold) {
    node *holder = ear_node_enclosing_step(self);
    if (!holder || !holder->step.join)
        return;
    holder->step.holds = hold ? holder->step.holds + 1 : holder->step.holds - 1;
    ear_gate_edit(engine->mixer, holder->step.join)->held = holder->step.holds > 0;
}

static notebook *shared_notebook(ear_engine *engine, const sound *owner) {
    return owner->emitter ? &owner->emitter->notebook : &engine->notebook;
}

static bool is_synchronized(const sound *owner) {
    return owner->spot_count > 1 && owner->positions_mode == EAR_POSITIONS_SYNCHRONIZED;
}

static memo *open_memo(ear_engine *engine, notebook *book, const node *self) {
    uint32_t picks = self->kind == CONTAINER_RANDOM ? self->container->avoid_repeat : 0;
    return ear_memo_open(engine, book, MEMO_CONTAINER, self->container->key, picks);
}

// Starts `book`'s memo for the node as a copy of `original`, unless it has one.
static memo *open_copy(ear_engine *engine, notebook *book, const node *self, const memo *original) {
    bool is_new = !ear_memo_find(engine, book, MEMO_CONTAINER, self->container->key);
    memo *opened = open_memo(engine, book, self);
    if (is_new)
        ear_memo_copy(opened, original);
    return opened;
}

memo *ear_node_memo(ear_engine *engine, const node *self) {
    sound *owner = self->play->sound;
    if (owner->seeded)
        return open_memo(engine, &self->play->notebook, self);
    memo *shared = open_memo(engine, shared_notebook(engine, owner), self);
    if (!is_synchronized(owner))
        return shared;
    // Every position works on its own copy of the history that the first of them found, so all pick alike.
    return open_copy(engine, &self->play->notebook, self, open_copy(engine, &owner->notebook, self, shared));
}

void ear_node_share_memo(ear_engine *engine, const node *self, const memo *changed) {
    const sound *owner = self->play->sound;
    if (is_synchronized(owner) && !owner->seeded)
        ear_memo_copy(open_memo(engine, shared_notebook(engine, owner), self), changed);
}
