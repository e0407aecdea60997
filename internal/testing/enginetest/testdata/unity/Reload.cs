using System;
using Tickwire;

// A script that leaves its clients open when the editor reloads, and when play stops.
static class Reload
{
    static void Main()
    {
        foreach (var end in new Action[] { UnityEditor.AssemblyReloadEvents.Reload, UnityEngine.Application.Quit })
        {
            var host = Peer.Host("127.0.0.1:0");
            Console.Write($"> {host.CloseReason == null} ");
            end();
            Console.WriteLine(host.CloseReason);
        }
    }
}
