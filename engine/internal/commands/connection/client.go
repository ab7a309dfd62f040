package connection

import (
	"cmp"
	"strings"

	"github.com/keyscope/keyscope/engine/internal/client"
	"github.com/keyscope/keyscope/engine/internal/command"
	"github.com/keyscope/keyscope/engine/internal/number"
	"github.com/keyscope/keyscope/engine/internal/profile"
	"github.com/keyscope/keyscope/engine/internal/reply"
	"github.com/keyscope/keyscope/engine/internal/syntax"
)

const (
	clientFlags = command.NoScript | command.Anytime
	adminFlags  = command.Admin | clientFlags
)

func (g group) client() command.Spec {
	return command.Spec{Name: "CLIENT", Subcommands: []command.Spec{
		about("ID", "Gives this connection's number.", func(c *command.Call) reply.Value { return reply.Int(c.Client.ID) }),
		about("INFO", "Describes this connection.", func(c *command.Call) reply.Value { return reply.Verbatim(describe(c, c.Client)) }),
		about("GETNAME", "Gives this connection's name.", func(c *command.Call) reply.Value {
			return reply.BulkOrNull(c.Client.Name, c.Client.Name != "")
		}),
		about("GETREDIR", "Tells where this connection's invalidations go.", func(c *command.Call) reply.Value {
			return redirection(c.Client)
		}),
		about("TRACKINGINFO", "Describes this connection's tracking.", trackingInfo),
		g.tracking(), g.caching(), g.setName(), setInfo(), replyMode(), g.list(), g.kill(), g.unblock(),
		toggle("NO-EVICT", "Marks this connection as one that is never evicted.", adminFlags,
			func(c *client.Client) *bool { return &c.NoEvict }),
		toggle("NO-TOUCH", "Keeps this connection's commands from counting as uses of keys.", clientFlags,
			func(c *client.Client) *bool { return &c.NoTouch }),
	}}
}

func about(name, summary string, answer func(*command.Call) reply.Value) command.Spec {
	run := func(c *command.Call) (reply.Value, error) { return answer(c), nil }
	return command.Spec{Name: name, Summary: summary, Flags: clientFlags, Run: run}
}

// isWord tells whether text can stand in a line of CLIENT LIST.
func isWord(p *profile.Profile, text string) bool {
	if p.Has(profile.ChecksNameUpToNUL) {
		text = command.CString(text)
	}
	return !strings.ContainsFunc(text, func(r rune) bool { return r < '!' || r > '~' })
}

func (g group) clientName(placeholder string) syntax.Value[string] {
	invalid := reply.Error("ERR Client names cannot contain spaces, newlines or special characters.")
	parse := func(text string) (string, bool) { return text, isWord(g.profile, text) }
	return syntax.Checked(placeholder, syntax.FormatBytes, parse, invalid)
}

func (g group) setName() command.Spec {
	name := g.clientName("connection-name")
	run := func(c *command.Call) (reply.Value, error) {
		text, err := name.Get(c.Args)
		if err == nil {
			c.Client.Name = text
		}
		return reply.OK, err
	}
	return command.Spec{Name: "SETNAME", Summary: "Names this connection.", Flags: clientFlags, Syntax: syntax.New(name), Run: run}
}

func setInfo() command.Spec {
	name, version := syntax.Bytes("libname"), syntax.Bytes("libver")
	run := func(c *command.Call) (reply.Value, error) {
		attribute, text := command.CString(c.Args.Argv[2]), c.Args.Argv[3]
		switch {
		case c.Args.Err() != nil:
			return nil, reply.Error("ERR Unrecognized option '" + attribute + "'")
		case !isWord(c.Profile, text):
			return nil, reply.Error("ERR " + attribute + " cannot contain spaces, newlines or special characters.")
		case name.Given(c.Args):
			c.Client.LibraryName = text
		default:
			c.Client.LibraryVersion = text
		}
		return reply.OK, nil
	}
	g := syntax.New(syntax.OneOf(syntax.Named("LIB-NAME", name), syntax.Named("LIB-VER", version))).With(syntax.LateErrors)
	return command.Spec{
		Name: "SETINFO", Summary: "Says which client library this connection uses.",
		Flags: clientFlags, Since: profile.ClientInfo, Syntax: g, Run: run,
	}
}

func toggle(name, summary string, flags command.Flags, field func(*client.Client) *bool) command.Spec {
	on := syntax.Flag("ON")
	run := func(c *command.Call) (reply.Value, error) {
		*field(c.Client) = on.Given(c.Args)
		return reply.OK, nil
	}
	g := syntax.New(syntax.OneOf(on, syntax.Flag("OFF")))
	return command.Spec{Name: name, Summary: summary, Flags: flags, Since: profile.ClientSwitches, Syntax: g, Run: run}
}

func replyMode() command.Spec {
	on, off := syntax.Flag("ON"), syntax.Flag("OFF")
	run := func(c *command.Call) (reply.Value, error) {
		switch mode := &c.Client.Replies; {
		case on.Given(c.Args):
			*mode = client.RepliesOn
		case off.Given(c.Args):
			*mode = client.RepliesOff
		case *mode != client.RepliesOff:
			*mode = client.SkipNext
		}
		return reply.OK, nil
	}
	g := syntax.New(syntax.OneOf(on, off, syntax.Flag("SKIP")))
	return command.Spec{Name: "REPLY", Summary: "Turns replies on or off, or drops the next.", Flags: clientFlags, Syntax: g, Run: run}
}

func describe(c *command.Call, other *client.Client) string {
	queued := -1
	if other.Transaction.Open {
		queued = len(other.Transaction.Queued)
	}
	count := func(topic client.Topic) string { return number.FormatInt(len(other.Subscriptions[topic])) }
	return c.Profile.Text(profile.ClientLine,
		number.FormatInt(other.ID), other.Address(), command.CString(other.Name),
		number.FormatInt(c.Now/1000-other.Connected/1000), number.FormatInt(c.Now/1000-other.LastActive/1000),
		flagLetters(other), number.FormatInt(other.DB), count(client.Channel), count(client.Pattern), count(client.ShardChannel),
		number.FormatInt(queued), number.FormatInt(len(other.Watches.Keys)), other.LastCommand,
		number.FormatInt(other.Protocol), command.CString(other.LibraryName), command.CString(other.LibraryVersion),
		number.FormatInt(redirection(other)))
}

func flagLetters(c *client.Client) string {
	letters := ""
	for i, set := range []bool{
		c.Monitor, c.Subscribed() > 0, c.Transaction.Open, c.Waiting, c.Tracking.On, c.Tracking.RedirectBroken, c.Tracking.Broadcast,
		c.Watches.Broken, c.NoEvict, c.NoTouch,
	} {
		if set {
			letters += "OPxbtRBdeT"[i : i+1]
		}
	}
	return cmp.Or(letters, "N")
}
