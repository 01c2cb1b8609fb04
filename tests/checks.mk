# The targets that set up, try and check a build.

BUILD_PACKAGES = default-jdk-headless gcc libc6-dev make pkg-config libgc-dev libpcre2-dev libgmp-dev libunistring-dev \
	tzdata libminizip-dev nettle-dev zlib1g-dev libzstd-dev libreadline-dev libncurses-dev libunwind-dev \
	liblzma-dev libmicrohttpd-dev
# clojure.spec is found among the system's jars.
RUN_PACKAGES = libspec-alpha-clojure libcore-specs-alpha-clojure
# Each library program names the packages that it needs on its first line.
TEST_PACKAGES = binutils dpkg-dev python3 nodejs git chromium firefox-esr lcov zstd clojure libnrepl-clojure \
	$(shell sed -n 's/^;; packages: //p' tests/libraries/*.clj)
BENCH_PACKAGES = python3 valgrind clojure lua5.4 time libasm-java libcore-cache-clojure libtools-analyzer-jvm-clojure
LINT_PACKAGES = clang-format clang-tidy libclang-rt-dev flake8 mypy shellcheck

# `make deps demo` should not wait for the tests' jars and browser.
ONLY_DEMO = $(and $(filter demo,$(MAKECMDGOALS)),$(if $(filter test,$(MAKECMDGOALS)),,yes))
PACKAGES = $(BUILD_PACKAGES) $(RUN_PACKAGES) $(if $(ONLY_DEMO),,$(TEST_PACKAGES)) \
	$(if $(filter bench,$(MAKECMDGOALS)),$(BENCH_PACKAGES)) \
	$(if $(filter lint,$(MAKECMDGOALS)),$(LINT_PACKAGES))

UNIT_SOURCES = tests/harness/unit.c $(wildcard tests/*/*_test.c)
C_SOURCES = $(sort $(UNIT_SOURCES) $(shell find vm host compiler debug cli boot tests/sturdy -name '*.c'))
C_HEADERS = $(sort $(shell find vm host compiler debug cli boot tests/harness tests/sturdy -name '*.h'))
scripts_for = $(shell grep -rlE --exclude-dir=node_modules '^\#!/usr/bin/env $(1)$$' tests tools packaging .ci)
CLOJURE_TESTS = $(sort $(shell find tests -name '*_test.clj' -not -path '*/node_modules/*'))
CLOJURE_TEST_PATH = $(shell echo $(sort $(dir $(CLOJURE_TESTS))) tests/sturdy | tr ' ' :)
NODE_PACKAGES = tests/node_modules/.package-lock.json

LINTERS = lint-format lint-layers lint-scripts lint-clojure lint-java lint-warnings lint-tidy

.PHONY: deps program demo unit test check bench lint $(LINTERS)

## deps: installs the Debian packages that the targets named with it need
deps:
	tools/install-packages $(sort $(PACKAGES))
	$(if $(ONLY_DEMO),,@$(MAKE) --no-print-directory $(NODE_PACKAGES))

# Builds of Node.js other than Debian's come with their own npm.
$(NODE_PACKAGES): tests/package-lock.json
	command -v npm >/dev/null || tools/install-packages npm
	cd tests && npm ci --ignore-scripts --no-audit --no-fund

# Builds on every core, and only after `deps` if that was asked for.
program: $(filter deps,$(MAKECMDGOALS))
	@+$(MAKE_ON_ALL_CORES) all

## demo: stops in a small example
demo: program
	$(BUILD)/framelet docs/examples/demo.clj

UNIT_OBJECTS = $(UNIT_SOURCES:%.c=$(BUILD)/%.o)
-include $(UNIT_OBJECTS:.o=.d)

$(BUILD)/unit-tests: $(UNIT_OBJECTS) $(filter-out $(CLI_OBJECTS),$(PROGRAM_OBJECTS))
	$(call say,LINK) $(CC) $(LINK_FLAGS) $^ $(LIBRARIES) -o $@

## unit: runs only the unit tests in C
unit: program
	@+$(MAKE_ON_ALL_CORES) $(BUILD)/unit-tests
	@rm -rf $(BUILD)/unit-files && mkdir $(BUILD)/unit-files && $(BUILD)/unit-tests $(BUILD)/unit-files

## test: runs the tests; so does check
## ONLY=WORD: runs only the tests whose name holds that word
test check: unit
	@tests/run $(BUILD)/framelet $(ONLY)

## bench: takes the figures of docs/performance.md
bench: program
	@tests/bench/targets $(BUILD)/framelet
	@tests/bench/passes/run $(BUILD)/framelet
	@tests/bench/java/run $(BUILD)/framelet

## lint: checks the layers, and runs the linters and type checkers
lint: $(LINTERS)
$(LINTERS): $(filter deps,$(MAKECMDGOALS))

lint-format:
	@clang-format --dry-run --Werror $(C_SOURCES) $(C_HEADERS)

lint-layers: program
	@tools/check-layers $(ALL_OBJECTS)

lint-scripts:
	flake8 $(sort $(call scripts_for,python3) $(shell find tests -name '*.py' -not -path '*/node_modules/*'))
	mypy --strict tools/check-layers
	mypy --strict tools/compile-commands
	shellcheck $(call scripts_for,bash)
	tests/node_modules/.bin/eslint --config tests/eslint.config.mjs .
	tests/node_modules/.bin/tsc --project debug/fronts/web

lint-clojure: program
	@$(BUILD)/framelet -cp $(CLOJURE_TEST_PATH) tools/check-clojure \
		$(LIBRARY_SOURCES) $(CLOJURE_TESTS) $(wildcard tests/sturdy/fuzz/*.clj) $(C_SOURCES) \
		vm/object/upcalls.def

lint-java:
	@$(JAVAC) -Werror -Xlint:-serial -cp /usr/share/java/clojure.jar -d $(BUILD)/lint-java $(JAVA_SOURCES) $(wildcard tests/host/jvm/shop/*.java)

lint-warnings:
	@$(MAKE) -s -j$(CORES) BUILD=$(BUILD)/strict CFLAGS=-Werror objects

# `make lint-tidy C_SOURCES=vm/memory/heap.c` checks one file.
lint-tidy:
	@printf '%s\n' $(C_SOURCES) | xargs -P $(CORES) -I FILE clang-tidy --quiet FILE -- $(C_FLAGS) $(JNI_FLAGS)
