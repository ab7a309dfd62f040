package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/keyscope/keyscope/engine/internal/profile"
	"github.com/keyscope/keyscope/engine/internal/syntax"
)

func stringsGroup(p *profile.Profile) group {
	// A far offset would make both sides build a string of hundreds of megabytes, and one that overflows crashes Redis 6.2.6.
	isFar := func(n int64) bool { return (n > 20_000 && n <= 512<<20) || (n > 1<<62 && !p.Has(profile.Listpacks)) }
	return group{
		keys: []string{"s1", "s2", "n1", "n2", "s:" + strings.Repeat("k", 30), "s:" + strings.Repeat("k", 130)},
		formats: map[syntax.Format]generator{"digest": func(s *source) string {
			return fmt.Sprintf(s.pick("%016x", "%016X", "%016x", "%020x"), xxh3.HashString(s.element()))
		}},
		fill: func(s *source) []string {
			return []string{"SET", s.key(), s.pick(s.integer(), s.integer(), s.element())}
		},
		rules: map[string]rule{
			"STRALGO LCS": {alone: true, unless: comparesLongStrings},
			"SET":         {avoid: answersTwice},
			"SETRANGE":    {avoid: func(argv []string) bool { return hasInteger(argv, isFar) }},
		},
	}
}

// comparesLongStrings finds two keys or strings that may be past the engine's limit, which Redis 6.2 does not have.
func comparesLongStrings(x *exchange) bool {
	const longestSquare = 11_585
	return slices.ContainsFunc(x.argv, func(text string) bool {
		return len(text) > longestSquare || (hasWord(x.argv, "KEYS") && integer(x.look("STRLEN", text).real) > longestSquare)
	})
}

// answersTwice knows that real Redis sends both the old value and an error for SET with GET and a malformed digest.
func answersTwice(argv []string) bool {
	for i := 3; i+1 < len(argv); i++ {
		if (syntax.Is(argv[i], "IFDEQ") || syntax.Is(argv[i], "IFDNE")) && len(argv[i+1]) != 16 {
			return hasWord(argv, "GET")
		}
	}
	return false
}
