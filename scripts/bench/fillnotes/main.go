//go:build bench

// Command fillnotes stores the JSON notes on standard input in a database's first project, for `make bench`.
// It leaves out the checks for repeats, which would take minutes over 50,000.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"
	"time"

	"membridge/engine/memory"
	"membridge/engine/store"
	"membridge/engine/store/projects"
	"membridge/engine/text/redact"
)

func main() {
	db, err := store.Open(os.Args[1], time.Second)
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()
	redactor, _ := redact.New(true, nil)
	if err := db.With(context.Background()).Write(func(tx *store.Tx) error {
		all, err := tx.Projects()
		for input, now := json.NewDecoder(os.Stdin), time.Now(); err == nil && input.More(); {
			note := store.Note{
				NoteState: store.NoteState{AffirmedAt: now},
				Note: memory.Note{
					ID:         projects.NewID(),
					ProjectID:  all[0].ID,
					Status:     memory.Active,
					Visibility: memory.Private,
					CreatedAt:  now,
					UpdatedAt:  now,
				},
			}
			if err = input.Decode(&note); err == nil {
				_, err = tx.PutNote(redactor, &note)
			}
		}
		return err
	}); err != nil {
		log.Fatal(err)
	}
}
