// A sound card through SDL, in a way that leaves the game's own use of SDL alone.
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

/// All zeros is closed. One thread makes all the calls on it.
typedef struct card {
    uint32_t id;
    bool has_driver;
} card;

/// Call on the game's thread, around all use of cards. Returns false on failure.
bool ear_cards_begin(void);
void ear_cards_end(void);

/// Opens the card, paused, or writes why not to `reason`.
bool ear_card_open(card *self, const card_config *config, char *reason, size_t reason_size);
void ear_card_start(const card *self);
bool ear_card_is_lost(const card *self);

/// It may be opened again.
void ear_card_close(card *self);

/// The last call, on a closed card: frees what SDL keeps for it and for this thread.
void ear_card_finish(card *self);
