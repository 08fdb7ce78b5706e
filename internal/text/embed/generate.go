//go:build ignore

// Generate rebuilds table.bin from WordLlama 0.3.9. Its argument is the
// package's folder, the one that holds weights/ and tokenizers/:
//
//	go run generate.go FOLDER
//
// table.go describes the layout.
package main

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/cespare/xxhash/v2"
)

const (
	weightsFile   = "weights/l2_supercat_256.safetensors"
	weightsSum    = "64b47a2dc493cb8e85944076601189739852d7b64e0e1eedcb1937a251cd9fd5"
	tokenizerFile = "tokenizers/l2_supercat_tokenizer_config.json"
	tokenizerSum  = "bf467c9e0f536bda271283c6ef85eb1a943e3196b621c8a912d64953b205df83"

	dims      = 256
	slots     = 1 << 16
	firstByte = 3 // the id of the token for byte 0
)

var le = binary.LittleEndian

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: go run generate.go WORDLLAMA_FOLDER")
	}
	weights, config := read(weightsFile, weightsSum), read(tokenizerFile, tokenizerSum)
	// The file has one tensor, after a header and its length.
	weights = weights[8+le.Uint64(weights):]

	var tokenizer struct {
		Model struct{ Vocab map[string]int }
	}
	if err := json.Unmarshal(config, &tokenizer); err != nil {
		log.Fatal(err)
	}
	tokens := make([]string, len(tokenizer.Model.Vocab))
	for token, id := range tokenizer.Model.Vocab {
		tokens[id] = strings.ReplaceAll(token, "▁", " ")
	}

	var rows, names []byte
	ends := le.AppendUint32(nil, 0)
	lookup := make([]byte, 2*slots)
	count := 0
	for id := firstByte; id < len(tokens); id++ {
		if id >= firstByte+256 {
			if !inWords(tokens[id]) {
				continue
			}
			slot := uint16(xxhash.Sum64String(tokens[id]))
			for le.Uint16(lookup[2*int(slot):]) != 0 {
				slot++
			}
			le.PutUint16(lookup[2*int(slot):], uint16(count))
			names = append(names, tokens[id]...)
		}
		ends = le.AppendUint32(ends, uint32(len(names)))
		rows = appendRow(rows, weights[2*dims*id:])
		count++
	}
	table := slices.Concat(le.AppendUint32(nil, uint32(count)), lookup, ends, rows, names)
	if err := os.WriteFile("table.bin", table, 0o644); err != nil {
		log.Fatal(err)
	}
}

func read(name, sum string) []byte {
	data, err := os.ReadFile(filepath.Join(os.Args[1], name))
	if err != nil {
		log.Fatal(err)
	}
	if fmt.Sprintf("%x", sha256.Sum256(data)) != sum {
		log.Fatalf("%s is not the file of WordLlama 0.3.9", name)
	}
	return data
}

// inWords reports whether the token can be part of a lower-case word.
func inWords(token string) bool {
	return !strings.ContainsFunc(strings.TrimPrefix(token, " "), func(r rune) bool {
		return unicode.IsUpper(r) || !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit)
	})
}

// appendRow rounds one token's values to sixteen evenly spaced levels, with
// the spacing that loses least.
func appendRow(rows, halves []byte) []byte {
	var values [dims]float64
	var largest float64
	for i := range values {
		values[i] = fromHalf(le.Uint16(halves[2*i:]))
		largest = max(largest, math.Abs(values[i]))
	}
	var step float64
	least := math.Inf(1)
	for percent := 40.0; percent <= 100; percent += 2 {
		try, loss := largest*percent/750, 0.0
		for _, v := range values {
			// The conversions forbid fused operations, so every processor writes the same table.
			miss := v - float64((float64(level(v, try))-7.5)*try)
			loss += float64(miss * miss)
		}
		if loss < least {
			step, least = try, loss
		}
	}
	rows = le.AppendUint32(rows, math.Float32bits(float32(step)))
	for i := 0; i < dims; i += 2 {
		rows = append(rows, level(values[i], step)|level(values[i+1], step)<<4)
	}
	return rows
}

func level(v, step float64) byte {
	return byte(min(max(math.Floor(v/step)+8, 0), 15))
}

// fromHalf decodes a finite IEEE 754 half-precision number.
func fromHalf(h uint16) float64 {
	exponent, fraction := int(h>>10&31), float64(h&1023)
	if exponent > 0 {
		fraction += 1024
	}
	v := math.Ldexp(fraction, max(exponent, 1)-25)
	if h>>15 == 1 {
		return -v
	}
	return v
}
