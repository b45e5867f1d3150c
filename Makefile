# pybullet has wheels only for x86-64 Linux, up to Python 3.11. Elsewhere it compiles, which takes a while.
PYTHON ?= $(shell python3.11 -c '' 2>/dev/null && echo python3.11 || echo python3)
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

# pybullet has no wheel for macOS, and its copy of zlib does not compile with Apple's clang unless fdopen is defined.
# setuptools takes CFLAGS in place of Python's own, so the optimisation is named again.
ifeq ($(shell uname -s),Darwin)
export CFLAGS := -O2 -Dfdopen=fdopen $(CFLAGS)
endif

.PHONY: install demo test lint bench clean

# Where PYTHONDONTWRITEBYTECODE is set, as in many containers, every process would else compile the source again.
install: .venv/.compiled
	@$(BIN)/python -m compileall -q scene physics commands baking service

.venv/.installed: pyproject.toml setup.py constraints.txt
	$(PYTHON) -m venv .venv
	$(PIP) -e .
	touch $@

# Compiling ahead keeps the first run quick, and test processes from each doing it.
.venv/.compiled: .venv/.installed $(shell find scene physics -name '*.py')
	@echo "Compiling the kernels, which takes a few minutes the first time."
	$(BIN)/python -m poseblend.physics.precompile
	touch $@

.venv/.with-%: .venv/.installed
	$(PIP) -e '.[$*]'
	touch $@

# Without Node the viewer takes three.js from a CDN, and the tests that need it are skipped.
node_modules/.installed: package.json package-lock.json
	if command -v npm >/dev/null; then npm ci --silent && touch $@; fi

# If npm fails, as it does offline, the demo starts all the same.
demo: install
	-@$(MAKE) --no-print-directory node_modules/.installed
	$(BIN)/poseblend serve --demo

# Three processes keep two cores busy, since the tests of servers spend time waiting.
test: install .venv/.with-test node_modules/.installed
	$(BIN)/python -m pytest -q -n 3 --dist loadfile

lint: .venv/.with-test .venv/.with-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/hadolint Dockerfile

bench: install .venv/.with-bench node_modules/.installed
	$(BIN)/python -m benchmarks

clean:
	rm -rf .venv node_modules build dist *.egg-info
