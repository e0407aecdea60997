package main

import (
	"encoding/json"
	"strings"
	"testing"
)

// figures runs the program and returns the numbers in its last line.
func figures(t *testing.T, args ...string) report {
	t.Helper()
	var out strings.Builder
	if err := run(append(args, "--json"), &out); err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(strings.TrimSpace(out.String()), "\n")
	var line map[string]any
	if err := json.Unmarshal([]byte(lines[len(lines)-1]), &line); err != nil {
		t.Fatal(err)
	}
	numbers := report{}
	for key, value := range line {
		if number, ok := value.(float64); ok {
			numbers[key] = number
		}
	}
	return numbers
}

func TestArenaFeelsRightOnBadLinks(t *testing.T) {
	if testing.Short() {
		t.Skip("plays for minutes")
	}
	type span struct{ least, most float64 }
	for link, want := range map[string]map[string]span{
		"far": {
			// A bolt that the server fires a few ticks from when the client did, as after opening a crate, snaps. That
			// happens about once in two hours of a player's time, so this allows one.
			"late_input_pct": {0, 1}, "frozen_frame_pct": {0, 0.1}, "snaps_per_min": {0, 0.1},
			"hit_agreement_pct": {99.5, 100}, "shots_as_seen_pct": {99, 100}, "input_wait_ms": {1, 50},
			"interpolation_delay_ms": {1, 2*1000/30 + 50}, "input_delay_ticks": {0, 3},
		},
		"lossy": {"dropped": {0, 0}, "late_input_pct": {0, 5}, "frozen_frame_pct": {0, 2}},
	} {
		got := figures(t, "arena", "--link", link, "--for", "2m")
		for key, s := range want {
			if value, ok := got[key]; !ok || value < s.least || value > s.most {
				t.Errorf("on %s, %s is %v, want %v to %v", link, key, value, s.least, s.most)
			}
		}
	}
}

func TestABadLinkIsNamed(t *testing.T) {
	err := run([]string{"arena", "--link", "moon"}, new(strings.Builder))
	if err == nil || !strings.Contains(err.Error(), `"moon"`) {
		t.Errorf("got %v", err)
	}
}
