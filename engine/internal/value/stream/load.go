package stream

import (
	"iter"
	"math"

	"github.com/keyscope/keyscope/engine/internal/encoding/packed"
)

// Packs yields each node's master ID and listpack, which is valid until the next edit.
func (s *Stream) Packs() iter.Seq2[ID, []byte] {
	return func(yield func(ID, []byte) bool) {
		s.nodes.All()(func(n *node) bool { return yield(n.master, n.pack.Bytes()) })
	}
}

// AppendPack adopts a listpack as the last node, if it is well formed and its IDs follow those so far.
func (s *Stream) AppendPack(master ID, data []byte) bool {
	pack, ok := s.env.Listpacks.Load(s.env.Trace, data)
	if tail := s.tail(); !ok || (tail != nil && !tail.lastID().Less(master)) {
		return false
	}
	n := &node{master: master, pack: pack}
	if !n.validate() {
		return false
	}
	s.adopt(n)
	s.focus = n.lastID()
	return true
}

// Consistent tells whether a loaded stream's history fits its entries.
func (s *Stream) Consistent(length uint64) bool {
	last, _ := s.Last()
	return length == uint64(s.length) && !s.LastID.Less(last.ID)
}

// checker walks a listpack that may hold anything. Once it fails, it reads zeros.
type checker struct {
	pack   packed.Pack
	at     int
	failed bool
}

func (c *checker) integer(lowest, highest int64) int64 {
	if c.failed = c.failed || c.at == packed.None; c.failed {
		return 0
	}
	item := c.pack.Get(c.at)
	c.at = c.pack.Next(c.at)
	if c.failed = !item.IsInt || item.Int < lowest || item.Int > highest; c.failed {
		return 0
	}
	return item.Int
}

func (c *checker) count() int { return int(c.integer(0, int64(c.pack.Len()))) }

func (c *checker) skip(elements int) { c.at = packed.Skip(c.pack, c.at, elements) }

// validate checks the node's structure, and fills in its counts.
func (n *node) validate() bool {
	c := &checker{pack: n.pack, at: n.pack.First()}
	n.live, n.deleted = c.count(), c.count()
	masterPairs := c.count()
	c.skip(masterPairs)
	c.integer(0, 0)

	deleted, previous := 0, n.master
	for i := range n.live + n.deleted {
		flags := c.integer(0, flagDeleted|flagSameFields)
		id := n.master
		id.Ms += uint64(c.integer(math.MinInt64, math.MaxInt64))
		id.Seq += uint64(c.integer(math.MinInt64, math.MaxInt64))
		texts, numbers := masterPairs, 3
		if flags&flagSameFields == 0 {
			texts, numbers = 2*c.count(), 4
		}
		c.skip(texts)
		c.integer(int64(texts+numbers), int64(texts+numbers))
		if c.failed || id.Less(previous) || (i > 0 && id == previous) {
			return false
		}
		deleted, previous = deleted+int(flags&flagDeleted), id
	}
	return !c.failed && c.at == packed.None && deleted == n.deleted && n.live+n.deleted > 0
}
