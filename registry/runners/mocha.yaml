extends: javascript
detect:
  - text: '"mocha"\s*:'
  - file: .mocharc.*
program:
  - run: mocha
script:
  call: '(?:\S*/)?(?:_|ts-)?mocha(?:\.js)?'
  switches: "--(?:recursive|check-leaks|exit|bail|watch|colors?|parallel|sort|full-trace|inline-diffs|forbid-.*|async-only|enable-source-maps|(?:no|trace|throw)-.*)|-[bcpwAS]"
  drops: "--(?:reporter(?:-options?)?|bail|watch)|-[RObw]"
options:
  # Early versions take no `=`.
  - run: --reporter tap
