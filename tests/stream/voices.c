// Streamed clips through the mixer, beside the same clips held whole.
#include "base/memory.h"
#include "mixer/mixer.h"
#include "stream/source.h"
#include "support/eventually.h"

enum { RATE = 48000, HEAD = 8192, LENGTH = 100000, MOST_FRAMES = 4096 };

/// Two mixers that are given the same calls: the first plays the streamed clip, and the second the resident one.
typedef struct twins {
    mixer *mixers[2];
    test_source *source;
    voice_id voice;
    float samples[2][MOST_FRAMES * 2];
    float recent[2];      ///< The streamed left channel's last two samples.
    double sharpest_bend; ///< Of that channel.
} twins;

static twins pair;

#define BOTH(self) for (mixer **each = pair.mixers, *self; each < pair.mixers + 2 && (self = *each); each++)

static void begin(sample_format format, uint32_t channel_count, bool offline) {
    pair = (twins){.source = source_create(format, channel_count, RATE, LENGTH, HEAD)};
    mixer_config config = {
        .sample_rate = RATE, .channel_count = 2, .capacity = 16, .max_streams = 4, .offline = offline};
    for (int i = 0; i < 2; i++) {
        assert_int_equal(ear_mixer_create(&config, &pair.mixers[i]), EAR_OK);
        ear_mixer_set_bus(pair.mixers[i], 0, &(bus_target){1, LOW_PASS_OPEN_HZ, HIGH_PASS_OPEN_HZ});
    }
}

static void end(void) {
    BOTH(self) ear_mixer_destroy(self);
    source_destroy(pair.source);
}

static void play(voice_start start, double pitch) {
    BOTH(self) {
        start.clip = self == pair.mixers[0] ? &pair.source->streamed : &pair.source->resident;
        pair.voice = ear_voice_create(self, &start);
        *ear_voice_edit(self, pair.voice) = (voice_target){.step = (uint64_t)(pitch * 0x1p32),
                                                           .low_pass_hz = LOW_PASS_OPEN_HZ,
                                                           .high_pass_hz = HIGH_PASS_OPEN_HZ,
                                                           .mode_fade_seconds = 0.025f,
                                                           .gains = {{1, 0}, {0, 1}}};
    }
}

static void set_mode(voice_mode mode) {
    BOTH(self) ear_voice_edit(self, pair.voice)->mode = mode;
}

static void seek(double frame) {
    BOTH(self) ear_voice_seek(self, pair.voice, frame);
}

typedef struct comparison {
    double difference, streamed_peak, resident_peak;
} comparison;

/// Commits and mixes.
static comparison mix(uint32_t block, int block_count) {
    comparison result = {0};
    BOTH(self) ear_mixer_commit(self, 0.01f);
    while (block_count-- > 0) {
        for (int i = 0; i < 2; i++) {
            ear_mixer_fill_streams(pair.mixers[i]);
            ear_mixer_mix(pair.mixers[i], pair.samples[i], block);
        }
        for (uint32_t i = 0; i < block * 2; i++) {
            double streamed = pair.samples[0][i], resident = pair.samples[1][i];
            assert_true(isfinite(streamed));
            result =
                (comparison){fmax(result.difference, fabs(streamed - resident)),
                             fmax(result.streamed_peak, fabs(streamed)), fmax(result.resident_peak, fabs(resident))};
            if (i % 2 == 0) {
                pair.sharpest_bend = fmax(pair.sharpest_bend, fabs(streamed - 2.0 * pair.recent[1] + pair.recent[0]));
                pair.recent[0] = pair.recent[1];
                pair.recent[1] = (float)streamed;
            }
        }
    }
    return result;
}

static bool is_same(comparison heard) {
    return heard.difference < 1e-5 && heard.resident_peak > 0.1;
}

static mixer_status status(void) {
    return ear_mixer_status(pair.mixers[0]);
}

TEST(offline_a_streamed_clip_gives_the_samples_of_a_resident_one) {
    const double pitches[] = {1, 0.71, 2.3, 8};
    const uint32_t loops[][2] = {{0, 0}, {0, LENGTH}, {30011, 90017}, {HEAD - 3, HEAD + 2}}, channels[] = {1, 2, 6};
    for (size_t pitch = 0; pitch < COUNT_OF(pitches); pitch++)
        for (size_t loop = 0; loop < COUNT_OF(loops); loop++) {
            begin(loop % 2 ? SAMPLES_FLOAT : SAMPLES_INT16, channels[(pitch + loop) % 3], true);
            play((voice_start){.loop_start = loops[loop][0], .loop_end = loops[loop][1]}, pitches[pitch]);
            assert_true(is_same(mix(MOST_FRAMES, 36)));
            assert_int_equal(status().stream_underruns, 0);
            end();
        }
}

TEST(offline_so_do_offsets_seeks_pauses_and_returns_from_virtual) {
    const uint32_t blocks[] = {100, MOST_FRAMES};
    for (size_t i = 0; i < 2 * COUNT_OF(blocks); i++) {
        uint32_t block = blocks[i % 2];
        int count = (int)(9000 / block);
        begin(SAMPLES_FLOAT, 2, true);
        play((voice_start){.loop_start = 20000, .loop_end = LENGTH, .offset_frames = 55555.5}, i < 2 ? 1.1 : 8);
        assert_true(is_same(mix(block, count)));
        const double places[] = {99990, 20001, 5, 70000};
        for (size_t place = 0; place < COUNT_OF(places); place++) {
            seek(places[place]);
            assert_true(is_same(mix(block, count)));
        }
        for (voice_mode mode = VOICE_VIRTUAL; mode <= VOICE_PAUSED; mode++) {
            set_mode(mode);
            assert_true(is_same(mix(block, count * 7)));
            assert_int_equal(status().streams, 0);
            set_mode(VOICE_REAL);
            assert_true(is_same(mix(block, count)));
            assert_int_equal(status().streams, 1);
        }
        assert_int_equal(status().stream_underruns, 0);
        end();
    }
}

/// Queues `count` voices, each to start when the one before ends.
static void play_in_turn(int count, double offset_frames, double pitch) {
    gate_id after = 0;
    for (int i = 0; i < count; i++) {
        gate_id holds = 0;
        BOTH(self) holds = ear_gate_create(self, &(gate_start){0});
        play((voice_start){.after = after, .holds = holds, .offset_frames = offset_frames}, pitch);
        after = holds;
    }
}

TEST(offline_so_do_joins_and_late_starts) {
    begin(SAMPLES_INT16, 2, true);
    play_in_turn(3, 0, 7.3);
    assert_true(is_same(mix(MOST_FRAMES, 11)));
    play_in_turn(3, 80000, 1.3);
    assert_true(is_same(mix(MOST_FRAMES, 12)));
    gate_id gate = 0;
    BOTH(self) gate = ear_gate_create(self, &(gate_start){.timed = true, .frame = 40000});
    play((voice_start){.after = gate, .catch_up = true}, 1);
    assert_true(is_same(mix(MOST_FRAMES, 4)));
    assert_int_equal(status().stream_underruns, 0);
    end();
}

TEST(a_stream_starts_at_once_and_a_late_read_fades_it_out_and_back_in_its_place) {
    begin(SAMPLES_INT16, 2, false);
    pair.source->held = true;
    play((voice_start){.loop_end = LENGTH}, 1);
    assert_true(is_same(mix(256, 20)));
    pair.sharpest_bend = 0;
    mix(256, 20);
    assert_near(mix(256, 100).streamed_peak, 0, 0);
    assert_int_equal(status().stream_underruns, 1);
    pair.source->held = false;
    EVENTUALLY(is_same(mix(256, 1)));
    assert_below(pair.sharpest_bend, 0.004);
    end();
}

TEST(after_an_offset_a_seek_or_a_return_it_keeps_its_place_silently_with_no_underrun) {
    for (int cause = 0; cause < 3; cause++) {
        begin(SAMPLES_FLOAT, 1, false);
        pair.source->held = true;
        play((voice_start){.loop_start = HEAD * 2, .loop_end = LENGTH, .offset_frames = cause == 0 ? 50000 : 0}, 1);
        mix(256, 4);
        pair.sharpest_bend = 0;
        if (cause == 1)
            seek(50000);
        set_mode(cause == 2 ? VOICE_VIRTUAL : VOICE_REAL);
        mix(256, 100);
        set_mode(VOICE_REAL);
        assert_near(mix(256, 100).streamed_peak, 0, 0);
        assert_int_equal(status().stream_underruns, 0);
        pair.source->held = false;
        EVENTUALLY(is_same(mix(64, 1)));
        assert_below(pair.sharpest_bend, 0.008);
        end();
    }
}

TEST(a_stream_that_never_arrives_still_ends_on_time_and_lets_its_clip_go) {
    begin(SAMPLES_FLOAT, 2, false);
    pair.source->failing = true;
    play((voice_start){0}, 1);
    mix(1000, LENGTH / 1000 + 1);
    voice_news news = {0};
    while (!news.ended)
        assert_true(ear_mixer_next_news(pair.mixers[0], &news));
    ear_voice_release(pair.mixers[0], pair.voice);
    EVENTUALLY(pair.source->references == 0);
    assert_int_equal(status().streams, 0);
    end();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(offline_a_streamed_clip_gives_the_samples_of_a_resident_one),
        cmocka_unit_test(offline_so_do_offsets_seeks_pauses_and_returns_from_virtual),
        cmocka_unit_test(offline_so_do_joins_and_late_starts),
        cmocka_unit_test(a_stream_starts_at_once_and_a_late_read_fades_it_out_and_back_in_its_place),
        cmocka_unit_test(after_an_offset_a_seek_or_a_return_it_keeps_its_place_silently_with_no_underrun),
        cmocka_unit_test(a_stream_that_never_arrives_still_ends_on_time_and_lets_its_clip_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
