package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tickwire/tickwire/internal/tool/bindings"
	"github.com/tickwire/tickwire/internal/tool/scaffold"
)

type newCommand struct {
	Dir    string   `arg:"" help:"The folder for the game. It must be new or empty, except to add a client."`
	Module string   `placeholder:"PATH" help:"The path of its Go module. The default is example.com/NAME."`
	Client []string `placeholder:"ENGINE" help:"Add a client in another engine: love, godot or csharp."`
	Vite   bool     `help:"Build the page with Vite, which dev and build then install and run. It needs Node.js."`
}

// clientCommands says how each engine's starter is run, from the game's folder.
var clientCommands = map[*bindings.Engine]string{
	bindings.Love:   "love love",
	bindings.Godot:  "godot --path godot",
	bindings.CSharp: "dotnet run --project csharp",
}

// Run writes a game, or adds clients to one, and says how to play it.
func (c *newCommand) Run(ctx context.Context, steps *progress) error {
	engines, err := c.engines()
	if err != nil {
		return err
	}
	if len(engines) > 0 && c.Module == "" && !c.Vite && scaffold.Exists(c.Dir) {
		err = scaffold.AddClients(c.Dir, engines)
	} else {
		err = scaffold.New(ctx, scaffold.Options{Dir: c.Dir, Module: c.Module, Vite: c.Vite, Clients: engines, Progress: steps.start})
	}
	steps.end()
	if err != nil {
		return err
	}
	fmt.Printf("Your game is in %s. To play it:\n\n  cd %s\n  go tool tickwire dev\n", c.Dir, quoted(c.Dir))
	if len(engines) > 0 {
		fmt.Print("\nOnce that is ready, in another terminal:\n\n")
	}
	for _, engine := range engines {
		fmt.Println(" ", clientCommands[engine])
	}
	return nil
}

// spellings are the engines' names as their makers write them.
var spellings = strings.NewReplacer("löve", "love", "love2d", "love", "c#", "csharp")

func (c *newCommand) engines() (engines []*bindings.Engine, err error) {
	for _, name := range c.Client {
		engine := bindings.Named(spellings.Replace(strings.ToLower(strings.TrimSpace(name))))
		if engine == nil {
			return nil, fmt.Errorf("there is no client for %q: give --client love, godot or csharp (which serves Unity too)", name)
		}
		if !slices.Contains(engines, engine) {
			engines = append(engines, engine)
		}
	}
	return engines, nil
}

// quoted returns a path as it is typed in a shell. Double quotes are the kind that all shells know.
func quoted(path string) string {
	if strings.ContainsAny(path, " '&();<>|#") {
		return `"` + path + `"`
	}
	return path
}
