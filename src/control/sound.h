// Sounds and their plays.
#pragma once

#include "control/node.h"

/// The separate pauses. A play is also paused while its bus is.
enum { PAUSE_OWN = 1, PAUSE_ALL = 2, PAUSE_EMITTER = 4, PAUSE_POSITION = 8, PAUSE_BUS = 16 };

typedef enum spot_kind { SPOT_NOWHERE, SPOT_IN_WORLD, SPOT_AT_EMITTER, SPOT_ON_EMITTER } spot_kind;

/// One of a sound's positions.
typedef struct spot {
    pool_item item;
    uint8_t kind;
    bool paused, stopped;
    float gain, pitch_cents;
    struct spot *next;
    body body; ///< In the world, or an offset in the emitter's own space.
} spot;

typedef struct sound {
    pool_item item;
    edition *edition;
    emitter *emitter;
    scope scope;
    const bank_attenuation *attenuation; ///< In place of its containers', if `has_attenuation`.
    float gain, pitch_cents;
    uint8_t pauses;
    uint8_t positions_mode;
    bool has_attenuation;
    spot spot;
    uint32_t spot_count;
    bool is_multi; ///< It was posted with a list of positions.
    bool seeded;
    bool busy; ///< Its actions are running, so it cannot finish.
    bool started, stopping;
    bool paused_itself; ///< Its own pause was set by an action of its own event.
    bool loops_ended;   ///< Its emitter is gone.
    const bank_event *definition;
    event *event;
    bus *bus; ///< In place of its actions'.
    float volume_db;
    float priority_weight;
    ear_end_reason reason;
    ear_disable_mode disable_mode;
    float emitter_fade;
    ear_id event_id; ///< As posted, even if there is no such event.
    uint64_t tag;
    uint64_t looped_in; ///< The update that last notified a loop.
    list_link plays, pending, in_emitter, in_event;
    notebook notebook; ///< History as synchronized positions found it, and driven switches' ranges.
} sound;

/// The heaps that order plays.
typedef enum heap_kind { HEAP_POOL, HEAP_REAL, HEAP_TIMERS, HEAP_KIND_COUNT } heap_kind;

/// Its fields are in order of how often a sweep reads them.
struct play {
    pool_item item;
    sound *sound;
    bus *bus;
    uint64_t seen;  ///< The stamp that it was last evaluated at.
    uint64_t reads; ///< The bits of the variables that it follows.
    bool restless;  ///< What it last worked out changes with time alone.
    bool hears;     ///< It depends on the listeners.
    bool sends;     ///< It depends on other buses than its own.
    bool has_timer; ///< Its tree has something to do as time passes.
    bool benched;   ///< A cap keeps it virtual.
    bool foresees;  ///< It was queued while its sound had delayed actions to run.
    uint8_t bench_status;
    uint8_t own_pauses; ///< PAUSE_OWN, or none.
    uint8_t pauses;     ///< All that held it when it was last evaluated.
    node *root;         ///< NULL while it waits.
    node *voices;

    spot *spot;
    struct play_motion *motion; ///< Made on demand: few plays fade, glide or follow their approach speed.
    list_link in_awake;
    gate_id gate;       ///< Its first voices wait for this.
    float detune_cents; ///< For a decorrelated position.
    uint32_t held;      ///< Voices, as the pool counts them.
    uint32_t wanted;    ///< Those of them that nothing but a cap keeps virtual.
    uint32_t granted;   ///< Those of them that are real.
    float level, distance, importance;
    uint32_t serial;
    uint32_t heap_places[HEAP_KIND_COUNT]; ///< From 1; 0 while it is not in that heap.

    uint32_t ranked_in;
    uint32_t node_count;
    double settled_at; ///< Until then the ranking leaves it as the cap last moved it.
    play *next_growing;
    list_link in_sound, in_event, in_untidy;
    const bank_action *action;
    uint64_t begun_as;  ///< Counts the plays that have begun.
    uint64_t starts_on; ///< The frame of its start, if its event has an instance limit.
    random_stream random;
    notebook notebook;
    double start_frame, start_offset;
    float gate_speed, delay;
    float loop_phase; ///< For a decorrelated position.
    ear_end_reason reason;
    uint8_t timing;
    bool waiting; ///< For its delay.
    bool leaving; ///< It is being crossfaded out.
    bool stopping, retired;
    bool grew;       ///< A sequence has queued a step that is yet to be evaluated.
    bool slow_pause; ///< Its last pause was a bus's or an emitter's.
};

typedef struct play_motion {
    pool_item item;
    fade fade_in, fade_out;
    point glide;      ///< For `nearest`: from its new position back to where it was,
    double glided_at; ///< and when that was.
    float approach_speed;
    double approach_at; ///< When that was last eased.
    bool approach_known, approach_settled;
    double silent_at;   ///< When its stop's fade ends,
    float stop_seconds; ///< and how long that is in all.
    float faded;        ///< The share of its gain that fading out has taken.
} play_motion;

/// A delayed action other than a play.
typedef struct pending_action {
    pool_item item;
    list_link in_engine, in_sound;
    sound *sound;
    const bank_action *action;
    double seconds_left;
    float delay;
    bool fresh; ///< The update that publishes its post is still to come, and its delay counts from there.
    uint64_t seed;
} pending_action;

/// What one run of an action needs to know.
typedef struct action_run {
    sound *sound;
    const bank_action *action;
    float delay;
    uint64_t seed;
    const ear_post_options *options; ///< NULL once the post is over.
    float fade_in_seconds;           ///< From ear_crossfade(), in place of the action's own.
    ear_shape fade_in_shape;
} action_run;

extern const ear_post_options ear_no_options;

/// Checks a post's ids, handles and numbers.
ear_result ear_post_check(const ear_engine *engine, const event *posted, const ear_post_options *options);

void ear_action_run(ear_engine *engine, const action_run *run);
void ear_action_defer(ear_engine *engine, const action_run *run);
void ear_actions_step(ear_engine *engine, float seconds);
void ear_actions_cancel(ear_engine *engine, sound *owner);

/// A play is queued before its time, and a delayed action runs after its own. This finds the value that the sound's
/// actions that are due by the play's start will give a variable, if any will and no nearer scope hides it.
bool ear_actions_foresee(ear_engine *engine, const play *queued, const variable *wanted, bank_setting *coming);

/// Starts a play at each of the sound's positions, now or after the run's delay.
void ear_plays_start(ear_engine *engine, const action_run *run);

bool ear_play_is_stale(const ear_engine *engine, const play *self);

/// Counts a play toward its event's limits, unless it is already. If they refuse it, ends it and returns false.
bool ear_play_admit(ear_engine *engine, play *self);

/// Evaluates a play, fits it in the budget and tells the mixer.
void ear_play_refresh(ear_engine *engine, play *self);
void ear_play_stop(ear_engine *engine, play *self, float fade_seconds, ear_end_reason reason);

/// Fades it out quickly, and from now on it counts toward nothing.
void ear_play_steal(ear_engine *engine, play *self, ear_end_reason reason);

/// Crossfades it out, from when the gate `after`, if any, opens.
void ear_play_fade_out(ear_engine *engine, play *self, float seconds, ear_shape shape, ear_clock clock, gate_id after);

/// Has engine_collect() prune a play's tree, and free the play if nothing is left.
void ear_play_untidy(ear_engine *engine, play *self);

/// Has the next update look at what is due in a play.
void ear_play_wake_timer(ear_engine *engine, play *self);

/// Keeps the speed of a play's delay in step with its pauses and the time scale.
void ear_play_pace_gate(ear_engine *engine, play *self);
void ear_plays_advance(ear_engine *engine);
play_motion *ear_play_motion(ear_engine *engine, play *self);

/// Frees the plays that are over and finishes their sounds. Nothing else frees either, so between calls to this a
/// pointer to one stays good.
void ear_plays_tidy(ear_engine *engine);

/// Whether an event has room for `count` more plays of a sound without stealing.
bool ear_instances_fit(const sound *owner, uint32_t count);

/// Steals until the event's limits hold with this play in, and counts it. False if it may not start.
bool ear_instances_admit(ear_engine *engine, play *self);
void ear_instances_leave(play *self);

/// Notifies that it is stopping or has finished, if it now is. A finished sound is freed.
void ear_sound_review(ear_engine *engine, sound *self);
void ear_sound_looped(ear_engine *engine, sound *self, uint64_t count);
void ear_sound_end(ear_engine *engine, sound *self, float fade_seconds, ear_end_reason reason);
void ear_sound_end_loops(ear_engine *engine, sound *self, float fade_seconds);
void ear_sound_hold(ear_engine *engine, sound *self, uint8_t pause, bool held);

/// Has the next update evaluate its plays, even those that are virtual.
void ear_sound_wake(ear_engine *engine, sound *self);

/// Puts a spot at a place in the world: attached to the emitter there if the sound has many positions, else fixed.
/// Returns whether that is a jump.
bool ear_spot_put(const ear_engine *engine, const sound *owner, spot *self, ear_vector position);

/// Where a spot is, and how it moves. `measured` is set if that depends on a velocity that lasts one update.
source ear_spot_source(const ear_engine *engine, const sound *owner, const spot *self, bool *measured);

/// Where a play is, on its way between positions too.
source ear_play_source(const ear_engine *engine, const play *self, bool *moving);

/// Moves a `nearest` play to the best of its sound's positions.
void ear_play_follow_nearest(ear_engine *engine, play *self);

static inline bool has_instance_limit(const bank_event *definition) {
    return definition->max_instances || definition->max_instances_per_emitter;
}

static inline ear_sound sound_handle(const sound *self) {
    return (ear_sound){self->item.slot, self->item.generation};
}

static inline ear_emitter emitter_handle(const emitter *self) {
    return self ? (ear_emitter){self->item.slot, self->item.generation} : (ear_emitter){0};
}

/// The bus that one of a sound's play or crossfade actions plays on.
static inline bus *sound_bus(const sound *self, const bank_action *action) {
    return self->bus ? self->bus : edition_name(self->edition, EAR_KIND_BUS, action->bus);
}

static inline uint8_t play_pauses(const play *self) {
    const sound *owner = self->sound;
    bool by_position = self->spot->paused;
    return (uint8_t)(self->own_pauses | (owner->pauses & ~PAUSE_OWN) | (by_position ? PAUSE_POSITION : 0) |
                     (self->bus->is_paused ? PAUSE_BUS : 0));
}

/// A voice that is in the mixer, and is neither waiting its turn in a sequence nor fading after a steal.
static inline bool node_is_current(const node *leaf) {
    return leaf->voice.id && !leaf->voice.queued && !leaf->retired;
}

static inline const bank_tables *node_tables(const node *self) {
    return &self->play->sound->edition->tables;
}

static inline const bank_child *children_of(const bank_tables *tables, const bank_container *container) {
    return tables->children + container->children.first;
}
