PYTHON ?= python3
BIN := .venv/bin
GAMES ?= ../shared/data/games/all_ratings.pgn

.PHONY: run test lint bench setup stockfish chromium

run: setup
	$(BIN)/glassboard serve

test: .venv/dev-installed stockfish chromium
	$(BIN)/pytest

lint: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: setup
	$(BIN)/python -m benchmarks.speed $(GAMES)

setup: .venv/installed stockfish

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "Glassboard needs Python 3.11 or later. Name one: make PYTHON=python3.12"; exit 1; }
	$(PYTHON) -m venv --clear .venv || { rm -rf .venv; exit 1; }

.venv/installed: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/dev-installed: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@ .venv/installed

# $(call install,DEBIAN PACKAGE,HOMEBREW PACKAGE)
install = { command -v apt-get >/dev/null && as_root=$$([ "$$(id -u)" = 0 ] || echo sudo) && \
	$$as_root apt-get update -qq && $$as_root apt-get install -y -qq $(1); } || \
	{ command -v brew >/dev/null && brew install $(2); }

stockfish:
	@PATH="$$PATH:/usr/games" command -v "$${GLASSBOARD_STOCKFISH:-stockfish}" >/dev/null || \
		$(call install,stockfish,stockfish) || \
		{ echo "Stockfish could not be installed. Get it from https://stockfishchess.org/download/" \
		"and put it on PATH, or set GLASSBOARD_STOCKFISH to its path."; exit 1; }

chromium:
	@command -v chromium >/dev/null || $(call install,chromium,--cask chromium) || \
		echo "Chromium could not be installed, so the browser tests will be skipped."
