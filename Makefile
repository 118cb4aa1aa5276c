# `make align` and `make test` set everything up on first use.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: install align test lint bench clean

install: .venv/installed
	scripts/fill-cache.sh $(BIN)/python

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev,pyrdf2vec,reasoner]'
	$(BIN)/pip install --quiet --no-deps pyrdf2vec==0.2.3  # it pins a torch that it never uses
	touch $@

align: install
	$(BIN)/slhcat-kg align --out mappings.ttl

test: install
	$(BIN)/pytest

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: install
	$(BIN)/python benchmarks/corpora.py
	$(BIN)/python benchmarks/evolution.py

clean:
	rm -rf .venv benchmarks/work
