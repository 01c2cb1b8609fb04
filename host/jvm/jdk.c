/* Finding the JDK, and keeping its options: see jdk.h. */
#include "host/jvm/jdk.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "vm/collections/vector.h"
#include "vm/exec/error.h"
#include "vm/memory/heap.h"
#include "vm/object/class_loading.h"
#include "vm/object/foreign.h"
#include "vm/object/upcalls.h"
#include "vm/text/text.h"

#define OLDEST_VERSION 17

JavaClasspath java_classpath;
static Value options;

void jdk_offer(JavaClasspath classpath)
{
    java_classpath = classpath;
    bridge_install();
}

void jdk_refuse(void)
{
    foreign_runtime = NULL;
    class_provide_last(NULL);
}

Value jdk_options(void)
{
    return options != NIL ? options : vector_empty();
}

void jdk_add_option(const char *option)
{
    options = vector_conj(jdk_options(), string_from_c(option));
    if (!has_prefix(option, "-D") || option[2] == '\0' || option[2] == '=')
        return;
    char *value = heap_strdup(option + 2);
    Value key = string_from_c(strsep(&value, "="));
    call_host_static(UPCALL_CLASS(System), "setProperty",
                     VALUES_AND_COUNT(key, string_from_c(value != NULL ? value : "")));
}

INTERNAL(rt_add_jvm_option, "add-jvm-option", 1, 1, "([option])",
         "Gives the JVM an option, as -J does, if none has started yet.")
{
    jdk_add_option(string_to_c(args[0]));
    return NIL;
}

static const char *file_in(const char *folder, const char *name)
{
    return string_to_c(string_format("%s/%s", folder, name));
}

/* What lies above bin/java, for the first `java` on the PATH. */
static const char *home_on_path(void)
{
    char *rest = heap_strdup(getenv("PATH") != NULL ? getenv("PATH") : "");
    char java[PATH_MAX];
    while (rest != NULL) {
        const char *path = file_in(strsep(&rest, ":"), "java");
        if (access(path, X_OK) == 0 && realpath(path, java) != NULL) {
            *strrchr(java, '/') = '\0';
            return realpath(file_in(java, ".."), java) != NULL ? heap_strdup(java) : NULL;
        }
    }
    return NULL;
}

/* 0 if the folder holds no JDK. Java 8 calls itself 1.8. */
static int version_of(const char *home)
{
    FILE *release = fopen(file_in(home, "release"), "re");
    if (release == NULL)
        return 0;
    int version = 0;
    char line[LINE_MAX];
    while (version == 0 && fgets(line, sizeof line, release) != NULL)
        if (has_prefix(line, "JAVA_VERSION=\""))
            version = (int)strtol(strchr(line, '"') + 1, NULL, 10);
    fclose(release);
    return version;
}

static Value find_home(void)
{
    const char *home = getenv("JAVA_HOME");
    if (home == NULL || home[0] == '\0')
        home = home_on_path();
    return home != NULL && version_of(home) >= OLDEST_VERSION ? (Value)heap_strdup(home)
                                                              : FALSE_VALUE;
}

const char *jdk_home(void)
{
    if (foreign_runtime == NULL)
        return NULL;
    Value home = ONCE(find_home());
    return home == FALSE_VALUE ? NULL : (const char *)home;
}
