// What C# adds to the small structs.
using System;

namespace Earshot
{
    public partial struct Vector
    {
        public Vector(float x, float y, float z)
        {
            X = x;
            Y = y;
            Z = z;
        }
    }

    public partial struct PostValue
    {
        public static PostValue Parameter(Id parameter, float number) =>
            new PostValue { Id = parameter, Number = number };

        public static PostValue Switch(Id switchId, Id value) => new PostValue { Id = switchId, Value = value };
    }

    public partial struct SoundHandle : IEquatable<SoundHandle>
    {
        public bool Equals(SoundHandle other) => Slot == other.Slot && Generation == other.Generation;
        public override bool Equals(object other) => other is SoundHandle handle && Equals(handle);
        public override int GetHashCode() => (int)(Slot ^ Generation << 16);
        public static bool operator ==(SoundHandle a, SoundHandle b) => a.Equals(b);
        public static bool operator !=(SoundHandle a, SoundHandle b) => !a.Equals(b);
    }

    public partial struct EmitterHandle : IEquatable<EmitterHandle>
    {
        public bool Equals(EmitterHandle other) => Slot == other.Slot && Generation == other.Generation;
        public override bool Equals(object other) => other is EmitterHandle handle && Equals(handle);
        public override int GetHashCode() => (int)(Slot ^ Generation << 16);
        public static bool operator ==(EmitterHandle a, EmitterHandle b) => a.Equals(b);
        public static bool operator !=(EmitterHandle a, EmitterHandle b) => !a.Equals(b);
    }

    public partial struct Call
    {
        /// <summary>Copies out a post's or a crossfade's arguments. Use it only while the observer runs.</summary>
        public unsafe bool TryGetPost(out PostOptions options, out PostValue[] values, out Vector[] positions)
        {
            options = Post == IntPtr.Zero ? default(PostOptions) : *(PostOptions*)Post;
            values = new PostValue[options.ValueCount];
            for (int i = 0; i < values.Length; i++)
                values[i] = ((PostValue*)options.Values)[i];
            positions = new Vector[options.PositionCount];
            for (int i = 0; i < positions.Length; i++)
                positions[i] = ((Vector*)options.Positions)[i];
            return Post != IntPtr.Zero;
        }
    }
}
