// Banks whose checksums are right and whose records are wrong.
#include "bank/fixture.h"
#include "bank/validate.h"
#include "base/memory.h"
#include "base/units.h"
#include "fuzz/play_bank.h"
#include "support/check.h"

#include <stdlib.h>

static bank_bytes original, changed;
static ear_bank *bank;
static const bank_tables *tables;

static int open_original(void **state) {
    (void)state;
    original = bank_bytes_of_file(VERSION1_FOLDER "/everything.bank");
    bank_bytes_append(&changed, original.bytes, original.size);
    if (ear_bank_open_memory(original.bytes, original.size, free, original.bytes, NULL, &bank) != EAR_OK)
        return -1;
    tables = ear_bank_tables(bank);
    return 0;
}

static int close_original(void **state) {
    (void)state;
    ear_bank_close(bank);
    free(changed.bytes);
    return 0;
}

/// Makes `changed` the original, but for one field.
static void change(const void *field, const void *value, size_t size) {
    memcpy(changed.bytes, original.bytes, original.size);
    memcpy(changed.bytes + ((const unsigned char *)field - original.bytes), value, size);
}

static void check_refused(const char *cause, int line) {
    bank_bytes_seal(changed);
    ear_bank *opened;
    fixture_message[0] = 0;
    ear_result result = ear_bank_open_memory(changed.bytes, changed.size, NULL, NULL, &fixture_options, &opened);
    if (result != EAR_BAD_DATA || !strstr(fixture_message, cause))
        fail_msg("line %d: wanted \"%s\", and the log says \"%s\"", line, cause, fixture_message);
}

#define assert_refused(field, value, cause)                 \
    do {                                                    \
        const __typeof__(field) replacement = value;        \
        change(&(field), &replacement, sizeof replacement); \
        check_refused(cause, __LINE__);                     \
    } while (0)

/// The first record of a table for which `condition` holds of `it`.
#define FIRST(table, condition)                                        \
    __extension__({                                                    \
        __auto_type it = tables->table;                                \
        while (!(condition))                                           \
            assert_true(++it < tables->table + tables->table##_count); \
        it;                                                            \
    })

TEST(a_field_out_of_its_range_is_refused_by_name) {
    assert_refused(tables->settings->max_real_voices, 0, "settings[0]: `max_real_voices` is 0");
    assert_refused(tables->containers[2].volume_db, NAN, "containers[2]: `volume_db` is nan");
    assert_refused(tables->containers->pan, 1.5f, "`pan` is 1.5, not -1 to 1");
    assert_refused(tables->containers->kind, CONTAINER_KIND_COUNT, "`kind`");
    assert_refused(tables->containers->random_pitch_cents.low, 5000, "not in order");
    assert_refused(tables->children->region[2], -INFINITY, "`region[1]`");
    assert_refused(tables->events->priority, 0, "`priority`");
    assert_refused(tables->events->actions.first, UINT32_MAX, "`actions`");
    assert_refused(tables->actions->bus, BANK_NONE, "`bus` refers to");
    assert_refused(tables->attenuations->volume_db.count, 0, "`volume_db`");
    assert_refused(tables->clips->channel_count, 9, "`channel_count`");
    assert_refused(tables->marker_names[0], tables->text_count, "marker_names[0]");
    assert_refused(tables->properties->value, 1e6f, "`cutoff_hz` is 1e+06");
}

TEST(names_match_their_ids_and_are_unique_in_their_kind) {
    assert_refused(tables->events->name.id, 5, "its id is not that of");
    assert_refused(tables->events->name.id, 0, "it has no name");
    assert_refused(tables->events->name.text, tables->text_count, "not in the bank's text");
    assert_refused(tables->events[1].name, tables->events[0].name, "is defined twice");
    assert_refused(tables->switches->name, tables->parameters->name, "is defined twice");
    assert_refused(tables->text[tables->text_count - 1], 'x', "zero byte");
    assert_refused(tables->buses->name, tables->events->name, "not the master");
    const bank_attenuation *standard = FIRST(attenuations, it->name.id == ear_id_of("default"));
    assert_refused(standard->name, tables->events->name, "no default attenuation");
}

TEST(buses_cannot_feed_themselves_or_lose_their_effects) {
    assert_refused(tables->buses[1].parent, 1, "every bus that it feeds");
    assert_refused(tables->buses[1].parent, BANK_NONE, "every bus that it feeds");
    const bank_bus *sender = FIRST(buses, it->sends.count > 0), *shaped = FIRST(buses, it->effects.count > 1);
    assert_refused(tables->sends[sender->sends.first].bus, sender - tables->buses, "every bus that it feeds");
    assert_refused(tables->effects[shaped->effects.first].sidechain, 0, "every bus that it feeds");
    assert_refused(shaped->effects.count, 1, "effect");
    assert_refused(tables->effects[1].first_property, 0, "its properties are out of place");
    assert_refused(tables->properties->effect, 1, "its properties are out of place");
    const bank_bus *curved = FIRST(buses, it->curves.count > 0);
    assert_refused(tables->curves[curved->curves.first].target, CURVE_PITCH_CENTS, "a curve of the wrong kind");
}

TEST(containers_cannot_hold_themselves_or_reach_outside_their_clips) {
    const bank_container *use = FIRST(containers, it->kind == CONTAINER_USE);
    assert_refused(tables->children[use->children.first].container, use - tables->containers, "after its children");
    assert_refused(use->children.count, 0, "exactly one child");
    const bank_container *leaf = FIRST(containers, it->kind == CONTAINER_CLIP);
    assert_refused(leaf->clip, tables->clips_count, "no such clip");
    assert_refused(leaf->loop_end, tables->clips[leaf->clip].frame_count + 1, "outside its clip");
    assert_refused(leaf->loop_start, leaf->loop_end, "empty");
    const bank_container *random = FIRST(containers, it->kind == CONTAINER_RANDOM);
    assert_refused(random->avoid_repeat, random->children.count, "no child to pick");
    const bank_container *chooser = FIRST(containers, it->kind == CONTAINER_SWITCH);
    assert_refused(chooser->switch_index, BANK_NONE, "no such switch");
    const bank_container *blend = FIRST(containers, it->kind == CONTAINER_BLEND);
    assert_refused(blend->follow, tables->parameters_count, "no such parameter");
}

TEST(what_must_be_in_order_or_exist_is_checked) {
    assert_refused(tables->keys[tables->curves->keys.first].x, 1e9f, "keys are out of order");
    assert_refused(tables->keys[tables->attenuations->volume_db.first].y, 500, "goes out of range");
    assert_refused(tables->switch_ranges->from, 1e9f, "ranges are out of order");
    assert_refused(tables->parameters->fallback, 1e9f, "default is outside");
    assert_refused(tables->marker_frames[0], 1 << 30, "past its end");
    const bank_action *play = FIRST(actions, it->kind == 0);
    assert_refused(play->target, BANK_NONE, "target does not exist");
    const bank_state *dive = FIRST(states, it->properties.count > 0);
    assert_refused(tables->state_settings[dive->switches.first].target, tables->switches_count, "does not exist");
    assert_refused(tables->state_settings[dive->properties.first].value, 99, "`gain_db` is 99");
    const bank_table_place *places = (const void *)(original.bytes + sizeof(bank_header));
    assert_refused(places[TABLE_events].count, UINT32_MAX, "table of events is out of place");
    assert_refused(places[TABLE_events].record_size, 8, "table of events is out of place");
}

/// Validates `levels` containers of one kind, each with `width` uses of the one before.
static ear_result validate_tower(bank_container_kind kind, uint32_t levels, uint32_t width) {
    bank_container *containers = calloc(levels, sizeof *containers);
    bank_child *children = calloc((size_t)levels * width, sizeof *children);
    for (uint32_t level = 0; level < levels; level++) {
        containers[level] = (bank_container){.kind = kind,
                                             .children = {level * width, level > 0 ? width : 0},
                                             .low_pass_hz = LOW_PASS_OPEN_HZ,
                                             .high_pass_hz = HIGH_PASS_OPEN_HZ};
        for (uint32_t i = 0; level > 0 && i < width; i++)
            children[level * width + i].container = level - 1;
    }
    bank_tables tower = fixture_tables();
    tower.containers = containers;
    tower.containers_count = levels;
    tower.children = children;
    tower.children_count = levels * width;
    ear_result result = ear_bank_validate(&tower, &fixture_options.allocator, &fixture_options.logger, NULL);
    free(containers);
    free(children);
    return result;
}

TEST(nesting_and_expansion_stop_exactly_at_their_limits) {
    assert_int_equal(validate_tower(CONTAINER_LAYERS, BANK_MAX_DEPTH, 1), EAR_OK);
    assert_int_equal(validate_tower(CONTAINER_LAYERS, BANK_MAX_DEPTH + 1, 1), EAR_BAD_DATA);
    assert_non_null(strstr(fixture_message, "nested too deeply"));
    assert_int_equal(validate_tower(CONTAINER_LAYERS, 2, BANK_MAX_PLAY_NODES - 1), EAR_OK);
    assert_int_equal(validate_tower(CONTAINER_LAYERS, 2, BANK_MAX_PLAY_NODES), EAR_BAD_DATA);
    assert_non_null(strstr(fixture_message, "at once"));
    assert_int_equal(validate_tower(CONTAINER_SEQUENCE, 16, 2), EAR_OK);
    assert_int_equal(validate_tower(CONTAINER_SEQUENCE, 17, 2), EAR_BAD_DATA);
    assert_non_null(strstr(fixture_message, "expands"));
}

TEST(shared_data_cannot_make_checking_quadratic) {
    enum { COUNT = 20000 };
    static curve_key keys[COUNT];
    static bank_child children[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        children[i].level = (bank_span){0, COUNT};
    bank_tables shared = fixture_tables();
    shared.keys = keys;
    shared.children = children;
    shared.keys_count = shared.children_count = COUNT;
    shared.containers = &(bank_container){0};
    shared.containers_count = 1;
    assert_int_equal(ear_bank_validate(&shared, &fixture_options.allocator, &fixture_options.logger, NULL),
                     EAR_BAD_DATA);
    assert_non_null(strstr(fixture_message, "share their data"));
}

#define EACH(type, table) \
    for (type *it = bank_bytes_table(changed, TABLE_##table), *end = it + tables->table##_count; it < end; it++)

/// Puts one family of numbers at an end of its range, in every record at once.
static void push_to_extreme(int family, bool high) {
    float db = high ? BANK_MAX_DB : BANK_MIN_DB, cents = high ? BANK_MAX_CENTS : -BANK_MAX_CENTS;
    float seconds = high ? BANK_MAX_SECONDS : 1e-38f, number = high ? BANK_MAX_NUMBER : 1e-38f;
    EACH(bank_container, containers) {
        it->volume_db = family == 0 ? db : it->volume_db;
        it->random_volume_db = family == 0 ? (bank_range){db, db} : it->random_volume_db;
        it->pitch_cents = family == 1 ? cents : it->pitch_cents;
        it->low_pass_hz = family == 1 ? BANK_MIN_HZ : it->low_pass_hz;
        it->high_pass_hz = family == 1 ? BANK_MAX_HZ : it->high_pass_hz;
        it->crossfade = family == 2 ? seconds : it->crossfade;
        it->scatter = family == 3 ? (bank_range){number, number} : it->scatter;
    }
    if (family == 0) {
        EACH(bank_bus, buses) it->volume_db = db;
        EACH(bank_send, sends) it->level_db = db;
        EACH(bank_bus_level, bus_levels) it->db = db;
        EACH(bank_settings, settings) it->limiter = false;
    } else if (family == 1) {
        EACH(bank_child, children) it->root = number;
    } else if (family == 2) {
        EACH(bank_action, actions) it->seconds = seconds;
        EACH(bank_child, children) it->delay_after = (bank_range){seconds, seconds};
        EACH(bank_state, states) it->transition = seconds;
        EACH(bank_bus, buses) it->duck_attack = it->duck_release = seconds;
    } else {
        EACH(bank_parameter, parameters) {
            it->min = it->fallback = -number;
            it->max = it->slew_up = it->slew_down = number;
        }
        EACH(bank_child, children) it->weight = number;
        EACH(bank_attenuation, attenuations) it->max_distance = number;
    }
}

TEST(extremes_that_a_bank_may_hold_play_finite_samples) {
    for (int variant = 0; variant < 8; variant++) {
        memcpy(changed.bytes, original.bytes, original.size);
        push_to_extreme(variant / 2, variant % 2);
        assert_int_equal(play_bank(changed.bytes, changed.size), EAR_OK);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_field_out_of_its_range_is_refused_by_name),
        cmocka_unit_test(names_match_their_ids_and_are_unique_in_their_kind),
        cmocka_unit_test(buses_cannot_feed_themselves_or_lose_their_effects),
        cmocka_unit_test(containers_cannot_hold_themselves_or_reach_outside_their_clips),
        cmocka_unit_test(what_must_be_in_order_or_exist_is_checked),
        cmocka_unit_test(nesting_and_expansion_stop_exactly_at_their_limits),
        cmocka_unit_test(shared_data_cannot_make_checking_quadratic),
        cmocka_unit_test(extremes_that_a_bank_may_hold_play_finite_samples),
    };
    return cmocka_run_group_tests(tests, open_original, close_original);
}
