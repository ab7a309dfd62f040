package main

import (
	"slices"
	"strconv"

	"github.com/keyscope/keyscope/engine/internal/profile"
	"github.com/keyscope/keyscope/engine/internal/syntax"
)

func streamsGroup(p *profile.Profile) group {
	// IDs are small, or just past the clock's, so that commands find what others added.
	id := func(s *source) string {
		switch roll := s.IntN(100); {
		case roll < 55:
			return strconv.FormatInt(startTime+500*int64(s.IntN(2)*s.IntN(6)), 10) + "-" + s.between(0, 14)
		case roll < 75:
			return s.between(0, 9) + s.pick("", "-0", "-1")
		case roll < 97:
			return strconv.FormatInt(s.now, 10) + s.pick("", "-0", "-1", "-2")
		}
		return s.pick("-", "+", "5-", "1-x", "18446744073709551615-18446744073709551615", "0-0", " 3", s.oddNumber())
	}
	groupName, consumer := oneOf("g", "g", "g", "g", "g", "group"), oneOf("alice", "bob", "al", "carol")
	// Redis 6.2 reads past the end of a name to see if it is a number, and so saves one that is in either form.
	numericName := func(places ...int) func([]string) bool {
		return func(argv []string) bool {
			return !p.Has(profile.Listpacks) && slices.ContainsFunc(places, func(i int) bool {
				return i < len(argv) && hasInteger(argv[i:i+1], func(int64) bool { return true })
			})
		}
	}
	position := func(s *source) string { return s.pick("0", "0", "$", id(s)) }
	return group{
		keys: []string{"x1", "x1", "x1", "x2"},
		formats: map[syntax.Format]generator{
			"stream-id": id, "stream-position": position,
			"new-stream-id": func(s *source) string { return s.pick("*", "*", "*", "*", id(s), s.between(0, 9)+"-*") },
			"stream-bound":  func(s *source) string { return s.pick("-", "-", "+", "+", "0", id(s), "("+id(s)) },
		},
		values: map[string]generator{
			"group": groupName, "consumer": consumer, "field": oneOf("a", "a", "a", "b", "7"), "pid": oneOf("p", "producer"),
			"iid": oneOf("i", "j", "k", "a-longer-name"), "min-idle-time": oneOf("0", "0", "500", "2000", "-1"),
			"threshold":      func(s *source) string { return s.pick(s.between(0, 12), s.between(5, 40), id(s)) },
			"entries-added":  func(s *source) string { return s.between(-1, 60) },
			"entries-read":   func(s *source) string { return s.between(-2, 20) },
			"max-deleted-id": func(s *source) string { return s.pick("0", "1", id(s)) },
			// Real Redis forgets receipts on its own timer.
			"seconds": oneOf("1000", "86400", "0"),
		},
		fill: func(s *source) []string {
			switch roll := s.IntN(100); {
			case roll < 20:
				return []string{"XGROUP", "CREATE", s.key(), groupName(s), "0", "MKSTREAM"}
			case roll < 45:
				return []string{"XREADGROUP", "GROUP", groupName(s), consumer(s), "COUNT", s.between(1, 4), "STREAMS", s.key(), ">"}
			}
			return []string{"XADD", s.key(), "*", "a", s.element()}
		},
		settings: map[string][]string{"stream-node-max-entries": {"0", "1", "2", "3", "5"}, "stream-node-max-bytes": {"0", "50", "100"}},
		rules: map[string]rule{
			"XREAD": {line: streamRead("XREAD", "$", "+")},
			"XREADGROUP": {line: streamRead("XREADGROUP", ">", ">", ">", ">"), avoid: func(argv []string) bool {
				return waitsToClaim(argv) || numericName(3)(argv)
			}},
			"XGROUP CREATE": {avoid: numericName(3)}, "XGROUP CREATECONSUMER": {avoid: numericName(4)},
			"XCLAIM":     {avoid: numericName(3)},
			"XAUTOCLAIM": {avoid: func(argv []string) bool { return reservesGigabytes(argv) || numericName(3)(argv) }},
			"XTRIM":      {line: trimming(p, "XTRIM")}, "XADD": {line: trimming(p, "XADD")},
			"XDELEX": {line: withIDs("XDELEX", 1)}, "XACKDEL": {line: withIDs("XACKDEL", 1)}, "XNACK": {line: withIDs("XNACK", 0)},
			"XIDMPRECORD": {line: func(s *source) []string {
				return []string{"XIDMPRECORD", s.key(), "p", s.pick("i", "j", ""), strconv.FormatInt(s.now, 10) + "-" + s.between(0, 3)}
			}},
		},
	}
}

// reservesGigabytes finds a COUNT for which real Redis sets room aside, which only some machines grant.
func reservesGigabytes(argv []string) bool {
	return hasWord(argv, "COUNT") && hasInteger(argv[min(6, len(argv)):], func(n int64) bool { return n > 1<<24 && n < 1<<59 })
}

// waitsToClaim finds a read that real Redis would retry at moments of its own.
func waitsToClaim(argv []string) bool { return hasWord(argv, "CLAIM") && hasWord(argv, "BLOCK") }

func streamRead(name string, positions ...string) liner {
	return func(s *source) []string {
		argv, options := []string{name}, *s.grammar(name)[0]
		if name == "XREADGROUP" {
			argv = append(argv, "GROUP", s.group.values["group"](s), s.group.values["consumer"](s))
		}
		argv = append(s.expand(argv, &options), "STREAMS")
		count := 1 + s.IntN(4)/3
		for range count {
			argv = append(argv, s.key())
		}
		for range count {
			argv = append(argv, s.pick(append(positions, "0", s.catalog.formats["stream-id"](s))...))
		}
		return argv
	}
}

// trimming makes XADD or XTRIM with options that mostly go together.
func trimming(p *profile.Profile, name string) liner {
	return func(s *source) []string {
		if s.chance(25) {
			return s.sequence([]string{name}, s.grammar(name))
		}
		argv := []string{name, s.key()}
		if name == "XTRIM" || s.chance(25) {
			strategy, threshold := "MAXLEN", s.between(0, 15)
			if s.chance(40) {
				strategy, threshold = "MINID", s.catalog.formats["stream-id"](s)
			}
			forms := [][]string{{threshold}, {"=", threshold}, {"~", threshold}, {"~", threshold, "LIMIT", s.between(0, 6)}}
			argv = slices.Concat(argv, []string{strategy}, forms[s.IntN(len(forms))])
			if p.Has(profile.ReferencePolicies) && s.chance(60) {
				argv = append(argv, s.pick("KEEPREF", "DELREF", "ACKED"))
			}
		}
		if name == "XTRIM" {
			return argv
		}
		return s.sequence(argv, s.grammar(name)[2:])
	}
}

// withIDs always gives the list of IDs, which the grammar has at a place among the options.
func withIDs(name string, place int) liner {
	return func(s *source) []string {
		nodes := s.grammar(name)
		return s.expand(s.sequence([]string{name}, nodes), nodes[len(nodes)-1].Children[place])
	}
}
