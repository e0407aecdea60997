package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/tickwire/tickwire/internal/save/checkpoint"
	"github.com/tickwire/tickwire/internal/save/store"
)

// What follows is how serve deals with saved rooms when tickwire dev runs it.

// devVariable is in the environment of a program that tickwire dev starts. It holds the address that pages use.
const devVariable = "TICKWIRE_DEV"

// startKeeping calls start, which opens a server's store. The folder and the database are its options.
//
// Under tickwire dev the last build is still running, so this asks for it to be stopped first. If this
// build cannot load what is in the folder, it sets that aside and starts afresh.
func startKeeping(ctx context.Context, folder, database string, out io.Writer, start func() error) error {
	if folder == "" && database == "" || os.Getenv(devVariable) == "" {
		return start()
	}
	fmt.Fprintln(out, "Waiting for the saved rooms")
	if _, err := io.Copy(io.Discard, os.Stdin); err != nil { // which ends once they are free
		return err
	}
	if folder == "" {
		return start()
	}
	if err := reinstateAll(ctx, folder); err != nil {
		return err
	}
	refusal := start()
	if !errors.Is(refusal, checkpoint.ErrIncompatible) {
		return refusal
	}
	aside, err := store.SetFolderAside(folder, time.Now())
	if err != nil {
		return errors.Join(refusal, err)
	}
	why, _, _ := strings.Cut(refusal.Error(), "\n\n")
	fmt.Fprintf(out, "%s\nThe old state is set aside in %s, and the game starts afresh. In production the server would not start.\n", why, aside)
	return start()
}

// reinstateAll gives another try to the rooms that were set aside, since this build may fix their panic.
func reinstateAll(ctx context.Context, folder string) error {
	db, err := store.OpenFolder(ctx, folder)
	if err != nil {
		return err
	}
	rooms, err := db.Rooms(ctx, store.Query{})
	for _, room := range rooms {
		if room.Aside {
			err = errors.Join(err, db.Reinstate(ctx, room.ID))
		}
	}
	return errors.Join(err, db.Close())
}
