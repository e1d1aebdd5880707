// Streams on their own, with the test in the place of the mixer.
#include "base/memory.h"
#include "base/random.h"
#include "mixer/stream.h"
#include "stream/source.h"
#include "support/eventually.h"

#include <stdlib.h>
#include <string.h>

enum { HEAD = 8192, LENGTH = 200000, BLOCK = 512 };

static atomic_int warnings, allocations_left;
static atomic_size_t bytes_allocated;

static void count_warning(void *user, ear_log_level level, const char *message) {
    (void)user, (void)message;
    warnings += level == EAR_LOG_WARNING;
}

static void *allocate(void *user, size_t size) {
    (void)user;
    bytes_allocated += size;
    return allocations_left-- > 0 ? malloc(size) : NULL;
}

static void release(void *user, void *memory) {
    (void)user;
    free(memory);
}

static stream_pool *pool_of(uint32_t max_streams, bool offline) {
    warnings = 0;
    bytes_allocated = 0;
    allocations_left = INT32_MAX;
    stream_pool *pool = ear_streams_create(
        &(stream_config){{allocate, release, NULL}, {count_warning, NULL}, 48000, max_streams, offline});
    assert_non_null(pool);
    ear_streams_add_voice(pool);
    return pool;
}

static bool follow(stream_pool *pool, stream_cursor *cursor, uint32_t frame) {
    return ear_stream_follow(pool, cursor, frame, STREAM_NO_SEEK, BLOCK);
}

static void check_frames(const stream_cursor *cursor, uint32_t first, uint32_t count) {
    static float samples[LENGTH];
    const test_source *source = (const test_source *)cursor->clip;
    uint32_t channel = cursor->clip->channel_count - 1;
    ear_stream_copy(cursor, channel, first, count, samples);
    for (uint32_t i = 0; i < count; i++)
        assert_near(samples[i], source_sample(source, channel, first + i), 0);
}

/// Checks `span` frames of play, and returns the frame after them.
static uint32_t check_span(const stream_cursor *cursor, uint32_t frame, uint32_t span) {
    uint32_t end = cursor->loop_end ? cursor->loop_end : cursor->clip->frame_count;
    while (span > 0 && frame < end) {
        uint32_t count = end - frame < span ? end - frame : span;
        check_frames(cursor, frame, count);
        span -= count;
        frame = frame + count == cursor->loop_end ? cursor->loop_start : frame + count;
    }
    return frame;
}

static void play_offline(test_source *source, uint32_t loop_start, uint32_t loop_end, uint32_t span, int blocks) {
    stream_pool *pool = pool_of(1, true);
    stream_cursor cursor = {.clip = &source->streamed, .loop_start = loop_start, .loop_end = loop_end};
    for (uint32_t frame = 0; blocks-- > 0 && frame < LENGTH; frame = check_span(&cursor, frame, span)) {
        ear_stream_follow(pool, &cursor, frame, STREAM_NO_SEEK, 0);
        ear_streams_fill(pool);
        assert_true(ear_stream_follow(pool, &cursor, frame, STREAM_NO_SEEK, span));
        if (frame >= CLIP_GUARD_FRAMES)
            check_frames(&cursor, frame - CLIP_GUARD_FRAMES, CLIP_GUARD_FRAMES);
        if (frame == loop_start && loop_end >= CLIP_GUARD_FRAMES)
            check_frames(&cursor, loop_end - CLIP_GUARD_FRAMES, CLIP_GUARD_FRAMES);
    }
    assert_int_equal(ear_streams_underruns(pool), 0);
    ear_streams_destroy(pool);
}

TEST(a_clip_is_read_once_from_front_to_back) {
    for (sample_format format = SAMPLES_INT16; format <= SAMPLES_FLOAT; format++) {
        test_source *source = source_create(format, format == SAMPLES_INT16 ? 6 : 2, 48000, LENGTH, HEAD);
        play_offline(source, 0, 0, 777, LENGTH);
        assert_int_equal(source->reads, (LENGTH - HEAD + 2047) / 2048);
        assert_int_equal(source->seeks, 0);
        source_destroy(source);
    }
}

TEST(any_loop_region_is_there_at_any_speed) {
    const uint32_t loops[][2] = {{0, LENGTH},   {100, 5000},    {HEAD - 1, HEAD + 1}, {20000, 20001},
                                 {4000, 70000}, {10239, 59393}, {150000, LENGTH},     {10240, 10240 + 2048 * 24}};
    const uint32_t spans[] = {1000, 4096 * 8 + 1536};
    test_source *source = source_create(SAMPLES_INT16, 2, 44100, LENGTH, HEAD);
    for (size_t loop = 0; loop < COUNT_OF(loops); loop++)
        for (size_t i = 0; i < COUNT_OF(spans); i++)
            play_offline(source, loops[loop][0], loops[loop][1], spans[i], (int)(2 * LENGTH / spans[i]));
    source_destroy(source);
}

TEST(a_short_loop_is_read_only_once_and_one_within_the_head_never) {
    test_source *source = source_create(SAMPLES_FLOAT, 1, 48000, LENGTH, HEAD);
    play_offline(source, 0, HEAD, 1000, 100);
    assert_int_equal(source->reads, 0);
    play_offline(source, 5000, HEAD + 10 * 2048, 1000, 300);
    assert_int_equal(source->reads, 10);
    source_destroy(source);
}

TEST(both_ends_of_a_seek_are_there_offline) {
    test_source *source = source_create(SAMPLES_FLOAT, 2, 48000, LENGTH, HEAD);
    stream_pool *pool = pool_of(1, true);
    stream_cursor cursor = {.clip = &source->streamed, .loop_end = LENGTH};
    random_stream random = {1};
    for (int i = 0; i < 50; i++) {
        uint32_t from = random_next(&random) % LENGTH, to = random_next(&random) % LENGTH;
        ear_stream_follow(pool, &cursor, from, (int32_t)to, 1536);
        ear_streams_fill(pool);
        assert_true(ear_stream_follow(pool, &cursor, from, (int32_t)to, 1536));
        check_span(&cursor, from, 1536);
        assert_true(ear_stream_follow(pool, &cursor, to, STREAM_NO_SEEK, 4096 * 8));
        check_span(&cursor, to, 4096 * 8);
    }
    ear_streams_destroy(pool);
    source_destroy(source);
}

TEST(a_late_read_is_one_underrun_and_the_stream_recovers) {
    test_source *source = source_create(SAMPLES_INT16, 2, 48000, LENGTH, HEAD);
    stream_pool *pool = pool_of(4, false);
    stream_cursor cursor = {.clip = &source->streamed};
    source->held = true;
    uint32_t frame = 0;
    while (follow(pool, &cursor, frame))
        frame = check_span(&cursor, frame, BLOCK);
    assert_between(frame, HEAD - BLOCK - CLIP_GUARD_FRAMES, HEAD);
    for (; frame < 100000; frame += BLOCK)
        assert_false(follow(pool, &cursor, frame));
    float missing[2] = {1, 1};
    ear_stream_copy(&cursor, 0, frame, 2, missing);
    assert_true(missing[0] == 0 && missing[1] == 0);
    source->held = false;
    EVENTUALLY(follow(pool, &cursor, frame));
    check_span(&cursor, frame, BLOCK);
    assert_int_equal(ear_streams_underruns(pool), 1);
    ear_streams_destroy(pool);
    source_destroy(source);
}

TEST(a_failed_read_is_tried_again) {
    test_source *source = source_create(SAMPLES_INT16, 1, 48000, LENGTH, HEAD);
    stream_pool *pool = pool_of(1, false);
    stream_cursor cursor = {.clip = &source->streamed};
    source->failing = true;
    assert_false(follow(pool, &cursor, 50000));
    EVENTUALLY(source->reads >= 2);
    assert_false(follow(pool, &cursor, 50000));
    source->failing = false;
    EVENTUALLY(follow(pool, &cursor, 50000));
    check_span(&cursor, 50000, BLOCK);
    assert_int_equal(ear_streams_underruns(pool), 0);
    ear_streams_destroy(pool);
    source_destroy(source);
}

TEST(a_stream_with_no_memory_warns_once_and_plays_when_there_is_some) {
    test_source *source = source_create(SAMPLES_INT16, 1, 48000, LENGTH, HEAD);
    stream_pool *pool = pool_of(64, true);
    assert_below((double)bytes_allocated, 40000);
    stream_cursor cursor = {.clip = &source->streamed};
    const int allowances[] = {0, 1, 0, 1};
    for (size_t i = 0; i < COUNT_OF(allowances); i++) {
        assert_false(follow(pool, &cursor, 50000));
        allocations_left = allowances[i];
        ear_streams_fill(pool);
    }
    assert_true(follow(pool, &cursor, 50000));
    assert_int_equal(warnings, 1);
    ear_streams_destroy(pool);
    source_destroy(source);
}

TEST(a_voice_beyond_the_pool_plays_its_head_and_then_waits_for_a_stream) {
    test_source *source = source_create(SAMPLES_FLOAT, 1, 48000, LENGTH, HEAD);
    stream_pool *pool = pool_of(1, true);
    stream_cursor first = {.clip = &source->streamed}, second = first;
    assert_true(follow(pool, &first, 0));
    assert_true(follow(pool, &second, 0));
    check_span(&second, 0, BLOCK);
    for (int i = 0; i < 3; i++) {
        ear_streams_fill(pool);
        assert_false(follow(pool, &second, HEAD));
    }
    assert_int_equal(warnings, 1);
    assert_int_equal(ear_streams_underruns(pool), 1);
    ear_stream_leave(pool, &first);
    assert_int_equal(ear_streams_in_use(pool), 0);
    for (int i = 0; i < 2; i++) {
        follow(pool, &second, HEAD);
        ear_streams_fill(pool);
    }
    assert_true(follow(pool, &second, HEAD));
    assert_int_equal(ear_streams_in_use(pool), 1);
    ear_streams_destroy(pool);
    source_destroy(source);
}

TEST(a_voice_may_end_while_its_clip_is_being_read) {
    test_source *source = source_create(SAMPLES_FLOAT, 1, 48000, LENGTH, HEAD);
    stream_pool *pool = pool_of(1, false);
    stream_cursor cursor = {.clip = &source->streamed};
    source->held = true;
    follow(pool, &cursor, 0);
    EVENTUALLY(source->reads == 1);
    ear_stream_leave(pool, &cursor);
    ear_streams_remove_voice(pool);
    assert_int_equal(source->references, 1);
    source->held = false;
    EVENTUALLY(source->references == 0);
    source_destroy(source);
    ear_streams_destroy(pool);
}

TEST(what_is_ready_is_right_while_voices_jump_about_under_the_worker) {
    enum { VOICES = 6 };
    test_source *source = source_create(SAMPLES_INT16, 2, 48000, LENGTH, HEAD);
    stream_pool *pool = pool_of(VOICES - 1, false);
    stream_cursor cursors[VOICES];
    uint32_t frames[VOICES] = {0};
    for (uint32_t i = 0; i < VOICES; i++)
        cursors[i] = (stream_cursor){.clip = &source->streamed, .loop_start = i * 9000, .loop_end = LENGTH};
    random_stream random = {7};
    double limit = ear_seconds_now() + 60;
    for (int checked = 0; checked < 10000;) {
        uint32_t i = random_next(&random) % VOICES, action = random_next(&random) % 200;
        if (action == 0)
            ear_stream_leave(pool, &cursors[i]);
        else if (action == 1)
            frames[i] = random_next(&random) % LENGTH;
        if (follow(pool, &cursors[i], frames[i])) {
            frames[i] = check_span(&cursors[i], frames[i], BLOCK);
            checked++;
        } else if (action < 10) {
            ear_sleep(0.0002);
        }
        assert_true(ear_seconds_now() < limit);
    }
    ear_streams_destroy(pool);
    source_destroy(source);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_clip_is_read_once_from_front_to_back),
        cmocka_unit_test(any_loop_region_is_there_at_any_speed),
        cmocka_unit_test(a_short_loop_is_read_only_once_and_one_within_the_head_never),
        cmocka_unit_test(both_ends_of_a_seek_are_there_offline),
        cmocka_unit_test(a_late_read_is_one_underrun_and_the_stream_recovers),
        cmocka_unit_test(a_failed_read_is_tried_again),
        cmocka_unit_test(a_stream_with_no_memory_warns_once_and_plays_when_there_is_some),
        cmocka_unit_test(a_voice_beyond_the_pool_plays_its_head_and_then_waits_for_a_stream),
        cmocka_unit_test(a_voice_may_end_while_its_clip_is_being_read),
        cmocka_unit_test(what_is_ready_is_right_while_voices_jump_about_under_the_worker),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
