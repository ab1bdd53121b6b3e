.PHONY: generate fixtures

generate: assets ## Rewrite docs/cli.md and the frontend's list of tools
	MEMBRIDGE_GENERATE=1 go test -count=1 -tags $(TAGS) -run TestTheCLIPage ./app/cli
	MEMBRIDGE_GENERATE=1 go test -count=1 -tags $(TAGS) -run TestTheFrontendsList ./engine/agents

fixtures: backend-modules ## Keep what this version stores, in engine/testdata/releases
	MEMBRIDGE_FIXTURES=$(VERSION) go test -count=1 -tags $(TAGS),e2e -run TestWriteFixtures ./engine
