package engine

import (
	"github.com/keyscope/keyscope/engine/internal/keyspace"
)

// Now is the engine's clock, in Unix milliseconds.
func (e *Engine) Now() int64 { return e.space.Now }

// NextDue is the next time at which something happens by itself, such as an expiry or a timeout.
func (e *Engine) NextDue() (when int64, ok bool) {
	when = min(e.space.NextTick(), e.nextDiskTick())
	if waiter := e.waiters.Soonest(); waiter != nil {
		when = min(when, waiter.Due())
	}
	return when, when != keyspace.Never
}

// AdvanceTo moves the clock forward; an earlier time changes nothing. It goes
// from one due event to the next, so one long jump equals many short ones.
func (e *Engine) AdvanceTo(when int64) {
	for e.space.Now < when {
		tick, diskTick := e.space.NextTick(), e.nextDiskTick()
		due, _ := e.NextDue()
		e.space.Now = max(e.space.Now, min(due, when))
		if e.space.Now >= tick {
			e.space.Tick()
			e.wakeWaiters()
		}
		if e.space.Now >= diskTick {
			e.disk().Tick()
		}
		e.serveDueWaiters()
		e.serveResumed()
	}
}

func (e *Engine) serveDueWaiters() {
	for waiter := e.waiters.Soonest(); waiter != nil && waiter.Due() <= e.space.Now; waiter = e.waiters.Soonest() {
		if waiter.Deadline > e.space.Now {
			e.retry(waiter, waiter.Keys[0])
		} else {
			e.abandonWait(waiter, nil)
		}
	}
}
