package engine

import (
	"errors"

	"github.com/keyscope/keyscope/engine/internal/aof"
	"github.com/keyscope/keyscope/engine/internal/client"
	"github.com/keyscope/keyscope/engine/internal/commands/scripting"
	"github.com/keyscope/keyscope/engine/internal/edition"
	"github.com/keyscope/keyscope/engine/internal/keyspace"
	"github.com/keyscope/keyscope/engine/internal/persist"
	"github.com/keyscope/keyscope/engine/internal/profile"
	"github.com/keyscope/keyscope/engine/internal/rdb"
	"github.com/keyscope/keyscope/engine/internal/script"
)

func (e *Engine) disk() persist.Disk {
	return persist.Disk{
		State: &e.storage, Profile: e.profile, Settings: &e.config.Persistence, Values: e.values, Space: e.space, Scripts: &e.scripts,
	}
}

// nextDiskTick is when the timer next has a save, a rewrite or an fsync to see to.
func (e *Engine) nextDiskTick() int64 {
	if !e.storage.InUse {
		return keyspace.Never
	}
	return e.disk().NextTick()
}

// logWrite appends a write to the log, once persistence is in use.
func (e *Engine) logWrite(write Write) {
	if e.storage.InUse {
		e.disk().Append(write.DB, write.Argv)
	}
	if e.config.Persistence.AppendOnly && e.profile.Has(profile.WaitsForFsync) {
		e.stats.Offset++
	}
}

// settleDisk ends a client's command, which may have written or changed a setting.
func (e *Engine) settleDisk(c *client.Client, wrote bool) {
	if wrote {
		c.LastWrite = e.storage.Writes
	}
	if settings := &e.config.Persistence; e.storage.InUse || settings.AppendOnly || len(settings.SavePoints) > 0 {
		e.disk().Reconfigure()
	}
}

// Load replaces all keys and functions with those of an RDB file, or of an append-only file in one piece,
// and leaves them in the engine's dump.rdb. The engine keeps the bytes, which must not change afterwards.
// An error names the cause and the offset, and then nothing has changed.
func (e *Engine) Load(file []byte) error {
	err := errIsLog
	if !aof.BeginsWithCommand(file) {
		err = e.load(file, false)
	}
	if errors.Is(err, errIsLog) {
		if err = e.loadLog([]persist.File{{Data: file}}); err == nil {
			e.settleLoaded(e.disk().Snapshot())
		}
	}
	e.serveResumed()
	return err
}

var errIsLog = errors.New("commands follow the snapshot")

// snapshot is all keys and functions as an RDB file. It changes nothing.
func (e *Engine) snapshot() []byte { return e.disk().Snapshot().Data }

// load takes an RDB file. A replica keeps its expired keys until its master deletes them.
// Clients whose wait it ends are left for serveResumed.
func (e *Engine) load(file []byte, keepExpired bool) error {
	contents, err := e.disk().Read(file, keepExpired)
	if err != nil {
		return err
	}
	if contents.File.Snapshot < len(file) {
		return errIsLog
	}
	if err = e.install(contents); err == nil {
		e.settleLoaded(contents.File)
	}
	return err
}

// settleLoaded brings the disk and the waiting clients up to data that has replaced all there was.
func (e *Engine) settleLoaded(dump persist.File) {
	e.disk().Keep(dump)
	if e.config.Persistence.AppendOnly {
		e.disk().RestartLog()
	}
	if e.depth == 0 {
		e.wakeWaiters()
	}
}

// readSnapshot replaces the data with that of the RDB file which some bytes begin with, or changes nothing.
func (e *Engine) readSnapshot(data []byte, keepExpired bool) (size int, err error) {
	contents, err := e.disk().Read(data, keepExpired)
	if err != nil {
		return 0, err
	}
	return contents.File.Snapshot, e.install(contents)
}

func (e *Engine) install(contents *persist.Contents) error {
	edition.RequireFull()
	var libraries script.Store
	add := scripting.LibraryLoader(e.profile, host{e})
	for _, library := range contents.Libraries {
		if err := add(&libraries, library.Source); err != nil {
			return &rdb.FormatError{Offset: library.Start, Cause: "a library of functions does not load (" + err.Error() + ")"}
		}
	}
	e.adopt(contents.Space, libraries.Libraries)
	e.storage.KeysLoaded, e.storage.KeysExpired = contents.Loaded, contents.Expired
	return nil
}

func (e *Engine) adopt(space *keyspace.Keyspace, libraries []*script.Library) {
	e.space.Adopt(space)
	e.scripts.Libraries = libraries
	e.clients.InvalidateAll(e.cause())
	e.stats.PeakMemory = max(e.stats.PeakMemory, e.space.Allocated())
}

// crash ends the process, leaving the disk as a crash or a power cut would. From then on the engine is good
// only for Query, Clone, boot and another crash.
func (e *Engine) crash(powerCut bool) { e.disk().Crash(powerCut) }

// lostWrites counts the last writes of a crashed process that boot will not bring back. MULTI and EXEC are not counted.
func (e *Engine) lostWrites() int64 { return e.storage.LastCrash.Made - e.storage.LastCrash.Kept() }

// boot starts a new process on this one's disk. It has the same settings, as if they were in redis.conf.
func (e *Engine) boot(now int64) (*Engine, error) {
	fresh := e.blank(now)
	var err error
	switch e.storage.Source() {
	case "aof":
		err = fresh.replayLog(e.storage.LogFiles())
	case "rdb":
		_, err = fresh.readSnapshot(e.storage.Dump().Data, false)
	}
	if err != nil {
		return nil, err
	}
	counters := fresh.storage.Counters
	fresh.storage = e.storage.Restarted(now)
	fresh.storage.Counters, fresh.trace.On = counters, e.trace.On
	return fresh, nil
}

// blank is an empty server with this one's version, seed and settings.
func (e *Engine) blank(now int64) *Engine {
	fresh, _ := New(Options{Version: e.profile.Name, Seed: e.random.Seed, Start: now}) // the version is known
	fresh.config, fresh.trace.Now = e.config, e.trace.Now+1
	return fresh
}

// Reload loads the dump again, as DEBUG RELOAD does.
func (h host) Reload(saveFirst, flush bool) error {
	if !flush {
		// Each key is replaced by its own copy, which no client hears of.
		clients := h.clients
		h.clients = client.NewRegistry(h.profile.FormatDouble)
		defer func() { h.clients = clients }()
	}
	if saveFirst {
		h.disk().Save()
	}
	// How each key was last read is not in the file, but the page should go on drawing it that way.
	restoreLenses := h.space.KeepLenses()
	defer restoreLenses()
	_, err := h.readSnapshot(h.storage.Dump().Data, !flush)
	if err == nil && !flush {
		// The keys whose time is up would not have been loaded, but were never dropped.
		h.storage.KeysExpired = h.space.Overdue()
		h.storage.KeysLoaded -= h.storage.KeysExpired
	}
	return err
}

// LoadLog replaces the data with that of the AOF, as DEBUG LOADAOF does.
func (h host) LoadLog() error {
	if len(h.storage.LogFiles()) == 0 {
		return errors.New("there is no append-only file")
	}
	return h.loadLog(h.storage.LogFiles())
}
