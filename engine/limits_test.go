package engine_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/keyscope/keyscope/engine"
)

// survives checks that an engine still has its first key, and still runs scripts.
func (s *session) survives() {
	s.t.Helper()
	s.expect(`"safe"`, "GET", "earlier")
	s.expect(`"safe"`, "EVAL", "return redis.call('GET', 'earlier')", "0")
}

func (s *session) refuses(reason string, argv ...string) {
	s.t.Helper()
	if r := s.call(argv...); r.Marker != '-' || !strings.Contains(r.Text, reason) {
		s.t.Errorf("%.80q\n want an error with %q\n got  %.300s", argv, reason, r)
	}
}

// large makes a table that holds 5 GB of text in 1 MB.
const large = "local t = {('x'):rep(1e6)} for i = 2, 5000 do t[i] = t[1] end "

// runaways are scripts that would never end or would take all memory, each with a part of the error that stops it.
var runaways = map[string][2]string{
	"loop":              {"while true do end", "50000000 steps"},
	"loop in pcall":     {"while true do pcall(function() while true do end end) end", "50000000 steps"},
	"loop of commands":  {"redis.call('RPUSH', 'l', unpack({('x'):rep(7000):byte(1, -1)})) while true do redis.call('LRANGE', 'l', 0, -1) end", "steps"},
	"recursion":         {"local function f() return 1 + f() end return f()", "stack overflow"},
	"recursive index":   {"local t = setmetatable({}, {__index = function(t, k) return t[k + 1] + 1 end}) return t[1]", "stack overflow"},
	"recursive gsub":    {"local function f() return (('a'):gsub('a', f)) end return f()", "stack overflow"},
	"recursive pcall":   {"local function f() local _, why = pcall(f) error(why, 0) end f()", "stack overflow"},
	"recursion in both": {"local function f(n) if n == 0 then error(select(2, pcall(f, 300)), 0) end table.sort({1, 2}, function() f(n - 1) end) end f(300)", "stack overflow"},
	"doubling":          {"local s = 'x' while true do s = s .. s end", "strings to 64 MB"},
	"string.rep":        {"return string.rep('x', 1e12)", "strings to 64 MB"},
	"table.concat":      {"local t, s = {}, ('x'):rep(1e6) for i = 1, 1e4 do t[i] = s end return table.concat(t)", "strings to 64 MB"},
	"gsub":              {"local s = ('x'):rep(1e6) return (s:gsub('x', s))", "strings to 64 MB"},
	"gsub of a capture": {"local s = ('x'):rep(1e6) return (s:gsub('.+', ('%0'):rep(1e4)))", "strings to 64 MB"},
	"string.format":     {large + "return (('%s'):rep(5000)):format(unpack(t))", "strings to 64 MB"},
	"cjson.encode":      {large + "return cjson.encode(t)", "strings to 64 MB"},
	"cmsgpack.pack":     {large + "return cmsgpack.pack(t)", "strings to 64 MB"},
	"struct.pack":       {large + "return struct.pack(('s'):rep(5000), unpack(t))", "strings to 64 MB"},
	"large result":      {large + "return t", "256 MB"},
	"large replies":     {large + "redis.call('SET', 'k', t[1]) for i = 1, 5000 do t[i] = redis.call('GET', 'k') end", "512 MB"},
	"many strings":      {"local t = {} for i = 1, 1e9 do t[i] = ('x'):rep(1e7) end", "512 MB"},
	"many tables":       {"local t while true do t = {t} end", "512 MB"},
	"many closures":     {"local f while true do local g = f f = function() return g end end", "512 MB"},
	"sparse arrays":     {"local t = {} for i = 1, 1e9 do t[i] = {} t[i][1999999] = 1 end", "512 MB"},
	"long array":        {"local t = {} while true do t[#t + 1] = true end", "2000000 items"},
	"nested source":     {"return " + strings.Repeat("{", 10_000) + strings.Repeat("}", 10_000), "too many syntax levels"},
	"nested blocks":     {strings.Repeat("do ", 10_000) + strings.Repeat("end ", 10_000), "too many syntax levels"},
	"long source":       {"--" + strings.Repeat("x", 1<<20), "source to 1 MB"},
	"nested result":     {"local t for i = 1, 10000 do t = {t} end return t", "1000 levels"},
	"holds itself":      {"local t = {} t[1] = t return t", "1000 levels"},
	"nested msgpack":    {"return cmsgpack.unpack(('\\145'):rep(10000))", "1000 levels"},
	"wide result":       {"local t = {} for i = 1, 60 do t = {t, t} end return t", "steps"},
	"backtracking":      {"return ('a'):rep(100):find(('a*'):rep(20) .. 'b')", "steps"},
}

func TestRunawayScriptsAreStopped(t *testing.T) {
	for name, runaway := range runaways {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := open(t, "7.4")
			s.run("SET earlier safe")
			s.refuses(runaway[1], "EVAL", runaway[0], "0")
			s.survives()
		})
	}
}

func TestALibraryThatLoopsIsNotLoaded(t *testing.T) {
	s := open(t, "7.4")
	s.run("SET earlier safe")
	s.refuses("strings to 64 MB", "FUNCTION", "LOAD", "#!lua name=loops\nlocal s = 'x' while true do s = s .. s end")
	s.expect("[]", "FUNCTION", "LIST")
	s.survives()
}

func TestScriptsReachNothingOutside(t *testing.T) {
	eachVersion(t, func(t *testing.T, s *session) {
		for _, name := range strings.Fields("io dofile loadfile require module package debug print setfenv getfenv newproxy channel") {
			s.refuses("nonexistent global variable '"+name+"'", "EVAL", "return "+name, "0")
		}
		s.refuses("does not have Lua's os", "EVAL", "return os.clock()", "0")
	})
}

func TestAScriptLeavesNothingForTheNext(t *testing.T) {
	eachVersion(t, func(t *testing.T, s *session) {
		for _, change := range []string{
			"string.mark = 1", "rawset(string, 'mark', 1)", "table.insert(string, 1)", "getmetatable('').__index = {}",
			"getmetatable('').__index.mark = 1", "setmetatable(string, {})", "_G.string = {}", "cjson.mark = 1",
		} {
			if r := s.call("EVAL", change, "0"); r.Marker != '-' {
				t.Errorf("%s: %s", change, r)
			}
		}
		for range 2 {
			s.expect(`["table: 0x00000001" :1]`, "EVAL", "KEYS[#KEYS + 1] = 1 return {tostring({}), #KEYS}", "0")
		}
	})
}

func TestDataIsRefusedPastItsLimit(t *testing.T) {
	const full = "at most 256 MB of data"
	s := open(t, "7.4")
	s.run("SET earlier safe", "SETBIT visitors 100000000 1")
	for n := range 100 {
		s.refuses(full, "SETRANGE", "far"+strconv.Itoa(n), "536870000", "x")
	}
	s.refuses(full, "SETBIT", "far", "4294967295", "1")
	s.refuses(full, "BITFIELD", "far", "SET", "u8", "4294967280", "1")
	s.run("SETRANGE first 200000000 x")
	s.refuses(full, "SETRANGE", "second", "200000000", "x")
	s.refuses(full, "COPY", "first", "second")
	s.refuses(full, "COPY", "first", "earlier", "REPLACE")
	s.refuses(full, "BITOP", "NOT", "second", "first")
	s.refuses(full, "SET", "second", strings.Repeat("x", 60<<20))
	s.refuses(full, "EVAL", "return redis.call('SET', 'second', ('x'):rep(6e7))", "0")
	s.expect(":0", "EXISTS", "far", "far0", "second")
	s.run("DEL first", "SETRANGE second 200000000 x")
	s.survives()
}

func TestAStoredResultIsRefusedPastTheLimit(t *testing.T) {
	s := open(t, "7.4")
	s.run("SET earlier safe", "SETRANGE ballast 230000000 x")
	member := strings.Repeat("x", 12<<20)
	s.expect(":1", "SADD", "set", member)
	s.expect(":1", "GEOADD", "places", "13", "38", member)
	for _, line := range []string{
		"SUNIONSTORE earlier set", "ZUNIONSTORE earlier 1 places", "ZRANGESTORE earlier places 0 -1", "SORT set ALPHA STORE earlier",
		"GEOSEARCHSTORE earlier places FROMLONLAT 13 38 BYRADIUS 1 km",
	} {
		s.refuses("at most 256 MB of data", strings.Fields(line)...)
	}
	s.expect(":1", "SUNIONSTORE", "set", "set")
	s.survives()
}

func TestAbsurdWorkIsRefused(t *testing.T) {
	s := open(t, "8.8")
	s.run("SET earlier safe", "SADD set a", "SETRANGE a 1000000 x", "SETRANGE b 1000000 y")
	s.call(append([]string{"RPUSH", "list"}, slices.Repeat([]string{"a"}, 100_000)...)...)
	for line, reason := range map[string]string{
		"SRANDMEMBER set -9999999999999": "a reply to 5000000 items",
		"DEBUG POPULATE 9999999999":      "1000000 keys",
		"DEBUG POPULATE 1000 k 99999999": "256 MB of data",
		"LCS a b":                        "transient memory for LCS",
		"SORT list BY nosort GET *":      "SORT fetch to 256 MB",
		"SORT list BY * ALPHA":           "SORT fetch to 256 MB",
	} {
		s.refuses(reason, strings.Fields(line)...)
	}
	s.survives()
}

func TestAPatternOfManyStarsIsAnswered(t *testing.T) {
	s := open(t, "7.4")
	s.run("SET earlier safe", "SET "+strings.Repeat("a", 1000)+" v")
	s.expect("[]", "KEYS", strings.Repeat("a*", 500)+"b")
	s.expect(`["earlier"]`, "KEYS", strings.Repeat("*", 100_000)+"r")
	s.survives()
}

func TestATenYearJumpTakesOnlyWhatIsDue(t *testing.T) {
	const year = 365 * 24 * 3600
	s := open(t, "7.4")
	s.run("SET earlier safe", "HSET hash short 1 long 2", "HEXPIRE hash "+strconv.Itoa(9*year)+" FIELDS 1 short")
	for n := range 20 {
		s.run("SET key:" + strconv.Itoa(n) + " v EX " + strconv.Itoa(n*year+1000))
	}
	waiter := s.another()
	s.engine.Do(waiter.client, "BLPOP", "queue", strconv.Itoa(5*year))
	s.engine.AdvanceTo(s.engine.Now() + 10*year*1000)
	s.expect(":12", "DBSIZE")
	s.expect(`["long"]`, "HKEYS", "hash")
	waiter.expect("nil-array", "PING")
	s.survives()
}

// farewell is what a client was sent before the server hung up on it, or "" if it has not.
func (s *session) farewell() (sent string) {
	s.engine.Drain(func(output engine.Output) {
		if output.Client == s.client && output.Closed {
			sent = string(output.Data)
		}
	})
	return sent
}

func TestAbsurdLengthsEndOnlyTheirConnection(t *testing.T) {
	s := open(t, "7.4")
	s.run("SET earlier safe")
	for data, reason := range map[string]string{
		"*99999999999\r\n":                   "invalid multibulk length",
		"*1\r\n$99999999999\r\n":             "invalid bulk length",
		"*2147483647\r\n$536870912\r\n":      "unread commands to 256 MB",
		"*1\r\n$" + strings.Repeat("1", 1e5): "too big bulk count string",
		strings.Repeat("x", 1e5):             "too big inline request",
	} {
		stranger := s.another()
		s.engine.Feed(stranger.client, []byte(data))
		if sent := stranger.farewell(); !strings.Contains(sent, reason) {
			t.Errorf("%.40q: want a hang-up with %q, got %q", data, reason, sent)
		}
	}
	s.survives()
}

func TestCommandsCannotPileUpBehindAWait(t *testing.T) {
	s := open(t, "7.4")
	s.run("SET earlier safe")
	waiter := s.another()
	s.engine.Feed(waiter.client, []byte("BLPOP queue 0\r\nPING\r\n"))
	s.engine.Feed(waiter.client, make([]byte, 256<<20))
	if sent := waiter.farewell(); !strings.Contains(sent, "unread commands to 256 MB") {
		t.Errorf("got %q", sent)
	}
	s.survives()
}

func TestOneClientTooManyIsTurnedAway(t *testing.T) {
	s := open(t, "7.4")
	s.run("SET earlier safe")
	for range 9998 {
		s.another()
	}
	s.another().expect("+PONG", "PING")
	if sent := s.another().farewell(); sent != "-ERR max number of clients reached\r\n" {
		t.Errorf("got %q", sent)
	}
	s.survives()
}

func TestAHugeReplyIsRefused(t *testing.T) {
	s := open(t, "7.4")
	s.run("SET earlier safe")
	s.call("SADD", "set", strings.Repeat("x", 10<<20))
	s.refuses("unread replies to 256 MB", "SRANDMEMBER", "set", "-1000000")
	s.run("SETRANGE long 100000000 x")
	s.refuses("unread replies to 256 MB", append([]string{"MGET"}, slices.Repeat([]string{"long"}, 1000)...)...)
	s.survives()
}

func TestASubscriberThatNeverReadsIsDropped(t *testing.T) {
	s := open(t, "7.4")
	s.run("SET earlier safe")
	subscriber := s.another()
	subscriber.run("SUBSCRIBE news")
	for range 40 {
		s.call("PUBLISH", "news", strings.Repeat("x", 1<<20))
	}
	var outputs []engine.Output
	s.engine.Drain(func(output engine.Output) {
		if output.Client == subscriber.client {
			outputs = append(outputs, output)
		}
	})
	if len(outputs) != 1 || !outputs[0].Closed || len(outputs[0].Data) > 0 {
		t.Errorf("want a hang-up and no data, got %d outputs", len(outputs))
	}
	s.expect(":0", "PUBLISH", "news", "anyone?")
	s.survives()
}

func TestTransactionsAndStoredScriptsAreBounded(t *testing.T) {
	s := open(t, "7.4")
	s.run("SET earlier safe", "MULTI")
	huge := strings.Repeat("x", 100<<20)
	s.call("ECHO", huge)
	s.call("ECHO", huge)
	s.refuses("a transaction to 256 MB", "ECHO", huge)
	s.refuses("EXECABORT", "EXEC")
	for i := range 67 {
		s.call("SCRIPT", "LOAD", "return "+strconv.Itoa(i)+" --"+huge[:1_000_000])
	}
	s.refuses("at most 64 MB of scripts", "SCRIPT", "LOAD", "--"+huge[:1_000_000])
	s.survives()
}
