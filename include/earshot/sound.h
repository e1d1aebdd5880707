/// Posting events, and the sounds that they start.
#ifndef EARSHOT_SOUND_H
#define EARSHOT_SOUND_H

#include <earshot/base.h>

#define EAR_MAX_POSITIONS 64

/// Weights a play's importance by 1/8, 1/4, 1/2 or 1.
typedef enum ear_priority {
    EAR_PRIORITY_DEFAULT, ///< The event's own.
    EAR_PRIORITY_LOW,
    EAR_PRIORITY_MEDIUM,
    EAR_PRIORITY_HIGH,
    EAR_PRIORITY_CRITICAL,
} ear_priority;

/// Where a post's 3D containers play.
typedef enum ear_placement {
    EAR_PLACE_DEFAULT,  ///< At its emitter, or at the listener if it has none.
    EAR_PLACE_POSITION, ///< At `position` in the world, where it stays.
    EAR_PLACE_OFFSET,   ///< At `position` in its emitter's own space, moving and turning with it.
} ear_placement;

typedef enum ear_positions_mode {
    EAR_POSITIONS_SYNCHRONIZED, ///< A play at each position, on one frame, with the same random picks.
    EAR_POSITIONS_DECORRELATED, ///< Each looping position has its own start offset and a detune of up to 10 cents.
    EAR_POSITIONS_NEAREST,      ///< One play, which glides to the position nearest the listener.
} ear_positions_mode;

/// Which part of `start_time` and `start_offset` applies.
typedef enum ear_timing {
    EAR_START_NOW,     ///< With the next update, `start_offset` into its clips.
    EAR_START_AT,      ///< At `start_time`, or as soon after as it can, `start_offset` into its clips.
    EAR_START_ALIGNED, ///< So that `start_offset` is heard at `start_time`: a late post skips ahead, at its pitch.
} ear_timing;

/// A parameter's `number`, or a switch's `value`.
typedef struct ear_value {
    ear_id id;
    ear_id value;
    float number;
} ear_value;

typedef struct ear_post_options {
    ear_emitter emitter;
    ear_id point; ///< One of the emitter's named points. An unknown one warns once and plays at its origin.
    ear_placement placement;
    ear_vector position;
    /// Up to EAR_MAX_POSITIONS places in the world. On an emitter, they then move and turn with it.
    const ear_vector *positions;
    uint32_t position_count;
    ear_positions_mode positions_mode;
    const ear_value *values; ///< The sound's first values, heard from its first sample.
    uint32_t value_count;
    float volume_db, pitch_cents;
    ear_priority priority;
    uint64_t seed; ///< If not 0, the post picks the same on every platform, and touches no random stream or history.
    ear_id bus;    ///< In place of its actions' buses.
    ear_timing timing;
    double start_time;   ///< On the clock of ear_mixer_time(). Delayed actions keep their own timing.
    double start_offset; ///< Seconds into its first clips, at their recorded pitch.
    uint64_t tag;        ///< The game's own; notifications carry it.
    uint64_t reserved[4];
} ear_post_options;

/// Runs an event's actions. Every post finishes exactly once: the handle of one that is refused is already stale, and
/// its EAR_SOUND_FINISHED notification says why. The handle is null only if memory ran out.
EAR_API ear_sound ear_post(ear_engine *engine, ear_id event, const ear_post_options *options);

/// Posts an event, and crossfades `from` into it over `seconds` of that event's clock. If `from` has ended, the new
/// sound still fades in; if the post is refused, `from` plays on. A timed post's crossfade begins at its time.
EAR_API ear_sound ear_crossfade(ear_engine *engine, ear_sound from, ear_id event, const ear_post_options *options,
                                float seconds, ear_shape shape);

/// How long a post would play, at its clips' recorded pitch, delays included.
typedef struct ear_duration {
    double shortest, longest; ///< For one that loops, once through.
    bool loops;
    bool known; ///< False if nothing would play.
    uint64_t reserved[2];
} ear_duration;

/// Reads the options' emitter, values and seed. It draws no random number and changes nothing.
EAR_API ear_result ear_event_estimate(ear_engine *engine, ear_id event, const ear_post_options *options,
                                      ear_duration *duration);

/// Sets which step a sequence without `auto_advance` plays next, for an emitter or, given a null one, for posts that
/// have none. `container` names it, or names the event whose first play action it is. The step wraps round.
EAR_API ear_result ear_sequence_set_cursor(ear_engine *engine, ear_emitter emitter, ear_id container, uint32_t step);

/// Fades a sound out and cancels whatever it has yet to start. Zero seconds is the shortest fade that does not click.
EAR_API ear_result ear_sound_stop(ear_engine *engine, ear_sound sound, float fade_seconds);

/// Holds or lets go a sound, with its pending delays and gaps. It plays only while no other pause holds it either.
EAR_API ear_result ear_sound_set_paused(ear_engine *engine, ear_sound sound, bool paused);

/// Moves every current voice to that time in its own clip. Loops wrap, and one-shots past their end finish.
EAR_API ear_result ear_sound_seek(ear_engine *engine, ear_sound sound, double seconds);

/// These replace the post's volume and pitch, for every voice, later ones too.
EAR_API ear_result ear_sound_set_volume(ear_engine *engine, ear_sound sound, float volume_db);
EAR_API ear_result ear_sound_set_pitch(ear_engine *engine, ear_sound sound, float pitch_cents);

/// Puts a sound at a place in the world, where it stays. It still reads its emitter's values. A multi-position sound
/// takes ear_position_move() instead.
EAR_API ear_result ear_sound_set_position(ear_engine *engine, ear_sound sound, ear_vector position);

/// Attaches a sound to its emitter at an offset in the emitter's own space. EAR_INVALID if it has no emitter.
EAR_API ear_result ear_sound_set_offset(ear_engine *engine, ear_sound sound, ear_vector offset);

/// Plays a sound with a named attenuation, or in 2D with the id of "none". Zero goes back to its containers' own.
EAR_API ear_result ear_sound_set_attenuation(ear_engine *engine, ear_sound sound, ear_id attenuation);

/// One position of a multi-position sound, by its index in the post. Volume and pitch add to the whole sound's.
EAR_API ear_result ear_position_set_volume(ear_engine *engine, ear_sound sound, uint32_t index, float volume_db);
EAR_API ear_result ear_position_set_pitch(ear_engine *engine, ear_sound sound, uint32_t index, float pitch_cents);
EAR_API ear_result ear_position_move(ear_engine *engine, ear_sound sound, uint32_t index, ear_vector position);
EAR_API ear_result ear_position_set_paused(ear_engine *engine, ear_sound sound, uint32_t index, bool paused);
EAR_API ear_result ear_position_stop(ear_engine *engine, ear_sound sound, uint32_t index, float fade_seconds);

EAR_API ear_result ear_stop_all(ear_engine *engine, float fade_seconds);

/// Holds or lets go the sounds that exist now; later posts play. It is separate from each sound's own pause.
EAR_API ear_result ear_set_all_paused(ear_engine *engine, bool paused);

typedef struct ear_sound_info {
    ear_id event;
    ear_emitter emitter;
    uint64_t tag;
    double time, duration; ///< Its first voice's place in its clip, and that clip's length; 0 with no voice.
    float volume_db, pitch_cents;
    ear_vector position;
    uint32_t position_count;
    uint32_t voices, real_voices;
    bool playing;    ///< Nothing pauses it.
    bool paused;     ///< Some pause holds all that it plays.
    bool is_virtual; ///< It has voices, and none is real.
    bool stopping;
    uint64_t reserved[4];
} ear_sound_info;

/// Returns EAR_STALE, and all zeros, once the sound has finished. `info` may be NULL, to ask only that.
EAR_API ear_result ear_sound_get(ear_engine *engine, ear_sound sound, ear_sound_info *info);

/// Why a post ended or was refused.
typedef enum ear_end_reason {
    EAR_END_COMPLETED,
    EAR_END_STOPPED,
    EAR_END_CROSSFADED,
    EAR_END_EMITTER,         ///< Its emitter was disabled or destroyed.
    EAR_END_STOLEN_BY_LIMIT, ///< By its event's instance limit.
    EAR_END_STOLEN_BY_POOL,
    EAR_REFUSED_INVALID, ///< An unknown id, a stale emitter or a number that is not finite.
    EAR_REFUSED_COOLDOWN,
    EAR_REFUSED_LIMIT,      ///< The event is at its instance limit, with `steal: none`.
    EAR_REFUSED_EMITTER,    ///< Its emitter is disabled.
    EAR_REFUSED_BUS_PAUSED, ///< A one-shot on a paused bus that drops them.
    EAR_REFUSED_POOL_FULL,
    EAR_REFUSED_LATE, ///< A timed one-shot whose end has passed.
    EAR_REFUSED_OUT_OF_MEMORY,
} ear_end_reason;

/// A word for a reason, such as "cooldown", in static storage.
EAR_API const char *ear_end_reason_text(ear_end_reason reason);

/// A sound's notifications come in this order, but that looped and marker may also follow stopping.
typedef enum ear_notification_kind {
    EAR_SOUND_STARTED, ///< Its first voice has begun, real or virtual.
    EAR_SOUND_LOOPED,  ///< At most one for each sound and update.
    EAR_SOUND_MARKER,  ///< A voice passed a cue point: at most one for each of those and update.
    EAR_SOUND_STOPPING,
    EAR_SOUND_FINISHED,
} ear_notification_kind;

typedef struct ear_notification {
    ear_notification_kind kind;
    ear_end_reason reason; ///< Stopping and finished.
    ear_sound sound;
    ear_id event;
    uint64_t tag;
    ear_id marker;         ///< The id of the cue point's label, or 0 if it has none.
    double marker_seconds; ///< Its time in its clip.
    uint32_t loop_count;   ///< Looped: how many times since the last such notification.
    uint64_t reserved[2];
} ear_notification;

/// Takes the oldest unread notification, or returns false. When too many wait, new ones are dropped and counted; those
/// of other kinds are dropped from half full on, which leaves room for EAR_SOUND_FINISHED.
EAR_API bool ear_next_notification(ear_engine *engine, ear_notification *notification);

#endif
