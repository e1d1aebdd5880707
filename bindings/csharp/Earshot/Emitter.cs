using static Earshot.Interop;

namespace Earshot
{
    /// <summary>A thing that makes sounds. Once it is destroyed, or if it is the default, calls return Stale.</summary>
    public unsafe struct Emitter
    {
        readonly Engine engine;

        internal Emitter(Engine engine, EmitterHandle handle)
        {
            this.engine = engine;
            Handle = handle;
        }

        public EmitterHandle Handle { get; }

        /// <summary>Its own values of parameters and switches.</summary>
        public Scope Values => new Scope(engine, ScopeKind.Emitter, Handle.Slot, Handle.Generation);

        bool Live => engine != null && !engine.IsDisposed;

        public Sound Post(Id eventId, PostOptions options = default(PostOptions), PostValue[] values = null,
            Vector[] positions = null)
        {
            options.Emitter = Handle;
            return Live ? engine.Post(eventId, options, values, positions) : default(Sound);
        }

        public Result Destroy() => Live ? Native.ear_emitter_destroy(engine.Pointer, Handle) : Result.Stale;

        public Result Get(out EmitterInfo info) =>
            Live ? Native.ear_emitter_get(engine.Pointer, Handle, out info) : Stale(out info);

        /// <summary>Its velocity is measured from how it moves between updates.</summary>
        public Result SetPosition(Vector position) =>
            Live ? Native.ear_emitter_set_position(engine.Pointer, Handle, position) : Result.Stale;

        public Result SetOrientation(Vector forward, Vector up) =>
            Live ? Native.ear_emitter_set_orientation(engine.Pointer, Handle, forward, up) : Result.Stale;

        /// <summary>Gives its velocity instead of having it measured. Null measures again.</summary>
        public Result SetVelocity(Vector? velocity)
        {
            Vector given = velocity.GetValueOrDefault();
            return Live
                ? Native.ear_emitter_set_velocity(engine.Pointer, Handle, velocity.HasValue ? &given : null)
                : Result.Stale;
        }

        /// <summary>Says that its move since the last update was a jump.</summary>
        public Result Teleport() => Live ? Native.ear_emitter_teleport(engine.Pointer, Handle) : Result.Stale;

        public Result SetScale(Vector scale) =>
            Live ? Native.ear_emitter_set_scale(engine.Pointer, Handle, scale) : Result.Stale;

        public Result SetVolume(float db) =>
            Live ? Native.ear_emitter_set_volume(engine.Pointer, Handle, db) : Result.Stale;

        public Result SetPitch(float cents) =>
            Live ? Native.ear_emitter_set_pitch(engine.Pointer, Handle, cents) : Result.Stale;

        /// <summary>Starts its random stream again, so the same seed gives the same picks.</summary>
        public Result SetSeed(ulong seed) =>
            Live ? Native.ear_emitter_set_seed(engine.Pointer, Handle, seed) : Result.Stale;

        public Result SetEnabled(bool enabled) =>
            Live ? Native.ear_emitter_set_enabled(engine.Pointer, Handle, Byte(enabled)) : Result.Stale;

        public Result SetDisableMode(DisableMode mode, float stopFadeSeconds = 0.1f) =>
            Live ? Native.ear_emitter_set_disable_mode(engine.Pointer, Handle, mode, stopFadeSeconds) : Result.Stale;

        /// <summary>Adds or moves a named point, at an offset in its own space.</summary>
        public Result SetPoint(Id point, Vector offset) =>
            Live ? Native.ear_emitter_set_point(engine.Pointer, Handle, point, offset) : Result.Stale;

        public Result GetPoint(Id id, out Point point) =>
            Live ? Native.ear_emitter_get_point(engine.Pointer, Handle, id, out point) : Stale(out point);

        public int ListPoints(Point[] points)
        {
            fixed (Point* first = points)
                return Live ? (int)Native.ear_emitter_list_points(engine.Pointer, Handle, first, Capacity(points)) : 0;
        }
    }
}
