// The functions of the C API. A C bool is a byte, and text is UTF-8 that ends with a zero.
using System;
using System.Runtime.InteropServices;
using System.Security;

namespace Earshot
{
    [SuppressUnmanagedCodeSecurity]
    internal static unsafe class Native
    {
        const string Library = "earshot";
        const CallingConvention Cdecl = CallingConvention.Cdecl;

        // base.h
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern IntPtr ear_result_text(Result result);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern IntPtr ear_version();
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Id ear_id_of(byte[] name);

        // bank.h
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_bank_open(byte[] path, ref BankOptions options, out IntPtr bank);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_bank_open_memory(IntPtr bytes, UIntPtr size, IntPtr release, IntPtr user,
            ref BankOptions options, out IntPtr bank);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_bank_open_reader(ref BankReader reader, ref BankOptions options,
            out IntPtr bank);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern void ear_bank_close(IntPtr bank);

        // engine.h
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_engine_create(ref EngineConfig config, out IntPtr engine);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern void ear_engine_destroy(IntPtr engine);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_engine_reload(IntPtr engine, IntPtr bank);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_update(IntPtr engine, float seconds);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern void ear_mix(IntPtr engine, float* samples, uint frameCount);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern void ear_fill_streams(IntPtr engine);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern double ear_mixer_time(IntPtr engine);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_set_time_scale(IntPtr engine, float scale);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern void ear_engine_get(IntPtr engine, out EngineInfo info);

        // sound.h
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern SoundHandle ear_post(IntPtr engine, Id @event, PostOptions* options);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern SoundHandle ear_crossfade(IntPtr engine, SoundHandle from, Id @event, PostOptions* options,
            float seconds, Shape shape);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_event_estimate(IntPtr engine, Id @event, PostOptions* options,
            out Duration duration);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_sequence_set_cursor(IntPtr engine, EmitterHandle emitter, Id container,
            uint step);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_sound_stop(IntPtr engine, SoundHandle sound, float fadeSeconds);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_sound_set_paused(IntPtr engine, SoundHandle sound, byte paused);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_sound_seek(IntPtr engine, SoundHandle sound, double seconds);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_sound_set_volume(IntPtr engine, SoundHandle sound, float volumeDb);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_sound_set_pitch(IntPtr engine, SoundHandle sound, float pitchCents);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_sound_set_position(IntPtr engine, SoundHandle sound, Vector position);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_sound_set_offset(IntPtr engine, SoundHandle sound, Vector offset);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_sound_set_attenuation(IntPtr engine, SoundHandle sound, Id attenuation);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_position_set_volume(IntPtr engine, SoundHandle sound, uint index,
            float volumeDb);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_position_set_pitch(IntPtr engine, SoundHandle sound, uint index,
            float pitchCents);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_position_move(IntPtr engine, SoundHandle sound, uint index, Vector position);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_position_set_paused(IntPtr engine, SoundHandle sound, uint index, byte paused);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_position_stop(IntPtr engine, SoundHandle sound, uint index, float fadeSeconds);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_stop_all(IntPtr engine, float fadeSeconds);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_set_all_paused(IntPtr engine, byte paused);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_sound_get(IntPtr engine, SoundHandle sound, out SoundInfo info);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern IntPtr ear_end_reason_text(EndReason reason);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern byte ear_next_notification(IntPtr engine, out Notification notification);

        // parameter.h
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern float ear_slew_step(ref Slew slew, float current, float target, float seconds);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_parameter_set(IntPtr engine, ScopeHandle scope, Id parameter, float value);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_parameter_ramp(IntPtr engine, ScopeHandle scope, Id parameter, float target,
            float seconds);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_parameter_snap(IntPtr engine, ScopeHandle scope, Id parameter);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_parameter_snap_all(IntPtr engine, ScopeHandle scope);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_parameter_clear(IntPtr engine, ScopeHandle scope, Id parameter);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_parameter_set_slew(IntPtr engine, ScopeHandle scope, Id parameter, Slew* slew);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_parameter_get(IntPtr engine, ScopeHandle scope, Id parameter,
            out ParameterValue value);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_switch_set(IntPtr engine, ScopeHandle scope, Id switchId, Id value);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_switch_clear(IntPtr engine, ScopeHandle scope, Id switchId);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_switch_get(IntPtr engine, ScopeHandle scope, Id switchId,
            out SwitchValue value);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern uint ear_parameter_list(IntPtr engine, ScopeHandle scope, ParameterValue* values,
            uint capacity);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern uint ear_switch_list(IntPtr engine, ScopeHandle scope, SwitchValue* values, uint capacity);

        // space.h
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern EmitterHandle ear_emitter_create(IntPtr engine, ref EmitterOptions options);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_emitter_destroy(IntPtr engine, EmitterHandle emitter);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_emitter_set_position(IntPtr engine, EmitterHandle emitter, Vector position);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_emitters_set_positions(IntPtr engine, EmitterHandle* emitters,
            Vector* positions, uint count);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_emitter_set_orientation(IntPtr engine, EmitterHandle emitter, Vector forward,
            Vector up);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_emitter_set_scale(IntPtr engine, EmitterHandle emitter, Vector scale);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_emitter_set_velocity(IntPtr engine, EmitterHandle emitter, Vector* velocity);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_emitter_teleport(IntPtr engine, EmitterHandle emitter);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_emitter_set_volume(IntPtr engine, EmitterHandle emitter, float volumeDb);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_emitter_set_pitch(IntPtr engine, EmitterHandle emitter, float pitchCents);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_emitter_set_seed(IntPtr engine, EmitterHandle emitter, ulong seed);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_emitter_set_enabled(IntPtr engine, EmitterHandle emitter, byte enabled);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_emitter_set_disable_mode(IntPtr engine, EmitterHandle emitter, DisableMode mode,
            float stopFadeSeconds);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_emitter_set_point(IntPtr engine, EmitterHandle emitter, Id point,
            Vector offset);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_emitter_get_point(IntPtr engine, EmitterHandle emitter, Id id, out Point point);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern uint ear_emitter_list_points(IntPtr engine, EmitterHandle emitter, Point* points,
            uint capacity);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_emitter_get(IntPtr engine, EmitterHandle emitter, out EmitterInfo info);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern uint ear_emitter_list(IntPtr engine, EmitterInfo* emitters, uint capacity);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_set_listener_count(IntPtr engine, uint count);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_listener_set_position(IntPtr engine, uint listener, Vector position);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_listener_set_orientation(IntPtr engine, uint listener, Vector forward,
            Vector up);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_listener_set_velocity(IntPtr engine, uint listener, Vector* velocity);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_listener_teleport(IntPtr engine, uint listener);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_listener_set_mix(IntPtr engine, uint listener, float weight, float width);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_listener_get(IntPtr engine, uint listener, out ListenerInfo info);

        // bus.h
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_bus_set_volume(IntPtr engine, Id bus, float volumeDb, float seconds);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_bus_set_player_volume(IntPtr engine, Id bus, float volumeDb);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_bus_set_multiplier(IntPtr engine, Id bus, float multiplier);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_bus_set_mute(IntPtr engine, Id bus, byte mute);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_bus_set_solo(IntPtr engine, Id bus, byte solo);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_bus_set_paused(IntPtr engine, Id bus, byte paused);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_bus_set_pause_policy(IntPtr engine, Id bus, PausePolicy policy);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_bus_set_max_real_voices(IntPtr engine, Id bus, uint count);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_bus_trigger_ducks(IntPtr engine, Id bus, float holdSeconds);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_bus_duck(IntPtr engine, Id bus, float db, float attackSeconds,
            float holdSeconds, float releaseSeconds);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_bus_set_duck_clock(IntPtr engine, Id bus, Clock clock);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_bus_get(IntPtr engine, Id bus, out BusInfo info);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern uint ear_bus_list(IntPtr engine, BusInfo* buses, uint capacity);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern uint ear_bus_list_sends(IntPtr engine, Id bus, BusLink* sends, uint capacity);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern uint ear_bus_list_ducks(IntPtr engine, Id bus, BusLink* ducks, uint capacity);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_effect_set(IntPtr engine, Id property, float value, float seconds);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_effect_get(IntPtr engine, Id property, out EffectInfo info);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_state_set(IntPtr engine, Id state, float seconds);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_state_clear(IntPtr engine, Id group, float seconds);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Id ear_state_active(IntPtr engine, Id group);

        // definitions.h
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Id ear_find(IntPtr engine, Kind kind, byte[] name);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern IntPtr ear_name(IntPtr engine, Kind kind, Id id);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern uint ear_list(IntPtr engine, Kind kind, Id* ids, uint capacity);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_event_describe(IntPtr engine, Id @event, out EventInfo info);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_parameter_describe(IntPtr engine, Id parameter, out ParameterInfo info);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_switch_describe(IntPtr engine, Id switchId, out SwitchInfo info);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern uint ear_switch_list_options(IntPtr engine, Id switchId, SwitchOption* options,
            uint capacity);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Id ear_switch_value_for(IntPtr engine, Id switchId, float number);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_state_describe(IntPtr engine, Id state, out StateInfo info);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_attenuation_describe(IntPtr engine, Id attenuation, float distance,
            out AttenuationInfo info);

        // inspect.h
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern IntPtr ear_voice_status_text(VoiceStatus status);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern uint ear_voice_list(IntPtr engine, Id bus, VoiceInfo* voices, uint capacity);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Result ear_observer_add(IntPtr engine, ref Observer observer);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern void ear_observer_remove(IntPtr engine, IntPtr user);
    }
}
