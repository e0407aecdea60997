using System;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Tickwire;
using static Test;

static class Requests
{
    public static void Run() => RunAsync(new Matchmaker(Url)).GetAwaiter().GetResult();

    static async Task RunAsync(Matchmaker server)
    {
        var made = await server.CreatePublicAsync(new RoomSettings { Seats = 3, Properties = { ["map"] = "a.b" } });
        var founder = Updated(Client.Join(Url, new JoinOptions { Room = made.ID })); // an empty room is not listed
        Await(() => founder.IsReady);
        var quick = await server.QuickAsync(new RoomSettings { Mode = RoomMode.Server, Seats = 2 });
        var page = await server.ListAsync(new RoomFilter { Properties = { ["map"] = "a.b" } });
        Say($"quick {quick.Mode} seats={quick.Seats}, listed seats={page.Rooms.Single().Seats} next={page.Next}");

        var board = await server.LeaderboardAsync("walkers.steps", new RankQuery { Around = 1 });
        Rank best = board.Top.Single(), me = board.Around.Single();
        Say($"total={board.Total} best={best.Row["name"]},{best.Value} me={me.IsMe},{me.Place}");

        Say($"refused {Thrown<RefusedException>(() => server.FindAsync("BCDFGH").GetAwaiter().GetResult()).Reason.Code}");

        var leave = new CancellationTokenSource();
        var missing = 0;
        var progress = new Progress<QueueProgress>(report =>
        {
            missing = report.Missing;
            leave.Cancel();
        });
        var queued = server.QueueAsync(new Ticket { Skill = 1.5, Party = "friends", PartySize = 2 }, progress, leave.Token);
        Thrown<OperationCanceledException>(() => queued.GetAwaiter().GetResult());
        Say($"left the queue missing={missing}");
    }
}
