PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/pip --disable-pip-version-check
TORCH := $(shell grep '^torch==' requirements.txt)
TORCH_CPU_INDEX ?= https://download.pytorch.org/whl/cpu

.PHONY: run test lint papers

run: .venv/installed
	@exec $(BIN)/cid-curator serve

test: lint
	$(BIN)/pytest $(PYTEST_ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# spaCy's English model is not on PyPI.
papers: .venv/installed
	$(PIP) install --quiet --editable '.[papers]'
	micromamba create --yes --quiet --no-deps --channel conda-forge --prefix ./.venv/share/spacy \
		spacy-model-en_core_web_sm=3.8.0

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info < (3, 11) and sys.exit("Needs Python 3.11 or newer: set PYTHON.")'
	$(PYTHON) -m venv .venv

# On Linux, PyPI's torch brings gigabytes of CUDA. Without an NVIDIA driver, prefer a wheel that pip has at
# hand, then PyTorch's CPU build. If neither is to be had, the last line takes PyPI's.
.venv/installed: pyproject.toml requirements.txt | $(BIN)/pip
	@echo "Installing into .venv. The first time takes a few minutes."
	@[ "$$(uname)" != Linux ] || command -v nvidia-smi >/dev/null \
		|| $(PIP) install --quiet --no-deps --no-index '$(TORCH)' 2>/dev/null \
		|| $(PIP) install --no-deps --retries 1 --timeout 15 --index-url $(TORCH_CPU_INDEX) '$(TORCH)' \
		|| true
	$(PIP) install --quiet --editable .
	@touch $@

.venv/installed-dev: .venv/installed
	$(PIP) install --quiet --editable '.[dev]'
	@touch $@
