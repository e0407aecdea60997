package main

import (
	"errors"
	"path/filepath"
	"slices"

	"github.com/tickwire/tickwire/internal/tool/bindings"
	"github.com/tickwire/tickwire/internal/tool/gen"
)

type genCommand struct {
	Dir    string `arg:"" optional:"" default:"." help:"The folder of the package that declares the game."`
	TS     string `name:"ts" placeholder:"FILE" help:"Where to write TypeScript (default: DIR/web/schema.gen.ts, if DIR/web exists)."`
	Love   string `placeholder:"DIR" help:"A LÖVE game to write the Lua module and the types into."`
	Godot  string `placeholder:"DIR" help:"A Godot project to write the addon and the types into."`
	CSharp string `name:"csharp" placeholder:"DIR" help:"A folder to write the C# package and the types into."`
	Check  bool   `help:"Write nothing, and fail if the files are out of date."`
}

// Run writes or checks the files. Hazards to determinism fail the command, but only after that.
func (c *genCommand) Run() error {
	var errs []error
	for _, options := range c.schemas() {
		errs = append(errs, c.generate(options))
	}
	return errors.Join(errs...)
}

// schemas returns what to generate. Unless a flag names a file or a client, go:generate lines have their say: the
// folder's own, or else those below it. So the bare command works at the top of a game too.
func (c *genCommand) schemas() []gen.Options {
	clients := slices.DeleteFunc([]bindings.Client{
		{Engine: bindings.Love, Dir: c.Love}, {Engine: bindings.Godot, Dir: c.Godot}, {Engine: bindings.CSharp, Dir: c.CSharp},
	}, func(client bindings.Client) bool { return client.Dir == "" })
	found, err := gen.Find(c.Dir)
	if c.TS != "" || len(clients) > 0 || err != nil || len(found) == 0 {
		return []gen.Options{{Dir: c.Dir, TS: c.TS, Clients: clients}}
	}
	for _, options := range found {
		if options.Dir == filepath.Clean(c.Dir) {
			return []gen.Options{options}
		}
	}
	return found
}

func (c *genCommand) generate(options gen.Options) error {
	out, err := gen.Generate(options)
	if err != nil {
		return err
	}
	if c.Check {
		err = out.Check()
	} else {
		err = out.Write()
	}
	if len(out.Hazards) > 0 {
		return errors.Join(err, out.Hazards)
	}
	return err
}
