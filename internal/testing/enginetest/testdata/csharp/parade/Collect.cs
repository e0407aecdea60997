using System;
using System.Diagnostics;
using System.Threading;
using Tickwire;
using static Test;

// Forces collections for SECONDS, and until each other sort of thread has had its turns.
static class Collect
{
    const int Turns = 20;
    static volatile bool done;
    static long frames, fresh, spins;

    public static void Run()
    {
        var client = Updated(Client.Join(Url));
        Await(() => client.IsReady);
        var threads = new[]
        {
            Repeat(() =>
            {
                client.SetInput(new Schema.Input { Wave = Interlocked.Increment(ref frames) % 2 == 0 });
                client.Update();
            }),
            Repeat(() =>
            {
                var thread = new Thread(() => client.SetToken("from a fresh thread"));
                thread.Start();
                thread.Join();
                Interlocked.Increment(ref fresh);
            }),
            // This one never calls the library, and can be stopped only by a signal.
            Repeat(() => Interlocked.Increment(ref spins)),
        };

        var length = TimeSpan.FromSeconds(int.Parse(Environment.GetEnvironmentVariable("SECONDS")));
        var collections = 0;
        for (var watch = Stopwatch.StartNew(); watch.Elapsed < length || Interlocked.Read(ref fresh) < Turns; collections++)
        {
            GC.Collect();
            Thread.Sleep(1); // or the others would hardly run
        }
        done = true;
        Array.ForEach(threads, thread => thread.Join());
        Say($"connected={client.IsConnected} crowd={client.World.Crowd.Count}");
        Say($"{collections} collections, {frames} updates and as many inputs, and {fresh} first calls of a thread");
    }

    static Thread Repeat(Action action)
    {
        var thread = new Thread(() =>
        {
            while (!done)
            {
                action();
            }
        });
        thread.Start();
        return thread;
    }
}
