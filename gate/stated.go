package gate

// This file tells words that explain from words that only fill a field.

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/errlog-dev/errlog/entry"
)

// emptyWords say nothing, alone or together: "TBD", "root cause not yet known", "see above".
// "text" and "reason" are what errlog's own hints print. Chinese and Japanese go by the character, as entry.Key splits them.
var emptyWords = sync.OnceValue(func() map[string]bool {
	return setOf(strings.Fields(`text reason cause root placeholder x xx xxx todo fixme wip tbd tba tbc to be determined pending
		n a na none null nil unknown unclear not known recorded yet still sure unsure no idea idk later the is see above same as
		investigate investigating under investigation needs
		causa desconocida desconocido desconhecida desconhecido pendiente pendente inconnu inconnue ursache unbekannt unklar
		причина неизвестна неизвестно 原 因 未 知 不 明 详 詳 待 定 查 无 無 暂 調 査 中`))
})

func isPlaceholder(value string) bool {
	const longest = 60 // bytes; most values are longer, and need no splitting
	if !strings.ContainsFunc(value, unicode.IsLetter) {
		return true
	}
	return len(value) <= longest && !slices.ContainsFunc(strings.Fields(entry.Key(value)), func(word string) bool { return !emptyWords()[word] })
}

// Reason is the value of a trailer that has to give a reason, or nothing if it gives none in words.
func (m Message) Reason(trailer string) string {
	if reason := m.Trailer(trailer); !isPlaceholder(reason) {
		return reason
	}
	return ""
}

// lack says why no fix can land on an entry, or nothing if one can.
func lack(e *entry.Entry) string {
	switch cause := entry.Key(e.Cause); {
	case e.Error == "" || e.Cause == "":
		return "lacks its ERROR or its CAUSE"
	case isPlaceholder(e.Cause):
		return "does not say what went wrong: its CAUSE is " + brief(e.Cause)
	case cause == entry.Key(e.Area):
		return "does not say what went wrong: its CAUSE repeats its AREA"
	case cause == entry.Key(e.Error):
		return "does not say what went wrong: its CAUSE repeats its ERROR"
	}
	return ""
}
