using static Earshot.Interop;

namespace Earshot
{
    /// <summary>All that one post starts. Once it has finished, or if it is the default, calls return Stale.</summary>
    public struct Sound
    {
        readonly Engine engine;

        internal Sound(Engine engine, SoundHandle handle)
        {
            this.engine = engine;
            Handle = handle;
        }

        public SoundHandle Handle { get; }

        /// <summary>Its own values of parameters and switches.</summary>
        public Scope Values => new Scope(engine, ScopeKind.Sound, Handle.Slot, Handle.Generation);

        bool Live => engine != null && !engine.IsDisposed;

        /// <summary>It has not finished, though it may be paused or virtual.</summary>
        public bool IsAlive => Get(out _) == Result.Ok;

        public Result Get(out SoundInfo info) =>
            Live ? Native.ear_sound_get(engine.Pointer, Handle, out info) : Stale(out info);

        /// <summary>Zero seconds is the shortest fade that does not click.</summary>
        public Result Stop(float fadeSeconds = 0) =>
            Live ? Native.ear_sound_stop(engine.Pointer, Handle, fadeSeconds) : Result.Stale;

        public Result SetPaused(bool paused) =>
            Live ? Native.ear_sound_set_paused(engine.Pointer, Handle, Byte(paused)) : Result.Stale;

        public Result Seek(double seconds) =>
            Live ? Native.ear_sound_seek(engine.Pointer, Handle, seconds) : Result.Stale;

        public Result SetVolume(float db) =>
            Live ? Native.ear_sound_set_volume(engine.Pointer, Handle, db) : Result.Stale;

        public Result SetPitch(float cents) =>
            Live ? Native.ear_sound_set_pitch(engine.Pointer, Handle, cents) : Result.Stale;

        /// <summary>Puts it at a place in the world, where it stays.</summary>
        public Result SetPosition(Vector position) =>
            Live ? Native.ear_sound_set_position(engine.Pointer, Handle, position) : Result.Stale;

        /// <summary>Attaches it to its emitter, at an offset in the emitter's own space.</summary>
        public Result SetOffset(Vector offset) =>
            Live ? Native.ear_sound_set_offset(engine.Pointer, Handle, offset) : Result.Stale;

        /// <summary>Id.None goes back to its containers' own.</summary>
        public Result SetAttenuation(Id attenuation) =>
            Live ? Native.ear_sound_set_attenuation(engine.Pointer, Handle, attenuation) : Result.Stale;

        /// <summary>This and the other At methods reach one position of a multi-position sound.</summary>
        public Result StopAt(int index, float fadeSeconds = 0) =>
            Live ? Native.ear_position_stop(engine.Pointer, Handle, (uint)index, fadeSeconds) : Result.Stale;

        public Result SetPausedAt(int index, bool paused) =>
            Live ? Native.ear_position_set_paused(engine.Pointer, Handle, (uint)index, Byte(paused)) : Result.Stale;

        public Result SetVolumeAt(int index, float db) =>
            Live ? Native.ear_position_set_volume(engine.Pointer, Handle, (uint)index, db) : Result.Stale;

        public Result SetPitchAt(int index, float cents) =>
            Live ? Native.ear_position_set_pitch(engine.Pointer, Handle, (uint)index, cents) : Result.Stale;

        public Result SetPositionAt(int index, Vector position) =>
            Live ? Native.ear_position_move(engine.Pointer, Handle, (uint)index, position) : Result.Stale;
    }
}
