using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading;
using static Earshot.Tests.Runner;

namespace Earshot.Tests
{
    /// <summary>Plays the stored version 1 bank, whose tones have an amplitude of 0.25.</summary>
    static class PlayTests
    {
        const int Rate = 48000, BlockFrames = 4800;
        static readonly double Centred = 0.25 * Math.Sqrt(0.5);
        static readonly string BankPath = $"{Root}/tests/bank/version1/everything.bank";
        static readonly float[] samples = new float[2 * BlockFrames];

        static Engine Create(Bank bank, bool offline = true)
        {
            using (bank)
                return new Engine(bank, new EngineConfig { Seed = 1, Offline = offline });
        }

        static Engine Create() => Create(Bank.Open(BankPath));

        static void Run(Engine engine, int blocks)
        {
            for (int i = 0; i < blocks; i++)
            {
                Equal(engine.Update((float)BlockFrames / Rate), Result.Ok);
                engine.FillStreams();
                engine.Mix(samples);
            }
        }

        static double Amplitude(double hz, int channel = 0)
        {
            double real = 0, imaginary = 0;
            for (int i = 0; i < BlockFrames; i++)
            {
                real += samples[2 * i + channel] * Math.Cos(2 * Math.PI * hz * i / Rate);
                imaginary += samples[2 * i + channel] * Math.Sin(2 * Math.PI * hz * i / Rate);
            }
            return 2 * Math.Sqrt(real * real + imaginary * imaginary) / BlockFrames;
        }

        public static void ABankStreamsFromAPathAnArrayAndAStream()
        {
            var stream = new MemoryStream(File.ReadAllBytes(BankPath));
            foreach (Bank bank in new[] { Bank.Open(BankPath), Bank.Open(stream.ToArray()), Bank.Open(stream) })
                using (Engine engine = Create(bank))
                {
                    GC.Collect();
                    engine.Post(engine.Find(Kind.Event, "streamed"));
                    Run(engine, 14);
                    Near(Amplitude(900), Centred, 0.01);
                }
            Require(!stream.CanRead, "the stream was not disposed");
        }

        sealed class WatchedStream : MemoryStream
        {
            readonly Thread owner = Thread.CurrentThread;
            public readonly ManualResetEvent ReadElsewhere = new ManualResetEvent(false);

            public WatchedStream(byte[] bytes) : base(bytes) { }

            public override int Read(byte[] buffer, int offset, int count)
            {
                if (Thread.CurrentThread != owner)
                    ReadElsewhere.Set();
                return base.Read(buffer, offset, count);
            }
        }

        public static void TheEnginesOwnThreadReadsAStream()
        {
            var stream = new WatchedStream(File.ReadAllBytes(BankPath));
            using (Engine engine = Create(Bank.Open(stream), offline: false))
            {
                engine.Post(Library.IdOf("streamed"));
                engine.Update(0);
                engine.Mix(samples);
                Require(stream.ReadElsewhere.WaitOne(TimeSpan.FromMinutes(1)));
            }
        }

        public static void ARefusedBankThrowsWithTheCause()
        {
            var messages = new List<string>();
            Action<LogLevel, string> keep = (level, message) => messages.Add(message);
            Log.Message += keep;
            var cut = Throws<EarshotException>(() => Bank.Open(File.ReadAllBytes(BankPath).Take(999).ToArray()));
            var missing = Throws<EarshotException>(() => Bank.Open("/no/such/b\u00e4nk"));
            Log.Message -= keep;
            Equal(cut.Result, Result.BadData);
            Require(cut.Message.Contains("cut short") && missing.Message.Contains("b\u00e4nk"));
            Equal(string.Join("|", messages), $"{cut.Message}|{missing.Message}");
        }

        public static void APostCarriesItsOptionsAndItsHandleGoesStale()
        {
            using (Engine engine = Create())
            {
                var grass = new[] { PostValue.Switch(Library.IdOf("surface"), Library.IdOf("grass")) };
                Sound sound = engine.Post(Library.IdOf("switched"), new PostOptions { VolumeDb = -20, Tag = 7 }, grass);
                Run(engine, 2);
                Near(Amplitude(600), Centred / 10, 0.001);
                Require(sound.IsAlive && sound.Stop() == Result.Ok);
                Run(engine, 2);
                var last = default(Notification);
                while (engine.TryNextNotification(out Notification next))
                    last = next;
                Equal((last.Kind, last.Reason, last.Tag), (NotificationKind.Finished, EndReason.Stopped, 7UL));
                Require(last.Sound == sound.Handle && !sound.IsAlive);
                Equal(sound.SetVolume(0), Result.Stale);
                Equal(default(Sound).Values.SnapAll(), Result.Stale);
            }
        }

        public static void VectorsAndFlagsCrossBothWays()
        {
            using (Engine engine = Create())
            {
                Emitter car = engine.CreateEmitter(new Vector(0, 0, 9), "v\u00e9lo");
                car.SetPosition(new Vector(2, 0, 0));
                car.SetVelocity(new Vector(0, 1, 0));
                car.Post(Library.IdOf("spatial"));
                Run(engine, 2);
                Near(Amplitude(400, 0), 0, 0.001);
                Near(Amplitude(400, 1), 0.25, 0.01);
                car.Get(out EmitterInfo info);
                Equal((info.Name, info.Pose.Velocity.Y, info.VelocityGiven), ("v\u00e9lo", 1f, true));
                engine.Bus("music").SetMute(true);
                var buses = new BusInfo[engine.ListBuses(null)];
                engine.ListBuses(buses);
                Equal(engine.NameOf(Kind.Bus, buses.Single(bus => bus.Mute).Id), "music");
            }
        }

        sealed class Recorder : IEngineObserver
        {
            public readonly List<string> Lines = new List<string>();

            public void OnTrace(ref Trace trace)
            {
                if (trace.Kind == TraceKind.Posted)
                    Lines.Add(trace.EventName);
            }

            public void OnCall(ref Call call)
            {
                if (call.TryGetPost(out _, out _, out Vector[] positions))
                    throw new InvalidOperationException($"{positions.Length} positions");
            }
        }

        public static void AnObserverIsToldAndItsExceptionIsLogged()
        {
            using (Engine engine = Create())
            {
                var recorder = new Recorder();
                Action<LogLevel, string> keep = (level, message) => recorder.Lines.Add(message);
                Log.Message += keep;
                Equal(engine.AddObserver(recorder), Result.Ok);
                engine.Post(Library.IdOf("spatial"), default(PostOptions), positions: new Vector[3]);
                engine.RemoveObserver(recorder);
                engine.Post(Library.IdOf("plain"));
                Log.Message -= keep;
                Equal(recorder.Lines.Count, 2);
                Require(recorder.Lines.Contains("spatial") && recorder.Lines.Any(line => line.Contains("3 positions")));
            }
        }

        public static void TheAudioThreadMayOutliveTheEngine()
        {
            Engine engine = Create();
            Sound sound = engine.Post(Library.IdOf("switched"));
            Run(engine, 1);
            var audio = new Thread(() =>
            {
                while (!engine.IsDisposed)
                    engine.Mix(samples);
            });
            audio.Start();
            while (engine.MixerTime < 1)
                Thread.Yield();
            engine.Dispose();
            audio.Join();
            samples[0] = 1;
            engine.Mix(samples);
            Require(samples.All(sample => sample == 0));
            Equal(sound.Stop(), Result.Stale);
            Throws<ObjectDisposedException>(() => engine.Update(0));
            Throws<ArgumentOutOfRangeException>(() => engine.Mix(samples, 2, BlockFrames));
        }

        public static void AFrameMakesNoGarbage()
        {
            using (Engine engine = Create())
            {
                Emitter car = engine.CreateEmitter();
                var values = new[] { PostValue.Parameter(Library.IdOf("speed"), 1) };
                var handles = new[] { car.Handle };
                var positions = new Vector[1];
                var voices = new VoiceInfo[16];
                Action frame = () =>
                {
                    Sound sound = car.Post(engine.Find(Kind.Event, "plain"), new PostOptions { Tag = 1 }, values);
                    sound.Get(out _);
                    car.SetVelocity(new Vector(1, 2, 3));
                    car.Values.Set(values[0].Id, 2);
                    engine.SetPositions(handles, positions, 1);
                    engine.Listener().SetOrientation(new Vector(0, 0, 1), new Vector(0, 1, 0));
                    engine.Bus("music").Get(out _);
                    engine.Update(0.1f);
                    engine.Mix(samples);
                    engine.ListVoices(voices);
                    while (engine.TryNextNotification(out Notification notification))
                        engine[notification.Sound].SetPitch(0);
                };
                for (int i = 0; i < 10; i++)
                    frame();
                long before = GC.GetAllocatedBytesForCurrentThread();
                for (int i = 0; i < 200; i++)
                    frame();
                Equal(GC.GetAllocatedBytesForCurrentThread() - before, 0, "the garbage in bytes");
                GC.KeepAlive(new object());
                Require(GC.GetAllocatedBytesForCurrentThread() > before, "the counter does not count");
            }
        }
    }
}
