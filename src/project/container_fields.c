#include "project/container_fields.h"

#include "base/units.h"

const char *const ear_container_keys[] = {"clip", "use", "layers", "random", "sequence", "switch", "blend", NULL};
const char *const ear_shape_keywords[] = {"equal_power", "linear", "s_curve", NULL};
static const char *const order_keywords[] = {"forward", "reverse", "ping_pong", "random", NULL};
static const char *const change_keywords[] = {"next_play", "crossfade", "restart", NULL};

#define OWN(member) AT(container_draft, member)
#define FOR(kind) .only = KIND_BIT(CONTAINER_##kind)
#define UNDER(kind) .only = CHILD_BIT(CONTAINER_##kind)

/// The first rows are in the order of the SETS_ bits.
static const field container_fields[] = {
    {"loop", FIELD_BOOLEAN, OWN(record.loop), .help = "Repeats until it is stopped. Children inherit it."},
    {"sends", FIELD_NODE, OWN(sends), .schema = "[send]", .help = "Copies to other buses. Children inherit them."},
    {"pan", FIELD_NUMBER, OWN(record.pan), .allowed = {NULL, -1, 1}, .help = "Of a 2D sound: -1 is left and 1 right."},
    {"attenuation", FIELD_NODE, OWN(attenuation), .schema = "attenuation_choice",
     .help = "Makes it 3D: a name, a mapping or default. none is 2D. Children inherit it."},
    {"doppler", FIELD_NUMBER, OWN(record.doppler), .allowed = {NULL, 0, BANK_MAX_DOPPLER}, .fallback = 1,
     .help = "Scales the Doppler shift. Children inherit it."},
    {"doppler_max_cents", FIELD_NUMBER, OWN(record.doppler_max_cents), .allowed = CENTS_LIMIT, .fallback = 1200,
     .help = "Bounds the Doppler shift. Children inherit it."},
    {"pitch_limit_cents", FIELD_NUMBER, OWN(record.pitch_limit_cents), .allowed = CENTS_LIMIT,
     .help = "Bounds the sum of all pitch but Doppler. 0 is no bound. Children inherit it."},

    {"stream", FIELD_BOOLEAN, OWN(stream), .help = "Reads its clips as they play. Children inherit it."},
    {"encoding", FIELD_KEYWORD, OWN(vorbis), .keywords = ear_encoding_keywords,
     .help = "How a built bank stores its clips. Children inherit it."},
    {"volume_db", FIELD_NUMBER, OWN(record.volume_db), .allowed = ANY_DECIBELS, .help = "Adds down the tree."},
    {"pitch_cents", FIELD_NUMBER, OWN(record.pitch_cents), .allowed = ANY_CENTS, .help = "Adds down the tree."},
    {"random_volume_db", FIELD_RANGE, OWN(record.random_volume_db), .allowed = ANY_DECIBELS,
     .help = "Added to its volume, drawn each time that it starts."},
    {"random_pitch_cents", FIELD_RANGE, OWN(record.random_pitch_cents), .allowed = ANY_CENTS,
     .help = "Added to its pitch, drawn each time that it starts."},
    {"low_pass_hz", FIELD_NUMBER, OWN(record.low_pass_hz), .allowed = ANY_HZ, .fallback = LOW_PASS_OPEN_HZ,
     .help = "The lowest down the tree wins."},
    {"high_pass_hz", FIELD_NUMBER, OWN(record.high_pass_hz), .allowed = ANY_HZ, .fallback = HIGH_PASS_OPEN_HZ,
     .help = "The highest down the tree wins."},
    {"scatter", FIELD_RANGE, OWN(record.scatter), .allowed = ANY_METRES,
     .help = "The nearest and furthest that it is moved across the ground, at random."},
    {"curves", FIELD_NODE, OWN(curves), .schema = "[curves]", .help = "Volume, pitch and filters over parameters."},

    {"clip", FIELD_TEXT, OWN(content), FOR(CLIP), .help = "Plays one audio file."},
    {"loop_frames", FIELD_NODE, OWN(loop_frames), FOR(CLIP), .schema = "pair",
     .help = "The frames that repeat, from the first up to the last, which is left out."},
    {"use", FIELD_TEXT, OWN(content), FOR(USE), .help = "Plays a named container, with these keys as its parent's."},
    {"layers", FIELD_NODE, OWN(content), FOR(LAYERS), .schema = "[container]", .help = "Plays them all together."},
    {"random", FIELD_NODE, OWN(content), FOR(RANDOM), .schema = "[container]", .help = "Plays one of them."},
    {"avoid_repeat", FIELD_INTEGER, OWN(record.avoid_repeat), FOR(RANDOM), .fallback = 1,
     .help = "How many of the latest picks are left out. If absent and a child has a weight, 0."},
    {"weight", FIELD_NUMBER, OWN(child.record.weight), UNDER(RANDOM), .allowed = {NULL, 0, 1e9}, .fallback = 1,
     .help = "In a random container: its share of the picks."},
    {"sequence", FIELD_NODE, OWN(content), FOR(SEQUENCE), .schema = "[container]", .help = "Plays them in turn."},
    {"order", FIELD_KEYWORD, OWN(record.order), FOR(SEQUENCE), .keywords = order_keywords, .help = "Of one pass."},
    {"auto_advance", FIELD_BOOLEAN, OWN(record.auto_advance), FOR(SEQUENCE), .fallback = 1,
     .help = "Plays a whole pass for one post. If false, each post plays the next child."},
    {"delay_after", FIELD_RANGE, OWN(child.record.delay_after), UNDER(SEQUENCE), .allowed = ANY_SECONDS,
     .help = "In a sequence: the gap after it."},
    {"switch", FIELD_TEXT, OWN(content), FOR(SWITCH), .help = "Plays the case for this switch's value."},
    {"cases", FIELD_NODE, OWN(cases), FOR(SWITCH), .schema = "{container}", .help = "What each value plays."},
    {"default", FIELD_NODE, OWN(fallback), FOR(SWITCH), .schema = "container", .help = "What any other value plays."},
    {"on_change", FIELD_KEYWORD, OWN(record.on_change), FOR(SWITCH), .keywords = change_keywords,
     .help = "What a playing sound does when the value changes."},
    {"crossfade", FIELD_NUMBER, OWN(record.crossfade), FOR(SWITCH), .allowed = ANY_SECONDS, .fallback = 0.15,
     .help = "The length of on_change: crossfade."},
    {"blend", FIELD_NODE, OWN(content), FOR(BLEND), .schema = "[container]",
     .help = "Plays them all, each at a level that a parameter sets."},
    {"by", FIELD_TEXT, OWN(by), FOR(BLEND), .help = "The parameter that sets the levels."},
    {"follow", FIELD_TEXT, OWN(follow), FOR(BLEND), .help = "A parameter. A child plays at its value over its root."},
    {"shape", FIELD_KEYWORD, OWN(record.shape), FOR(BLEND), .keywords = ear_shape_keywords,
     .help = "Of the fades between children."},
    {"overlap", FIELD_NUMBER, OWN(overlap), FOR(BLEND), .allowed = ZERO_TO_ONE, .fallback = 0.5,
     .help = "How much of the gap between two roots their crossfade takes."},
    {"level", FIELD_NODE, OWN(child.level), UNDER(BLEND), .schema = "curve",
     .help = "In a blend: its gain, 0 to 1, over the parameter."},
    {"region", FIELD_NODE, OWN(child.region), UNDER(BLEND), .schema = "region",
     .help = "In a blend: [A, B, C, D]. It rises from A to B and falls from C to D."},
    {"root", FIELD_NODE, OWN(child.root), UNDER(BLEND), .schema = "number",
     .help = "In a blend: the parameter's value at which it was recorded."},
    {"follow_range_cents", FIELD_NUMBER, OWN(child.record.follow_range_cents), UNDER(BLEND), .allowed = CENTS_LIMIT,
     .fallback = 1200, .help = "In a blend: the furthest that follow moves its pitch."},
};
const field_table ear_container_fields = FIELD_TABLE(container_fields);

void ear_read_container(compiler *self, const yaml_node *node, uint32_t parent, container_draft *draft) {
    static const char *const phrases[CONTAINER_KIND_COUNT] = {"a clip",
                                                              "a container with 'use'",
                                                              "a container of layers",
                                                              "a random container",
                                                              "a sequence",
                                                              "a switch container",
                                                              "a blend"};
    const field_table *table = &ear_container_fields;
    bank_container *record = &draft->record;
    uint64_t given =
        ear_fields_read(self->reader, node, phrases[record->kind], table, KIND_BIT(record->kind) | parent, draft);
    record->sets = (uint32_t)given & (SETS_PITCH_LIMIT * 2 - 1);
    record->low_pass_hz = clamp_float(record->low_pass_hz, HIGH_PASS_OPEN_HZ, LOW_PASS_OPEN_HZ);
    record->high_pass_hz = clamp_float(record->high_pass_hz, HIGH_PASS_OPEN_HZ, LOW_PASS_OPEN_HZ);
    draft->storage.stream = (uint8_t)(ear_field_given(table, given, "stream") + draft->stream);
    draft->storage.vorbis = (uint8_t)(ear_field_given(table, given, "encoding") + draft->vorbis);
    draft->avoid_repeat_given = ear_field_given(table, given, "avoid_repeat");
    draft->child.weighted = ear_field_given(table, given, "weight");
}
