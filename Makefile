PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-learned lint bench fuzz chromium

demo: .venv/.core
	$(BIN)/segcut demo

test: .venv/.dev chromium
	$(BIN)/pytest

# The real networks, which are downloaded on first use.
test-learned: .venv/.dev .venv/.learned
	$(BIN)/pytest tests_learned

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/.bench chromium
	$(BIN)/python -m benchmarks $(SUITES)

fuzz: .venv/.dev
	$(BIN)/python -m fuzz

# The editor's tests drive a browser: one that is installed, Debian's, or else Playwright's own.
chromium: .venv/.dev
	@command -v chromium || command -v chromium-browser || command -v google-chrome || \
	if [ "$$(id -u)" = 0 ] && command -v apt-get; then \
		apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends chromium; \
	else $(BIN)/playwright install chromium; fi

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.core: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.dev .venv/.bench .venv/.learned: .venv/.%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
