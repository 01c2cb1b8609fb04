# Builds build/framelet in two steps: a boot program compiles lib/ into an image, and the image is
# linked into the real program. `make help` prints each line here that has two number signs.

## BUILD=DIR: where everything built goes
BUILD ?= build
## OPTIMIZE=FLAGS: replaces -O2 -g1; CC, CPPFLAGS, CFLAGS and LDFLAGS work as usual
OPTIMIZE ?= -O2 -g1
## STATIC=0: uses the system's shared libraries, and starts about a millisecond later
STATIC ?= 1
## EMULATOR=COMMAND: runs what was built, in a cross build; set PKG_CONFIG too
EMULATOR ?=
PKG_CONFIG ?= pkg-config
## V=1: prints each command
say = $(if $(V),,@$(if $(findstring s,$(firstword -$(MAKEFLAGS))),,printf '  %-6s %s\n' $(1) $@;))

# libunistring has no file for pkg-config.
DEPENDENCIES = bdw-gc libpcre2-16 gmp minizip zlib nettle libzstd readline libunwind
# These are the C library's own, and are always shared.
SYSTEM_LIBRARIES = -lm -ldl -lrt -lpthread -pthread
SHARED_LIBRARIES = $(shell $(PKG_CONFIG) --libs $(DEPENDENCIES)) -lunistring -lm
STATIC_LIBRARIES = -Wl,-Bstatic $(filter-out $(SYSTEM_LIBRARIES),$(shell $(PKG_CONFIG) --static --libs $(DEPENDENCIES))) \
	-lunistring -Wl,-Bdynamic -lm
LIBRARIES = $(if $(filter 0,$(STATIC)),$(SHARED_LIBRARIES),$(STATIC_LIBRARIES))

# `make deps` runs before the libraries are there, so their absence is left for the link to report.
INCLUDE_FLAGS := $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags-only-I $(DEPENDENCIES) 2>/dev/null))
WARNINGS = -Wall -Wextra -Werror=implicit-function-declaration
# Hash maps count bits at every step. Every x86-64 processor since 2008 has the instruction.
MACHINE_FLAGS := $(if $(findstring x86_64,$(shell $(CC) -dumpmachine)),-mpopcnt)
C_FLAGS = -std=gnu11 -D_GNU_SOURCE -DGC_THREADS -I. $(INCLUDE_FLAGS) $(CPPFLAGS) -pthread -fno-pie \
	-fno-strict-aliasing -fwrapv $(MACHINE_FLAGS) $(WARNINGS) $(OPTIMIZE) $(CFLAGS)
# Without PIE the tables of classes and builtins need no relocation at start-up.
LINK_FLAGS = -no-pie -pthread $(LDFLAGS)

objects_in = $(patsubst %.c,$(BUILD)/%.o,$(sort $(shell find $(1) -name '*.c')))
BOOT_OBJECTS := $(call objects_in,boot) $(BUILD)/compiler/image/encode.o
IMAGE_OBJECTS := $(filter-out $(BOOT_OBJECTS),$(call objects_in,compiler/image))
LAST_OBJECT := $(BUILD)/vm/memory/statics_end.o
RUNTIME_OBJECTS := $(filter-out $(BOOT_OBJECTS) $(IMAGE_OBJECTS) $(LAST_OBJECT),\
	$(call objects_in,vm host compiler debug))
CLI_OBJECTS := $(call objects_in,cli)
ALL_OBJECTS = $(BOOT_OBJECTS) $(IMAGE_OBJECTS) $(LAST_OBJECT) $(RUNTIME_OBJECTS) $(CLI_OBJECTS)
# Data that assembly files link into the program.
EMBEDDED_OBJECTS = $(BUILD)/image.o $(BUILD)/page.o $(JAVA_CLASSES_OBJECT)
LIBRARY_SOURCES := $(sort $(shell find lib -name '*.clj'))
# Other projects' interfaces. The image holds only their text, which is compiled as a user's is.
BUNDLED_SOURCES = $(filter lib/babashka/% lib/cheshire/%,$(LIBRARY_SOURCES))
PAGE_FILES = $(sort $(wildcard debug/fronts/web/page/*))

CORES = $(shell nproc)
MAKE_ON_ALL_CORES = $(MAKE) --no-print-directory $(if $(findstring -j,$(MAKEFLAGS)),,-j$(CORES))

.PHONY: all objects debug clean help FORCE
## all: builds build/framelet
all: $(BUILD)/framelet
objects: $(ALL_OBJECTS)

include host/jvm/jvm.mk

# $(call remember,TEXT) touches the target only when TEXT changes, so that what depends on it is
# built again for other flags, and when a source is deleted.
remember = @mkdir -p $(@D); echo '$(subst ','\'',$(1))' > $@.new; cmp -s $@.new $@ && rm $@.new || mv $@.new $@

$(BUILD)/compile.flags: FORCE
	$(call remember,$(CC) $(C_FLAGS))

$(BUILD)/link.flags: FORCE
	$(call remember,$(LINK_FLAGS) $(LIBRARIES) $(ALL_OBJECTS))

$(BUILD)/library.list: FORCE
	$(call remember,$(LIBRARY_SOURCES))

$(BUILD)/%.o: %.c $(BUILD)/compile.flags
	@mkdir -p $(@D)
	$(call say,CC) $(CC) $(C_FLAGS) -MMD -MP -c $< -o $@

$(BUILD)/framelet-boot: $(BOOT_OBJECTS) $(RUNTIME_OBJECTS) $(JAVA_CLASSES_OBJECT) $(LAST_OBJECT) $(BUILD)/link.flags
	$(call say,LINK) $(CC) $(LINK_FLAGS) $(filter %.o,$^) $(LIBRARIES) -o $@

$(BUILD)/library.image: $(BUILD)/framelet-boot $(LIBRARY_SOURCES) $(BUILD)/library.list
	$(call say,IMAGE) $(EMULATOR) $(BUILD)/framelet-boot $@ \
		$(filter-out $(BUNDLED_SOURCES),$(LIBRARY_SOURCES)) --bundled $(BUNDLED_SOURCES)

$(BUILD)/image.o: compiler/image/embed.S $(BUILD)/library.image
	$(call say,EMBED) $(CC) -DIMAGE_PATH='"$(BUILD)/library.image"' -c $< -o $@

$(BUILD)/page.o: debug/fronts/web/assets.S debug/fronts/web/page $(PAGE_FILES) $(BUILD)/compile.flags
	$(call say,EMBED) $(CC) -DPAGE_FILES='$(notdir $(PAGE_FILES))' -c $< -o $@

PROGRAM_OBJECTS = $(CLI_OBJECTS) $(RUNTIME_OBJECTS) $(IMAGE_OBJECTS) $(EMBEDDED_OBJECTS) $(LAST_OBJECT)
link_program = $(CC) $(LINK_FLAGS) $(PROGRAM_OBJECTS) $(LIBRARIES)

$(BUILD)/framelet: $(PROGRAM_OBJECTS) $(BUILD)/link.flags
	$(call say,LINK) $(link_program) -o $@

## debug: builds build/debug/framelet, unoptimised, with all debugging information and every assertion
debug:
	@+$(MAKE_ON_ALL_CORES) BUILD=$(BUILD)/debug OPTIMIZE='-O0 -g3 -DFRAMELET_CHECKED' all

## compile_commands.json: describes the build for clangd and other tools
compile_commands.json: FORCE
	$(call say,WRITE) tools/compile-commands $(ALL_OBJECTS:$(BUILD)/%.o=%.c) -- $(CC) $(C_FLAGS) $(JNI_FLAGS) > $@

## clean: removes what was built
clean:
	rm -rf $(BUILD) compile_commands.json

## help: prints this
help:
	@awk -F ': ' '/^## / { name = substr($$1, 4); sub(/^[^:]*: /, ""); row = sprintf("  %-22s %s\n", name, $$0); \
		if (name ~ /=/) variables = variables row; else targets = targets row } \
		END { printf "Targets\n%s\nVariables\n%s", targets, variables }' $(filter-out %.d,$(MAKEFILE_LIST))

.DELETE_ON_ERROR:
-include $(ALL_OBJECTS:.o=.d)
include tests/checks.mk
include tests/sturdy.mk
include packaging/install.mk
