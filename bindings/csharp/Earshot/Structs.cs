// The structs of the C API, field for field. The headers say what each field means.
//
// A C bool is a byte behind a property, so that every struct crosses to C as it is, with no marshalling. Reading a
// string property makes a string.
using System;

#pragma warning disable 169, 649 // C reads and writes fields that C# never does.

namespace Earshot
{
    [Mirrors("ear_sound")]
    public partial struct SoundHandle
    {
        public uint Slot, Generation;
    }

    [Mirrors("ear_emitter")]
    public partial struct EmitterHandle
    {
        public uint Slot, Generation;
    }

    [Mirrors("ear_vector")]
    public partial struct Vector
    {
        public float X, Y, Z;
    }

    [Mirrors("ear_allocator")]
    public struct Allocator
    {
        public IntPtr Allocate;
        public IntPtr Release;
        public IntPtr User;
    }

    [Mirrors("ear_logger")]
    internal struct Logger
    {
        public IntPtr Write;
        public IntPtr User;
    }

    [Mirrors("ear_bank_options")]
    internal unsafe struct BankOptions
    {
        public Allocator Allocator;
        public Logger Logger;
        fixed ulong reserved[8];
    }

    [Mirrors("ear_bank_reader")]
    internal unsafe struct BankReader
    {
        public IntPtr Read;
        public IntPtr Close;
        public IntPtr User;
        public ulong Size;
        fixed ulong reserved[4];
    }

    [Mirrors("ear_engine_config")]
    public unsafe struct EngineConfig
    {
        internal IntPtr Bank;
        public uint SampleRate;
        public uint ChannelCount;
        public ulong Seed;
        public Allocator Allocator;
        internal Logger Logger;
        public Simd Simd;
        public uint MaxNotifications;
        public uint MaxStreams;
        byte offline;
        fixed ulong reserved[8];

        public bool Offline { get => offline != 0; set => offline = value ? (byte)1 : (byte)0; }
    }

    [Mirrors("ear_engine_info")]
    public unsafe struct EngineInfo
    {
        public ulong Seed;
        public ulong MixedFrames;
        public ulong DroppedNotifications, StreamUnderruns;
        public uint SampleRate, ChannelCount;
        public uint LatencyFrames;
        public Simd Simd;
        public uint MaxRealVoices, MaxVirtualVoices;
        public uint RealVoices, VirtualVoices;
        public uint ReserveVoices;
        public uint MixedVoices;
        public uint Sounds, Emitters, Listeners, Streams;
        public uint Reloads;
        public float TimeScale;
        byte rightHanded, offline;
        fixed ulong reserved[8];

        public bool RightHanded => rightHanded != 0;
        public bool Offline => offline != 0;
    }

    [Mirrors("ear_value")]
    public partial struct PostValue
    {
        public Id Id;
        public Id Value;
        public float Number;
    }

    [Mirrors("ear_post_options")]
    public unsafe struct PostOptions
    {
        public EmitterHandle Emitter;
        public Id Point;
        public Placement Placement;
        public Vector Position;
        internal IntPtr Positions;
        internal uint PositionCount;
        public PositionsMode PositionsMode;
        internal IntPtr Values;
        internal uint ValueCount;
        public float VolumeDb, PitchCents;
        public Priority Priority;
        public ulong Seed;
        public Id Bus;
        public Timing Timing;
        public double StartTime;
        public double StartOffset;
        public ulong Tag;
        fixed ulong reserved[4];
    }

    [Mirrors("ear_duration")]
    public unsafe struct Duration
    {
        public double Shortest, Longest;
        byte loops;
        byte known;
        fixed ulong reserved[2];

        public bool Loops => loops != 0;
        public bool Known => known != 0;
    }

    [Mirrors("ear_sound_info")]
    public unsafe struct SoundInfo
    {
        public Id Event;
        public EmitterHandle Emitter;
        public ulong Tag;
        public double Time, Duration;
        public float VolumeDb, PitchCents;
        public Vector Position;
        public uint PositionCount;
        public uint Voices, RealVoices;
        byte playing;
        byte paused;
        byte isVirtual;
        byte stopping;
        fixed ulong reserved[4];

        public bool Playing => playing != 0;
        public bool Paused => paused != 0;
        public bool IsVirtual => isVirtual != 0;
        public bool Stopping => stopping != 0;
    }

    [Mirrors("ear_notification")]
    public unsafe struct Notification
    {
        public NotificationKind Kind;
        public EndReason Reason;
        public SoundHandle Sound;
        public Id Event;
        public ulong Tag;
        public Id Marker;
        public double MarkerSeconds;
        public uint LoopCount;
        fixed ulong reserved[2];
    }

    [Mirrors("ear_scope")]
    public struct ScopeHandle
    {
        public ScopeKind Kind;
        public uint Slot, Generation;
    }

    [Mirrors("ear_slew")]
    public struct Slew
    {
        public SlewMode Mode;
        public float Up, Down;
    }

    [Mirrors("ear_parameter_value")]
    public unsafe struct ParameterValue
    {
        public Id Id;
        public float Written;
        public float Heard;
        byte isSet;
        byte moving;
        fixed ulong reserved[2];

        public bool IsSet => isSet != 0;
        public bool Moving => moving != 0;
    }

    [Mirrors("ear_switch_value")]
    public unsafe struct SwitchValue
    {
        public Id Id;
        public Id Written;
        public Id Heard;
        fixed ulong reserved[2];
    }

    [Mirrors("ear_emitter_options")]
    internal unsafe struct EmitterOptions
    {
        public IntPtr Name;
        public Vector Position;
        public ulong Seed;
        fixed ulong reserved[4];
    }

    [Mirrors("ear_point")]
    public struct Point
    {
        public Id Id;
        public Vector Offset;
        public Vector Position;
    }

    [Mirrors("ear_pose")]
    public struct Pose
    {
        public Vector Position, Forward, Up, Velocity;
    }

    [Mirrors("ear_emitter_info")]
    public unsafe struct EmitterInfo
    {
        public EmitterHandle Emitter;
        fixed byte name[32];
        public ulong Seed;
        public Pose Pose;
        public Vector Scale;
        public float VolumeDb, PitchCents;
        public DisableMode DisableMode;
        public float StopFadeSeconds;
        public uint Sounds;
        byte enabled, velocityGiven;
        fixed ulong reserved[4];

        public string Name { get { fixed (byte* text = name) return Utf8.Read((IntPtr)text); } }
        public bool Enabled => enabled != 0;
        public bool VelocityGiven => velocityGiven != 0;
    }

    [Mirrors("ear_listener_info")]
    public unsafe struct ListenerInfo
    {
        public Pose Pose;
        public float Weight, Width;
        byte velocityGiven;
        fixed ulong reserved[4];

        public bool VelocityGiven => velocityGiven != 0;
    }

    [Mirrors("ear_bus_info")]
    public unsafe struct BusInfo
    {
        public Id Id, Parent;
        public float VolumeDb;
        public float AuthoredVolumeDb;
        public float StateOffsetDb, PlayerVolumeDb, Multiplier;
        public float DuckDb, CurveGain;
        public float FinalGain;
        public float LowPassHz, HighPassHz;
        public float Peak, Rms;
        public float DuckAttackSeconds, DuckReleaseSeconds;
        public Clock DuckClock;
        public PausePolicy PausePolicy;
        public uint MaxRealVoices;
        public uint RealVoices;
        byte mute, solo, paused;
        byte isMuted, isPaused;
        byte authoredMute, authoredSolo;
        fixed ulong reserved[4];

        public bool Mute => mute != 0;
        public bool Solo => solo != 0;
        public bool Paused => paused != 0;
        public bool IsMuted => isMuted != 0;
        public bool IsPaused => isPaused != 0;
        public bool AuthoredMute => authoredMute != 0;
        public bool AuthoredSolo => authoredSolo != 0;
    }

    [Mirrors("ear_bus_link")]
    public unsafe struct BusLink
    {
        public Id To;
        public float Db;
        byte preFader;
        fixed ulong reserved[2];

        public bool PreFader => preFader != 0;
    }

    [Mirrors("ear_effect_info")]
    public unsafe struct EffectInfo
    {
        public Id Id, Bus;
        IntPtr type;
        IntPtr unit;
        public uint EffectIndex;
        public float Value;
        public float AuthoredValue;
        public float Min, Max;
        fixed ulong reserved[4];

        public string Type => Utf8.Read(type);
        public string Unit => Utf8.Read(unit);
    }

    [Mirrors("ear_event_info")]
    public unsafe struct EventInfo
    {
        public Priority Priority;
        public Steal Steal;
        public Clock Clock;
        public uint Actions;
        public uint MaxInstances, MaxInstancesPerEmitter;
        public uint Instances;
        public float CooldownSeconds, CooldownPerEmitterSeconds;
        byte persistent;
        fixed ulong reserved[4];

        public bool Persistent => persistent != 0;
    }

    [Mirrors("ear_parameter_info")]
    public unsafe struct ParameterInfo
    {
        IntPtr unit;
        public ParameterSource Source;
        public float Min, Max, DefaultValue;
        public Slew Slew;
        public Id BypassSlewWhile;
        fixed ulong reserved[4];

        public string Unit => Utf8.Read(unit);
    }

    [Mirrors("ear_switch_info")]
    public unsafe struct SwitchInfo
    {
        public Id DefaultValue;
        public Id DrivenBy;
        public float Hysteresis;
        byte anyValue;
        fixed ulong reserved[4];

        public bool AnyValue => anyValue != 0;
    }

    [Mirrors("ear_switch_option")]
    public struct SwitchOption
    {
        public Id Value;
        public float From;
        byte hasRange;

        public bool HasRange => hasRange != 0;
    }

    [Mirrors("ear_state_info")]
    public unsafe struct StateInfo
    {
        public Id Group;
        public float TransitionSeconds;
        byte offsetMode, active;
        public uint Buses, Switches, Parameters, Effects;
        fixed ulong reserved[4];

        public bool OffsetMode => offsetMode != 0;
        public bool Active => active != 0;
    }

    [Mirrors("ear_attenuation_info")]
    public unsafe struct AttenuationInfo
    {
        public float MaxDistance;
        public float VolumeDb, Gain, LowPassHz, HighPassHz, Spread;
        byte hasLowPass, hasHighPass, hasSpread;
        fixed ulong reserved[4];

        public bool HasLowPass => hasLowPass != 0;
        public bool HasHighPass => hasHighPass != 0;
        public bool HasSpread => hasSpread != 0;
    }

    [Mirrors("ear_voice_info")]
    public unsafe struct VoiceInfo
    {
        public SoundHandle Sound;
        public EmitterHandle Emitter;
        public Id Event, Clip, Bus;
        public uint Voice;
        public VoiceStatus Status;
        public float Gain;
        public float Importance;
        public float Pitch;
        public float Time, Duration;
        public float Distance;
        public Vector Position;
        byte spatial, looping, stopping;
        fixed ulong reserved[2];

        public bool Spatial => spatial != 0;
        public bool Looping => looping != 0;
        public bool Stopping => stopping != 0;
    }

    [Mirrors("ear_trace")]
    public struct Trace
    {
        public TraceKind Kind;
        public ulong Frame;
        public SoundHandle Sound;
        public EmitterHandle Emitter;
        public Id Event;
        IntPtr eventName;
        IntPtr clipName;
        IntPtr busName;
        public uint Voice;
        public VoiceStatus Status;
        public EndReason Reason;

        public string EventName => Utf8.Read(eventName);
        public string ClipName => Utf8.Read(clipName);
        public string BusName => Utf8.Read(busName);
    }

    [Mirrors("ear_call")]
    public partial struct Call
    {
        public CallKind Kind;
        public ulong Frame;
        public SoundHandle Sound;
        public EmitterHandle Emitter;
        public ScopeHandle Scope;
        public Id Id;
        public ulong Value;
        public double Numbers0, Numbers1, Numbers2, Numbers3;
        public Vector Vectors0, Vectors1;
        public uint Index;
        byte flag;
        IntPtr name;
        internal IntPtr Post;

        public bool Flag => flag != 0;
        public string Name => Utf8.Read(name);
    }

    [Mirrors("ear_observer")]
    internal unsafe struct Observer
    {
        public IntPtr Trace;
        public IntPtr Call;
        public IntPtr User;
        fixed ulong reserved[4];
    }
}
