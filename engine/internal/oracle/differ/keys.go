package main

import (
	"slices"
	"strconv"
	"strings"

	"github.com/keyscope/keyscope/engine/internal/syntax"
)

func keysGroup() group {
	sorting := rule{alone: true, unless: hasOpenOrder}
	return group{
		formats: map[syntax.Format]generator{
			"cursor":         func(s *source) string { return s.pick("0", "0", "0", "0", s.between(0, 20), s.integer()) },
			"type":           oneOf("string", "hash", "list", "set", "ZSET", "stream", "none"),
			"lookup-pattern": oneOf("#", "s*", "n*", "n*", "h*->a", "h*->1", "h*->", "*", "nosort", "l*"),
		},
		rules: map[string]rule{
			"KEYS": inAnyOrder(1), "SCAN": {alone: true, unless: expireDueKeys, alike: scanning(1, always(1)).alike, after: evenOutHits},
			"SORT": sorting, "SORT_RO": sorting,
			"RANDOMKEY": {alone: true, unless: expireDueKeys, alike: func(x *exchange) bool {
				return !x.ours.Nil && x.look("EXISTS", x.ours.Text).real.Text == "1"
			}},
		},
	}
}

// evenOutHits follows a SCAN by type, which counts a hit for each key on a page. Unless that has them all, each side's has others.
func evenOutHits(x *exchange) {
	if isWhole := x.argv[1] == "0" && x.ours.Items[0].Text == "0" && same(x.ours, x.real); hasWord(x.argv, "TYPE") && !isWhole {
		x.look("CONFIG", "RESETSTAT")
	}
}

// expireDueKeys passes over nothing. It removes the keys that a command might or might not come across and remove.
func expireDueKeys(x *exchange) bool {
	var listing struct{ Keys []struct{ Key string } }
	x.check(query(x.engine, "keys", &listing, strconv.Itoa(x.db()), "*", "0", "4096"))
	exists := []string{"EXISTS"}
	for _, listed := range listing.Keys {
		var name []byte
		for _, codePoint := range listed.Key {
			name = append(name, byte(codePoint))
		}
		exists = append(exists, string(name))
	}
	x.look(exists...)
	return false
}

// hasOpenOrder tells whether SORT would leave elements in the order of a hash table, or break ties by an unstable sort.
func hasOpenOrder(x *exchange) bool {
	if len(x.argv) < 2 {
		return false
	}
	// Before 8.8, SORT fails if the last number that any command read was out of range. This reads a sound one.
	x.look("ZADD", "absent", "XX", "1.5", "member")
	byPattern, alpha := hasWord(x.argv, "BY"), hasWord(x.argv, "ALPHA")
	fromTable := x.hasEncoding(x.argv[1:2], "hashtable")
	isSortedSet := x.look("TYPE", x.argv[1]).real.Text == "zset"
	// Without STORE, text is compared only up to a NUL, so different elements can tie.
	mayTie := alpha && (byPattern || slices.ContainsFunc(texts(x.look("SORT", x.argv[1], "BY", "nosort").real), hasNUL))
	// Weights are read in the order of the table, which a client that hears of missing keys can tell.
	isHeard := x.sessions[listener].latest != nil
	return (byPattern && (fromTable || (isSortedSet && isHeard))) || (mayTie && (fromTable || isSortedSet || hasWord(x.argv, "LIMIT")))
}

func hasNUL(text string) bool { return strings.Contains(text, "\x00") }
