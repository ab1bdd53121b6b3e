package claude

// The test that needs the brief is outside this package, which the brief imports.
var Says, Replies = says, replies
