package sentinel

import (
	"slices"
	"strings"

	"github.com/keyscope/keyscope/engine/internal/command"
	"github.com/keyscope/keyscope/engine/internal/lab/network"
	"github.com/keyscope/keyscope/engine/internal/lab/node"
	"github.com/keyscope/keyscope/engine/internal/number"
	"github.com/keyscope/keyscope/engine/internal/reply"
	"github.com/keyscope/keyscope/engine/internal/stats"
)

// Knows tells whether a sentinel has a command. It keeps no data.
func Knows(cmd *command.Command) bool {
	name, _, _ := strings.Cut(cmd.FullName, "|")
	known := "auth client command hello info ping psubscribe punsubscribe quit role sentinel subscribe unsubscribe"
	return slices.Contains(strings.Fields(known), name)
}

// Amend makes a node answer as a sentinel.
func (s *Sentinel) Amend(specs node.Specs) {
	answering := func(answer func() reply.Value) command.Handler {
		return func(*command.Call) (reply.Value, error) { return answer(), nil }
	}
	replicas := named(answering(func() reply.Value { return s.listing(s.Replicas) }))
	specs.Mode("sentinel")
	specs.HelloField("role", func() reply.Value { return nil })
	specs.Wrap("INFO", s.info)
	specs.Bind("ROLE", answering(func() reply.Value { return reply.Array{reply.Bulk("sentinel"), reply.Array{reply.Bulk(Name)}} }))
	specs.Bind("SENTINEL MYID", answering(func() reply.Value { return reply.Bulk(node.ID(s.Port)) }))
	specs.Bind("SENTINEL MASTERS", answering(func() reply.Value { return reply.Array{s.fields(&s.Master)} }))
	specs.Bind("SENTINEL MASTER", named(answering(func() reply.Value { return s.fields(&s.Master) })))
	specs.Bind("SENTINEL REPLICAS", replicas)
	specs.Bind("SENTINEL SLAVES", replicas)
	specs.Bind("SENTINEL SENTINELS", named(answering(func() reply.Value { return s.listing(s.Peers) })))
	specs.Bind("SENTINEL GET-MASTER-ADDR-BY-NAME", s.address)
	specs.Bind("SENTINEL CKQUORUM", named(s.checkQuorum))
	specs.Bind("SENTINEL FAILOVER", named(s.force))
	specs.Bind("SENTINEL SET", named(s.set))
}

// named checks the master's name, which is the first argument.
func named(run command.Handler) command.Handler {
	return func(c *command.Call) (reply.Value, error) {
		if c.Args.Argv[2] != Name {
			return nil, reply.Error("ERR No such master with that name")
		}
		return run(c)
	}
}

func (s *Sentinel) address(c *command.Call) (reply.Value, error) {
	if c.Args.Argv[2] != Name {
		return reply.NullArray, nil
	}
	return reply.Bulks([]string{network.Host, s.Address().String()}), nil
}

func (s *Sentinel) checkQuorum(*command.Call) (reply.Value, error) {
	usable := int64(1)
	for _, peer := range s.Peers {
		usable += int64(reply.Flag(!peer.Down))
	}
	count, problems := number.FormatInt(usable)+" usable Sentinels. ", []string{}
	if usable < s.Quorum {
		problems = append(problems, "Not enough available Sentinels to reach the specified quorum for this master")
	}
	if usable < s.majority() {
		problems = append(problems, "Not enough available Sentinels to reach the majority and authorize a failover")
	}
	if len(problems) > 0 {
		return nil, reply.Error("NOQUORUM " + count + strings.Join(problems, ". "))
	}
	return reply.Status("OK " + count + "Quorum and failover authorization can be reached"), nil
}

func (s *Sentinel) force(*command.Call) (reply.Value, error) {
	switch {
	case s.Failover.Phase != Idle:
		return nil, reply.Error("INPROG Failover already in progress")
	case s.best() == nil:
		return nil, reply.Error("NOGOODSLAVE No suitable replica to promote")
	}
	s.beginFailover(true)
	return reply.OK, nil
}

func (s *Sentinel) set(c *command.Call) (reply.Value, error) {
	options := map[string]*int64{"quorum": &s.Quorum, "down-after-milliseconds": &s.downAfter, "failover-timeout": &s.failoverTimeout}
	for pair := range slices.Chunk(c.Args.Argv[3:], 2) {
		option := options[strings.ToLower(pair[0])]
		n, isNumber := number.ParseInt(pair[1])
		switch {
		case option == nil:
			return nil, reply.Unsupported("SENTINEL SET " + command.Ending(pair[0]))
		case !isNumber || n <= 0:
			return nil, reply.Error("ERR Invalid argument '" + pair[1] + "' for SENTINEL SET '" + pair[0] + "'")
		}
		*option = n
	}
	return reply.OK, nil
}

// info keeps the sections that a sentinel has, and adds its own.
func (s *Sentinel) info(c *command.Call, server command.Handler) (reply.Value, error) {
	answer, err := server(c)
	if err != nil {
		return nil, err
	}
	sections := slices.DeleteFunc(strings.Split(string(answer.(reply.Verbatim)), "# "), func(section string) bool {
		title, _, _ := strings.Cut(section, "\r\n")
		return !slices.Contains([]string{"", "Server", "Clients", "Stats"}, title)
	})
	asks := func(word string) bool {
		return strings.Contains(" sentinel default all everything ", " "+strings.ToLower(word)+" ")
	}
	if words := c.Args.Argv[1:]; len(words) == 0 || slices.ContainsFunc(words, asks) {
		sections = append(sections, "Sentinel\r\n"+s.summary())
	}
	return reply.Verbatim(strings.Join(sections, "# ")), nil
}

// Status is this sentinel's verdict on the master: ok, sdown or odown.
func (s *Sentinel) Status() string {
	switch {
	case s.ObjectivelyDown:
		return "odown"
	case s.Master.Down:
		return "sdown"
	}
	return "ok"
}

func (s *Sentinel) summary() string {
	var r stats.Report
	r.Count("sentinel_masters", 1)
	r.Count("sentinel_tilt", 0)
	r.Text("master0", "name="+Name+",status="+s.Status()+",address="+s.Master.Port.Address()+
		",slaves="+number.FormatInt(len(s.Replicas))+",sentinels="+number.FormatInt(len(s.Peers)+1))
	return r.String()
}
