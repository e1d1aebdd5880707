using System;
using System.Diagnostics;
using System.Linq;

namespace Earshot.Bench
{
    /// <summary>Times calls through the binding, native work included. The argument is the test bank.</summary>
    static class Overhead
    {
        const int Calls = 100000, Rounds = 21;

        static void Report(string name, Action<int> calls)
        {
            if (!name.Contains(Environment.GetEnvironmentVariable("BENCH") ?? ""))
                return;
            var times = Enumerable.Range(0, Rounds).Select(round =>
            {
                var watch = Stopwatch.StartNew();
                calls(Calls);
                return watch.Elapsed.TotalMilliseconds * 1e6 / Calls;
            }).OrderBy(time => time).ToList();
            Console.WriteLine(FormattableString.Invariant($"{name,-36} {times[Rounds / 2],9:F3} ns a call"));
        }

        static void Main(string[] arguments)
        {
            using (Bank bank = Bank.Open(arguments[0]))
            using (var engine = new Engine(bank, new EngineConfig { Offline = true }))
            {
                Emitter car = engine.CreateEmitter();
                Id speed = engine.Find(Kind.Parameter, "speed");
                Report("C# call that does next to nothing", count =>
                {
                    for (int i = 0; i < count; i++)
                        _ = engine.MixerTime;
                });
                Report("C# Scope.Set", count =>
                {
                    for (int i = 0; i < count; i++)
                        car.Values.Set(speed, i & 63);
                });
                Report("C# Emitter.SetPosition", count =>
                {
                    for (int i = 0; i < count; i++)
                        car.SetPosition(new Vector(i & 63, 0, 1));
                });
                Report("C# Emitter.Get", count =>
                {
                    for (int i = 0; i < count; i++)
                        car.Get(out _);
                });
            }
        }
    }
}
