package main

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/keyscope/keyscope/engine/internal/oracle/resp"
	"github.com/keyscope/keyscope/engine/internal/profile"
)

const dumpName = "dump.rdb"

// exchanged is a file that one side has written, for both to load.
type exchanged struct {
	name  string
	data  []byte
	isLog bool
}

// exchangeFiles ends an episode. Each side writes its data in every form, and then both load each of those files.
func (p *pair) exchangeFiles() {
	p.ask(0, []string{"CONFIG", "SET", "rdbcompression", "yes"}, []string{"SAVE"})
	files := []exchanged{
		{"our RDB", p.ourFile(dumpName), false}, {"real RDB", p.realFile(dumpName), false},
		{"our AOF", p.ourFile("log"), true}, {"real AOF", p.realLogFile(), true},
	}
	// A skiplist is rewritten in the order of its table, which decides whether a score is replayed into a listpack.
	mayLoseSign := slices.ContainsFunc(p.catalog.keys, func(key string) bool {
		return p.holdsMinusZero(place{0, key}) || p.holdsMinusZero(place{1, key})
	})
	for _, preamble := range []string{"yes", "no"} {
		p.ask(0, []string{"CONFIG", "SET", "aof-use-rdb-preamble", preamble}, []string{"BGREWRITEAOF"})
		p.awaitChild()
		p.sleep(100)
		suffix := " rewritten, preamble " + preamble
		files = append(files, exchanged{"our AOF" + suffix, p.ourFile("log"), true}, exchanged{"real AOF" + suffix, p.realLogFile(), true})
	}
	p.ask(0, []string{"CONFIG", "SET", "appendonly", "no"})
	var previous map[string]string
	for i, file := range files {
		if p.found != nil {
			return
		}
		p.latest = step{argv: []string{file.name}}
		p.loadOnBothSides(file)
		ours, real := p.survey()
		p.compareSurveys("loaded", ours, real)
		// Real Redis must also find the same in our file as in its own.
		mayDiffer := (file.name == "real AOF" && p.logsDiverged) || (strings.HasSuffix(file.name, "preamble no") && mayLoseSign)
		if i%2 == 1 && !mayDiffer {
			p.compareSurveys("written", previous, real)
		}
		previous = real
		p.report.files++
	}
}

func (p *pair) loadOnBothSides(file exchanged) {
	write := func(data []byte, name ...string) error {
		return os.WriteFile(filepath.Join(p.real.process.Dir, filepath.Join(name...)), data, 0o600)
	}
	// Load would take a log that has only its preamble for an RDB file, and Redis 6.2 refuses an empty one.
	if file.isLog {
		file.data = slices.Concat(file.data, resp.Command("SELECT", "0"))
	}
	load := []string{"DEBUG", "LOADAOF"}
	switch {
	case !file.isLog:
		load = []string{"DEBUG", "RELOAD", "NOSAVE"}
		p.check(write(file.data, dumpName))
	case p.profile.Has(profile.SplitsLog):
		p.check(errors.Join(write(file.data, logFolder, logName), write([]byte("file "+logName+" seq 1 type b\n"), logFolder, logName+".manifest")))
	default:
		p.check(write(file.data, logName))
	}
	replies, err := p.sessions[observer].link.call(load)
	if p.check(err); replies[0].Text != "OK" {
		p.fail(&mismatch{about: "loading", probe: load, real: replies[0].String()})
	}
	if err := p.engine.Load(file.data); err != nil {
		p.fail(&mismatch{about: "loading", probe: load, ours: err.Error()})
	}
}

// survey asks each side about all that it holds: the digest, and what the digest misses.
func (p *pair) survey() (ours, real map[string]string) {
	ours, real = map[string]string{}, map[string]string{}
	note := func(db int, tidy func(resp.Reply) resp.Reply, argv ...string) resp.Reply {
		x, question := p.ask(db, argv)[0], "db "+strconv.Itoa(db)+": "+quoteAll(argv)
		ours[question], real[question] = tidy(x.ours).String(), tidy(x.real).String()
		return tidy(x.real)
	}
	asItIs, sorted := func(r resp.Reply) resp.Reply { return r }, func(r resp.Reply) resp.Reply { return r.Sorted(1) }
	note(0, asItIs, "DEBUG", "DIGEST")
	if p.profile.Has(profile.Functions) {
		note(0, sortedLibraries, "FUNCTION", "LIST", "WITHCODE")
	}
	for _, db := range []int{0, 1} {
		for _, key := range texts(note(db, sorted, "KEYS", "*")) {
			note(db, asItIs, "PTTL", key)
			note(db, asItIs, "OBJECT", "ENCODING", key)
			switch kind := note(db, asItIs, "TYPE", key).Text; {
			case kind == "stream":
				note(db, asItIs, "XINFO", "STREAM", key, "FULL", "COUNT", "0")
			case kind == "hash" && p.profile.Has(profile.FieldExpiry):
				fields := texts(note(db, sorted, "HKEYS", key))
				note(db, asItIs, append([]string{"HPEXPIRETIME", key, "FIELDS", strconv.Itoa(len(fields))}, fields...)...)
			}
		}
	}
	return ours, real
}

// sortedLibraries undoes the order of the tables that hold libraries and their functions.
func sortedLibraries(list resp.Reply) resp.Reply {
	const functionsAt = 5
	for _, library := range list.Items {
		library.Items[functionsAt] = library.Items[functionsAt].Sorted(1)
	}
	return list.Sorted(1)
}

func (p *pair) compareSurveys(about string, ours, real map[string]string) {
	// The digest sorts first, and says least.
	for _, question := range slices.Backward(slices.Sorted(maps.Keys(real))) {
		if ours[question] != real[question] {
			p.fail(&mismatch{about: about, probe: []string{question}, ours: ours[question], real: real[question]})
		}
	}
}
