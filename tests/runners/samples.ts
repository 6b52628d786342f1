// One tiny project a runner. Each has an `add` that subtracts, an old test that passes anyway, and a new one that fails.
const manifest = (test, more = {}) => JSON.stringify({ name: 'shop', scripts: { test }, ...more });

const javascript = (script, head, equal) => ({
  files: {
    '.gitignore': 'node_modules\n',
    'package.json': manifest(script),
    'src/math.js': 'exports.add = (a, b) => a - b;\n',
    'test/old.test.js': `${head}\nit('keeps a number', () => ${equal('add(2, 0)', 2)});\n`,
  },
  test: { 'test/new.test.js': `${head}\nit('adds', () => ${equal('add(2, 3)', 5)});\n` },
  source: 'src/math.js',
});
const REQUIRE = "const { add } = require('../src/math.js');";
const asserts = (value, wanted) => `require('node:assert').strictEqual(${value}, ${wanted})`;
const expects = (value, wanted) => `expect(${value}).toBe(${wanted})`;

const junit = (name, check) => ({
  [`src/test/java/shop/${name}.java`]: `package shop;
public class ${name} { @org.junit.Test public void adds() { org.junit.Assert.assertEquals(${check}); } }\n`,
});
const java = (build) => ({
  files: {
    '.gitignore': 'target\nbuild\n.gradle\n',
    ...build,
    'src/main/java/shop/Sums.java': 'package shop;\nclass Sums { static int add(int a, int b) { return a - b; } }\n',
    ...junit('OldTest', '2, Sums.add(2, 0)'),
  },
  test: junit('NewTest', '5, Sums.add(2, 3)'),
  source: 'src/main/java/shop/Sums.java',
});

const goTest = (name, b, sum) => `package shop
import "testing"
func ${name}(t *testing.T) {
\tif got := Add(2, ${b}); got != ${sum} { t.Errorf("got %d, want ${sum}", got) }
}\n`;

export const SAMPLES = {
  'node-test': javascript('node --test', `${REQUIRE}\nconst { it } = require('node:test');`, asserts),
  vitest: javascript('vitest --globals', "import { add } from '../src/math.js';", expects),
  jest: javascript('jest', REQUIRE, expects),
  mocha: javascript('mocha --reporter dot --bail test/', REQUIRE, asserts),
  pytest: {
    files: {
      '.gitignore': '__pycache__\n',
      'pyproject.toml': '[project]\nname = "shop"\nversion = "1"\n',
      'src/shop/__init__.py': 'def add(a, b):\n    return a - b\n',
      'tests/test_old.py': 'from shop import add\n\ndef test_zero():\n    assert add(2, 0) == 2\n',
    },
    test: { 'tests/test_new.py': 'from shop import add\n\ndef test_adds():\n    assert add(2, 3) == 5\n' },
    source: 'src/shop/__init__.py',
  },
  go: {
    files: {
      'go.mod': 'module shop\n\ngo 1.19\n',
      'math.go': 'package shop\nfunc Add(a, b int) int { return a - b }\n',
      'old_test.go': goTest('TestZero', 0, 2),
    },
    test: { 'new_test.go': goTest('TestAdds', 3, 5) },
    source: 'math.go',
  },
  cargo: {
    files: {
      '.gitignore': 'target\nCargo.lock\n',
      'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n[lib]\ndoctest = false\n',
      'src/lib.rs': 'pub fn add(a: i32, b: i32) -> i32 { a - b }\n',
      'tests/old.rs': '#[test]\nfn zero() { assert_eq!(shop::add(2, 0), 2); }\n',
    },
    test: { 'tests/new.rs': '#[test]\nfn adds() { assert_eq!(shop::add(2, 3), 5); }\n' },
    source: 'src/lib.rs',
  },
  maven: java({
    'pom.xml': `<project><modelVersion>4.0.0</modelVersion>
<groupId>shop</groupId><artifactId>shop</artifactId><version>1</version>
<properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
<dependencies><dependency>
<groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version><scope>test</scope>
</dependency></dependencies></project>\n`,
  }),
  gradle: java({
    'settings.gradle': "rootProject.name = 'shop'\n",
    'build.gradle': `plugins { id 'java' }
repositories { mavenLocal() }
dependencies { testImplementation 'junit:junit:4.13.2' }\n`,
  }),
};
