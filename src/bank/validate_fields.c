// What each field of each record may hold.
#include "bank/validation.h"

#include "base/memory.h"
#include "base/units.h"

#include <earshot/definitions.h>

#include <float.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef enum rule_kind {
    RULE_NUMBER,             ///< A float from `low` to `high`.
    RULE_RANGE,              ///< A bank_range within those.
    RULE_INTEGER,            ///< From `least` to `most`.
    RULE_REFERENCE,          ///< Into `table`.
    RULE_OPTIONAL_REFERENCE, ///< Or BANK_NONE.
    RULE_SPAN,               ///< Of `table`, with `least` to `most` records.
    RULE_NAME,               ///< Its id is not 0 if `least` is set.
} rule_kind;

typedef struct rule {
    const char *field;
    uint16_t offset;
    uint8_t kind, table;
    float low, high;
    uint32_t least, most;
} rule;

// clang-format off
#define RULE(type, member, ...) {.field = #member, .offset = offsetof(type, member), __VA_ARGS__}
#define NUMBER(type, member, bounds) RULE(type, member, .kind = RULE_NUMBER, bounds)
#define RANGE(type, member, bounds) RULE(type, member, .kind = RULE_RANGE, bounds)
#define INTEGER(type, member, from, to) RULE(type, member, .kind = RULE_INTEGER, .least = (from), .most = (to))
#define CHOICE(type, member, last) INTEGER(type, member, 0, last)
#define FLAG(type, member) CHOICE(type, member, 1)
#define RESERVED(type) CHOICE(type, reserved, 0)
#define REFERENCE(type, member, to) RULE(type, member, .kind = RULE_REFERENCE, .table = TABLE_##to)
#define OPTIONAL(type, member, to) RULE(type, member, .kind = RULE_OPTIONAL_REFERENCE, .table = TABLE_##to)
#define SPAN_OF(type, member, of, from, to) \
    RULE(type, member, .kind = RULE_SPAN, .table = TABLE_##of, .least = (from), .most = (to))
#define SPAN(type, member, of) SPAN_OF(type, member, of, 0, UINT32_MAX)
#define NAME(type) RULE(type, name, .kind = RULE_NAME, .least = 1)
#define OPTIONAL_NAME(type) RULE(type, name, .kind = RULE_NAME)
// clang-format on

#define BETWEEN(from, to) .low = (from), .high = (to)
#define DECIBELS BETWEEN(BANK_MIN_DB, BANK_MAX_DB)
#define CENTS BETWEEN(-BANK_MAX_CENTS, BANK_MAX_CENTS)
#define CENTS_LIMIT BETWEEN(0, BANK_MAX_CENTS)
#define SECONDS BETWEEN(0, BANK_MAX_SECONDS)
#define HZ BETWEEN(BANK_MIN_HZ, BANK_MAX_HZ)
#define ANY BETWEEN(-BANK_MAX_NUMBER, BANK_MAX_NUMBER)
#define NOT_NEGATIVE BETWEEN(0, BANK_MAX_NUMBER)
#define FINITE BETWEEN(-FLT_MAX, FLT_MAX)

static const rule settings_rules[] = {
    INTEGER(bank_settings, max_real_voices, 1, BANK_MAX_REAL_VOICES),
    INTEGER(bank_settings, max_virtual_voices, 0, BANK_MAX_VIRTUAL_VOICES),
    NUMBER(bank_settings, steal_fade, SECONDS),
    FLAG(bank_settings, limiter),
    FLAG(bank_settings, right_handed),
    RESERVED(bank_settings),
};

static const rule key_rules[] = {
    NUMBER(curve_key, x, ANY),
    NUMBER(curve_key, y, ANY),
};

static const rule name_rules[] = {{.field = "name", .kind = RULE_NAME, .least = 1}};
static const rule text_rules[] = {{.field = "text", .kind = RULE_REFERENCE, .table = TABLE_text}};

static const rule parameter_rules[] = {
    NAME(bank_parameter),
    REFERENCE(bank_parameter, unit, text),
    CHOICE(bank_parameter, source, EAR_SOURCE_ANGLE),
    NUMBER(bank_parameter, min, ANY),
    NUMBER(bank_parameter, max, ANY),
    NUMBER(bank_parameter, fallback, ANY),
    CHOICE(bank_parameter, slew_mode, EAR_SLEW_RATE),
    NUMBER(bank_parameter, slew_up, NOT_NEGATIVE),
    NUMBER(bank_parameter, slew_down, NOT_NEGATIVE),
    OPTIONAL(bank_parameter, bypass, parameters),
    RESERVED(bank_parameter),
};

static const rule switch_range_rules[] = {
    NUMBER(bank_switch_range, from, ANY),
    RESERVED(bank_switch_range),
};

static const rule switch_rules[] = {
    NAME(bank_switch),
    SPAN(bank_switch, values, labels),
    SPAN(bank_switch, ranges, switch_ranges),
    FLAG(bank_switch, open),
    OPTIONAL(bank_switch, driven_by, parameters),
    NUMBER(bank_switch, hysteresis, NOT_NEGATIVE),
    RESERVED(bank_switch),
};

static const rule attenuation_rules[] = {
    OPTIONAL_NAME(bank_attenuation),
    SPAN_OF(bank_attenuation, volume_db, keys, 1, UINT32_MAX),
    SPAN(bank_attenuation, low_pass, keys),
    SPAN(bank_attenuation, high_pass, keys),
    SPAN(bank_attenuation, spread, keys),
    NUMBER(bank_attenuation, max_distance, NOT_NEGATIVE),
    RESERVED(bank_attenuation),
};

static const rule curve_rules[] = {
    REFERENCE(bank_curve, parameter, parameters),
    CHOICE(bank_curve, target, CURVE_TARGET_COUNT - 1),
    SPAN_OF(bank_curve, keys, keys, 1, UINT32_MAX),
};

static const rule send_rules[] = {
    REFERENCE(bank_send, bus, buses),
    NUMBER(bank_send, level_db, DECIBELS),
    SPAN(bank_send, curves, curves),
    FLAG(bank_send, pre_fader),
    RESERVED(bank_send),
};

static const rule effect_rules[] = {
    NAME(bank_effect),
    CHOICE(bank_effect, type, EFFECT_TYPE_COUNT - 1),
    OPTIONAL(bank_effect, sidechain, buses),
    REFERENCE(bank_effect, first_property, properties),
    RESERVED(bank_effect),
};

static const rule property_rules[] = {
    NAME(bank_property),
    REFERENCE(bank_property, effect, effects),
};

static const rule bus_level_rules[] = {
    REFERENCE(bank_bus_level, bus, buses),
    NUMBER(bank_bus_level, db, DECIBELS),
};

static const rule bus_rules[] = {
    NAME(bank_bus),
    OPTIONAL(bank_bus, parent, buses),
    NUMBER(bank_bus, volume_db, DECIBELS),
    FLAG(bank_bus, mute),
    FLAG(bank_bus, solo),
    CHOICE(bank_bus, while_paused, EAR_PAUSED_HOLD),
    NUMBER(bank_bus, duck_attack, SECONDS),
    NUMBER(bank_bus, duck_release, SECONDS),
    CHOICE(bank_bus, duck_time, EAR_CLOCK_UNSCALED),
    RESERVED(bank_bus),
    SPAN(bank_bus, ducks, bus_levels),
    SPAN(bank_bus, curves, curves),
    SPAN(bank_bus, effects, effects),
    SPAN(bank_bus, sends, sends),
};

static const rule clip_rules[] = {
    NAME(bank_clip),
    CHOICE(bank_clip, encoding, ENCODING_COUNT - 1),
    FLAG(bank_clip, stream),
    INTEGER(bank_clip, channel_count, 1, MAX_CHANNELS),
    INTEGER(bank_clip, rate, 1, BANK_MAX_RATE),
    INTEGER(bank_clip, frame_count, 1, INT32_MAX),
    RESERVED(bank_clip),
    SPAN(bank_clip, markers, marker_frames),
    SPAN(bank_clip, markers, marker_names),
};

static const rule child_rules[] = {
    REFERENCE(bank_child, container, containers),
    NUMBER(bank_child, weight, NOT_NEGATIVE),
    RANGE(bank_child, delay_after, SECONDS),
    SPAN(bank_child, level, keys),
    // Three ranges that overlap put its four numbers in order.
    RANGE(bank_child, region[0], FINITE),
    RANGE(bank_child, region[1], FINITE),
    RANGE(bank_child, region[2], FINITE),
    NUMBER(bank_child, root, ANY),
    NUMBER(bank_child, follow_range_cents, CENTS_LIMIT),
};

static const rule container_rules[] = {
    OPTIONAL_NAME(bank_container),
    CHOICE(bank_container, kind, CONTAINER_KIND_COUNT - 1),
    CHOICE(bank_container, sets, SETS_PITCH_LIMIT * 2 - 1),
    SPAN(bank_container, children, children),
    NUMBER(bank_container, volume_db, DECIBELS),
    NUMBER(bank_container, pitch_cents, CENTS),
    RANGE(bank_container, random_volume_db, DECIBELS),
    RANGE(bank_container, random_pitch_cents, CENTS),
    RANGE(bank_container, scatter, NOT_NEGATIVE),
    NUMBER(bank_container, low_pass_hz, HZ),
    NUMBER(bank_container, high_pass_hz, HZ),
    SPAN(bank_container, curves, curves),
    FLAG(bank_container, loop),
    OPTIONAL(bank_container, attenuation, attenuations),
    SPAN_OF(bank_container, sends, sends, 0, BANK_MAX_CONTAINER_SENDS),
    NUMBER(bank_container, pan, BETWEEN(-1, 1)),
    NUMBER(bank_container, doppler, BETWEEN(0, BANK_MAX_DOPPLER)),
    NUMBER(bank_container, doppler_max_cents, CENTS_LIMIT),
    NUMBER(bank_container, pitch_limit_cents, CENTS_LIMIT),
    CHOICE(bank_container, order, ORDER_COUNT - 1),
    FLAG(bank_container, auto_advance),
    CHOICE(bank_container, on_change, CHANGE_COUNT - 1),
    NUMBER(bank_container, crossfade, SECONDS),
    CHOICE(bank_container, shape, EAR_SHAPE_S_CURVE),
};

static const rule action_rules[] = {
    CHOICE(bank_action, kind, ACTION_KIND_COUNT - 1),
    NUMBER(bank_action, chance, BETWEEN(0, 1)),
    RANGE(bank_action, delay, SECONDS),
    REFERENCE(bank_action, bus, buses),
    REFERENCE(bank_action, event, events),
    CHOICE(bank_action, scope, SCOPE_COUNT - 1),
    NUMBER(bank_action, seconds, SECONDS),
    NUMBER(bank_action, value, ANY),
    CHOICE(bank_action, shape, EAR_SHAPE_S_CURVE),
    FLAG(bank_action, hold_sound),
};

static const rule event_rules[] = {
    NAME(bank_event),
    SPAN(bank_event, actions, actions),
    INTEGER(bank_event, priority, EAR_PRIORITY_LOW, EAR_PRIORITY_CRITICAL),
    CHOICE(bank_event, steal, EAR_STEAL_NONE),
    NUMBER(bank_event, cooldown, SECONDS),
    NUMBER(bank_event, cooldown_per_emitter, SECONDS),
    FLAG(bank_event, persistent),
    CHOICE(bank_event, time, EAR_CLOCK_UNSCALED),
};

static const rule setting_rules[] = {NUMBER(bank_setting, value, ANY)};

static const rule state_rules[] = {
    NAME(bank_state),
    REFERENCE(bank_state, group, groups),
    FLAG(bank_state, offset_mode),
    NUMBER(bank_state, transition, SECONDS),
    RESERVED(bank_state),
    SPAN(bank_state, buses, bus_levels),
    SPAN(bank_state, switches, state_settings),
    SPAN(bank_state, parameters, state_settings),
    SPAN(bank_state, properties, state_settings),
};

#define RULES(table, list) [TABLE_##table] = {list, COUNT_OF(list)}

static const struct {
    const rule *rules;
    size_t count;
} table_rules[TABLE_COUNT] = {
    RULES(settings, settings_rules),
    RULES(keys, key_rules),
    RULES(labels, name_rules),
    RULES(parameters, parameter_rules),
    RULES(switch_ranges, switch_range_rules),
    RULES(switches, switch_rules),
    RULES(attenuations, attenuation_rules),
    RULES(curves, curve_rules),
    RULES(sends, send_rules),
    RULES(effects, effect_rules),
    RULES(properties, property_rules),
    RULES(bus_levels, bus_level_rules),
    RULES(buses, bus_rules),
    RULES(marker_names, text_rules),
    RULES(clips, clip_rules),
    RULES(children, child_rules),
    RULES(containers, container_rules),
    RULES(actions, action_rules),
    RULES(events, event_rules),
    RULES(groups, name_rules),
    RULES(state_settings, setting_rules),
    RULES(states, state_rules),
};

bool ear_validation_fail(const validation *self, const char *format, ...) {
    char fault[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(fault, sizeof fault, format, arguments);
    va_end(arguments);
    ear_log(self->logger, EAR_LOG_ERROR, self->place, "the bank is corrupt: %s[%" PRIu32 "]: %s",
            ear_bank_table(self->tables, self->table).name, self->record, fault);
    return false;
}

static bool check_name(validation *self, const bank_name *name, bool required) {
    if (name->text >= self->tables->text_count || name->reserved != 0)
        return ear_validation_fail(self, "its name is not in the bank's text");
    const char *text = self->tables->text + name->text;
    if (name->id == 0)
        return !required || ear_validation_fail(self, "it has no name");
    return validation_spend(self, strlen(text)) &&
           (name->id == ear_id_of(text) || ear_validation_fail(self, "its id is not that of \"%s\"", text));
}

/// `target_count` is the size of the rule's `table`.
static bool check_field(validation *self, const rule *row, const void *field, uint32_t target_count) {
    const float *number = field;
    const uint32_t *integer = field;
    const bank_span *span = field;
    switch ((rule_kind)row->kind) {
    case RULE_NUMBER:
        return (*number >= row->low && *number <= row->high) ||
               ear_validation_fail(self, "`%s` is %g, not %g to %g", row->field, *number, row->low, row->high);
    case RULE_RANGE:
        return (number[0] >= row->low && number[0] <= number[1] && number[1] <= row->high) ||
               ear_validation_fail(self, "`%s` is %g to %g, not in order within %g to %g", row->field, number[0],
                                   number[1], row->low, row->high);
    case RULE_INTEGER:
        return (*integer >= row->least && *integer <= row->most) ||
               ear_validation_fail(self, "`%s` is %" PRIu32 ", not %" PRIu32 " to %" PRIu32, row->field, *integer,
                                   row->least, row->most);
    case RULE_REFERENCE:
    case RULE_OPTIONAL_REFERENCE:
        return *integer < target_count || (*integer == BANK_NONE && row->kind == RULE_OPTIONAL_REFERENCE) ||
               ear_validation_fail(self, "`%s` refers to %" PRIu32 ", and there are %" PRIu32, row->field, *integer,
                                   target_count);
    case RULE_SPAN:
        if ((uint64_t)span->first + span->count > target_count || span->count < row->least || span->count > row->most)
            return ear_validation_fail(self, "`%s` cannot be %" PRIu32 " records from %" PRIu32, row->field,
                                       span->count, span->first);
        return validation_spend(self, span->count);
    case RULE_NAME:
        return check_name(self, field, row->least != 0);
    }
    return false;
}

bool ear_validate_fields(validation *self) {
    uint32_t counts[TABLE_COUNT];
    for (bank_table_index i = 0; i < TABLE_COUNT; i++)
        counts[i] = ear_bank_table(self->tables, i).count;
    for (self->table = 0; self->table < TABLE_COUNT; self->table++) {
        bank_table table = ear_bank_table(self->tables, self->table);
        const rule *rules = table_rules[self->table].rules;
        size_t rule_count = table_rules[self->table].count;
        for (self->record = 0; rule_count > 0 && self->record < table.count; self->record++) {
            const char *record = (const char *)table.records + (size_t)self->record * table.record_size;
            for (const rule *row = rules; row < rules + rule_count; row++)
                if (!check_field(self, row, record + row->offset, counts[row->table]))
                    return false;
        }
    }
    return true;
}
