package engine_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"membridge/engine"
	"membridge/engine/capture"
	"membridge/engine/deliver/handoff"
	"membridge/engine/deliver/publish"
	"membridge/engine/memory"
	"membridge/engine/recall"
	"membridge/engine/service/pipeline"
	"membridge/engine/store/projects"
)

// allReads is everything that a caller can read of a project, which is its own when ref is empty.
func allReads(t *testing.T, eng *engine.Engine, ref, words string) string {
	ctx := t.Context()
	query := memory.TaskQuery{}
	query.Project = ref
	found := must(eng.Search(ctx, memory.SearchQuery{Text: words, Filter: query.Filter}))
	feed := must(recall.Feed(ctx, eng.Env, query.FeedQuery))
	tasks := must(recall.Tasks(ctx, eng.Env, query)).Tasks
	notes := memory.NoteQuery{Project: projects.Scope(ctx, eng.Env, ref)}
	all := []any{found, feed, tasks, must(recall.Sessions(ctx, eng.Env, query)), must(eng.Notes().List(ctx, notes)), must(recall.Notes(ctx, eng.Notes().Book, notes, ""))}
	for _, task := range tasks {
		all = append(all, must(recall.Task(ctx, eng.Env, task.ID)), must(handoff.Get(ctx, eng.Env, handoff.Options{Session: task.ID})))
	}
	for _, entry := range feed.Entries {
		all = append(all, must(recall.Session(ctx, eng.Env, entry.ID)), must(recall.Session(ctx, eng.Env, entry.Session)))
	}
	if notes.Project != "" {
		all = append(all, must(recall.Brief(ctx, eng.Env, recall.BriefOptions{Project: notes.Project})), must(publish.MemoryLog(ctx, eng.Env, notes.Project)))
	}
	return fmt.Sprintf("%+v", all)
}

func TestAReadCoversTheCallersProject(t *testing.T) {
	w := newWorld(t)
	bank := w.repo("bank")
	w.sync(w.sessionIn(w.shop, "shop-1", turn("Add the cart page", "Added it.")), w.sessionIn(bank, "bank-1", turn("Add the zebra page", "Added it.")))
	inShop := w.For(memory.Caller{Dir: w.shop, Agent: true})
	inOrder(t, allReads(t, inShop, "", "page"), "cart")
	lacks(t, allReads(t, inShop, "", "page"), "zebra")
	inOrder(t, allReads(t, inShop, "bank", "page"), "zebra")
	inOrder(t, allReads(t, w.For(memory.Caller{Dir: w.shop, AllProjects: true}), "", "page"), "zebra")
	inOrder(t, allReads(t, w.For(memory.Caller{Dir: w.home, Agent: true}), "", "page"), "zebra")
	fresh := w.repo("fresh")
	for _, caller := range []memory.Caller{{Dir: fresh, Agent: true}, {Dir: fresh, Unattended: true}} {
		if feed, err := recall.Feed(t.Context(), w.For(caller).Env, memory.FeedQuery{}); !errors.Is(err, memory.ErrNotFound) {
			t.Errorf("%+v in a new repository got %+v, %v", caller, feed, err)
		}
	}
}

func TestAConfidentialNoteStaysWithItsProject(t *testing.T) {
	w := newWorld(t)
	bank := w.repo("bank")
	w.sync(w.sessionIn(w.shop, "shop-1", turn("Add the cart", "Added it.")), w.sessionIn(bank, "bank-1", turn("Add the ledger", "Added it.", "a.go")))
	input := memory.NoteInput{Project: bank, Kind: memory.Rule, Text: "Never name the okapi merger in the ledger", Visibility: memory.Confidential}
	id := must(w.Notes().Add(t.Context(), input)).ID
	for _, caller := range []memory.Caller{
		{Dir: w.shop, Agent: true}, {Dir: w.shop, Unattended: true}, {Dir: w.home, Agent: true}, {Dir: w.shop, Agent: true, AllProjects: true},
		{Dir: w.repo("fresh"), Unattended: true, AllProjects: true},
	} {
		eng := w.For(caller)
		lacks(t, allReads(t, eng, "", "merger")+allReads(t, eng, "bank", "merger")+allReads(t, eng, "bank", "okapy"), "okapi")
		lacks(t, fmt.Sprint(must(eng.Notes().Audit(t.Context(), 0))), "okapi")
		if note, err := eng.Notes().Get(t.Context(), id); !errors.Is(err, memory.ErrNotFound) {
			t.Errorf("%+v got %+v, %v", caller, note, err)
		}
		if _, err := recall.Injections(t.Context(), eng.Env, bank, "", 0); err == nil {
			t.Errorf("%+v may list what the bank's agents were told", caller)
		}
	}
	for _, caller := range []memory.Caller{{Dir: bank, Agent: true}, {Dir: w.shop}} {
		inOrder(t, allReads(t, w.For(caller), "bank", "merger"), "okapi")
	}
	repeat := memory.NoteInput{Project: bank, Kind: memory.Rule, Text: input.Text}
	if got := must(w.For(memory.Caller{Dir: w.shop, Agent: true}).Notes().Add(t.Context(), repeat)); got.ID == id {
		t.Error("repeating the note gave it away")
	}
}

func TestALibraryLearnsOnlyThatItsFileChanged(t *testing.T) {
	for name, own := range map[string][]string{"with its own file": {"cart.go"}, "alone": nil} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			library := w.repo("library")
			w.sync(w.sessionIn(w.shop, "client", turn("Prepare the zebra takeover", "The zebra takeover is ready.", append(own, filepath.Join(library, "money.go"))...)))
			known := allReads(t, w.For(memory.Caller{Dir: library, Agent: true}), "", "zebra") + w.published(library) +
				fmt.Sprint(must(recall.Why(t.Context(), w.Env, library, "money.go", 0)))
			lacks(t, known, "takeover", "cart.go")
			inOrder(t, w.published(library), "money.go")
			inOrder(t, w.brief(), "zebra")

			check(pipeline.MergeProjects(t.Context(), w.Env, w.shop, library))
			equal(t, w.asks(), "Prepare the zebra takeover")
		})
	}
}

func TestACloneDoesNotInheritAPlainFoldersHistory(t *testing.T) {
	w := newWorld(t)
	cloned, begun := filepath.Join(w.home, "code", "cloned"), filepath.Join(w.home, "code", "begun")
	w.write(filepath.Join(cloned, "notes.txt"), "zebra")
	w.write(filepath.Join(begun, "notes.txt"), "okapi")
	w.sync(w.sessionIn(cloned, "one", turn("Plan the zebra launch", "Planned it.")), w.sessionIn(begun, "two", turn("Plan the okapi launch", "Planned it.")))

	check(os.RemoveAll(cloned))
	w.git(w.home, "clone", "-q", w.shop, cloned)
	w.repo("begun")
	w.sync()
	later := w.sessionIn(cloned, "three", turn("Add a cart", "Added it."))
	later.Start = time.Now().Add(time.Second)
	w.sync(later)
	w.reimport()
	lacks(t, allReads(t, w.Engine, cloned, "launch")+w.published(cloned), "zebra")
	inOrder(t, allReads(t, w.Engine, begun, "launch"), "okapi")
	inOrder(t, w.asks(), "zebra")
}

func TestImportedChatsAreForTheUserAlone(t *testing.T) {
	w := newWorld(t)
	w.set("commitMemory", true)
	w.sync(w.sessionIn(w.shop, "one", turn("Add the till", "Added it.")))
	options := capture.ChatOptions{Path: filepath.Join(w.home, "conversations.json"), Project: w.shop, IDs: []string{"g1"}}
	w.write(options.Path, chatGPTExport)
	must(w.ImportChats(t.Context(), options))
	w.sync()

	agent := w.For(memory.Caller{Dir: w.shop, Agent: true})
	files := w.published(w.shop) + w.read(w.shop, ".membridge", "memory.md") + w.read(w.shop, ".membridge", "memory.json")
	inOrder(t, files, "till")
	lacks(t, allReads(t, agent, "", "design totals")+w.brief()+files, "Design a cart", "in cents")
	hit := must(w.For(memory.Caller{Dir: w.shop}).Search(t.Context(), memory.SearchQuery{Text: "design totals"})).Results[0]
	inOrder(t, hit.Ask, "Design a cart")
	if _, err := recall.Session(t.Context(), agent.Env, *hit.Entry); !errors.Is(err, memory.ErrNotFound) {
		t.Errorf("an agent opened a chat: %v", err)
	}

	options.Project = w.repo("other")
	_, err := w.ImportChats(t.Context(), options)
	inOrder(t, fmt.Sprint(err), "already in shop")
	equal(t, w.search("design totals").Results[0].ProjectName, "shop")
}
