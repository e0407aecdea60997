package bundle

import "testing"

func TestOnlyAPageThatImportsPeersLinksThem(t *testing.T) {
	for _, c := range []struct {
		file, code string
		want       bool
	}{
		{"web/main.ts", `import { join } from "tickwire/peer";`, true},
		{"web/net/lazy.js", `await import('tickwire/peer')`, true},
		{"web/main.ts", `import { join } from "tickwire/full"; // not "tickwire/peer"`, false},
		{"web/node_modules/other/index.js", `import "tickwire/peer"`, false},
		{"web/.tickwire/index.ts", `import "tickwire/peer"`, false},
		{"main.go", "package main", false},
	} {
		if got := UsesPeers(writeFiles(t, map[string]string{c.file: c.code})); got != c.want {
			t.Errorf("with %s in %s, UsesPeers is %v", c.code, c.file, got)
		}
	}
}

func TestOnlyAPageThatAsksForABadLinkGetsTheSimulator(t *testing.T) {
	for code, want := range map[string]bool{
		`client.setLink(choice.value)`:                        true,
		`join(schema, { link: "far" })`:                       true,
		`join(schema, {room,link})`:                           true,
		"join(schema, {\n  // for trials\n  link: asked,\n})": true,
		`options.link = "far"`:                                true,
		`const link = document.createElement("a")`:            false,
		`// Share the link: it opens the room`:                false,
	} {
		if got := usesLink(writeFiles(t, map[string]string{"web/main.ts": code})); got != want {
			t.Errorf("with %s, usesLink is %v", code, got)
		}
	}
}
