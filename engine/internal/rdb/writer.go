package rdb

import (
	"encoding/binary"
	"math"

	"github.com/keyscope/keyscope/engine/internal/encoding/lzf"
	"github.com/keyscope/keyscope/engine/internal/encoding/packed"
	"github.com/keyscope/keyscope/engine/internal/encoding/quicklist"
	"github.com/keyscope/keyscope/engine/internal/number"
	"github.com/keyscope/keyscope/engine/internal/value"
	"github.com/keyscope/keyscope/engine/internal/value/hash"
	"github.com/keyscope/keyscope/engine/internal/value/list"
	"github.com/keyscope/keyscope/engine/internal/value/set"
	"github.com/keyscope/keyscope/engine/internal/value/str"
	"github.com/keyscope/keyscope/engine/internal/value/stream"
	"github.com/keyscope/keyscope/engine/internal/value/zset"
)

// A string is compressed only if it is longer than this, and shrinks by minSaving.
const (
	maxUncompressed = 20
	minSaving       = 4
)

// Writer builds RDB data.
type Writer struct {
	Context
	Bytes []byte

	compressor lzf.Compressor
}

// Length writes a count or any other unsigned number.
func (w *Writer) Length(n uint64) {
	switch {
	case n < 1<<6:
		w.Bytes = append(w.Bytes, byte(n))
	case n < 1<<14:
		w.Bytes = append(w.Bytes, length14|byte(n>>8), byte(n))
	case n <= math.MaxUint32:
		w.Bytes = binary.BigEndian.AppendUint32(append(w.Bytes, length32), uint32(n))
	default:
		w.Bytes = binary.BigEndian.AppendUint64(append(w.Bytes, length64), n)
	}
}

func (w *Writer) count(n int) { w.Length(uint64(n)) }

// Fixed writes eight little-endian bytes, as times and doubles take.
func (w *Writer) Fixed(n uint64) { w.Bytes = binary.LittleEndian.AppendUint64(w.Bytes, n) }

// String writes text in its shortest form.
func (w *Writer) String(text string) { w.blob([]byte(text)) }

func (w *Writer) blob(data []byte) {
	if n, isInt := number.ParseInt(data); isInt {
		for code, width := range [...]int{1, 2, 4} {
			if packed.Fits(n, 8*width) {
				w.Bytes = packed.AppendInt(append(w.Bytes, stringInt8+byte(code)), n, width)
				return
			}
		}
	}
	if w.Env.Limits.CompressDumps && len(data) > maxUncompressed {
		if compressed := w.compressor.Compress(data, len(data)-minSaving); compressed != nil {
			w.compressed(compressed, len(data))
			return
		}
	}
	w.count(len(data))
	w.Bytes = append(w.Bytes, data...)
}

func (w *Writer) compressed(data []byte, original int) {
	w.Bytes = append(w.Bytes, stringLZF)
	w.count(len(data))
	w.count(original)
	w.Bytes = append(w.Bytes, data...)
}

// TypeOf is the type under which Value writes a value.
func (w *Writer) TypeOf(v value.Value) Type {
	switch v.Type() + " " + v.Encoding() {
	case "string int", "string embstr", "string raw":
		return typeString
	case "list listpack", "list quicklist":
		if w.Env.PacksListsAndSets {
			return typeListOfListpacks
		}
		return typeListOfZiplists
	case "set intset":
		return typeIntset
	case "set listpack":
		return typeSetListpack
	case "set hashtable":
		return typeSet
	case "zset ziplist":
		return typeSortedZiplist
	case "zset listpack":
		return typeSortedListpack
	case "zset skiplist":
		return typeSortedSet
	case "hash ziplist":
		return typeHashZiplist
	case "hash listpack":
		return typeHashListpack
	case "hash listpackex":
		return typeTimedListpack
	case "hash hashtable":
		if _, _, timed := v.(*hash.Hash).NextDeadline(); timed {
			return typeTimedHash
		}
		return typeHash
	case "stream stream":
		t, _ := newest(w.Profile)
		return t
	}
	return typeModule
}

// Value writes a value without its type. It leaves the value as it is.
func (w *Writer) Value(v value.Value) {
	switch v := v.(type) {
	case *str.String:
		w.blob(v.Bytes())
	case *list.List:
		w.list(v)
	case *set.Set:
		w.set(v)
	case *zset.Set:
		w.sortedSet(v)
	case *hash.Hash:
		w.hash(v)
	case *stream.Stream:
		w.stream(v)
	default:
		w.module(v)
	}
}

func (w *Writer) list(l *list.List) {
	if l.Pack() != nil {
		w.count(1)
		w.listNode(quicklist.Stored{Bytes: l.Pack().Bytes()})
		return
	}
	w.count(l.Chain().Nodes())
	for node := range l.Chain().Stored() {
		w.listNode(node)
	}
}

func (w *Writer) listNode(node quicklist.Stored) {
	if node.Plain {
		w.count(nodePlain)
	} else if w.Env.PacksListsAndSets {
		w.count(nodePacked)
	}
	if node.Compressed != nil {
		w.compressed(node.Compressed, len(node.Bytes))
	} else {
		w.blob(node.Bytes)
	}
}

func (w *Writer) set(s *set.Set) {
	if data := s.Bytes(); data != nil {
		w.blob(data)
		return
	}
	w.count(s.Len())
	for member := range s.All() {
		w.String(member)
	}
}

// sortedSet writes a skiplist from its tail, so that loading always inserts at the head.
func (w *Writer) sortedSet(z *zset.Set) {
	if z.Pack() != nil {
		w.blob(z.Pack().Bytes())
		return
	}
	elements := make([]zset.Element, z.Len())
	for rank, element := range z.Survey() {
		elements[len(elements)-1-rank] = element
	}
	w.count(len(elements))
	for _, element := range elements {
		w.String(element.Member)
		w.Fixed(math.Float64bits(element.Score))
	}
}

// hasHint tells whether a hash is written with its soonest deadline in front.
func hasHint(h *hash.Hash) bool {
	_, _, timed := h.NextDeadline()
	return timed || (h.Pack() != nil && h.Timed())
}

// SerializedLength is that of DEBUG OBJECT, which leaves out the deadline in front of a hash.
func SerializedLength(in Context, v value.Value) int {
	const hintSize = 8
	w := Writer{Context: in}
	w.Value(v)
	if h, isHash := v.(*hash.Hash); isHash && hasHint(h) {
		return len(w.Bytes) - hintSize
	}
	return len(w.Bytes)
}

// hash writes a table's deadlines as one more than their distance from the soonest, with 0 for none.
func (w *Writer) hash(h *hash.Hash) {
	_, soonest, timed := h.NextDeadline()
	if !timed {
		soonest = 0
	}
	if hasHint(h) {
		w.Fixed(uint64(soonest))
	}
	if h.Pack() != nil {
		w.blob(h.Pack().Bytes())
		return
	}
	w.count(h.Len())
	for field := range h.Fields() {
		if timed {
			w.Length(uint64(max(field.Deadline-soonest+1, 0)))
		}
		w.String(field.Name)
		w.String(field.Value)
	}
}
