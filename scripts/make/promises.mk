.PHONY: promise fixtures

promise: assets ## Record new commands, routes, tools and exports, and rewrite docs/cli.md and the frontend's list of tools
	MEMBRIDGE_PROMISE=1 go test -count=1 -tags $(TAGS) -run 'TestPromised|TestTheCLIPage' ./app/...
	MEMBRIDGE_PROMISE=1 go test -count=1 -tags $(TAGS) -run TestTheFrontendsList ./engine/agents

fixtures: backend-modules ## Keep what this version stores, in engine/testdata/releases
	MEMBRIDGE_FIXTURES=$(VERSION) go test -count=1 -tags $(TAGS),e2e -run TestWriteFixtures ./engine
