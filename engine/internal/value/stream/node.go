package stream

import (
	"iter"

	"github.com/keyscope/keyscope/engine/internal/encoding/packed"
	"github.com/keyscope/keyscope/engine/internal/memory"
	"github.com/keyscope/keyscope/engine/internal/number"
	"github.com/keyscope/keyscope/engine/internal/value"
)

const (
	flagDeleted    = 1
	flagSameFields = 2

	// reservedBytes is what a new node allocates at once, so that adding to it seldom moves it.
	reservedBytes = 4096
)

// node is one listpack of entries, filed in the tree under its master ID.
type node struct {
	master ID
	pack   packed.Pack
	// live and deleted repeat the listpack's first two elements.
	live, deleted int
	// allocation is the size of the block, with any room in reserve.
	allocation int
	accounted  memory.Cost
}

// record is an entry in its node, deleted or not.
type record struct {
	id ID
	// at is the position of its flags, and last that of its closing count.
	at, last int
	flags    int64
	// body is the position of its first field or, with the master's fields, its first value.
	body, pairs int
}

func (r record) isDeleted() bool { return r.flags&flagDeleted != 0 }

func newNode(env *value.Env, master ID, fields []string) *node {
	reserved := int64(reservedBytes)
	if limit := env.Limits.StreamNodeBytes; limit > 0 {
		reserved = min(reserved, limit)
	}
	n := &node{master: master, pack: env.Listpacks.New(env.Trace), allocation: memory.Class(int(reserved))}
	packed.Append(n.pack, "0", "0", number.FormatInt(len(fields)/2))
	for i := 0; i < len(fields); i += 2 {
		packed.Append(n.pack, fields[i])
	}
	packed.Append(n.pack, "0")
	return n
}

func (n *node) size() int { return len(n.pack.Bytes()) }

func (n *node) integer(at int) int64 { return n.pack.Get(at).Int }

// masterFields is the position of the first of the master's field names, and their count.
func (n *node) masterFields() (at, count int) {
	at = packed.Skip(n.pack, n.pack.First(), 2)
	return n.pack.Next(at), int(n.integer(at))
}

// terminator is the position of the 0 that ends the master entry.
func (n *node) terminator() int {
	at, count := n.masterFields()
	return packed.Skip(n.pack, at, count)
}

func (n *node) hasSameFields(fields []string) bool {
	at, count := n.masterFields()
	if count != len(fields)/2 {
		return false
	}
	for i := range count {
		if n.pack.Get(at).String() != fields[2*i] {
			return false
		}
		at = n.pack.Next(at)
	}
	return true
}

func (n *node) append(id ID, fields []string) {
	n.setCounts(n.live+1, n.deleted)
	before := n.pack.Len()
	msDelta, seqDelta := number.FormatInt(int64(id.Ms-n.master.Ms)), number.FormatInt(int64(id.Seq-n.master.Seq))
	if n.hasSameFields(fields) {
		packed.Append(n.pack, number.FormatInt(flagSameFields), msDelta, seqDelta)
		for i := 1; i < len(fields); i += 2 {
			packed.Append(n.pack, fields[i])
		}
	} else {
		packed.Append(n.pack, "0", msDelta, seqDelta, number.FormatInt(len(fields)/2))
		packed.Append(n.pack, fields...)
	}
	packed.Append(n.pack, number.FormatInt(n.pack.Len()-before))
	n.allocation = max(n.allocation, memory.Class(n.size()))
}

func (n *node) setCounts(live, deleted int) {
	if live != n.live {
		n.replace(n.pack.First(), int64(live))
	}
	if deleted != n.deleted {
		n.replace(n.pack.Next(n.pack.First()), int64(deleted))
	}
	n.live, n.deleted = live, deleted
}

// replace rewrites a number. A listpack that shrinks gives back all its spare room.
func (n *node) replace(at int, with int64) {
	before := n.size()
	n.pack.Replace(at, number.FormatInt(with))
	if n.size() < before || n.size() > n.allocation {
		n.fit()
	}
}

func (n *node) fit() { n.allocation = memory.Class(n.size()) }

// bury flags a record as deleted, which moves no other. The counts are left to the caller.
func (n *node) bury(r record) { n.replace(r.at, r.flags|flagDeleted) }

// head reads a record up to its ID, and returns the position after that.
func (n *node) head(at int) (r record, next int) {
	msAt := n.pack.Next(at)
	seqAt := n.pack.Next(msAt)
	id := ID{n.master.Ms + uint64(n.integer(msAt)), n.master.Seq + uint64(n.integer(seqAt))}
	return record{id: id, at: at, flags: n.integer(at)}, n.pack.Next(seqAt)
}

func (n *node) recordAt(at, masterPairs int) record {
	r, body := n.head(at)
	r.body, r.pairs = body, masterPairs
	elements := r.pairs
	if r.flags&flagSameFields == 0 {
		r.body, r.pairs = n.pack.Next(body), int(n.integer(body))
		elements = 2 * r.pairs
	}
	r.last = packed.Skip(n.pack, r.body, elements)
	return r
}

func (n *node) records() iter.Seq[record] {
	return func(yield func(record) bool) {
		_, pairs := n.masterFields()
		for at := n.pack.Next(n.terminator()); at != packed.None; {
			r := n.recordAt(at, pairs)
			if !yield(r) {
				return
			}
			at = n.pack.Next(r.last)
		}
	}
}

// backward steps over each record by its closing count, until it meets the master's 0.
func (n *node) backward() iter.Seq[record] {
	return func(yield func(record) bool) {
		_, pairs := n.masterFields()
		for at := n.pack.Last(); n.integer(at) != 0; at = n.pack.Prev(at) {
			for range n.integer(at) {
				at = n.pack.Prev(at)
			}
			if !yield(n.recordAt(at, pairs)) {
				return
			}
		}
	}
}

// lastID is that of the last record, even a deleted one.
func (n *node) lastID() ID {
	for r := range n.backward() {
		return r.id
	}
	return n.master
}

func (n *node) entry(r record) Entry {
	fields := make([]string, 0, 2*r.pairs)
	name, _ := n.masterFields()
	for at := r.body; at != r.last; at = n.pack.Next(at) {
		if r.flags&flagSameFields != 0 {
			fields, name = append(fields, n.pack.Get(name).String()), n.pack.Next(name)
		}
		fields = append(fields, n.pack.Get(at).String())
	}
	return Entry{r.id, fields}
}

func (n *node) clone(env *value.Env) *node {
	clone := *n
	clone.pack = n.pack.Clone(env.Trace)
	return &clone
}
