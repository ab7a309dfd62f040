package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/keyscope/keyscope/engine/internal/keyspace"
	"github.com/keyscope/keyscope/engine/internal/profile"
)

// sleep moves both clocks, and stops at each moment at which the engine has something to do.
func (p *pair) sleep(milliseconds int64) {
	until := p.engine.Now() + milliseconds
	for due, ok := p.engine.NextDue(); ok && due <= until && p.found == nil; due, ok = p.engine.NextDue() {
		// Redis 6.2 dates its answer by what its timer last read.
		if p.engine.AdvanceTo(due); p.profile.Has(profile.CountsWaitsAtOnce) {
			p.setRealClock()
		}
		// Real Redis ends a wait just after its deadline, not on it, which only a held clock can show.
		until = max(until, due+1)
		p.check(p.real.setClock(due + 1))
		p.catchUp()
	}
	p.engine.AdvanceTo(until)
	p.setRealClock()
}

// setRealClock returns once the timer of real Redis has read the engine's time, since idle times go by what it last read.
func (p *pair) setRealClock() {
	p.check(p.real.setClock(p.engine.Now()))
	p.catchUp()
	p.awaitInfo("server", fmt.Sprint("lru_clock:", p.engine.Now()/1000%keyspace.LRUClockRange))
}

// awaitInfo returns once real Redis reports all of some lines.
func (p *pair) awaitInfo(section string, lines ...string) {
	for deadline := time.Now().Add(replyTimeout); p.found == nil; time.Sleep(time.Millisecond) {
		info := p.ask(0, []string{"INFO", section})[0].real.Text
		if !slices.ContainsFunc(lines, func(line string) bool { return !strings.Contains(info, line) }) {
			return
		}
		if time.Now().After(deadline) {
			p.fail(&mismatch{about: "patience", ours: strings.Join(lines, " "), real: info})
		}
	}
}
