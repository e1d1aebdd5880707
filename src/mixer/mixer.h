// The mixer, as control sees it. It knows voices, gates, faders and buses, and no event or parameter.
//
// ear_mixer_mix() runs on the audio thread. Every other function is control's, called under the engine's lock. Those
// change control's copy of the latest state; ear_mixer_commit() publishes all changes at once, and the mixer adopts
// them whole at the start of its next call, which is the frame that "now" means below. What control reads back is as
// of the last mix. Only ear_mixer_create() and ear_mixer_set_graph() allocate.
#pragma once

#include "base/clip.h"
#include "base/effect_types.h"
#include "base/units.h"

typedef struct mixer mixer;

/// Indexes from 1 to the capacity; 0 is none. An index is given out again only after it is released.
typedef uint32_t voice_id, gate_id, fader_id;

enum { MAX_VOICE_SENDS = 4 };

typedef struct mixer_config {
    ear_allocator allocator;
    ear_logger logger;
    uint32_t sample_rate, channel_count;
    uint32_t capacity; ///< Of voices, of gates and of faders. Any number of the voices may be real.
    uint32_t max_streams;
    ear_simd simd;
    bool offline; ///< There is no stream thread: the caller uses ear_mixer_fill_streams().
} mixer_config;

/// Returns EAR_UNSUPPORTED if the CPU or the build lacks `simd`.
ear_result ear_mixer_create(const mixer_config *config, mixer **created);
void ear_mixer_destroy(mixer *self);

/// Writes interleaved frames. How the frames are split into calls changes the samples by less than -100 dBFS.
void ear_mixer_mix(mixer *self, float *samples, uint32_t frame_count);

/// Gains, pitches, cutoffs and effect properties that changed reach their targets `glide_seconds` from now, and
/// glides that were under way go on undisturbed. Returns the commit's number, counting from 1.
uint64_t ear_mixer_commit(mixer *self, float glide_seconds);

/// The frame on which the commits before the last took effect, even if that mix was still under way. False if the last
/// joined them instead.
bool ear_mixer_earlier_commits_frame(const mixer *self, uint64_t *frame);

/// Reads ahead for every stream, those of the last commit too. Needs no lock; for the thread that mixes offline.
void ear_mixer_fill_streams(mixer *self);

/// Frames mixed so far. Needs no lock.
uint64_t ear_mixer_clock(const mixer *self);

typedef struct mixer_status {
    uint64_t adopted_commit; ///< The newest commit that took effect.
    uint64_t stream_underruns;
    uint32_t mixed_voices; ///< How many the last call really rendered.
    uint32_t streams;
    uint32_t latency_frames; ///< The limiter's look-ahead, or 0 without it.
    ear_simd simd;
} mixer_status;

mixer_status ear_mixer_status(const mixer *self);

// Gates: the start of a delayed play, and every join in a sequence.
//
// A gate opens `gap_seconds` after the last thing that holds it lets go, or after now if nothing does. With no gap
// after a voice that runs out, that is on a fractional frame, and is told a few frames early. Otherwise it is on the
// nearest whole frame, and the next gap makes up the difference. Voices hold a gate until they end, other gates until
// they open, and control while `held` is set (letting go has no time of its own, unless it is the last to do so and the
// others have already ended: then the gap counts from now). Holding a gate whose gap has already begun does nothing.
//
// A gapless join that falls within a voice's fade into a pause still happens, even at speed 0 and to a paused voice,
// which then finishes the fade: the pause would otherwise cut the sound there.

typedef struct gate_start {
    double gap_seconds;
    bool timed; ///< The gap is from now until `frame` of the clock instead. If that is past, the gate opened then.
    double frame;
    gate_id after; ///< It is held until this one opens. Any number of gates may name the same one.
} gate_start;

typedef struct gate_state {
    float speed; ///< How fast the gap passes: the time scale, or 0 while paused. At 0 the gate never opens.
    bool held;
    gate_id holds; ///< Set at most once.
} gate_state;

/// Returns 0 if none is left. The state starts as {.speed = 1}.
gate_id ear_gate_create(mixer *self, const gate_start *start);
gate_state *ear_gate_edit(mixer *self, gate_id id);
bool ear_gate_is_open(const mixer *self, gate_id id);

/// What is left of the gap, in seconds at speed 1: all of it while the gate is held, and 0 once it is open.
double ear_gate_seconds_left(const mixer *self, gate_id id);

/// Lets go of the gate that it holds. Control first stops any voice that still waits for it; voices, gates and faders
/// that name it may outlive it.
void ear_gate_release(mixer *self, gate_id id);

// Faders: a fade that several voices share, later ones too. Its gain is shape_gain(shape, position) times its parent's.

typedef struct fader_state {
    fader_id parent;
    ear_shape shape;
    float target; ///< The position moves there in a straight line,
    float speed;  ///< by this much a second.
} fader_state;

/// It stays at `position` until the gate `after`, if any, opens. Returns 0 if none is left.
fader_id ear_fader_create(mixer *self, float position, gate_id after, const fader_state *state);
fader_state *ear_fader_edit(mixer *self, fader_id id);
float ear_fader_position(const mixer *self, fader_id id);

/// Control releases a fader only when no unreleased voice or fader names it.
void ear_fader_release(mixer *self, fader_id id);

// Voices.

typedef struct voice_start {
    const clip *clip;
    void *owner;                   ///< Comes back in voice_news.
    uint32_t loop_start, loop_end; ///< Frames, the end excluded. It does not loop if `loop_end` is 0.
    double offset_frames;          ///< Where it starts; a loop wraps round. At unity step it is rounded, as a seek is.
    uint32_t bus;
    uint32_t send_count, send_buses[MAX_VOICE_SENDS];
    /// It starts when this gate opens, seamlessly with the voices that held it; or now, if there is none or it is
    /// already open.
    gate_id after;
    gate_id holds;
    bool catch_up; ///< If `after` opened before now, it starts that much further in, at its pitch.
    /// A clip with over two channels keeps them, at gains[0][0]. Set only if the output has as many. Otherwise such a
    /// clip is mixed down to two.
    bool keeps_channels;
} voice_start;

typedef enum voice_mode {
    VOICE_REAL,
    VOICE_VIRTUAL, ///< Not mixed, but it keeps its place, and it ends and loops on time.
    VOICE_PAUSED,  ///< Not mixed, and it holds its place. One that has not begun does not begin.
} voice_mode;

/// A voice has the latest of these from its first sample; after that, it glides.
typedef struct voice_target {
    uint64_t step;                   ///< Clip frames per output frame, in 32.32 fixed point.
    float low_pass_hz, high_pass_hz; ///< Bypassed at LOW_PASS_OPEN_HZ and HIGH_PASS_OPEN_HZ.
    voice_mode mode;
    float mode_fade_seconds; ///< For leaving and returning to VOICE_REAL. Any voice runs on this long when it pauses.
    fader_id fader;          ///< A change takes effect at once, so the new one should start at the old one's gain.
    float send_gains[MAX_VOICE_SENDS]; ///< Each send carries the voice as heard, times this.
    /// [output channel][clip channel]. Control sets these, the cutoffs and the sends only while the mode is real, and a
    /// voice that returns from silence takes them at once.
    float gains[MAX_CHANNELS][2];
} voice_target;

/// Returns 0 if none is left. Control fills in the target, which starts undefined, before the next commit.
voice_id ear_voice_create(mixer *self, const voice_start *start);

/// The voice's latest target, to change. The pointer is good until the next commit.
voice_target *ear_voice_edit(mixer *self, voice_id id);

/// Moves it, without a click, if it has begun or has no gate to wait for. A loop wraps; a one-shot past its end ends.
void ear_voice_seek(mixer *self, voice_id id, double frame);

/// Fades it out, linearly and over at least the shortest fade, and ends it. A later stop can only bring the end closer.
/// One that has not begun never does, and a paused one ends as soon as it is silent; a virtual one ends on time. One
/// that the mixer has never adopted ends without the mixer's help: before this returns if it was never committed, and
/// by the next commit otherwise.
void ear_voice_stop(mixer *self, voice_id id, float fade_seconds);

typedef struct voice_place {
    double frame;        ///< In the clip. It shows a start offset or a seek at once, before the mixer adopts it.
    uint64_t loop_count; ///< How many times it has wrapped round by playing.
    bool begun;
} voice_place;

voice_place ear_voice_place(const mixer *self, voice_id id);

/// A voice has begun, looped, passed a marker or ended since it was last in the news.
typedef struct voice_news {
    void *owner;
    bool ended;
} voice_news;

bool ear_mixer_has_news(const mixer *self);

/// Takes the next piece of news, if any. An end is told exactly once.
bool ear_mixer_next_news(mixer *self, voice_news *news);

/// Call once the news has told of its end. From then on the mixer and the streams do not touch its clip.
void ear_voice_release(mixer *self, voice_id id);

// Buses: voices, children and sends in -> effects -> filters -> level -> parent. Bus 0 is the master.

typedef struct graph_effect {
    ear_id key; ///< An effect with the same key and type in the graph before keeps its state, and so its tail.
    effect_type type;
    bool has_sidechain;
    uint32_t sidechain; ///< A bus, heard after its level.
    const float *properties;
} graph_effect;

typedef struct graph_bus {
    uint32_t parent;
    uint32_t first_effect, effect_count;
    uint32_t first_send, send_count;
} graph_bus;

typedef struct mixer_graph {
    const graph_bus *buses; ///< A bus keeps its index in every later graph, so the count never falls.
    const uint32_t *order;  ///< Every bus, each before those that it feeds by any path. The master is last.
    const graph_effect *effects;
    const uint32_t *send_targets; ///< A bus for each send.
    uint32_t bus_count, effect_count, send_count;
    bool limiter;
} mixer_graph;

/// Copies the graph, which takes over at the next commit with no dropout. Control then sets every bus and send before
/// that commit. On failure the graph before stays.
ear_result ear_mixer_set_graph(mixer *self, const mixer_graph *plan);

/// A bus that is idle, with no input and no tail, takes new values at once instead of gliding.
typedef struct bus_target {
    float gain;
    float low_pass_hz, high_pass_hz;
} bus_target;

void ear_mixer_set_bus(mixer *self, uint32_t bus, const bus_target *target);

/// A send takes its bus's signal after the filters and before the level, times `gain`.
void ear_mixer_set_send(mixer *self, uint32_t send, float gain);
void ear_mixer_set_effect(mixer *self, uint32_t index, uint32_t property, float value);

/// Linear levels after the bus's level, over the last 50 to 100 ms: the loudest channel's peak and RMS.
typedef struct bus_meter {
    float peak, rms;
} bus_meter;

bus_meter ear_mixer_meter(const mixer *self, uint32_t bus);
