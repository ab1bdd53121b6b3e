package lang

import (
	"strings"
	"sync"
)

const stopWords = "a about after all also am an and any are as at be been before being but by can could did didn do does doesn doing don for from " +
	"had has have he her here him his how i if in into is isn it its just ll me my no not of on or our re s she should so some t than that the " +
	"their them then there these they this those to too us ve was wasn we were what when where which while who whom why will with would you your"

// requestWords are in so many prompts that they say nothing of the subject.
const requestWords = "add build change check create explain fix get help implement let look make need new now page please remove run set show tried try up update use want write"

// howWords are in any question about how to run something.
const howWords = "how run running execute command project repo code work here all suite"

const (
	resumeWords = "continue resume proceed carry keep going pick left finish continua continuar continúa sigue prossiga 继续 続けて"
	assentWords = "yes yeah yep y ok okay sure no nope good great perfect fine thanks thank lgtm sim sí si vale obrigado gracias 好 好的 " +
		"go ahead do try again retry run rerun test tests commit push ship looks sounds next fix"
	fillerWords = "please pls on up off where from the it that this them you we i and now then with work working task previous last " +
		"stopped was were what doing claude codex agent session changes all por favor"
)

// emptyWords can make up a whole ask that names no work: pointing, politeness, and the chores around a change.
const emptyWords = "a an the can could would will should let lets s d ll m t like want need to at in into of for by as is are be it its " +
	"me my our us your there here so but or if not also just maybe first second third one ones both option other same more new " +
	"take look see check read open create make add update draft pr branch main master merge rebase pull review address comments " +
	"feedback image exit quit done what how about think did get got out too them these those ask lint ci green"

// choreWords can make up a whole commit subject that names no work.
const choreWords = "fix fixes fixed fixup chore style refactor docs doc wip lint linter linting fmt gofmt format formatting typo typos " +
	"nit nits minor small clean cleanup up tidy simplify improve code error errors issue issues warning warnings bug bugs failing " +
	"failure failures build addressed apply suggestion suggestions comment reviewer bot copilot finding findings some few remaining " +
	"remove unused stuff misc updates updated change changes after conflict conflicts round threads thread pushed brainstorm debug help rebase onto tweak tweaks initial " +
	"respond reply directly together raise bugbot"

// The words in which an agent says that the checks passed.
var (
	checkNames = strings.Fields(`test tests suite suites lint linter linting check checks build builds ci vet fmt format
		formatting typecheck types unit integration`)
	verdicts     = strings.Fields(`pass passes passing passed succeeds succeeded compiles`)
	weakVerdicts = strings.Fields(`clean cleanly green`)
	linkingWords = strings.Fields(`all both the and is are now still again with no too everything everything's it they
		new existing full including issues errors warnings successfully fine`)
	// doubts make a sentence a finding.
	doubts = strings.Fields(`not don't doesn't didn't won't never but except only if when should because fail fails
		failing failure failures none`)
)

// A note made only of these words reports the state of a moment.
const statusWords = ` all the test tests suite build builds ci lint pass passes passed passing green fail fails failed failing is are was now done fixed
	works work working ok okay good looks fine it everything succeeded succeeds successful successfully finished completed complete task none nothing n/a
	no yes thanks ran run and a typo typos again todo wip saved committed pushed changes `

var transientStarts = []string{"currently ", "right now", "i am ", "i'm ", "i will now", "i'll ", "let me ", "working on ", "about to ", "just ran ", "just fixed ", "now running ", "next i "}

var abbreviations = []string{"e.g", "i.e", "etc", "vs", "cf", "approx", "mr", "mrs", "dr"}

var (
	// IsStopWord reports whether a word is too common to search for.
	IsStopWord = oneOf(stopWords)
	// IsRequestWord reports whether a word asks for work and says nothing of its subject.
	IsRequestWord = oneOf(requestWords)
	// IsHowWord reports whether a word says nothing of which command a question is about.
	IsHowWord = oneOf(howWords)

	resumes      = oneOf(resumeWords)
	followsUp    = oneOf(resumeWords, assentWords, fillerWords)
	saysNothing  = oneOf(resumeWords, assentWords, fillerWords, emptyWords)
	isUpkeep     = oneOf(choreWords)
	isStatusWord = oneOf(statusWords)
	isFillerWord = oneOf(filler)
	isNegation   = oneOf(negations)
)

// oneOf returns a test for the words of some lists. It builds its set on first use, since most hooks need none.
func oneOf(lists ...string) func(word string) bool {
	members := sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for word := range strings.FieldsSeq(strings.Join(lists, " ")) {
			set[word] = true
		}
		return set
	})
	return func(word string) bool { return members()[word] }
}
