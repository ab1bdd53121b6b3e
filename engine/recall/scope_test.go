package recall_test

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
	. "membridge/engine/store/storetest"
	. "membridge/internal/enginetest"
)

// allReads is everything that a caller can read of a project, which is its own when ref is empty.
func allReads(t *testing.T, eng *engine.Engine, ref, words string) string {
	ctx := t.Context()
	query := memory.TaskQuery{}
	query.Project = ref
	found := Must(eng.Search(ctx, memory.SearchQuery{Text: words, Filter: query.Filter}))
	feed := Must(recall.Feed(ctx, eng.Env, query.FeedQuery))
	tasks := Must(recall.Tasks(ctx, eng.Env, query)).Tasks
	notes := memory.NoteQuery{Project: projects.Scope(ctx, eng.Env, ref)}
	all := []any{found, feed, tasks, Must(recall.Sessions(ctx, eng.Env, query)), Must(eng.Notes().List(ctx, notes)), Must(recall.Notes(ctx, eng.Notes().Book, notes, ""))}
	for _, task := range tasks {
		all = append(all, Must(recall.Task(ctx, eng.Env, task.ID)), Must(handoff.Get(ctx, eng.Env, handoff.Options{Session: task.ID})))
	}
	for _, entry := range feed.Entries {
		all = append(all, Must(recall.Session(ctx, eng.Env, entry.ID)), Must(recall.Session(ctx, eng.Env, entry.Session)))
	}
	if notes.Project != "" {
		all = append(all, Must(recall.Brief(ctx, eng.Env, recall.BriefOptions{Project: notes.Project})), Must(publish.MemoryLog(ctx, eng.Env, notes.Project)))
	}
	return fmt.Sprintf("%+v", all)
}

func TestAReadCoversTheCallersProject(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	bank := w.Repo("bank")
	w.Import(w.SessionIn(w.Shop, "shop-1", Exchange("Add the cart page", "Added it.")), w.SessionIn(bank, "bank-1", Exchange("Add the zebra page", "Added it.")))
	inShop := w.For(memory.Caller{Dir: w.Shop, Agent: true})
	InOrder(t, allReads(t, inShop, "", "page"), "cart")
	Lacks(t, allReads(t, inShop, "", "page"), "zebra")
	InOrder(t, allReads(t, inShop, "bank", "page"), "zebra")
	InOrder(t, allReads(t, w.For(memory.Caller{Dir: w.Shop, AllProjects: true}), "", "page"), "zebra")
	InOrder(t, allReads(t, w.For(memory.Caller{Dir: w.Home, Agent: true}), "", "page"), "zebra")
	fresh := w.Repo("fresh")
	for _, caller := range []memory.Caller{{Dir: fresh, Agent: true}, {Dir: fresh, Unattended: true}} {
		if feed, err := recall.Feed(t.Context(), w.For(caller).Env, memory.FeedQuery{}); !errors.Is(err, memory.ErrNotFound) {
			t.Errorf("%+v in a new repository got %+v, %v", caller, feed, err)
		}
	}
}

func TestAConfidentialNoteStaysWithItsProject(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	bank := w.Repo("bank")
	w.Import(w.SessionIn(w.Shop, "shop-1", Exchange("Add the cart", "Added it.")), w.SessionIn(bank, "bank-1", Exchange("Add the ledger", "Added it.", "a.go")))
	input := memory.NoteInput{Project: bank, Kind: memory.Rule, Text: "Never name the okapi merger in the ledger", Visibility: memory.Confidential}
	id := Must(w.Notes().Add(t.Context(), input)).ID
	for _, caller := range []memory.Caller{
		{Dir: w.Shop, Agent: true}, {Dir: w.Shop, Unattended: true}, {Dir: w.Home, Agent: true}, {Dir: w.Shop, Agent: true, AllProjects: true},
		{Dir: w.Repo("fresh"), Unattended: true, AllProjects: true},
	} {
		eng := w.For(caller)
		Lacks(t, allReads(t, eng, "", "merger")+allReads(t, eng, "bank", "merger")+allReads(t, eng, "bank", "okapy"), "okapi")
		Lacks(t, fmt.Sprint(Must(eng.Notes().Audit(t.Context(), 0))), "okapi")
		if note, err := eng.Notes().Get(t.Context(), id); !errors.Is(err, memory.ErrNotFound) {
			t.Errorf("%+v got %+v, %v", caller, note, err)
		}
		if _, err := recall.Injections(t.Context(), eng.Env, bank, "", 0); err == nil {
			t.Errorf("%+v may list what the bank's agents were told", caller)
		}
	}
	for _, caller := range []memory.Caller{{Dir: bank, Agent: true}, {Dir: w.Shop}} {
		InOrder(t, allReads(t, w.For(caller), "bank", "merger"), "okapi")
	}
	repeat := memory.NoteInput{Project: bank, Kind: memory.Rule, Text: input.Text}
	if got := Must(w.For(memory.Caller{Dir: w.Shop, Agent: true}).Notes().Add(t.Context(), repeat)); got.ID == id {
		t.Error("repeating the note gave it away")
	}
}

func TestALibraryLearnsOnlyThatItsFileChanged(t *testing.T) {
	t.Parallel()
	for name, own := range map[string][]string{"with its own file": {"cart.go"}, "alone": nil} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			library := w.Repo("library")
			w.Import(w.SessionIn(w.Shop, "client", Exchange("Prepare the zebra takeover", "The zebra takeover is ready.", append(own, filepath.Join(library, "money.go"))...)))
			known := allReads(t, w.For(memory.Caller{Dir: library, Agent: true}), "", "zebra") + w.Published(library) +
				fmt.Sprint(Must(recall.Why(t.Context(), w.Env, library, "money.go", 0)))
			Lacks(t, known, "takeover", "cart.go")
			InOrder(t, w.Published(library), "money.go")
			InOrder(t, w.BriefText(), "zebra")

			Check(pipeline.MergeProjects(t.Context(), w.Env, w.Shop, library))
			Same(t, w.Asks(), "Prepare the zebra takeover")
		})
	}
}

func TestACloneDoesNotInheritAPlainFoldersHistory(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	cloned, begun := filepath.Join(w.Home, "code", "cloned"), filepath.Join(w.Home, "code", "begun")
	WriteFile(filepath.Join(cloned, "notes.txt"), "zebra")
	WriteFile(filepath.Join(begun, "notes.txt"), "okapi")
	w.Import(w.SessionIn(cloned, "one", Exchange("Plan the zebra launch", "Planned it.")), w.SessionIn(begun, "two", Exchange("Plan the okapi launch", "Planned it.")))

	Check(os.RemoveAll(cloned))
	w.Git(w.Home, "clone", "-q", w.Shop, cloned)
	w.Repo("begun")
	w.Import()
	later := w.SessionIn(cloned, "three", Exchange("Add a cart", "Added it."))
	later.Start = time.Now().Add(time.Second)
	w.Import(later)
	w.Reimport()
	Lacks(t, allReads(t, w.Engine, cloned, "launch")+w.Published(cloned), "zebra")
	InOrder(t, allReads(t, w.Engine, begun, "launch"), "okapi")
	InOrder(t, w.Asks(), "zebra")
}

func TestImportedChatsAreForTheUserAlone(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.Set("commitMemory", true)
	w.Import(w.SessionIn(w.Shop, "one", Exchange("Add the till", "Added it.")))
	options := capture.ChatOptions{Path: filepath.Join(w.Home, "conversations.json"), Project: w.Shop, IDs: []string{"g1"}}
	WriteFile(options.Path, ChatGPTExport)
	Must(w.ImportChats(t.Context(), options))
	w.Import()

	agent := w.For(memory.Caller{Dir: w.Shop, Agent: true})
	files := w.Published(w.Shop) + ReadFile(w.Shop, ".membridge", "memory.md") + ReadFile(w.Shop, ".membridge", "memory.json")
	InOrder(t, files, "till")
	Lacks(t, allReads(t, agent, "", "design totals")+w.BriefText()+files, "Design a cart", "in cents")
	hit := Must(w.For(memory.Caller{Dir: w.Shop}).Search(t.Context(), memory.SearchQuery{Text: "design totals"})).Results[0]
	InOrder(t, hit.Ask, "Design a cart")
	if _, err := recall.Session(t.Context(), agent.Env, *hit.Entry); !errors.Is(err, memory.ErrNotFound) {
		t.Errorf("an agent opened a chat: %v", err)
	}

	options.Project = w.Repo("other")
	_, err := w.ImportChats(t.Context(), options)
	InOrder(t, fmt.Sprint(err), "already in shop")
	Same(t, w.SearchFor("design totals").Results[0].ProjectName, "shop")
}
