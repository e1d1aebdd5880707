// The bank file, as its reader and its writer share it. docs/banks.md describes it.
//
//     header | directory | tables | resident PCM | Vorbis and streamed clips | checksums
//     <--------------- resident --------------->
//     <------------------------------- body ------------------------------->
#pragma once

#include "bank/layout.h"
#include "bank/ranges.h"
#include "base/clip.h"

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Banks are read in place, which needs a little-endian CPU."
#endif

/// No text file starts like this, and a tool that converts line ends spoils it.
#define BANK_MAGIC "\211EARB\r\n\032"

enum {
    BANK_MAGIC_SIZE = 8,
    BANK_VERSION = 1,
    BANK_BLOCK_SIZE = 32768, ///< The body has a checksum for each block of this many bytes; the last may be shorter.
    BANK_TABLE_ALIGNMENT = 8,
    BANK_PCM_ALIGNMENT = 64, ///< Of each channel of resident PCM.
    BANK_PCM_GUARD_FRAMES = 64,
};

_Static_assert((int)CLIP_GUARD_FRAMES <= (int)BANK_PCM_GUARD_FRAMES, "Stored clips are played where they lie.");

typedef enum bank_table_index {
#define X(type, name) TABLE_##name,
    BANK_TABLES(X)
#undef X
        TABLE_COUNT
} bank_table_index;

/// Every version starts with the magic and the version.
typedef struct bank_header {
    char magic[BANK_MAGIC_SIZE];
    uint32_t version;
    uint32_t table_count;
    uint64_t resident_size, body_size;
    uint64_t checksum; ///< Of the fields above, as block 0.
} bank_header;

/// An entry of the directory.
typedef struct bank_table_place {
    uint64_t offset;
    uint32_t count, record_size;
} bank_table_place;

enum { BANK_TABLES_OFFSET = sizeof(bank_header) + TABLE_COUNT * sizeof(bank_table_place) };

/// One table, whatever its records are.
typedef struct bank_table {
    const char *name;
    const void *records;
    uint32_t count, record_size;
} bank_table;

bank_table ear_bank_table(const bank_tables *tables, bank_table_index index);

uint64_t ear_bank_checksum(uint64_t block, const void *bytes, size_t size);

static inline uint64_t bank_round_up(uint64_t size, uint64_t unit) {
    return (size + unit - 1) / unit * unit;
}

static inline uint64_t bank_block_count(uint64_t size) {
    return bank_round_up(size, BANK_BLOCK_SIZE) / BANK_BLOCK_SIZE;
}

static inline uint64_t bank_file_size(const bank_header *header) {
    return header->body_size + bank_block_count(header->body_size) * sizeof(uint64_t);
}

/// What a clip's samples are in memory. Vorbis decodes to floats, since it can overshoot full scale.
static inline sample_format bank_clip_format(const bank_clip *record) {
    return record->encoding == ENCODING_INT16 ? SAMPLES_INT16 : SAMPLES_FLOAT;
}

static inline uint32_t bank_sample_size(const bank_clip *record) {
    return record->encoding == ENCODING_INT16 ? sizeof(int16_t) : sizeof(float);
}

/// Resident PCM is planar, with zeros round each channel, and is played where it lies. Streamed PCM is interleaved, so
/// that reading it never seeks.
static inline bool bank_clip_is_resident_pcm(const bank_clip *record) {
    return !record->stream && record->encoding != ENCODING_VORBIS;
}

/// Samples from one channel to the next. Zeros of the guard's length come first, and fill the rest of each stride.
static inline uint32_t bank_channel_stride(uint32_t frame_count) {
    return (uint32_t)bank_round_up(frame_count, BANK_PCM_ALIGNMENT / sizeof(int16_t)) + BANK_PCM_GUARD_FRAMES;
}

static inline uint64_t bank_planar_size(const bank_clip *record, uint32_t frame_count) {
    return (BANK_PCM_GUARD_FRAMES + (uint64_t)bank_channel_stride(frame_count) * record->channel_count) *
           bank_sample_size(record);
}

static inline uint64_t bank_pcm_size(const bank_clip *record) {
    return record->stream ? (uint64_t)record->frame_count * record->channel_count * bank_sample_size(record)
                          : bank_planar_size(record, record->frame_count);
}

/// Which of a Vorbis stream's channels holds a channel of WAV order.
uint32_t ear_bank_vorbis_channel(uint32_t channel_count, uint32_t channel);

/// Whether every sample is finite and within BANK_MAX_SAMPLE.
bool ear_bank_samples_are_sound(const float *samples, size_t count);

/// Copies one channel out of a PCM clip's interleaved frames.
void ear_bank_copy_channel(const bank_clip *record, const void *frames, size_t frame_count, uint32_t channel,
                           void *samples);
