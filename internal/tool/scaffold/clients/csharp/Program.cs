using System;
using System.Linq;
using System.Threading;
using Tickwire;

const int Width = 61, Height = 21; // a letter is taller than it is wide
using var client = Client.Join(Environment.GetEnvironmentVariable("TICKWIRE_URL") ?? "http://127.0.0.1:8080");
Console.CancelKeyPress += (_, press) => { press.Cancel = true; client.Dispose(); };

var (move, shown) = (new Vec2(), "");
for (; client.CloseReason == null; Thread.Sleep(16))
{
    // A terminal does not tell when a key is let go, so a push lasts until the next key.
    while (!Console.IsInputRedirected && Console.KeyAvailable)
    {
        var key = Console.ReadKey(intercept: true).Key;
        int Axis(ConsoleKey less, ConsoleKey more) => key == more ? 1 : key == less ? -1 : 0;
        move = new Vec2(Axis(ConsoleKey.LeftArrow, ConsoleKey.RightArrow), Axis(ConsoleKey.UpArrow, ConsoleKey.DownArrow));
    }
    client.SetInput(new Schema.Input { Move = move });
    client.Update();
    var picture = Draw(client.World); // your puck is predicted, and the others interpolated
    if (picture != shown)
        Console.WriteLine(Console.IsOutputRedirected ? picture : $"\x1b[H{picture}\x1b[J");
    shown = picture;
}
Console.WriteLine($"You are not in the game. {client.CloseReason}");

string Draw(Schema.World world)
{
    char Ice(int x, int y) => Math.Pow(x / 30.0 - 1, 2) + Math.Pow(y / 10.0 - 1, 2) < 1 ? '.' : ' ';
    var rows = Enumerable.Range(0, Height).Select(y => Enumerable.Range(0, Width).Select(x => Ice(x, y)).ToArray()).ToArray();
    void Put(Vec2 at, char mark) => rows[(int)Math.Round(at.Y / 30) + Height / 2][(int)Math.Round(at.X / 10) + Width / 2] = mark;
    var status = client.IsConnected ? "Skate @ to $ with the arrow keys. Space stops." : "Joining...";
    if (client.IsReady)
        Put(world.Coin, '$');
    foreach (var puck in world.Pucks)
    {
        var mark = puck.Owner == client.Seat ? '@' : (char)('0' + puck.Owner);
        Put(puck.Pos, mark);
        status += $" {mark}:{puck.Score}";
    }
    return string.Join("\n", rows.Select(row => new string(row)).Append(status).Select(line => line.PadRight(79)));
}
