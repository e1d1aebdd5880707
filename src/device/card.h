// One opening of a sound card through SDL, in a way that leaves the game's own use of SDL alone.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct card_config {
    const char *name; ///< NULL is the system's default.
    uint32_t sample_rate, channel_count, block_frames;
    /// Called on SDL's audio thread for `size` bytes of interleaved floats.
    void (*fill)(void *user, uint8_t *bytes, int size);
    void *user;
} card_config;

/// Zero is none.
typedef uint32_t card;

/// Call on the game's thread, around all use of cards. Returns false on failure, with SDL's error set.
bool ear_cards_begin(void);
void ear_cards_end(void);

/// Opens a card, paused, or writes why not to `reason`. The same thread closes it.
card ear_card_open(const card_config *config, char *reason, size_t reason_size);
void ear_card_start(card self);
bool ear_card_is_lost(card self);

/// Waits for the card to play what it was given.
void ear_card_close(card self);
