//go:build e2e && linux

package soak

import "time"

// workInPrivate asks for something with an aside between private tags. The ask is stored, and the aside never is.
func (m *model) workInPrivate(f *folder) {
	if f.session.id == "" || f.marked {
		return
	}
	asked := m.newItem(f, m.fateOfWork(f))
	asked.session = f.session.id
	asked.skewed = f.session.skewed
	aside := m.newItem(f, barred)
	closing := []string{"</private> today", "</PRIVATE>", ""}[m.random.IntN(3)]
	text := "Build the " + asked.word + " page <Private>\nfor " + aside.word + "\n" + closing
	m.tell("work in %s with the private %s: %s is %s", f.name, aside.word, asked.word, asked.fate)
	m.hook(f, "UserPromptSubmit", text)
	f.Append(asked.session, f.TurnAt(time.Now(), asked.session, text, "Built the "+asked.word+" page."))
	f.session.turns++
}
