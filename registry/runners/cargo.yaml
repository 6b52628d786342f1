manifests: [Cargo.toml]
workspace: '^\[workspace[\].]'
program:
  - run: cargo test
tests:
  - { path: '^tests/.*\.rs$', holds: '#\[[\w:]*test\b', as: [--tests], text: '^\[\[test\]\]' }
  - { path: '^tests/([^/]+?)(?:/main)?\.rs$', as: [--test, $1] }
  - { path: '^tests/.*\.rs$', holds: '#\[[\w:]*test\b', as: [--tests] }
  - {
      path: '^src/(?!main\.rs|bin/).*\.rs$',
      part: &inline '#\[(?:cfg\(test\)|[\w:]*test\b)[^]*',
      as: [--lib],
      file: src/lib.rs,
    }
  - { path: '^src/.*\.rs$', part: *inline, as: [--bins], file: "src/{main.rs,bin/**}" }
  - { path: '\.rs$', part: *inline, as: [--tests] }
options:
  - run: --no-fail-fast
  - { run: --workspace, for: suite, text: '^\[workspace[\].]', no_text: '^default-members\b' }
lint:
  - { run: cargo clippy --workspace, file: "{.,}clippy.toml" }
  - { run: cargo clippy --workspace, text: '^\[(?:workspace\.)?lints\.clippy\]' }
build:
  - run: cargo build --workspace
