package buglog

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
)

// JSON reads a list of objects, which may stand under a key of the top object.
func JSON(src string) ([]Bug, error) {
	err := json.Unmarshal([]byte(src), new(json.RawMessage))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("line %d is not valid JSON: %w", 1+strings.Count(src[:syntax.Offset], "\n"), err)
	}
	list := gjson.Parse(src)
	if list.IsObject() {
		list = firstList(list)
	}
	if !list.IsArray() {
		return nil, errors.New("it holds no list of bugs")
	}
	var bugs []Bug
	for _, item := range list.Array() {
		var found pieces
		for key, value := range item.ForEach {
			part, _ := partOf(key.String())
			for _, text := range value.Array() {
				found.add(part, uncoloured(text.String()))
			}
		}
		bugs = append(bugs, Bug{ID: item.Get("id").String(), Text: found.join()})
	}
	return bugs, nil
}

// firstList prefers a list of objects to one that is empty or holds words.
func firstList(object gjson.Result) (list gjson.Result) {
	for _, value := range object.ForEach {
		if value.IsArray() && !list.Get("0").IsObject() {
			list = value
		}
	}
	return list
}
