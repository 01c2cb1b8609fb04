# Builds build/framelet in two steps: a boot program compiles lib/ into an image, and the image is
# linked into the real program.

BUILD ?= build
OPTIMIZE ?= -O2 -g1
WARNINGS = -Wall -Wextra -Werror=implicit-function-declaration
C_FLAGS = -std=gnu11 -D_GNU_SOURCE -DGC_THREADS -I. -pthread -fno-pie -fno-strict-aliasing -fwrapv \
	$(WARNINGS) $(OPTIMIZE) $(CFLAGS)
# Without PIE the tables of classes and builtins need no relocation at start-up.
LINK_FLAGS = -no-pie -pthread $(LDFLAGS)
# Linking these in saves more than a third of the start-up time, and lets the binary be copied alone.
STATIC_LIBRARIES = -lgc -lpcre2-16 -lgmp -lunistring -lminizip -lz -lnettle -lzstd -lreadline -ltinfo -lunwind -llzma
LIBRARIES = -Wl,-Bstatic $(STATIC_LIBRARIES) -Wl,-Bdynamic -lm

objects_in = $(patsubst %.c,$(BUILD)/%.o,$(sort $(shell find $(1) -name '*.c')))
BOOT_OBJECTS = $(call objects_in,boot) $(BUILD)/compiler/image/encode.o
IMAGE_OBJECTS = $(filter-out $(BOOT_OBJECTS),$(call objects_in,compiler/image))
LAST_OBJECT = $(BUILD)/vm/memory/statics_end.o
RUNTIME_OBJECTS = $(filter-out $(BOOT_OBJECTS) $(IMAGE_OBJECTS) $(LAST_OBJECT),\
	$(call objects_in,vm host compiler debug))
CLI_OBJECTS = $(call objects_in,cli)
LIBRARY_SOURCES = $(sort $(shell find lib -name '*.clj'))
PAGE_FILES = $(sort $(wildcard debug/fronts/web/page/*))

.PHONY: all objects clean
all: $(BUILD)/framelet
objects: $(RUNTIME_OBJECTS) $(CLI_OBJECTS)

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(C_FLAGS) -MMD -MP -c $< -o $@

$(BUILD)/framelet-boot: $(BOOT_OBJECTS) $(RUNTIME_OBJECTS) $(LAST_OBJECT)
	$(CC) $(LINK_FLAGS) $^ $(LIBRARIES) -o $@

$(BUILD)/library.image: $(BUILD)/framelet-boot $(LIBRARY_SOURCES)
	$(BUILD)/framelet-boot $@ $(LIBRARY_SOURCES)

$(BUILD)/image.o: compiler/image/embed.S $(BUILD)/library.image
	$(CC) -DIMAGE_PATH='"$(BUILD)/library.image"' -c $< -o $@.new && mv $@.new $@

$(BUILD)/page.o: debug/fronts/web/assets.S debug/fronts/web/page $(PAGE_FILES)
	@mkdir -p $(@D)
	$(CC) -DPAGE_FILES='$(notdir $(PAGE_FILES))' -c $< -o $@.new && mv $@.new $@

$(BUILD)/framelet: $(CLI_OBJECTS) $(RUNTIME_OBJECTS) $(IMAGE_OBJECTS) $(BUILD)/image.o $(BUILD)/page.o \
		$(LAST_OBJECT)
	$(CC) $(LINK_FLAGS) $^ $(LIBRARIES) -o $@

clean:
	rm -rf $(BUILD)

.DELETE_ON_ERROR:
-include $(patsubst %.o,%.d,$(BOOT_OBJECTS) $(IMAGE_OBJECTS) $(RUNTIME_OBJECTS) $(CLI_OBJECTS))
-include tests/checks.mk
-include tests/sturdy.mk
-include packaging/install.mk
