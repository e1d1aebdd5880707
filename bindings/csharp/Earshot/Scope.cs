using static Earshot.Interop;

namespace Earshot
{
    /// <summary>Where values are set. A sound reads its own, else its emitter's, else the global one.</summary>
    public unsafe struct Scope
    {
        readonly Engine engine;
        readonly ScopeHandle handle;

        internal Scope(Engine engine, ScopeKind kind, uint slot, uint generation)
        {
            this.engine = engine;
            handle = new ScopeHandle { Kind = kind, Slot = slot, Generation = generation };
        }

        bool Live => engine != null && !engine.IsDisposed;

        /// <summary>Sounds follow it through the slew, but hear a scope's first value at once.</summary>
        public Result Set(Id parameter, float value) =>
            Live ? Native.ear_parameter_set(engine.Pointer, handle, parameter, value) : Result.Stale;

        public Result Ramp(Id parameter, float target, float seconds) =>
            Live ? Native.ear_parameter_ramp(engine.Pointer, handle, parameter, target, seconds) : Result.Stale;

        /// <summary>Makes sounds hear the written value now.</summary>
        public Result Snap(Id parameter) =>
            Live ? Native.ear_parameter_snap(engine.Pointer, handle, parameter) : Result.Stale;

        public Result SnapAll() => Live ? Native.ear_parameter_snap_all(engine.Pointer, handle) : Result.Stale;

        public Result Clear(Id parameter) =>
            Live ? Native.ear_parameter_clear(engine.Pointer, handle, parameter) : Result.Stale;

        /// <summary>Null goes back to the parameter's own.</summary>
        public Result SetSlew(Id parameter, Slew? slew)
        {
            Slew given = slew.GetValueOrDefault();
            return Live
                ? Native.ear_parameter_set_slew(engine.Pointer, handle, parameter, slew.HasValue ? &given : null)
                : Result.Stale;
        }

        public Result Get(Id parameter, out ParameterValue value) =>
            Live ? Native.ear_parameter_get(engine.Pointer, handle, parameter, out value) : Stale(out value);

        public Result SetSwitch(Id switchId, Id value) =>
            Live ? Native.ear_switch_set(engine.Pointer, handle, switchId, value) : Result.Stale;

        public Result ClearSwitch(Id switchId) =>
            Live ? Native.ear_switch_clear(engine.Pointer, handle, switchId) : Result.Stale;

        public Result GetSwitch(Id switchId, out SwitchValue value) =>
            Live ? Native.ear_switch_get(engine.Pointer, handle, switchId, out value) : Stale(out value);

        public int ListParameters(ParameterValue[] values)
        {
            fixed (ParameterValue* first = values)
                return Live ? (int)Native.ear_parameter_list(engine.Pointer, handle, first, Capacity(values)) : 0;
        }

        public int ListSwitches(SwitchValue[] values)
        {
            fixed (SwitchValue* first = values)
                return Live ? (int)Native.ear_switch_list(engine.Pointer, handle, first, Capacity(values)) : 0;
        }
    }
}
