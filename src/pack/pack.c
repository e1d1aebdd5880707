#include "pack/pack.h"

#include "bank/format.h"
#include "bank/validate.h"
#include "base/log.h"
#include "base/memory.h"
#include "pack/vorbis.h"

#include <earshot/bank.h>

#include <inttypes.h>
#include <string.h>

typedef struct packer {
    const pack_input *input;
    pack_progress progress;
    bank_tables tables; ///< The input's, with `clips`.
    bank_clip *clips;   ///< The input's, with their data's place filled in.
    encoded_clip *encoded;
    bank_header header;
    bank_table_place places[TABLE_COUNT];
    uint64_t *checksums;

    pack_sink *sink;
    void *user;
    bool sink_failed;
    uint64_t written;
    unsigned char block[BANK_BLOCK_SIZE];
} packer;

static size_t sample_count(const bank_clip *record) {
    return (size_t)record->frame_count * record->channel_count;
}

static bool is_borrowed(const packer *self, size_t index) {
    return self->input->loans && self->input->loans[index].bank;
}

static ear_result prepare_clip(packer *self, uint32_t index) {
    if (is_borrowed(self, index))
        return EAR_OK;
    const pack_input *input = self->input;
    const pack_audio *audio = &input->audio[index];
    bank_clip *record = &self->clips[index];
    const char *name = self->tables.text + record->name.text;
    if (audio->format == SAMPLES_FLOAT && !ear_bank_samples_are_sound(audio->samples, sample_count(record))) {
        ear_log(&input->logger, EAR_LOG_ERROR, input->place,
                "the clip \"%s\" has a sample that is not finite or is far past full scale", name);
        return EAR_BAD_DATA;
    }
    if (record->encoding != ENCODING_VORBIS) {
        record->data_size = bank_pcm_size(record);
        return audio->format == bank_clip_format(record) ? EAR_OK : EAR_INVALID;
    }
    ear_result result = ear_vorbis_encode(record, audio, &self->progress, &self->encoded[index]);
    record->data_size = self->encoded[index].size;
    if (result == EAR_BAD_DATA)
        ear_log(&input->logger, EAR_LOG_ERROR, input->place,
                "Vorbis cannot encode the clip \"%s\" (%" PRIu32 " channels at %" PRIu32 " Hz); store it as PCM", name,
                record->channel_count, record->rate);
    return result;
}

static uint64_t place_clips(packer *self, uint64_t end, bool resident) {
    for (bank_clip *record = self->clips; record < self->clips + self->tables.clips_count; record++)
        if (bank_clip_is_resident_pcm(record) == resident && !is_borrowed(self, (size_t)(record - self->clips))) {
            record->data_offset = resident ? bank_round_up(end, BANK_PCM_ALIGNMENT) : end;
            end = record->data_offset + record->data_size;
        }
    return end;
}

static void lay_out(packer *self) {
    uint64_t end = BANK_TABLES_OFFSET;
    for (bank_table_index i = 0; i < TABLE_COUNT; i++) {
        bank_table table = ear_bank_table(&self->tables, i);
        self->places[i] = (bank_table_place){bank_round_up(end, BANK_TABLE_ALIGNMENT), table.count, table.record_size};
        end = self->places[i].offset + (uint64_t)table.count * table.record_size;
    }
    bank_header *header = &self->header;
    memcpy(header->magic, BANK_MAGIC, BANK_MAGIC_SIZE);
    header->version = BANK_VERSION;
    header->table_count = TABLE_COUNT;
    header->resident_size = place_clips(self, end, true);
    header->body_size = place_clips(self, header->resident_size, false);
    header->checksum = ear_bank_checksum(0, header, offsetof(bank_header, checksum));
}

/// Does everything that can fail but the sink, so that a sink gets a whole bank or nothing.
static ear_result prepare(packer *self) {
    const pack_input *input = self->input;
    ear_result result = ear_bank_validate(input->tables, &input->allocator, &input->logger, input->place);
    if (result != EAR_OK)
        return result;
    self->tables = *input->tables;
    uint32_t clip_count = self->tables.clips_count;
    self->tables.clips = self->clips = ear_allocate(&input->allocator, clip_count, sizeof(bank_clip));
    self->encoded = ear_allocate(&input->allocator, clip_count, sizeof(encoded_clip));
    if (!self->clips || !self->encoded)
        return EAR_OUT_OF_MEMORY;
    self->progress.input = input;
    for (uint32_t i = 0; i < clip_count; i++) {
        self->clips[i] = input->tables->clips[i];
        self->progress.total += (double)sample_count(&self->clips[i]) *
                                (self->clips[i].encoding == ENCODING_VORBIS ? VORBIS_WORK_PER_SAMPLE : 1);
    }
    for (uint32_t i = 0; result == EAR_OK && i < clip_count; i++)
        result = prepare_clip(self, i);
    if (result != EAR_OK)
        return result;
    lay_out(self);
    self->checksums = ear_allocate(&input->allocator, bank_block_count(self->header.body_size), sizeof(uint64_t));
    return self->checksums ? EAR_OK : EAR_OUT_OF_MEMORY;
}

/// Adds bytes to the body, or zeros if `bytes` is NULL.
static void put(packer *self, const void *bytes, uint64_t size) {
    for (uint64_t done = 0; done < size && !self->sink_failed;) {
        size_t used = self->written % BANK_BLOCK_SIZE;
        size_t part = size - done < BANK_BLOCK_SIZE - used ? size - done : BANK_BLOCK_SIZE - used;
        if (bytes)
            memcpy(self->block + used, (const char *)bytes + done, part);
        else
            memset(self->block + used, 0, part);
        uint64_t block = self->written / BANK_BLOCK_SIZE;
        done += part;
        self->written += part;
        if (used + part == BANK_BLOCK_SIZE || self->written == self->header.body_size) {
            self->checksums[block] = ear_bank_checksum(block, self->block, used + part);
            self->sink_failed = !self->sink(self->user, self->block, used + part);
        }
    }
}

static void pad_to(packer *self, uint64_t offset) {
    put(self, NULL, offset - self->written);
}

static void put_planar(packer *self, const bank_clip *record, const char *frames) {
    enum { PIECE_FRAMES = 2048 };
    union {
        int16_t shorts[PIECE_FRAMES];
        float floats[PIECE_FRAMES];
    } piece;
    size_t sample_size = bank_sample_size(record);
    put(self, NULL, BANK_PCM_GUARD_FRAMES * sample_size);
    for (uint32_t channel = 0; channel < record->channel_count; channel++) {
        for (size_t done = 0; done < record->frame_count; done += PIECE_FRAMES) {
            size_t count = record->frame_count - done < PIECE_FRAMES ? record->frame_count - done : PIECE_FRAMES;
            ear_bank_copy_channel(record, frames + done * record->channel_count * sample_size, count, channel, &piece);
            put(self, &piece, count * sample_size);
        }
        put(self, NULL, (bank_channel_stride(record->frame_count) - record->frame_count) * sample_size);
    }
}

static void put_clips(packer *self, bool resident) {
    for (uint32_t i = 0; i < self->tables.clips_count && !self->sink_failed; i++) {
        const bank_clip *record = &self->clips[i];
        if (bank_clip_is_resident_pcm(record) != resident || is_borrowed(self, i))
            continue;
        pad_to(self, record->data_offset);
        bool vorbis = record->encoding == ENCODING_VORBIS;
        if (resident)
            put_planar(self, record, self->input->audio[i].samples);
        else
            put(self, vorbis ? self->encoded[i].bytes : self->input->audio[i].samples, record->data_size);
        pack_advance(&self->progress, vorbis ? 0 : (double)sample_count(record));
    }
}

static ear_result emit(packer *self, pack_sink *sink, void *user) {
    self->sink = sink;
    self->user = user;
    put(self, &self->header, sizeof self->header);
    put(self, self->places, sizeof self->places);
    for (bank_table_index i = 0; i < TABLE_COUNT; i++) {
        bank_table table = ear_bank_table(&self->tables, i);
        pad_to(self, self->places[i].offset);
        put(self, table.records, (uint64_t)table.count * table.record_size);
    }
    put_clips(self, true);
    put_clips(self, false);
    if (self->sink_failed || !sink(user, self->checksums, bank_block_count(self->header.body_size) * sizeof(uint64_t)))
        return EAR_IO_ERROR;
    if (self->input->progress)
        self->input->progress(self->input->user, 1);
    return EAR_OK;
}

static ear_result finish(packer *self, ear_result result) {
    const pack_input *input = self->input;
    for (uint32_t i = 0; self->encoded && i < self->tables.clips_count; i++)
        ear_release(&input->allocator, self->encoded[i].bytes);
    ear_release(&input->allocator, self->encoded);
    ear_release(&input->allocator, self->clips);
    ear_release(&input->allocator, self->checksums);
    if (result == EAR_OUT_OF_MEMORY)
        ear_log(&input->logger, EAR_LOG_ERROR, input->place, "there is not enough memory to write the bank");
    return result;
}

ear_result ear_pack_write(const pack_input *input, pack_sink *sink, void *user) {
    packer self = {.input = input};
    ear_result result = prepare(&self);
    return finish(&self, result == EAR_OK ? emit(&self, sink, user) : result);
}

/// A bank in memory, which knows how to free itself.
typedef struct packed_bank {
    ear_allocator allocator;
    size_t size;
    _Alignas(MEMORY_ALIGNMENT) unsigned char bytes[];
} packed_bank;

static bool append_to_memory(void *user, const void *bytes, size_t size) {
    packed_bank *packed = user;
    memcpy(packed->bytes + packed->size, bytes, size);
    packed->size += size;
    return true;
}

static void release_memory(void *user) {
    ear_release(&((packed_bank *)user)->allocator, user);
}

ear_result ear_pack_open(const pack_input *input, ear_bank **bank) {
    *bank = NULL;
    packer self = {.input = input};
    ear_result result = prepare(&self);
    if (result != EAR_OK)
        return finish(&self, result);
    packed_bank *packed = ear_allocate(&input->allocator, 1, sizeof *packed + bank_file_size(&self.header));
    if (!packed)
        return finish(&self, EAR_OUT_OF_MEMORY);
    packed->allocator = input->allocator;
    finish(&self, emit(&self, append_to_memory, packed));
    ear_bank_options options = {.allocator = input->allocator, .logger = input->logger};
    return ear_bank_open_borrowing(packed->bytes,
                                   (ear_bank_reader){.close = release_memory, .user = packed, .size = packed->size},
                                   input->loans, &options, bank);
}
