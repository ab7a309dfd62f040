package main

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/keyscope/keyscope/engine/internal/command"
	"github.com/keyscope/keyscope/engine/internal/profile"
	"github.com/keyscope/keyscope/engine/internal/syntax"
)

// source is the seeded chance of one episode, and what it has made of the current line.
type source struct {
	*rand.Rand
	profile *profile.Profile
	catalog *catalog
	// now is the time on both sides, in Unix milliseconds.
	now      int64
	sessions []*session
	// group is that of the command being made.
	group group
	// counted is the latest count, such as numkeys.
	counted int
}

func newSource(t *tester, episode uint64) *source {
	return &source{Rand: rand.New(rand.NewPCG(t.seed, episode)), profile: t.profile, catalog: t.catalog}
}

func (s *source) chance(percent int) bool { return s.IntN(100) < percent }

func (s *source) pick(choices ...string) string { return choices[s.IntN(len(choices))] }

// between is an integer from lowest to highest.
func (s *source) between(lowest, highest int) string {
	return strconv.Itoa(lowest + s.IntN(highest-lowest+1))
}

func oneOf(choices ...string) generator { return func(s *source) string { return s.pick(choices...) } }

func (s *source) key() string {
	if len(s.group.keys) > 0 && s.chance(95) {
		return s.pick(s.group.keys...)
	}
	return s.pick(s.catalog.keys...)
}

// element is text to store. Most comes from a small stock, so that commands find what others put.
func (s *source) element() string {
	switch roll := s.IntN(1000); {
	case roll < 400:
		return s.pick("a", "b", "c", "d", "e", "ab")
	case roll < 720:
		return s.between(0, 7)
	case roll < 800:
		return "m" + s.between(0, 40)
	case roll < 870:
		return s.pick("", "用户", "排行榜:一", "\x00", "a\x00b", "\xff\xfe", "\r\n", "a b", "é", "*", "1.5")
	case roll < 940:
		return s.edgeInteger()
	case roll < 955:
		return strings.Repeat("w", s.IntN(300))
	case roll < 990:
		lengths := []int{20, 31, 32, 39, 40, 44, 45, 63, 64, 65, 100, 126, 127, 128, 250, 251, 252, 253, 254, 256, 300}
		return strings.Repeat(s.pick("x", "y"), lengths[s.IntN(len(lengths))])
	}
	// Around the end of an allocator class, or of a list node.
	return strings.Repeat("z", 256<<s.IntN(7)+4-s.IntN(32))
}

func (s *source) edgeInteger() string {
	return s.pick(
		"-1", "12", "13", "127", "128", "-128", "-129", "4095", "4096", "-4097", "9999", "10000", "32767", "32768", "-32769",
		"8388608", "2147483647", "2147483648", "-2147483649", "4294967296", "4611686018427387904",
		"9223372036854775807", "-9223372036854775807", "-9223372036854775808",
	)
}

// oddNumber is at or past the edge of what Redis reads as a number.
func (s *source) oddNumber() string {
	if s.chance(50) {
		return s.edgeInteger()
	}
	return s.pick(
		"", "0", "-0", "+1", "007", " 1", "1 ", "1.0", "1e3", "0x10", ".5", "5.", "1_0", "１", "1\x00", "abc", "nan", "inf", "-inf",
		"Infinity", "1e308", "1e400", "1e-320", "1e-400", "9223372036854775808", "18446744073709551616",
	)
}

func (s *source) integer() string {
	switch roll := s.IntN(100); {
	case roll < 78:
		return s.between(1, 5)
	case roll < 95:
		return s.between(-4, 20)
	}
	return s.oddNumber()
}

func (s *source) float() string {
	switch roll := s.IntN(100); {
	case roll < 60:
		return s.between(-2, 6)
	case roll < 85:
		return s.pick("0.1", "0.2", "1.5", "-2.25", "3.14159", "1e-5", "1e17", "5e18", "1000.1", "-0", "inf", "-inf")
	case roll < 96:
		return strconv.FormatFloat(s.NormFloat64()*math.Pow10(s.IntN(30)-12), 'g', -1, 64)
	}
	return s.oddNumber()
}

// moment makes times in a unit of some milliseconds. Most fall on the steps by which the clock moves.
func moment(unit int64, absolute bool) generator {
	return func(s *source) string {
		if s.chance(5) {
			return s.oddNumber()
		}
		offsets := []int64{-1000, 0, 1000, 1000, 1500, 2000, 3000, 5000, 10_000, 60_000, 100_000, 100_000, 1_000_000, 86_400_000}
		when := offsets[s.IntN(len(offsets))]
		if absolute {
			when += s.now
		}
		return strconv.FormatInt(when/unit, 10)
	}
}

func commonFormats() map[syntax.Format]generator {
	return map[syntax.Format]generator{
		syntax.FormatKey:     (*source).key,
		syntax.FormatBytes:   (*source).element,
		syntax.FormatInt:     (*source).integer,
		syntax.FormatFloat:   (*source).float,
		syntax.FormatPattern: oneOf("*", "*", "?", "a*", "*1", "[a-c]*", "[^a]", "m?", "\\*", "*[", "[]", "[z-a]", "", "用*", "**?", "a\\"),
		command.FormatIndex: func(s *source) string {
			return s.pick("0", "0", "-1", "-1", s.between(-6, 6), s.between(-30, 30), s.integer())
		},
		command.FormatTimeout:    oneOf("0", "0.5", "0.5", "1", "1", "2", "0.0001", "-1", "1e30"),
		command.FormatDB:         oneOf("0", "0", "0", "1", "1", "1", "15", "16"),
		"seconds":                moment(1000, false),
		"milliseconds":           moment(1, false),
		"unix-time-seconds":      moment(1000, true),
		"unix-time-milliseconds": moment(1, true),
	}
}

// value falls back to any text or number for a format that no group knows.
func (s *source) value(n *node) string {
	if generate := s.group.values[n.Name]; generate != nil {
		return generate(s)
	}
	if generate := s.catalog.formats[n.Format]; generate != nil {
		return generate(s)
	}
	return s.pick(s.element(), s.integer())
}

// filling makes a command that adds many elements, each of which some generators make.
func filling(name string, parts ...generator) liner {
	return func(s *source) []string {
		argv, count := []string{name, s.key()}, 1+s.IntN(8)
		if s.chance(10) {
			count = 10 + s.IntN(140)
		}
		for range count {
			for _, part := range parts {
				argv = append(argv, part(s))
			}
		}
		return argv
	}
}

// short is an element that leaves a value in its small encoding.
func (s *source) short() string {
	return s.pick(s.pick("a", "b", "c", "d", "e", "ab"), s.between(0, 7), "m"+s.between(0, 200))
}
