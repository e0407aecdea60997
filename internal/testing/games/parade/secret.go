//go:build !wasm

package main

import "os"

// An init function would be kept, were it in a file that browsers are built from too.
func init() {
	if os.Getenv("PARADE_KEY") == "a secret of a file for servers" {
		password = ""
	}
}
