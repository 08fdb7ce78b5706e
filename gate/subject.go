package gate

import (
	"cmp"
	"strings"
	"unicode"
)

// subject is a commit's first line, taken apart as "type(scope)!: description".
type subject struct {
	kind, scope string // in lower case; empty where the line has none
	description string // what follows them, less any ticket or emoji
}

// Type returns the type that the subject declares, in lower case, or "". It may
// follow a ticket, an emoji or a host's prefix, and a gitmoji alone stands for one.
func (m Message) Type() string { return parseSubject(m.Subject).kind }

// Description is the subject without a usual type such as fix, and without the number of its pull request.
func (m Message) Description() string {
	s := parseSubject(m.Subject)
	if s.kind != "fix" && !isUsualType(s.kind) {
		s.description = m.Subject // as in "http: fix a leak", where the first word says where
	} else if s.scope != "" {
		s.description = s.scope + ": " + s.description
	}
	return cmp.Or(strings.TrimSpace(trimPullNumber(s.description)), m.Subject)
}

func parseSubject(line string) subject {
	var implied string
	// A real subject has a prefix or two. The bound keeps a line of nothing else cheap.
	for range 8 {
		prefix, rest := cutPrefix(line)
		if prefix == "" {
			break
		}
		if implied == "" {
			implied = typeOfPrefix(prefix)
		}
		line = strings.TrimLeft(rest, " \t:：-|,/")
	}
	s, ok := cutType(line)
	if !ok || implied != "" && !isUsualType(s.kind) {
		return subject{kind: implied, description: line}
	}
	return s
}

// cutType splits a line that starts with its type.
func cutType(line string) (subject, bool) {
	n := strings.IndexAny(line, " \t(（!:：")
	if n <= 0 {
		return subject{}, false
	}
	s := subject{kind: strings.ToLower(line[:n])}
	rest := strings.TrimSpace(line[n:])
	for _, pair := range [][2]string{{"(", ")"}, {"（", "）"}} {
		if inside, ok := strings.CutPrefix(rest, pair[0]); ok {
			s.scope, rest, _ = strings.Cut(inside, pair[1])
		}
	}
	rest = strings.TrimPrefix(rest, "!")
	description, ok := strings.CutPrefix(rest, ":")
	if !ok {
		description, ok = strings.CutPrefix(rest, "：")
	}
	s.scope, s.description = strings.ToLower(s.scope), strings.TrimSpace(description)
	return s, ok
}

// cutPrefix takes one thing off the start of a line that may stand before its
// type: words in brackets, an emoji, a ticket, or what a host puts before a pull request's title.
func cutPrefix(line string) (prefix, rest string) {
	for _, pair := range [][2]string{{"[", "]"}, {"(", ")"}, {"【", "】"}, {":", ":"}} {
		if inside, ok := strings.CutPrefix(line, pair[0]); ok {
			if words, rest, closed := strings.Cut(inside, pair[1]); closed {
				return words, rest
			}
		}
	}
	for _, host := range []string{"Merged PR ", "Pull request #", "Draft:"} { // Azure DevOps, Bitbucket and GitLab
		if number, ok := strings.CutPrefix(line, host); ok {
			return host, strings.TrimLeft(number, digits)
		}
	}
	if n := strings.IndexAny(line, " :：,/"); n > 0 && isTicket(line[:n]) {
		return line[:n], line[n:]
	}
	rest = strings.TrimLeftFunc(line, isEmojiRune)
	return line[:len(line)-len(rest)], rest
}

const digits = "0123456789"

func isEmojiRune(r rune) bool {
	const joiner, asPicture = '\u200d', '\ufe0f'
	return r == joiner || r == asPicture || r > unicode.MaxLatin1 && unicode.In(r, unicode.So, unicode.Sk)
}

// isTicket knows #12, AB-12 and AB#12.
func isTicket(word string) bool {
	head := strings.TrimRight(word, digits)
	project := strings.TrimRight(head, "-#")
	named := len(project) == len(head)-1 && len(project) > 1 && strings.TrimFunc(project, isWordRune) == ""
	return head != word && (head == "#" || named)
}

// gitmoji gives each type's pictures, and the names by which people type them.
var gitmoji = [][2]string{
	{"fix", "🐛 bug 🚑 ambulance 🩹 adhesive_bandage 🔒 lock"},
	{"feat", "✨ sparkles 🎉 tada 💥 boom 🌐 globe_with_meridians 🚸 children_crossing ♿ wheelchair 🚩 triangular_flag_on_post 👔 necktie 🔊 loud_sound " +
		"🛂 passport_control 🗃 card_file_box 📈 chart_with_upwards_trend 🔍 mag 📱 iphone 💫 dizzy 🦺 safety_vest 🩺 stethoscope 🧵 thread ✈ airplane 🥚 egg 💸 money_with_wings"},
	{"refactor", "♻ recycle 🔥 fire 🚚 truck ⚰ coffin 🗑 wastebasket 🏗 building_construction 🏷 label"},
	{"perf", "⚡ zap"},
	{"test", "✅ white_check_mark 🧪 test_tube 🤡 clown_face 📸 camera_flash"},
	{"docs", "📝 memo ✏ pencil2 💡 bulb 📄 page_facing_up 💬 speech_balloon 👥 busts_in_silhouette"},
	{"style", "🎨 art 💄 lipstick 🚨 rotating_light"},
	{"build", "⬆ arrow_up ⬇ arrow_down ➕ heavy_plus_sign ➖ heavy_minus_sign 📌 pushpin 📦 package 🔨 hammer"},
	{"ci", "👷 construction_worker 💚 green_heart"},
	{"chore", "🔧 wrench 🙈 see_no_evil 🍱 bento 🚧 construction 🔇 mute 🌱 seedling 🧱 bricks 🧑\u200d💻 technologist ⚗ alembic 🧐 monocle_face 🔐 closed_lock_with_key 👽 alien"},
	{"release", "🔖 bookmark 🚀 rocket"},
	{"revert", "⏪ rewind"},
}

// typeOfPrefix returns the type that a gitmoji or a word in brackets stands for.
func typeOfPrefix(prefix string) string {
	name := strings.ToLower(strings.TrimSuffix(prefix, "\ufe0f"))
	if isUsualType(name) {
		return name
	}
	for _, row := range gitmoji {
		if among(name, row[1]) {
			return row[0]
		}
	}
	return ""
}

// Types as lists of words. A "fix" under a tooling type mends tests, docs or the build, and not the product.
const (
	fixTypes     = "fix fixes fixed bugfix hotfix bug"
	toolingTypes = "docs doc style ci test tests build deps bump release"
	otherTypes   = "feat feature refactor perf chore revert"
)

func isUsualType(kind string) bool {
	return among(kind, fixTypes) || among(kind, toolingTypes) || among(kind, otherTypes)
}

// among reports whether a list with spaces between its words holds this one.
func among(word, list string) bool {
	for listed := range strings.SplitSeq(list, " ") {
		if listed == word {
			return true
		}
	}
	return false
}

// IsRevert reports whether the message calls the commit a revert: in git's own
// form, as a host's button writes it, or by the type revert.
func (m Message) IsRevert() bool {
	s := parseSubject(m.Subject)
	// A squashed pull request may keep nothing but its title and number.
	numbered := trimPullNumber(m.Subject) != m.Subject || strings.HasPrefix(m.Subject, "Merged PR ") || strings.Contains(m.Subject, " (pull request #")
	squashed := numbered && (strings.HasPrefix(s.description, `Revert "`) || strings.HasPrefix(s.description, `Reapply "`))
	if s.kind == "revert" || squashed || m.Reverts() != "" {
		return true
	}
	for line := range strings.SplitSeq(m.Body, "\n") {
		target, ok := strings.CutPrefix(strings.TrimSpace(line), "Reverts ")
		if _, number, _ := strings.Cut(target, "#"); ok && isTicket("#"+number) && !strings.Contains(target, " ") {
			return true
		}
		if strings.HasPrefix(line, "This reverts merge request !") || strings.HasPrefix(line, "This reverts pull request #") {
			return true
		}
	}
	return false
}

// Issue returns the issue or ticket that a fix is for, as "#12" or "AB-12". One
// that the message says it closes is preferred to a number in the subject.
func (m Message) Issue() string {
	closing := false
	for word := range strings.FieldsSeq(m.Subject + "\n" + m.Body[:min(len(m.Body), maxRead)]) {
		if issue := issueIn(word); closing && issue != "" {
			return issue
		}
		closing = among(strings.ToLower(strings.Trim(word, "(:")), "fix fixes fixed close closes closed resolve resolves resolved issue bug")
	}
	for i, word := range strings.Fields(m.Subject) {
		// Further on, a word such as UTF-8 or SHA-256 is likelier than a ticket.
		if issue := issueIn(word); strings.HasPrefix(issue, "#") || issue != "" && (i == 0 || strings.ContainsAny(word, "[(")) {
			return issue
		}
	}
	return ""
}

func issueIn(word string) string {
	word = strings.Trim(word, "()[].,:;")
	if _, number, ok := strings.Cut(word, "/issues/"); ok {
		word = "#" + number
	}
	if isTicket(word) && word == strings.ToUpper(word) {
		return word
	}
	return ""
}
