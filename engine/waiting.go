package engine

import (
	"errors"

	"github.com/keyscope/keyscope/engine/internal/blocking"
	"github.com/keyscope/keyscope/engine/internal/client"
	"github.com/keyscope/keyscope/engine/internal/profile"
	"github.com/keyscope/keyscope/engine/internal/reply"
)

func asWait(err error) (*blocking.Wait, bool) {
	if err == nil {
		return nil, false
	}
	return errors.AsType[*blocking.Wait](err)
}

func (e *Engine) startWait(c *client.Client, argv []string, wait *blocking.Wait) {
	waiter := &blocking.Waiter{Wait: *wait, Client: c.ID, DB: c.DB, Sent: argv}
	if waiter.Argv == nil {
		waiter.Argv = argv
	}
	c.Waiting = true
	e.waiters.Add(waiter)
}

func (e *Engine) endWait(c *client.Client, answer reply.Value, err error) {
	e.waiters.Remove(c.ID)
	c.Waiting = false
	e.answer(c, answer, err)
	e.resumed = append(e.resumed, c)
}

// abandonWait ends a wait that no key has ended: with an error or, if that is nil, as a timeout.
func (e *Engine) abandonWait(waiter *blocking.Waiter, err error) {
	c := e.clients.Find(waiter.Client)
	if !e.profile.Has(profile.CountsWaitsAtOnce) {
		cmd, _ := e.commands().Resolve(waiter.Argv) // it resolved when it began to wait
		e.record(e.bareCall(c, cmd, waiter.Argv), nil, err)
	}
	e.endWait(c, waiter.TimedOut, err)
}

// wakeWaiters retries the commands that wait on keys which have changed.
// One that still finds nothing keeps its place and its deadline.
func (e *Engine) wakeWaiters() {
	for key, ok := e.waiters.NextReady(); ok; key, ok = e.waiters.NextReady() {
		for _, waiter := range e.waiters.For(key) {
			object := e.space.DB(key.DB).Peek(key.Name)
			if !waiter.WakesOnRemoval && (object == nil || object.Value.Type() != waiter.Type) {
				continue
			}
			e.retry(waiter, key.Name)
		}
	}
}

func (e *Engine) retry(waiter *blocking.Waiter, woken string) {
	c := e.clients.Find(waiter.Client)
	cmd, _ := e.commands().Resolve(waiter.Argv) // it resolved when it began to wait
	before := e.space.Stats
	answer, err := e.run(c, cmd, waiter.Argv, origin{woken: &woken})
	if e.profile.Has(profile.ServesWaitersAside) {
		e.space.Stats.Hits, e.space.Stats.Misses = before.Hits, before.Misses
	}
	if wait, stillWaits := asWait(err); stillWaits {
		e.waiters.Reschedule(waiter, wait.RetryAt)
	} else {
		e.endWait(c, answer, err)
	}
}

// serveResumed runs the commands that queued up behind waits which have ended. With that the server has no more to run.
func (e *Engine) serveResumed() {
	for len(e.resumed) > 0 {
		c := e.resumed[0]
		e.resumed = e.resumed[1:]
		e.serve(c)
	}
	e.clients.EndTurn(e.space.Now)
}
