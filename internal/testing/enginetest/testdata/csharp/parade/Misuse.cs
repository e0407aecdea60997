using System;
using Tickwire;
using static Test;

// Makes a game's likely mistakes.
static class Misuse
{
    public static void Run()
    {
        Say($"{Thrown<ArgumentException>(() => Client.Join(Url, new JoinOptions { Follow = -1 })).Message}");
        Say($"{Thrown<ArgumentException>(() => Client.Join(Url, new JoinOptions { Room = "a\0b" })).Message}");

        var client = Client.Join(Url);
        Say($"early={client.Command(new Schema.Finish())}: {client.Refusal}");

        int entered = 0, thrown = 0;
        client.World.Crowd.Entered += (id, marcher) =>
        {
            entered++;
            client.Update();
        };
        Await(() =>
        {
            try
            {
                client.Update();
            }
            catch (InvalidOperationException)
            {
                thrown++;
            }
            return entered == 3;
        });
        Say($"entered={entered} thrown={thrown}");

        var kept = client.World.Crowd.Entities;
        var left = 0;
        client.World.Crowd.Left += (id, marcher, removed) =>
        {
            left++;
            Client.CloseAll();
        };
        Require(Updated(client).Command(new Schema.Disperse()));
        Await(() => left > 0);
        GC.Collect();
        client.Update();
        client.SetInput(new Schema.Input());
        client.Prediction = false;
        Say($"left={left} kept={kept[2].Health} {client.CloseReason} latest={client.GetLatest() != null}");
        Say($"late={client.Send(new Schema.Chat())}: {client.Refusal}");
    }
}
