manifests: [go.mod]
program:
  - run: go test
tests:
  - { path: '^(?:(.*)/)?[^/]*_test\.go$', as: [./$1] }
names:
  pattern: '^func (?!TestMain\b)((?:Test|Example|Fuzz)\w*)\((?:.*\}$|[^]*?^\})'
  between: "|"
  as: "-run=^({names})$"
options:
  # Without a count, Go answers from its cache.
  - run: -json -count=1
everything: ./...
lint:
  - run: go vet ./...
  - { run: golangci-lint run, file: .golangci.* }
build:
  - run: go build ./...
