extends: javascript
manifest_optional: true
program:
  - run: node --test
tests:
  - path: '(?:(?:^|/)(?:tests?|specs?|__tests__)/.*|[._-](?:test|spec)|(?:^|/)tests?(?:[._-][^/]*)?)\.[cm]?[jt]sx?$'
    # A plain script that asserts is a test too, unless it is a helper or is written for another runner.
    holds: '[''"]node:test[''"]|^(?![^]*(?:\bexports?\b|\bdescribe\(|[''"]ava[''"]))[^]*[''"](?:node:)?assert\b'
script:
  call: "(?:node|tsx)(?= (?:.* )?--test(?: |$))"
  switches: "--(?:test|test-only|test-force-exit|enable-source-maps|expose-gc|(?:no|trace)-.*|experimental-(?!loader|default-type|test-isolation).*)"
  drops: "--(?:watch|test-reporter(?:-destination)?|test-update-snapshots)"
  coverage: "--(?:experimental-test-coverage|test-coverage-.*)"
  after_targets: --node-options=
options:
  - run: --test-reporter=tap
