import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { installRoot } from '../../scripts/lib/base/places.mjs';
import { lacks } from '../support/needs.ts';
import { sandbox } from '../support/sandbox.ts';
import { provable } from './project.ts';

const lacksSymbol = (name) => ({ verdict: 'inconclusive', reason: expect.stringContaining(`symbol \`${name}\``) });

describe('vitest', () => {
  const source = (add, more = '') => ({ 'src/math.js': `export const add = (a, b) => ${add};\n${more}` });
  const spec = (name, ...lines) => ({
    [`src/${name}.test.js`]: [
      "import { expect, test } from 'vitest';",
      "import * as math from './math.js';",
      ...lines,
    ].join('\n'),
  });
  const VITEST = 'node node_modules/vitest/vitest.mjs run';

  function project() {
    const old = spec('old', "test('adds nothing', () => expect(math.add(2, 0)).toBe(2));");
    const box = provable(sandbox({ files: { '.gitignore': 'node_modules/\n', ...source('a - b'), ...old } }));
    box.write({ 'node_modules/.vite/mine': '' });
    symlinkSync(join(installRoot, 'node_modules/vitest'), box.path('node_modules/vitest'));
    return box;
  }

  test('a fix is proven, and the suite compared from its JUnit file', async () => {
    const box = project();
    box.write({ ...source('a + b'), ...spec('new', "test('adds', () => expect(math.add(2, 3)).toBe(5));") });
    const suite = `${VITEST} --reporter=junit --outputFile=out/report.xml`;
    expect(await box.prove(`${VITEST} new`, ['--expect', 'expected -1 to be 5', '--suite', suite])).toMatchObject({
      verdict: 'proven',
      suite: { compared_by: 'junit', passed: 2 },
    });
    expect(box.exists('node_modules/.vite/vitest')).toBe(false);
  });

  test('a function that only the fix has proves nothing', async () => {
    const box = project();
    box.write({ ...source('a - b', 'export const sum = () => 0;'), ...spec('new', "test('sums', () => math.sum());") });
    expect(await box.prove(`${VITEST} new`)).toMatchObject(lacksSymbol('sum'));
  });

  test('--expect does not match the source that it quotes', async () => {
    const box = project();
    box.write({
      ...source('a + b'),
      ...spec('new', "test('adds', () => expect(math.add(2, 3)).toBe(5)); // overflow"),
    });
    const proof = await box.prove(`${VITEST} new`, ['--expect', 'overflow']);
    expect([proof.verdict, proof.output.base.output]).toEqual(['not_reproduced', expect.stringContaining('overflow')]);
  });
});

describe.skipIf(lacks('python3', 'pytest'))('pytest', () => {
  const source = (add, more = '') => ({ 'lib/__init__.py': `def add(a, b):\n    return ${add}\n${more}` });
  const ADDS = {
    'tests/test_new.py': 'from shop import add\n\ndef test_adds():\n    assert add(2, 3) == 5  # overflow\n',
  };

  /** The package `shop` lives in `lib`, mapped there by a finder, as an editable install by setuptools does it. */
  function project(place = '.venv') {
    const old = { 'tests/test_old.py': 'from shop import add\n\ndef test_zero():\n    assert add(2, 0) == 2\n' };
    const box = provable(sandbox({ files: { '.gitignore': '.venv\n__pycache__\n', ...source('a - b'), ...old } }));
    const python = (file, ...args) => execFileSync(file, args, { encoding: 'utf8' }).trim();
    const [venv, bin] = [box.path(place), box.path(`${place}/bin`)];
    python('python3', '-m', 'venv', '--without-pip', '--system-site-packages', venv);
    const packages = python(`${bin}/python`, '-c', 'import sysconfig; print(sysconfig.get_path("purelib"))');
    box.write({
      [`${packages}/__editable__.shop.pth`]: 'import __editable___shop_finder\n',
      [`${packages}/__editable___shop_finder.py`]: [
        'import importlib.util, sys',
        'class Finder:',
        '    def find_spec(name, path=None, target=None):',
        `        if name == 'shop': return importlib.util.spec_from_file_location(name, '${box.root}/lib/__init__.py')`,
        'sys.meta_path.append(Finder)',
      ].join('\n'),
    });
    box.write({ [`${bin}/pytest`]: `#!${bin}/python\nimport pytest, sys\nsys.exit(pytest.main())\n` }, 0o755);
    python(`${bin}/python`, '-c', 'import shop');
    box.env.PYTEST_DISABLE_PLUGIN_AUTOLOAD = '1';
    return Object.assign(box, { venv, finder: `${packages}/__editable___shop_finder.py` });
  }

  test("an editable install runs the worktree's code, and the user's environment stays as it was", async () => {
    const box = project();
    box.write({ ...source('a + b'), ...ADDS });
    const finder = box.read(box.finder);
    const flags = ['--expect', 'assert -1 == 5', '--suite', 'python -m pytest --junitxml=report.xml'];
    expect(await box.prove('pytest tests/test_new.py', flags)).toMatchObject({
      verdict: 'proven',
      suite: { compared_by: 'junit', passed: 2 },
    });
    expect(box.read(box.finder)).toBe(finder);
  });

  test('so does one in an active environment outside the project', async () => {
    const box = project('../environment');
    box.write(source('a + b'));
    const env = { VIRTUAL_ENV: box.venv, PATH: `${box.venv}/bin:${box.bin}` };
    expect((await box.prove('python -c "import shop; assert shop.add(2, 3) == 5"', [], { env })).verdict).toBe(
      'proven',
    );
  });

  test('an import that only the fix has proves nothing', async () => {
    const box = project();
    box.write({ ...source('a - b', 'def total(): pass\n'), 'tests/test_new.py': 'from shop import total\n' });
    expect(await box.prove('pytest')).toMatchObject(lacksSymbol('total'));
  });
});

describe.skipIf(lacks('cargo', 'rustc', 'cc'))('cargo', () => {
  const source = (code, check = '') => ({
    'src/lib.rs': `${code}\n\n#[cfg(test)]\nmod tests {\n    use super::*;\n    #[test]\n    fn works() { ${check} }\n}\n`,
  });
  const add = (body) => `pub fn add(a: i32, b: i32) -> i32 { ${body} }`;

  function project() {
    const manifest = '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n[lib]\ndoctest = false\n';
    const files = { '.gitignore': 'target\n', 'Cargo.toml': manifest, ...source(add('a - b')) };
    const box = provable(sandbox({ files, programs: ['cargo', 'rustc', 'cc', 'ld', 'as'] }));
    box.env.RUSTUP_HOME = process.env.RUSTUP_HOME ?? join(process.env.REAL_HOME, '.rustup');
    return box;
  }

  test('a test in the fixed file is grafted onto the base, and no build is shared', async () => {
    const box = project();
    box.env.CARGO_TARGET_DIR = box.path('../shared-target');
    box.write(source(add('a + b'), 'assert_eq!(add(2, 3), 5);'));
    await box.exec('cargo', ['test', '--offline']);
    expect(
      await box.prove('cargo test --offline', ['--expect', 'left: -1', '--suite', 'cargo test --offline']),
    ).toMatchObject({
      verdict: 'proven',
      laid_over: ['src/lib.rs'],
      suite: { compared_by: 'cargo', verdict: 'held' },
    });
  });

  test('a function that only the fix has proves nothing, even if rustc quotes what is expected', async () => {
    const box = project();
    box.write(source(`${add('a - b')}\npub fn total() -> i32 { 0 }`, 'assert_eq!(total(), 0, "wrong total");'));
    expect(await box.prove('cargo test --offline', ['--expect', 'wrong total'])).toMatchObject(lacksSymbol('total'));
  });
});
