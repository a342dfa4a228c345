PYTHON ?= python3
RUFF = ruff==0.17.8
MYPY = mypy==2.5.0
CLIENT ?= 2.1.358
PEER ?= 2.4.5
FUZZ_SECONDS ?= 600

# DEST and WITH reach the shell as variables, never as text, so that no path can run as a command.
override DEST := $(value DEST)
export DEST WITH

.PHONY: help install scripts test lint e2e windows bench fuzz mutate

help:
	@echo 'make install DEST=path/to/repo [WITH="redact context verify undo"]'
	@echo 'make install DEST=~                every project on this machine'
	@echo 'make scripts                       join hooks/src/ into hooks/*.py'
	@echo 'make test | lint | e2e | windows | bench | fuzz | mutate     (see tests/README.md)'

install:
	@test -n "$$DEST" || { echo 'Say where: make install DEST=path/to/repo [WITH="redact context verify undo"]' >&2; exit 2; }
	@case "$$DEST" in "~" | "~/"*) DEST="$$HOME$${DEST#?}";; esac; \
	$(PYTHON) hooks/install.py --doctor --with "$$WITH" -- "$$DEST"

scripts:
	$(PYTHON) hooks/src/join.py

test:
	$(PYTHON) -m unittest discover --start-directory tests --top-level-directory .

lint: .venv/lint
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	MYPYPATH=hooks/src .venv/bin/mypy --strict --explicit-package-bases hooks/src

e2e: .cache/client-$(CLIENT)
	CLAUDE_BIN=$(CURDIR)/$</node_modules/.bin/claude $(PYTHON) -m unittest discover --pattern 'e2e_*.py' --start-directory tests --top-level-directory .

windows:
	$(PYTHON) -m tests.windows.wine

bench: .cache/peer-$(PEER)
	$(PYTHON) -m tests.bench $(CURDIR)/$</node_modules/.bin/cc-safety-net

fuzz: .venv/lint
	.venv/bin/pip install --quiet atheris
	for target in shell powershell make just package sql code policy redact; do \
		.venv/bin/python -m tests.fuzz $$target $(FUZZ_SECONDS) || exit 1; \
	done

mutate:
	$(PYTHON) -m tests.mutate.catalogue
	$(PYTHON) -m tests.mutate.code

.venv/lint: Makefile
	$(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet $(RUFF) $(MYPY)
	touch $@

.cache/client-%:
	npm install --no-audit --no-fund --prefix $@ @anthropic-ai/claude-code@$* || { rm -rf $@; exit 1; }

.cache/peer-%:
	npm install --no-audit --no-fund --prefix $@ cc-safety-net@$* || { rm -rf $@; exit 1; }
