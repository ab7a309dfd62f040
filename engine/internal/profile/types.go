package profile

// Commands and options of keys and the five basic types.
const (
	SetNXWithGet     = since74
	ExpireConditions = since74
	ExpireTime       = since74
	RankWithScore    = since74
)

// Checks that later versions added or changed.
const (
	// ChecksExpireOverflow refuses a deadline that does not fit in 64 bits.
	ChecksExpireOverflow = since74
	// ChecksDecrementOverflow refuses to negate the lowest integer.
	ChecksDecrementOverflow = since74
	// ChecksInfiniteIncrement refuses HINCRBYFLOAT by infinity before it makes the key.
	ChecksInfiniteIncrement = since74
	// ChecksPopCount refuses a negative count in ZPOPMIN and ZPOPMAX.
	ChecksPopCount = since74
	// RoundsTimeoutUp keeps a timeout below one millisecond from meaning "for ever".
	RoundsTimeoutUp = since74
	// PopsNoneAsEmpty answers LPOP key 0 with an empty array, not nil.
	PopsNoneAsEmpty = since74
	// PopsMissingAsNullArray answers LPOP with a count on a missing key with a nil array.
	PopsMissingAsNullArray = since74
	// BoundsLCS refuses strings whose table would pass proto-max-bulk-len.
	BoundsLCS = since74
)

// Errors of keys and the five basic types.
var (
	InvalidExpireTime = Wording{
		{redis62, "ERR invalid expire time in {1}"},
		{since74, "ERR invalid expire time in '{1}' command"},
	}
	UnevenMultiSet = Wording{
		{redis62, "ERR wrong number of arguments for MSET"},
		{since74, "ERR wrong number of arguments for '{1}' command"},
	}
	TimeoutTooLarge = Wording{
		{redis62, "ERR timeout is negative"},
		{since74, "ERR timeout is out of range"},
	}
)
