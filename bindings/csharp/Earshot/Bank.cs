using System;
using System.IO;
using System.Runtime.InteropServices;
using System.Threading;

namespace Earshot
{
    /// <summary>
    /// A project's definitions and audio. An engine keeps its bank alive, so this may be disposed as soon as the engine
    /// is made. Opening throws an EarshotException that says why a bank is refused.
    /// </summary>
    public sealed class Bank : IDisposable
    {
        IntPtr pointer;

        Bank(Result result, IntPtr opened)
        {
            Log.ThrowIfFailed(result);
            pointer = opened;
        }

        internal IntPtr Pointer => pointer != IntPtr.Zero ? pointer : throw new ObjectDisposedException(nameof(Bank));

        public static Bank Open(string path, Allocator allocator = default(Allocator))
        {
            var options = Prepare(path, allocator);
            // The call may log, and a handler may borrow the buffer again.
            var text = (byte[])Utf8.Borrow(path).Clone();
            return new Bank(Native.ear_bank_open(text, ref options, out IntPtr opened), opened);
        }

        /// <summary>Plays from the array, which is pinned and must not change while the bank is in use.</summary>
        public static Bank Open(byte[] bytes, Allocator allocator = default(Allocator))
        {
            var options = Prepare(bytes, allocator);
            var pin = GCHandle.Alloc(bytes, GCHandleType.Pinned);
            Result result = Native.ear_bank_open_memory(pin.AddrOfPinnedObject(), (UIntPtr)bytes.Length,
                Marshal.GetFunctionPointerForDelegate(close), GCHandle.ToIntPtr(pin), ref options, out IntPtr opened);
            return new Bank(result, opened);
        }

        /// <summary>
        /// Takes over a seekable stream that holds just the bank. Streamed clips read it from another thread, and it is
        /// disposed when the bank is no longer in use or has failed to open.
        /// </summary>
        public static Bank Open(Stream stream, Allocator allocator = default(Allocator))
        {
            var options = Prepare(stream, allocator);
            var reader = new BankReader
            {
                Size = (ulong)stream.Length,
                Read = Marshal.GetFunctionPointerForDelegate(read),
                Close = Marshal.GetFunctionPointerForDelegate(close),
                User = GCHandle.ToIntPtr(GCHandle.Alloc(new Source(stream))),
            };
            return new Bank(Native.ear_bank_open_reader(ref reader, ref options, out IntPtr opened), opened);
        }

        public void Dispose() => Native.ear_bank_close(Interlocked.Exchange(ref pointer, IntPtr.Zero));

        static BankOptions Prepare(object source, Allocator allocator)
        {
            if (source == null)
                throw new ArgumentNullException(nameof(source));
            Log.ForgetError();
            return new BankOptions { Allocator = allocator, Logger = Log.Hook };
        }

        sealed class Source
        {
            public readonly Stream Stream;
            readonly byte[] piece = new byte[32768];

            public Source(Stream stream) => Stream = stream;

            public bool Read(long offset, IntPtr buffer, long size)
            {
                Stream.Position = offset;
                while (size > 0)
                {
                    int count = Stream.Read(piece, 0, (int)Math.Min(size, piece.Length));
                    if (count <= 0)
                        return false;
                    Marshal.Copy(piece, 0, buffer, count);
                    buffer += count;
                    size -= count;
                }
                return true;
            }
        }

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        delegate byte ReadFunction(IntPtr user, ulong offset, IntPtr buffer, UIntPtr size);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        delegate void CloseFunction(IntPtr user);

        static readonly ReadFunction read = OnRead;
        static readonly CloseFunction close = OnClose;

        [MonoPInvokeCallback(typeof(ReadFunction))]
        static byte OnRead(IntPtr user, ulong offset, IntPtr buffer, UIntPtr size)
        {
            try
            {
                return Interop.Byte(((Source)GCHandle.FromIntPtr(user).Target).Read((long)offset, buffer, (long)size));
            }
            catch (Exception exception)
            {
                Log.Caught(exception);
                return 0;
            }
        }

        [MonoPInvokeCallback(typeof(CloseFunction))]
        static void OnClose(IntPtr user)
        {
            var handle = GCHandle.FromIntPtr(user);
            try
            {
                (handle.Target as Source)?.Stream.Dispose();
            }
            catch (Exception exception)
            {
                Log.Caught(exception);
            }
            handle.Free();
        }
    }
}
