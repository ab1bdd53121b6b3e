// Package deliver groups what puts memory before an agent: publish writes a project's files, and handoff passes a task on.
//
// A context file is one that a tool reads by itself, such as AGENTS.md. A pointer is a fixed text there that says where the
// brief is, and holds no memory. A handoff is one task told fully enough for another agent to carry it on.
package deliver
