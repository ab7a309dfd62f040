package client

import (
	"maps"
	"slices"

	"github.com/keyscope/keyscope/engine/internal/number"
	"github.com/keyscope/keyscope/engine/internal/reply"
)

// Transaction is what MULTI has begun.
type Transaction struct {
	Open bool
	// Doomed means that a command was refused while it was being queued.
	Doomed bool
	// Grows means that a queued command is one that maxmemory can refuse.
	Grows  bool
	Queued [][]string
	// QueuedAt is when each command was read.
	QueuedAt []int64
	// Waited is how long the one that EXEC is running was in the queue.
	Waited int64
	// Bytes is the size of the queue.
	Bytes int
}

// Key names a key in a database.
type Key struct {
	DB   int
	Name string
}

// Watches are the keys whose change will stop the next EXEC.
type Watches struct {
	// Keys is true for those that had already expired when they were watched.
	Keys   map[Key]bool
	Broken bool
}

// Topic is a kind of subscription.
type Topic int

// The topics.
const (
	Channel Topic = iota
	Pattern
	ShardChannel
	Topics
)

// ReplyMode is the state of CLIENT REPLY.
type ReplyMode uint8

// The modes. SkipNext becomes Skip when the next command begins, and ends after it.
const (
	RepliesOn ReplyMode = iota
	RepliesOff
	SkipNext
	Skip
)

// ServerAddress is where clients appear to have connected.
const ServerAddress = "127.0.0.1:6379"

// firstPort is where the made-up ports of clients begin.
const firstPort = 50_000

// Address is made up, since the engine has no sockets.
func (c *Client) Address() string { return "127.0.0.1:" + number.FormatInt(firstPort+c.ID) }

// Subscribed counts the client's channels, patterns and shard channels.
func (c *Client) Subscribed() int {
	return len(c.Subscriptions[Channel]) + len(c.Subscriptions[Pattern]) + len(c.Subscriptions[ShardChannel])
}

// OnlyListens tells whether the client's replies could be mistaken for messages, which limits its commands.
func (c *Client) OnlyListens() bool { return c.Protocol == reply.RESP2 && c.Subscribed() > 0 }

// BeginCommand lets CLIENT REPLY SKIP run its course.
func (c *Client) BeginCommand(now int64) {
	c.LastActive = now
	switch c.Replies {
	case SkipNext:
		c.Replies = Skip
	case Skip:
		c.Replies = RepliesOn
	}
}

func (c *Client) clone() *Client {
	clone := *c
	clone.Input, clone.Output = c.Input.Clone(), slices.Clone(c.Output)
	clone.Transaction.Queued, clone.Watches.Keys = slices.Clone(c.Transaction.Queued), maps.Clone(c.Watches.Keys)
	clone.Tracking.keys, clone.Tracking.stale = maps.Clone(c.Tracking.keys), slices.Clone(c.Tracking.stale)
	clone.Tracking.held, clone.Transaction.QueuedAt = slices.Clone(c.Tracking.held), slices.Clone(c.Transaction.QueuedAt)
	for topic, names := range c.Subscriptions {
		clone.Subscriptions[topic] = slices.Clone(names)
	}
	return &clone
}
