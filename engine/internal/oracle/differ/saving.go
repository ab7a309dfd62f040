package main

import (
	"os"
	"path/filepath"
)

// savingGroup has the rules of the commands that write files and load them, which the engine files under the server's group.
func savingGroup() group {
	background := rule{harmless: true, rare: true, alone: true, unlogged: true, unless: cannotSave, after: finishChild}
	loading := rule{harmless: true, rare: true, alone: true, unlogged: true, after: settleLoaded}
	reload, loadLog := loading, loading
	reload.avoid, reload.unless = keepsOldKeys, cannotReload
	loadLog.unless = rewriteFirst
	return group{rules: map[string]rule{
		"SAVE": background, "BGSAVE": background, "BGREWRITEAOF": background, "LASTSAVE": {harmless: true},
		"DEBUG RELOAD": reload, "DEBUG LOADAOF": loadLog,
	}}
}

// usesDisk passes over a command in a run that follows the AOF as it grows.
func usesDisk(x *exchange) bool { return x.disk }

// keepsOldKeys finds a reload that would meet a key twice, on which real Redis stops.
func keepsOldKeys(argv []string) bool {
	return hasWord(argv, "NOFLUSH") && (!hasWord(argv, "MERGE") || hasWord(argv, "NOSAVE"))
}

// cannotReload finds a reload while a client waits, which real Redis would leave waiting, or of a file that is not there,
// which it notices only after it has dropped its data.
func cannotReload(x *exchange) bool {
	_, err := os.Stat(filepath.Join(x.tester.real.process.Dir, dumpName))
	return cannotSave(x) || isAnyoneWaiting(x) || (hasWord(x.argv, "NOSAVE") && err != nil)
}

// cannotSave is usesDisk, and also notes which keys are about to be written in the order of a hash table.
func cannotSave(x *exchange) bool {
	x.probeAll()
	return x.disk
}

// settleLoaded gives both sides real Redis's order for each key that may have been a hash table in the file, and is packed now.
func settleLoaded(x *exchange) {
	for _, db := range []int{0, 1} {
		for _, key := range x.tables {
			answers := x.ask(db, []string{"DEBUG", "DIGEST-VALUE", key}, []string{"OBJECT", "ENCODING", key})
			for _, answer := range answers {
				if !answer.agrees() {
					x.differ(answer)
				}
			}
			x.restoreReal(place{db, key})
		}
	}
	x.probeAll()
}

// finishChild lets a save or a rewrite end on both sides.
func finishChild(x *exchange) {
	x.awaitChild()
	x.sleep(500)
}

// rewriteFirst makes sure that there is an AOF to load.
func rewriteFirst(x *exchange) bool {
	if cannotSave(x) || isAnyoneWaiting(x) {
		return true
	}
	x.look("BGREWRITEAOF")
	x.replica.do(x.engine.Now(), 0, "BGREWRITEAOF")
	finishChild(x)
	return false
}
