PYTHON ?= python3
BIN := .venv/bin
RUNTIME := '{{cookiecutter.project_slug}}/.claude/hooks'
CLIENT := tests/client/node_modules/.installed

# Bytecode left in the template folder would be rendered into projects.
export PYTHONDONTWRITEBYTECODE := 1

.PHONY: test lint demo picture starters bench

test: lint $(CLIENT) .venv/oldest
	$(BIN)/pytest -n auto

lint: .venv/ready
	$(BIN)/ruff check . $(RUNTIME)
	$(BIN)/ruff format --check . $(RUNTIME)
	$(BIN)/mypy $(RUNTIME)/mistakes.py $(RUNTIME)/stop_hook hooks
	MYPYPATH=$(RUNTIME) $(BIN)/mypy --explicit-package-bases bench demo

demo: .venv/ready
	@PYTHONPATH=tests $(BIN)/python demo/story.py

# The README's picture. Needs tmux.
picture: .venv/ready $(CLIENT)
	PYTHONPATH=tests:tests/client unshare --net --map-current-user --keep-caps \
	  $(BIN)/python demo/picture.py > docs/caught.svg

starters: .venv/ready
	@$(BIN)/python -m bench.starters $(ARGS)

# In a network namespace, because AgentLint has a cloud client.
bench: .venv/ready $(CLIENT) .cache/agentlint
	@PYTHONPATH=tests unshare --net --map-current-user $(BIN)/python -m bench.speed $(ARGS)

.cache/agentlint:
	$(PYTHON) -m venv $@
	$@/bin/pip install --quiet agentlint==2.10.1 || (rm -r $@; false)

.venv/ready: requirements-dev.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r requirements-dev.txt
	@touch $@

# The oldest cookiecutter that the template supports. Tests put it on PYTHONPATH.
.venv/oldest: .venv/ready
	$(BIN)/pip install --quiet --upgrade --no-deps --target $@ cookiecutter==2.3.0
	@touch $@

$(CLIENT): tests/client/package.json
	@if command -v npm >/dev/null; then \
	  npm install --prefix tests/client --no-package-lock --ignore-scripts && touch $@; \
	else echo "npm was not found: the tests in the real client will be skipped."; fi
