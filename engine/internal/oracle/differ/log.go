package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/keyscope/keyscope/engine/internal/aof"
	"github.com/keyscope/keyscope/engine/internal/profile"
)

const (
	logName   = "appendonly.aof"
	logFolder = "appendonlydir"
)

// logState is how far one side's AOF has been compared.
type logState struct {
	size, changes int
	// db is the one that the log last selected.
	db string
}

// startLog turns on the AOF. Real Redis writes to it before it replies, and need not sync.
func (p *pair) startLog() {
	p.ask(0, []string{"CONFIG", "SET", "appendfsync", "no"}, []string{"CONFIG", "SET", "appendonly", "yes"})
	p.awaitChild()
	p.ourLog.size, p.realLog.size = len(p.ourFile("log")), len(p.realLogFile())
	p.ourLog.changes, p.realLog.changes = p.countChanges()
}

// awaitChild returns once real Redis has no save or rewrite under way.
func (p *pair) awaitChild() {
	p.awaitInfo("persistence", "rdb_bgsave_in_progress:0", "aof_rewrite_in_progress:0", "aof_rewrite_scheduled:0")
}

func (p *pair) ourFile(name string) []byte {
	var file struct{ Base64 []byte }
	p.check(query(p.engine, "file", &file, name))
	return file.Base64
}

func (p *pair) realFile(name ...string) []byte {
	data, err := os.ReadFile(filepath.Join(p.real.process.Dir, filepath.Join(name...)))
	p.check(err)
	return data
}

// realLogFile joins the files of real Redis's AOF.
func (p *pair) realLogFile() (data []byte) {
	if !p.profile.Has(profile.SplitsLog) {
		return p.realFile(logName)
	}
	for line := range bytes.Lines(p.realFile(logFolder, logName+".manifest")) {
		if words := strings.Fields(string(line)); words[5] != "h" {
			data = append(data, p.realFile(logFolder, words[1])...)
		}
	}
	return data
}

func (p *pair) commandsOf(data []byte) (lines [][]string) {
	for r := (aof.Reader{Data: data}); r.More() && p.found == nil; {
		argv, err := r.Next()
		p.check(err)
		lines = append(lines, argv)
	}
	return lines
}

func (p *pair) countChanges() (ours, real int) {
	x := p.ask(0, []string{"INFO", "persistence"})[0]
	for count, info := range map[*int]string{&ours: x.ours.Text, &real: x.real.Text} {
		_, figure, _ := strings.Cut(info, "rdb_changes_since_last_save:")
		_, err := fmt.Sscan(figure, count)
		p.check(err)
	}
	return ours, real
}

// compareLog compares what each side has logged since the last step, and how many changes it has counted.
func (p *pair) compareLog() {
	ourChanges, realChanges := p.countChanges()
	ourFile, realFile := p.ourFile("log"), p.realLogFile()
	if p.found != nil {
		return
	}
	ours, real := p.commandsOf(ourFile[p.ourLog.size:]), p.commandsOf(realFile[p.realLog.size:])
	ourEssence, realEssence := p.ourLog.essence(ours), p.realLog.essence(real)
	switch {
	case slices.EqualFunc(ours, real, slices.Equal):
		p.report.logged += len(real)
		if ours, real := ourChanges-p.ourLog.changes, realChanges-p.realLog.changes; ours != real {
			p.fail(&mismatch{about: "changes", client: p.latest.client, ours: fmt.Sprint(ours, " changes"), real: fmt.Sprint(real, " changes")})
		}
	case p.logsAlike(ourEssence, realEssence):
		p.report.tolerated["AOF"]++
		p.offsetsDiverged = p.offsetsDiverged || len(ours) != len(real)
	default:
		p.fail(&mismatch{about: "AOF", client: p.latest.client, ours: quoteLines(ours), real: quoteLines(real)})
	}
	p.ourLog.size, p.realLog.size, p.ourLog.changes, p.realLog.changes = len(ourFile), len(realFile), ourChanges, realChanges
}

func quoteLines(lines [][]string) string {
	var quoted []string
	for _, argv := range lines {
		quoted = append(quoted, quoteAll(argv))
	}
	return strings.Join(quoted, "; ")
}

// essence puts each command's database before it, and leaves out what docs/differences.md says that only one side logs.
func (l *logState) essence(lines [][]string) (kept [][]string) {
	for _, argv := range lines {
		switch argv[0] {
		case "SELECT":
			l.db = argv[1]
			continue
		case "MULTI", "EXEC", "XIDMPRECORD":
			continue
		case "UNLINK":
			argv = append([]string{"DEL"}, argv[1:]...)
		case "XADD", "XTRIM":
			argv = withoutOptions(argv, map[string]int{"LIMIT": 1, "IDMP": 2, "IDMPAUTO": 1})
		}
		kept = append(kept, append([]string{l.db}, argv...))
	}
	return kept
}

func withoutOptions(argv []string, values map[string]int) (kept []string) {
	for i := 0; i < len(argv); i++ {
		if count := values[strings.ToUpper(argv[i])]; count > 0 {
			i += count
		} else {
			kept = append(kept, argv[i])
		}
	}
	return kept
}

// logsAlike allows for the members that SPOP picks, for a repeated XADD, and for writes that real Redis leaves out of its log.
func (p *pair) logsAlike(ours, real [][]string) bool {
	if p.latest.argv != nil && p.catalog.nameOf(p.latest.argv) == "SPOP" {
		return slices.EqualFunc(ours, real, func(a, b []string) bool { return len(a) == len(b) && a[1] == b[1] })
	}
	if len(ours) == 0 && len(real) == 1 && real[0][1] == "XADD" && (hasWord(p.latest.argv, "IDMP") || hasWord(p.latest.argv, "IDMPAUTO")) {
		p.logsDiverged = true
		return true
	}
	logged := slices.DeleteFunc(slices.Clone(ours), func(argv []string) bool {
		isMissed := !slices.ContainsFunc(real, func(other []string) bool { return slices.Equal(argv, other) })
		return isMissed && slices.Contains([]string{"BITFIELD", "XDELEX", "XACKDEL"}, argv[1])
	})
	p.logsDiverged = p.logsDiverged || len(logged) < len(ours)
	return slices.EqualFunc(logged, real, slices.Equal)
}
