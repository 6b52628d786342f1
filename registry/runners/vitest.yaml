extends: javascript
detect:
  - text: '"vitest"\s*:'
  - file: vitest.config.*
program:
  - run: vitest
script:
  call: '(?:\S*/)?vitest(?:\.mjs)?'
  switches: "--(?:run|watch|ui|globals|dom|coverage|typecheck|silent|update|passWithNoTests|no-.*)|-[wu]"
  drops: "run|watch|dev|--(?:run|watch|ui|update|bail|reporter|outputFile.*)|-[wu]"
  coverage: "--coverage.*"
options:
  - run: --run --reporter=default --reporter=junit --outputFile.junit={report}
  - { run: --coverage.enabled=false, for: repro, file: "{vite,vitest}.config.*" }
