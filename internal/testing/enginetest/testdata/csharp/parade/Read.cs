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
            total += Sum(client.World.Crowd.Entities);
            times[Math.Max(frame, 0)] = (Stopwatch.GetTimestamp() - began) * 1e6 / Stopwatch.Frequency;
            Thread.Sleep(16);
        }
        var allocated = (double)(GC.GetAllocatedBytesForCurrentThread() - before) / Frames;
        Require(total > 0);
        Array.Sort(times);
        Say($"entities={client.World.Crowd.Count} median={times[Frames / 2]} p99={times[Frames * 99 / 100]} allocated={allocated}");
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
