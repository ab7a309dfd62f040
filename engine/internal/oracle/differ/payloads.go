package main

import (
	"math"
	"strconv"

	"github.com/keyscope/keyscope/engine/internal/number"
	"github.com/keyscope/keyscope/engine/internal/rdb"
	"github.com/keyscope/keyscope/engine/internal/syntax"
)

// payloadsGroup has the rules of DUMP and RESTORE, which the engine files under other groups.
func payloadsGroup() group {
	payload := func(s *source) string {
		const oldestVersion = 9
		if s.chance(20) {
			return "damaged"
		}
		body := s.pick(
			"\x00\x01a", "\x00\xc0\x07", "\x01\x02\x01a\xc0\x01", "\x02\x02\xc0\x01\x01b", "\x04\x01\x01a\x01b", "\x03\x01\x01a\x031.5",
		)
		return string(rdb.Seal([]byte(body), oldestVersion))
	}
	return group{
		formats: map[syntax.Format]generator{"payload": payload},
		rules: map[string]rule{
			"DUMP":    {alone: true, alike: sameDump, after: restoreOnBothSides},
			"RESTORE": {avoid: overflowsLifetime},
		},
	}
}

// overflowsLifetime finds a RESTORE whose deadline does not fit 64 bits, which is undefined in C.
func overflowsLifetime(argv []string) bool {
	if len(argv) < 3 || hasWord(argv, "ABSTTL") {
		return false
	}
	ttl, _ := number.ParseInt(argv[2])
	return ttl > math.MaxInt64-2*startTime
}

func sameDump(x *exchange) bool { return x.stored(x.argv[1]).dumpAlike(x) }

// restoreOnBothSides loads what real Redis has just dumped, so that the next probe compares what each side made of it.
func restoreOnBothSides(x *exchange) {
	if x.real.Text == "" {
		return
	}
	for _, argv := range [][]string{{"DEBUG", "DIGEST-VALUE", x.argv[1]}, {"RESTORE", x.argv[1], "0", x.real.Text, "REPLACE"}} {
		if answer := x.look(argv...); !same(answer.ours, answer.real) {
			x.differ(answer)
		}
	}
}

// restoreReal gives both sides the key as real Redis dumps it, if their payloads differ. It keeps the deadline.
func (p *pair) restoreReal(at place) {
	answers := p.ask(at.db, []string{"PTTL", at.key}, []string{"DUMP", at.key})
	left, payload := answers[0], answers[1]
	if !same(left.ours, left.real) {
		p.differ(left)
	} else if !same(payload.ours, payload.real) {
		p.ask(at.db, []string{"RESTORE", at.key, strconv.Itoa(max(0, integer(left.real))), payload.real.Text, "REPLACE"})
	}
}

// sameButForHint compares payloads of a listpackex without the soonest deadline, which real Redis updates only now and then.
func sameButForHint(x *exchange) bool {
	const hintEnd, checksumSize = 9, 8
	ours, real := x.ours.Text, x.real.Text
	return len(ours) == len(real) && len(real) > hintEnd+checksumSize && ours[0] == real[0] &&
		ours[hintEnd:len(ours)-checksumSize] == real[hintEnd:len(real)-checksumSize]
}
