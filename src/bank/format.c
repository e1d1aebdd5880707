#include "bank/format.h"

#include "base/random.h"
#include "base/units.h"

bank_table ear_bank_table(const bank_tables *tables, bank_table_index index) {
    switch (index) {
#define X(type, name)  \
    case TABLE_##name: \
        return (bank_table){#name, tables->name, tables->name##_count, sizeof(type)};
        BANK_TABLES(X)
#undef X
    default:
        return (bank_table){.name = ""};
    }
}

enum { LANES = 4, STRIPE_SIZE = LANES * sizeof(uint64_t) };

// Each step is one-to-one in both the lane and the word, so damage within one word always changes the result.
static inline void absorb(uint64_t lanes[LANES], const unsigned char *stripe) {
    for (int i = 0; i < LANES; i++) {
        uint64_t word;
        memcpy(&word, stripe + i * sizeof word, sizeof word);
        uint64_t sum = lanes[i] + word * UINT64_C(0xbf58476d1ce4e5b9);
        lanes[i] = (sum << 31 | sum >> 33) * UINT64_C(0x94d049bb133111eb);
    }
}

uint64_t ear_bank_checksum(uint64_t block, const void *bytes, size_t size) {
    const unsigned char *next = bytes;
    uint64_t lanes[LANES] = {1, 2, 3, 4};
    for (size_t left = size; left >= STRIPE_SIZE; left -= STRIPE_SIZE, next += STRIPE_SIZE)
        absorb(lanes, next);
    unsigned char last[STRIPE_SIZE] = {0};
    memcpy(last, next, size % STRIPE_SIZE);
    absorb(lanes, last);
    uint64_t checksum = block * BANK_BLOCK_SIZE + size;
    for (int i = 0; i < LANES; i++)
        checksum = scramble(checksum ^ lanes[i]);
    return checksum;
}

uint32_t ear_bank_vorbis_channel(uint32_t channel_count, uint32_t channel) {
    static const uint8_t orders[MAX_CHANNELS][MAX_CHANNELS] = {
        {0},
        {0, 1},
        {0, 2, 1},
        {0, 1, 2, 3},
        {0, 2, 1, 3, 4},
        {0, 2, 1, 5, 3, 4},
        {0, 2, 1, 6, 5, 3, 4},
        {0, 2, 1, 7, 5, 6, 3, 4},
    };
    return orders[channel_count - 1][channel];
}

bool ear_bank_samples_are_sound(const float *samples, size_t count) {
    int wrong = 0;
    for (size_t i = 0; i < count; i++)
        wrong |= !(fabsf(samples[i]) <= BANK_MAX_SAMPLE);
    return !wrong;
}

void ear_bank_copy_channel(const bank_clip *record, const void *frames, size_t frame_count, uint32_t channel,
                           void *samples) {
    size_t step = record->channel_count;
    if (record->encoding == ENCODING_INT16)
        for (size_t i = 0; i < frame_count; i++)
            ((int16_t *)samples)[i] = ((const int16_t *)frames)[i * step + channel];
    else
        for (size_t i = 0; i < frame_count; i++)
            ((float *)samples)[i] = ((const float *)frames)[i * step + channel];
}
