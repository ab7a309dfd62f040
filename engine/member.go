package engine

import (
	"github.com/keyscope/keyscope/engine/internal/client"
	"github.com/keyscope/keyscope/engine/internal/lab/node"
	"github.com/keyscope/keyscope/engine/internal/reply"
)

// member is an engine as a node of a lab uses it. See node.Server.
type member struct{ *Engine }

func (m member) Parts() node.Parts {
	return node.Parts{Space: m.space, Settings: &m.config, Clients: m.clients, Waiters: m.waiters, Hub: m.hub, Table: m.commands}
}

func (m member) Join(lab node.Member) { m.lab, m.table = lab, nil }

func (m member) Clone() node.Server { return member{m.Engine.Clone()} }

func (m member) Sibling(seed uint64, now int64) node.Server {
	sibling, _ := New(Options{Version: m.profile.Name, Seed: seed, Start: now}) // the version is known
	return member{sibling}
}

func (m member) SetTracing(on bool) {
	if m.Engine.SetTracing(on); !on {
		m.trace.Take()
	}
}

func (m member) Connect() client.ID { return client.ID(m.Engine.Connect()) }

func (m member) Disconnect(id client.ID) { m.Engine.Disconnect(Client(id)) }

func (m member) Submit(id client.ID, argv []string) {
	m.Feed(Client(id), reply.Encoder{}.Append(nil, reply.Bulks(argv)))
}

func (m member) Drain(collect func(id client.ID, data []byte, closed bool)) {
	m.Engine.Drain(func(o Output) { collect(client.ID(o.Client), o.Data, o.Closed) })
}

func (m member) EndWait(id client.ID, answer reply.Value) {
	m.endWait(m.clients.Find(id), answer, nil)
	m.afterOutsider()
}

func (m member) Call(c *client.Client, argv ...string) reply.Value {
	cmd, err := m.commands().Resolve(argv)
	if err == nil {
		err = m.admit(c, cmd, argv)
	}
	if err != nil {
		return reply.FromError(err)
	}
	m.beginCommand()
	defer m.afterOutsider()
	return m.runNested(c, cmd, argv, origin{})
}

// Apply runs as a log is replayed, where no key counts as expired: the master has decided that already.
func (m member) Apply(db int, argv []string) {
	cmd, _ := m.commands().Resolve(argv) // the master has the same commands
	m.beginCommand()
	m.space.Replaying = true
	m.runNested(&client.Client{DB: db, Authenticated: true}, cmd, argv, origin{})
	m.space.Replaying = false
	m.afterOutsider()
}

// afterOutsider serves the clients that something other than a client's command has freed.
func (m member) afterOutsider() {
	if m.depth == 0 {
		m.wakeWaiters()
		m.serveResumed()
	}
}

func (m member) Snapshot() []byte { return m.snapshot() }

func (m member) Restore(file []byte) error {
	defer m.afterOutsider()
	return m.load(file, true)
}

func (m member) Crash(powerCut bool) { m.crash(powerCut) }

func (m member) Boot(now int64) (node.Server, int64, error) {
	fresh, err := m.boot(now)
	return member{fresh}, m.lostWrites(), err
}
