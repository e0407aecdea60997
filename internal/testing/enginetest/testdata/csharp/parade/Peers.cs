using System;
using System.Linq;
using Tickwire;
using static Test;

// Two peers play on loopback, pause and save, and another match starts from the save.
static class Peers
{
    public static void Run()
    {
        var patient = new PeerOptions { Timeout = TimeSpan.FromSeconds(90.5) };
        var host = Updated(Peer.Host("127.0.0.1:0", new Terms { Seats = 2, Seed = ulong.MaxValue }, patient));
        Await(() => host.GetAddress() != "");
        var guest = Updated(Peer.Dial(host.GetAddress(), patient));
        Await(() => host.IsReady && guest.IsReady);
        Say($"seats={host.Seat},{guest.Seat} members={string.Join(",", host.GetMembers().Select(member => member.Seat))} title={guest.World.Config.Title}");

        guest.SetInput(new Schema.Input { Move = { Y = 1 } });
        Await(() => host.GetLatest().World.Walkers.TryGet(2, out var walker) && walker.Pos.Y > 5);
        var pausedBy = 0;
        host.PauseChanged += seat => pausedBy = seat;
        Require(guest.SetPaused(true));
        Await(() => pausedBy != 0);
        ulong ours = 0, theirs = 1;
        Await(() => host.TryGetHash(out var tick, out ours) && guest.TryGetHash(out var same, out theirs) && tick == same);
        Say($"paused by={pausedBy} agreed={ours == theirs}");

        var save = host.Save();
        host.PeerDropped += (seat, reason) => Say($"dropped seat={seat} {reason.Code}");
        guest.Close();
        Await(() => host.GetMembers().Count == 0);
        host.Close();

        var loaded = Updated(Peer.Host("127.0.0.1:0", new Terms { Seats = 2 }, new PeerOptions { Load = save, Seat = 2 }));
        loaded.EnteredLobby += loaded.Start; // without the other player
        Await(() => loaded.IsReady && loaded.World.Walkers.TryGet(2, out var walker) && walker.Pos.Y > 5);
        Say($"loaded seat={loaded.Seat}");
    }
}
