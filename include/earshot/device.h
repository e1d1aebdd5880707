/// Playing an engine through the sound card. Link earshot-device, which uses SDL2.
///
/// The device calls ear_mix(), so the game must not. While there is no sound card, at first or after an unplug, the
/// device mixes in real time and drops the samples: the clock runs, sounds finish, and sound returns when a card does.
/// A game that uses SDL itself initialises it before ear_device_open(), and quits it after ear_device_close().
/// A card whose rate or channels differ from the engine's gets the mix converted.
#ifndef EARSHOT_DEVICE_H
#define EARSHOT_DEVICE_H

#include <earshot/base.h>

typedef struct ear_device ear_device;

typedef struct ear_device_options {
    const char *name;      ///< A sound card, as SDL names it; NULL is the system's default. It is copied.
    uint32_t block_frames; ///< How many frames to mix at a time, 32 to 8,192; 0 is about 10 ms.
    ear_allocator allocator;
    ear_logger logger; ///< Warned when there is no sound card, and told when one returns.
    /// Optional. Called on the device's own thread when the sound card is lost or returns. It may call the engine and
    /// ear_device_get(), but not ear_device_close().
    void (*changed)(void *user, bool connected);
    /// Optional. Called in place of ear_mix(), by one thread at a time, for a game that adds to the mix or meters it.
    void (*mix)(void *user, float *samples, uint32_t frame_count);
    void *user;
    uint64_t reserved[8];
} ear_device_options;

/// Starts mixing an engine, which must outlive the device and, without `mix`, must not be `offline`. Having no sound
/// card is not a failure: ear_device_get() tells. On failure `*device` is NULL and the log says why.
EAR_API ear_result ear_device_open(ear_engine *engine, const ear_device_options *options, ear_device **device);

/// Fades out over one block, lets the card play that, and stops. Accepts NULL.
EAR_API void ear_device_close(ear_device *device);

typedef struct ear_device_info {
    bool connected;        ///< A sound card is playing the mix.
    uint32_t losses;       ///< How many times one has been lost.
    uint32_t block_frames; ///< Of each ear_mix().
    /// The time that ear_mix() took, as a share of the time that its samples last: the mean and the worst block of the
    /// last half second. At 1 the sound breaks up.
    float load, peak_load;
    uint64_t reserved[8];
} ear_device_info;

EAR_API void ear_device_get(const ear_device *device, ear_device_info *info);

#endif
