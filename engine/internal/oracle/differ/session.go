package main

import (
	"slices"
	"strings"

	"github.com/keyscope/keyscope/engine"
	"github.com/keyscope/keyscope/engine/internal/client"
	"github.com/keyscope/keyscope/engine/internal/oracle/resp"
)

// session is one client's connection to each side. It has the same ID on both.
type session struct {
	id   engine.Client
	link *link
	// unread is what the engine has sent and real Redis has yet to match.
	unread []resp.Reply
	// latest is the last command sent. It is waiting until the engine answers.
	latest                    []string
	waiting, closed, queueing bool
	// muted means that the last command ended without a reply, as after CLIENT REPLY OFF.
	muted bool
	// mayTrack means that it has sent CLIENT TRACKING.
	mayTrack bool
	// queued is the commands of an open transaction.
	queued [][]string
}

func (s *session) busy() bool { return s.waiting || s.closed }

// address is the one that the engine makes up.
func (s *session) address() string { return (&client.Client{ID: client.ID(s.id)}).Address() }

// follow keeps track of a client's transaction.
func (s *session) follow(r resp.Reply) {
	switch name := strings.ToUpper(s.latest[0]); {
	case r.Marker == '+' && r.Text == "QUEUED":
		s.queued = append(s.queued, s.latest)
	case name == "MULTI" && r.Marker == '+':
		s.queueing = true
	case name == "EXEC", r.Marker == '+' && (name == "DISCARD" || name == "RESET"):
		s.queueing, s.queued = false, nil
	}
}

// connectReal opens every session on a new real server, which decides their IDs.
func (p *pair) connectReal() error {
	if err := p.real.restart(); err != nil {
		return err
	}
	for i := range p.sessions {
		l, err := p.real.connect()
		if err != nil {
			return err
		}
		p.sessions[i] = &session{link: l}
	}
	replies, err := p.sessions[observer].link.call([]string{"CLIENT", "ID"})
	for i, s := range p.sessions {
		s.id = engine.Client(integer(replies[0]) + i)
	}
	p.addresses = newAddresses(p.sessions[:])
	return err
}

// newEngine makes one that has the sessions' connections, and no others.
func (p *pair) newEngine(seed uint64) (*engine.Engine, error) {
	e, err := engine.New(engine.Options{Version: p.profile.Name, Seed: seed, Start: startTime})
	if err != nil {
		return nil, err
	}
	for range p.sessions[clientCount-1].id {
		if id := e.Connect(); id < p.sessions[observer].id {
			e.Disconnect(id)
		}
	}
	return e, nil
}

type clientStatus struct {
	ID        engine.Client
	DB        int
	WaitingIn string
}

// status is what the engine says of a client. It is empty once that has gone.
func (p *pair) status(client int) clientStatus {
	var status struct{ Clients []clientStatus }
	p.check(query(p.engine, "status", &status))
	if i := slices.IndexFunc(status.Clients, func(c clientStatus) bool { return c.ID == p.sessions[client].id }); i >= 0 {
		return status.Clients[i]
	}
	return clientStatus{}
}

// noteSilence finds the clients that have had no answer and are not going to.
func (p *pair) noteSilence() {
	for client, s := range p.sessions {
		if s.waiting && p.status(client).WaitingIn == "" {
			s.waiting, s.muted = false, true
		}
	}
}

// succeeded takes a command that waits, is queued or goes unanswered as one that did not, unless silence is its purpose.
func (p *pair) succeeded(s step, x *exchange) bool {
	if x == nil {
		return p.catalog.nameOf(s.argv) == "CLIENT REPLY"
	}
	return x.real.Marker != '-' && (x.real.Marker != '+' || x.real.Text != "QUEUED")
}

// isAnswer tells a reply from a message that the client did not ask for.
func isAnswer(r resp.Reply) bool { return r.Marker != '>' }

func (x *exchange) isAnswer() bool { return isAnswer(x.ours) || x.catalog.ruleFor(x.argv).listens }
