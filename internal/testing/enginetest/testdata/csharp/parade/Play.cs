using System;
using Tickwire;
using static Test;
using static Tickwire.Schema;

static class Play
{
    public static void Run()
    {
        var stranger = Updated(Client.Join(Url, new JoinOptions { Token = "forged" }));
        Await(() => stranger.CloseReason != null);
        Say($"refused {Name(stranger.CloseReason)}: {stranger.CloseReason.Text}");

        var rooms = new Matchmaker(Url) { Token = "Zoë" };
        var room = rooms.CreatePrivateAsync(new RoomSettings { Properties = { ["map"] = "Москва" } }).Result;
        Say($"room private={room.IsPrivate} map={room.Properties["map"]} found={rooms.FindAsync(room.Code).Result.Code == room.Code}");

        var client = Updated(Client.Join(Url, new JoinOptions { Token = "Zoë", Room = room.ID, Link = "far" }));
        Enter(client);
        Predict(client);
        Talk(client);
        Leave(client);
    }

    static string Name(Reason reason) => reason.Code.ToString().ToLowerInvariant();

    static void Enter(Client client)
    {
        int walkers = 0, crowd = 0;
        client.Ready += () => Say($"ready seat={client.Seat} title={client.World.Config.Title}");
        client.World.Walkers.Entered += (id, walker) => walkers += walker.Owner;
        client.World.Crowd.Entered += (id, marcher) => crowd++;
        Await(() => walkers > 0 && crowd == 3);
        Say($"entered walkers={walkers} crowd={crowd}");
    }

    static void Predict(Client client)
    {
        client.SetInput(new Input { Move = { X = 1 } });
        Await(() => client.World.Walkers.Entities[0].Pos.X > client.GetLatest().World.Walkers.Entities[0].Pos.X);
        Say($"ahead of the server");

        int predictedBy = 0, confirmedBy = 0;
        client.Events.Waved.Happened += (waved, predicted) => predictedBy = predicted ? waved.By : 0;
        client.Events.Waved.Confirmed += waved => confirmedBy = Math.Max(confirmedBy, predictedBy == waved.By ? waved.By : 0);
        Await(() =>
        {
            client.SetInput(new Input { Wave = client.PredictedTick % 60 < 30 });
            return confirmedBy != 0;
        });
        Say($"confirmed Waved by={confirmedBy}");
    }

    static void Talk(Client client)
    {
        var messages = 0;
        client.Messages.Chat.Received += (chat, from) =>
        {
            messages++;
            Say($"message {chat.Text} from={from}");
        };
        Say($"not sent: {Thrown<ArgumentException>(() => client.Send(new Chat { Text = new string('a', 65) })).Message}");
        Require(client.Send(new Chat { Text = "Привет, 世界 🎈" }));
        Await(() => messages == 1);

        Action<bool> report = connected =>
        {
            Require(connected == client.IsConnected);
            if (connected)
            {
                Say($"connected=true seat={client.Seat}");
                return;
            }
            Say($"connected=false");
            Require(client.Send(new Chat { Text = "still here" }));
        };
        client.ConnectionChanged += report;
        Require(client.Send(new Chat { Text = "cut" }));
        Await(() => messages == 2);
        client.ConnectionChanged -= report;
    }

    static void Leave(Client client)
    {
        int left = 0, removals = 0;
        client.World.Crowd.Left += (id, marcher, removed) =>
        {
            left++;
            removals += removed && marcher.Health == 100 ? 1 : 0;
        };
        Require(client.Command(new Disperse()));
        Await(() => client.World.Crowd.Count == 0);
        Say($"left crowd={left} removed={removals}");

        string destination = null;
        client.Transferred += room => destination = room;
        Require(client.Command(new Travel { Room = "площадь" }));
        Await(() => destination != null && client.World.Walkers.Count > 0);
        Say($"transferred room={destination}");
        Await(() => client.GetStats().RoundTrip > TimeSpan.Zero);
        Say($"stats rtt>0={client.GetStats().RoundTrip > TimeSpan.Zero} snapshots>0={client.GetStats().Snapshots > 0}");

        client.Ended += result => Say($"end {((Chat)result).Text}");
        client.Closed += reason => Say($"closed {Name(reason)}");
        Require(client.Command(new Finish()));
        Await(() => client.CloseReason != null);
    }
}
