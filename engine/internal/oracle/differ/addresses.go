package main

import (
	"slices"
	"strings"

	"github.com/keyscope/keyscope/engine/internal/client"
	"github.com/keyscope/keyscope/engine/internal/oracle/resp"
)

// addresses translates between those that the engine makes up and those of the real sockets.
type addresses struct {
	real map[string]string
	ours *strings.Replacer
}

func newAddresses(sessions []*session) addresses {
	a := addresses{real: map[string]string{client.ServerAddress: sessions[observer].link.conn.RemoteAddr().String()}}
	for _, s := range sessions {
		a.real[s.address()] = s.link.conn.LocalAddr().String()
	}
	var pairs []string
	for ours, real := range a.real {
		pairs = append(pairs, real, ours)
	}
	a.ours = strings.NewReplacer(pairs...)
	return a
}

func (a addresses) forReal(lines [][]string) [][]string {
	translated := make([][]string, len(lines))
	for i, argv := range lines {
		translated[i] = slices.Clone(argv)
		for j, argument := range argv {
			if real, isAddress := a.real[argument]; isAddress {
				translated[i][j] = real
			}
		}
	}
	return translated
}

func (a addresses) fromReal(r resp.Reply) resp.Reply {
	r.Text, r.Items = a.ours.Replace(r.Text), slices.Clone(r.Items)
	for i, item := range r.Items {
		r.Items[i] = a.fromReal(item)
	}
	return r
}
