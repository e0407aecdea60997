// Stands in for the little of Unity that the binding uses, and for names of Unity's that a game may have too.

using System;

namespace UnityEngine
{
    public class Object { }

    public class Event { }

    public static class Input
    {
        public static bool anyKey => true;
    }

    public static class Application
    {
        public static event Action quitting;

        public static void Quit() => quitting();
    }

    public struct Vector2
    {
        public float x, y;

        public Vector2(float x, float y) { this.x = x; this.y = y; }
    }

    public struct Vector3
    {
        public float x, y, z;

        public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }
    }

    public struct Quaternion
    {
        public float x, y, z, w;

        public Quaternion(float x, float y, float z, float w) { this.x = x; this.y = y; this.z = z; this.w = w; }
    }
}

namespace UnityEditor
{
    public static class AssemblyReloadEvents
    {
        public static event Action beforeAssemblyReload;

        public static void Reload() => beforeAssemblyReload();
    }
}
