package main

import (
	"slices"
	"strconv"
	"strings"

	"github.com/keyscope/keyscope/engine/internal/oracle/resp"
	"github.com/keyscope/keyscope/engine/internal/profile"
)

// interruptsReplies finds tracking by which Redis 6.2 could send a message in the middle of a reply: to any client but the listener.
func interruptsReplies(x *exchange) bool {
	toListener := slices.Equal(x.argv[max(0, len(x.argv)-2):], []string{"REDIRECT", strconv.Itoa(int(x.sessions[listener].id))})
	return !x.profile.Has(profile.DefersOwnPushes) && hasWord(x.argv, "ON") && !toListener
}

// tracking mostly names the listener last.
func (s *source) tracking() []string {
	if s.chance(40) {
		return s.sequence([]string{"CLIENT", "TRACKING"}, s.grammar("CLIENT TRACKING"))
	}
	argv := strings.Fields("CLIENT TRACKING ON " + s.pick("", "", "BCAST", "BCAST PREFIX s PREFIX l", "NOLOOP", "OPTIN", "OPTOUT"))
	if s.chance(50) {
		argv = append(argv, "REDIRECT", strconv.Itoa(int(s.sessions[listener].id)))
	}
	return argv
}

// invalidationsLast moves the listener's invalidations behind its other messages on each side, and keeps the order of both kinds.
// Whether a write raises its event or its invalidation first differs from one command of real Redis to the next.
func invalidationsLast(exchanges []*exchange) []*exchange {
	if len(exchanges) < 2 || exchanges[0].client != listener {
		return exchanges
	}
	var ours, real []resp.Reply
	for _, x := range exchanges {
		ours, real = append(ours, x.ours), append(real, x.real)
	}
	byKind := func(a, b resp.Reply) int { return invalidationRank(a) - invalidationRank(b) }
	slices.SortStableFunc(ours, byKind)
	slices.SortStableFunc(real, byKind)
	for i, x := range exchanges {
		x.ours, x.real = ours[i], real[i]
	}
	return exchanges
}

func invalidationRank(r resp.Reply) int {
	if len(r.Items) > 1 && (r.Items[0].Text == "invalidate" || r.Items[1].Text == "__redis__:invalidate") {
		return 1
	}
	return 0
}
