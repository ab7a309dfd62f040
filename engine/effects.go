package engine

import (
	"github.com/keyscope/keyscope/engine/internal/blocking"
	"github.com/keyscope/keyscope/engine/internal/client"
	"github.com/keyscope/keyscope/engine/internal/command"
	"github.com/keyscope/keyscope/engine/internal/keyspace"
	"github.com/keyscope/keyscope/engine/internal/profile"
)

func (e *Engine) hooks() keyspace.Hooks {
	return keyspace.Hooks{OnChange: e.keyChanged, OnNotice: e.noticed, OnReplace: e.databaseReplaced}
}

// keyChanged is the hook that every write to a key passes.
func (e *Engine) keyChanged(change keyspace.Change) {
	removedItself := change.Class == keyspace.Expired || change.Class == keyspace.Evicted
	onlyDeadline := change.Event == "expire" || change.Event == "persist"
	if change.Spared&keyspace.Waiters == 0 && !onlyDeadline {
		e.waiters.SignalWrite(blocking.Key{DB: change.DB, Name: change.Key})
	}
	if change.Spared&keyspace.Watchers == 0 {
		e.clients.Touch(client.Key{DB: change.DB, Name: change.Key}, change.Class == keyspace.Expired)
		cause := e.cause()
		cause.Indirect = removedItself || change.ExpiredFields != nil || (e.depth > 0 && e.frames[e.depth-1].call.Scripted)
		e.clients.Invalidate(change.Key, cause)
	}
	e.notify(change)
	if removedItself {
		e.emit(Write{DB: change.DB, Argv: []string{"DEL", change.Key}})
	}
	for _, field := range change.ExpiredFields {
		e.emit(Write{DB: change.DB, Argv: []string{"HDEL", change.Key, field}})
	}
}

func (e *Engine) noticed(change keyspace.Change) {
	if change.Class == keyspace.NewKey {
		e.waiters.Signal(blocking.Key{DB: change.DB, Name: change.Key})
	}
	e.notify(change)
}

// caller is the client whose command is running, even inside a script, or nil.
func (e *Engine) caller() *client.Client {
	if e.depth == 0 {
		return nil
	}
	return e.frames[0].call.Client
}

func (e *Engine) cause() client.Cause {
	return client.Cause{Running: e.caller(), Defers: e.profile.Has(profile.DefersOwnPushes)}
}

func (e *Engine) notify(change keyspace.Change) { e.hub.Notify(e.config.Events, change) }

func (e *Engine) databaseReplaced(db, replacement *keyspace.DB) {
	e.waiters.SignalDB(db.Index)
	e.clients.TouchAll(db.Index, func(key string) (changed, removed bool) {
		removed = replacement.Peek(key) == nil
		return db.Peek(key) != nil || !removed, removed
	})
}

func (e *Engine) propagate(call *command.Call) {
	if call.Effects == nil && call.Changes() > 0 {
		e.emit(Write{DB: call.DB.Index, Argv: call.Args.Argv})
	}
	for _, argv := range call.Effects {
		e.emit(Write{DB: call.DB.Index, Argv: argv})
	}
}

// emit publishes a write, or keeps it until the command that made it ends.
func (e *Engine) emit(write Write) {
	// It is numbered at once, since a save later in the same transaction will hold it.
	e.storage.Number(write.Argv, e.space.Now, e.trace.On)
	if e.depth > 0 {
		e.nestedWrites = append(e.nestedWrites, write)
		return
	}
	e.publish(write)
}

// flushNestedWrites publishes the writes of a client's command, between MULTI and EXEC if they must replay as one.
func (e *Engine) flushNestedWrites(cmd *command.Command) {
	writes := e.nestedWrites
	if isExec(cmd) && !e.profile.Has(profile.WrapsEveryBatch) && (len(writes) > 0 || e.published) {
		e.storage.Changes++
	}
	if e.published = false; len(writes) == 0 {
		return
	}
	wraps := e.replaysAsOne(cmd, writes)
	if wraps {
		e.publish(Write{DB: writes[0].DB, Argv: []string{"MULTI"}})
	}
	for _, write := range writes {
		e.publish(write)
	}
	if wraps {
		e.publish(Write{DB: writes[len(writes)-1].DB, Argv: []string{"EXEC"}})
	}
	clear(writes)
	e.nestedWrites = writes[:0]
}

func (e *Engine) replaysAsOne(cmd *command.Command, writes []Write) bool {
	if e.profile.Has(profile.WrapsEveryBatch) {
		// The keys that these find expired have nothing to do with each other.
		return len(writes) > 1 && cmd.FullName != "scan" && cmd.FullName != "randomkey"
	}
	return isExec(cmd) || cmd.Group == "scripting" || (cmd.FullName == "spop" && len(writes) > 1)
}

// publish hands a write to all who repeat it: the disk, replicas, and OnWrite.
func (e *Engine) publish(write Write) {
	e.logWrite(write)
	if e.lab != nil {
		e.lab.Wrote(write.DB, write.Argv)
	}
	if e.onWrite != nil {
		e.onWrite(write)
	}
}
