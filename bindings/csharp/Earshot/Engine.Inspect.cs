// The engine's definitions, lists and observers.
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using static Earshot.Interop;

namespace Earshot
{
    /// <summary>
    /// Told of an engine's decisions and of the calls that change it, inside those calls. It must be quick, must not
    /// call the engine, and must read any string before it returns.
    /// </summary>
    public interface IEngineObserver
    {
        void OnTrace(ref Trace trace);
        void OnCall(ref Call call);
    }

    public sealed unsafe partial class Engine
    {
        /// <summary>The id of a name. An unknown one gives Id.None, and the log is warned once.</summary>
        public Id Find(Kind kind, string name) => Native.ear_find(Pointer, kind, Utf8.Borrow(name));

        public string NameOf(Kind kind, Id id) => Utf8.Read(Native.ear_name(Pointer, kind, id));

        public Result DescribeEvent(Id eventId, out EventInfo info) =>
            Native.ear_event_describe(Pointer, eventId, out info);

        public Result DescribeParameter(Id parameter, out ParameterInfo info) =>
            Native.ear_parameter_describe(Pointer, parameter, out info);

        public Result DescribeSwitch(Id switchId, out SwitchInfo info) =>
            Native.ear_switch_describe(Pointer, switchId, out info);

        public Result DescribeState(Id state, out StateInfo info) =>
            Native.ear_state_describe(Pointer, state, out info);

        public Result DescribeAttenuation(Id attenuation, float distance, out AttenuationInfo info) =>
            Native.ear_attenuation_describe(Pointer, attenuation, distance, out info);

        /// <summary>The value that a driven switch has when its parameter is `number`.</summary>
        public Id SwitchValueFor(Id switchId, float number) => Native.ear_switch_value_for(Pointer, switchId, number);

        public int List(Kind kind, Id[] ids)
        {
            fixed (Id* first = ids)
                return (int)Native.ear_list(Pointer, kind, first, Capacity(ids));
        }

        public int ListSwitchOptions(Id switchId, SwitchOption[] options)
        {
            fixed (SwitchOption* first = options)
                return (int)Native.ear_switch_list_options(Pointer, switchId, first, Capacity(options));
        }

        public int ListBuses(BusInfo[] buses)
        {
            fixed (BusInfo* first = buses)
                return (int)Native.ear_bus_list(Pointer, first, Capacity(buses));
        }

        public int ListEmitters(EmitterInfo[] emitters)
        {
            fixed (EmitterInfo* first = emitters)
                return (int)Native.ear_emitter_list(Pointer, first, Capacity(emitters));
        }

        /// <summary>The voices on a bus and under it, or all of them.</summary>
        public int ListVoices(VoiceInfo[] voices, Id bus = Id.None)
        {
            fixed (VoiceInfo* first = voices)
                return (int)Native.ear_voice_list(Pointer, bus, first, Capacity(voices));
        }

        readonly Dictionary<IEngineObserver, GCHandle> observers = new Dictionary<IEngineObserver, GCHandle>();

        /// <summary>Adding one twice does nothing. Returns Unsupported if there are already 8.</summary>
        public Result AddObserver(IEngineObserver observer)
        {
            lock (observers)
            {
                IntPtr engine = Pointer;
                if (observers.ContainsKey(observer))
                    return Result.Ok;
                var handle = GCHandle.Alloc(observer);
                var hooks = new Observer
                {
                    Trace = Marshal.GetFunctionPointerForDelegate(trace),
                    Call = Marshal.GetFunctionPointerForDelegate(call),
                    User = GCHandle.ToIntPtr(handle),
                };
                Result result = Native.ear_observer_add(engine, ref hooks);
                if (result == Result.Ok)
                    observers.Add(observer, handle);
                else
                    handle.Free();
                return result;
            }
        }

        public void RemoveObserver(IEngineObserver observer)
        {
            lock (observers)
            {
                if (!observers.TryGetValue(observer, out GCHandle handle))
                    return;
                Native.ear_observer_remove(Pointer, GCHandle.ToIntPtr(handle));
                observers.Remove(observer);
                handle.Free();
            }
        }

        void ForgetObservers()
        {
            foreach (GCHandle handle in observers.Values)
                handle.Free();
            observers.Clear();
        }

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        delegate void ObserveFunction(IntPtr user, IntPtr what);

        static readonly ObserveFunction trace = OnTrace, call = OnCall;

        [MonoPInvokeCallback(typeof(ObserveFunction))]
        static void OnTrace(IntPtr user, IntPtr what) => Tell(user, (Trace*)what, null);

        [MonoPInvokeCallback(typeof(ObserveFunction))]
        static void OnCall(IntPtr user, IntPtr what) => Tell(user, null, (Call*)what);

        /// <summary>The observer gets a copy, since others are told the same thing after it.</summary>
        static void Tell(IntPtr user, Trace* decided, Call* called)
        {
            try
            {
                var observer = (IEngineObserver)GCHandle.FromIntPtr(user).Target;
                if (decided != null)
                {
                    Trace copy = *decided;
                    observer.OnTrace(ref copy);
                }
                else
                {
                    Call copy = *called;
                    observer.OnCall(ref copy);
                }
            }
            catch (Exception exception)
            {
                Log.Caught(exception);
            }
        }
    }
}
