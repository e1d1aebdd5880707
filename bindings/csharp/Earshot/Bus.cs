using static Earshot.Interop;

namespace Earshot
{
    /// <summary>A submix. Its levels are separate, so none undoes another.</summary>
    public unsafe struct Bus
    {
        readonly Engine engine;

        internal Bus(Engine engine, Id id)
        {
            this.engine = engine;
            Id = id;
        }

        public Id Id { get; }

        bool Live => engine != null && !engine.IsDisposed;

        public Result Get(out BusInfo info) =>
            Live ? Native.ear_bus_get(engine.Pointer, Id, out info) : Stale(out info);

        /// <summary>Moves the mix's own level, straight in dB.</summary>
        public Result SetVolume(float db, float seconds = 0) =>
            Live ? Native.ear_bus_set_volume(engine.Pointer, Id, db, seconds) : Result.Stale;

        /// <summary>For a settings page.</summary>
        public Result SetPlayerVolume(float db) =>
            Live ? Native.ear_bus_set_player_volume(engine.Pointer, Id, db) : Result.Stale;

        /// <summary>A linear gain, 0 to 1.</summary>
        public Result SetMultiplier(float gain) =>
            Live ? Native.ear_bus_set_multiplier(engine.Pointer, Id, gain) : Result.Stale;

        public Result SetMute(bool mute) =>
            Live ? Native.ear_bus_set_mute(engine.Pointer, Id, Byte(mute)) : Result.Stale;

        public Result SetSolo(bool solo) =>
            Live ? Native.ear_bus_set_solo(engine.Pointer, Id, Byte(solo)) : Result.Stale;

        public Result SetPaused(bool paused) =>
            Live ? Native.ear_bus_set_paused(engine.Pointer, Id, Byte(paused)) : Result.Stale;

        public Result SetPausePolicy(PausePolicy policy) =>
            Live ? Native.ear_bus_set_pause_policy(engine.Pointer, Id, policy) : Result.Stale;

        /// <summary>0 is no cap.</summary>
        public Result SetMaxRealVoices(int count) =>
            Live ? Native.ear_bus_set_max_real_voices(engine.Pointer, Id, (uint)count) : Result.Stale;

        /// <summary>Ducks every bus that the project says this one ducks.</summary>
        public Result TriggerDucks(float holdSeconds) =>
            Live ? Native.ear_bus_trigger_ducks(engine.Pointer, Id, holdSeconds) : Result.Stale;

        /// <summary>Ducks this bus itself.</summary>
        public Result Duck(float db, float attackSeconds = 0.05f, float holdSeconds = 0, float releaseSeconds = 0.2f) =>
            Live
                ? Native.ear_bus_duck(engine.Pointer, Id, db, attackSeconds, holdSeconds, releaseSeconds)
                : Result.Stale;

        public Result SetDuckClock(Clock clock) =>
            Live ? Native.ear_bus_set_duck_clock(engine.Pointer, Id, clock) : Result.Stale;

        public int ListSends(BusLink[] sends)
        {
            fixed (BusLink* first = sends)
                return Live ? (int)Native.ear_bus_list_sends(engine.Pointer, Id, first, Capacity(sends)) : 0;
        }

        public int ListDucks(BusLink[] ducks)
        {
            fixed (BusLink* first = ducks)
                return Live ? (int)Native.ear_bus_list_ducks(engine.Pointer, Id, first, Capacity(ducks)) : 0;
        }
    }
}
