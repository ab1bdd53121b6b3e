package lang

import (
	"strings"
	"sync"
)

// Words that carry no claim of their own.
const filler = `a an the to of in on at for by with from into via as is are be been was were being it its this that these those we our us you your i my
	and or so also just please remember note always must should shall need needs needed have has had do does did will would can all any every each there
	use uses used using prefer prefers preferred choose chose chosen pick picked decided decide go goes went stick ever make sure here project repo
	repository codebase code get gets when keep keeps kept live lives put belong belongs set now team let lets up out only written write one them they s`

// Words that turn a claim around.
const negations = `not no never avoid don't dont doesn't isn't aren't can't cannot won't shouldn't mustn't without stop forbidden banned disallowed unsafe`

// Each line is a set of words that mean the same in a note.
const synonyms = `postgres postgresql pg
	db database
	config configuration settings
	env environment
	dir directory folder
	delete remove erase
	doc docs documentation
	dependency dependencies deps
	js javascript
	ts typescript
	k8s kubernetes
	auth authentication
	prod production
	dev development
	pr prs
	run execute
	edit modify change
	store save
	require required requires mandatory
	maximum max limit limited cap capped
	second seconds sec secs
	minute minutes min mins
	hour hours
	indent indentation indented
	deploy deployment deploys
	start launch
	manually hand`

// Each line is a set of choices that exclude each other.
const alternatives = `npm pnpm yarn bun
	pip poetry uv pipenv conda
	tabs spaces
	postgres mysql sqlite mongodb mariadb dynamodb
	redis memcached
	jest vitest mocha
	pytest unittest
	playwright cypress selenium
	react vue svelte angular
	webpack vite rollup esbuild
	eslint biome
	js ts
	rest graphql grpc
	prisma drizzle typeorm sequelize
	axios fetch
	moment dayjs luxon
	aws gcp azure
	vercel netlify heroku
	stripe paypal adyen
	rebase squash
	main master
	camelcase snake_case pascalcase kebab-case
	single double
	utc local
	json yaml toml xml
	lf crlf
	enable disable
	allow deny
	true false
	public private
	sync async
	require optional
	client server
	monday tuesday wednesday thursday friday saturday sunday
	hourly daily weekly monthly`

const numberWords = `zero _ two three four five six seven eight nine ten`

type vocabulary struct {
	// canonical maps a stem to the one that stands for it, and choice a stem to its set of alternatives.
	canonical, choice, numbers map[string]string
}

var known = sync.OnceValue(func() vocabulary {
	v := vocabulary{map[string]string{}, map[string]string{}, map[string]string{}}
	for table, into := range map[string]map[string]string{synonyms: v.canonical, alternatives: v.choice} {
		for line := range strings.Lines(table) {
			words := strings.Fields(line)
			for _, word := range words {
				into[Stem(word)] = Stem(words[0])
			}
		}
	}
	for i, word := range strings.Fields(numberWords) {
		v.numbers[word] = strings.Fields("0 1 2 3 4 5 6 7 8 9 10")[i]
	}
	return v
})

// Stem strips the commonest English endings. It need only map a word's forms to the same thing.
func Stem(word string) string {
	for _, ending := range [][2]string{{"ies", "y"}, {"ied", "y"}, {"ss", "ss"}, {"ing", ""}, {"ed", ""}, {"es", ""}, {"s", ""}, {"ly", ""}} {
		if root, ok := strings.CutSuffix(word, ending[0]); ok && len(root) >= 3 {
			word = root + ending[1]
			break
		}
	}
	if n := len(word); n > 3 && (word[n-1] == 'e' || word[n-1] == word[n-2]) && word[n-1] < 0x80 {
		return word[:n-1]
	}
	return word
}
