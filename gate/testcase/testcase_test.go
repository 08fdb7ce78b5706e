package testcase

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// describe writes each test as name:start-end, with ! after a skipped one.
func describe(tests []Test) string {
	var out []string
	for _, t := range tests {
		out = append(out, fmt.Sprintf("%s:%d-%d%s", t.Name, t.Start, t.End, strings.Repeat("!", min(t.Skips, 1))))
	}
	return strings.Join(out, " | ")
}

var samples = []struct{ path, source, want string }{
	{"a_test.go", "package a\n\nfunc TestA(t *testing.T) {\n\ts := `\nfunc TestInString(t *testing.T) {\n`\n}\n\n" +
		"func Testify() {}\n// func TestOld(t *testing.T) {}\nfunc (s *Suite) TestB() {\n\ts.T().Skip(\"later\")\n}\n" +
		"func TestC(t *testing.T) {\n\treturn\n\tcheck(t)\n}\nfunc TestD(t *testing.T) {\n\tlog(\"t.Skip(\")\n\tif ok {\n\t\treturn\n\t}\n}\n",
		"TestA:3-7 | TestB:11-13! | TestC:14-17! | TestD:18-23"},
	{"a_test.go", "//go:build ignore\n\npackage a\nfunc TestA(t *testing.T) {}\n", "TestA:4-4!"},
	{"a.go", "func TestA(t *testing.T) {}\n", ""},
	{"tests/test_a.py", "\ufeffimport x\r\n\r\n@pytest.mark.parametrize(\r\n    'n', [1],\r\n)\r\ndef test_a(\r\n    n,\r\n):\r\n    '''It's\r\ndef test_no(): pass'''\r\n\r\n" +
		"class TestB:\r\n    @pytest.mark.xfail\r\n    async def test_b(self):\r\n        pass\r\n    def test_c(self):\r\n        pass\r\n" +
		"@unittest.skip('x')\r\nclass C(Base):\r\n    def test_d(self): pass\r\n",
		"test_a:3-10 | TestB::test_b:13-15! | TestB::test_c:16-17 | C::test_d:20-20!"},
	{"test_a.py", "pytestmark = pytest.mark.skip\ndef test_a():\n    pass\n", "test_a:2-3!"},
	{"a.test.ts", "describe('cart', () => {\n  it('can\\'t overflow', () => {\n    expect(/'\\/*/.test(s))\n  })\n  it.skip(\"b\", () => {})\n" +
		"  test.each([\n    ['x'],\n  ])('c %s', (v) => {\n  })\n  test(\n    `d`,\n    () => {},\n  )\n  test('e', { skip: true }, () => {})\n})\nxdescribe('old', () => {\n  it('f', () => {})\n})\n",
		"cart::can't overflow:2-4 | cart::b:5-5! | cart::c %s:6-9 | cart::d:10-13 | cart::e:14-14! | old::f:17-17!"},
	{"test/a.js", "it('a', () => {})\nit.only('b', () => {})\n", "a:1-1! | b:2-2"},
	{"src/lib.rs", "fn f<'a>(c: &'a str) { '\"'; }\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn a() {\n    }\n    #[tokio::test]\n    #[ignore]\n    async fn b() {}\n    fn helper() {}\n}\n",
		"tests::a:4-6 | tests::b:7-9!"},
	{"src/test/java/CartTest.java", "public class CartTest {\n  @Test\n  void a() {\n  }\n  @Disabled(\"x\")\n  @Test void b() {}\n  void helper() {}\n}\n", "CartTest::a:2-4 | CartTest::b:5-6!"},
	{"CartTest.kt", "class CartTest {\n  @Test\n  fun `adds up`() {\n  }\n}\n", "CartTest::adds up:2-4"},
	{"Shop.Tests/Cart.cs", "namespace Shop\n{\n  public class Cart\n  {\n    [Fact]\n    public void A()\n    {\n    }\n    [Fact(Skip = \"x\")]\n    public async Task B() { }\n  }\n}\n",
		"Cart::A:5-8 | Cart::B:9-10!"},
	{"spec/cart_spec.rb", "RSpec.describe Cart do\n  it 'adds' do\n    skip = 1\n  end\n  xit \"b\" do\n  end\n  context 'when empty' do\n    it 'c' do\n      pending\n    end\n  end\nend\n",
		"Cart::adds:2-4 | Cart::b:5-6! | Cart::when empty::c:8-10!"},
	{"test/cart_test.rb", "class CartTest < Minitest::Test\n  def test_a\n    skip 'x'\n  end\nend\n", "CartTest::test_a:2-4!"},
	{"tests/CartTest.php", "<?php\nfinal class CartTest extends TestCase\n{\n  public function testA(): void\n  {\n    $this->markTestSkipped();\n  }\n  /** @test */\n  public function adds() {}\n  #[Test]\n  public function b() {}\n  function helper() {}\n}\n",
		"CartTest::testA:4-7! | CartTest::adds:9-9 | CartTest::b:10-11"},
	{"testdata/script/a.txtar", "# skip\nexec a\n-- f --\nskip\n", ":1-4"},
	{"testdata/script/a.txt", "[windows] skip\nexec a\n", ":1-2!"},
}

func TestFind(t *testing.T) {
	for _, s := range samples {
		if got := describe(Find(s.path, s.source)); got != s.want {
			t.Errorf("%s:\n got %s\nwant %s", s.path, got, s.want)
		}
	}
}

const (
	rounds = "def test_rounds():\n    cart = Cart([0.335, 0.335, 0.335])\n    assert cart.total('EUR') == 1.01\n"
	empty  = "def test_empty():\n    cart = Cart([])\n    assert cart.total('EUR') == 0\n"
)

func TestFates(t *testing.T) {
	edit := func(old, now string) []File {
		return []File{{"test_a.py", "test_a.py", rounds + empty, strings.Replace(rounds, old, now, 1) + empty}}
	}
	for _, c := range []struct {
		name     string
		files    []File
		silenced bool
		lost     int
	}{
		{"deleted", edit(rounds, ""), true, 0},
		{"commented out", edit(rounds, "# "+strings.ReplaceAll(rounds, "\n ", "\n#  ")), true, 0},
		{"no longer collected", edit("def test_", "def _test_"), true, 0},
		{"skipped", edit("def", "@pytest.mark.skip\ndef"), true, 0},
		{"renamed and skipped", edit("def test_rounds", "@pytest.mark.skip\ndef test_sums"), true, 0},
		{"file renamed out of sight", []File{{"test_a.py", "old_a.py", rounds, rounds}}, true, 0},
		{"expected value", edit("1.01", "1.02"), false, 1},
		{"renamed", edit("test_rounds", "test_sums"), false, 0},
		{"new fixture", edit("rounds()", "rounds(db)"), false, 0},
		{"formatted", edit("total('EUR')", "total(\n        \"EUR\",\n    )"), false, 0},
		{"extended", edit("1.01\n", "1.01\n    assert cart.size == 3\n"), false, 0},
		{"moved", append(edit(rounds, ""), File{"test_b.py", "test_b.py", "", "class TestCart:\n " + strings.ReplaceAll(rounds, "\n ", "\n  ")}), false, 0},
	} {
		fates := Compare(c.files)
		if len(fates) != 1 || fates[0].Old.Name != "test_rounds" {
			t.Errorf("%s: %d fates", c.name, len(fates))
		} else if f := fates[0]; f.Silenced() != c.silenced || len(f.Lost(nil)) != c.lost {
			t.Errorf("%s: silenced %v, lost %v", c.name, f.Silenced(), f.Lost(nil))
		}
	}
}

func TestARewordedTestIsNotDeleted(t *testing.T) {
	const old = "def test_vary():\n    reply = client.get('/shop/cart', headers={'Accept': 'text/html'})\n    assert reply.status == 200 and reply.cached is False\n"
	now := strings.NewReplacer("vary", "varies", "reply", "response").Replace(old)
	if f := Compare([]File{{"test_a.py", "test_a.py", old, now}})[0]; f.Silenced() || len(f.Lost(nil)) != 2 {
		t.Errorf("silenced %v, lost %v", f.Silenced(), f.Lost(nil))
	}
}

func TestPrintFollowsItsTest(t *testing.T) {
	prints := Gave("test_a.py", empty, empty+rounds)
	if len(prints) != 1 || prints[0].Name != "test_rounds" {
		t.Fatalf("got %v", prints)
	}
	for source, want := range map[string]bool{
		rounds: true,
		strings.Replace(rounds, "test_rounds", "test_sums", 1):                       true,
		strings.Replace(rounds, "1.01", "1.02", 1):                                   true,
		strings.NewReplacer("test_rounds", "test_usd", "EUR", "USD").Replace(rounds): false,
		empty: false,
	} {
		f := Compare([]File{{OldPath: "test_b.py", Old: source}})[0]
		filed := slices.ContainsFunc(prints[0].Probes(), func(k uint64) bool { return slices.Contains(f.Probes(), k) })
		if got := filed && f.Is(prints[0]); got != want {
			t.Errorf("got %v for\n%s", got, source)
		}
	}
	if got := Gave("test_a.py", rounds, strings.Replace(rounds, "test_rounds", "test_sums", 1)); got != nil {
		t.Errorf("a rename gave %v", got)
	}
}

func FuzzFind(f *testing.F) {
	for _, s := range samples {
		f.Add(s.path, s.source)
	}
	f.Fuzz(func(t *testing.T, path, source string) {
		last := 0
		for _, test := range Find(path, source) {
			if test.Start <= last || test.End < test.Start {
				t.Fatalf("%+v overlaps line %d", test, last)
			}
			last = test.End
		}
		if got := Without(path, source); strings.Count(got, "\n") != strings.Count(source, "\n") {
			t.Fatalf("lines moved in %q", got)
		}
		if got := Gave(path, source, source); got != nil {
			t.Fatalf("no change gave %v", got)
		}
	})
}
