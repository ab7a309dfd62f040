// Package engine is a Redis server in a value: it answers as Redis 6.2, 7.4 or 8.8
// would, on the same data structures, and can describe them byte by byte.
//
// An Engine is deterministic. It has no clock, randomness, I/O or goroutine of its
// own, so the same options and calls always give the same replies. It is not safe
// for concurrent use.
package engine

import (
	"cmp"
	"errors"
	"strconv"

	"github.com/keyscope/keyscope/engine/internal/blocking"
	"github.com/keyscope/keyscope/engine/internal/client"
	"github.com/keyscope/keyscope/engine/internal/command"
	"github.com/keyscope/keyscope/engine/internal/config"
	"github.com/keyscope/keyscope/engine/internal/keyspace"
	"github.com/keyscope/keyscope/engine/internal/lab/node"
	"github.com/keyscope/keyscope/engine/internal/persist"
	"github.com/keyscope/keyscope/engine/internal/profile"
	"github.com/keyscope/keyscope/engine/internal/pubsub"
	"github.com/keyscope/keyscope/engine/internal/random"
	"github.com/keyscope/keyscope/engine/internal/reply"
	"github.com/keyscope/keyscope/engine/internal/script"
	"github.com/keyscope/keyscope/engine/internal/stats"
	"github.com/keyscope/keyscope/engine/internal/trace"
	"github.com/keyscope/keyscope/engine/internal/value"
)

// Options configure an engine. The zero value is Redis 7.4 at the Unix epoch.
type Options struct {
	// Version is "6.2", "7.4" or "8.8".
	Version string
	// Seed decides all that Redis leaves to chance, such as SPOP and hash table order.
	Seed uint64
	// Start is the first reading of the clock, in Unix milliseconds.
	Start int64
}

// Client identifies a connection.
type Client int

// Output is what the engine has sent to one client.
type Output struct {
	Client Client
	// Data is whole RESP replies.
	Data []byte
	// Closed means that the engine has hung up, as after QUIT.
	Closed bool
}

// Write is a command that repeats a change, as Redis would send it to a replica.
type Write struct {
	DB   int
	Argv []string
}

// Engine is one simulated server.
type Engine struct {
	// Plain data, which Clone copies.
	profile *profile.Profile
	config  config.Config
	random  random.Source
	trace   trace.Recorder
	space   *keyspace.Keyspace
	clients *client.Registry
	waiters *blocking.Queue
	scripts script.Store
	hub     *pubsub.Hub
	stats   stats.Stats
	storage persist.State

	// Wiring, which Clone makes anew.
	values       *value.Env
	table, hints *command.Table
	onWrite      func(Write)
	// lab is nil for a lone server.
	lab node.Member
	// frames are reused, one for each depth of commands that run commands.
	frames []*frame
	depth  int
	// nestedWrites wait for the end of the transaction or script that made them.
	nestedWrites []Write
	// published means that the client's running command has published, which replicas hear of as they do of a write.
	published bool
	// overLimit means that the data was over maxmemory when the running command began.
	overLimit bool
	// work sums the items that commands have gone through, for a script to be charged with.
	work int
	// resumed are the clients whose wait has ended and whose later commands have yet to run.
	resumed []*client.Client
}

// New starts an empty server.
func New(options Options) (*Engine, error) {
	p, known := profile.Named(cmp.Or(options.Version, profile.Default))
	if !known {
		return nil, errors.New("unknown Redis version " + strconv.Quote(options.Version) + ": choose 6.2, 7.4 or 8.8")
	}
	e := &Engine{
		profile: p, config: config.Default(), random: random.Source{Seed: options.Seed},
		clients: client.NewRegistry(p.FormatDouble), waiters: &blocking.Queue{},
	}
	e.values = value.NewEnv(p, &e.config.Limits, &e.trace, &e.random)
	e.space = keyspace.New(e.values, options.Start)
	e.space.Hooks, e.space.Eviction = e.hooks(), &e.config.Eviction
	e.hub, e.stats.Started, e.storage.LastSave = pubsub.NewHub(e.clients), options.Start, options.Start
	return e, nil
}

// Clone returns an independent engine in exactly the same state, which will
// answer every later call as this one would. The OnWrite hook is not copied.
func (e *Engine) Clone() *Engine {
	clone := &Engine{
		profile: e.profile, config: e.config, random: e.random, storage: e.storage.Clone(),
		trace:   trace.Recorder{On: e.trace.On, Now: e.trace.Now},
		clients: e.clients.Clone(), waiters: e.waiters.Clone(), stats: e.stats.Clone(), scripts: e.scripts.Clone(),
	}
	clone.values = value.NewEnv(e.profile, &clone.config.Limits, &clone.trace, &clone.random)
	clone.space = e.space.Clone(clone.values)
	clone.space.Hooks, clone.space.Eviction = clone.hooks(), &clone.config.Eviction
	clone.hub = e.hub.Clone(clone.clients)
	return clone
}

// OnWrite sets a function to hear of every write, in a form that replays the
// same way later: an expiry as an absolute time, SPOP as SREM.
func (e *Engine) OnWrite(hook func(Write)) { e.onWrite = hook }

// Connect opens a connection. One too many is sent an error and hung up on, as in Redis.
func (e *Engine) Connect() Client {
	c := e.clients.Connect(e.space.Now)
	c.Authenticated = e.config.Password == ""
	e.stats.Connections++
	if len(e.clients.All()) > client.MaxClients {
		e.clients.Send(c, reply.Error("ERR max number of clients reached"))
		e.clients.HangUp(c)
	}
	return Client(c.ID)
}

// Disconnect closes a connection, dropping its unread output and any wait.
func (e *Engine) Disconnect(id Client) {
	if c := e.clients.Find(client.ID(id)); c != nil {
		e.release(c)
		e.clients.Remove(c)
	}
}

// Feed takes bytes from a connection and runs each command that they complete.
// The replies, to this client and to any other, wait for Drain.
func (e *Engine) Feed(id Client, data []byte) {
	if c := e.clients.Find(client.ID(id)); c != nil {
		if err := c.Input.Feed(data); err != nil {
			e.answer(c, nil, err)
			e.clients.HangUp(c)
		}
		e.serve(c)
		e.serveResumed()
	}
}

// Drain hands over all output, client by client. Data is valid only until collect returns.
func (e *Engine) Drain(collect func(Output)) {
	e.clients.Drain(func(c *client.Client) {
		collect(Output{Client: Client(c.ID), Data: c.Output, Closed: c.Closing})
		if c.Closing {
			e.Disconnect(Client(c.ID))
		}
	})
}

// Do runs one command and returns, as RESP, all that the client has been sent.
// That is nothing while the command waits, as BLPOP may.
func (e *Engine) Do(id Client, argv ...string) []byte {
	c := e.clients.Find(client.ID(id))
	if c == nil {
		return nil
	}
	e.Feed(id, reply.Encoder{}.Append(nil, reply.Bulks(argv)))
	output := c.Output
	c.Output = nil
	return output
}
