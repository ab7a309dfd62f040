package main

import (
	"encoding/binary"
	"regexp"
	"slices"
	"strings"

	"github.com/keyscope/keyscope/engine/internal/rdb"
	"github.com/keyscope/keyscope/engine/internal/script"
	"github.com/keyscope/keyscope/engine/internal/syntax"
)

// forwarder runs the command in its arguments.
const forwarder = "return redis.call(unpack(ARGV))"

func scriptingGroup() group {
	const noneRuns = "no script runs between commands"
	digest := oneOf(script.Digest(forwarder), script.Digest(forwarder), script.Digest("return 1"), "short")
	function := oneOf("read", "write", "READ", "nope")
	return group{
		formats: map[syntax.Format]generator{"script": oneOf(forwarder, "return 1"), "library": (*source).library},
		values:  map[string]generator{"sha1": digest, "library-name": oneOf("one", "two"), "serialized-value": (*source).libraries},
		rules: map[string]rule{
			"EVAL": {intact: true, line: evaluating("EVAL")}, "EVAL_RO": {intact: true, line: evaluating("EVAL_RO")},
			"EVALSHA": forwarding("EVALSHA", digest), "EVALSHA_RO": forwarding("EVALSHA_RO", digest),
			"FCALL": forwarding("FCALL", function), "FCALL_RO": forwarding("FCALL_RO", function),
			"SCRIPT LOAD": {intact: true}, "FUNCTION LOAD": {intact: true},
			"SCRIPT FLUSH": {rare: true}, "FUNCTION FLUSH": {rare: true}, "FUNCTION DELETE": {rare: true},
			"FUNCTION DUMP":    {alike: func(x *exchange) bool { return sameBytes(x.ours.Text, x.real.Text) }},
			"FUNCTION RESTORE": masking(regexp.MustCompile(`Library (one|two) already exists`)),
			"SCRIPT KILL":      {refused: noneRuns}, "FUNCTION KILL": {refused: noneRuns},
			"FUNCTION LIST": {avoid: breaksLine, alike: func(x *exchange) bool {
				return slices.Equal(grouped(texts(x.ours), 1), grouped(texts(x.real), 1))
			}},
		},
	}
}

func (s *source) library() string {
	registration := s.pick("'write', run", "{function_name = 'read', callback = run, flags = {'no-writes'}}")
	if strings.HasPrefix(registration, "{") {
		return "#!lua name=one\nlocal function run(_, args) return redis.call(unpack(args)) end\nredis.register_function" + registration
	}
	return "#!lua name=two\nlocal function run(_, args) return redis.pcall(unpack(args)) end\nredis.register_function(" + registration + ")"
}

// libraries is a payload for FUNCTION RESTORE, now and then with a damaged end.
func (s *source) libraries() string {
	const libraryOpcode, twoByteLength = 0xf5, 0x4000
	var body []byte
	for range s.IntN(3) {
		source := s.library()
		body = append(binary.BigEndian.AppendUint16(append(body, libraryOpcode), twoByteLength|uint16(len(source))), source...)
	}
	payload := string(rdb.Seal(body, s.profile.RDBVersion()))
	if s.chance(10) {
		return payload[:len(payload)-1]
	}
	return payload
}

// forwarded is a command whose reply follows no hash table. None sets a string, which a script's buffers can enlarge.
func (s *source) forwarded() []string {
	line := s.pick("GET k", "INCR k", "RPUSH k e e", "LRANGE k 0 -1", "LPOP k", "ZADD k f e", "ZRANGE k 0 -1 WITHSCORES",
		"ZPOPMIN k", "ZSCORE k e", "HMGET k e e", "TYPE k", "DEL k", "BLPOP k 0", "GET", "NOPE", "PING", "PUBLISH news e", "SELECT 1")
	argv := strings.Fields(line)
	for i, word := range argv {
		if generate := map[string]generator{"k": (*source).key, "e": (*source).element, "f": (*source).float}[word]; generate != nil {
			argv[i] = generate(s)
		}
	}
	return argv
}

func forwarding(name string, subject generator) rule {
	return rule{intact: true, line: func(s *source) []string {
		return append([]string{name, subject(s), s.pick("0", "0", "0", "0", "0", "0", "9", "-1", "x")}, s.forwarded()...)
	}}
}

func evaluating(name string) liner {
	return func(s *source) []string {
		if s.chance(30) {
			source := s.pick(forwarder, "return redis.pcall(unpack(ARGV))", "redis.setresp(3) "+forwarder)
			return append([]string{name, source, "0"}, s.forwarded()...)
		}
		// Each result is returned as text, so that no fraction or boolean is lost on the way.
		source := "local a, b, x, y = ARGV[1], ARGV[2], tonumber(ARGV[3]), tonumber(ARGV[4]) local out = {" + s.expression() + "} " +
			"for i, v in ipairs(out) do out[i] = tostring(v) end return out"
		number := func() string {
			return s.pick(s.between(-9, 9), s.between(-70000, 70000), s.between(-999, 999)+"."+s.between(0, 999), "1e10", "4294967297", "1e-7")
		}
		return []string{name, source, "0", s.text(), s.luaPattern(), number(), s.between(-9, 9)}
	}
}

func (s *source) text() (text string) {
	for range s.IntN(9) {
		text += s.pick("a", "a", "b", "B", "1", "23", " ", "(", ")", "-", "\"", "/", "\n", "用")
	}
	return text
}

func (s *source) luaPattern() string {
	pattern := s.pick("", "", "", "^")
	for range 1 + s.IntN(3) {
		item := s.pick("a", "b", ".", "%a", "%d", "%s", "%W", "%p", "%u", "[ab]", "[^a]", "[0-9b]", "%(") + s.pick("", "", "*", "+", "-", "?")
		pattern += s.pick(item, item, item, "("+item+")", "("+item+")%1", "()", "%b()", "%f[%w]")
	}
	return pattern + s.pick("", "", "", "$")
}

func (s *source) expression() string {
	conversion := "'%" + s.pick("", "", "-", "0", "+", " ") + s.pick("", "", "3", "12") + s.pick("", "", ".0", ".3", ".15")
	layout := "'" + s.pick(">", "<", "!4b") + s.pick("h", "H", "i3", "I5", "l", "d", "f", "B") + "'"
	layoutArguments := strings.Repeat(", x", 1+strings.Count(layout, "b"))
	return s.pick(
		"a:find(b)", "a:find(b, y)", "a:match(b)", "a:match(b, y)", "a:gsub(b, '<%0%1>')", "a:gsub(b, string.len, y)", "a:gmatch(b)()",
		"a:sub(x, y), a:sub(y), a:byte(y, 3)", "a:upper() .. x .. a:reverse():rep(y)", "tonumber(a), tonumber(a, 16)",
		"string.format("+conversion+s.pick("d", "f", "e", "g", "s")+"', x)", "string.format('%q %5s %x', a, a, y)",
		"x / 7, x * x, x % 3, x ^ 2, math.floor(x), math.sqrt(math.abs(x))",
		"cjson.encode({a, x, {k = y}})", "unpack(cjson.decode(cjson.encode({a, x})))", "cjson.decode(a)",
		"cmsgpack.pack(a, x, {y, {k = x}})", "cmsgpack.unpack(cmsgpack.pack(a, x, y))",
		"struct.pack("+layout+layoutArguments+")", "struct.unpack("+layout+", struct.pack("+layout+layoutArguments+"))",
		"bit.band(x, y), bit.bxor(x, y), bit.lshift(x, y), bit.arshift(x, y), bit.rol(x, y), bit.tohex(x, y)",
	)
}

// breaksLine knows that FUNCTION LIST repeats an unknown argument as it is, so that a line break in it ends the reply early.
func breaksLine(argv []string) bool {
	return slices.ContainsFunc(argv, func(text string) bool { return strings.ContainsAny(text, "\r\n") })
}
