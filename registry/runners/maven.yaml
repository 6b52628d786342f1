manifests: [pom.xml]
workspace: <modules>
only_from_workspace: true
program:
  - { run: ./mvnw -B test, file: mvnw }
  - run: mvn -B test
tests:
  - { path: '(?:^|/)src/test/.*\.(?:java|kt|groovy)$', holds: '@[\w.]*Test|\bTestCase\b|\bSpecification\b', as: [] }
names: { pattern: '^(?:public |final |internal )*class (\w+)', between: ",", as: "-Dtest={names}" }
options:
  - { run: --fail-at-end, for: suite, text: <modules> }
  # Most modules hold none of the changed tests. Surefire 2 and 3 each have their own word for that.
  - { run: -DfailIfNoTests=false -Dsurefire.failIfNoSpecifiedTests=false, for: repro, text: <modules> }
lint:
  - { run: "{program} -B checkstyle:check", text: maven-checkstyle-plugin }
  - { run: "{program} -B spotless:check", text: spotless-maven-plugin }
build:
  - run: "{program} -B -DskipTests package"
