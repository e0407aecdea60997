// All repeats every comparison, rewrites the tables of docs/reference/performance.md, and draws its chart.
//
//	go run ./bench/all [--trace FILE] [--cluster] [--only swarm,large,...] [--smoke]
//
// The page is the only place where the figures are kept. Each section replaces the tables between its
// markers, and the chart is drawn from the tables, so a section can be run alone. It needs Linux, Node,
// Chromium, two idle cores and about half an hour.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"github.com/tickwire/tickwire/bench/internal/rig"
)

const pagePath = "docs/reference/performance.md"

type flags struct {
	Only    []string `placeholder:"SECTION" help:"Run only these, and keep the rest: ${sections}. With chart, nothing is measured."`
	Trace   string   `placeholder:"FILE" type:"existingfile" help:"Also run trace, on this recording in metres."`
	Cluster bool     `help:"Also run cluster, which takes two minutes more."`
	Smoke   bool     `help:"Run briefly, to see that everything works, and write nothing."`
}

// A section is one benchmark. It returns a table for each of its markers.
type section struct {
	name    string
	markers []string
	measure func(*runner) ([]table, error)
}

var sections = []section{
	{"machine", []string{"machine"}, machine},
	{"swarm", []string{"swarm"}, swarm},
	{"large", []string{"large"}, large},
	{"crowd", []string{"crowd"}, crowd},
	{"growth", []string{"growth"}, growth},
	{"rooms", []string{"rooms", "rooms-profile"}, rooms},
	{"idle", []string{"idle"}, idle},
	{"memory", []string{"memory"}, memory},
	{"trace", []string{"trace"}, trace},
	{"recordings", []string{"recordings"}, recordings},
	{"asteroids", []string{"asteroids"}, asteroids},
	{"physics", []string{"physics"}, physics},
	{"feel", []string{"feel", "feel-peers"}, feel},
	{"downloads", []string{"downloads"}, downloads},
	{"cluster", []string{"cluster"}, cluster},
}

func sectionNames() (names []string) {
	for _, s := range sections {
		names = append(names, s.name)
	}
	return names
}

func main() {
	var f flags
	command := kong.Parse(&f, kong.Vars{"sections": strings.Join(sectionNames(), ", ")})
	ctx, stop := rig.UntilInterrupted()
	defer stop()
	command.FatalIfErrorf(run(ctx, f))
}

// choose returns the sections that the flags ask for.
func (f flags) choose() (chosen []section, err error) {
	for _, name := range f.Only {
		if name != "chart" && !slices.Contains(sectionNames(), name) {
			return nil, fmt.Errorf("--only: there is no section %q; there are %s and chart", name, strings.Join(sectionNames(), ", "))
		}
	}
	if slices.Contains(f.Only, "trace") && f.Trace == "" {
		return nil, errors.New("--only trace needs --trace FILE")
	}
	optional := map[string]bool{"trace": f.Trace != "", "cluster": f.Cluster}
	for _, s := range sections {
		asked, isOptional := optional[s.name]
		if asked || slices.Contains(f.Only, s.name) || !isOptional && len(f.Only) == 0 {
			chosen = append(chosen, s)
		}
	}
	return chosen, nil
}

func run(ctx context.Context, f flags) error {
	chosen, err := f.choose()
	if err != nil {
		return err
	}
	file, err := rig.Path(ctx, pagePath)
	if err != nil {
		return err
	}
	if err := checkMarkers(file, chosen); err != nil {
		return err
	}
	r := &runner{flags: f, ctx: ctx, built: map[string]string{}}
	if r.dir, err = os.MkdirTemp("", "bench"); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(r.dir) }()

	// Each section is written as it ends, so one that fails costs only itself.
	var failures []error
	start := time.Now()
	for i, s := range chosen {
		fmt.Printf("\n== %s (%d of %d, %v so far)\n", s.name, i+1, len(chosen), time.Since(start).Round(time.Second))
		tables, err := s.measure(r)
		for _, t := range tables {
			fmt.Printf("\n%v", t)
		}
		if err == nil && !f.Smoke {
			err = publish(file, s.markers, tables)
		}
		if ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			fmt.Printf("%s failed: %v\n", s.name, err)
			failures = append(failures, fmt.Errorf("%s was left as it was: %w", s.name, err))
		}
	}
	if len(chosen) == 0 && !f.Smoke {
		return publish(file, nil, nil)
	}
	fmt.Printf("\n%d of %d sections ran, in %v\n", len(chosen)-len(failures), len(chosen), time.Since(start).Round(time.Second))
	return errors.Join(failures...)
}

// checkMarkers finds what would keep a section from being written, before minutes are spent on it.
func checkMarkers(file string, chosen []section) error {
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	for _, s := range chosen {
		for _, marker := range s.markers {
			if _, _, err := page(text).find(marker); err != nil {
				return err
			}
		}
	}
	return nil
}

// publish puts tables into the page as it is now, and renews what follows from its figures.
func publish(file string, markers []string, tables []table) error {
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	p := page(text)
	for i, marker := range markers {
		if p, err = p.with(marker, tables[i]); err != nil {
			return err
		}
	}
	if p, err = withMillion(p); err != nil {
		return err
	}
	chart, err := draw(p, panels)
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(file, []byte(p), 0o644), os.WriteFile(chartFile(file), []byte(chart), 0o644))
}

func chartFile(pageFile string) string { return strings.TrimSuffix(pageFile, ".md") + ".svg" }
