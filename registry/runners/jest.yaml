extends: javascript
detect:
  - text: '"jest"\s*:'
  - file: jest.config.*
program:
  - run: jest
script:
  call: '(?:\S*/)?jest(?:\.js)?|(?:react-scripts|craco) test'
  switches: "--(?:ci|json|coverage|collectCoverage|verbose|silent|runInBand|forceExit|detectOpenHandles|passWithNoTests|watch|watchAll|bail|updateSnapshot|colors|no-.*)|-[biu]"
  drops: "--(?:json|outputFile|watch|watchAll|bail|updateSnapshot)|-[bu]"
  coverage: "--(?:coverage|collectCoverage).*"
options:
  - run: --json
  - { run: --watchAll=false, text: "(?:react-scripts|craco) test" }
  - { run: --coverage=false --runTestsByPath, for: repro }
