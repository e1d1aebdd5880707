// Every kind of audio file, whole and spoiled.
#include "fixture.h"

#include <FLAC/metadata.h>
#include <FLAC/stream_encoder.h>
#include <ogg/ogg.h>
#include <stdio.h>
#include <string.h>

enum {
    VORBIS = SF_FORMAT_OGG | SF_FORMAT_VORBIS,
    OPUS = SF_FORMAT_OGG | SF_FORMAT_OPUS,
    FLAC_16 = SF_FORMAT_FLAC | SF_FORMAT_PCM_16
};
enum {
    MP3 = SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III,
    AIFF_16 = SF_FORMAT_AIFF | SF_FORMAT_PCM_16,
    WAV_HEADER_SIZE = 44
};

static const struct {
    int format;
    sample_format stored;
    double tolerance;
} kinds[] = {
    {SF_FORMAT_WAV | SF_FORMAT_PCM_U8, SAMPLES_INT16, 0.02},
    {WAV_16, SAMPLES_INT16, 1e-4},
    {WAV_16 | SF_ENDIAN_BIG, SAMPLES_INT16, 1e-4},
    {SF_FORMAT_WAVEX | SF_FORMAT_PCM_24, SAMPLES_FLOAT, 1e-6},
    {SF_FORMAT_RF64 | SF_FORMAT_PCM_32, SAMPLES_FLOAT, 1e-6},
    {SF_FORMAT_WAV | SF_FORMAT_FLOAT, SAMPLES_FLOAT, 0},
    {SF_FORMAT_WAV | SF_FORMAT_DOUBLE, SAMPLES_FLOAT, 0},
    {AIFF_16, SAMPLES_INT16, 1e-4},
    {SF_FORMAT_AIFF | SF_FORMAT_FLOAT, SAMPLES_FLOAT, 0},
    {FLAC_16, SAMPLES_INT16, 1e-4},
    {SF_FORMAT_FLAC | SF_FORMAT_PCM_24, SAMPLES_FLOAT, 1e-6},
    {VORBIS, SAMPLES_INT16, 0.05},
    {OPUS, SAMPLES_INT16, 0.05},
    {MP3, SAMPLES_INT16, 0.05},
};

static audio_file audio;

/// Reads the file "clip" into `audio`, and gives its fault, or "".
static const char *read_clip(void) {
    ear_audio_file_free(&audio);
    bool good = ear_audio_file_read(&audio, "clip", false);
    assert_true(good == !audio.fault[0] && good == (audio.samples != NULL));
    return audio.fault;
}

static double sample_of(int frame, int channel) {
    size_t index = (size_t)frame * audio.channel_count + (size_t)channel;
    return audio.format == SAMPLES_INT16 ? ((int16_t *)audio.samples)[index] / 32768.0
                                         : ((float *)audio.samples)[index];
}

static void put_number(void *place, uint32_t value, bool big_endian) {
    for (int i = 0; i < 4; i++)
        ((unsigned char *)place)[big_endian ? 3 - i : i] = (unsigned char)(value >> 8 * i);
}

/// Replaces `removed` bytes of "clip" from `offset`, which counts from its end if it is negative.
static void splice(long offset, size_t removed, const void *bytes, size_t added) {
    size_t size;
    const char *old = read_text("clip", &size);
    size_t start = offset < 0 ? size + 1 - (size_t)-offset : (size_t)offset;
    FILE *file = fopen("clip", "wb");
    assert_non_null(file);
    (void)fwrite(old, 1, start, file);
    (void)fwrite(bytes, 1, added, file);
    (void)fwrite(old + start + removed, 1, size - start - removed, file);
    assert_int_equal(fclose(file), 0);
}

static void add_chunk(const char *id, const void *content, uint32_t size) {
    size_t total;
    unsigned char number[4];
    bool big_endian = *read_text("clip", &total) == 'F';
    put_number(number, size, big_endian);
    splice(-1, 0, id, 4);
    splice(-1, 0, number, 4);
    splice(-1, 0, content, size);
    splice(-1, 0, "", size % 2);
    put_number(number, (uint32_t)total + size + size % 2, big_endian);
    splice(4, 4, number, 4);
}

static void assert_loop(uint32_t start, uint32_t end) {
    assert_string_equal(read_clip(), "");
    assert_int_equal(audio.loop_start, start);
    assert_int_equal(audio.loop_end, end);
}

TEST(every_kind_decodes_to_its_exact_length_in_no_more_bytes_than_it_needs) {
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        write_tone("clip", (tone_options){kinds[i].format, .channel_count = 2});
        assert_loop(0, TONE_FRAMES);
        assert_true(audio.rate == TONE_RATE && audio.channel_count == 2 && audio.frame_count == TONE_FRAMES);
        assert_int_equal(audio.format, kinds[i].stored);
        for (int frame = 2000; frame < 2100; frame++)
            assert_near(sample_of(frame, frame % 2), tone_sample(frame, frame % 2, 0.5f), kinds[i].tolerance);
    }
}

TEST(a_file_cut_anywhere_is_an_error_and_never_a_shorter_sound) {
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        write_tone("whole", (tone_options){kinds[i].format, .frame_count = 4 * TONE_FRAMES});
        size_t size;
        const char *bytes = read_text("whole", &size);
        for (size_t kept = size - 1; kept > 0; kept = kept * 7 / 8) {
            write_bytes("clip", bytes, kept);
            if (!*read_clip())
                fail_msg("format %x passes with %zu of its %zu bytes", kinds[i].format, kept, size);
        }
    }
}

TEST(an_ogg_that_lacks_a_whole_page_or_has_a_bad_one_is_an_error) {
    write_tone("whole", (tone_options){VORBIS, .frame_count = 40 * TONE_FRAMES});
    size_t size;
    char *bytes = (char *)read_text("whole", &size);
    size_t last_page = size - 4;
    while (memcmp(bytes + last_page, "OggS", 4) != 0)
        last_page--;
    write_bytes("clip", bytes, last_page);
    assert_contains(read_clip(), "its last page is missing");
    bytes[last_page - 9] ^= 1;
    write_bytes("clip", bytes, size);
    assert_contains(read_clip(), "is damaged");
}

TEST(joined_oggs_play_one_after_the_other_if_they_agree) {
    write_tone("mono", (tone_options){.format = VORBIS});
    write_tone("stereo", (tone_options){VORBIS, .channel_count = 2});
    assert_int_equal(shell("cat mono mono > clip"), 0);
    assert_loop(0, 2 * TONE_FRAMES);
    assert_int_equal(shell("cat mono stereo > clip"), 0);
    assert_contains(read_clip(), "changes its rate or its channels");
}

TEST(a_lossy_file_that_passes_full_scale_stays_in_floats) {
    write_tone("clip", (tone_options){VORBIS, .level = 1.3f});
    assert_loop(0, TONE_FRAMES);
    assert_near(sample_of(2424, 0), 1.3, 0.1);
}

TEST(surround_oggs_come_in_wav_order) {
    static const int vorbis_channels[] = {0, 2, 1, 7, 5, 6, 3, 4};
    write_tone("clip", (tone_options){VORBIS, .channel_count = 8});
    assert_string_equal(read_clip(), "");
    for (int channel = 0; channel < 8; channel++)
        for (int frame = 2000; frame < 2100; frame++)
            assert_near(sample_of(frame, channel), tone_sample(frame, vorbis_channels[channel], 0.5f), 0.15);
}

TEST(an_mp3_with_no_length_header_is_read_to_its_end_and_a_cut_still_shows) {
    write_tone("clip", (tone_options){MP3, .frame_count = 10 * TONE_FRAMES});
    size_t size, tag = 0;
    const char *bytes = read_text("clip", &size);
    while (memcmp(bytes + tag, "Xing", 4) != 0 && memcmp(bytes + tag, "Info", 4) != 0)
        tag++;
    splice((long)tag, 4, "\0\0\0\0", 4);
    assert_string_equal(read_clip(), "");
    assert_between(audio.frame_count, 10 * TONE_FRAMES, 10 * TONE_FRAMES + 4 * 1152);
    splice(-11, 10, "", 0);
    assert_contains(read_clip(), "is cut short");
}

TEST(a_hole_in_an_mp3_or_a_flac_is_an_error) {
    static const int formats[] = {MP3, FLAC_16};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        write_tone("clip", (tone_options){formats[i], .frame_count = 10 * TONE_FRAMES});
        splice(-2000, 1000, (char[1000]){0}, 1000);
        assert_contains(read_clip(), "damaged");
    }
}

TEST(a_wav_written_to_a_pipe_is_an_ordinary_file) {
    static const uint32_t placeholders[][2] = {{0, 0}, {36, 0}, {0x7ffff024, 0x7ffff000}, {UINT32_MAX, UINT32_MAX}};
    for (size_t i = 0; i < COUNT_OF(placeholders); i++) {
        write_tone("clip", (tone_options){0});
        splice(4, 4, &placeholders[i][0], 4);
        splice(WAV_HEADER_SIZE - 4, 4, &placeholders[i][1], 4);
        assert_loop(0, TONE_FRAMES);
    }
}

TEST(a_wavs_loop_includes_its_last_frame_and_is_clamped_or_dropped) {
    static const uint32_t cases[][4] = {{100, 199, 100, 200},
                                        {100, 99999, 100, TONE_FRAMES},
                                        {0, 0, 0, TONE_FRAMES},
                                        {9000, 9999, 0, TONE_FRAMES},
                                        {7, 7, 7, 8}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_tone("clip", (tone_options){0});
        add_chunk("odd ", "x", 1);
        add_chunk("smpl", (uint32_t[15]){[7] = 1, [11] = cases[i][0], cases[i][1]}, 60);
        assert_loop(cases[i][2], cases[i][3]);
    }
    splice(-69, 68, "", 0);
    assert_contains(read_clip(), "is cut short");
}

TEST(a_wavs_markers_come_in_order_with_their_labels) {
    static const char labels[] = "adtllabl\x09\0\0\0\x07\0\0\0late\0\0labl\x08\0\0\0\x08\0\0\0hit";
    write_tone("clip", (tone_options){0});
    add_chunk("LIST", labels, sizeof labels);
    add_chunk("cue ", (uint32_t[25]){4, 7, [6] = 300, 8, 20, [13] = 9, [18] = 99999, 10, [24] = 50}, 100);
    compile("containers: {x: {clip: clip}}");
    assert_int_equal(tables->clips->markers.count, 3);
    assert_memory_equal(tables->marker_frames, ((uint32_t[]){20, 50, 300}), 12);
    assert_string_equal(tables->text + tables->marker_names[0], "hit");
    assert_string_equal(tables->text + tables->marker_names[1], "");
    assert_string_equal(tables->text + tables->marker_names[2], "late");
}

TEST(an_aiffs_loop_runs_between_two_markers_and_the_others_are_cues) {
    static const char markers[] = "\0\3"
                                  "\0\1\0\0\0\x10\2in\0"
                                  "\0\2\0\0\1\0\3out"
                                  "\0\3\0\0\0\x40\3hit";
    write_tone("clip", (tone_options){.format = AIFF_16});
    add_chunk("MARK", markers, sizeof markers - 1);
    add_chunk("INST", (char[20]){[9] = 1, [11] = 1, [13] = 2}, 20);
    assert_loop(16, 256);
    assert_true(audio.marker_count == 1 && audio.markers->frame == 64);
    assert_string_equal(audio.markers->label, "hit");
}

/// libsndfile writes only the tags that it knows, so this makes a title into two comments of the same length in all.
static void write_with_comments(int format, const char *first, const char *second) {
    write_tone("clip", (tone_options){format, .title = "0123456789012345678901234567890123456789"});
    size_t size, at = 0, page = 0;
    unsigned char *bytes = (unsigned char *)read_text("clip", &size);
    for (; memcmp(bytes + at, "=0123456789", 11) != 0; at++)
        page = memcmp(bytes + at, "OggS", 4) == 0 ? at : page;
    for (int i = 0; i < 2; i++) {
        char comment[22];
        (void)snprintf(comment, sizeof comment, "%-21s", i ? second : first);
        put_number(bytes + at - 9 + 25 * i, 21, false);
        memcpy(bytes + at - 5 + 25 * i, comment, 21);
    }
    if (page) {
        ogg_page changed = {bytes + page, 27 + bytes[page + 26], bytes + page + 27 + bytes[page + 26], 0};
        for (int i = 0; i < bytes[page + 26]; i++)
            changed.body_len += bytes[page + 27 + i];
        ogg_page_checksum_set(&changed);
    }
    write_bytes("clip", bytes, size);
}

TEST(loop_comments_are_read_from_vorbis_opus_and_flac) {
    write_with_comments(VORBIS, "LOOPLENGTH=1000", "LOOPSTART=200");
    assert_loop(200, 1200);
    write_with_comments(OPUS, "LoopStart=200", "LOOPEND=1:30");
    assert_loop(200, TONE_FRAMES);
    write_with_comments(FLAC_16, "loop_start=200", "loop_end=900");
    assert_loop(200, 900);
}

/// Writes a stereo tone that loops from 200 to 900. libsndfile cannot write most of these.
static void write_flac(const char *path, uint32_t bits, bool in_ogg) {
    FLAC__StreamMetadata *comments = FLAC__metadata_object_new(FLAC__METADATA_TYPE_VORBIS_COMMENT);
    FLAC__StreamMetadata_VorbisComment_Entry loop[] = {{13, (FLAC__byte[]){"LOOPSTART=200"}},
                                                       {11, (FLAC__byte[]){"LOOPEND=900"}}};
    for (size_t i = 0; i < COUNT_OF(loop); i++)
        assert_true(FLAC__metadata_object_vorbiscomment_append_comment(comments, loop[i], true));
    FLAC__StreamEncoder *encoder = FLAC__stream_encoder_new();
    FLAC__stream_encoder_set_bits_per_sample(encoder, bits);
    FLAC__stream_encoder_set_sample_rate(encoder, TONE_RATE);
    FLAC__stream_encoder_set_streamable_subset(encoder, false);
    FLAC__stream_encoder_set_blocksize(encoder, TONE_FRAMES / 4);
    FLAC__stream_encoder_set_metadata(encoder, &comments, 1);
    assert_int_equal(
        (in_ogg ? FLAC__stream_encoder_init_ogg_file : FLAC__stream_encoder_init_file)(encoder, path, NULL, NULL),
        FLAC__STREAM_ENCODER_INIT_STATUS_OK);
    static FLAC__int32 samples[2 * TONE_FRAMES];
    for (int i = 0; i < 2 * TONE_FRAMES; i++)
        samples[i] = (FLAC__int32)lrint(ldexp(tone_sample(i / 2, i % 2, 0.5f), (int)bits - 1));
    assert_true(FLAC__stream_encoder_process_interleaved(encoder, samples, TONE_FRAMES));
    assert_true(FLAC__stream_encoder_finish(encoder));
    FLAC__stream_encoder_delete(encoder);
    FLAC__metadata_object_delete(comments);
}

static void assert_stereo_tone(int first_frame, uint32_t bits) {
    for (int i = 0; i < 2 * TONE_FRAMES; i++)
        assert_near(sample_of(first_frame + i / 2, i % 2), tone_sample(i / 2, i % 2, 0.5f), ldexp(1, -(int)bits));
}

static void assert_cuts_are_errors(size_t shortest, size_t stride) {
    size_t size;
    const char *bytes = read_text("clip", &size);
    for (size_t kept = shortest; kept < size; kept += stride) {
        write_bytes("clip", bytes, kept);
        assert_contains(read_clip(), "cut short");
    }
}

TEST(flac_of_any_depth_bare_or_in_ogg_keeps_its_samples_and_loop_and_shows_a_cut) {
    static const uint32_t depths[] = {4, 8, 12, 16, 17, 20, 24, 32};
    for (size_t i = 0; i < 2 * COUNT_OF(depths); i++) {
        uint32_t bits = depths[i / 2];
        write_flac("clip", bits, i % 2);
        assert_loop(200, 900);
        assert_true(audio.rate == TONE_RATE && audio.channel_count == 2 && audio.frame_count == TONE_FRAMES);
        assert_int_equal(audio.format, bits <= 16 ? SAMPLES_INT16 : SAMPLES_FLOAT);
        assert_stereo_tone(0, bits);
        assert_cuts_are_errors(4, 211);
    }
}

TEST(joined_ogg_flacs_keep_the_depth_of_each) {
    write_flac("shallow", 16, true);
    write_flac("deep", 32, true);
    assert_int_equal(shell("cat shallow deep shallow > clip"), 0);
    assert_loop(200, 900);
    assert_int_equal(audio.frame_count, 3 * TONE_FRAMES);
    for (int i = 0; i < 3; i++)
        assert_stereo_tone(i * TONE_FRAMES, i == 1 ? 32 : 16);
}

/// Where a frame of write_flac()'s "clip" starts. Its header is that of the first but for its number.
static size_t find_flac_frame(char number) {
    size_t size, first = 42;
    const char *bytes = read_text("clip", &size);
    while (memcmp(bytes + first, "\xff\xf8", 2) != 0)
        first++;
    size_t at = first;
    while (memcmp(bytes + at, bytes + first, 3) != 0 || bytes[at + 4] != number)
        at++;
    return at;
}

TEST(a_flac_that_states_no_length_is_read_to_its_end_and_a_cut_within_a_frame_shows) {
    write_flac("clip", 16, false);
    // Its length and its checksum.
    splice(22, 20, (char[20]){0}, 20);
    assert_loop(200, 900);
    assert_int_equal(audio.frame_count, TONE_FRAMES);
    assert_cuts_are_errors(find_flac_frame(3) + 1, 3);
}

TEST(a_flac_that_lacks_a_whole_frame_is_an_error) {
    write_flac("clip", 16, false);
    size_t start = find_flac_frame(2);
    splice((long)start, find_flac_frame(3) - start, "", 0);
    assert_contains(read_clip(), "damaged");
}

TEST(what_is_not_usable_audio_is_named_with_the_cause) {
    write_tone("clip", (tone_options){.format = SF_FORMAT_WAV | SF_FORMAT_FLOAT});
    splice(-5, 4, &(float){NAN}, 4);
    assert_contains(errors_of("containers: {x: {clip: clip}}"),
                    "1:24: error: the clip 'clip' has a sample that is not finite (NaN or infinity), in frame 4799");
    write_tone("clip", (tone_options){.frame_count = -1});
    assert_contains(read_clip(), "it has no frames");
    write_tone("clip", (tone_options){.channel_count = 10});
    assert_contains(read_clip(), "has 10 channels: the limit is 8");
    write_tone("clip", (tone_options){.format = FLAC_16});
    splice(22, 1, "\x80", 1);
    assert_contains(read_clip(), "is too long");
    write_text("clip", "");
    assert_contains(read_clip(), "is empty");
    write_text("clip", "version https://git-lfs.github.com/spec/v1\n");
    assert_contains(read_clip(), "Git LFS pointer");
    write_text("clip", "<html>");
    assert_contains(read_clip(), "is not a WAV");
    assert_int_equal(shell("rm clip && mkfifo clip"), 0);
    assert_contains(read_clip(), "is not an ordinary file");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_OWN_FOLDER(every_kind_decodes_to_its_exact_length_in_no_more_bytes_than_it_needs),
        IN_OWN_FOLDER(a_file_cut_anywhere_is_an_error_and_never_a_shorter_sound),
        IN_OWN_FOLDER(an_ogg_that_lacks_a_whole_page_or_has_a_bad_one_is_an_error),
        IN_OWN_FOLDER(joined_oggs_play_one_after_the_other_if_they_agree),
        IN_OWN_FOLDER(a_lossy_file_that_passes_full_scale_stays_in_floats),
        IN_OWN_FOLDER(surround_oggs_come_in_wav_order),
        IN_OWN_FOLDER(an_mp3_with_no_length_header_is_read_to_its_end_and_a_cut_still_shows),
        IN_OWN_FOLDER(a_hole_in_an_mp3_or_a_flac_is_an_error),
        IN_OWN_FOLDER(a_wav_written_to_a_pipe_is_an_ordinary_file),
        IN_OWN_FOLDER(a_wavs_loop_includes_its_last_frame_and_is_clamped_or_dropped),
        IN_OWN_FOLDER(a_wavs_markers_come_in_order_with_their_labels),
        IN_OWN_FOLDER(an_aiffs_loop_runs_between_two_markers_and_the_others_are_cues),
        IN_OWN_FOLDER(loop_comments_are_read_from_vorbis_opus_and_flac),
        IN_OWN_FOLDER(flac_of_any_depth_bare_or_in_ogg_keeps_its_samples_and_loop_and_shows_a_cut),
        IN_OWN_FOLDER(joined_ogg_flacs_keep_the_depth_of_each),
        IN_OWN_FOLDER(a_flac_that_states_no_length_is_read_to_its_end_and_a_cut_within_a_frame_shows),
        IN_OWN_FOLDER(a_flac_that_lacks_a_whole_frame_is_an_error),
        IN_OWN_FOLDER(what_is_not_usable_audio_is_named_with_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
