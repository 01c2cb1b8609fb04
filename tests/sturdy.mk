# The targets that try to break a build: see "Robustness" in docs/development.md.

CHECKED = $(BUILD)/checked
SANITIZE = -fsanitize=address,undefined -fno-sanitize-recover=all
# Checks of pointers are left to ASan, as they are most of what UBSan costs to compile.
CHECKED_FLAGS = -Og -g1 -DFRAMELET_CHECKED $(SANITIZE) -fno-sanitize=object-size,null,alignment,pointer-overflow \
	-fno-sanitize=nonnull-attribute -fno-sanitize-address-use-after-scope
CHECKED_OBJECTS = $(patsubst $(BUILD)/%,$(CHECKED)/%,$(CLI_OBJECTS) $(RUNTIME_OBJECTS) $(IMAGE_OBJECTS)) \
	$(CHECKED)/tests/sturdy/checked_heap.o $(CHECKED)/tests/sturdy/planted_faults.o
REPLACED_IN_COLLECTOR = GC_malloc GC_malloc_atomic GC_generic_malloc GC_free GC_size \
	GC_malloc_ignore_off_page GC_malloc_atomic_ignore_off_page GC_malloc_uncollectable \
	GC_set_on_collection_event memset memmove

$(CHECKED)/%.o: private OPTIMIZE = $(CHECKED_FLAGS)
$(CHECKED)/host/jvm/bridge/%.o: private C_FLAGS += $(JNI_FLAGS)
$(CHECKED)/%.o: %.c $(BUILD)/compile.flags
	@mkdir -p $(@D)
	$(call say,CC) $(CC) $(C_FLAGS) -MMD -MP -c $< -o $@

$(CHECKED)/libgc.a: tests/sturdy.mk
	@mkdir -p $(@D)
	$(call say,RENAME) objcopy $(foreach name,$(REPLACED_IN_COLLECTOR),--redefine-sym $(name)=collector_$(name)) \
		$(shell $(CC) -print-file-name=libgc.a) $@

# The image does not depend on how the program was compiled, so the ordinary one serves.
$(CHECKED)/framelet: $(CHECKED_OBJECTS) $(EMBEDDED_OBJECTS) $(LAST_OBJECT) $(CHECKED)/libgc.a
	$(call say,LINK) $(CC) $(LINK_FLAGS) $(SANITIZE) -L$(CHECKED) $(filter %.o,$^) $(LIBRARIES) -o $@

# The sanitizers' padding keeps stale words, so tests that stream or fill a small heap do not hold
# there. The others that are left out are slow, and spend their time outside the runtime.
UNCHECKED_TESTS = stream heap address released web/ install_test dap/stops
COLLECT_OFTEN_TESTS = .cases types_test compiler_test debug-repl.scenarios stops.scenarios contexts.scenarios
SEED ?= 1

.PHONY: sturdy checked sturdy-native sturdy-suite sturdy-collect sturdy-fuzz sturdy-stream

## sturdy: runs the suite under the sanitizers and all in native code, the fuzzers and the streaming table
sturdy: sturdy-native sturdy-suite sturdy-collect sturdy-fuzz sturdy-stream

## checked: builds build/checked/framelet, with the sanitizers and every assertion
checked: program
	@+$(MAKE_ON_ALL_CORES) $(CHECKED)/framelet

sturdy-native: program
	FRAMELET_JIT_THRESHOLD=0 TIERS_SEED=$(SEED) TIERS_COUNT=3000 tests/run $(BUILD)/framelet

sturdy-suite: checked
	PROJECT=$(CURDIR) tests/harness/scenarios.py -v $(CHECKED)/framelet tests/sturdy/planted.scenarios
	tests/run $(UNCHECKED_TESTS:%=--skip %) $(CHECKED)/framelet

sturdy-collect: checked
	FRAMELET_COLLECT_EVERY=200 tests/run --skip stream --skip=--debug --skip seqs $(CHECKED)/framelet \
		$(COLLECT_OFTEN_TESTS)

sturdy-fuzz: checked
	tests/sturdy/fuzz/run --seed $(SEED) --calls 10 --patience 30 $(CHECKED)/framelet

sturdy-stream: program
	tests/sturdy/streaming/run --source unchunked $(BUILD)/framelet

-include $(CHECKED_OBJECTS:.o=.d)
