//go:build browser

package report

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// browser drives Chromium through chromedriver, by the WebDriver protocol.
type browser struct {
	t   *testing.T
	url string
}

func startBrowser(t *testing.T, flags ...string) *browser {
	driver := exec.Command("chromedriver", "--port=0")
	driver.Env = append(os.Environ(), "HOME="+t.TempDir())
	out, err := driver.StdoutPipe()
	if err == nil {
		err = driver.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = driver.Process.Kill(), driver.Wait() })
	b := &browser{t: t}
	for lines := bufio.NewScanner(out); b.url == "" && lines.Scan(); {
		if port := regexp.MustCompile(`successfully on port (\d+)`).FindStringSubmatch(lines.Text()); port != nil {
			b.url = "http://127.0.0.1:" + port[1]
		}
	}
	flags = append(flags, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND")
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox")
	}
	b.url += "/session/" + b.post("/session", `{"capabilities": {"alwaysMatch": {"goog:chromeOptions": {"args": `+quote(flags)+`},
		"goog:loggingPrefs": {"browser": "ALL", "performance": "ALL"}}}}`).Get("sessionId").String()
	t.Cleanup(func() { b.call(http.MethodDelete, "", "") })
	return b
}

func quote[T string | []string](value T) string {
	data, _ := json.Marshal(value)
	return string(data)
}

func (b *browser) post(path, body string) gjson.Result { return b.call(http.MethodPost, path, body) }

func (b *browser) call(method, path, body string) gjson.Result {
	b.t.Helper()
	request, err := http.NewRequest(method, b.url+path, strings.NewReader(body))
	if err != nil {
		b.t.Fatal(err)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		b.t.Fatal(err)
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		b.t.Fatalf("%s %s: %v %.500s", path, body, err, data)
	}
	return gjson.GetBytes(data, "value")
}

func (b *browser) open(r *Report) (url string) {
	var page bytes.Buffer
	file := filepath.Join(b.t.TempDir(), "report.html")
	if err := r.WriteHTML(&page); err != nil {
		b.t.Fatal(err)
	}
	if err := os.WriteFile(file, page.Bytes(), 0o666); err != nil {
		b.t.Fatal(err)
	}
	b.log("performance") // drops what the browser's own start page did
	b.post("/url", `{"url": `+quote("file://"+file)+`}`)
	return "file://" + file
}

func (b *browser) log(kind string) []gjson.Result {
	return b.post("/se/log", `{"type": `+quote(kind)+`}`).Array()
}

// find gives the path of the first element that a selector matches.
func (b *browser) find(selector string) string {
	return "/element/" + b.post("/element", `{"using": "css selector", "value": `+quote(selector)+`}`).Get("*").String()
}

func (b *browser) click(selector string) { b.post(b.find(selector)+"/click", "{}") }

func (b *browser) press(selector, keys string) {
	b.post(b.find(selector)+"/value", `{"text": `+quote(keys)+`}`)
}

// shows checks the text that a person sees in an element.
func (b *browser) shows(selector, want string) {
	b.t.Helper()
	if got := b.call(http.MethodGet, b.find(selector)+"/text", "").String(); !strings.Contains(got, want) {
		b.t.Errorf("%s shows %.300q, not %q", selector, got, want)
	}
}

const enter = "\ue007"

func TestBrowser(t *testing.T) {
	b := startBrowser(t, "--window-size=1100,900")
	url := b.open(sample(""))
	b.shows("#shown", "154 of 154 match; the first 100")
	b.click("#more")
	b.shows("#table tbody tr:last-child", "fix crash 149")

	b.press("th[data-column=title] button", enter+enter)
	b.shows("#table tbody tr", "total is off")
	b.press("select[data-column=status]", "OPEN")
	b.shows("#shown", "2 of 154")
	b.press("#query", "IMG src")
	b.shows("#shown", "1 of 154")
	b.shows("#table tbody tr", hostile)

	b.press("#spots > .tree > details:nth-child(3) > summary", enter)
	b.press("details[open] details summary", enter)
	b.shows("details[open] details[open]", "tax is doubled")
	b.click("#spots .map a rect")
	b.click("[data-find='lib0/part.c']")
	b.shows("#shown", "75 of 154")

	b.post("/goog/cdp/execute", `{"cmd": "Emulation.setDeviceMetricsOverride", "params": {"width": 360, "height": 700, "deviceScaleFactor": 1, "mobile": true}}`)
	if width := b.post("/execute/sync", `{"script": "return document.documentElement.scrollWidth", "args": []}`).Int(); width > 360 {
		t.Errorf("on a phone the page is %d pixels wide", width)
	}
	for _, line := range b.log("browser") {
		t.Errorf("console: %s", line)
	}
	var requests []string
	for _, line := range b.log("performance") {
		event := gjson.Get(line.Get("message").String(), "message")
		if to := event.Get("params.request.url").String(); event.Get("method").String() == "Network.requestWillBeSent" && !strings.HasPrefix(to, "data:") {
			requests = append(requests, to)
		}
	}
	if len(requests) != 1 || requests[0] != url {
		t.Errorf("requests: %q", requests)
	}
}

func TestBrowserWithoutScripts(t *testing.T) {
	b := startBrowser(t)
	b.post("/goog/cdp/execute", `{"cmd": "Emulation.setScriptExecutionDisabled", "params": {"value": true}}`)
	b.open(sample(""))
	b.shows("#shown", "154 rows")
	b.shows("#table tbody tr:last-child", "fix crash 149")
	b.shows("#undone", "without saying so")
}
