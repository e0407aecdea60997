using System;
using System.Collections;
using System.Globalization;
using System.Text;
using Tickwire;
using static Test;
using static Tickwire.Schema;

static class Fields
{
    const ulong LastID = (1UL << 52) - 1;

    public static void Run()
    {
        var client = Updated(Client.Join(Url));
        var received = 0;
        client.Messages.Chat.Received += (chat, from) => Echo(received++, chat, client.Send(chat));
        client.Messages.Receipt.Received += (receipt, from) => Echo(received++, receipt, client.Send(receipt));
        client.Events.Bell.Happened += (bell, predicted) => Report("event.Bell", bell);
        client.Events.Roar.Happened += (roar, predicted) => Report("event.Roar", roar);
        client.Events.Fed.Happened += (fed, predicted) => Report("event.Fed", fed);
        client.Events.Huddle.Happened += (huddle, predicted) => Report("event.Huddle", huddle);
        client.Ended += result =>
        {
            Report("result", result);
            Report("world", client.World);
        };

        // With all its strings and lists, a steady frame allocates nothing.
        Await(() => client.World.Animals.Count > 0 && Allocated(client) == 0);

        Require(Thrown<ArgumentException>(() => client.SetInput(new Input { Keys = new bool[3] })).Message.StartsWith("Input.Keys"));
        Thrown<ArgumentException>(() => client.Send(new Receipt { Last = new System.Collections.Generic.List<long> { 1, 2, 3 } }));
        client.SetInput(new Input
        {
            Move = new Vec2(0.5, -7), Aim = -Math.PI / 2, Lean = -0.25f, Slot = -1, Feed = true, Wish = Weather.Snowy,
            Target = LastID, Ticket = ulong.MaxValue - 1, Keys = new[] { false, true },
        });
        Require(client.Command(new Rename { Name = "Зоя" }));
        Require(client.Command(new Herd { Animals = new[] { 65537UL, LastID }, To = new Vec2(1.25, Size) }));
        Await(() => client.CloseReason != null);
    }

    static long Allocated(Client client)
    {
        var before = GC.GetAllocatedBytesForCurrentThread();
        client.Update();
        return GC.GetAllocatedBytesForCurrentThread() - before;
    }

    static void Echo(int number, object message, bool sent)
    {
        Require(sent);
        Report("message." + number, message);
    }

    public static void ReportTable<T>(string path, Table<T> table) where T : struct
    {
        for (var i = 0; i < table.Count; i++)
        {
            Report(path + "." + table.IDs[i], table.Entities[i]);
        }
    }

    static void Report(string path, object value)
    {
        var type = value.GetType();
        if (value is string text)
        {
            Say($"{path} x{BitConverter.ToString(Encoding.UTF8.GetBytes(text)).Replace("-", "")}");
        }
        else if (value is float || value is double)
        {
            Say($"{path} {Convert.ToDouble(value, CultureInfo.InvariantCulture):G17}");
        }
        else if (type.IsPrimitive || type.IsEnum)
        {
            Say($"{path} {(type.IsEnum ? (int)value : value)}");
        }
        else if (value is IEnumerable items)
        {
            var place = 0;
            foreach (var item in items)
            {
                Report(path + "." + place++, item);
            }
        }
        else if (type.IsGenericType)
        {
            typeof(Fields).GetMethod(nameof(ReportTable)).MakeGenericMethod(type.GenericTypeArguments).Invoke(null, new[] { path, value });
        }
        else
        {
            Array.ForEach(type.GetFields(), field => Report(path + "." + field.Name, field.GetValue(value)));
        }
    }
}
