package cache

import "encoding/binary"

// Codec writes values to a row, or reads them back. A layout is one function that
// hands the Codec a pointer to each value in turn, and so serves both ways.
// The zero value writes.
type Codec struct {
	// Row is what has been written. Set it beforehand to append to a slice.
	Row []byte

	reading bool
	unread  string
	short   bool
}

// Reader returns a Codec that reads a row. It copies the row once, and cuts every string from that copy.
func Reader(row []byte) Codec { return Codec{reading: true, unread: string(row)} }

// Err reports a row that ended too soon. The values past its end are read as zero.
func (c *Codec) Err() error {
	if c.short {
		return ErrDamaged
	}
	return nil
}

func (c *Codec) take(n int) string {
	if n < 0 || n > len(c.unread) {
		c.unread, c.short = "", true
		return ""
	}
	head := c.unread[:n]
	c.unread = c.unread[n:]
	return head
}

// Int writes or reads a number. Small ones that are not negative take one byte.
func (c *Codec) Int(n *int) {
	if !c.reading {
		c.Row = binary.AppendUvarint(c.Row, uint64(*n))
		return
	}
	value, size := binary.Uvarint([]byte(c.unread[:min(len(c.unread), binary.MaxVarintLen64)]))
	c.short = c.short || size <= 0
	c.take(size)
	*n = int(value)
}

// Bool writes or reads a flag.
func (c *Codec) Bool(set *bool) {
	n := 0
	if *set {
		n = 1
	}
	c.Int(&n)
	if c.reading {
		*set = n != 0
	}
}

// String writes or reads a text.
func (c *Codec) String(s *string) {
	length := len(*s)
	c.Int(&length)
	if c.reading {
		*s = c.take(length)
	} else {
		c.Row = append(c.Row, *s...)
	}
}

// Strings writes or reads a list of texts.
func (c *Codec) Strings(list *[]string) {
	for i := range Len(c, list) {
		c.String(&(*list)[i])
	}
}

// Len writes or reads the length of a list, and returns it. When reading, it sizes the list for
// the caller to go through, and reuses its memory. Each item must take at least one byte.
func Len[S ~[]T, T any](c *Codec, list *S) int {
	length := len(*list)
	c.Int(&length)
	if c.reading {
		if length < 0 || length > len(c.unread) {
			length, c.short = 0, true
		}
		*list = append((*list)[:0], make(S, length)...)
	}
	return length
}

// Hash writes or reads a number that uses all of its 64 bits.
func Hash[T ~uint64](c *Codec, hash *T) {
	if !c.reading {
		c.Row = le.AppendUint64(c.Row, uint64(*hash))
		return
	}
	var raw [8]byte
	copy(raw[:], c.take(len(raw)))
	*hash = T(le.Uint64(raw[:]))
}

// Hashes writes or reads a list of hashes.
func Hashes[T ~uint64](c *Codec, list *[]T) {
	for i := range Len(c, list) {
		Hash(c, &(*list)[i])
	}
}
