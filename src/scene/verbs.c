#include "scene/verbs.h"

#include <float.h>

static const char *const priorities[] = {"", "low", "medium", "high", "critical", NULL};
static const char *const positions_modes[] = {"synchronized", "decorrelated", "nearest", NULL};
static const char *const timings[] = {"", "play", "skip_ahead", NULL};
static const char *const shapes[] = {"equal_power", "linear", "s_curve", NULL};
static const char *const disable_modes[] = {"keep", "stop", "pause", NULL};
static const char *const pause_policies[] = {"drop_one_shots", "hold", NULL};
static const char *const clocks[] = {"scaled", "unscaled", NULL};

// clang-format off
#define IN(member) AT(scene_call, member)
#define KEYS(...) (const verb_key[]){__VA_ARGS__, {0}}
#define OR(value) .optional = true, .fallback = (value)
#define OPTIONAL .optional = true
#define REQUIRED .optional = false
#define EITHER(a, b) (1u << EAR_KIND_##a | 1u << EAR_KIND_##b)

#define NAMED(key, kind)            {key, KEY_ID, IN(call.id), .variant = 1u << EAR_KIND_##kind}
#define SOUND(key)                  {key, KEY_HANDLE, IN(call.sound), .variant = EAR_SCOPE_SOUND}
#define EMITTER(key)                {key, KEY_HANDLE, IN(call.emitter), .variant = EAR_SCOPE_EMITTER}
#define LISTENER                    {"listener", KEY_LISTENER, IN(call.index)}
#define BUS                         NAMED("bus", BUS)
#define ALL(key)                    {key, KEY_ALL, REQUIRED}
#define SCOPE                       {"scope", KEY_SCOPE, IN(call.scope), OPTIONAL}
#define INDEX                       {"index", KEY_INTEGER, IN(call.index), .allowed = {NULL, 0, EAR_MAX_POSITIONS - 1}}
#define FLAG(key)                   {key, KEY_BOOLEAN, IN(call.flag)}
#define TRIGGER(key)                {key, KEY_TRIGGER, REQUIRED}
#define VELOCITY                    {"velocity", KEY_VELOCITY, IN(call.vectors[0]), .allowed.unit = "m/s"}
#define VALUE                       {"value", KEY_VALUE, IN(call.numbers[0])}
#define VOLUME(key)                 {key, KEY_NUMBER, IN(call.numbers[0]), .allowed.unit = "dB"}
#define PITCH                       {"pitch_cents", KEY_NUMBER, IN(call.numbers[0]), .allowed.unit = "cents"}
#define NUMBER(key, at, need)       {key, KEY_NUMBER, IN(call.numbers[at]), need}
#define SECONDS(key, at, need)      {key, KEY_SECONDS, IN(call.numbers[at]), need}
#define VECTOR(key, at, need)       {key, KEY_VECTOR, IN(call.vectors[at]), .allowed.unit = "m", need}
#define KEYWORD(key, words, need)   {key, KEY_KEYWORD, IN(call.index), .keywords = (words), need}
#define STOP_FADE                   SECONDS("fade", 0, OR(0.1))
#define ORIENTATION                 VECTOR("forward", 0, OPTIONAL), VECTOR("up", 1, OPTIONAL)

#define POST                                                                                                     \
    NAMED("post", EVENT),                                                                                        \
    {"as", KEY_HANDLE, IN(call.sound), .variant = EAR_SCOPE_SOUND, OPTIONAL},                                    \
    {"from", KEY_HANDLE, IN(post.emitter), .variant = EAR_SCOPE_EMITTER, OPTIONAL},                              \
    {"point", KEY_ID, IN(post.point), OPTIONAL},                                                                 \
    {"offset", KEY_PLACE, IN(post.position), .allowed.unit = "m", .variant = EAR_PLACE_OFFSET, OPTIONAL},        \
    {"position", KEY_PLACE, IN(post.position), .allowed.unit = "m", .variant = EAR_PLACE_POSITION, OPTIONAL},    \
    {"positions", KEY_POSITIONS, IN(post.position_count), .allowed.unit = "m", OPTIONAL},                        \
    {"mode", KEY_KEYWORD, IN(post.positions_mode), .keywords = positions_modes, OPTIONAL},                       \
    {"values", KEY_VALUES, IN(post.value_count), OPTIONAL},                                                      \
    {"volume_db", KEY_NUMBER, IN(post.volume_db), .allowed.unit = "dB", OPTIONAL},                               \
    {"pitch_cents", KEY_NUMBER, IN(post.pitch_cents), .allowed.unit = "cents", OPTIONAL},                        \
    {"priority", KEY_KEYWORD, IN(post.priority), .keywords = priorities, OPTIONAL},                              \
    {"seed", KEY_SEED, IN(post.seed), OPTIONAL},                                                                 \
    {"bus", KEY_ID, IN(post.bus), .variant = 1u << EAR_KIND_BUS, OPTIONAL},                                      \
    {"start", KEY_NUMBER, IN(post.start_time), .allowed.unit = "s", OPTIONAL},                                   \
    {"start_offset", KEY_NUMBER, IN(post.start_offset), .allowed.unit = "s", OPTIONAL},                          \
    {"when_late", KEY_KEYWORD, IN(post.timing), .keywords = timings, OPTIONAL}

#define FORM(call, ...)     {.kind = EAR_CALL_##call, .keys = KEYS(__VA_ARGS__)}
#define HOLDING(call, ...)  {.kind = EAR_CALL_##call, .keys = KEYS(__VA_ARGS__), .flag = true}
#define PART(call, ...)     {.kind = EAR_CALL_##call, .keys = KEYS(__VA_ARGS__), .combines = true}

const verb_form ear_verb_forms[] = {
    FORM(CROSSFADE, POST, {"crossfade_from", KEY_FADING, IN(call.scope)}, SECONDS("over", 0, OR(1)),
         KEYWORD("shape", shapes, OPTIONAL)),
    FORM(POST, POST),

    FORM(STOP_ALL, ALL("stop"), STOP_FADE),
    FORM(POSITION_STOP, SOUND("stop"), INDEX, STOP_FADE),
    FORM(SOUND_STOP, SOUND("stop"), STOP_FADE),
    HOLDING(SET_ALL_PAUSED, ALL("pause")),
    HOLDING(POSITION_SET_PAUSED, SOUND("pause"), INDEX),
    HOLDING(SOUND_SET_PAUSED, SOUND("pause")),
    FORM(SET_ALL_PAUSED, ALL("resume")),
    FORM(POSITION_SET_PAUSED, SOUND("resume"), INDEX),
    FORM(SOUND_SET_PAUSED, SOUND("resume")),
    FORM(SOUND_SEEK, SOUND("seek"), SECONDS("to", 0, REQUIRED)),

    PART(POSITION_SET_VOLUME, SOUND("sound"), VOLUME("volume_db"), INDEX),
    PART(POSITION_SET_PITCH, SOUND("sound"), PITCH, INDEX),
    PART(POSITION_MOVE, SOUND("sound"), VECTOR("position", 0, REQUIRED), INDEX),
    PART(SOUND_SET_VOLUME, SOUND("sound"), VOLUME("volume_db")),
    PART(SOUND_SET_PITCH, SOUND("sound"), PITCH),
    PART(SOUND_SET_OFFSET, SOUND("sound"), VECTOR("offset", 0, REQUIRED)),
    PART(SOUND_SET_POSITION, SOUND("sound"), VECTOR("position", 0, REQUIRED)),
    PART(SOUND_SET_ATTENUATION, SOUND("sound"), NAMED("attenuation", ATTENUATION)),

    FORM(SEQUENCE_SET_CURSOR, {"cursor", KEY_ID, IN(call.id), .variant = EITHER(CONTAINER, EVENT)},
         {"step", KEY_INTEGER, IN(call.index)},
         {"from", KEY_HANDLE, IN(call.emitter), .variant = EAR_SCOPE_EMITTER, OPTIONAL}),

    FORM(PARAMETER_RAMP, NAMED("set", PARAMETER), VALUE, SECONDS("over", 1, REQUIRED), SCOPE),
    FORM(PARAMETER_SET, NAMED("set", PARAMETER), VALUE, SCOPE),
    FORM(PARAMETER_SNAP_ALL, ALL("snap"), SCOPE),
    FORM(PARAMETER_SNAP, NAMED("snap", PARAMETER), SCOPE),
    FORM(PARAMETER_SET_SLEW, NAMED("slew", PARAMETER), SCOPE,
         {"ease", KEY_SLEW, IN(call.numbers), .allowed = {"s", 0, FLT_MAX}, .variant = EAR_SLEW_EASE, OPTIONAL},
         {"rate", KEY_SLEW, IN(call.numbers), .allowed = {NULL, 0, FLT_MAX}, .variant = EAR_SLEW_RATE, OPTIONAL}),
    FORM(SWITCH_SET, NAMED("switch", SWITCH), {"value", KEY_ID, IN(call.value)}, SCOPE),
    FORM(PARAMETER_CLEAR, {"clear", KEY_ID, IN(call.id), .variant = EITHER(PARAMETER, SWITCH)}, SCOPE),
    FORM(SWITCH_CLEAR, NAMED("clear", SWITCH), SCOPE),

    FORM(STATE_SET, NAMED("state", STATE), SECONDS("over", 0, OR(EAR_STATE_TRANSITION))),
    FORM(STATE_CLEAR, NAMED("clear_state", STATE_GROUP), SECONDS("over", 0, OR(0.5))),

    PART(BUS_SET_VOLUME, BUS, VOLUME("volume_db"), SECONDS("over", 1, OPTIONAL)),
    PART(BUS_SET_PLAYER_VOLUME, BUS, VOLUME("player_volume_db")),
    PART(BUS_SET_MULTIPLIER, BUS, NUMBER("multiplier", 0, REQUIRED)),
    PART(BUS_SET_MUTE, BUS, FLAG("mute")),
    PART(BUS_SET_SOLO, BUS, FLAG("solo")),
    PART(BUS_SET_PAUSE_POLICY, BUS, KEYWORD("while_paused", pause_policies, REQUIRED)),
    PART(BUS_SET_PAUSED, BUS, FLAG("paused")),
    PART(BUS_SET_MAX_REAL_VOICES, BUS, {"max_real_voices", KEY_INTEGER, IN(call.index)}),
    PART(BUS_SET_DUCK_CLOCK, BUS, KEYWORD("duck_time", clocks, REQUIRED)),
    FORM(EFFECT_SET, NAMED("effect", EFFECT_PROPERTY), VALUE, SECONDS("over", 1, OPTIONAL)),
    FORM(BUS_TRIGGER_DUCKS, NAMED("duck", BUS), SECONDS("hold", 0, OPTIONAL)),
    FORM(BUS_DUCK, NAMED("apply_duck", BUS), VOLUME("db"), SECONDS("attack", 1, OR(0.05)),
         SECONDS("hold", 2, OPTIONAL), SECONDS("release", 3, OR(0.2))),

    FORM(EMITTER_CREATE, EMITTER("create"), VECTOR("position", 0, OPTIONAL),
         {"seed", KEY_SEED, IN(call.value), OPTIONAL}),
    PART(EMITTER_SET_POSITION, EMITTER("emitter"), VECTOR("position", 0, REQUIRED), SECONDS("over", 0, OPTIONAL)),
    PART(EMITTER_SET_ORIENTATION, EMITTER("emitter"), ORIENTATION),
    PART(EMITTER_SET_SCALE, EMITTER("emitter"), {"scale", KEY_SCALE, IN(call.vectors[0])}),
    PART(EMITTER_SET_POINT, EMITTER("emitter"), {"points", KEY_POINTS, IN(call.vectors[0]), .allowed.unit = "m"}),
    PART(EMITTER_SET_VELOCITY, EMITTER("emitter"), VELOCITY),
    PART(EMITTER_TELEPORT, EMITTER("emitter"), TRIGGER("teleport")),
    PART(EMITTER_SET_VOLUME, EMITTER("emitter"), VOLUME("volume_db")),
    PART(EMITTER_SET_PITCH, EMITTER("emitter"), PITCH),
    PART(EMITTER_SET_SEED, EMITTER("emitter"), {"seed", KEY_SEED, IN(call.value)}),
    PART(EMITTER_SET_DISABLE_MODE, EMITTER("emitter"), KEYWORD("when_disabled", disable_modes, OPTIONAL),
         SECONDS("stop_fade", 0, OPTIONAL)),
    PART(EMITTER_SET_ENABLED, EMITTER("emitter"), FLAG("enabled")),
    PART(EMITTER_DESTROY, EMITTER("emitter"), TRIGGER("destroy")),

    FORM(SET_LISTENER_COUNT, {"listener_count", KEY_INTEGER, IN(call.index), .allowed = {NULL, 0, EAR_MAX_LISTENERS}}),
    PART(LISTENER_SET_POSITION, LISTENER, VECTOR("position", 0, REQUIRED), SECONDS("over", 0, OPTIONAL)),
    PART(LISTENER_SET_ORIENTATION, LISTENER, ORIENTATION),
    PART(LISTENER_SET_VELOCITY, LISTENER, VELOCITY),
    PART(LISTENER_TELEPORT, LISTENER, TRIGGER("teleport")),
    PART(LISTENER_SET_MIX, LISTENER, NUMBER("weight", 0, OPTIONAL), NUMBER("width", 1, OPTIONAL)),

    FORM(SET_TIME_SCALE, {"time_scale", KEY_NUMBER, IN(call.numbers[0]), .allowed = {NULL, 0, FLT_MAX}}),
    FORM(UPDATE, SECONDS("update", 0, REQUIRED)),
    FORM(RELOAD, {"reload", KEY_PROJECT, IN(call.index)}),
    {0},
};
// clang-format on
