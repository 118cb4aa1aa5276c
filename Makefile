# `make align` and `make test` set everything up on first use.
PYTHON ?= python3
BIN := .venv/bin
# `make WITH_UV=path/to/uv` installs several times as fast, but does not heed pip's settings.
install_into = $(if $(WITH_UV),$(WITH_UV) pip install --python $(1),$(1)/bin/pip install $(2)) --quiet

.PHONY: install validator align test lint bench clean

install: .venv/installed
	scripts/fill-cache.sh $(BIN)/python
	$(BIN)/python -m compileall -q slhcat_kg  # as pip would, were the install not editable

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(call install_into,.venv) --constraint constraints.txt --editable '.[dask,dev,judge,pyrdf2vec,rdf2vec,reasoner,torch]'
	$(call install_into,.venv) --no-deps pyrdf2vec==0.2.3  # it pins a torch that it never uses
	touch $@

# SSSOM's own validator, for one test. Its many pinned requirements get an environment of their own.
validator: .venv-sssom/bin/sssom

.venv-sssom/bin/sssom:
	$(PYTHON) -m venv .venv-sssom
	$(call install_into,.venv-sssom,--no-compile) sssom

align: install
	$(BIN)/slhcat-kg align --out mappings.ttl

# Tests start many Python processes. Where no bytecode is kept, each compiles its imports anew.
test: install
	OMP_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE= $(BIN)/pytest --numprocesses 2 --dist worksteal

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: install
	$(BIN)/python benchmarks/speed.py
	$(BIN)/python benchmarks/interfaces.py
	$(BIN)/python benchmarks/review.py
	$(BIN)/python benchmarks/curation.py
	$(BIN)/python benchmarks/corpora.py
	$(BIN)/python benchmarks/enrichment.py
	$(BIN)/python benchmarks/evolution.py
	$(BIN)/python benchmarks/audit.py
	$(BIN)/python benchmarks/matching.py

clean:
	rm -rf .venv .venv-sssom benchmarks/work
