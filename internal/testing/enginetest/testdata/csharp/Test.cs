using System;
using System.Collections.Generic;
using System.Globalization;
using System.Text;
using System.Threading;
using Tickwire;

// Runs the class that SCENARIO names. Each game's folder has its own.
static class Test
{
    public static readonly string Url = Environment.GetEnvironmentVariable("TICKWIRE_URL");
    static readonly List<Client> clients = new List<Client>();

    static void Main()
    {
        Console.OutputEncoding = new UTF8Encoding(false);
        var commas = (CultureInfo)CultureInfo.InvariantCulture.Clone(); // as on many players' machines
        commas.NumberFormat.NumberDecimalSeparator = ",";
        commas.NumberFormat.NumberGroupSeparator = ".";
        CultureInfo.DefaultThreadCurrentCulture = CultureInfo.CurrentCulture = commas;
        Type.GetType(Environment.GetEnvironmentVariable("SCENARIO"), true, true).GetMethod("Run").Invoke(null, null);
    }

    public static void Say(FormattableString line) =>
        Console.WriteLine("> " + FormattableString.Invariant(line).Replace("True", "true").Replace("False", "false"));

    // Has Await update a client.
    public static T Updated<T>(T client) where T : Client
    {
        clients.Add(client);
        return client;
    }

    public static void Await(Func<bool> condition)
    {
        while (!condition())
        {
            Thread.Sleep(8);
            clients.ForEach(client => client.Update());
        }
    }

    public static void Require(bool condition)
    {
        if (!condition)
        {
            throw new InvalidOperationException("a requirement failed");
        }
    }

    public static T Thrown<T>(Action action) where T : Exception
    {
        try
        {
            action();
        }
        catch (T e)
        {
            return e;
        }
        throw new InvalidOperationException("nothing was thrown");
    }
}
