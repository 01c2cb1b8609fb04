# The bridge to Java, which needs a JDK's javac and jni.h. Without them, framelet is built with
# no_bridge.c in its place. The Makefile includes this once it has listed the objects.

## JDK=DIR: the JDK to build the bridge with; by default that of javac, and if empty, none
JDK ?= $(patsubst %/bin/javac,%,$(realpath $(shell command -v javac)))
JAVA_SOURCES := $(sort $(wildcard host/jvm/java/framelet/jvm/*.java))
BRIDGE_OBJECTS := $(call objects_in,host/jvm/bridge)
JNI_FLAGS = -isystem $(JDK)/include -isystem $(JDK)/include/linux
# Joining strings through invokedynamic would slow each start of a JVM.
JAVAC = $(JDK)/bin/javac --release 17 -XDstringConcat=inline -Xlint:all

ifeq ($(wildcard $(JDK)/include/jni.h),)
RUNTIME_OBJECTS := $(filter-out $(BRIDGE_OBJECTS),$(RUNTIME_OBJECTS))
else
RUNTIME_OBJECTS := $(filter-out $(BUILD)/host/jvm/no_bridge.o,$(RUNTIME_OBJECTS))
JAVA_CLASSES_OBJECT = $(BUILD)/java.o
endif

$(BRIDGE_OBJECTS): private C_FLAGS += $(JNI_FLAGS)

# For each class, a line with its name and its size, and then its bytes.
$(BUILD)/java.classes: $(JAVA_SOURCES)
	@rm -rf $(BUILD)/java
	$(call say,JAVAC) $(JAVAC) -d $(BUILD)/java $(JAVA_SOURCES)
	@cd $(BUILD)/java && for file in framelet/jvm/*.class; do \
		echo "$${file%.class} $$(wc -c < $$file)"; cat $$file; done > ../java.classes

$(BUILD)/java.o: host/jvm/bridge/classes.S $(BUILD)/java.classes
	$(call say,EMBED) $(CC) -DCLASSES_PATH='"$(BUILD)/java.classes"' -c $< -o $@
