PROFILE ?= quick
VENV ?= .venv
BIN := $(VENV)/bin
READY := $(VENV)/.ready
BOOK_READY := $(VENV)/.book
INSTALL := $(BIN)/pip install --constraint constraints.txt
# gensim has no wheel for 3.14.
IN_RANGE := -c 'import sys; sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, 13))'
PYTHON ?= $(shell for name in python3 python3.13 python3.12 python3.11; do $$name $(IN_RANGE) 2>/dev/null && echo $$name && break; done)

.PHONY: demo reproduce book test check-pages verify restamp

demo: $(READY)
	$(BIN)/ctxinfo run --profile demo

reproduce: $(READY)
	$(BIN)/ctxinfo run --profile $(PROFILE)

book: $(BOOK_READY)
	PYTHONPATH="$(CURDIR)" $(BIN)/jupyter-book build book -W

# xdist would leave the files with the fewest tests till last, and those are the slowest.
test: $(READY)
	$(BIN)/pytest -n 2 --dist loadfile --no-loadscope-reorder

check-pages: $(READY) book
	$(BIN)/pytest -m browser

# Real rows that take seconds to compute again.
verify: $(READY)
	$(BIN)/ctxinfo verify datasets reliability
	$(BIN)/ctxinfo verify prediction transfer attention --where model=length_words,length_chars,bow,position --rows 4
	$(BIN)/ctxinfo verify prediction scorer_predictions --where model=fast-1 --rows 1

restamp: $(READY)
	$(BIN)/pytest -n 2 -m "" tests/pinned
	$(MAKE) verify
	$(BIN)/ctxinfo run --profile full --keep-rows
	$(BIN)/ctxinfo publish runs/full --restamp

$(BIN)/pip:
	@$(or $(PYTHON),false) $(IN_RANGE) || { echo "ctxinfo needs Python 3.11, 3.12 or 3.13. Install one (see python.org), or name yours: make PYTHON=/path/to/python"; exit 1; }
	$(PYTHON) -m venv $(VENV)

$(BOOK_READY): book/requirements.txt constraints.txt | $(BIN)/pip
	$(INSTALL) --requirement book/requirements.txt
	touch $@

$(READY): pyproject.toml constraints.txt | $(BIN)/pip
ifdef TORCH_INDEX
	$(INSTALL) --index-url $(TORCH_INDEX) --no-deps torch
else
	@echo "Installing ctxinfo. On Linux, torch brings about 2.7 GB of CUDA libraries; the README says how to do without."
endif
	$(INSTALL) --editable '.[dev]'
	touch $@
