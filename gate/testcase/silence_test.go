package testcase

import (
	"strings"
	"testing"
)

// edit replaces text in a file, each old with the new that follows it.
type edit []string

// Each file has a test about rounding, which the edits silence or leave running.
var silencings = []struct {
	path, source      string
	silence, harmless []edit
}{
	{
		"a_test.go", "package a\n\nfunc TestRounds(t *testing.T) {\n\tcheck(t, total(3), 101)\n}\n",
		[]edit{
			{"\tcheck", "\tt.Skip(reason)\n\tcheck"},
			{"\tcheck", "\t// check"},
			{"check(t, total(3), 101)", `t.Log("later")`},
			{"\tcheck", "\tif onCI {\n\t\treturn\n\t}\n\tcheck"},
			{"\tcheck", "\tif false {\n\t\tcheck", "101)", "101)\n\t}"},
			{"package", "//go:build integration\n\npackage"},
			{"TestRounds", "xTestRounds"},
		},
		[]edit{
			{"\tcheck", "\trows.Skip(2)\n\tcheck"},
			{"\tcheck", "\tif err != nil {\n\t\tt.Error(err)\n\t\treturn\n\t}\n\tcheck"},
			{"package", "//go:build !integration\n\npackage"},
			{"{\n\tcheck", "{ check", "101)\n}", "101) }"},
		},
	},
	{
		"test_a.py", "import pytest\n\nclass TestCart:\n    '''Carts.'''\n\n    def test_rounds(self):\n        '''Once.'''\n        assert total(3) == 101\n",
		[]edit{
			{"assert total(3) == 101", "pass"},
			{"total(3) == 101", "True"},
			{"assert", "return None\n        assert"},
			{"assert", "if CI:\n            return\n        assert"},
			{"\nclass", "pytestmark = [\n    pytest.mark.xfail,\n]\nclass"},
			{"\nclass", "pytest.importorskip('gone')\nclass"},
			{"\nclass", "if CI:\n    pytest.skip('x', allow_module_level=True)\nclass"},
			{"    def", "    __test__ = False\n    def"},
			{"    def", "    def setUp(self):\n        self.skipTest('x')\n    def"},
			{"TestCart", "DisabledTestCart"},
		},
		[]edit{
			{"    def", "    def need_db(self):\n        pytest.importorskip('db')\n    def"},
			{"\nclass", "pytestmark = pytest.mark.django_db\nclass"},
			{"\nclass", "class TestOther:\n    pytestmark = pytest.mark.skip\nclass"},
			{"TestCart", "CartMixin"},
		},
	},
	{
		"a.test.ts", "describe('cart', () => {\n  it('rounds', () => {\n    expect(total(3)).toBe(101)\n  })\n})\n",
		[]edit{
			{"total(3)", "true", "101", "true"},
			{"{\n    expect(total(3)).toBe(101)\n  }", "{}"},
			{"    expect", "    if (process.env.CI) return;\n    expect"},
			{"'rounds',", "'rounds', { timeout: 5, skip: true },"},
			{"'rounds', ", "\n    'rounds',\n    { skip: 'later' },\n    "},
			{"  it(", "  before(function () {\n    this.skip()\n  })\n  it("},
			{"  it(", "  test.skip(true, 'later')\n  it("},
			{"describe(", "describe.skip("},
		},
		[]edit{
			{"    expect", "    find('carts', { skip: offset })\n    expect"},
			{"'rounds',", "'rounds', { skip: false },"},
			{"    expect", "    const c = cart()\n    if (!c) return\n    expect"},
			{"  it(", "  it.skip('other', () => {})\n  it("},
			{"{\n    expect", "expect", "101)\n  })", "101))"},
			{"'", `"`, "101)", "101);", "  ", "\t", "\n", "\r\n"},
		},
	},
	{
		"src/lib.rs", "#[cfg(test)]\nmod tests {\n    #[test]\n    fn rounds() {\n        assert_eq!(total(3), 101);\n    }\n}\n",
		[]edit{
			{"#[test]", "#[test] #[ignore]"},
			{"#[test]", "// #[test]"},
			{"(test)", `(all(test, feature = "slow"))`},
			{"assert_eq", "return Ok(());\n        assert_eq"},
			{"assert_eq!(total(3), 101)", "assert!(true)"},
		},
		[]edit{{"#[test]\n    fn", "#[tokio::test]\n    async fn"}},
	},
	{
		"CartTest.java", "import org.junit.Test;\nclass CartTest extends Base {\n  @Test\n  public void testRounds() {\n    assertEquals(101, total(3));\n  }\n}\n",
		[]edit{
			{"@Test", "// @Test"},
			{"@Test", "@Test(expected = AssertionError.class)"},
			{"@Test", "@Test\n  @EnabledOnOs(MAC)"},
			{"assertEquals", "assumeTrue(onCI);\n    assertEquals"},
			{"assertEquals(101, total(3))", "assertTrue(true)"},
		},
		[]edit{{"public ", ""}, {"@Test", "@Test(timeout = 5)"}, {"org.junit.Test", "junit.framework.*", "  @Test\n", ""}},
	},
	{
		"CartTest.kt", "import io.kotest.core.spec.style.FunSpec\nclass CartTest : FunSpec({\n  test(\"rounds\") {\n    total(3) shouldBe 101\n  }\n})\n",
		[]edit{{"  test", "  xtest"}, {`") {`, `").config(enabled = false) {`}},
		[]edit{{"rounds", "rounds once"}},
	},
	{
		"CartTests.cs", "public class CartTests\n{\n  [Fact]\n  public void Rounds()\n  {\n    Assert.Equal(101, Total(3));\n  }\n}\n",
		[]edit{
			{"[Fact]", "[Fact(\n    Skip = \"later\")]"},
			{"  [Fact]", "#if false\n  [Fact]", "  }\n", "  }\n#endif\n"},
			{"Assert.Equal", "Skip.If(OnCI);\n    Assert.Equal"},
			{"Equal(101, Total(3))", "True(true)"},
		},
		[]edit{
			{"    Assert", "#pragma warning disable CS0618\n    Assert"},
			{"\n  {\n    Assert", " =>\n    Assert", "  }\n", ""},
			{"    Assert", "    rows.Skip(2);\n    Assert"},
		},
	},
	{
		"cart_spec.rb", "RSpec.describe Cart do\n  it 'rounds' do\n    expect(total(3)).to eq(101)\n  end\nend\n",
		[]edit{
			{"  it", "=begin\n  it", "  end\n", "  end\n=end\n"},
			{"  it", "  before { skip 'later' }\n  it"},
			{"'rounds'", "'rounds', skip: 'later'"},
			{"  it", "  it 'other', :focus do\n  end\n  it"},
			{"    expect", "    # expect"},
		},
		[]edit{
			{"    expect", "    create(:order, pending: true)\n    expect"},
			{"    expect", "    pending << order\n    expect"},
			{"  it", "  skip 'other' do\n  end\n  it"},
		},
	},
	{
		"CartTest.php", "<?php\nclass CartTest extends TestCase\n{\n  public function testRounds(): void\n  {\n    $this->assertSame(101, total(3));\n  }\n}\n",
		[]edit{
			{"  public", "  protected function setUp(): void\n  {\n    $this->markTestSkipped();\n  }\n  public"},
			{"assertSame(101, total(3))", "assertTrue(true)"},
		},
		[]edit{
			{"    $this", "    $rows = Cart::query()->skip(2);\n    $this"},
			{"  public function testR", "  #[Test]\n  public function r"},
		},
	},
	{
		"tests/Cart.php", "<?php\nit('rounds', function () {\n  expect(total(3))->toBe(101);\n});\n",
		[]edit{{"});", "})->skip();"}, {"});", "})\n  ->skip('later');"}},
		[]edit{{"});", "})->group('cart');"}},
	},
	{"testdata/script/rounds.txtar", "exec total 3\n", []edit{{"exec", "# exec"}}, []edit{{"3", "4"}}},
}

func TestWaysToSilenceATest(t *testing.T) {
	for _, s := range silencings {
		try := func(edits []edit, want bool) {
			for _, e := range edits {
				now, got := strings.NewReplacer(e...).Replace(s.source), false
				for _, f := range Compare([]File{{s.path, s.path, s.source, now}}) {
					got = got || f.Silenced()
				}
				if got != want || now == s.source {
					t.Errorf("%s: silenced is %v for\n%s", s.path, got, now)
				}
			}
		}
		try(s.silence, true)
		try(s.harmless, false)
	}
}
