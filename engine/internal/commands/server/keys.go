package server

import (
	"slices"

	"github.com/keyscope/keyscope/engine/internal/command"
	"github.com/keyscope/keyscope/engine/internal/profile"
	"github.com/keyscope/keyscope/engine/internal/reply"
	"github.com/keyscope/keyscope/engine/internal/syntax"
)

func (s State) takesKeys(c *command.Command) bool {
	return !c.Flags.Has(command.PubSub) && (c.Flags.Has(command.MovableKeys) || s.keyRange(c) != syntax.KeyRange{})
}

func (s State) commandKeys() command.Spec {
	run := func(c *command.Call) (reply.Value, error) {
		argv := c.Args.Argv[2:]
		target, err := s.Table().Resolve(argv)
		switch {
		case target == nil || s.hides(s.Table().Listed(target)):
			return nil, reply.Error("ERR Invalid command specified")
		case !s.takesKeys(s.Table().Listed(target)):
			return nil, reply.Error("ERR The command has no key arguments")
		case err != nil && !s.Table().FailsLate(target, argv):
			return nil, reply.Error("ERR Invalid number of arguments specified for command")
		}
		keys := s.listedKeys(s.Table().Listed(target), argv)
		if len(keys) == 0 && !target.Flags.Has(command.NoMandatoryKeys) {
			return nil, reply.Error("ERR Invalid arguments specified for command")
		}
		return reply.Bulks(keys), nil
	}
	return command.Spec{
		Name: "GETKEYS", Summary: "Picks out the keys of a whole command.", Flags: command.Anytime,
		Syntax: syntax.New(syntax.Formatted("command", "command-name"), syntax.Optional(syntax.Repeat(syntax.Bytes("arg")))), Run: run,
	}
}

// listedKeys are a line's keys, in the number and order that this version gives.
func (s State) listedKeys(c *command.Command, argv []string) []string {
	keys := c.KeysOf(argv)
	switch c.FullName {
	case "pfmerge":
		if len(keys) == 1 && s.Profile.Has(profile.ListsMergeSourcesAsRequired) {
			return nil
		}
	case "zdiffstore", "zinterstore", "zunionstore":
		if len(keys) > 1 && s.Profile.Has(profile.ListsDestinationLast) {
			return append(keys[1:], keys[0])
		}
	case "sort", "georadius", "georadiusbymember":
		if len(keys) <= 2 {
			break
		}
		if c.FullName == "sort" || !s.Profile.Has(profile.DescribesCommands) {
			return []string{keys[0], keys[len(keys)-1]}
		}
		return slices.Concat(keys[:1], firstAfter("STORE", argv), firstAfter("STOREDIST", argv))
	}
	return keys
}

// firstAfter is the argument that follows the first use of an option, if there is one.
func firstAfter(option string, argv []string) []string {
	i := slices.IndexFunc(argv[:len(argv)-1], func(word string) bool { return syntax.Is(word, option) })
	if i < 0 {
		return nil
	}
	return argv[i+1 : i+2]
}
