//go:build !wasm

package game

import "strings"

// banner is a server's own version of a variable. No client may have it.
var banner = strings.ToUpper("a secret beside the rules")
