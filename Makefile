# Shortcuts that install what is missing and then call meson. Plain meson commands work too.
BUILD ?= build
TSAN_BUILD ?= $(BUILD)-tsan
ASAN_BUILD ?= $(BUILD)-asan
RELEASE_BUILD ?= $(BUILD)-release
MUTANTS_BUILD ?= $(BUILD)-mutants
RUNS ?= 2000
SEED ?= 1
COUNT ?= 200
MESON_FLAGS ?=
MAKEFLAGS += --no-print-directory

.PHONY: all run test lessons setup clean bench growth tsan asan faults mutants plain-profsim tsan-profsim asan-profsim
.NOTPARALLEL:

all: setup
	@bash .ci/build "$(BUILD)" $(MESON_FLAGS)

run: all
	"$(BUILD)/profsim" run scenarios/basics/calls.yaml
	"$(BUILD)/profsim" check scenarios

test: setup
	@bash .ci/build "$(BUILD)" -Dtests=enabled $(MESON_FLAGS)
	@bash .ci/test "$(BUILD)"

lessons: plain-profsim
	@bash .ci/setup lessons
	@bash docs/build-lessons.sh "$(BUILD)/profsim" docs/lessons.md scenarios/lessons "$(BUILD)/lessons"

# Hunt RUNS schedules under a sanitizer.
tsan: tsan-profsim
	@BLOCKS=1 bash harness/tests/faults/hunts.sh "$(TSAN_BUILD)/profsim" "$(RUNS)"

asan: asan-profsim
	@BLOCKS=1 bash harness/tests/faults/hunts.sh "$(ASAN_BUILD)/profsim" "$(RUNS)"

# Show that each mutant in the catalogue is caught, or only FAULT.
faults: plain-profsim tsan-profsim asan-profsim
	@bash harness/tests/faults/catalogue.sh "$(BUILD)" "$(TSAN_BUILD)" "$(ASAN_BUILD)" $(FAULT)

# Try COUNT mechanical changes to the core, drawn from SEED, or only the named MUTANTS.
mutants: setup
	@$(build_profsim) "$(MUTANTS_BUILD)" -Ddebug=false -Dtests=enabled $(MESON_FLAGS) >&2
	@bash harness/tests/faults/mutants.sh "$(MUTANTS_BUILD)" "$(SEED)" "$(COUNT)" $(MUTANTS)

# Print a table of docs/performance.md, or only its ROWS.
bench growth: setup
	@bash .ci/build "$(RELEASE_BUILD)" -Dbuildtype=release -Dtests=disabled $(MESON_FLAGS) >&2
	@bash harness/bench/$@.sh "$(RELEASE_BUILD)"

build_profsim = BUILD_TARGET=./profsim:executable bash .ci/build
sanitized = -Doptimization=1 -Dblock_points=true -Db_lundef=false

plain-profsim: setup
	@$(build_profsim) "$(BUILD)" $(MESON_FLAGS)

tsan-profsim: setup
	@$(build_profsim) "$(TSAN_BUILD)" $(sanitized) -Db_sanitize=thread $(MESON_FLAGS)

asan-profsim: setup
	@$(build_profsim) "$(ASAN_BUILD)" $(sanitized) -Db_sanitize=address,undefined \
		-Dc_args=-fno-sanitize-recover=all $(MESON_FLAGS)

setup:
	@bash .ci/setup build

clean:
	if [ -f "$(BUILD)/build.ninja" ]; then meson compile -C "$(BUILD)" --clean; fi
