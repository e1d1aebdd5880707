// A play's tree: a node for each container that is going, with a voice at each leaf.
#pragma once

#include "control/mix.h"
#include "control/space.h"

#include <earshot/inspect.h>

/// How far ahead delayed plays and a sequence's next steps are queued in the mixer, unless updates are further apart.
#define LOOK_AHEAD_SECONDS 0.2

#define FIXED_ONE 4294967296.0

typedef struct play play;

/// A sequence puts each of its children under a step, and a switch under a branch.
enum { NODE_STEP = CONTAINER_KIND_COUNT, NODE_BRANCH, NODE_KIND_COUNT };

/// What holds for a node from its start to its end, with its ancestors' part in it.
typedef struct traits {
    const bank_attenuation *attenuation; ///< NULL for 2D.
    shaping shaping;
    float pan, doppler, doppler_max_cents, pitch_limit_cents;
    float scatter_x, scatter_z;
    bank_span sends;
    bool loop;
    bool in_loop; ///< A sequence above it loops.
    bool later;   ///< It follows something in the play, so the post's start offset is not for it.
} traits;

/// One of the mixer's faders, and the state that it was last given.
typedef struct fade {
    fader_id id;
    fader_state state;
    float seconds; ///< For the whole way.
    ear_clock clock;
    bool frozen;
} fade;

typedef struct voice {
    const clip *clip;
    struct node *next; ///< In the play's list.
    uint64_t step, sent_step;
    voice_id id; ///< 0 until the mixer has it.
    fader_id fader, sent_fader;
    uint8_t barred; ///< An ear_voice_status: why it is virtual whatever the budget says, if it is.
    uint8_t status;
    bool spatial, keeps_channels;
    bool too_far;
    bool queued; ///< It is in a later step of a sequence.
    bool passed; ///< Its play is over the cap alone, and others in it matter more.
    float level; ///< As heard by its loudest path.
    float distance;
    float gain, low_pass, high_pass;
    pan pan;
    float send_gains[MAX_VOICE_SENDS];
    double told_frame; ///< Markers before here, and loops up to `told_loops`, have been notified.
    uint64_t told_loops;
    list_link in_eventful, in_reserve;
} voice;

typedef struct sequence {
    sequence_cursor cursor;
    bool queuing; ///< It has more steps to queue, and holds the join of the step that it is under.
    bool has_begun;
    bool pass_sounds; ///< Some step of this pass has started something or takes time.
} sequence;

typedef struct step {
    gate_id join;   ///< Opens when its child has ended and its gap has passed. 0 if nothing follows.
    uint32_t holds; ///< How many nodes under it may yet start more voices.
    float speed;
    bool has_gap;
    bool queued;      ///< An earlier step still has voices.
    bool begins_pass; ///< Of a looping sequence, and not the first.
} step;

typedef struct selection {
    const bank_child *choice; ///< NULL while the value has no child.
    struct node *branch;      ///< NULL once the chosen child has ended.
    bool waits;               ///< It stays alive for a value that has a child.
    bool has_begun;
} selection;

typedef struct node {
    pool_item item;
    play *play;
    const bank_container *container; ///< A step's or a branch's is its parent's.
    const bank_child *edge;          ///< Its place in its parent's container, if it has one.
    struct node *parent, *first_child, *next;
    uint8_t kind;
    uint8_t listener; ///< The one that hears it loudest, or EAR_MAX_LISTENERS before any has heard it.
    bool stopping;
    bool retired; ///< Stolen and fading: it counts toward nothing.
    bool ended;   ///< A voice that is over, and goes at the next pruning.
    /// Its own, seeded from its parent's, so the order in which look-ahead reaches nodes changes no pick.
    random_stream random;
    traits traits;
    union {
        voice voice;
        sequence sequence;
        step step;
        selection selection;
        struct {
            float by, follow;
        } blend;   ///< Its parameters, as this pass read them.
        fade fade; ///< A branch's.
    };
} node;

/// One pass over a play's tree.
typedef struct evaluation {
    ear_engine *engine;
    play *play;
    const edition *edition;
    source source;
    float speed;   ///< 0 while the play is paused, else 1.
    bool restless; ///< The result will change with time alone.
    bool dry_run;  ///< For a query: nothing is remembered.
    // The last hearing, which the next voice will most often share.
    const node *heard_for;
    hearing heard;
} evaluation;

/// What an estimate reads.
typedef struct estimator {
    const ear_engine *engine;
    const edition *edition;
    const scope *scope;
    const notebook *notebook; ///< NULL for a seeded post.
    bool is_followed;         ///< By a later step of a sequence, so the gap after its own last step counts.
} estimator;

/// What differs between kinds of node. Only `start` and `estimate` are required, and those only of containers.
typedef struct node_kind {
    void (*start)(ear_engine *engine, node *self);
    ear_duration (*estimate)(const estimator *from, const bank_container *container, bool loop);
    /// Follows values before its children are evaluated.
    void (*follow)(evaluation *pass, node *self, fader_id *fader);
    /// Adds its part to what one of its children inherits.
    void (*shape)(evaluation *pass, node *self, const node *child, shaping *shaped);
    /// Does what is due, for a node that starts in `starts_in` seconds. Returns the seconds until it ends, and lowers
    /// `*due_in` to when it next has something to do.
    double (*advance)(ear_engine *engine, node *self, double starts_in, double *due_in);
    /// Whether it goes on although it has no children.
    bool (*lingers)(const ear_engine *engine, const node *self);
    /// It is to start nothing more.
    void (*stop)(ear_engine *engine, node *self);
    void (*release)(ear_engine *engine, node *self);
} node_kind;

extern const node_kind ear_clip_kind, ear_layers_kind, ear_random_kind, ear_sequence_kind, ear_switch_kind,
    ear_blend_kind, ear_step_kind, ear_branch_kind;
extern const node_kind *const ear_node_kinds[NODE_KIND_COUNT];

/// Starts the root of a play, or the container at `edge` as `parent`'s first child. NULL if there is no room.
node *ear_node_start(ear_engine *engine, play *owner, node *parent, const bank_child *edge);

/// Makes a step or a branch, as `parent`'s last child. NULL if there is no room.
node *ear_node_wrap(ear_engine *engine, node *parent, uint8_t kind, const bank_child *edge);

/// Fades out what sounds under a node and cancels the rest.
void ear_node_stop(ear_engine *engine, node *self, float fade_seconds, bool retire);

/// Stops the loops under a node, and returns whether it left anything going.
bool ear_node_stop_loops(ear_engine *engine, node *self, float fade_seconds);

/// Whether what a node has picked goes on until it is stopped.
bool ear_node_repeats(const estimator *from, const node *self);

/// Frees the nodes that are over, from `*place` down.
void ear_node_prune(ear_engine *engine, node **place);

double ear_node_advance(ear_engine *engine, node *self, double starts_in, double *due_in);

/// The same, for children that play together.
double ear_node_advance_children(ear_engine *engine, node *self, double starts_in, double *due_in);

/// The gate that a node started now waits for, and the step whose join it holds; either may be none.
gate_id ear_node_start_gate(const node *self);
node *ear_node_enclosing_step(const node *self);

/// Keeps the next step of an enclosing sequence waiting while `self` may start more voices, or lets it go.
void ear_node_hold_join(ear_engine *engine, const node *self, bool hold);

/// The history and cursor that a container's node uses. Call ear_node_share_memo() after changing it.
memo *ear_node_memo(ear_engine *engine, const node *self);
void ear_node_share_memo(ear_engine *engine, const node *self, const memo *changed);

/// Creates the fader, at `position`. Returns false if the mixer has none left.
bool ear_fade_start(ear_engine *engine, fade *self, float position, gate_id after);

/// Keeps a fade's parent and speed current, and returns the fader for what is under it.
fader_id ear_fade_follow(const evaluation *pass, fade *self, fader_id parent);
void ear_fade_aim(ear_engine *engine, fade *self, float target);

/// It stays for good where it has got to.
void ear_fade_freeze(ear_engine *engine, fade *self);

/// The seconds until it is at 0, while that is its target.
double ear_fade_seconds_left(const ear_engine *engine, const fade *self);
void ear_fade_release(ear_engine *engine, fade *self);

/// Works out every voice's level, pitch and place, and follows switches.
void ear_play_evaluate(ear_engine *engine, play *self);

float ear_evaluation_read(evaluation *pass, node *at, uint32_t parameter_index);
ear_id ear_evaluation_read_switch(evaluation *pass, node *at, uint32_t switch_index);

/// The same outside a pass.
float ear_node_read(ear_engine *engine, node *at, const variable *parameter);
ear_id ear_node_read_switch(ear_engine *engine, node *at, uint32_t switch_index, bool remember);

estimator ear_estimator(const ear_engine *engine, const edition *definitions, const scope *values,
                        const emitter *source_emitter, bool seeded);
ear_duration ear_estimate(const estimator *from, const bank_container *container, bool inherited_loop);

/// Adds to `total` something that plays alongside it.
void ear_duration_overlay(ear_duration *total, ear_duration added);

/// Starts every child, and estimates the longest.
void ear_layers_start(ear_engine *engine, node *self);
ear_duration ear_layers_estimate(const estimator *from, const bank_container *container, bool loop);

/// Hands a voice's latest state to the mixer, first creating it there if need be.
void ear_voice_send(ear_engine *engine, node *self, ear_voice_status status);

/// The clip frame that a voice starts on, before any catching up.
double ear_voice_start_frame(const node *self);

/// How many more of its clip's frames it would skip to catch up, if it started now.
double ear_voice_frames_late(const ear_engine *engine, const node *self);
void ear_voice_move(ear_engine *engine, node *self, double seconds);

/// Notifies the markers and loops that a voice has passed.
void ear_voice_tell(ear_engine *engine, node *self);

/// The mixer is done with it, or it never got there.
void ear_voice_end(ear_engine *engine, node *self);
void ear_voice_fade_out(ear_engine *engine, node *self, float fade_seconds);
