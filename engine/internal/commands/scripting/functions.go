package scripting

import (
	"slices"
	"strings"

	"github.com/keyscope/keyscope/engine/internal/command"
	"github.com/keyscope/keyscope/engine/internal/glob"
	"github.com/keyscope/keyscope/engine/internal/keyspace"
	"github.com/keyscope/keyscope/engine/internal/profile"
	"github.com/keyscope/keyscope/engine/internal/reply"
	"github.com/keyscope/keyscope/engine/internal/script"
	"github.com/keyscope/keyscope/engine/internal/syntax"
)

func (g group) call(request script.Request, mistake error) (reply.Value, error) {
	library, function := g.store.FindFunction(request.Name)
	if library == nil {
		return nil, reply.Error("ERR Function not found")
	}
	if mistake != nil {
		return nil, mistake
	}
	request.Name = function.Name
	return g.runtime().Call(library, function, request)
}

func (g group) function(space *keyspace.Keyspace) command.Spec {
	// Libraries are replicated and saved as keys are, so a change to them counts as a write.
	replace := func(libraries []*script.Library) {
		g.store.Libraries = libraries
		space.Writes++
	}
	return command.Spec{Name: "FUNCTION", Since: profile.Functions, Subcommands: []command.Spec{
		g.load(replace), g.delete(replace), g.list(), g.dump(), g.restore(replace), kill(),
		flush("Deletes every library.", command.Write|command.NoScript, func(*command.Call) { replace(nil) }),
		{Name: "STATS", Summary: "Counts the libraries and their functions.", Flags: command.NoScript, Run: g.stats},
	}}
}

func without(libraries []*script.Library, name string) (others []*script.Library, existed bool) {
	others = slices.DeleteFunc(slices.Clone(libraries), func(l *script.Library) bool { return l.Name == name })
	return others, len(others) < len(libraries)
}

// with returns the libraries that a store would have with one added or replaced.
func (g group) with(store *script.Store, name, source string) ([]*script.Library, error) {
	if err := store.CheckRoom(source); err != nil {
		return nil, err
	}
	library, err := g.runtime().Load(name, source)
	if err != nil {
		return nil, err
	}
	for _, function := range library.Functions {
		if owner, _ := store.FindFunction(function.Name); owner != nil && owner.Name != name {
			return nil, reply.Error("ERR Function " + function.Name + " already exists")
		}
	}
	others, _ := without(store.Libraries, name)
	return append(others, library), nil
}

func (g group) load(replace func([]*script.Library)) command.Spec {
	overwrite, code := syntax.Flag("REPLACE"), syntax.Formatted("function-code", FormatLibrary)
	run := func(c *command.Call) (reply.Value, error) {
		argv := c.Args.Argv
		for _, option := range argv[2 : len(argv)-1] {
			if !syntax.Is(option, overwrite.Name) {
				return nil, reply.Error("ERR Unknown option given: " + command.CString(option))
			}
		}
		source := argv[len(argv)-1]
		name, err := script.LibraryName(source)
		if err != nil {
			return nil, err
		}
		if _, exists := without(g.store.Libraries, name); exists && !overwrite.Given(c.Args) {
			return nil, reply.Error("ERR Library '" + name + "' already exists")
		}
		libraries, err := g.with(g.store, name, source)
		if err != nil {
			return nil, err
		}
		replace(libraries)
		return reply.Bulk(name), nil
	}
	return command.Spec{
		Name: "LOAD", Summary: "Adds a library, whose source begins with #!lua name=NAME.", Flags: command.Grows | command.NoScript,
		Syntax: syntax.New(syntax.Optional(overwrite), code).With(syntax.LateErrors), Run: run,
	}
}

func (g group) delete(replace func([]*script.Library)) command.Spec {
	name := syntax.Bytes("library-name")
	run := func(c *command.Call) (reply.Value, error) {
		others, existed := without(g.store.Libraries, name.Get(c.Args))
		if !existed {
			return nil, reply.Error("ERR Library not found")
		}
		replace(others)
		return reply.OK, nil
	}
	return command.Spec{
		Name: "DELETE", Summary: "Deletes a library with its functions.",
		Flags: command.Write | command.NoScript, Syntax: syntax.New(name), Run: run,
	}
}

func (g group) list() command.Spec {
	pattern, withCode := syntax.Formatted("pattern", syntax.FormatPattern), syntax.Flag("WITHCODE")
	run := func(c *command.Call) (reply.Value, error) {
		// An option that comes twice is as unknown as any other word.
		seen := map[*syntax.Node]bool{}
		for node, at := range c.Args.Matches() {
			if seen[node] {
				return nil, reply.Error("ERR Unknown argument " + command.CString(c.Args.Argv[at]))
			}
			seen[node] = true
		}
		if stray := c.Args.Unmatched(); syntax.Is(stray, "LIBRARYNAME") && !pattern.Given(c.Args) {
			return nil, reply.Error("ERR library name argument was not given")
		} else if c.Args.Err() != nil {
			return nil, reply.Error("ERR Unknown argument " + command.Ending(stray))
		}
		var listed reply.Array
		for _, library := range g.store.Libraries {
			if !pattern.Given(c.Args) || glob.Match(strings.ToLower(pattern.Get(c.Args)), strings.ToLower(library.Name)) {
				listed = append(listed, describe(library, withCode.Given(c.Args)))
			}
		}
		return listed, nil
	}
	grammar := syntax.New(syntax.Options(syntax.Named("LIBRARYNAME", pattern), withCode)).With(syntax.LateErrors)
	return command.Spec{Name: "LIST", Summary: "Describes the libraries.", Flags: command.NoScript, Syntax: grammar, Run: run}
}

func describe(library *script.Library, withCode bool) reply.Map {
	var functions reply.Array
	for _, function := range library.Functions {
		var description reply.Value = reply.Null
		if function.Description != nil {
			description = reply.Bulk(*function.Description)
		}
		functions = append(functions, reply.Map{
			reply.Bulk("name"), reply.Bulk(function.Name),
			reply.Bulk("description"), description,
			reply.Bulk("flags"), reply.Statuses(function.Flags.Names()),
		})
	}
	described := reply.Map{
		reply.Bulk("library_name"), reply.Bulk(library.Name),
		reply.Bulk("engine"), reply.Bulk("LUA"),
		reply.Bulk("functions"), functions,
	}
	if withCode {
		described = append(described, reply.Bulk("library_code"), reply.Bulk(library.Source))
	}
	return described
}

func (g group) stats(*command.Call) (reply.Value, error) {
	functions := 0
	for _, library := range g.store.Libraries {
		functions += len(library.Functions)
	}
	counts := reply.Map{
		reply.Bulk("libraries_count"), reply.Int(len(g.store.Libraries)),
		reply.Bulk("functions_count"), reply.Int(functions),
	}
	return reply.Map{reply.Bulk("running_script"), reply.Null, reply.Bulk("engines"), reply.Map{reply.Bulk("LUA"), counts}}, nil
}
