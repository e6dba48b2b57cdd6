// Generated projects whose real tools fail with too much output. `needs` is what a reader needs to mend each one: the
// failure's name, its place and its values. These are model-labelled.
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index + 1)).join("\n");

const VERBS = ["parses", "rejects", "keeps", "merges", "sorts", "retries", "caches", "prints", "drops"];
const NOUNS = ["an error", "a failed upload", "the header", "empty input", "a fatal signal", "each row", "the cart"];
const ADVERBS = ["at once", "in order", "when it is offline", "without a lock", "after a restart"];
/** Names of tests in ordinary words, some of which speak of errors. */
const title = (n) => `${VERBS[n % 9]} ${NOUNS[n % 7]} ${ADVERBS[n % 5]}`;

const CART = `exports.total = (items) => items.reduce((sum, item) => sum + item.price.amount, 0);\n`;

/** Eight files of passing tests. Five tests fail, each in its own way, in the second to the sixth file. */
function javascriptSuite(header, expect, extension = "js") {
  const failing = {
    2: `it("adds the tax", () => { ${expect.equal("1000 + 190", "1207")}; });`,
    3: `it("lists the buyer", () => { ${expect.deep('{ name: "Ada", roles: ["admin"] }', '{ name: "Ada", roles: ["owner"] }')}; });`,
    4: `it("sums the cart", () => { total([{}]); });`,
    5: `it("names the currency", () => { ${expect.equal('"euro"', '"dollar"')}; });`,
    6: `it("loads the rates", async () => { throw new RangeError("no rate for XTS"); });`,
  };
  const files = { "cart.cjs": CART };
  for (let file = 1; file <= 8; file++) {
    const passing = (from) => times(50, (n) => `it("${title(from + n)}", () => {});`);
    files[`part${file}.test.${extension}`] =
      `${header}\ndescribe("part ${file}", () => {\n${passing(0)}\n${failing[file] ?? ""}\n${passing(50)}\n});\n`;
  }
  return files;
}

const EXPECT = { equal: (a, b) => `expect(${a}).toBe(${b})`, deep: (a, b) => `expect(${a}).toEqual(${b})` };
const ASSERT = { equal: (a, b) => `assert.equal(${a}, ${b})`, deep: (a, b) => `assert.deepEqual(${a}, ${b})` };
const REQUIRES = `const { total } = require("./cart.cjs"); const assert = require("node:assert/strict");`;
const JEST = { "package.json": "{}", ...javascriptSuite(REQUIRES, EXPECT) };
const VITEST = javascriptSuite(
  `import { describe, expect, it } from "vitest"; import { total } from "./cart.cjs";`,
  EXPECT,
  "mjs",
);
const NODE_TEST = javascriptSuite(`${REQUIRES} const { describe, it } = require("node:test");`, ASSERT);
const JAVASCRIPT_NEEDS = [
  ...["adds the tax", "lists the buyer", "sums the cart", "names the currency", "loads the rates"],
  ...["1190", "1207", "admin", "owner", "reading 'amount'", "cart.cjs:1", "euro", "dollar", "no rate for XTS"],
  ...[2, 3, 5, 6].map((file) => new RegExp(`part${file}\\.test\\.m?js:53`)),
];

const PYTEST_PASSING = (from) => times(300, (n) => `def test_error_case_${from + n}():\n    pass`);
const PYTEST_REAL = `def test_discount():\n    price = {"net": 90, "tax": 17}\n    assert price == {"net": 80, "tax": 17}`;
const PYTEST_FIXTURE = (from) => times(60, (n) => `def test_query_${from + n}(database):\n    pass`);
const CONFTEST = `import pytest\n\n@pytest.fixture\ndef database():\n    raise ConnectionError("the database is down")\n`;

const RUST_PASSING = (name, count) =>
  `mod ${name} {\n${times(count, (n) => `#[test] fn handles_case_number_${n}() {}`)}\n}`;
const CARGO = `[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n`;

const JUNIT = "/usr/share/java/junit4.jar:/usr/share/java/hamcrest.jar:.";

export const RUNS = [
  { name: "Jest, verbose", command: "jest --verbose -i", files: JEST, needs: JAVASCRIPT_NEEDS },
  {
    name: "Jest, verbose, as for a person",
    command: "env -u AI_AGENT jest --verbose -i",
    files: JEST,
    needs: JAVASCRIPT_NEEDS,
  },
  {
    name: "Jest, 120 failures of one hook and a real one",
    command: "jest -i",
    files: {
      "package.json": "{}",
      "a.test.js": [0, 60]
        .map(
          (from) => `describe("store", () => { beforeEach(() => { throw new Error("the store is closed"); });
${times(60, (n) => `it("${title(from + n)}", () => {});`)}\n});`,
        )
        .join(`\nit("adds the tax", () => { expect(1190).toBe(1207); });\n`),
    },
    needs: ["the store is closed", "adds the tax", "Expected: 1207", "Received: 1190", "a.test.js:63"],
  },
  {
    name: "Vitest, verbose",
    command: "vitest run --reporter=verbose --no-isolate --maxWorkers=1",
    files: VITEST,
    needs: JAVASCRIPT_NEEDS,
  },
  { name: "Mocha", command: "mocha *.test.js", files: javascriptSuite(REQUIRES, ASSERT), needs: JAVASCRIPT_NEEDS },
  { name: "node --test", command: "node --test --test-reporter=spec", files: NODE_TEST, needs: JAVASCRIPT_NEEDS },
  {
    name: "node --test, as TAP",
    command: "node --test --test-reporter=tap",
    files: NODE_TEST,
    needs: JAVASCRIPT_NEEDS,
  },
  {
    name: "tsc, two odd errors among 600",
    command: "tsc --noEmit --strict --lib es5 *.ts",
    files: {
      "a.ts": times(300, (n) => `export function first${n}(value${n}) { return 1; }`),
      "b.ts": `export const user: { id: { n: number } } = (() => ({ id: { n: "7" } }))();\nimport "./c"; import { x } from "./gone";`,
      "c.ts": times(300, (n) => `export function last${n}(value${n}) { return 1; }`),
    },
    needs: [
      "a.ts(1,",
      "implicitly has an 'any' type",
      "b.ts(1,",
      "Type 'string' is not assignable to type 'number'",
      "'./gone'",
    ],
  },
  {
    name: "ESLint, 2 errors among 1,300 warnings",
    command: "eslint .",
    files: {
      "eslint.config.mjs": `export default [{ rules: { "no-unused-vars": "warn", "no-undef": "error", eqeqeq: "error" } }];`,
      ...Object.fromEntries(
        Array.from({ length: 13 }, (_, file) => [
          `module${String(file).padStart(2, "0")}.js`,
          times(
            100,
            (n) => `const error${n} = 1;${(n === 70 && { 4: " missing();", 8: " if (1 == 2) {}" }[file]) || ""}`,
          ),
        ]),
      ),
    },
    needs: ["module04.js", "'missing' is not defined", "module08.js", "Expected '==='", "2 errors, 1300 warnings"],
  },
  {
    name: "pytest, 120 errors of one fixture and a real failure",
    command: "python3 -m pytest",
    files: { "conftest.py": CONFTEST, "test_shop.py": [PYTEST_FIXTURE(0), PYTEST_REAL, PYTEST_FIXTURE(60)].join("\n") },
    needs: ["the database is down", "conftest.py:5", "test_discount", "{'net': 90} != {'net': 80}", "test_shop.py:123"],
  },
  {
    name: "pytest, verbose",
    command: "python3 -m pytest -v",
    files: {
      "shop.py": `def rate(code):\n    return {"EUR": 1}[code]\n`,
      "test_shop.py": [
        "import shop",
        PYTEST_PASSING(0),
        PYTEST_REAL,
        `def test_rate():\n    shop.rate("XTS")`,
        PYTEST_PASSING(300),
      ].join("\n"),
    },
    needs: ["test_discount", "{'net': 90} != {'net': 80}", "test_shop.py:604", "KeyError: 'XTS'", "shop.py:2"],
  },
  {
    name: "a Python traceback in a log",
    command: "python3 job.py 2>&1; status=$?; seq -f 'cleaning up item %.0f' 3000; (exit $status)",
    files: {
      "job.py": `import json\ndef load(text):\n    return json.loads(text)\nfor n in range(3000):\n    print("loaded record", n)\nload("{")\n`,
    },
    needs: ['job.py", line 3', "json.loads(text)", "JSONDecodeError: Expecting property name"],
  },
  {
    name: "gcc, two errors among warnings",
    command: "gcc -Wall -fsyntax-only a.c b.c c.c",
    files: {
      "a.c": times(150, (n) => `void first${n}(void) { int error; }`),
      "b.c": `struct cart { int total; };\nint sum(struct cart *c) { return c->totl; }\nint twice(int n) { return n * 2 }\n`,
      "c.c": times(150, (n) => `void last${n}(void) { int failed; }`),
    },
    needs: ["b.c:2:", "no member named", "c->totl", "b.c:3:", /expected .;. before/],
  },
  {
    name: "make, an undefined reference",
    command: "make -k 2>&1",
    files: {
      Makefile: `all: before app after\nbefore after:\n\t@seq -f 'cc -Werror -c src/$@/error_%.0f.c' 900\napp: app.c\n\tcc app.c -o app\n`,
      "app.c": "int checkout(void);\nint main(void) { return checkout(); }\n",
    },
    needs: ["undefined reference to `checkout'", "app.c:", "Makefile:5: app"],
  },
  {
    name: "g++, template errors",
    command: "g++ -fsyntax-only shop.cpp",
    files: {
      "shop.cpp": `#include <algorithm>\n#include <iostream>\n#include <map>\n#include <vector>\nstruct Item { int price; };
void show(Item item) { std::cout << item; }
void order(std::vector<Item> &items) { std::sort(items.begin(), items.end()); }
int count() { return missing_total; }
void read(Item item) { std::cin >> item; }\n`,
    },
    needs: [
      "shop.cpp:6:",
      /no match for .operator<</,
      "shop.cpp:7:",
      /no match for .operator<\W /,
      "missing_total",
      "shop.cpp:9:",
    ],
  },
  {
    name: "cargo test, a failure and then a second binary",
    command: "cargo test --offline --no-fail-fast 2>&1",
    files: {
      "Cargo.toml": CARGO,
      "src/lib.rs": `#[test] fn price_has_tax() { assert_eq!(1000 + 190, 1207, "the tax is wrong"); }
${RUST_PASSING("error", 8)}\n${RUST_PASSING("cart", 400)}\n`,
      "tests/api.rs": RUST_PASSING("api", 700),
    },
    needs: [
      "price_has_tax",
      "src/lib.rs:1",
      /left: .?1190/,
      /right: .?1207/,
      "the tax is wrong",
      "test result: FAILED",
    ],
  },
  {
    name: "cargo build, two errors among warnings",
    command: "cargo build --offline",
    files: {
      "Cargo.toml": CARGO,
      "src/lib.rs": [
        times(100, (n) => `pub fn first${n}() { let error = 1; }`),
        `pub fn moved(name: String) -> String {\n    let other = name;\n    drop(other);\n    name\n}`,
        `pub fn fixed() {\n    let total = 1;\n    total = 2;\n    drop(total);\n}`,
        times(100, (n) => `pub fn last${n}() { let failed = 1; }`),
      ].join("\n"),
    },
    needs: [
      "use of moved value: `name`",
      "src/lib.rs:104",
      "value moved here",
      "cannot assign twice",
      "src/lib.rs:108",
      "mut total",
    ],
  },
  {
    name: "Java, a trace with a cause in a log",
    command: "java Shop.java 2>&1",
    files: {
      "Shop.java": `public class Shop {
  static int parse(String text) { return Integer.parseInt(text); }
  static void load(int depth) { java.util.stream.Stream.of("12x").map(Shop::parse).forEach(n -> {}); }
  static void log(String what) { for (int n = 0; n < 900; n++) System.out.println("INFO " + what + " bean number " + n); }
  public static void main(String[] arguments) {
    log("started");
    try { load(0); } catch (RuntimeException cause) { new IllegalStateException("no prices", cause).printStackTrace(); }
    log("stopped");
    System.exit(1);
  }
}`,
    },
    needs: ["IllegalStateException: no prices", "Shop.java:7", 'For input string: "12x"', "Shop.java:2"],
  },
  {
    name: "JUnit, 120 failures of one kind and a real one",
    command: `javac -cp ${JUNIT} ShopTest.java && java -cp ${JUNIT} org.junit.runner.JUnitCore ShopTest`,
    files: {
      "ShopTest.java": `import org.junit.*;\n@FixMethodOrder(org.junit.runners.MethodSorters.NAME_ASCENDING) public class ShopTest {
@Test public void middleHasTax() { Assert.assertEquals(1207, 1190); }
${times(120, (n) => `@Test public void ${n % 2 ? "first" : "zLast"}${n}() { java.util.Optional.empty().stream().findAny().orElseThrow(() -> new IllegalStateException("the store is closed, and opens again when the migration of its tables has finished")); }`)}\n}`,
    },
    needs: ["the store is closed", "middleHasTax", "expected:<1207> but was:<1190>", "ShopTest.java:3"],
  },
];
