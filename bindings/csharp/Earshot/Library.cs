using System;
using System.Runtime.InteropServices;

namespace Earshot
{
    /// <summary>What needs no engine.</summary>
    public static class Library
    {
        public const int MaxPositions = 64;
        public const int MaxListeners = 8;

        /// <summary>In place of a transition's seconds: the state's own.</summary>
        public const float StateTransition = -1;

        public static string Version => Utf8.Read(Native.ear_version());

        /// <summary>The id of a name, whatever its ASCII letter case. Unlike Engine.Find, it checks nothing.</summary>
        public static Id IdOf(string name) => Native.ear_id_of(Utf8.Borrow(name));

        public static string Text(this Result result) => Utf8.Read(Native.ear_result_text(result));
        public static string Text(this EndReason reason) => Utf8.Read(Native.ear_end_reason_text(reason));
        public static string Text(this VoiceStatus status) => Utf8.Read(Native.ear_voice_status_text(status));

        /// <summary>Where a value at `current` is after following `target` for `seconds`.</summary>
        public static float Step(this Slew slew, float current, float target, float seconds) =>
            Native.ear_slew_step(ref slew, current, target, seconds);
    }

    /// <summary>A bank could not be opened, or an engine created. Other failures are a Result.</summary>
    public sealed class EarshotException : Exception
    {
        internal EarshotException(Result result, string message) : base(message) => Result = result;

        public Result Result { get; }
    }

    /// <summary>The messages of every bank and engine.</summary>
    public static class Log
    {
        /// <summary>
        /// Raised on any thread but the audio thread. A handler must not call an engine. With no handler, messages go
        /// to standard error.
        /// </summary>
        public static event Action<LogLevel, string> Message;

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        delegate void WriteFunction(IntPtr user, LogLevel level, IntPtr message);

        static readonly WriteFunction write = OnWrite;
        internal static readonly Logger Hook = new Logger { Write = Marshal.GetFunctionPointerForDelegate(write) };

        [ThreadStatic] static string lastError;

        [MonoPInvokeCallback(typeof(WriteFunction))]
        static void OnWrite(IntPtr user, LogLevel level, IntPtr message) => Write(level, Utf8.Read(message));

        static void Write(LogLevel level, string message)
        {
            if (level == LogLevel.Error)
                lastError = message;
            var handlers = Message;
            try
            {
                if (handlers == null)
                    Console.Error.WriteLine(message);
                else
                    handlers(level, message);
            }
            catch (Exception exception)
            {
                Console.Error.WriteLine(exception);
            }
        }

        /// <summary>An exception must not unwind through C, which may hold a lock, so callbacks log theirs.</summary>
        internal static void Caught(Exception exception) => Write(LogLevel.Error, "earshot: error: " + exception);

        internal static void ForgetError() => lastError = null;

        internal static void ThrowIfFailed(Result result)
        {
            if (result != Result.Ok)
                throw new EarshotException(result, lastError ?? result.Text());
        }
    }
}
