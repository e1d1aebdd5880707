using System;
using System.Text;

namespace Earshot
{
    /// <summary>The C type that a struct or an enum stands for. The tests compare the two.</summary>
    [AttributeUsage(AttributeTargets.Struct | AttributeTargets.Enum)]
    internal sealed class MirrorsAttribute : Attribute
    {
        public MirrorsAttribute(string name) => Name = name;

        public string Name { get; }
    }

    /// <summary>Marks a method that C calls. Ahead-of-time compilers know the attribute by its name.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) { }
    }

    internal static unsafe class Utf8
    {
        [ThreadStatic] static byte[] scratch;

        /// <summary>The text for C, in a buffer that the thread's next call reuses.</summary>
        public static byte[] Borrow(string text)
        {
            if (text == null)
                return null;
            if (text.IndexOf('\0') >= 0)
                throw new ArgumentException("A name or path cannot hold a zero character.");
            int most = Encoding.UTF8.GetMaxByteCount(text.Length) + 1;
            if (scratch == null || scratch.Length < most)
                scratch = new byte[Math.Max(most, 256)];
            scratch[Encoding.UTF8.GetBytes(text, 0, text.Length, scratch, 0)] = 0;
            return scratch;
        }

        public static string Read(IntPtr text)
        {
            if (text == IntPtr.Zero)
                return null;
            int length = 0;
            while (((byte*)text)[length] != 0)
                length++;
            return Encoding.UTF8.GetString((byte*)text, length);
        }
    }

    internal static class Interop
    {
        public static byte Byte(bool flag) => flag ? (byte)1 : (byte)0;

        public static uint Capacity(Array items) => items == null ? 0 : (uint)items.Length;

        public static Result Stale<T>(out T info) where T : struct
        {
            info = default(T);
            return Result.Stale;
        }
    }
}
