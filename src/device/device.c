// Three threads share a device. SDL's mixes for the card. The keeper opens and closes cards, which can take seconds,
// and tells the game. The stand-in mixes by the wall clock whenever no card does.
#include <earshot/device.h>
#include <earshot/engine.h>

#include "base/log.h"
#include "base/memory.h"
#include "base/thread.h"
#include "device/card.h"

#include <string.h>

enum { MIN_BLOCK_FRAMES = 32, MAX_BLOCK_FRAMES = 8192, REASON_SIZE = 200 };

static const double watch_seconds = 0.01, retry_seconds = 0.5, load_window_seconds = 0.5, drain_seconds = 0.15;
/// A card that asks for nothing for this long has hung. One that is waking from standby can take over a second.
static const double hung_seconds = 2.5;
/// The stand-in makes up for being late by this much at most. More means that the machine slept.
static const double catch_up_seconds = 0.5;

typedef struct load_window {
    double mixed_seconds, busy_seconds, peak;
} load_window;

struct ear_device {
    ear_engine *engine;
    ear_device_options options;
    card_config card_config;
    float *dropped_samples;
    thread keeper, stand_in;
    atomic_bool tried, connected, closing, faded_out;
    atomic_uint losses;
    _Atomic double last_fill_time;
    _Atomic float load, peak_load;
    atomic_bool mixing; ///< Whoever sets this may mix, and has the fields below.
    bool heard;         ///< The last block went to a card, or there was none before.
    load_window window;
    char name[];
};

static double seconds_of(const ear_device *self, uint32_t frame_count) {
    return (double)frame_count / self->card_config.sample_rate;
}

static void mix(ear_device *self, float *samples, uint32_t frame_count) {
    double start = ear_seconds_now();
    if (self->options.mix)
        self->options.mix(self->options.user, samples, frame_count);
    else
        ear_mix(self->engine, samples, frame_count);
    double busy = ear_seconds_now() - start, lasts = seconds_of(self, frame_count);

    load_window *window = &self->window;
    window->mixed_seconds += lasts;
    window->busy_seconds += busy;
    window->peak = busy / lasts > window->peak ? busy / lasts : window->peak;
    if (window->mixed_seconds >= load_window_seconds) {
        self->load = (float)(window->busy_seconds / window->mixed_seconds);
        self->peak_load = (float)window->peak;
        *window = (load_window){0};
    }
}

static void fade(float *samples, uint32_t frame_count, uint32_t channel_count, float from, float to) {
    for (uint32_t frame = 0; frame < frame_count; frame++) {
        float gain = from + (to - from) * (float)(frame + 1) / (float)frame_count;
        for (uint32_t channel = 0; channel < channel_count; channel++)
            *samples++ *= gain;
    }
}

static void fill_card(void *user, uint8_t *bytes, int size) {
    ear_device *self = user;
    self->last_fill_time = ear_seconds_now();
    if (self->faded_out || atomic_exchange(&self->mixing, true)) {
        memset(bytes, 0, (size_t)size);
        return;
    }
    float *samples = (void *)bytes;
    uint32_t channel_count = self->card_config.channel_count;
    uint32_t frame_count = (uint32_t)((size_t)size / sizeof *samples / channel_count);
    mix(self, samples, frame_count);
    bool closing = self->closing;
    if (closing || !self->heard)
        fade(samples, frame_count, channel_count, self->heard ? 1 : 0, closing ? 0 : 1);
    self->heard = true;
    self->faded_out = closing;
    self->mixing = false;
}

static bool card_is_filling(const ear_device *self) {
    return ear_seconds_now() - self->last_fill_time < hung_seconds;
}

static void stand_in(void *argument) {
    ear_device *self = argument;
    uint32_t block_frames = self->card_config.block_frames;
    double due = ear_seconds_now();
    while (!self->closing) {
        double now = ear_seconds_now();
        if (card_is_filling(self)) {
            due = now;
            ear_sleep(watch_seconds);
        } else if (now < due) {
            ear_sleep(due - now);
        } else {
            if (!atomic_exchange(&self->mixing, true)) {
                mix(self, self->dropped_samples, block_frames);
                self->heard = false;
                self->mixing = false;
            }
            due = (now - due > catch_up_seconds ? now : due) + seconds_of(self, block_frames);
        }
    }
}

static void set_connected(ear_device *self, bool connected) {
    if (connected == self->connected)
        return;
    self->losses += !connected;
    self->connected = connected;
    if (connected)
        ear_log(&self->options.logger, EAR_LOG_INFO, NULL, "a sound card is playing");
    else
        ear_log(&self->options.logger, EAR_LOG_WARNING, NULL,
                "the sound card is lost; playing silently until one returns");
    if (self->options.changed)
        self->options.changed(self->options.user, connected);
}

static void start_card(ear_device *self, card *opened) {
    // Calling off the stand-in first keeps the two from mixing by turns.
    self->last_fill_time = ear_seconds_now();
    ear_card_start(opened);
}

/// Returns when the card is closed, because it was lost or the device is closing.
static void watch_card(ear_device *self, card *opened) {
    while (!self->faded_out && !ear_card_is_lost(opened) && (!self->closing || card_is_filling(self))) {
        set_connected(self, card_is_filling(self));
        ear_sleep(watch_seconds);
    }
    // Closing a card drops what the system still holds for it.
    if (self->faded_out)
        ear_sleep(drain_seconds + 2 * seconds_of(self, self->card_config.block_frames));
    // SDL goes on asking a lost card's callback for samples, so the clock runs until here.
    ear_card_close(opened);
    self->last_fill_time = -hung_seconds;
    if (!self->closing)
        set_connected(self, false);
}

static void keep_card(void *argument) {
    ear_device *self = argument;
    card sound_card = {0};
    char reason[REASON_SIZE];
    while (!self->closing) {
        bool opened = ear_card_open(&sound_card, &self->card_config, reason, sizeof reason);
        if (opened)
            start_card(self, &sound_card);
        if (!self->tried) {
            if (!opened)
                ear_log(&self->options.logger, EAR_LOG_WARNING, NULL,
                        "there is no sound card (%s); playing silently until there is one", reason);
            self->connected = opened;
            self->tried = true;
        }
        if (opened)
            watch_card(self, &sound_card);
        for (double retry = ear_seconds_now() + retry_seconds; !self->closing && ear_seconds_now() < retry;)
            ear_sleep(watch_seconds);
    }
    ear_card_finish(&sound_card);
}

/// The power of two that lasts nearest to 10 ms.
static uint32_t default_block_frames(uint32_t sample_rate) {
    uint32_t frames = MIN_BLOCK_FRAMES;
    while (frames * 140 < sample_rate)
        frames *= 2;
    return frames;
}

static void destroy(ear_device *self) {
    ear_release(&self->options.allocator, self->dropped_samples);
    ear_release(&self->options.allocator, self);
}

static ear_device *create(ear_engine *engine, const ear_engine_info *info, const ear_device_options *options) {
    size_t name_size = options->name ? strlen(options->name) + 1 : 0;
    ear_device *self = ear_allocate(&options->allocator, 1, sizeof *self + name_size);
    if (!self)
        return NULL;
    self->engine = engine;
    self->options = *options;
    self->card_config = (card_config){
        .name = options->name ? memcpy(self->name, options->name, name_size) : NULL,
        .sample_rate = info->sample_rate,
        .channel_count = info->channel_count,
        .block_frames = options->block_frames ? options->block_frames : default_block_frames(info->sample_rate),
        .fill = fill_card,
        .user = self,
    };
    self->heard = true;
    self->last_fill_time = -hung_seconds;
    self->dropped_samples =
        ear_allocate(&options->allocator, self->card_config.block_frames, info->channel_count * sizeof(float));
    if (self->dropped_samples)
        return self;
    destroy(self);
    return NULL;
}

static bool start(ear_device *self) {
    if (!ear_cards_begin())
        return false;
    if (ear_thread_start(&self->keeper, keep_card, self)) {
        while (!self->tried)
            ear_sleep(watch_seconds / 10);
        if (ear_thread_start(&self->stand_in, stand_in, self))
            return true;
        self->closing = true;
        ear_thread_join(&self->keeper);
    }
    ear_cards_end();
    return false;
}

static ear_result refuse(const ear_device_options *options, ear_result result, const char *why) {
    ear_log(&options->logger, EAR_LOG_ERROR, NULL, "cannot open a device: %s", why);
    return result;
}

ear_result ear_device_open(ear_engine *engine, const ear_device_options *options, ear_device **device) {
    static const ear_device_options defaults;
    options = options ? options : &defaults;
    *device = NULL;
    if (!engine)
        return refuse(options, EAR_INVALID, "the engine is NULL");
    ear_engine_info info;
    ear_engine_get(engine, &info);
    if (info.offline && !options->mix)
        return refuse(options, EAR_INVALID, "the engine is offline, so nothing would read its streams");
    if (options->block_frames && (options->block_frames < MIN_BLOCK_FRAMES || options->block_frames > MAX_BLOCK_FRAMES))
        return refuse(options, EAR_INVALID, "block_frames must be 0, or 32 to 8192");
    ear_device *self = create(engine, &info, options);
    if (!self)
        return refuse(options, EAR_OUT_OF_MEMORY, ear_result_text(EAR_OUT_OF_MEMORY));
    // The game's hook may ask about the device before this returns.
    *device = self;
    if (start(self))
        return EAR_OK;
    *device = NULL;
    destroy(self);
    return refuse(options, EAR_IO_ERROR, "SDL or a thread would not start");
}

void ear_device_close(ear_device *device) {
    if (!device)
        return;
    device->closing = true;
    ear_thread_join(&device->stand_in);
    ear_thread_join(&device->keeper);
    ear_cards_end();
    destroy(device);
}

void ear_device_get(const ear_device *device, ear_device_info *info) {
    *info = (ear_device_info){0};
    if (device)
        *info = (ear_device_info){.connected = device->connected,
                                  .losses = device->losses,
                                  .block_frames = device->card_config.block_frames,
                                  .load = device->load,
                                  .peak_load = device->peak_load};
}
