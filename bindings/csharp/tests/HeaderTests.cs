using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using static Earshot.Tests.Runner;

namespace Earshot.Tests
{
    /// <summary>Compares the binding with the headers that earshot.h includes.</summary>
    static class HeaderTests
    {
        const BindingFlags Fields = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;

        static readonly string Headers = Regex.Replace(string.Concat(
            Matches(File.ReadAllText($"{Root}/include/earshot/earshot.h"), "#include <(.*)>")
                .Select(include => File.ReadAllText($"{Root}/include/{include[1]}"))), "//.*", "");

        static readonly Dictionary<string, Type> Mirrors = typeof(Engine).Assembly.GetTypes()
            .Where(type => type.IsDefined(typeof(MirrorsAttribute)))
            .ToDictionary(type => type.GetCustomAttribute<MirrorsAttribute>().Name);

        static readonly Dictionary<string, Type> Plain = new Dictionary<string, Type>
        {
            ["void"] = typeof(void), ["bool"] = typeof(byte), ["char"] = typeof(byte), ["float"] = typeof(float),
            ["double"] = typeof(double), ["uint32_t"] = typeof(uint), ["uint64_t"] = typeof(ulong),
            ["size_t"] = typeof(UIntPtr),
        };

        static IEnumerable<string[]> Matches(string text, string pattern) => Regex.Matches(text, pattern).Cast<Match>()
            .Select(match => match.Groups.Cast<Group>().Select(group => group.Value).ToArray());

        static string Squeeze(string name) => name.Replace("_", "").ToUpperInvariant();

        /// <summary>Rewrites each pointer to a function as a plain pointer.</summary>
        static string Simplify(string declarations) =>
            Regex.Replace(declarations, @"\w+ \*?\(\*(\w+)\)\([^)]*\)", "void *$1").Replace("const ", "");

        static void RequireType(Type type, string name, string stars, string where)
        {
            if (!Plain.TryGetValue(name, out Type want))
                Mirrors.TryGetValue(name, out want);
            if (stars == "")
                Equal(type, want, where);
            else if (type != typeof(IntPtr))
                Equal(type.GetElementType(), stars == "**" ? typeof(IntPtr) : want ?? typeof(IntPtr), where);
        }

        public static void EveryFunctionIsBoundWithItsSignatureAndWrapped()
        {
            string wrappers = string.Concat(
                Directory.GetFiles($"{Root}/bindings/csharp/Earshot", "*.cs").Select(File.ReadAllText));
            var functions = Matches(Simplify(Headers), @"\nEAR_API (\w+) (\**)(\w+)\(([^)]*)\);").ToList();
            Equal(functions.Count, Matches(Headers, @"\nEAR_API ").Count(), "the count of functions understood");
            foreach (string[] function in functions)
            {
                string name = function[3];
                MethodInfo method = typeof(Native).GetMethod(name);
                Require(method != null, $"{name} is unbound");
                Require(wrappers.Contains($"Native.{name}("), $"{name} has no wrapper");
                Marshal.Prelink(method);
                RequireType(method.ReturnType, function[1], function[2], $"{name}'s result");
                var declared = Matches(function[4], @"(\w+) (\**)(\w+)").ToList();
                Equal(method.GetParameters().Length, declared.Count, $"{name}'s count of parameters");
                foreach (var parameter in method.GetParameters())
                {
                    string[] want = declared[parameter.Position];
                    RequireType(parameter.ParameterType, want[1], want[2], $"{name}'s {want[3]}");
                    Equal(Squeeze(parameter.Name), Squeeze(want[3]), $"a parameter of {name}");
                }
            }
        }

        /// <summary>Each C type of this kind, with its body and the C# type that mirrors it.</summary>
        static IEnumerable<(string Name, string Body, Type Type)> Declared(string kind) =>
            Matches(Headers, $@"typedef {kind} (\w+) {{([^}}]*)}}").Select(found => Mirrors.ContainsKey(found[1])
                ? (found[1], found[2], Mirrors[found[1]])
                : throw new InvalidOperationException($"{found[1]} is unbound"));

        /// <summary>Has the C compiler say whether each of these holds.</summary>
        static void RequireInC(List<string> facts)
        {
            var start = new ProcessStartInfo(Compiler, $"-fsyntax-only -I \"{Root}/include\" -x c -")
            {
                RedirectStandardInput = true,
                UseShellExecute = false,
            };
            using (var compiler = Process.Start(start))
            {
                compiler.StandardInput.WriteLine("#include <earshot/earshot.h>");
                facts.ForEach(fact => compiler.StandardInput.WriteLine($"_Static_assert({fact}, \"{fact}\");"));
                compiler.StandardInput.Close();
                compiler.WaitForExit();
                Require(facts.Count > 0 && compiler.ExitCode == 0, "C disagrees");
            }
        }

        public static void EveryEnumAndConstantHasItsValues()
        {
            var facts = new List<string>
            {
                $"EAR_MAX_POSITIONS == {Library.MaxPositions}",
                $"EAR_MAX_LISTENERS == {Library.MaxListeners}",
                $"(int)EAR_STATE_TRANSITION == {(int)Library.StateTransition}",
            };
            foreach (var declared in Declared("enum"))
            {
                string[] names = Enum.GetNames(declared.Type);
                var constants = Matches(declared.Body, @"EAR_\w+").Select(found => found[0]).ToList();
                Equal(names.Length, constants.Count, $"the count of values of {declared.Name}");
                for (int i = 0; i < names.Length; i++)
                {
                    Require(Squeeze(constants[i]).EndsWith(Squeeze(names[i])), $"{names[i]} is not {constants[i]}");
                    facts.Add($"{constants[i]} == {(int)Enum.Parse(declared.Type, names[i])}");
                }
            }
            RequireInC(facts);
        }

        public static void EveryStructHasItsLayout()
        {
            var facts = new List<string>();
            foreach (var declared in Declared("struct"))
            {
                facts.Add($"sizeof({declared.Name}) == {Marshal.SizeOf(declared.Type)}");
                // Pinning throws unless the struct crosses to C as it is.
                GCHandle.Alloc(Activator.CreateInstance(declared.Type), GCHandleType.Pinned).Free();
                var fields = declared.Type.GetFields(Fields).ToDictionary(field => Squeeze(field.Name));
                foreach (string[] line in Matches(Simplify(declared.Body), @"(\w+) ([^;]+);"))
                    foreach (string[] member in Matches(line[2], @"(\**)(\w+)(?:\[(\d+)\])?"))
                    {
                        string name = member[2];
                        // An array is a fixed buffer, or one field for each element.
                        var parts = fields.ContainsKey(Squeeze(name)) || member[3] == ""
                            ? new[] { name }
                            : Enumerable.Range(0, int.Parse(member[3])).Select(i => $"{name}[{i}]");
                        foreach (string part in parts)
                        {
                            string where = $"{declared.Name}.{part}";
                            Require(fields.TryGetValue(Squeeze(Regex.Replace(part, @"\W", "")), out FieldInfo field),
                                $"{where} is unbound");
                            Type type = field.FieldType.GetField("FixedElementField")?.FieldType;
                            RequireType(type ?? field.FieldType, line[1], member[1], where);
                            facts.Add($"offsetof({declared.Name}, {part}) == " +
                                Marshal.OffsetOf(declared.Type, field.Name));
                        }
                    }
            }
            RequireInC(facts);
        }
    }
}
