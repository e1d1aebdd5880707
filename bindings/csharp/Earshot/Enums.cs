// The enums of the C API. The headers say what each value means.
namespace Earshot
{
    /// <summary>Stands for a name in a project, and depends on that name alone. See Library.IdOf.</summary>
    [Mirrors("ear_id")]
    public enum Id : ulong { None }

    [Mirrors("ear_result")]
    public enum Result { Ok, Stale, UnknownId, Invalid, Ignored, OutOfMemory, IoError, BadData, Unsupported }

    [Mirrors("ear_log_level")]
    public enum LogLevel { Error, Warning, Info }

    [Mirrors("ear_shape")]
    public enum Shape { EqualPower, Linear, SCurve }

    [Mirrors("ear_simd")]
    public enum Simd { Best, Scalar, Sse2, Avx2, Avx512, Neon }

    [Mirrors("ear_priority")]
    public enum Priority { Default, Low, Medium, High, Critical }

    [Mirrors("ear_placement")]
    public enum Placement { Default, Position, Offset }

    [Mirrors("ear_positions_mode")]
    public enum PositionsMode { Synchronized, Decorrelated, Nearest }

    [Mirrors("ear_timing")]
    public enum Timing { Now, At, Aligned }

    [Mirrors("ear_end_reason")]
    public enum EndReason
    {
        Completed, Stopped, Crossfaded, Emitter, StolenByLimit, StolenByPool, RefusedInvalid, RefusedCooldown,
        RefusedLimit, RefusedEmitter, RefusedBusPaused, RefusedPoolFull, RefusedLate, RefusedOutOfMemory,
    }

    [Mirrors("ear_notification_kind")]
    public enum NotificationKind { Started, Looped, Marker, Stopping, Finished }

    [Mirrors("ear_scope_kind")]
    public enum ScopeKind { Global, Emitter, Sound }

    [Mirrors("ear_slew_mode")]
    public enum SlewMode { None, Ease, Rate }

    [Mirrors("ear_disable_mode")]
    public enum DisableMode { Keep, Stop, Pause }

    [Mirrors("ear_clock")]
    public enum Clock { Scaled, Unscaled }

    [Mirrors("ear_pause_policy")]
    public enum PausePolicy { DropOneShots, Hold }

    [Mirrors("ear_kind")]
    public enum Kind
    {
        Event, Bus, Parameter, Switch, SwitchValue, State, StateGroup, EffectProperty, Attenuation, Container, Clip,
    }

    [Mirrors("ear_steal")]
    public enum Steal { Oldest, Quietest, Furthest, LowestPriority, None }

    [Mirrors("ear_parameter_source")]
    public enum ParameterSource { Game, Distance, ApproachSpeed, Angle }

    [Mirrors("ear_voice_status")]
    public enum VoiceStatus { Real, Paused, Silent, TooFar, EngineCap, BusCap }

    [Mirrors("ear_trace_kind")]
    public enum TraceKind { Posted, Started, Stopping, Finished, PlayDropped, Voice, VoiceEnded }

    [Mirrors("ear_call_kind")]
    public enum CallKind
    {
        Update, TookEffect, SetTimeScale, Post, Crossfade, SequenceSetCursor, SoundStop, SoundSetPaused, SoundSeek,
        SoundSetVolume, SoundSetPitch, SoundSetPosition, SoundSetOffset, SoundSetAttenuation, PositionSetVolume,
        PositionSetPitch, PositionMove, PositionSetPaused, PositionStop, StopAll, SetAllPaused, ParameterSet,
        ParameterRamp, ParameterSnap, ParameterSnapAll, ParameterClear, ParameterSetSlew, SwitchSet, SwitchClear,
        EmitterCreate, EmitterDestroy, EmitterSetPosition, EmitterSetOrientation, EmitterSetScale, EmitterSetVelocity,
        EmitterTeleport, EmitterSetVolume, EmitterSetPitch, EmitterSetSeed, EmitterSetEnabled, EmitterSetDisableMode,
        EmitterSetPoint, SetListenerCount, ListenerSetPosition, ListenerSetOrientation, ListenerSetVelocity,
        ListenerTeleport, ListenerSetMix, BusSetVolume, BusSetPlayerVolume, BusSetMultiplier, BusSetMute, BusSetSolo,
        BusSetPaused, BusSetPausePolicy, BusSetMaxRealVoices, BusTriggerDucks, BusDuck, BusSetDuckClock, EffectSet,
        StateSet, StateClear, Reload,
    }
}
