using System;
using System.Diagnostics;
using System.Linq;

namespace Earshot.Bench
{
    /// <summary>Times calls through the binding, native work included. The argument is the version 1 test bank.</summary>
    static class Overhead
    {
        const int Calls = 100000, Rounds = 21;

        static void Report(string name, Action<int> calls)
        {
            var times = Enumerable.Range(0, Rounds).Select(round =>
            {
                var watch = Stopwatch.StartNew();
                calls(Calls);
                return watch.Elapsed.TotalMilliseconds * 1e6 / Calls;
            }).OrderBy(time => time).ToList();
            Console.WriteLine(FormattableString.Invariant($"  {name,-52}{times[Rounds / 2],8:F1} ns"));
        }

        static void Main(string[] arguments)
        {
            using (Bank bank = Bank.Open(arguments[0]))
            using (var engine = new Engine(bank, new EngineConfig { Offline = true }))
            {
                Emitter car = engine.CreateEmitter();
                Id speed = engine.Find(Kind.Parameter, "speed");
                Console.WriteLine($"C# on Mono: a call, its native work included (median of {Rounds} rounds)");
                Report("Engine.MixerTime (the crossing, and one load)", count =>
                {
                    for (int i = 0; i < count; i++)
                        _ = engine.MixerTime;
                });
                Report("Scope.Set", count =>
                {
                    for (int i = 0; i < count; i++)
                        car.Values.Set(speed, i & 63);
                });
                Report("Emitter.SetPosition", count =>
                {
                    for (int i = 0; i < count; i++)
                        car.SetPosition(new Vector(i & 63, 0, 1));
                });
                Report("Emitter.Get", count =>
                {
                    for (int i = 0; i < count; i++)
                        car.Get(out _);
                });
            }
        }
    }
}
