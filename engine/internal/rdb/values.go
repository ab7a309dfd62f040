package rdb

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/keyscope/keyscope/engine/internal/encoding/intset"
	"github.com/keyscope/keyscope/engine/internal/encoding/packed"
	"github.com/keyscope/keyscope/engine/internal/encoding/quicklist"
	"github.com/keyscope/keyscope/engine/internal/encoding/ziplist"
	"github.com/keyscope/keyscope/engine/internal/number"
	"github.com/keyscope/keyscope/engine/internal/value"
	"github.com/keyscope/keyscope/engine/internal/value/hash"
	"github.com/keyscope/keyscope/engine/internal/value/list"
	"github.com/keyscope/keyscope/engine/internal/value/set"
	"github.com/keyscope/keyscope/engine/internal/value/str"
	"github.com/keyscope/keyscope/engine/internal/value/zset"
)

// The lengths that stand for scores with no digits, in the oldest type of sorted set.
const (
	scoreNaN = 253 + iota
	scorePlusInfinity
	scoreMinusInfinity
)

// maxFieldDeadline is the most that a hash field's 48 bits can hold.
const maxFieldDeadline = 1<<48 - 1

// Value reads a value of a type, in the encoding that this server's limits choose.
func (r *Reader) Value(t Type) (value.Value, error) {
	defer r.Env.Trace.Mute()()
	_, last := newest(r.Profile)
	if !r.Require(t <= last, "a value is of a type that the playground lacks in this version, such as an array") {
		return nil, r.err
	}
	v := r.value(t)
	if collection, ok := v.(value.Collection); r.err == nil && ok {
		r.Require(!collection.Empty(), "a collection is empty")
	}
	if r.err != nil {
		return nil, r.err
	}
	return v, nil
}

// value may return anything once the reader has failed.
func (r *Reader) value(t Type) value.Value {
	switch t {
	case typeString:
		return str.New(r.Env, r.String())
	case typeList, typeListZiplist, typeListOfZiplists, typeListOfListpacks:
		return list.Load(r.Env, func(chain *quicklist.List) { r.listNodes(t, chain) })
	case typeSet, typeIntset, typeSetListpack:
		return r.set(t)
	case typeTextScores, typeSortedSet:
		return r.sortedSet(t)
	case typeSortedZiplist, typeSortedListpack:
		return r.packedSortedSet(t)
	case typeHash, typeTimedHash:
		return r.hash(t == typeTimedHash)
	case typeHashZiplist, typeHashListpack, typeTimedListpack:
		return r.packedHash(t)
	case typeStream, typeStreamCounted, typeStreamActive, typeStreamReceipts, typeStreamReleased:
		return r.stream(t)
	case typeModule:
		return r.module()
	}
	r.Require(false, "the playground cannot read values of type "+strconv.Itoa(int(t)))
	return nil
}

// pack reads a ziplist or a listpack, as the type says, into the kind that this version uses.
func (r *Reader) pack(t Type) packed.Pack {
	load := r.Env.Listpacks.Load
	if t < typeStream {
		load = ziplist.Load
	}
	pack, ok := load(r.Env.Trace, r.blob())
	if !r.Require(ok, "a ziplist or listpack is damaged") {
		return r.Env.NewPack(r.Env.Trace)
	}
	if pack.Kind() == r.Env.PackName {
		return pack
	}
	converted := r.Env.NewPack(r.Env.Trace)
	for text := range packed.From(pack, 0, true) {
		packed.Append(converted, text)
	}
	return converted
}

// groups splits a pack into groups of a size, whose first entries must differ.
func (r *Reader) groups(pack packed.Pack, size int) (groups [][]string) {
	// A lookup compares numbers as numbers, and so would miss one that is stored as text.
	var texts []string
	for _, item := range packed.All(pack) {
		_, isNumber := number.ParseInt(item.Text)
		r.Require(!isNumber || len(texts)%size != 0, "a number is packed as text")
		texts = append(texts, item.String())
	}
	if r.Require(len(texts)%size == 0, "a ziplist or listpack has entries left over") {
		groups = slices.Collect(slices.Chunk(texts, size))
	}
	requireDistinct(r, groups, func(group []string) string { return group[0] })
	return groups
}

func requireDistinct[T any](r *Reader, items []T, name func(T) string) bool {
	seen := make(map[string]bool, len(items))
	for _, item := range items {
		seen[name(item)] = true
	}
	return r.Require(len(seen) == len(items), "a member or field comes twice")
}

func (r *Reader) listNodes(t Type, chain *quicklist.List) {
	switch t {
	case typeList:
		r.each(func() { chain.PushBack(r.String()) })
	case typeListZiplist:
		for text := range packed.From(r.pack(t), 0, true) {
			chain.PushBack(text)
		}
	default:
		r.each(func() { r.listNode(t, chain) })
	}
}

func (r *Reader) listNode(t Type, chain *quicklist.List) {
	container := uint64(nodePacked)
	if t == typeListOfListpacks {
		container = r.Length()
	}
	r.Require(container == nodePlain || container == nodePacked, "a list node is of an unknown kind")
	if container == nodePlain {
		chain.AppendPlain(r.String())
	} else if pack := r.pack(t); pack.Len() > 0 {
		chain.AppendPack(pack)
	}
}

func (r *Reader) set(t Type) value.Value {
	switch t {
	case typeIntset:
		if ints, ok := intset.Load(r.Env.Trace, r.blob()); r.Require(ok, "an intset is damaged") {
			return set.FromIntset(r.Env, ints)
		}
		return nil
	case typeSetListpack:
		pack := r.pack(t)
		r.groups(pack, 1)
		return set.FromPack(r.Env, pack)
	}
	var members []string
	r.each(func() { members = append(members, r.String()) })
	requireDistinct(r, members, func(member string) string { return member })
	return set.Load(r.Env, members)
}

func (r *Reader) score(t Type) float64 {
	if t == typeSortedSet {
		return math.Float64frombits(r.Fixed())
	}
	switch length := r.Byte(); length {
	case scoreNaN:
		return math.NaN()
	case scorePlusInfinity:
		return math.Inf(1)
	case scoreMinusInfinity:
		return math.Inf(-1)
	default:
		return parseScore(string(r.take(uint64(length))))
	}
}

func parseScore(text string) float64 {
	if score, ok := number.ParseBound(text); ok {
		return score
	}
	return math.NaN()
}

func (r *Reader) requireScores(elements []zset.Element) bool {
	return r.Require(!slices.ContainsFunc(elements, func(e zset.Element) bool { return math.IsNaN(e.Score) }), "a score is not a number")
}

func (r *Reader) sortedSet(t Type) value.Value {
	var elements []zset.Element
	r.each(func() { elements = append(elements, zset.Element{Member: r.String(), Score: r.score(t)}) })
	if !r.requireScores(elements) || !requireDistinct(r, elements, func(e zset.Element) string { return e.Member }) {
		return nil
	}
	return zset.Of(r.Env, elements, len(elements))
}

func (r *Reader) packedSortedSet(t Type) value.Value {
	pack := r.pack(t)
	var elements []zset.Element
	for _, pair := range r.groups(pack, 2) {
		elements = append(elements, zset.Element{Member: pair[0], Score: parseScore(pair[1])})
	}
	if !r.requireScores(elements) || !r.Require(slices.IsSortedFunc(elements, zset.Compare), "a sorted set is out of order") {
		return nil
	}
	return zset.FromPack(r.Env, pack)
}

func (r *Reader) requireDeadline(deadline uint64) int64 {
	r.Require(deadline <= maxFieldDeadline, "a field's deadline is out of range")
	return int64(deadline)
}

func (r *Reader) hash(timed bool) value.Value {
	var soonest int64
	if timed {
		soonest = r.requireDeadline(r.Fixed())
	}
	var fields []hash.Field
	r.each(func() {
		var field hash.Field
		if timed {
			if after := r.requireDeadline(r.Length()); after > 0 {
				field.Deadline = r.requireDeadline(uint64(soonest + after - 1))
			}
		}
		field.Name, field.Value = r.String(), r.String()
		fields = append(fields, field)
	})
	if !requireDistinct(r, fields, func(f hash.Field) string { return f.Name }) {
		return nil
	}
	return hash.Load(r.Env, fields, timed)
}

func (r *Reader) packedHash(t Type) value.Value {
	timed, size := t == typeTimedListpack, 2
	if timed {
		// The soonest deadline is only a hint: the listpack has them all.
		r.Fixed()
		size = 3
	}
	pack := r.pack(t)
	r.groups(pack, size)
	if timed {
		r.requireOrderOfExpiry(pack)
	}
	if r.err != nil {
		return nil
	}
	return hash.FromPack(r.Env, pack, timed)
}

func (r *Reader) requireOrderOfExpiry(pack packed.Pack) {
	var previous int64
	for at := packed.Seek(pack, 2); at != packed.None; at = packed.Skip(pack, at, 3) {
		item := pack.Get(at)
		deadline := cmp.Or(r.requireDeadline(uint64(item.Int)), math.MaxInt64)
		r.Require(item.IsInt && deadline >= previous, "a hash's deadlines are out of order")
		previous = deadline
	}
}
