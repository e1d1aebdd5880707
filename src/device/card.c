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

static card open_device(const card_config *config) {
    // Asking ALSA for a card that is not there fills standard error, so look first. A driver that cannot tell says -1.
    if (SDL_GetNumAudioDevices(0) == 0) {
        SDL_SetError("%s lists none", SDL_GetCurrentAudioDriver());
        return 0;
    }
    SDL_AudioSpec wanted = {.freq = (int)config->sample_rate,
                            .format = AUDIO_F32SYS,
                            .channels = (Uint8)config->channel_count,
                            .samples = (Uint16)config->block_frames,
                            .callback = config->fill,
                            .userdata = config->user};
    // With no changes allowed, SDL converts to whatever the card has.
    return SDL_OpenAudioDevice(config->name, 0, &wanted, NULL, 0);
}

// Each opening starts SDL's audio afresh, which finds a sound server that has started or restarted since the last.
card ear_card_open(const card_config *config, char *reason, size_t reason_size) {
    lock_acquire(&subsystems);
    bool started = SDL_InitSubSystem(SDL_INIT_AUDIO) == 0;
    card opened = started ? open_device(config) : 0;
    if (!opened)
        SDL_strlcpy(reason, SDL_GetError(), reason_size);
    if (started && !opened)
        SDL_QuitSubSystem(SDL_INIT_AUDIO);
    lock_release(&subsystems);
    return opened;
}

void ear_card_start(card self) {
    SDL_PauseAudioDevice(self, 0);
}

// SDL also posts an event, but the queue is the game's.
bool ear_card_is_lost(card self) {
    return SDL_GetAudioDeviceStatus(self) == SDL_AUDIO_STOPPED;
}

void ear_card_close(card self) {
    lock_acquire(&subsystems);
    SDL_CloseAudioDevice(self);
    SDL_QuitSubSystem(SDL_INIT_AUDIO);
    lock_release(&subsystems);
}
