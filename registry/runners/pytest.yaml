manifests: [pyproject.toml, setup.py, setup.cfg, pytest.ini, tox.ini, requirements.txt]
manifest_optional: true
program:
  - run: python3 -m pytest
tests:
  - path: '(?:^|/)(?:test_[^/]*|[^/]*_test|tests?|tests?/.*)\.py$'
    holds: '(?:^|\n)\s*(?:async )?def test'
options:
  - run: --junitxml={report}
  - { run: --continue-on-collection-errors, for: suite }
  # The package may be installed from the user's checkout, or not at all.
  - { run: -o pythonpath=src, file: "src/**/*.py", no_file: src/__init__.py, no_text: '^pythonpath\b' }
  - { run: --maxfail=0, text: '[\s"''](?:-x|--exitfirst|--maxfail)\b' }
  - { run: --cov-fail-under=0, for: repro, text: '^addopts\b.*(?:\n[ \t].*)*--cov\b' }
lint:
  - { run: ruff check ., text: '^\[tool\.ruff' }
  - { run: ruff check ., file: "{.,}ruff.toml" }
  - { run: flake8, text: '^\[flake8\]' }
  - { run: flake8, file: .flake8 }
