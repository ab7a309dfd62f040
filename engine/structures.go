package engine

import (
	"cmp"
	"slices"

	"github.com/keyscope/keyscope/engine/internal/client"
	"github.com/keyscope/keyscope/engine/internal/command"
	"github.com/keyscope/keyscope/engine/internal/commands/bitmaps"
	"github.com/keyscope/keyscope/engine/internal/commands/blooms"
	"github.com/keyscope/keyscope/engine/internal/commands/debug"
	"github.com/keyscope/keyscope/engine/internal/commands/dump"
	"github.com/keyscope/keyscope/engine/internal/commands/geo"
	"github.com/keyscope/keyscope/engine/internal/commands/hyperloglog"
	"github.com/keyscope/keyscope/engine/internal/commands/streams"
	"github.com/keyscope/keyscope/engine/internal/commands/timeseries"
)

// structureCommands are the groups beyond the five basic types, and those that look inside any value.
func (e *Engine) structureCommands() []command.Spec {
	return slices.Concat(
		command.Group("bitmap", bitmaps.Commands()),
		command.Group("hyperloglog", hyperloglog.Commands(e.profile)),
		command.Group("geo", geo.Commands(e.profile)),
		command.Group("stream", streams.Commands(e.profile)),
		command.Group("generic", dump.Commands()),
		command.Group("timeseries", timeseries.Commands()),
		command.Group("bf", blooms.Commands()),
		command.Group("server", debug.Commands(e.space, host{e})),
	)
}

// misread is the error for a line that names no proper subcommand, where the container itself finds that out.
func (e *Engine) misread(c *client.Client, container *command.Command, argv []string, unresolved error) error {
	call, err := e.bareCall(c, container, argv), unresolved
	if container.Misread != nil {
		err = cmp.Or(container.Misread(call), unresolved)
		e.space.Settle()
	}
	e.track(call)
	e.record(call, nil, err)
	e.showMonitors(call, origin{})
	return err
}
