#include "device/card.h"

#include "base/thread.h"

#include <SDL.h>

/// SDL counts its subsystems' users, and numbers its devices, with no lock of its own.
static lock subsystems;

// Audio starts SDL's events, which would take over SIGINT and SIGTERM. Starting them here first, with that turned off,
// also keeps later reopenings, on another thread, away from the game's event queue.
bool ear_cards_begin(void) {
    lock_acquire(&subsystems);
    const char *hint = SDL_GetHint(SDL_HINT_NO_SIGNAL_HANDLERS);
    char *before = hint ? SDL_strdup(hint) : NULL;
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    bool began = SDL_InitSubSystem(SDL_INIT_EVENTS) == 0;
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, before);
    SDL_free(before);
    lock_release(&subsystems);
    return began;
}

void ear_cards_end(void) {
    lock_acquire(&subsystems);
    SDL_QuitSubSystem(SDL_INIT_EVENTS);
    lock_release(&subsystems);
}

static void stop_driver(card *self) {
    if (self->has_driver)
        SDL_QuitSubSystem(SDL_INIT_AUDIO);
    self->has_driver = false;
}

static SDL_AudioDeviceID open_device(const card_config *config) {
    SDL_AudioSpec wanted = {.freq = (int)config->sample_rate,
                            .format = AUDIO_F32SYS,
                            .channels = (Uint8)config->channel_count,
                            .samples = (Uint16)config->block_frames,
                            .callback = config->fill,
                            .userdata = config->user};
    // With no changes allowed, SDL converts to whatever the card has.
    return SDL_OpenAudioDevice(config->name, 0, &wanted, NULL, 0);
}

// A driver that lists no card is left running, to hear of a new one. Asking ALSA for a card then would fill standard
// error, and SDL 2.26 crashes if it starts on a PulseAudio server that has none. A driver that lists a card which will
// not open may have lost its server, so it starts afresh next time.
bool ear_card_open(card *self, const card_config *config, char *reason, size_t reason_size) {
    lock_acquire(&subsystems);
    self->has_driver = self->has_driver || SDL_InitSubSystem(SDL_INIT_AUDIO) == 0;
    if (!self->has_driver) {
        SDL_strlcpy(reason, SDL_GetError(), reason_size);
    } else if (SDL_GetNumAudioDevices(0) == 0) {
        SDL_snprintf(reason, reason_size, "%s lists none", SDL_GetCurrentAudioDriver());
    } else {
        self->id = open_device(config);
        if (!self->id) {
            SDL_strlcpy(reason, SDL_GetError(), reason_size);
            stop_driver(self);
        }
    }
    lock_release(&subsystems);
    return self->id != 0;
}

void ear_card_start(const card *self) {
    SDL_PauseAudioDevice(self->id, 0);
}

// SDL also posts an event, but the queue is the game's.
bool ear_card_is_lost(const card *self) {
    return SDL_GetAudioDeviceStatus(self->id) == SDL_AUDIO_STOPPED;
}

void ear_card_close(card *self) {
    lock_acquire(&subsystems);
    SDL_CloseAudioDevice(self->id);
    lock_release(&subsystems);
    self->id = 0;
}

void ear_card_finish(card *self) {
    lock_acquire(&subsystems);
    stop_driver(self);
    SDL_TLSCleanup();
    lock_release(&subsystems);
}
