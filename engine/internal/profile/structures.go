package profile

// How values are stored.
const (
	// Listpacks replaces ziplists, and lets small lists and sets be one listpack.
	Listpacks = since74
	// SizeHints picks the encoding and table size from a command's argument count.
	SizeHints = since74
	// PlainListNodes gives a very large list item a node of its own, unpacked.
	PlainListNodes = since74
	// RehashVisitedBucket moves the bucket that a lookup lands on, instead of the next in line.
	RehashVisitedBucket = since74
	// ShrinkAtOneEighth shrinks a table at 1/8 full, instead of below 1/10.
	ShrinkAtOneEighth = since74
	// HashProbesTwice looks a new field up before adding it, taking two rehash steps.
	HashProbesTwice = redis62
	// SortedSetProbesTwice does the same for a new member.
	SortedSetProbesTwice = until74
	// ShortDoubles prints scores with few digits, and packs whole ones as integers.
	ShortDoubles = since74
	// TightBacklens writes the length of a listpack's entry of 16,383 bytes in two bytes, not three.
	TightBacklens = redis88
)
