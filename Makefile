PYTHON ?= python3
BIN := .venv/bin
LAYERS := analysis core cypher graph loaders models

.PHONY: demo test lint bench

demo: .venv/with-base
	$(BIN)/wordkin demo

test: .venv/with-test
	$(BIN)/pytest -n auto --dist loadfile

# The checkers need the folders laid out as they install, under the one name `wordkin`.
lint: .venv/with-test .venv/with-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	tree=$$(mktemp -d) && trap 'rm -rf "$$tree"' EXIT && \
	cp -pR app "$$tree/wordkin" && cp -pR $(LAYERS) "$$tree/wordkin" && cd "$$tree" && \
	"$(CURDIR)/$(BIN)/mypy" --config-file "$(CURDIR)/pyproject.toml" \
		--cache-dir "$(CURDIR)/.mypy_cache" wordkin && \
	"$(CURDIR)/$(BIN)/lint-imports" "$(CURDIR)/pyproject.toml" --no-cache

bench: .venv/with-test .venv/with-bench
	$(BIN)/python -m benchmarks $(ARGS)

.venv/with-base: pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/with-%: .venv/with-base
	$(BIN)/pip install --quiet --editable ".[$*]"
	touch $@
