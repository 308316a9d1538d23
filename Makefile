PYTHON ?= python3
BIN := .venv/bin
RUNTIME := '{{cookiecutter.project_slug}}/.claude/hooks'
CLIENT := tests/client/node_modules/.installed
FORMATTERS := tests/formatters/node_modules/.installed
AGENTS := tests/agents/node_modules/.installed

# Bytecode left in the template folder would be rendered into projects.
export PYTHONDONTWRITEBYTECODE := 1

.PHONY: test test-agents lint demo picture starters relevance bench

test: lint $(CLIENT) $(FORMATTERS) .venv/oldest .cache/git
	$(BIN)/pytest -n auto

# Needs pwsh on the PATH. RECORD=1 saves the payloads that `make test` replays.
test-agents: .venv/ready $(CLIENT) $(AGENTS)
	$(BIN)/pytest tests/agents/real_clients.py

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

relevance: .venv/ready
	@PYTHONPATH=tests $(BIN)/python -m bench.relevance $(ARGS)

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

# A git that is new enough for reftable, and jj.
.cache/git:
	@if command -v micromamba >/dev/null; then \
	  micromamba create --quiet --yes -p '$(CURDIR)/$@' -c conda-forge git=2.56 jujutsu=0.40; \
	else echo "micromamba was not found: the tests on a current git will be skipped."; fi

%/node_modules/.installed: %/package.json
	@if command -v npm >/dev/null; then \
	  npm install --prefix $* --no-package-lock --ignore-scripts && touch $@; \
	else echo "npm was not found: the tests that need $* will be skipped."; fi
