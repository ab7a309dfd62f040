package main

import (
	"github.com/keyscope/keyscope/engine/internal/syntax"
)

func messagingGroup() group {
	channel := oneOf("news", "sport", "", "用户", "__keyevent@0__:del", "__keyspace@0__:s1")
	// With one pattern, and channels always named, no order follows a hash table.
	listening := func(name string, arguments ...generator) rule {
		r := exactly(name, arguments...)
		r.listens = true
		return r
	}
	return group{
		formats:  map[syntax.Format]generator{"channel": channel},
		settings: map[string][]string{"notify-keyspace-events": {"KEA", "KA", "EA", "Eg$", "Klshz"}},
		rules: map[string]rule{
			"SUBSCRIBE": listening("SUBSCRIBE", channel, channel), "UNSUBSCRIBE": listening("UNSUBSCRIBE", channel),
			"SSUBSCRIBE": listening("SSUBSCRIBE", channel, channel), "SUNSUBSCRIBE": listening("SUNSUBSCRIBE", channel),
			"PSUBSCRIBE": listening("PSUBSCRIBE", oneOf("*")), "PUNSUBSCRIBE": listening("PUNSUBSCRIBE", oneOf("*", "a", "b", "c")),
			"PUBSUB CHANNELS": inAnyOrder(1), "PUBSUB SHARDCHANNELS": inAnyOrder(1),
		},
	}
}
