package profile

// Lua.
const (
	// Functions brings FUNCTION, FCALL, the _RO commands, and the #! line with its flags.
	Functions = since74
	// StructuredScriptErrors raises a failed command as a table, and gives every error a code.
	StructuredScriptErrors = since74
	// RichScriptReplies lets a script return a big number or a verbatim string.
	RichScriptReplies = since74
	// GuardsGlobalsInLua makes errors about globals come from the lines of a script that Redis runs at start.
	GuardsGlobalsInLua = redis62
	// ReseedsEachScript makes every script draw the same random numbers.
	ReseedsEachScript = redis62
	// ForgetsEvalScripts keeps only the 500 scripts that EVAL used last, apart from those of SCRIPT LOAD.
	ForgetsEvalScripts = since74
	// LogsScriptCache propagates SCRIPT LOAD and SCRIPT FLUSH, since replicas keep scripts too.
	LogsScriptCache = redis62
)

// Errors of Lua.
var (
	// ScriptFailed takes the error, the script's name, its kind of source and the line.
	ScriptFailed = Wording{
		{redis62, "ERR Error running script (call to f_{2}): @{3}:{4}: {1}"},
		{since74, "{1} script: {2}, on @{3}:{4}."},
	}
	ScriptGaveBadLogLevel = Wording{
		{redis62, "Invalid debug level."},
		{since74, "Invalid log level."},
	}
	ScriptGaveNoCommand = Wording{
		{redis62, "Please specify at least one argument for redis.call()"},
		{since74, "Please specify at least one argument for this redis lib call"},
	}
	ScriptGaveBadArgument = Wording{
		{redis62, "Lua redis() command arguments must be strings or integers"},
		{since74, "Lua redis lib command arguments must be strings or integers"},
	}
	ScriptCalledUnknown = Wording{
		{redis62, "Unknown Redis command called from Lua script"},
		{since74, "Unknown Redis command called from script"},
	}
	ScriptGaveWrongCount = Wording{
		{redis62, "Wrong number of args calling Redis command From Lua script"},
		{since74, "Wrong number of args calling Redis command from script"},
	}
	ScriptCalledForbidden = Wording{
		{redis62, "This Redis command is not allowed from scripts"},
		{since74, "This Redis command is not allowed from script"},
	}
)
