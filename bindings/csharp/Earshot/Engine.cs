using System;
using System.Threading;
using static Earshot.Interop;

namespace Earshot
{
    /// <summary>
    /// One running audio world. Any thread may use it. A List method fills what fits of its array, which may be null,
    /// and returns how many items there are.
    /// </summary>
    public sealed unsafe partial class Engine : IDisposable
    {
        IntPtr pointer;
        int mixing;

        /// <summary>Throws an EarshotException if it cannot. Without a bank it has only a master bus.</summary>
        public Engine(Bank bank, EngineConfig config = default(EngineConfig))
        {
            config.Bank = bank == null ? IntPtr.Zero : bank.Pointer;
            config.Logger = Log.Hook;
            Log.ForgetError();
            Log.ThrowIfFailed(Native.ear_engine_create(ref config, out pointer));
            ChannelCount = (int)Info.ChannelCount;
        }

        /// <summary>The ear_engine, for native code.</summary>
        public IntPtr Pointer => pointer != IntPtr.Zero ? pointer : throw new ObjectDisposedException(nameof(Engine));

        public bool IsDisposed => pointer == IntPtr.Zero;
        public int ChannelCount { get; }

        /// <summary>
        /// The audio thread may go on calling Mix, which then writes silence; no other call may be under way. The
        /// engine's sounds, emitters, buses and listeners go stale.
        /// </summary>
        public void Dispose()
        {
            IntPtr engine = Interlocked.Exchange(ref pointer, IntPtr.Zero);
            if (engine == IntPtr.Zero)
                return;
            while (Volatile.Read(ref mixing) != 0)
                Thread.Yield();
            Native.ear_engine_destroy(engine);
            ForgetObservers();
        }

        /// <summary>Call once a frame, with real time. It hands every change to the mixer as one.</summary>
        public Result Update(float seconds) => Native.ear_update(Pointer, seconds);

        /// <summary>Fills the array with interleaved frames. For the audio callback.</summary>
        public void Mix(float[] samples)
        {
            if (samples.Length % ChannelCount != 0)
                throw new ArgumentException("The length is not a whole number of frames.", nameof(samples));
            Mix(samples, 0, samples.Length / ChannelCount);
        }

        public void Mix(float[] samples, int firstSample, int frameCount)
        {
            if (firstSample < 0 || firstSample + (long)frameCount * ChannelCount > samples.Length)
                throw new ArgumentOutOfRangeException(nameof(frameCount));
            fixed (float* start = samples)
                Mix((IntPtr)(start + firstSample), frameCount);
        }

        public void Mix(IntPtr samples, int frameCount)
        {
            if (frameCount < 0)
                throw new ArgumentOutOfRangeException(nameof(frameCount));
            Interlocked.Increment(ref mixing);
            IntPtr engine = Volatile.Read(ref pointer);
            if (engine != IntPtr.Zero)
                Native.ear_mix(engine, (float*)samples, (uint)frameCount);
            else
                for (long i = 0; i < (long)frameCount * ChannelCount; i++)
                    ((float*)samples)[i] = 0;
            Interlocked.Decrement(ref mixing);
        }

        /// <summary>With EngineConfig.Offline, call this before each Mix of up to 4,096 frames.</summary>
        public void FillStreams() => Native.ear_fill_streams(Pointer);

        /// <summary>Swaps in a new version of the project. Ids and handles stay valid.</summary>
        public Result Reload(Bank bank) => Native.ear_engine_reload(Pointer, bank.Pointer);

        /// <summary>The seconds of audio mixed so far. Timed posts are in its terms.</summary>
        public double MixerTime => Native.ear_mixer_time(Pointer);

        public EngineInfo Info
        {
            get
            {
                Native.ear_engine_get(Pointer, out EngineInfo info);
                return info;
            }
        }

        public Result SetTimeScale(float scale) => Native.ear_set_time_scale(Pointer, scale);

        /// <summary>Runs an event's actions. If the post is refused, the sound is already stale.</summary>
        public Sound Post(Id eventId) => this[Native.ear_post(Pointer, eventId, null)];

        public Sound Post(Id eventId, PostOptions options, PostValue[] values = null, Vector[] positions = null)
        {
            fixed (PostValue* firstValue = values)
            fixed (Vector* firstPosition = positions)
            {
                Attach(ref options, firstValue, Capacity(values), firstPosition, Capacity(positions));
                return this[Native.ear_post(Pointer, eventId, &options)];
            }
        }

        /// <summary>Posts an event, and crossfades `from` into it.</summary>
        public Sound Crossfade(Sound from, Id eventId, float seconds, Shape shape = Shape.EqualPower,
            PostOptions options = default(PostOptions), PostValue[] values = null, Vector[] positions = null)
        {
            fixed (PostValue* firstValue = values)
            fixed (Vector* firstPosition = positions)
            {
                Attach(ref options, firstValue, Capacity(values), firstPosition, Capacity(positions));
                return this[Native.ear_crossfade(Pointer, from.Handle, eventId, &options, seconds, shape)];
            }
        }

        /// <summary>How long a post would play. It draws no random number and changes nothing.</summary>
        public Result Estimate(Id eventId, out Duration duration, PostOptions options = default(PostOptions),
            PostValue[] values = null)
        {
            fixed (PostValue* firstValue = values)
            {
                Attach(ref options, firstValue, Capacity(values), null, 0);
                return Native.ear_event_estimate(Pointer, eventId, &options, out duration);
            }
        }

        static void Attach(ref PostOptions options, PostValue* values, uint valueCount, Vector* positions,
            uint positionCount)
        {
            options.Values = (IntPtr)values;
            options.ValueCount = valueCount;
            options.Positions = (IntPtr)positions;
            options.PositionCount = positionCount;
        }

        /// <summary>Sets which step a sequence without auto_advance plays next.</summary>
        public Result SetSequenceCursor(Id container, int step, Emitter emitter = default(Emitter)) =>
            Native.ear_sequence_set_cursor(Pointer, emitter.Handle, container, (uint)step);

        public Result StopAll(float fadeSeconds = 0) => Native.ear_stop_all(Pointer, fadeSeconds);
        public Result SetAllPaused(bool paused) => Native.ear_set_all_paused(Pointer, Byte(paused));

        /// <summary>Takes the oldest unread notification.</summary>
        public bool TryNextNotification(out Notification notification) =>
            Native.ear_next_notification(Pointer, out notification) != 0;

        /// <summary>The sound or emitter behind a handle in a notification or a list.</summary>
        public Sound this[SoundHandle handle] => new Sound(this, handle);
        public Emitter this[EmitterHandle handle] => new Emitter(this, handle);

        /// <summary>The global values of parameters and switches.</summary>
        public Scope Values => new Scope(this, ScopeKind.Global, 0, 0);

        public Emitter CreateEmitter(Vector position = default(Vector), string name = null, ulong seed = 0)
        {
            fixed (byte* text = Utf8.Borrow(name))
            {
                var options = new EmitterOptions { Name = (IntPtr)text, Position = position, Seed = seed };
                return this[Native.ear_emitter_create(Pointer, ref options)];
            }
        }

        /// <summary>Moves the first `count` emitters in one call.</summary>
        public Result SetPositions(EmitterHandle[] emitters, Vector[] positions, int count)
        {
            if ((uint)count > Capacity(emitters) || (uint)count > Capacity(positions))
                throw new ArgumentOutOfRangeException(nameof(count));
            fixed (EmitterHandle* firstEmitter = emitters)
            fixed (Vector* firstPosition = positions)
                return Native.ear_emitters_set_positions(Pointer, firstEmitter, firstPosition, (uint)count);
        }

        public Result SetListenerCount(int count) => Native.ear_set_listener_count(Pointer, (uint)count);
        public Listener Listener(int index = 0) => new Listener(this, (uint)index);
        public Bus Bus(Id id) => new Bus(this, id);
        public Bus Bus(string name) => Bus(Find(Kind.Bus, name));

        /// <summary>Moves the property whose name is "BUS.EFFECT.PROPERTY".</summary>
        public Result SetEffect(Id property, float value, float seconds = 0) =>
            Native.ear_effect_set(Pointer, property, value, seconds);

        public Result GetEffect(Id property, out EffectInfo info) => Native.ear_effect_get(Pointer, property, out info);

        public Result SetState(Id state, float seconds = Library.StateTransition) =>
            Native.ear_state_set(Pointer, state, seconds);

        public Result ClearState(Id group, float seconds = 0.5f) => Native.ear_state_clear(Pointer, group, seconds);
        public Id ActiveState(Id group) => Native.ear_state_active(Pointer, group);
    }
}
