package main

import (
	"slices"
	"strings"

	"github.com/keyscope/keyscope/engine/internal/oracle/resp"
)

// COMMAND lists only what the engine has, so these rules compare the commands that both sides have.

func (s *source) commandName() string {
	if s.chance(10) {
		return s.pick("nope", "", "get|nope", "object|")
	}
	specs := s.catalog.specs[s.pick(s.catalog.names...)]
	name := specs[s.IntN(len(specs))].Name
	container, _, _ := strings.Cut(name, " ")
	return s.pick(container, strings.ToLower(strings.Replace(name, " ", "|", 1)))
}

func (s *source) keysQuestion() []string {
	return append([]string{"COMMAND", "GETKEYS"}, s.commandOf(s.pick(s.catalog.names...)).argv...)
}

// hidesKeys finds a line with a mistake and with keys at no fixed position, which real Redis guesses at.
func (p *pair) hidesKeys(argv []string) bool {
	if !p.catalog.movable[p.catalog.nameOf(argv)] {
		return false
	}
	var verdict struct{ Valid bool }
	p.check(query(p.engine, "validate", &verdict, argv...))
	return !verdict.Valid
}

// shared drops the items, in groups of a size, that begin with the name of a command which only one side has.
func (x *exchange) shared(r resp.Reply, size int) (kept [][]resp.Reply) {
	for group := range slices.Chunk(r.Items, size) {
		if name := leadingText(group[0]); name == "" || x.catalog.isShared(name) {
			kept = append(kept, group)
		}
	}
	slices.SortStableFunc(kept, func(a, b []resp.Reply) int { return strings.Compare(leadingText(a[0]), leadingText(b[0])) })
	return kept
}

func leadingText(r resp.Reply) string {
	if len(r.Items) > 0 {
		return r.Items[0].Text
	}
	return r.Text
}

func (x *exchange) sharedAlike(size int, alike func(ours, real []resp.Reply) bool) bool {
	return slices.EqualFunc(x.shared(x.ours, size), x.shared(x.real, size), alike)
}

func countsShared(x *exchange) bool {
	all := x.look("COMMAND")
	return integer(x.ours) == len(all.ours.Items) && integer(x.real) == len(all.real.Items) && describesShared(all)
}

func listsShared(x *exchange) bool {
	return x.sharedAlike(1, func(ours, real []resp.Reply) bool { return x.sameEntry(ours[0], real[0]) })
}

// describesShared leaves out tips, key specifications and subcommands, which follow the categories.
func describesShared(x *exchange) bool {
	const compared = 7
	return x.sharedAlike(1, func(ours, real []resp.Reply) bool {
		a, b := ours[0], real[0]
		a.Items, b.Items = a.Items[:min(len(a.Items), compared)], b.Items[:min(len(b.Items), compared)]
		return len(ours[0].Items) == len(real[0].Items) && x.sameEntry(a, b)
	})
}

// documentsShared compares names and groups. The summaries and the names of arguments are the engine's own.
func documentsShared(x *exchange) bool {
	return x.sharedAlike(2, func(ours, real []resp.Reply) bool {
		return x.sameEntry(ours[0], real[0]) && x.sameEntry(fieldsOf(ours[1])["group"], fieldsOf(real[1])["group"])
	})
}
