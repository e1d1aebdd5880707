#include "bank/bank.h"

#include "bank/decoder.h"
#include "bank/validate.h"
#include "base/memory.h"

#include <string.h>

struct ear_bank {
    atomic_size_t references;
    bank_storage storage;
    bank_tables tables;
    clip *clips;
    stored_clip *stored_clips;
    char place[];
};

const bank_tables *ear_bank_tables(const ear_bank *bank) {
    return &bank->tables;
}

const clip *ear_bank_clips(const ear_bank *bank) {
    return bank->clips;
}

void ear_bank_retain(ear_bank *bank) {
    atomic_fetch_add_explicit(&bank->references, 1, memory_order_relaxed);
}

void ear_bank_close(ear_bank *bank) {
    if (!bank || atomic_fetch_sub_explicit(&bank->references, 1, memory_order_acq_rel) != 1)
        return;
    const ear_allocator *allocator = &bank->storage.allocator;
    for (uint32_t i = 0; bank->stored_clips && i < bank->tables.clips_count; i++) {
        ear_release(allocator, bank->stored_clips[i].decoded);
        const stored_clip *origin = bank->stored_clips[i].origin;
        if (origin && origin->bank != bank)
            ear_bank_close(origin->bank);
    }
    ear_release(allocator, bank->stored_clips);
    ear_release(allocator, bank->clips);
    ear_storage_close(&bank->storage);
    ear_release(allocator, bank);
}

static ear_result find_tables(ear_bank *bank) {
    const bank_storage *storage = &bank->storage;
    const bank_table_place *places = (const void *)(storage->resident + sizeof(bank_header));
    uint64_t end = BANK_TABLES_OFFSET, limit = storage->header.resident_size;
    for (bank_table_index i = 0; i < TABLE_COUNT; i++) {
        bank_table table = ear_bank_table(&bank->tables, i);
        uint64_t offset = places[i].offset, size = (uint64_t)places[i].count * table.record_size;
        if (places[i].record_size != table.record_size || offset % BANK_TABLE_ALIGNMENT != 0 || offset < end ||
            offset > limit || size > limit - offset)
            return ear_storage_refuse(storage, EAR_BAD_DATA, "the bank is corrupt: its table of %s is out of place",
                                      table.name);
        end = offset + size;
    }
#define X(type, name)                                                                    \
    bank->tables.name = (const type *)(storage->resident + places[TABLE_##name].offset); \
    bank->tables.name##_count = places[TABLE_##name].count;
    BANK_TABLES(X)
#undef X
    return EAR_OK;
}

static stored_clip *stored_of(const clip *streamed) {
    return (stored_clip *)streamed->source;
}

static void retain_clip(const clip *streamed) {
    ear_bank_retain(stored_of(streamed)->bank);
}

static void release_clip(const clip *streamed) {
    ear_bank_close(stored_of(streamed)->bank);
}

static ear_result open_clip(const clip *streamed, const ear_allocator *allocator, clip_decoder **decoder) {
    return ear_decoder_open(stored_of(streamed)->origin, allocator, decoder);
}

/// Half a second covers a slow disk. Low rates get more, since a voice at a high pitch uses them up as fast.
static uint32_t head_frame_count(const bank_clip *record) {
    enum { FEWEST = 8192 };
    uint32_t count = record->rate / 2 > FEWEST ? record->rate / 2 : FEWEST;
    return count < record->frame_count ? count : record->frame_count;
}

/// Decodes the part of a clip that stays in memory.
static ear_result decode_resident(stored_clip *stored, clip *playable) {
    const bank_clip *record = stored->record;
    const ear_allocator *allocator = &stored->storage->allocator;
    uint64_t size = bank_planar_size(record, playable->resident_frame_count);
    clip_decoder *decoder;
    ear_result result = ear_decoder_open(stored, allocator, &decoder);
    if (result != EAR_OK)
        return result;
    stored->decoded = size <= SIZE_MAX / 2 ? ear_allocate(allocator, (size_t)size, 1) : NULL;
    result = EAR_OUT_OF_MEMORY;
    if (stored->decoded) {
        void *samples = (char *)stored->decoded + (size_t)BANK_PCM_GUARD_FRAMES * bank_sample_size(record);
        playable->samples = samples;
        result = ear_decoder_read(decoder, 0, playable->resident_frame_count, samples, playable->channel_stride);
    }
    ear_decoder_close(decoder);
    return result;
}

static bool is_zero(const unsigned char *bytes, size_t size) {
    return bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0;
}

/// Points a clip at its samples in the bank.
static ear_result adopt_pcm(const stored_clip *stored, clip *playable) {
    const bank_clip *record = stored->record;
    size_t sample_size = bank_sample_size(record), guard_size = BANK_PCM_GUARD_FRAMES * sample_size;
    size_t used = record->frame_count * sample_size, stride = playable->channel_stride * sample_size;
    const unsigned char *samples = stored->storage->resident + record->data_offset + guard_size;
    playable->samples = samples;
    bool sound = is_zero(samples - guard_size, guard_size);
    for (uint32_t channel = 0; sound && channel < record->channel_count; channel++, samples += stride)
        sound = is_zero(samples + used, stride - used) &&
                (playable->format == SAMPLES_INT16 ||
                 ear_bank_samples_are_sound((const void *)samples, record->frame_count));
    if (sound)
        return EAR_OK;
    return ear_storage_refuse(stored->storage, EAR_BAD_DATA,
                              "the clip \"%s\" is corrupt: a sample is not finite, is far past full scale or lies "
                              "outside the clip",
                              stored->name);
}

/// Clips lie in order and never overlap, so the work of opening a bank is bounded by its size.
static bool claim_data(const bank_header *header, const bank_clip *record, uint64_t *end) {
    // A Vorbis packet takes at least a byte, and gives at most this many frames.
    enum { MOST_VORBIS_FRAMES_PER_BYTE = 4096 };
    bool resident = bank_clip_is_resident_pcm(record);
    uint64_t limit = resident ? header->resident_size : header->body_size;
    if (record->data_offset < *end || record->data_offset > limit || record->data_size > limit - record->data_offset ||
        (resident && record->data_offset % BANK_PCM_ALIGNMENT != 0))
        return false;
    *end = record->data_offset + record->data_size;
    return record->encoding == ENCODING_VORBIS ? record->frame_count / MOST_VORBIS_FRAMES_PER_BYTE < record->data_size
                                               : record->data_size == bank_pcm_size(record);
}

static void borrow_clip(ear_bank *bank, uint32_t index, clip_loan loan) {
    stored_clip *stored = &bank->stored_clips[index];
    // The first owner and not the lender, or each bank would keep all those before it.
    stored->origin = loan.bank->stored_clips[loan.index].origin;
    ear_bank_retain(stored->origin->bank);
    bank->clips[index] = loan.bank->clips[loan.index];
    if (bank->clips[index].source)
        bank->clips[index].source = &stored->source;
}

static ear_result load_clips(ear_bank *bank, const clip_loan *loans) {
    const bank_tables *tables = &bank->tables;
    bank_storage *storage = &bank->storage;
    bank->clips = ear_allocate(&storage->allocator, tables->clips_count, sizeof(clip));
    bank->stored_clips = ear_allocate(&storage->allocator, tables->clips_count, sizeof(stored_clip));
    if (!bank->clips || !bank->stored_clips)
        return EAR_OUT_OF_MEMORY;
    uint64_t resident_end = BANK_TABLES_OFFSET, other_end = storage->header.resident_size;
    ear_result result = EAR_OK;
    for (uint32_t i = 0; result == EAR_OK && i < tables->clips_count; i++) {
        const bank_clip *record = &tables->clips[i];
        stored_clip *stored = &bank->stored_clips[i];
        stored->source = (clip_source){retain_clip, release_clip, open_clip, ear_decoder_read, ear_decoder_close};
        stored->bank = bank;
        if (loans && loans[i].bank) {
            borrow_clip(bank, i, loans[i]);
            continue;
        }
        stored->origin = stored;
        stored->storage = storage;
        stored->record = record;
        stored->name = tables->text + record->name.text;
        bool in_place = bank_clip_is_resident_pcm(record);
        if (!claim_data(&storage->header, record, in_place ? &resident_end : &other_end))
            return ear_storage_refuse(storage, EAR_BAD_DATA, "the clip \"%s\" is corrupt: its data is out of place",
                                      stored->name);
        uint32_t resident_frame_count = record->stream ? head_frame_count(record) : record->frame_count;
        bank->clips[i] = (clip){
            .channel_stride = bank_channel_stride(resident_frame_count),
            .format = bank_clip_format(record),
            .channel_count = record->channel_count,
            .rate = record->rate,
            .frame_count = record->frame_count,
            .resident_frame_count = resident_frame_count,
            // A streamed clip that fits in its head has nothing left to stream.
            .source = resident_frame_count < record->frame_count ? &stored->source : NULL,
            .marker_frames = tables->marker_frames + record->markers.first,
            .marker_count = record->markers.count,
        };
        result = in_place ? adopt_pcm(stored, &bank->clips[i]) : decode_resident(stored, &bank->clips[i]);
    }
    return result;
}

static ear_result load(ear_bank *bank, const clip_loan *loans) {
    bank_storage *storage = &bank->storage;
    ear_result result = ear_storage_load(storage);
    if (result == EAR_OK)
        result = find_tables(bank);
    if (result == EAR_OK)
        result = ear_bank_validate(&bank->tables, &storage->allocator, &storage->logger, storage->place);
    return result == EAR_OK ? load_clips(bank, loans) : result;
}

/// Takes over the storage's reader, whatever happens.
static ear_result create(bank_storage *storage, const clip_loan *loans, ear_bank **created) {
    size_t place_size = strlen(storage->place) + 1;
    ear_bank *bank = ear_allocate(&storage->allocator, 1, sizeof *bank + place_size);
    if (!bank) {
        ear_storage_close(storage);
        return EAR_OUT_OF_MEMORY;
    }
    atomic_init(&bank->references, 1);
    bank->storage = *storage;
    bank->storage.place = memcpy(bank->place, storage->place, place_size);
    ear_result result = load(bank, loans);
    if (result == EAR_OK)
        *created = bank;
    else
        ear_bank_close(bank);
    return result;
}

/// Opens a path or, if there is none, `memory` or the reader.
static ear_result open_bank(const char *path, const void *memory, ear_bank_reader reader, const clip_loan *loans,
                            const ear_bank_options *options, ear_bank **bank) {
    static const ear_bank_options defaults;
    options = options ? options : &defaults;
    bank_storage storage = {.allocator = options->allocator,
                            .logger = options->logger,
                            .place = path ? path : "earshot",
                            .reader = reader,
                            .memory = memory};
    if (bank)
        *bank = NULL;
    const char *misuse = NULL;
    if (!bank || !(path || memory || reader.read))
        misuse = "opening a bank needs a path, bytes or a read function, and a place for the result";
    else if ((uintptr_t)memory % BANK_TABLE_ALIGNMENT != 0)
        misuse = "a bank in memory must be aligned to 8 bytes";
    if (misuse) {
        ear_storage_close(&storage);
        return ear_storage_refuse(&storage, EAR_INVALID, "%s", misuse);
    }
    ear_result result = path ? ear_file_reader_open(path, options, &storage.reader) : EAR_OK;
    if (result == EAR_OK)
        result = create(&storage, loans, bank);
    if (result == EAR_OUT_OF_MEMORY)
        ear_storage_refuse(&storage, result, "there is not enough memory to open the bank");
    return result;
}

ear_result ear_bank_open(const char *path, const ear_bank_options *options, ear_bank **bank) {
    return open_bank(path, NULL, (ear_bank_reader){0}, NULL, options, bank);
}

ear_result ear_bank_open_memory(const void *bytes, size_t size, void (*release)(void *user), void *user,
                                const ear_bank_options *options, ear_bank **bank) {
    return open_bank(NULL, bytes, (ear_bank_reader){.close = release, .user = user, .size = size}, NULL, options, bank);
}

ear_result ear_bank_open_reader(const ear_bank_reader *reader, const ear_bank_options *options, ear_bank **bank) {
    return open_bank(NULL, NULL, reader ? *reader : (ear_bank_reader){0}, NULL, options, bank);
}

ear_result ear_bank_open_borrowing(const void *memory, ear_bank_reader reader, const clip_loan *loans,
                                   const ear_bank_options *options, ear_bank **bank) {
    return open_bank(NULL, memory, reader, loans, options, bank);
}
