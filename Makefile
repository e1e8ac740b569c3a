# Shortcuts that install what is missing and then call meson. Plain meson commands work too.
BUILD ?= build
MESON_FLAGS ?=
MAKEFLAGS += --no-print-directory

.PHONY: all run test setup clean
.NOTPARALLEL:

all: setup
	@bash .ci/build "$(BUILD)" $(MESON_FLAGS)

run: all
	"$(BUILD)/profsim" run scenarios/basics/calls.yaml
	"$(BUILD)/profsim" check scenarios

test: setup
	@bash .ci/build "$(BUILD)" -Dtests=enabled $(MESON_FLAGS)
	@bash .ci/test "$(BUILD)"

setup:
	@bash .ci/setup build

clean:
	if [ -f "$(BUILD)/build.ninja" ]; then meson compile -C "$(BUILD)" --clean; fi
