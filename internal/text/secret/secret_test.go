package secret

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// madeUp returns n seeded random bytes of a class, so that no file holds a key.
func madeUp(c class, n int, seed uint64) string {
	rng := rand.New(rand.NewPCG(seed, uint64(n)))
	var out []byte
	for len(out) < n {
		if b := byte(rng.IntN(128)); c.has(b) && b != '.' && b != '=' {
			out = append(out, b)
		}
	}
	return string(out)
}

func TestVendorTokens(t *testing.T) {
	for _, v := range vendors {
		token := v.prefix + madeUp(v.body&alnum, 16, 1) + madeUp(v.body, v.least-16, 1)
		if v.rule == signedBody {
			token += ".eyJ" + madeUp(word, 40, 2) + "." + madeUp(word, 43, 3)
		}
		for _, around := range []string{"@", "it was @.", `{"a":"x\n@"}`, "KEY=@\r\n", "u?k%3D@&a=b", "密钥@。", "cache/old-@ ", "\x1b[1;32m@\x1b[0m"} {
			text := strings.Replace(around, "@", token, 1)
			found := Find(text)
			if len(found) != 1 || found[0].Kind != v.kind || text[found[0].Start:found[0].End] != token {
				t.Errorf("Find(%q) = %v, want one %s", text, found, v.kind)
			}
		}
	}
}

func TestForms(t *testing.T) {
	pass, long, hex := "hun"+"ter2", madeUp(alnum, 40, 4), strings.Repeat("9f3a"+"07c1", 4)
	block := "-----BEGIN RSA PRIVATE" + " KEY-----\n  " + madeUp(base64, 64, 5) + "\n  AB==\n-----END RSA PRIVATE" + " KEY-----"
	for _, c := range []struct{ form, secret, kind string }{
		{"DB_PASSWORD=§ make", pass, "password"},
		{"export PGPASSWORD='§'", "correcthorse" + "battery", "password"},
		{"DB_PASSWORD=§", "sword" + "fish", "password"},
		{"ADMIN_PASSWORD_PROD=§", "4815" + "1623", "password"},
		{"DB_PW=§", "contraseña" + "99", "password"},
		{"Server=db;Password=§;", "Sword" + "fish", "password"},
		{"jdbc:mysql://db/x?password=§&ssl=1", "sword" + "fish", "password"},
		{"**Password:** §", pass, "password"},
		{`password: str = "§"`, pass, "password"},
		{"- name: DB_PASSWORD\n  value: §", pass, "password"},
		{"app:§@tcp(db:3306)/x", pass, "password in a URL"},
		{"Incorrect API key provided: §", hex, "key or token"},
		{"my api key is §.", hex, "key or token"},
		{`os.Setenv("API_KEY", "§")`, hex, "key or token"},
		{"API_KEY_2=§ make", madeUp(alnum, 3000, 8), "key or token"},
		{"SECRET_KEY='§'", madeUp(lower|digit, 25, 9) + "#(*" + madeUp(lower|digit, 22, 9), "key or token"},
		{"§ has expired", "aB18" + "Q~" + madeUp(word, 34, 10), "Azure client secret"},
		{"POST hooks.slack.com/services/§ failed", "T01/B02/" + long[:24], "Slack webhook"},
		{"https://hooks.slack.com/triggers/§", "T01/123/" + hex, "Slack webhook"},
		{"https://canary.discord.com/api/webhooks/§", "123/" + long, "Discord webhook"},
		{"db:\n  password: §\n", "S3cr3t" + "!pw", "password"},
		{`{"password": "§", "a": 1}`, pass, "password"},
		{`"{\"password\":\"§\"}"`, pass, "password"},
		{`cfg["password"] = "§"`, pass, "password"},
		{`password := "§"`, pass, "password"},
		{`'password' => '§',`, pass, "password"},
		{"psql --password § -h db", pass, "password"},
		{"psql --password=§", pass, "password"},
		{"Server=db;Pwd=§;Uid=sa", pass, "password"},
		{"<password>§</password>", pass, "password"},
		{"curl -u bob:§ localhost", pass, "password"},
		{"postgres://app:§@db:5432/x", "sword" + "fish", "password in a URL"},
		{"redis://:§@db", "p@ss" + "w0rd", "password in a URL"},
		{"aws_secret_access_key = §", long + "/+a", "key or token"},
		{"X-Api-Key: §", hex, "key or token"},
		{"GET /a?access_token=§&b=1", long, "key or token"},
		{"token: §", long, "key or token"},
		{"AccountKey=§;", long + "==", "key or token"},
		{"//r/:_authToken=§", hex, "key or token"},
		{"-H 'Authorization: Bearer §'", long, "authorization header"},
		{`"authorization": "token §"`, hex, "authorization header"},
		{"Authorization: Basic §", "Ym9iOm" + "h1bnRlcjI=", "authorization header"},
		{"Cookie: theme=dark; sessionid=§", hex, "session cookie"},
		{"https://hooks.slack.com/services/§", "T01/B02/" + long, "Slack webhook"},
		{"/bot§/getMe", "123456789:AA" + madeUp(word, 33, 6), "Telegram bot token"},
		{"read § and failed", block, "private key"},
		{`"§\n"`, strings.ReplaceAll(block, "\n", `\n`), "private key"},
		{"§ was cut off", block[:90], "private key"},
	} {
		text := strings.Replace(c.form, "§", c.secret, 1)
		found := Find(text)
		if len(found) != 1 || found[0].Kind != c.kind || text[found[0].Start:found[0].End] != c.secret {
			t.Errorf("Find(%q) = %v, want one %s", text, found, c.kind)
		}
		if got, want := Redact(text), strings.Replace(c.form, "§", Mask, 1); got != want {
			t.Errorf("Redact(%q) = %q, want %q", text, got, want)
		}
		if err := Check("CAUSE", text); err == nil || strings.Contains(err.Error(), c.secret) || !strings.Contains(err.Error(), c.kind) {
			t.Errorf("Check(%q) = %v", text, err)
		}
	}
}

func TestOnlyRedactTakesDoubtfulValues(t *testing.T) {
	for form, doubtful := range map[string]string{
		"DB_PASSWORD=§ make":              "postgres",
		"password: §\nuser: a":            "swordfish",
		`{"password": "§"}`:               "open sesame",
		"host=db password=§ port=1":       "swordfish",
		"ALTER USER a PASSWORD '§';":      "swordfish",
		"CREATE USER a IDENTIFIED BY '§'": "swordfish",
		"define('DB_PASSWORD', '§');":     "swordfish",
		"redis-cli -a § ping":             "swordfish",
		"密码：§":                            "swordfish",
		"postgres://app:§@db/x":           "sword/fish",
		"RABBIT_PASS=§":                   madeUp(alnum, 14, 7),
		"GET /maps?key=§":                 strings.Repeat("9f3a", 8),
		"use token § there":               strings.Repeat("9f3a", 10),
		"paste § there":                   madeUp(alnum, 15, 7) + "/" + madeUp(alnum, 14, 7) + "+" + madeUp(alnum, 9, 7),
		"API_KEY=§":                       "abc",
		"amqp://guest:§@mq":               "guest",
		"mysql -uroot -p§ shop":           "swordfish",
		"the password is § now":           "hun" + "ter2",
		"try § as the key":                madeUp(alnum, 40, 7),
		"https://§@host/a/b.git":          strings.Repeat("9f3a", 10),
	} {
		text := strings.Replace(form, "§", doubtful, 1)
		if found := Find(text); len(found) > 0 {
			t.Errorf("Find(%q) = %v", text, found)
		}
		if got, want := Redact(text), strings.Replace(form, "§", Mask, 1); got != want {
			t.Errorf("Redact(%q) = %q, want %q", text, got, want)
		}
	}
}

var harmless = []string{
	`password=os.environ["DB_PASSWORD"]`, "password = get_password()", "password: cfg.db2.password", "token: expired",
	"API_KEY=<your key>", "API_KEY=$API_KEY", "PASSWORD=${DB_PASS}", "password: '{{ vault_pw }}'", "password=********",
	"DB_PASSWORD=[REDACTED]", "DB_PASSWORD= make test2", "password: must be 8 characters", "password: str", "PWD=/home/a1b2",
	"sk-learn", "pip install sk-learn-contrib-imbalanced-learn-0-12-extras", "task-0123456789abcdef0123456789abcdef",
	"commit 3f786850e387550fdab836ed7e6dc881de23001b", "550e8400-e29b-41d4-a716-446655440000", "max_tokens=4096",
	"cache_key=3f786850e387550fdab836ed7e6dc881de23001b", "next_page_token=CiAKGjBpNDd2Nmp2", "bypass=rule1234",
	"postgres://app:${PW}@db/x", "ssh://git@host:22/a", "http://localhost:8080/@me", "docker run -u 1000:1000 img",
	"Authorization: Bearer <token>", "Authorization: Bearer $TOKEN", "Authorization: Basic authentication failed",
	"expected -----BEGIN PRIVATE KEY----- on the first line", "ghp_" + strings.Repeat("x", 36), "sk-ant-api03-your-key-goes-right-here",
	"SELECT $10 FROM t", "1000 per month", "Token::Identifier2", "npm_config_registry_url_for_the_mirror_host",
	"TestHTTP2ServerRejectsOversizedHeaderFrames404", "--password-file secrets/db1.txt", "--password --verbose2",
	"password=<redacted>", "DB_PASSWORD=$db_pass2", "DB_PASSWORD=$env:DB_PASS", "password: !vault |",
	"http://localhost:3000?email=a@example.com", "https://unpkg.com:443/react@18", "PARTITION_KEY=tenant42Region7Eu",
	"https://hooks.slack.com/services/T00000000/B00000000/" + strings.Repeat("X", 24), "hooks.slack.com/services/YOUR/WEBHOOK/URL",
	"the API key was rotated in 3f786850e387550fdab836ed7e6dc881de23001b", "/tmp/Build2/3f786850e387550fdab836ed7e6dc881de23001b/out",
}

func TestHarmlessText(t *testing.T) {
	for _, text := range harmless {
		if got := Redact(text); got != text {
			t.Errorf("Redact(%q) = %q", text, got)
		}
	}
	for _, text := range append([]string{
		"token: 550e8400-e29b-41d4-a716-446655440000", "password: argon2id is slow", "password: 72-byte limit",
		"postgres://user:password@host", "API_KEY=your-api-key-goes-here-1", "password=db_password2", `"password": "Invalid password 2"`,
		"PRIVATE_KEY=/etc/ssl/private/server1.pem", "PublicKeyToken=b77a5c561934e089",
		"PrivateKey: testP256PrivateKey", `CHALLENGE_PASSWORD: "challengePassword"`,
		"DB_PASSWORD=missing in CI", "POSTGRES_PASSWORD=postgres", "DB_PASSWORD=mysecretpassword", "DB_PASSWORD=REPLACE_ME",
		"REQUIRE_PASSWORD=enabled", "login(password=newPassword1)", `{"password": "required"}`, "wrong password: ERROR1045",
		"reset password: user@example.com gets no mail", "forgot_password: reset.py:42", "password: v1.2.3 broke it",
		"change password: issue#123 again", "TLS_SECRET=ingress-tls-7f9c6d5b4", "signing key: 871920D1991BC93C",
		"if password == confirm2 {", "SMTP_PASSWORD=changeit", "access key: AmazonS3ReadOnlyAccessPolicy2",
	}, harmless...) {
		if found := Find(text); len(found) > 0 {
			t.Errorf("Find(%q) = %v", text, found)
		}
	}
}

func FuzzFind(f *testing.F) {
	for _, text := range harmless {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		eager, end := scan(text, true), 0
		for _, m := range Find(text) {
			if m.Start < end || m.End <= m.Start || m.End > len(text) {
				t.Fatalf("bad match %v", m)
			}
			end = m.End
		}
		if changed := Redact(text) != text; changed != (len(eager) > 0) || end > 0 && !changed {
			t.Fatalf("Redact(%q) = %q", text, Redact(text))
		}
	})
}

func BenchmarkFind(b *testing.B) {
	text := strings.Repeat(`[2027-01-02] AREA: invoice total is off by a cent
  ERROR: TypeError in billing/invoice_totals.py:41, totals differ from the ledger on three-line invoices
  CAUSE: each line is rounded before the sum (places=2), so the errors add up
  FIX: round once, after summing
  STATUS: FIXED.

`, 10000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Find(text)
	}
}

// Each anchor of such text starts a value that runs on to the end.
func BenchmarkFindOverlapping(b *testing.B) {
	text := strings.Repeat("password=", 100000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Find(text)
	}
}
