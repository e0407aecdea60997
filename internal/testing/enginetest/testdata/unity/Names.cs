using Tickwire;
using UnityEngine;

// A script for the game in this folder, which uses its names beside Unity's.
static class Names
{
    static void Main()
    {
        var input = new Schema.Input { Input2 = Input.anyKey };
        var entity = new Schema.Object { Object2 = new Vector2(1, 2), Object3 = new Schema.Vector2(), GetType2 = new Quaternion(0, 0, 0, 1) };
        Vector2 place = entity.Object2;
        var seats = new Seats { 256, 1, 64, 65 };
        seats.Remove(64);
        System.Console.WriteLine($"> {input.Input2} {place.y} {seats} {Schema.Kind.Null} {Schema.Vast > Schema.Large} {new Object()}");
        System.Console.WriteLine($"> {Schema.Motto == "\"\\\0\u2028🎈\U000e0001"}");

        // Two fields of one Go type have a wide and a narrow form.
        var command = new Schema.Client { Wide = { A = -1, B = 2 }, Narrow = { A = -3, B = 3 } };
        var packed = Codecs.Pack(new Writer(), command);
        System.Console.WriteLine("> " + string.Join(" ", System.Linq.Enumerable.Take(packed.Numbers, packed.Count)));
    }
}
