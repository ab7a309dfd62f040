package engine

import (
	"strings"

	"github.com/keyscope/keyscope/engine/internal/client"
	"github.com/keyscope/keyscope/engine/internal/command"
	"github.com/keyscope/keyscope/engine/internal/profile"
	"github.com/keyscope/keyscope/engine/internal/reply"
	"github.com/keyscope/keyscope/engine/internal/syntax"
)

// frame is the storage for one running command.
type frame struct {
	call command.Call
	args syntax.Args
}

// origin is what makes a command run.
type origin struct {
	// woken is the key whose change retries a waiting command.
	woken *string
	// inScript commands are shown to monitors as coming from Lua.
	inScript bool
}

// serve runs a client's commands until it has no more or must wait.
func (e *Engine) serve(c *client.Client) {
	for !c.Waiting && !c.Closing {
		argv, err := c.Input.Next()
		switch {
		case err != nil:
			e.answer(c, nil, err)
			e.clients.HangUp(c)
		case argv == nil:
			return
		case isHTTP(argv[0]):
			// A web page can make a browser post to a local port. Its body must never run.
			c.Output = c.Output[:0]
			e.clients.HangUp(c)
		default:
			began := e.space.Now
			e.dispatch(c, argv)
			e.wakeWaiters()
			if slept := e.space.Now != began; slept {
				e.serveDueWaiters()
			}
			e.clients.SendInvalidations()
		}
	}
	if c.Closing {
		e.release(c)
	}
}

func isHTTP(word string) bool { return syntax.Is(word, "POST") || syntax.Is(word, "HOST:") }

// beginCommand numbers a command, for the trace and for what it draws by chance.
func (e *Engine) beginCommand() {
	e.trace.Now++
	e.random.Begin(uint64(e.trace.Now))
}

// dispatch runs a command that a client sent, and answers it, queues it or makes it wait.
func (e *Engine) dispatch(c *client.Client, argv []string) {
	e.beginCommand()
	c.BeginCommand(e.space.Now)

	table := e.commands()
	cmd, err := table.Resolve(argv)
	if c.LastCommand = "NULL"; cmd != nil {
		c.LastCommand = table.Listed(cmd).FullName
	}
	refusal := err
	if err == nil || table.FailsLate(cmd, argv) {
		refusal = e.admit(c, cmd, argv)
	}
	switch {
	case refusal != nil:
		e.refuse(c, cmd, argv, refusal)
	case c.Transaction.Open && !cmd.Flags.Has(command.Unqueued):
		e.enqueue(c, cmd, argv)
	case err != nil:
		e.answer(c, nil, e.misread(c, cmd, argv, err))
	default:
		e.execute(c, cmd, argv)
	}
}

func (e *Engine) execute(c *client.Client, cmd *command.Command, argv []string) {
	if e.profile.Has(profile.DefersOwnPushes) || c.Monitor {
		e.clients.DeferPushes(c)
	}
	answer, err := e.run(c, cmd, argv, origin{})
	if wait, waits := asWait(err); waits {
		e.startWait(c, argv, wait)
	} else {
		e.answer(c, answer, err)
	}
	e.clients.SendDeferred()
	if c.Tracking.Excepted && !c.Transaction.Open && !strings.HasPrefix(cmd.FullName, "client|") {
		c.Tracking.Excepted = false
	}
}

func (e *Engine) answer(c *client.Client, answer reply.Value, err error) {
	e.clients.Send(c, e.outcome(answer, err))
}

// outcome is the reply to send for a handler's results.
func (e *Engine) outcome(answer reply.Value, err error) reply.Value {
	if err == nil {
		return answer
	}
	failure := reply.FromError(err)
	e.stats.CountError(string(failure))
	return failure
}

// runNested runs a command for EXEC or a script, where it cannot wait.
func (e *Engine) runNested(c *client.Client, cmd *command.Command, argv []string, from origin) reply.Value {
	if err := e.checkCapacity(cmd, argv); err != nil {
		return e.outcome(nil, err)
	}
	answer, err := e.run(c, cmd, argv, from)
	if wait, waits := asWait(err); waits {
		if wait.Immediate != nil {
			return wait.Immediate
		}
		return wait.TimedOut
	}
	return e.outcome(answer, err)
}

// run parses and runs a resolved command, then settles, propagates and records what it did.
func (e *Engine) run(c *client.Client, cmd *command.Command, argv []string, from origin) (answer reply.Value, err error) {
	if e.depth == len(e.frames) {
		e.frames = append(e.frames, &frame{})
	}
	f := e.frames[e.depth]
	f.call = command.Call{
		Command: cmd, Args: &f.args, DB: e.space.DB(c.DB), Client: c,
		Values: e.values, Profile: e.profile, Now: e.space.Now, Woken: from.woken, Nested: e.depth > 0, Scripted: from.inScript,
	}
	f.args.Parse(cmd.Syntax, cmd.FullName, argv, cmd.Words)
	// A script is shown before the commands that it runs, and any other command once it is done.
	showFirst := cmd.Flags.Has(command.SkipMonitor)
	if showFirst {
		e.showMonitors(&f.call, from)
	}
	if err = f.args.Err(); err == nil || cmd.Syntax.Has(syntax.LateErrors) {
		answer, err = e.callHandler(&f.call)
	}
	e.track(&f.call)
	// Where QUIT is no command, nothing takes note of it.
	if c.Closing && cmd.FullName == "quit" && !e.profile.Has(profile.ListsQuit) {
		return answer, err
	}
	e.record(&f.call, answer, err)
	if from.woken == nil && !showFirst {
		e.showMonitors(&f.call, from)
	}
	return answer, err
}

func (e *Engine) callHandler(call *command.Call) (reply.Value, error) {
	writesBefore := e.space.Writes
	e.space.NoTouch = call.Client.NoTouch && call.Command.FullName != "touch"
	e.depth++
	answer, err := call.Command.Run(call)
	e.space.Settle()
	if e.space.Writes != writesBefore && (call.Command.Flags.Has(command.Write) || call.Effects != nil) {
		e.stats.PeakMemory = max(e.stats.PeakMemory, e.space.Allocated())
		e.storage.Changes += int64(call.Changes())
		e.propagate(call)
	}
	e.published = e.published || call.Command.Flags.Has(command.Publishes)
	e.depth--
	if e.depth == 0 {
		e.flushNestedWrites(call.Command)
		e.settleDisk(call.Client, e.space.Writes != writesBefore)
	}
	return answer, err
}
