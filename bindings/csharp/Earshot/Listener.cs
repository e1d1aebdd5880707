using static Earshot.Interop;

namespace Earshot
{
    /// <summary>A pair of ears. An engine starts with one.</summary>
    public unsafe struct Listener
    {
        readonly Engine engine;
        readonly uint index;

        internal Listener(Engine engine, uint index)
        {
            this.engine = engine;
            this.index = index;
        }

        bool Live => engine != null && !engine.IsDisposed;

        public Result Get(out ListenerInfo info) =>
            Live ? Native.ear_listener_get(engine.Pointer, index, out info) : Stale(out info);

        /// <summary>Its velocity is measured from how it moves between updates.</summary>
        public Result SetPosition(Vector position) =>
            Live ? Native.ear_listener_set_position(engine.Pointer, index, position) : Result.Stale;

        public Result SetOrientation(Vector forward, Vector up) =>
            Live ? Native.ear_listener_set_orientation(engine.Pointer, index, forward, up) : Result.Stale;

        /// <summary>Gives its velocity instead of having it measured. Null measures again.</summary>
        public Result SetVelocity(Vector? velocity)
        {
            Vector given = velocity.GetValueOrDefault();
            return Live
                ? Native.ear_listener_set_velocity(engine.Pointer, index, velocity.HasValue ? &given : null)
                : Result.Stale;
        }

        /// <summary>Says that its move since the last update was a jump.</summary>
        public Result Teleport() => Live ? Native.ear_listener_teleport(engine.Pointer, index) : Result.Stale;

        /// <summary>The weight scales what it hears, and the width, 0 to 1, scales its pan.</summary>
        public Result SetMix(float weight, float width) =>
            Live ? Native.ear_listener_set_mix(engine.Pointer, index, weight, width) : Result.Stale;
    }
}
