// Package system groups the packages that talk to the operating system and to git. They know nothing of agents or the store.
//
//   - git reads repositories, which may be hostile.
//   - proc, host and keychain start processes, use the desktop session and keep secrets.
//   - paths, wsl and watch resolve paths and watch folders.
//   - bom and jsonedit read and change files that people also edit.
//   - ports finds a project's servers, and the ports that it needs.
//   - vault has the formats of backups and of the shared folder.
//   - update installs a release.
//
// A checkout is one working folder of a repository. A login item is what starts MemBridge when the user logs in.
// A line hash lets an agent's edit be recognised in a commit, with no code stored.
package system
