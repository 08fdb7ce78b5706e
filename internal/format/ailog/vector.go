package ailog

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/errlog-dev/errlog/internal/sys/safefile"
	"github.com/errlog-dev/errlog/internal/text"
)

const (
	vectorKey = "embedding"
	// modelKey is errlog's addition. It keeps a change of model from mixing vectors.
	modelKey = "embedding_model"
)

// HasVector reports whether the note's line holds an embedding.
func (n *Note) HasVector() bool { return len(n.vector) > len("[]") }

// Vector returns the note's inline embedding, or nil, and the model that made it.
// The model is empty on a line written by ailog, which used the one in its settings.
func (n *Note) Vector() (vector []float32, model string) {
	if !n.HasVector() || json.Unmarshal([]byte(n.vector), &vector) != nil {
		return nil, ""
	}
	return vector, n.model
}

// members returns the text of each key and value of a note's line, less its embedding.
func members(line string) []string {
	var kept []string
	gjson.Parse(line).ForEach(func(key, value gjson.Result) bool {
		if key.Str != vectorKey && key.Str != modelKey {
			kept = append(kept, key.Raw+": "+value.Raw)
		}
		return true
	})
	return kept
}

func object(members []string) string { return "{" + strings.Join(members, ", ") + "}" }

// MadeBy reports whether the note's line holds an embedding that names this
// model, and has this length unless that is 0.
func (n *Note) MadeBy(model string, length int) bool {
	return n.HasVector() && n.model == model && (length == 0 || strings.Count(n.vector, ",")+1 == length)
}

// SetVectors stores a model's vectors on the lines of the notes with these ids.
// Every other line keeps its bytes.
func SetVectors(files safefile.Dir, model string, byID map[string][]float32) error {
	name, err := json.Marshal(model)
	if err != nil {
		return err
	}
	return files.Update(File, MaxSize, func(old []byte) ([]byte, error) {
		content, err := text.Decode(old)
		if err != nil {
			return nil, err
		}
		out := make([]byte, 0, len(content))
		for line := range strings.Lines(content) {
			bare := trim(line)
			if vector := byID[idOf(bare)]; len(vector) > 0 {
				numbers, err := json.Marshal(vector)
				if err != nil {
					return nil, err
				}
				whole := append(members(bare), `"`+vectorKey+`": `+string(numbers), `"`+modelKey+`": `+string(name))
				line = strings.Replace(line, bare, object(whole), 1)
			}
			out = append(out, line...)
		}
		return out, nil
	})
}

// idOf returns the id of the note on a trimmed line, or nothing.
func idOf(line string) string {
	note, _ := parseLine(line)
	return note.ID
}
