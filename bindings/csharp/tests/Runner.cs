using System;
using System.Linq;
using System.Reflection;

namespace Earshot.Tests
{
    /// <summary>Runs every public method of the test classes. Arguments: the repository, and a C compiler.</summary>
    static class Runner
    {
        public static string Root, Compiler;

        public static void Require(bool condition, string what = "a check failed")
        {
            if (!condition)
                throw new InvalidOperationException(what);
        }

        public static void Equal<T>(T value, T want, string what = "the value") =>
            Require(Equals(value, want), $"{what} is {value}, not {want}");

        public static void Near(double value, double want, double tolerance) =>
            Require(Math.Abs(value - want) <= tolerance, $"{value} is not within {tolerance} of {want}");

        public static T Throws<T>(Action action) where T : Exception
        {
            try
            {
                action();
            }
            catch (T exception)
            {
                return exception;
            }
            throw new InvalidOperationException($"no {typeof(T).Name} was thrown");
        }

        static int Main(string[] arguments)
        {
            Root = arguments[0];
            Compiler = arguments[1];
            int failures = 0;
            foreach (MethodInfo test in new[] { typeof(HeaderTests), typeof(PlayTests) }.SelectMany(
                         type => type.GetMethods(BindingFlags.Public | BindingFlags.Static)))
            {
                try
                {
                    test.Invoke(null, null);
                    Console.WriteLine($"ok     {test.Name}");
                }
                catch (TargetInvocationException exception)
                {
                    Console.WriteLine($"FAILED {test.Name}: {exception.InnerException}");
                    failures++;
                }
            }
            return failures;
        }
    }
}
