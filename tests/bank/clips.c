// Audio through the writer and back, and what happens to a bank's bytes on the way.
#include "bank/fixture.h"
#include "base/memory.h"
#include "base/random.h"
#include "base/units.h"
#include "support/check.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define assert_logged(words) assert_non_null(strstr(fixture_message, words))

enum { RATE = 44100 };

typedef struct shape {
    bank_encoding encoding;
    bool stream;
    uint32_t channel_count, frame_count;
} shape;

/// A tone of its own in each channel.
static int16_t sample_at(uint32_t channel, uint32_t frame) {
    return (int16_t)(12000 * sin(2 * PI * (40.0 + 11 * channel) * frame / RATE));
}

static double progress_seen;

static void note_progress(void *user, double fraction) {
    assert_between(fraction, progress_seen, 1);
    progress_seen = fraction;
    ++*(int *)user;
}

static int progress_calls;

static ear_result pack_with(shape form, pack_sink *sink, void *user) {
    size_t count = (size_t)form.frame_count * form.channel_count;
    int16_t *shorts = malloc(count * sizeof *shorts);
    float *floats = malloc(count * sizeof *floats);
    for (size_t i = 0; i < count; i++) {
        shorts[i] = sample_at(i % form.channel_count, i / form.channel_count);
        floats[i] = (float)shorts[i] / 32768;
    }
    bank_clip record = {.name = fixture_clip_name(),
                        .encoding = form.encoding,
                        .stream = form.stream,
                        .channel_count = form.channel_count,
                        .rate = RATE,
                        .frame_count = form.frame_count};
    bank_tables tables = fixture_tables();
    tables.clips = &record;
    tables.clips_count = 1;
    pack_audio audio = {shorts, SAMPLES_INT16, 0.6f};
    if (form.encoding == ENCODING_FLOAT)
        audio = (pack_audio){.samples = floats, .format = SAMPLES_FLOAT};
    progress_seen = progress_calls = 0;
    pack_input input = {.tables = &tables, .audio = &audio, .progress = note_progress, .user = &progress_calls};
    ear_result result = ear_pack_write(&input, sink, user);
    free(shorts);
    free(floats);
    return result;
}

static bank_bytes pack(shape form) {
    bank_bytes bytes = {0};
    assert_int_equal(pack_with(form, bank_bytes_append, &bytes), EAR_OK);
    return bytes;
}

static ear_bank *open_owning(bank_bytes bytes) {
    ear_bank *bank;
    assert_int_equal(ear_bank_open_memory(bytes.bytes, bytes.size, free, bytes.bytes, NULL, &bank), EAR_OK);
    return bank;
}

static ear_result try_open(bank_bytes bytes) {
    ear_bank *bank;
    fixture_message_count = 0;
    ear_result result = ear_bank_open_memory(bytes.bytes, bytes.size, NULL, NULL, &fixture_options, &bank);
    assert_true((result == EAR_OK) == (bank != NULL));
    assert_int_equal(fixture_message_count, result != EAR_OK);
    ear_bank_close(bank);
    return result;
}

static float value_at(const void *samples, sample_format format, ptrdiff_t index) {
    return format == SAMPLES_FLOAT ? ((const float *)samples)[index] : (float)((const int16_t *)samples)[index] / 32768;
}

static void check_resident(const clip *playable, double tolerance) {
    for (uint32_t channel = 0; channel < playable->channel_count; channel++)
        for (ptrdiff_t frame = -CLIP_GUARD_FRAMES; frame < playable->resident_frame_count + CLIP_GUARD_FRAMES;
             frame++) {
            float value =
                value_at(playable->samples, playable->format, (ptrdiff_t)channel * playable->channel_stride + frame);
            if (frame < 0 || frame >= playable->resident_frame_count)
                assert_near(value, 0, 0);
            else
                assert_near(value, sample_at(channel, frame) / 32768.0, tolerance);
        }
}

TEST(pcm_is_lossless_guarded_and_played_where_it_lies) {
    static const shape forms[] = {{ENCODING_INT16, false, 1, 1},
                                  {ENCODING_INT16, false, 2, 40001},
                                  {ENCODING_FLOAT, false, 1, 32},
                                  {ENCODING_FLOAT, false, 8, 5000}};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        bank_bytes bytes = pack(forms[i]);
        ear_bank *bank = open_owning(bytes);
        const clip *playable = ear_bank_clips(bank);
        assert_int_equal(playable->resident_frame_count, forms[i].frame_count);
        assert_in_range((uintptr_t)playable->samples, (uintptr_t)bytes.bytes, (uintptr_t)bytes.bytes + bytes.size);
        assert_null(playable->source);
        check_resident(playable, 0);
        ear_bank_close(bank);
    }
}

TEST(a_16_bit_clip_takes_two_bytes_a_sample) {
    bank_bytes bytes = pack((shape){ENCODING_INT16, false, 2, 100000});
    assert_between(bytes.size / 200000.0, 2, 2.01);
    free(bytes.bytes);
}

TEST(vorbis_keeps_its_exact_length_and_its_channel_order) {
    static const uint32_t lengths[] = {1, 2, 127, 1024, 4096, 4097, 9000, 20011};
    for (uint32_t i = 0; i < COUNT_OF(lengths); i++) {
        ear_bank *bank = open_owning(pack((shape){ENCODING_VORBIS, false, i + 1, lengths[i]}));
        assert_int_equal(ear_bank_clips(bank)->resident_frame_count, lengths[i]);
        check_resident(ear_bank_clips(bank), 0.15);
        ear_bank_close(bank);
    }
}

TEST(the_same_input_gives_the_same_bytes) {
    shape form = {ENCODING_VORBIS, true, 2, 30000};
    bank_bytes first = pack(form), second = pack(form);
    assert_int_equal(first.size, second.size);
    assert_memory_equal(first.bytes, second.bytes, first.size);
    assert_above(progress_calls, 5);
    assert_near(progress_seen, 1, 0);
    free(first.bytes);
    free(second.bytes);
}

static const ear_allocator heap;

TEST(a_stream_gives_the_resident_clips_samples_from_anywhere) {
    enum { FRAMES = 150001, MOST = 3000, CHANNELS = 3 };
    static float piece[CHANNELS * MOST];
    for (bank_encoding encoding = 0; encoding < ENCODING_COUNT; encoding++) {
        ear_bank *whole_bank = open_owning(pack((shape){encoding, false, CHANNELS, FRAMES}));
        ear_bank *bank = open_owning(pack((shape){encoding, true, CHANNELS, FRAMES}));
        const clip *whole = ear_bank_clips(whole_bank), *streamed = ear_bank_clips(bank);
        assert_int_equal(streamed->resident_frame_count, RATE / 2);
        check_resident(streamed, encoding == ENCODING_VORBIS ? 0.08 : 0);
        streamed->source->retain(streamed);
        ear_bank_close(bank);
        clip_decoder *decoder;
        assert_int_equal(streamed->source->open(streamed, &heap, &decoder), EAR_OK);
        random_stream random = {7};
        for (uint32_t round = 0, frame = 0; round < 200; round++) {
            if (round % 2 == 0 || frame == FRAMES)
                frame = round % 4 == 0 ? FRAMES - 1 - random_next(&random) % MOST : random_next(&random) % FRAMES;
            uint32_t count = 1 + random_next(&random) % MOST;
            count = count < FRAMES - frame ? count : FRAMES - frame;
            assert_int_equal(streamed->source->read(decoder, frame, count, piece, MOST), EAR_OK);
            size_t size = whole->format == SAMPLES_FLOAT ? 4 : 2;
            for (size_t channel = 0; channel < CHANNELS; channel++)
                assert_memory_equal((char *)piece + channel * MOST * size,
                                    (const char *)whole->samples + (channel * whole->channel_stride + frame) * size,
                                    count * size);
            frame += count;
        }
        assert_int_equal(streamed->source->read(decoder, FRAMES - 1, 2, piece, MOST), EAR_INVALID);
        streamed->source->close(decoder);
        streamed->source->release(streamed);
        ear_bank_close(whole_bank);
    }
}

typedef struct disk {
    bank_bytes contents;
    size_t bytes_read;
    bool failing;
    int closes;
} disk;

static bool disk_read(void *user, uint64_t offset, void *buffer, size_t size) {
    disk *self = user;
    assert_true(offset + size <= self->contents.size);
    self->bytes_read += size;
    if (!self->failing)
        memcpy(buffer, self->contents.bytes + offset, size);
    return !self->failing;
}

static void disk_close(void *user) {
    ((disk *)user)->closes++;
}

static ear_result open_disk(disk *self, const ear_bank_options *options, ear_bank **bank) {
    ear_bank_reader reader = {.read = disk_read, .close = disk_close, .user = self, .size = self->contents.size};
    return ear_bank_open_reader(&reader, options, bank);
}

TEST(a_stream_is_read_on_demand_and_its_damage_is_told_once) {
    static float piece[2 * 1000];
    static const shape forms[] = {{ENCODING_INT16, true, 2, 500000}, {ENCODING_VORBIS, true, 2, 3000000}};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        disk storage = {.contents = pack(forms[i])};
        ear_bank *bank;
        assert_int_equal(open_disk(&storage, &fixture_options, &bank), EAR_OK);
        assert_below(storage.bytes_read, 7 * BANK_BLOCK_SIZE);
        const clip *streamed = ear_bank_clips(bank);
        clip_decoder *decoder;
        assert_int_equal(streamed->source->open(streamed, &heap, &decoder), EAR_OK);
        uint32_t middle = streamed->frame_count / 2;
        fixture_message_count = 0;
        storage.failing = true;
        assert_int_equal(streamed->source->read(decoder, middle, 1000, piece, 1000), EAR_IO_ERROR);
        assert_logged("the clip \"tone.wav\" cannot be read");
        storage.failing = false;
        for (int pass = 0; pass < 2; pass++) {
            for (size_t offset = 0; offset < storage.contents.size; offset += BANK_BLOCK_SIZE)
                storage.contents.bytes[offset] ^= 1;
            assert_int_equal(streamed->source->read(decoder, middle, 1000, piece, 1000), pass ? EAR_OK : EAR_BAD_DATA);
        }
        assert_near(value_at(piece, streamed->format, 1005), sample_at(1, middle + 5) / 32768.0, 0.03);
        assert_int_equal(fixture_message_count, 1);
        streamed->source->close(decoder);
        assert_int_equal(storage.closes, 0);
        ear_bank_close(bank);
        assert_int_equal(storage.closes, 1);
        free(storage.contents.bytes);
    }
}

TEST(a_bank_cut_anywhere_or_with_any_bit_flipped_is_refused) {
    bank_bytes bytes = pack((shape){ENCODING_INT16, false, 1, 50});
    for (size_t size = 1; size < bytes.size; size++) {
        assert_int_equal(try_open((bank_bytes){bytes.bytes, size}), EAR_BAD_DATA);
        assert_logged("cut short");
    }
    assert_int_equal(try_open((bank_bytes){bytes.bytes, 0}), EAR_BAD_DATA);
    assert_logged("empty");
    for (size_t bit = 0; bit < bytes.size * 8; bit++) {
        bytes.bytes[bit / 8] ^= 1 << bit % 8;
        assert_logged(try_open(bytes) == EAR_UNSUPPORTED ? "newer" : "corrupt");
        assert_int_equal(fixture_message_count, 1);
        bytes.bytes[bit / 8] ^= 1 << bit % 8;
    }
    assert_int_equal(try_open(bytes), EAR_OK);
    ((bank_header *)bytes.bytes)->version = 2;
    assert_int_equal(try_open(bytes), EAR_UNSUPPORTED);
    assert_logged("version 2");
    free(bytes.bytes);
}

TEST(samples_that_would_poison_the_mix_are_refused) {
    static const float poisons[] = {NAN, INFINITY, -1e30f};
    for (int stream = 0; stream < 2; stream++)
        for (size_t i = 0; i < COUNT_OF(poisons); i++) {
            bank_bytes bytes = pack((shape){ENCODING_FLOAT, stream, 1, 500});
            const bank_clip *record = bank_bytes_table(bytes, TABLE_clips);
            memcpy(bytes.bytes + record->data_offset + 100 * sizeof(float), &poisons[i], sizeof(float));
            bank_bytes_seal(bytes);
            assert_int_equal(try_open(bytes), EAR_BAD_DATA);
            assert_logged("not finite");
            free(bytes.bytes);
        }
}

TEST(a_clip_that_misstates_its_data_is_refused) {
    for (bank_encoding encoding = 0; encoding < ENCODING_COUNT; encoding++)
        for (int lie = 0; lie < 4; lie++) {
            bank_bytes bytes = pack((shape){encoding, false, 1, 3000});
            bank_clip *record = bank_bytes_table(bytes, TABLE_clips);
            record->frame_count += lie == 0 ? 100 : 0;
            record->channel_count += lie == 1;
            record->data_offset += lie == 2 ? UINT64_C(1) << 63 : 0;
            record->data_size += lie == 3;
            bank_bytes_seal(bytes);
            assert_int_equal(try_open(bytes), EAR_BAD_DATA);
            assert_logged("the clip \"tone.wav\" is corrupt");
            free(bytes.bytes);
        }
}

TEST(a_path_opens_and_a_wrong_one_is_named) {
    char path[] = "/tmp/earshot-b\xc3\xa4nk-XXXXXX";
    int file = mkstemp(path);
    bank_bytes bytes = pack((shape){ENCODING_INT16, true, 2, 30000});
    assert_int_equal(write(file, bytes.bytes, bytes.size), bytes.size);
    close(file);
    free(bytes.bytes);
    ear_bank *bank;
    assert_int_equal(ear_bank_open(path, NULL, &bank), EAR_OK);
    check_resident(ear_bank_clips(bank), 0);
    ear_bank_close(bank);
    remove(path);
    assert_int_equal(ear_bank_open(path, &fixture_options, &bank), EAR_IO_ERROR);
    assert_logged(path);
    assert_logged("No such file");
    assert_int_equal(ear_bank_open("/", &fixture_options, &bank), EAR_IO_ERROR);
    assert_int_equal(ear_bank_open(NULL, &fixture_options, &bank), EAR_INVALID);
    assert_null(bank);
}

TEST(misaligned_memory_is_refused_and_released) {
    static uint64_t words[16];
    disk storage = {0};
    ear_bank *bank;
    assert_int_equal(ear_bank_open_memory((char *)words + 4, 100, disk_close, &storage, &fixture_options, &bank),
                     EAR_INVALID);
    assert_logged("aligned");
    assert_int_equal(storage.closes, 1);
}

typedef struct budget {
    int left, held;
} budget;

static void *budget_allocate(void *user, size_t size) {
    budget *self = user;
    if (self->left-- == 0)
        return NULL;
    self->held++;
    return malloc(size);
}

static void budget_release(void *user, void *memory) {
    ((budget *)user)->held--;
    free(memory);
}

TEST(opening_survives_each_allocation_failing) {
    disk storage = {.contents = pack((shape){ENCODING_VORBIS, true, 1, 30000})};
    ear_result result = EAR_OUT_OF_MEMORY;
    for (int failing = 0; result != EAR_OK; failing++) {
        budget memory = {.left = failing};
        ear_bank_options options = fixture_options;
        options.allocator = (ear_allocator){budget_allocate, budget_release, &memory};
        ear_bank *bank;
        result = open_disk(&storage, &options, &bank);
        assert_int_equal(result, memory.left < 0 ? EAR_OUT_OF_MEMORY : EAR_OK);
        ear_bank_close(bank);
        assert_int_equal(memory.held, 0);
        assert_int_equal(storage.closes, failing + 1);
    }
    assert_logged("not enough memory");
    free(storage.contents.bytes);
}

static bool fill_up(void *user, const void *bytes, size_t size) {
    (void)bytes, (void)size;
    return (*(int *)user)-- > 0;
}

TEST(writing_stops_when_the_sink_fails) {
    int room = 2;
    assert_int_equal(pack_with((shape){ENCODING_INT16, false, 2, 100000}, fill_up, &room), EAR_IO_ERROR);
    assert_int_equal(room, -1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pcm_is_lossless_guarded_and_played_where_it_lies),
        cmocka_unit_test(a_16_bit_clip_takes_two_bytes_a_sample),
        cmocka_unit_test(vorbis_keeps_its_exact_length_and_its_channel_order),
        cmocka_unit_test(the_same_input_gives_the_same_bytes),
        cmocka_unit_test(a_stream_gives_the_resident_clips_samples_from_anywhere),
        cmocka_unit_test(a_stream_is_read_on_demand_and_its_damage_is_told_once),
        cmocka_unit_test(a_bank_cut_anywhere_or_with_any_bit_flipped_is_refused),
        cmocka_unit_test(samples_that_would_poison_the_mix_are_refused),
        cmocka_unit_test(a_clip_that_misstates_its_data_is_refused),
        cmocka_unit_test(a_path_opens_and_a_wrong_one_is_named),
        cmocka_unit_test(misaligned_memory_is_refused_and_released),
        cmocka_unit_test(opening_survives_each_allocation_failing),
        cmocka_unit_test(writing_stops_when_the_sink_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
