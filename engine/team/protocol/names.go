package protocol

import (
	"cmp"
	"slices"
	"strings"

	"membridge/engine/text/redact"
)

func (r Keyring) name(p Place, sealed string, redactor *redact.Redactor) string {
	var named Named
	_ = r.openInto(p, sealed, &named)
	return redactor.Clip(OneLine(named.Name), MaxName).String()
}

// Members opens profiles. Namesakes get what tells them apart: the start of their address, or else all of it.
func (r Keyring) Members(sealed []SealedMember, redactor *redact.Redactor) []Member {
	members := []Member{}
	for _, m := range sealed {
		m.Name = r.name(Place{Kind: "member", Author: m.ID}, m.Profile, redactor)
		m.Name = cmp.Or(m.Name, redactor.Clip(mailbox(m.Email), MaxName).String(), "A teammate")
		members = append(members, m.Member)
	}
	distinct := slices.Clone(members)
	for i, m := range members {
		mark := ""
		for _, other := range members {
			if other.ID == m.ID || !strings.EqualFold(other.Name, m.Name) {
				continue
			}
			mark = cmp.Or(mark, mailbox(m.Email))
			if mailbox(other.Email) == mailbox(m.Email) {
				mark = OneLine(m.Email)
			}
		}
		if mark != "" {
			distinct[i].Name = redactor.Clip(marked(m.Name, mark), MaxName).String()
		}
	}
	return distinct
}

func mailbox(email string) string {
	local, _, _ := strings.Cut(OneLine(email), "@")
	return local
}

// marked shortens a long name, so that its mark still fits.
func marked(name, mark string) string {
	const longest = MaxName / 2
	return strings.ToValidUTF8(name[:min(len(name), longest)], "") + " (" + mark + ")"
}

// Author names the sender of a row. A former member is only in their rows, and never takes a present member's name.
func (v View) Author(id, claimed string) string {
	name := cmp.Or(OneLine(claimed), "A former member")
	taken := false
	for _, member := range v.Members {
		if member.ID == id {
			return member.Name
		}
		taken = taken || strings.EqualFold(member.Name, name)
	}
	if taken {
		return marked(name, "former member")
	}
	return name
}
