/// The mix: buses, ducks, effects and states. Transitions run in real time.
///
/// A bus's level is its volume, its states' offset and the player's volume, times its multiplier, its ducks and its
/// curves, times its parent's. Each is separate, so none undoes another.
#ifndef EARSHOT_BUS_H
#define EARSHOT_BUS_H

#include <earshot/base.h>

/// In place of a transition's seconds: the state's own `transition`.
#define EAR_STATE_TRANSITION (-1.0f)

typedef enum ear_clock { EAR_CLOCK_SCALED, EAR_CLOCK_UNSCALED } ear_clock;

/// What becomes of a sound posted to a paused bus.
typedef enum ear_pause_policy {
    EAR_PAUSED_DROP_ONE_SHOTS, ///< One that does not loop is dropped; a loop waits.
    EAR_PAUSED_HOLD,           ///< Every sound waits.
} ear_pause_policy;

/// Moves the mix's own level for a bus, straight in dB. Volumes are held within -80 (silence) to 24 dB.
EAR_API ear_result ear_bus_set_volume(ear_engine *engine, ear_id bus, float volume_db, float seconds);

/// For a settings page.
EAR_API ear_result ear_bus_set_player_volume(ear_engine *engine, ear_id bus, float volume_db);

/// A linear gain, held within 0 to 1.
EAR_API ear_result ear_bus_set_multiplier(ear_engine *engine, ear_id bus, float multiplier);

/// Silences a bus and all under it, soloed or not.
EAR_API ear_result ear_bus_set_mute(ear_engine *engine, ear_id bus, bool mute);

/// While any bus is soloed, only soloed buses and those under them are heard, through their parents.
EAR_API ear_result ear_bus_set_solo(ear_engine *engine, ear_id bus, bool solo);

/// Holds or lets go every sound on a bus and under it. A child cannot override its parent's pause.
EAR_API ear_result ear_bus_set_paused(ear_engine *engine, ear_id bus, bool paused);
EAR_API ear_result ear_bus_set_pause_policy(ear_engine *engine, ear_id bus, ear_pause_policy policy);

/// Caps the real voices on a bus and under it; 0 is no cap. It never ends a sound.
EAR_API ear_result ear_bus_set_max_real_voices(ear_engine *engine, ear_id bus, uint32_t count);

/// Ducks every bus in this one's `ducks`. The hold begins when the attack ends.
EAR_API ear_result ear_bus_trigger_ducks(ear_engine *engine, ear_id bus, float hold_seconds);

/// Ducks this bus itself, by `db` (-80 to 0), from the level that it is at. Of several ducks the deepest wins, and of
/// more than 16 the one that ends first gives way.
EAR_API ear_result ear_bus_duck(ear_engine *engine, ear_id bus, float db, float attack_seconds, float hold_seconds,
                                float release_seconds);

/// Sets the clock that later ducks of this bus run on.
EAR_API ear_result ear_bus_set_duck_clock(ear_engine *engine, ear_id bus, ear_clock clock);

typedef struct ear_bus_info {
    ear_id id, parent; ///< The master's parent is 0.
    float volume_db;
    float authored_volume_db; ///< What the project says.
    float state_offset_db, player_volume_db, multiplier;
    float duck_db, curve_gain;
    float final_gain;                ///< Linear, for a sound posted straight to it: parents, mute and solo included.
    float low_pass_hz, high_pass_hz; ///< From its curves; open is 22,000 and 10.
    float peak, rms;                 ///< Linear, after its level.
    float duck_attack_seconds, duck_release_seconds;
    ear_clock duck_clock;
    ear_pause_policy pause_policy;
    uint32_t max_real_voices;
    uint32_t real_voices; ///< On it and under it.
    bool mute, solo, paused;
    bool is_muted, is_paused; ///< By itself or by a parent.
    bool authored_mute, authored_solo;
    uint64_t reserved[4];
} ear_bus_info;

EAR_API ear_result ear_bus_get(ear_engine *engine, ear_id bus, ear_bus_info *info);

/// Fills in up to `capacity` items, parents before their children, and returns how many there are.
EAR_API uint32_t ear_bus_list(ear_engine *engine, ear_bus_info *buses, uint32_t capacity);

/// A bus that another sends to or ducks.
typedef struct ear_bus_link {
    ear_id to;
    float db; ///< A send's level now, with its curves, or a duck's depth.
    bool pre_fader;
    uint64_t reserved[2];
} ear_bus_link;

EAR_API uint32_t ear_bus_list_sends(ear_engine *engine, ear_id bus, ear_bus_link *sends, uint32_t capacity);
EAR_API uint32_t ear_bus_list_ducks(ear_engine *engine, ear_id bus, ear_bus_link *ducks, uint32_t capacity);

/// Moves the property whose name is "BUS.EFFECT.PROPERTY", within its range. One in Hz moves in octaves.
EAR_API ear_result ear_effect_set(ear_engine *engine, ear_id property, float value, float seconds);

typedef struct ear_effect_info {
    ear_id id, bus;
    const char *type, *unit; ///< Such as "reverb"; "Hz", "dB", "s" or "". In static storage.
    uint32_t effect_index;   ///< Its effect's place in the bus's list.
    float value;
    float authored_value; ///< What the project says.
    float min, max;
    uint64_t reserved[4];
} ear_effect_info;

EAR_API ear_result ear_effect_get(ear_engine *engine, ear_id property, ear_effect_info *info);

/// Makes a state its group's active one, over `seconds` or EAR_STATE_TRANSITION. If it is already, nothing changes.
EAR_API ear_result ear_state_set(ear_engine *engine, ear_id state, float seconds);

/// Leaves a group's state. Its offsets go back over `seconds`; nothing else is undone.
EAR_API ear_result ear_state_clear(ear_engine *engine, ear_id group, float seconds);

/// A group's active state, or 0.
EAR_API ear_id ear_state_active(ear_engine *engine, ear_id group);

#endif
