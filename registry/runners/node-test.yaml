extends: javascript
manifest_optional: true
program:
  - run: node --test
tests:
  - path: '(?:(?:^|/)(?:tests?|specs?|__tests__)/.*|[._-](?:test|spec)|(?:^|/)tests?(?:[._-][^/]*)?)\.[cm]?[jt]sx?$'
    # A plain script that asserts is a test too, unless it offers its assertions to others.
    holds: 'node:test|^(?![^]*\b(?:exports?|describe)\b)[^]*\bassert\b'
script:
  call: '(?:node|tsx)(?= (?:.* )?--test(?: |$))'
  switches: '--(?:test|test-only|test-force-exit|enable-source-maps|expose-gc|(?:no|trace)-.*|experimental-(?!loader|default-type|test-isolation).*)'
  drops: '--(?:watch|test-reporter(?:-destination)?|test-update-snapshots)'
  coverage: '--(?:experimental-test-coverage|test-coverage-.*)'
  # Node reads no option after a file name.
  passes: --node-options=
options:
  - run: --test-reporter=tap
