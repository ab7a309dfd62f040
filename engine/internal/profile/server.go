package profile

import "slices"

// Of is the feature that just the named versions have.
func Of(names []string) Feature {
	var feature Feature
	for _, p := range All() {
		if slices.Contains(names, p.Name) {
			feature |= p.column
		}
	}
	return feature
}

// Transactions and messages.
const (
	ShardChannels = since74
	// DefersOwnPushes sends a client the messages that its command caused after that command's reply.
	DefersOwnPushes = since74
	// QueueingNeedsMemory refuses to queue any command past maxmemory.
	QueueingNeedsMemory = redis62
	// ForgivesExpiredWatch lets a key that had already expired when it was watched be removed.
	ForgivesExpiredWatch = since74
	// TracksDeclaredKeys tracks the keys that a script was given, not those that it reads.
	TracksDeclaredKeys = redis62
	// DropsQueueOfBrokenWatch keeps no more commands for a transaction whose watch is broken, as for one that is doomed.
	DropsQueueOfBrokenWatch = since74
)

// Connections and introspection.
const (
	// ListsQuit makes QUIT a command like any other, where it was a case in the dispatcher.
	ListsQuit        = since74
	ClientSwitches   = since74
	ClientInfo       = since74
	KillByAge        = since74
	ManyInfoSections = since74
	// DescribesCommands adds COMMAND DOCS and LIST, and tips, key specifications and subcommands to COMMAND INFO.
	DescribesCommands = since74
	// ChecksNameUpToNUL lets anything follow a NUL in a client's name.
	ChecksNameUpToNUL = since74
	// RefusesReadWrite makes READWRITE fail outside a cluster, as READONLY always has.
	RefusesReadWrite = since74
	// HelloActsAsItReads applies each option of HELLO before it looks at the next.
	HelloActsAsItReads = redis62
	// ChecksSlowLogCount refuses a count below -1 in SLOWLOG GET.
	ChecksSlowLogCount = since74
	// EchoesSettingName answers CONFIG GET of a plain name in the case that it was asked in.
	EchoesSettingName = since74
	// ChecksKilledID refuses an ID below 1 in CLIENT KILL.
	ChecksKilledID = since74
	// ListsDestinationLast puts the destination of ZUNIONSTORE and its kin after the sources in COMMAND GETKEYS.
	ListsDestinationLast = redis62
	// ListsMergeSourcesAsRequired makes COMMAND GETKEYS refuse a PFMERGE that has only its destination.
	ListsMergeSourcesAsRequired = redis74
)

// The counters of INFO.
const (
	// CountsWaitsAtOnce counts a blocking command when it begins to wait, not when it ends.
	CountsWaitsAtOnce = redis62
	// CountsSlowCalls adds each command's entries in the slow log to INFO commandstats.
	CountsSlowCalls = redis88
	// CountsPastDeadlines counts a key as expired when a command stores it with a deadline that has passed.
	CountsPastDeadlines = redis88
	// ScanCountsHits counts each key whose type SCAN looks at as a hit.
	ScanCountsHits = until74
	// CountsExpiringFields adds subexpiry to INFO keyspace.
	CountsExpiringFields = since74
)

// Idle times.
const (
	// InheritsLastUse gives a value the time of last use of the one that it replaces.
	InheritsLastUse = since74
	// SharedStartUnused leaves the clock in a shared integer at zero until a key that holds it is used.
	SharedStartUnused = since74
	// CapsIdleTime takes half the range of the clock for an idle time that reaches back past its zero.
	CapsIdleTime = redis62
	// DatesValuesFromArguments counts a string's idle time from when its argument was read.
	DatesValuesFromArguments = redis62
)

// The flags of commands.
const (
	// FlagsDeterminism marks the commands whose replies vary, from when scripts were replicated as text.
	FlagsDeterminism = redis62
	// FirstCategories files SELECT and WAIT under @keyspace, and ROLE outside @admin.
	FirstCategories = redis62
	// FlagsBusy marks the commands that may run while a script is busy.
	FlagsBusy = since74
	// FieldExpiryNeedsNoMemory lets HEXPIRE and its kin run past maxmemory.
	FieldExpiryNeedsNoMemory = redis88
	// SubscribingNeedsMemory refuses SUBSCRIBE and its kin past maxmemory.
	SubscribingNeedsMemory = redis88
)

// Wordings of connections and the server.
var (
	NotWhileSubscribed = Wording{
		{redis62, "ERR Can't execute '{1}': only (P)SUBSCRIBE / (P)UNSUBSCRIBE / PING / QUIT / RESET are allowed in this context"},
		{since74, "ERR Can't execute '{1}': only (P|S)SUBSCRIBE / (P|S)UNSUBSCRIBE / PING / QUIT / RESET are allowed in this context"},
	}
	MonitorUsedKeys = Wording{
		{redis62, "ERR Replica can't interract with the keyspace"},
		{since74, "ERR Replica can't interact with the keyspace"},
	}
	BadSubcommandSyntax = Wording{
		{redis62, "ERR Unknown subcommand or wrong number of arguments for '{1}'. Try {2} HELP."},
		{since74, "ERR unknown subcommand or wrong number of arguments for '{1}'. Try {2} HELP."},
	}
	HelloNeedsAuth = Wording{
		{redis62, "NOAUTH HELLO must be called with the client already authenticated, otherwise the HELLO AUTH <user> <pass> option " +
			"can be used to authenticate the client and select the RESP protocol version at the same time"},
		{since74, "NOAUTH HELLO must be called with the client already authenticated, otherwise the HELLO <proto> AUTH <user> <pass> " +
			"option can be used to authenticate the client and select the RESP protocol version at the same time"},
	}
	// ClientLine takes id, address, name, age, idle, flags, db, three counts of subscriptions, queued commands,
	// watched keys, last command, protocol, library name, its version and redirection.
	// Sockets and their buffers are not modelled.
	ClientLine = Wording{
		{redis62, "id={1} addr={2} laddr=127.0.0.1:6379 fd={1} name={3} age={4} idle={5} flags={6} db={7} sub={8} psub={9} " +
			"multi={11} qbuf=0 qbuf-free=0 argv-mem=0 obl=0 oll=0 omem=0 tot-mem=0 events=r cmd={13} user=default redir={17}\n"},
		{redis74, "id={1} addr={2} laddr=127.0.0.1:6379 fd={1} name={3} age={4} idle={5} flags={6} db={7} sub={8} psub={9} " +
			"ssub={10} multi={11} watch={12} qbuf=0 qbuf-free=0 argv-mem=0 multi-mem=0 rbs=0 rbp=0 obl=0 oll=0 omem=0 tot-mem=0 " +
			"events=r cmd={13} user=default redir={17} resp={14} lib-name={15} lib-ver={16}\n"},
		{redis88, "id={1} addr={2} laddr=127.0.0.1:6379 fd={1} name={3} age={4} idle={5} flags={6} db={7} sub={8} psub={9} " +
			"ssub={10} multi={11} watch={12} qbuf=0 qbuf-free=0 argv-mem=0 multi-mem=0 rbs=0 rbp=0 obl=0 oll=0 omem=0 " +
			"omem-shared=0 omem-unshared=0 tot-mem=0 events=r cmd={13} user=default redir={17} resp={14} lib-name={15} lib-ver={16} " +
			"io-thread=0 tot-net-in=0 tot-net-out=0 tot-cmds=0 read-events=0 avg-pipeline-len-sum=0 avg-pipeline-len-cnt=0\n"},
	}
	// ScriptAddress is the client of a script's commands in the slow log.
	ScriptAddress = Wording{{redis62, "?:0"}, {since74, ""}}
	// EventClasses are the letters of notify-keyspace-events, as its error lists them.
	EventClasses = Wording{{redis62, "Ag$lshzxeKEtmd"}, {redis74, "Ag$lshzxeKEtmdn"}, {redis88, "Ag$lshzxeKEtmdnocaSTIV"}}
	// AllEventClasses are those that A stands for.
	AllEventClasses = Wording{{until74, "g$lshzxetd"}, {redis88, "g$lshzxetda"}}
	// BadTextSetting is BadSetting for the settings that 6.2 refuses without a reason.
	BadTextSetting = Wording{
		{redis62, "ERR Invalid argument '{1}' for CONFIG SET '{2}'"},
		{since74, "ERR CONFIG SET failed (possibly related to argument '{2}') - {3}"},
	}
	// FixedSetting takes the name, and "immutable" or "protected".
	FixedSetting = Wording{
		{redis62, "ERR Unsupported CONFIG parameter: {1}"},
		{since74, "ERR CONFIG SET failed (possibly related to argument '{1}') - can't set {2} config"},
	}
	NotAChoice = Wording{
		{redis62, "argument must be one of the following: {1}"},
		{since74, "argument(s) must be one of the following: {1}"},
	}
)
