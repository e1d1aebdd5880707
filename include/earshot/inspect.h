/// For profilers, traces and captures: every voice, every decision and every call.
#ifndef EARSHOT_INSPECT_H
#define EARSHOT_INSPECT_H

#include <earshot/parameter.h>
#include <earshot/sound.h>
#include <earshot/space.h>

/// That a voice is real, or why it is virtual.
typedef enum ear_voice_status {
    EAR_VOICE_REAL,
    EAR_VOICE_PAUSED,
    EAR_VOICE_SILENT, ///< By every path: a blend layer outside its region, a muted bus.
    EAR_VOICE_TOO_FAR,
    EAR_VOICE_ENGINE_CAP,
    EAR_VOICE_BUS_CAP,
} ear_voice_status;

/// A word for a status, such as "too_far", in static storage.
EAR_API const char *ear_voice_status_text(ear_voice_status status);

typedef struct ear_voice_info {
    ear_sound sound;
    ear_emitter emitter;
    ear_id event, clip, bus;
    uint32_t voice; ///< Tells it from every other voice now playing.
    ear_voice_status status;
    float gain; ///< Linear, as heard by its loudest path.
    float importance;
    float pitch; ///< A ratio: 1 is as recorded.
    float time, duration;
    float distance;
    ear_vector position;
    bool spatial, looping, stopping;
    uint64_t reserved[2];
} ear_voice_info;

/// Lists the voices on a bus and under it, or all for a null `bus`. Fills in up to `capacity` items, and returns how
/// many there are.
EAR_API uint32_t ear_voice_list(ear_engine *engine, ear_id bus, ear_voice_info *voices, uint32_t capacity);

typedef enum ear_trace_kind {
    EAR_TRACE_POSTED,
    EAR_TRACE_STARTED,
    EAR_TRACE_STOPPING,
    EAR_TRACE_FINISHED,
    EAR_TRACE_PLAY_DROPPED, ///< One of a sound's plays was refused or stolen.
    EAR_TRACE_VOICE,        ///< A voice is new, or its status changed.
    EAR_TRACE_VOICE_ENDED,
} ear_trace_kind;

/// One decision.
typedef struct ear_trace {
    ear_trace_kind kind;
    uint64_t frame; ///< The mixer's clock when it was made.
    ear_sound sound;
    ear_emitter emitter;
    ear_id event;
    const char *event_name, *clip_name, *bus_name; ///< Never NULL; the last two are "" unless it is about a voice.
    uint32_t voice;                                ///< As in ear_voice_info.
    ear_voice_status status;
    ear_end_reason reason;
} ear_trace;

/// The function that was called. Each comment lists the fields of ear_call that hold its arguments, in order.
typedef enum ear_call_kind {
    EAR_CALL_UPDATE,                   ///< numbers[0]
    EAR_CALL_TOOK_EFFECT,              ///< Not a call: before an update, says that earlier ones took effect on `frame`.
    EAR_CALL_SET_TIME_SCALE,           ///< numbers[0]
    EAR_CALL_POST,                     ///< id, post; it returned `sound`
    EAR_CALL_CROSSFADE,                ///< scope, id, post, numbers[0], index; it returned `sound`
    EAR_CALL_SEQUENCE_SET_CURSOR,      ///< emitter, id, index
    EAR_CALL_SOUND_STOP,               ///< sound, numbers[0]
    EAR_CALL_SOUND_SET_PAUSED,         ///< sound, flag
    EAR_CALL_SOUND_SEEK,               ///< sound, numbers[0]
    EAR_CALL_SOUND_SET_VOLUME,         ///< sound, numbers[0]
    EAR_CALL_SOUND_SET_PITCH,          ///< sound, numbers[0]
    EAR_CALL_SOUND_SET_POSITION,       ///< sound, vectors[0]
    EAR_CALL_SOUND_SET_OFFSET,         ///< sound, vectors[0]
    EAR_CALL_SOUND_SET_ATTENUATION,    ///< sound, id
    EAR_CALL_POSITION_SET_VOLUME,      ///< sound, index, numbers[0]
    EAR_CALL_POSITION_SET_PITCH,       ///< sound, index, numbers[0]
    EAR_CALL_POSITION_MOVE,            ///< sound, index, vectors[0]
    EAR_CALL_POSITION_SET_PAUSED,      ///< sound, index, flag
    EAR_CALL_POSITION_STOP,            ///< sound, index, numbers[0]
    EAR_CALL_STOP_ALL,                 ///< numbers[0]
    EAR_CALL_SET_ALL_PAUSED,           ///< flag
    EAR_CALL_PARAMETER_SET,            ///< scope, id, numbers[0]
    EAR_CALL_PARAMETER_RAMP,           ///< scope, id, numbers[0], numbers[1]
    EAR_CALL_PARAMETER_SNAP,           ///< scope, id
    EAR_CALL_PARAMETER_SNAP_ALL,       ///< scope
    EAR_CALL_PARAMETER_CLEAR,          ///< scope, id
    EAR_CALL_PARAMETER_SET_SLEW,       ///< scope, id, and if `flag` the slew: index, numbers[0], numbers[1]
    EAR_CALL_SWITCH_SET,               ///< scope, id, value
    EAR_CALL_SWITCH_CLEAR,             ///< scope, id
    EAR_CALL_EMITTER_CREATE,           ///< The options: name, vectors[0], value; it returned `emitter`
    EAR_CALL_EMITTER_DESTROY,          ///< emitter
    EAR_CALL_EMITTER_SET_POSITION,     ///< emitter, vectors[0]; also each entry of ear_emitters_set_positions()
    EAR_CALL_EMITTER_SET_ORIENTATION,  ///< emitter, vectors[0], vectors[1]
    EAR_CALL_EMITTER_SET_SCALE,        ///< emitter, vectors[0]
    EAR_CALL_EMITTER_SET_VELOCITY,     ///< emitter, and if `flag` vectors[0]
    EAR_CALL_EMITTER_TELEPORT,         ///< emitter
    EAR_CALL_EMITTER_SET_VOLUME,       ///< emitter, numbers[0]
    EAR_CALL_EMITTER_SET_PITCH,        ///< emitter, numbers[0]
    EAR_CALL_EMITTER_SET_SEED,         ///< emitter, value
    EAR_CALL_EMITTER_SET_ENABLED,      ///< emitter, flag
    EAR_CALL_EMITTER_SET_DISABLE_MODE, ///< emitter, index, numbers[0]
    EAR_CALL_EMITTER_SET_POINT,        ///< emitter, id, vectors[0]
    EAR_CALL_SET_LISTENER_COUNT,       ///< index
    EAR_CALL_LISTENER_SET_POSITION,    ///< index, vectors[0]
    EAR_CALL_LISTENER_SET_ORIENTATION, ///< index, vectors[0], vectors[1]
    EAR_CALL_LISTENER_SET_VELOCITY,    ///< index, and if `flag` vectors[0]
    EAR_CALL_LISTENER_TELEPORT,        ///< index
    EAR_CALL_LISTENER_SET_MIX,         ///< index, numbers[0], numbers[1]
    EAR_CALL_BUS_SET_VOLUME,           ///< id, numbers[0], numbers[1]
    EAR_CALL_BUS_SET_PLAYER_VOLUME,    ///< id, numbers[0]
    EAR_CALL_BUS_SET_MULTIPLIER,       ///< id, numbers[0]
    EAR_CALL_BUS_SET_MUTE,             ///< id, flag
    EAR_CALL_BUS_SET_SOLO,             ///< id, flag
    EAR_CALL_BUS_SET_PAUSED,           ///< id, flag
    EAR_CALL_BUS_SET_PAUSE_POLICY,     ///< id, index
    EAR_CALL_BUS_SET_MAX_REAL_VOICES,  ///< id, index
    EAR_CALL_BUS_TRIGGER_DUCKS,        ///< id, numbers[0]
    EAR_CALL_BUS_DUCK,                 ///< id, numbers[0] to numbers[3]
    EAR_CALL_BUS_SET_DUCK_CLOCK,       ///< id, index
    EAR_CALL_EFFECT_SET,               ///< id, numbers[0], numbers[1]
    EAR_CALL_STATE_SET,                ///< id, numbers[0]
    EAR_CALL_STATE_CLEAR,              ///< id, numbers[0]
    EAR_CALL_RELOAD,
} ear_call_kind;

/// One call that changed the engine. Calls that returned an error, and invalid posts, are not told.
typedef struct ear_call {
    ear_call_kind kind;
    uint64_t frame; ///< The mixer's clock when it was made.
    ear_sound sound;
    ear_emitter emitter;
    ear_scope scope;
    ear_id id;
    uint64_t value;
    double numbers[4];
    ear_vector vectors[2];
    uint32_t index;
    bool flag;
    const char *name;             ///< Never NULL where it is an argument.
    const ear_post_options *post; ///< Never NULL where it is an argument.
} ear_call;

/// Either function may be NULL. They run inside the game's calls, in order and one at a time, so they must be quick and
/// must not call the engine. What they are given is good only until they return.
typedef struct ear_observer {
    void (*trace)(void *user, const ear_trace *trace);
    void (*call)(void *user, const ear_call *call);
    void *user;
    uint64_t reserved[4];
} ear_observer;

/// Copies the observer. Returns EAR_UNSUPPORTED if there are already 8.
EAR_API ear_result ear_observer_add(ear_engine *engine, const ear_observer *observer);

/// Removes the observers with this `user`. Once it returns, they are not running and will not be called.
EAR_API void ear_observer_remove(ear_engine *engine, const void *user);

#endif
