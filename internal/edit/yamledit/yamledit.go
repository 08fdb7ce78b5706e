// Package yamledit puts a marked block under a key of a YAML file, and takes it
// out again. It edits the text, so comments and layout stay as they are.
package yamledit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/errlog-dev/errlog/internal/edit/block"
)

// ErrLayout is a file that is valid, but not in the plain block style that can
// take more lines.
var ErrLayout = errors.New("it uses inline collections, anchors or unusual line ends where errlog's lines would go")

// pair is a key and its value. The top of the file has no key.
type pair struct{ key, value *yaml.Node }

// walk returns the top of the file and each key of path that it has.
func walk(src string, path []string) ([]pair, error) {
	// YAML counts these as line ends too, which would put its line numbers out.
	if strings.ContainsAny(strings.ReplaceAll(src, "\r\n", ""), "\r\u0085\u2028\u2029") {
		return nil, ErrLayout
	}
	var doc yaml.Node
	if err := yaml.Unmarshal([]byte(src), &doc); err != nil {
		return nil, err
	}
	found := []pair{{value: &yaml.Node{Kind: yaml.MappingNode}}}
	if len(doc.Content) > 0 {
		found[0].value = doc.Content[0]
	}
	for _, name := range path {
		child, ok := member(found[len(found)-1].value, name)
		if !ok {
			break
		}
		found = append(found, child)
	}
	return found, nil
}

func member(node *yaml.Node, name string) (pair, bool) {
	for i := 0; node.Kind == yaml.MappingNode && i+1 < len(node.Content); i += 2 {
		if node.Content[i].Value == name {
			return pair{node.Content[i], node.Content[i+1]}, true
		}
	}
	return pair{}, false
}

func isBlank(n *yaml.Node) bool { return n.Tag == "!!null" && n.Value == "" }

// Insert makes body the first thing under path, adding the keys that are missing.
func Insert(src string, fence block.Fence, body string, path ...string) (string, error) {
	found, err := walk(src, path)
	if err != nil {
		return "", err
	}
	eol, last := block.LineEnd(src), found[len(found)-1]
	for _, p := range found {
		_, merges := member(p.value, "<<")
		if p.value.Anchor != "" || p.value.Kind == yaml.AliasNode || merges && p == last {
			return "", ErrLayout
		}
	}
	lines := slices.Collect(strings.Lines(src))
	at, indent := len(lines), 0
	if last.key != nil {
		at, indent = last.key.Line, last.value.Column-1
		if len(last.value.Content) == 0 {
			indent = last.key.Column + 1
			lines[at-1] = strings.NewReplacer(" []", "", " {}", "").Replace(lines[at-1])
		}
	}
	head := strings.Join(lines[:at], "")
	if head != "" && !strings.HasSuffix(head, "\n") {
		head += eol
	}
	for _, key := range path[len(found)-1:] {
		head += strings.Repeat(" ", indent) + key + ":" + eol
		indent += 2
	}
	marked, err := fence.Set("", body)
	if err != nil {
		return "", err
	}
	for line := range strings.SplitSeq(strings.TrimSuffix(marked, "\n"), "\n") {
		head += strings.Repeat(" ", indent) + line + eol
	}
	out := head + strings.Join(lines[at:], "")
	if after, err := walk(out, path); err != nil || len(after) <= len(path) || len(after[len(path)].value.Content) == 0 {
		return "", ErrLayout
	}
	return out, nil
}

// Remove takes the block out. If nothing else is under path, its last key gets
// the value empty; where that is "", the keys that hold nothing go instead.
func Remove(src string, fence block.Fence, empty string, path ...string) (string, error) {
	out, err := fence.Remove(src)
	if err != nil || out == src {
		return out, err
	}
	for ; len(path) > 0; path = path[:len(path)-1] {
		found, err := walk(out, path)
		if err != nil {
			return "", fmt.Errorf("without errlog's lines it is not valid: %w", err)
		}
		last := found[len(found)-1]
		if len(found) <= len(path) || !isBlank(last.value) {
			break
		}
		lines := slices.Collect(strings.Lines(out))
		line := &lines[last.key.Line-1]
		if empty != "" {
			*line = strings.Replace(*line, ":", ": "+empty, 1)
		} else {
			*line = ""
		}
		out = strings.Join(lines, "")
	}
	return out, nil
}
