manifests: [settings.gradle, settings.gradle.kts, build.gradle, build.gradle.kts]
workspace: '^\s*include\b'
only_from_workspace: true
program:
  # A project that has both builds needs only one of them run.
  - { run: ./gradlew, file: gradlew, no_file: pom.xml }
  - { run: gradle, no_file: pom.xml }
tests:
  - path: '^(.*/)?src/test/(?:.*/)?(\w+)\.(?:java|kt|groovy)$'
    holds: '@[\w.]*Test|\bTestCase\b|\bSpecification\b'
    as: [":$1test", --tests, $2]
    slash: ":"
options:
  # A daemon would outlive the worktree, and the build cache would answer for the tests.
  - run: --no-daemon --no-build-cache --console=plain --continue
  # Otherwise it prints an assertion's place, but not its message.
  - { run: --info, for: repro }
everything: test
lint:
  - { run: "{program} --no-daemon check -x test", text: "checkstyle|spotless|detekt|ktlint" }
build:
  - run: "{program} --no-daemon assemble"
