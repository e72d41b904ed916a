# Needs only Python 3.11 or later. Each target builds the virtual environment that it uses.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: play demo story serve lan test quick lint bench

play: $(VENV)/.has-turntale
	@$(BIN)/turntale play

demo: $(VENV)/.has-turntale
	@store=$$(mktemp -d) && trap 'rm -rf "$$store"' EXIT && export TURNTALE_DB="$$store/demo.db" && \
	$(BIN)/turntale new freeplayer --name demo --player Ana --player Bo --player Cy --seed 1 >/dev/null && \
	$(BIN)/turntale run demo docs/examples/freeplayer.txt && \
	echo && echo "A new process rebuilds the session from its events, and checks it:" && \
	$(BIN)/turntale verify demo

story: $(VENV)/.has-turntale
	@store=$$(mktemp -d) && trap 'rm -rf "$$store"' EXIT && export TURNTALE_DB="$$store/story.db" && \
	$(BIN)/turntale new shooting_moon --name gannet-rock --player Ana --player Bo --player Cy --setup lighthouse --seed 1 >/dev/null && \
	$(BIN)/turntale run gannet-rock docs/examples/shooting_moon.txt >/dev/null && \
	$(BIN)/turntale story gannet-rock -o docs/examples/gannet-rock.md

serve: $(VENV)/.has-web
	@$(BIN)/turntale serve

lan: $(VENV)/.has-web
	@$(BIN)/turntale serve --lan

test: $(VENV)/.has-dev
	$(BIN)/python -m pytest -n auto --dist loadfile

quick: $(VENV)/.has-dev
	$(BIN)/python -m pytest -n auto --dist loadfile -m "not slow"

lint: $(VENV)/.has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.has-bench
	$(BIN)/python -m tests.benchmarks --against-1.1.0

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.has-turntale: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e .
	@touch $@

$(VENV)/.has-%: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e '.[$*]'
	@touch $@
