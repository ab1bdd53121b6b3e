//go:build e2e

package engine_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"membridge/engine/memory"
	"membridge/engine/recall"
	. "membridge/engine/store/storetest"
	"membridge/engine/team/protocol"
	. "membridge/internal/enginetest"
)

// fill gives a team entries of an ordinary size, through the same RPC as a client.
func fill(b *testing.B, members []rawMember, project string, count int) {
	for start := 0; start < count; start += 200 {
		m := members[start/200%len(members)]
		var items []protocol.Item
		for i := start; i < start+200; i++ {
			at := time.Now().Add(time.Duration(i-count) * time.Minute)
			items = append(items, m.entry(project, fmt.Sprintf("%024x", i), memory.SharedEntry{Author: "Someone", Session: fmt.Sprintf("%036d", i/8), Seq: i % 8, Tool: Codex, Branch: "main",
				TS: at, ActiveAt: at, State: memory.Done, Ask: strings.Repeat("Make the export faster. ", 5), Did: strings.Repeat("The export now streams its rows. ", 6),
				DidSource: memory.Harvested, Files: []string{"src/export/stream.ts", "src/export/stream.test.ts"}}))
		}
		Check(protocol.Call(b.Context(), m.backend, m.Access, "mb_push", protocol.Args{"p_team": m.keys.Team, "p_epoch": 1, "p_items": items}, nil))
	}
}

func BenchmarkTeamAtScale(b *testing.B) {
	n := newNetwork(b)
	n.URL = backend().URL
	type crowd struct {
		owner member
		raw   []rawMember
		args  protocol.Args
		polls []time.Duration
	}
	var crowds [2]crowd
	for i, size := range []int{1000, 200_000} {
		c := &crowds[i]
		c.owner, _ = newTeam(b, n)
		link := c.owner.invite()
		for range 49 {
			c.raw = append(c.raw, joinRaw(b, link, "Someone"))
		}
		fill(b, c.raw, c.owner.status().Teams[0].Projects[0].ID, size)
		var page protocol.Page
		c.args = protocol.Args{"p_team": c.raw[0].keys.Team}
		Check(protocol.Call(b.Context(), n.Backend, c.raw[0].Access, "mb_pull", c.args, &page))
		c.args["p_after"], c.args["p_roster"] = page.Cursor, page.Roster.Version
	}
	backend().SQL(`vacuum analyze`)
	for round := range 600 {
		c, start := &crowds[round%2], time.Now()
		Check(protocol.Call(b.Context(), n.Backend, c.raw[0].Access, "mb_pull", c.args, nil))
		c.polls = append(c.polls, time.Since(start))
	}
	median := func(c crowd) float64 { return slices.Sorted(slices.Values(c.polls))[len(c.polls)/2].Seconds() * 1000 }
	fmt.Printf("empty poll, 50 members: %.1f ms with 200,000 entries, %.2f of its cost with 1,000 (target 1.5)\n", median(crowds[1]), median(crowds[1])/median(crowds[0]))

	var joins [2]float64
	for i, c := range crowds {
		link, w, start := c.owner.invite(), newWorld(b), time.Now()
		Must(w.Team().Join(b.Context(), link, person("New")))
		if page := Must(recall.Feed(b.Context(), w.Env, memory.FeedQuery{})).Entries; len(page) != 50 || time.Since(page[0].TS) > time.Hour {
			b.Fatal("the newest page is not there")
		}
		joins[i] = time.Since(start).Seconds()
	}
	fmt.Printf("sign-up and join to the newest page: %.2f s with 200,000 entries, %.2f of its cost with 1,000 (target 2 s)\n", joins[1], joins[1]/joins[0])
	fmt.Printf("an entry: %s bytes in the database, %s in a reply\n", backend().SQL(`select pg_total_relation_size('membridge.items') / 201000`),
		backend().SQL(`select length(membridge.item_json(i)::text) from membridge.items i limit 1`))
}
