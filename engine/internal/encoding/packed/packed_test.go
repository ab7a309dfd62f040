package packed_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/keyscope/keyscope/engine/internal/encoding/listpack"
	"github.com/keyscope/keyscope/engine/internal/encoding/packed"
	"github.com/keyscope/keyscope/engine/internal/encoding/ziplist"
	"github.com/keyscope/keyscope/engine/internal/layout"
	"github.com/keyscope/keyscope/engine/internal/memory"
	"github.com/keyscope/keyscope/engine/internal/oracle/seeded"
	"github.com/keyscope/keyscope/engine/internal/trace"
)

var formats = map[string]struct {
	create packed.Maker
	load   func(*trace.Recorder, []byte) (packed.Pack, bool)
}{
	"listpack":       {listpack.Padded.New, listpack.Padded.Load},
	"tight listpack": {listpack.Tight.New, listpack.Tight.Load},
	"ziplist":        {ziplist.New, ziplist.Load},
}

func TestPacksBehaveAsASlice(t *testing.T) {
	for name, format := range formats {
		t.Run(name, func(t *testing.T) {
			seeded.Check(t, func(t *rapid.T) {
				recorder := &trace.Recorder{}
				pack := format.create(recorder)
				var model []string
				existing := func(t *rapid.T) int {
					if len(model) == 0 {
						t.Skip("empty")
					}
					return rapid.IntRange(0, len(model)-1).Draw(t, "index")
				}
				t.Repeat(map[string]func(*rapid.T){
					"insert": func(t *rapid.T) {
						i, text := rapid.IntRange(0, len(model)).Draw(t, "index"), seeded.Text().Draw(t, "text")
						pack.Insert(packed.Seek(pack, i), text)
						model = slices.Insert(model, i, text)
					},
					"replace": func(t *rapid.T) {
						i, text := existing(t), seeded.Text().Draw(t, "text")
						pack.Replace(packed.Seek(pack, i), text)
						model[i] = text
					},
					"delete": func(t *rapid.T) {
						i, count := existing(t), rapid.IntRange(1, 2).Draw(t, "count")
						pack.Delete(packed.Seek(pack, i), count)
						model = slices.Delete(model, i, min(i+count, len(model)))
					},
					"": func(t *rapid.T) {
						loaded, sound := format.load(recorder, slices.Clone(pack.Bytes()))
						if !sound || loaded.Len() != len(model) {
							t.Fatalf("the bytes are not a sound %s of %d entries", name, len(model))
						}
						backward := slices.Collect(packed.From(pack, pack.Len()-1, false))
						slices.Reverse(backward)
						if !slices.Equal(slices.Collect(packed.From(pack, 0, true)), model) || !slices.Equal(backward, model) {
							t.Fatal("the entries differ from the model")
						}
						checkSpansTile(t, pack)
					},
				})
			})
		})
	}
}

func checkSpansTile(t *rapid.T, pack packed.Pack) {
	start := rapid.IntRange(0, pack.Len()).Draw(t, "start")
	end := rapid.IntRange(start, pack.Len()).Draw(t, "end")
	offset := 0
	for _, span := range packed.Block(&layout.Builder{}, &memory.Model{}, pack, start, end, layout.RoleValue).Fields {
		if span.Offset != offset || !bytes.HasPrefix(pack.Bytes()[offset:], []byte(span.Bytes)) {
			t.Fatalf("span %s does not show the bytes at %d", span.Name, offset)
		}
		offset += span.Size
	}
	if offset != len(pack.Bytes()) {
		t.Fatalf("the spans cover %d of %d bytes", offset, len(pack.Bytes()))
	}
}

func TestADamagedPackIsRefusedOrCanBeWalked(t *testing.T) {
	for name, format := range formats {
		t.Run(name, func(t *testing.T) {
			seeded.Check(t, func(t *rapid.T) {
				pack := format.create(&trace.Recorder{})
				packed.Append(pack, rapid.SliceOfN(rapid.SampledFrom([]string{"a", "1", "300", "text", "70000"}), 1, 6).Draw(t, "entries")...)
				data := slices.Clone(pack.Bytes())
				data[rapid.IntRange(0, len(data)-1).Draw(t, "at")] = rapid.Byte().Draw(t, "byte")
				if loaded, sound := format.load(&trace.Recorder{}, data); sound {
					if walked := len(slices.Collect(packed.From(loaded, loaded.Len()-1, false))); walked != loaded.Len() {
						t.Fatalf("walked %d of %d entries", walked, loaded.Len())
					}
				}
			})
		})
	}
}

func TestAZiplistReportsItsCascade(t *testing.T) {
	recorder := &trace.Recorder{On: true}
	pack, justUnder := ziplist.New(recorder), strings.Repeat("x", 250)
	packed.Append(pack, justUnder, justUnder, justUnder)
	pack.Insert(pack.First(), strings.Repeat("y", 260))
	if events := recorder.Take(); len(events) != 1 || events[0].Kind != trace.Cascaded || events[0].Count != 3 {
		t.Fatalf("events: %+v", events)
	}
}
