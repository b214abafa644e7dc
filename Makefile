PYTHON ?= python3
BIN := .venv/bin
# An editable install compiles nothing, and commands start slowly where Python may not write.
COMPILE := $(BIN)/python -m compileall -q chessitize clock tracker upload vision
# The real picamera2 and lgpio, which only the tests in tests/pi and tests/vision/cameras can see.
PI_LIBRARIES = $(1)/bin/pip install --quiet --no-deps --upgrade --target $(1)/pi-libraries \
	--requirement tests/pi/requirements.txt

.PHONY: bench demo test test-debian lint soak

demo: .venv/.installed
	$(BIN)/chessitize demo

test: .venv/.installed-test .venv/pi-libraries
	$(BIN)/pytest -n auto

# On the numpy and OpenCV that a Pi gets from apt.
DEBIAN_VENV ?= .venv-debian
test-debian:
	systemd/make-venv.sh $(DEBIAN_VENV) test
	$(DEBIAN_VENV)/bin/pip install --quiet --no-deps --editable .
	$(call PI_LIBRARIES,$(DEBIAN_VENV))
	$(DEBIAN_VENV)/bin/pytest -n auto

# Each part runs even if one before it misses its limit. See docs/figures.md.
BENCHMARKS := stages worst live_first long_game transcribe_memory large_inputs press_latency \
	'daemon_footprint --games 1 --page --pictures ../shared/games/high/butler-02' \
	'daemon_footprint --with'
bench: .venv/.installed
	@status=0; for name in $(BENCHMARKS); do \
		printf '\n%s\n' "$$name"; $(BIN)/python -m benchmarks.$$name || status=1; \
	done; exit $$status

SEED ?= 1
soak: .venv/.installed
	$(BIN)/python -m benchmarks.soak --games 300 --seed $(SEED)

lint: .venv/.installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/pi-libraries: tests/pi/requirements.txt | .venv/.installed-test
	$(call PI_LIBRARIES,.venv)
	touch $@

.venv/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	$(COMPILE)
	touch $@

.venv/.installed-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[$*]'
	$(COMPILE)
	touch $@ .venv/.installed
