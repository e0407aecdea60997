using System;
using System.Diagnostics;
using System.Threading;
using Tickwire;
using static Test;

static class Read
{
    const int WarmUp = 120, Frames = 600;

    public static void Run()
    {
        var client = Updated(Client.Join(Url));
        Await(() => client.IsReady && client.World.Crowd.Count == client.World.Config.Crowd);

        var alone = Environment.GetEnvironmentVariable("ALONE") == "true";
        var world = alone ? new Schema.World() : client.World;
        var times = new double[Frames];
        double total = 0;
        long before = 0;
        for (var frame = -WarmUp; frame < Frames; frame++)
        {
            if (frame == 0)
            {
                before = GC.GetAllocatedBytesForCurrentThread();
            }
            var began = Stopwatch.GetTimestamp();
            client.Update();
            if (alone)
            {
                began = Stopwatch.GetTimestamp();
                Refill(world, client);
            }
            total += Sum(world.Crowd.Entities);
            times[Math.Max(frame, 0)] = (Stopwatch.GetTimestamp() - began) * 1e6 / Stopwatch.Frequency;
            Thread.Sleep(16);
        }
        var allocated = (double)(GC.GetAllocatedBytesForCurrentThread() - before) / Frames;
        Require(total > 0);
        Array.Sort(times);
        Say($"entities={world.Crowd.Count} median={times[Frames / 2]} p99={times[Frames * 99 / 100]} allocated={allocated}");
    }

    // Has the library write a world, copies it out and reads it into structs, as an update does at its end.
    static void Refill(Schema.World world, Client client)
    {
        for (var answer = client.Ask(Native.Question.Latest); answer.MoveNext();)
        {
            if (answer.Kind == NoticeKind.Sheet)
            {
                Codecs.ReadSheet(world, answer.A, answer.B, answer.Body());
            }
        }
    }

    static double Sum(ReadOnlySpan<Schema.Marcher> crowd)
    {
        double sum = 0;
        foreach (var m in crowd)
        {
            sum += m.Pos.X + m.Pos.Y + m.Heading + m.Rank + m.Health + (m.Drummer ? 1 : 0);
        }
        return sum;
    }
}
