package main

import (
	"math"
	"slices"
	"strconv"

	"github.com/keyscope/keyscope/engine/internal/syntax"
)

func geoGroup() group {
	coordinate := func(centre, limit float64) generator {
		return func(s *source) string {
			spread := []float64{0.001, 0.1, 1, 1, 1, limit}[s.IntN(6)]
			if s.chance(2) {
				return s.pick(s.oddNumber(), strconv.FormatFloat(limit, 'f', -1, 64), strconv.FormatFloat(-limit, 'f', -1, 64))
			}
			return strconv.FormatFloat(math.Mod(centre+(2*s.Float64()-1)*spread, limit), 'f', 7, 64)
		}
	}
	longitude, latitude := coordinate(13, 180), coordinate(38, 85.05112878)
	search := func(line liner) rule { return rule{line: line, alone: true, unless: cutsTies, after: agreeOnDistances} }
	return group{
		keys: []string{"g1", "g2", "g3"},
		formats: map[syntax.Format]generator{
			"longitude": longitude, "latitude": latitude, "unit": oneOf("m", "km", "km", "km", "km", "mi", "mi", "ft", "KM"),
			"length": func(s *source) string {
				return s.pick("0", "10", "100", "200", "500", "5000", "30000", s.between(1, 300), s.float())
			},
		},
		values:   map[string]generator{"member": (*source).short, "member1": (*source).short, "member2": (*source).short},
		fill:     filling("GEOADD", longitude, latitude, (*source).short),
		settings: map[string][]string{"zset-max-ziplist-entries": {"0", "4", "16"}},
		rules: map[string]rule{
			"GEOSEARCH": search(geoSearch("GEOSEARCH")), "GEOSEARCHSTORE": search(geoSearch("GEOSEARCHSTORE")),
			"GEORADIUS": search(nil), "GEORADIUS_RO": search(nil), "GEORADIUSBYMEMBER": search(nil), "GEORADIUSBYMEMBER_RO": search(nil),
		},
	}
}

// geoSearch always gives the centre and the area, which the grammar lists among the options.
func geoSearch(name string) liner {
	return func(s *source) []string {
		nodes := s.grammar(name)
		options := *nodes[len(nodes)-1]
		required := options.Children[:2]
		options.Children = options.Children[2:]
		return s.expand(s.sequence(s.sequence([]string{name}, nodes[:len(nodes)-1]), required), &options)
	}
}

// grammar is that of a command under test.
func (s *source) grammar(name string) []*node {
	for _, specs := range s.catalog.specs {
		if i := slices.IndexFunc(specs, func(candidate *spec) bool { return candidate.Name == name }); i >= 0 {
			return specs[i].Syntax
		}
	}
	return nil
}

// agreeOnDistances gives both sides real Redis's stored distances where only their last digits differ, as C libraries' sines may.
func agreeOnDistances(x *exchange) {
	if !hasWord(x.argv, "STOREDIST") {
		return
	}
	// After a planted mistake, any argument may be the destination.
	for _, key := range x.argv[1:] {
		listing := x.look("ZRANGE", key, "0", "-1", "WITHSCORES")
		ours, real := texts(listing.ours), texts(listing.real)
		if slices.Equal(ours, real) || !slices.EqualFunc(ours, real, nearlyEqual) {
			continue
		}
		x.report.tolerated["the last digits of STOREDIST"]++
		slices.Reverse(real)
		x.rewrite(key, "ZADD", real)
	}
}

func nearlyEqual(a, b string) bool {
	first, errFirst := strconv.ParseFloat(a, 64)
	second, errSecond := strconv.ParseFloat(b, 64)
	return a == b || (errFirst == nil && errSecond == nil && math.Abs(first-second) <= 1e-14*math.Abs(second))
}

// cutsTies finds a search with COUNT among places that coincide, of which an unstable sort may keep any.
func cutsTies(x *exchange) bool {
	return hasWord(x.argv, "COUNT") && slices.ContainsFunc(x.argv[1:min(3, len(x.argv))], func(key string) bool {
		if !slices.Contains(x.catalog.keys, key) || x.look("TYPE", key).real.Text != "zset" {
			return false
		}
		members := texts(x.look("ZRANGE", key, "0", "-1").real)
		places := grouped(texts(x.look(append([]string{"GEOPOS", key}, members...)...).real), 2)
		return len(slices.Compact(places)) < len(members)
	})
}
