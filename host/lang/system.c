/* java.lang.System and java.lang.Runtime. */
#include "host/lang/system.h"

#include <limits.h>
#include <pwd.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include "vm/collections/array.h"
#include "vm/collections/arrays.h"
#include "vm/collections/collection.h"
#include "vm/collections/equality.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/concurrent/pool.h"
#include "vm/io/streams.h"
#include "vm/memory/collector.h"
#include "vm/memory/heap.h"
#include "vm/memory/sweep.h"
#include "vm/numbers/number.h"
#include "vm/object/member.h"
#include "vm/seqs/seq.h"
#include "vm/text/symbol.h"

CLASS(System, "java.lang.System", "");
CLASS(Runtime, "java.lang.Runtime", "");

Value (*describe_classpath)(void);

Value working_directory(void)
{
    char *path = heap_alloc_bytes(PATH_MAX);
    return string_from_c(getcwd(path, PATH_MAX) == NULL ? "." : path);
}

static const char *variable_or(const char *name, const char *fallback)
{
    const char *value = getenv(name);
    return value != NULL && value[0] != '\0' ? value : fallback;
}

static Value initial_properties(void)
{
    struct utsname system = {0};
    uname(&system);
    const struct passwd *user = getpwuid(getuid());
    /* Libraries choose code by Java's version, so it is that of the Java whose results we give. */
    const char *const pairs[][2] = {
        {"file.encoding", "UTF-8"},
        {"native.encoding", "UTF-8"},
        {"file.separator", "/"},
        {"path.separator", ":"},
        {"line.separator", "\n"},
        {"java.io.tmpdir", variable_or("TMPDIR", "/tmp")},
        {"java.version", "21"},
        {"java.specification.version", "21"},
        {"java.runtime.version", "21"},
        {"java.vm.specification.version", "21"},
        {"java.class.version", "65.0"},
        {"java.runtime.name", "framelet"},
        {"java.vm.name", "framelet"},
        {"java.vm.vendor", "framelet"},
        {"java.vm.version", "21"},
        {"java.vendor", "framelet"},
        {"os.name", system.sysname},
        {"os.version", system.release},
        {"os.arch", strcmp(system.machine, "x86_64") == 0 ? "amd64" : system.machine},
        {"user.dir", string_to_c(working_directory())},
        {"user.home", variable_or("HOME", user == NULL ? "?" : user->pw_dir)},
        {"user.name", user == NULL ? "?" : user->pw_name},
        {"user.language", "en"},
    };
    Value table = construct(CLS(Properties), NULL, 0);
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        CALL_METHOD("put", table, string_from_c(pairs[i][0]), string_from_c(pairs[i][1]));
    return table;
}

static Value properties(void)
{
    return ONCE(initial_properties());
}

Value system_properties(void)
{
    return properties();
}

Value system_properties_for_java(void)
{
    Value chosen = map_empty(), initial = initial_properties();
    FOR_SEQ (cell, properties()) {
        Value key = coll_nth(seq_first(cell), 0, NIL), value = coll_nth(seq_first(cell), 1, NIL);
        if (!is_string(key) || !is_string(value))
            continue;
        bool must_agree = string_equals_c(key, "file.encoding") ||
                          string_equals_c(key, "java.io.tmpdir") ||
                          string_equals_c(key, "user.home");
        if (must_agree || !equiv(value, coll_get(initial, key, NIL)))
            chosen = coll_assoc(chosen, key, value);
    }
    return chosen;
}

/* Working out the classpath can take a while, so it is left until it is asked for. */
static Value properties_with_classpath(void)
{
    Value key = string_from_c("java.class.path");
    if (describe_classpath != NULL && CALL_METHOD("get", properties(), key) == NIL)
        CALL_METHOD("put", properties(), key, describe_classpath());
    return properties();
}

static Value property_key(Value key)
{
    if (as_string(key)->length == 0)
        THROW(IllegalArgumentException, "key can't be empty");
    return key;
}

Value system_property(const char *name)
{
    return CALL_METHOD("getProperty", properties(), string_from_c(name));
}

STATIC_METHOD(System, getProperty, 1, 2)
{
    bool is_classpath = string_equals_c(property_key(args[0]), "java.class.path");
    Value table = is_classpath ? properties_with_classpath() : properties();
    Value value = CALL_METHOD("getProperty", table, args[0]);
    return value == NIL && argc > 1 ? args[1] : value;
}

STATIC_METHOD(System, setProperty, 2, 2)
{
    return CALL_METHOD("put", properties(), property_key(args[0]), (Value)as_string(args[1]));
}

STATIC_METHOD(System, clearProperty, 1, 1)
{
    return CALL_METHOD("remove", properties(), property_key(args[0]));
}

STATIC_METHOD(System, getProperties, 0, 0)
{
    return properties_with_classpath();
}

Value environment_map(void)
{
    Value map = map_empty();
    for (char **entry = environ; *entry != NULL; entry++) {
        const char *equals = strchr(*entry, '=');
        if (equals != NULL)
            map = coll_assoc(map, string_from_utf8(*entry, (size_t)(equals - *entry)),
                             string_from_c(equals + 1));
    }
    return map;
}

/* The names that the program has asked for, with nil for all. Reports go by it to mask secrets. */
static Value variables_read;

STATIC_METHOD(System, getenv, 0, 1)
{
    Value name = argc == 0 ? NIL : (Value)as_string(args[0]);
    Value known = __atomic_load_n(&variables_read, __ATOMIC_ACQUIRE);
    while (!coll_contains(known, name) &&
           !__atomic_compare_exchange_n(&variables_read, &known, coll_assoc(known, name, name),
                                        false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) {
    }
    if (argc == 0)
        return environment_map();
    const char *value = getenv(string_to_c(args[0]));
    return value == NULL ? NIL : string_from_c(value);
}

HOST_INTERNAL(environment_unnoted, "environment", 0, 0, "([])",
              "Gives the environment, without that counting as the program's reading it.")
{
    return environment_map();
}

HOST_INTERNAL(environment_reads, "environment-reads", 0, 0, "([])",
              "Gives a map whose keys are the variables that the program has asked for. The key "
              "nil says that it has taken them all.")
{
    return __atomic_load_n(&variables_read, __ATOMIC_ACQUIRE);
}

int64_t current_time_millis(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

STATIC_METHOD(System, currentTimeMillis, 0, 0)
{
    return long_new(current_time_millis());
}

STATIC_METHOD(System, nanoTime, 0, 0)
{
    return long_new(monotonic_nanos());
}

STATIC_METHOD(System, lineSeparator, 0, 0)
{
    return string_from_c("\n");
}

STATIC_METHOD(System, identityHashCode, 1, 1)
{
    return fixnum(args[0] == NIL ? 0 : identity_hash(args[0]));
}

STATIC_METHOD(System, exit, 1, 1)
{
    process_exit(as_int(args[0]));
}

STATIC_METHOD(System, gc, 0, 0)
{
    locals_sweep();
    collector_run();
    return NIL;
}

/* There is no java.io.Console, which Java reports in this way. */
STATIC_METHOD(System, console, 0, 0)
{
    return NIL;
}

/* What the program has put in the place of System/in, out and err; nil where it has not. */
static Value replaced_streams[3];

static Value system_stream(int descriptor)
{
    Value replacement = replaced_streams[descriptor];
    return replacement != NIL ? replacement : standard_stream(descriptor);
}

STATIC_FIELD(System, in)
{
    return system_stream(STDIN_FILENO);
}

STATIC_FIELD(System, out)
{
    return system_stream(STDOUT_FILENO);
}

STATIC_FIELD(System, err)
{
    return system_stream(STDERR_FILENO);
}

STATIC_METHOD(System, setIn, 1, 1)
{
    replaced_streams[STDIN_FILENO] = (Value)expect(args[0], CLS(InputStream));
    return NIL;
}

STATIC_METHOD(System, setOut, 1, 1)
{
    replaced_streams[STDOUT_FILENO] = (Value)expect(args[0], CLS(PrintStream));
    return NIL;
}

STATIC_METHOD(System, setErr, 1, 1)
{
    replaced_streams[STDERR_FILENO] = (Value)expect(args[0], CLS(PrintStream));
    return NIL;
}

static const Array *copied_array(Value v, const char *role, int64_t start, int64_t count)
{
    if (v == NIL)
        throw_cast(v, "array");
    if (!is_array(v))
        THROW(ArrayStoreException, "arraycopy: %s type %C is not an array", role, v);
    if (start < 0 || count < 0 || start + count > AS(Array, v)->length)
        THROW(ArrayIndexOutOfBoundsException,
              "arraycopy: %s range [%ld, %ld) out of bounds for length %d", role, start,
              start + count, AS(Array, v)->length);
    return AS(Array, v);
}

STATIC_METHOD(System, arraycopy, 5, 5)
{
    int from = as_int(args[1]);
    int to = as_int(args[3]);
    int count = as_int(args[4]);
    const Array *source = copied_array(args[0], "source", from, count);
    const Array *target = copied_array(args[2], "destination", to, count);
    if (source->kind != target->kind)
        THROW(ArrayStoreException, "arraycopy: type mismatch: can not copy %C into %C", args[0],
              args[2]);
    size_t size = element_size(source->kind);
    if (source->header.cls == target->header.cls)
        memmove(ARRAY_DATA(char, args[2]) + to * size, source->data + from * size, count * size);
    else
        for (int i = 0; i < count; i++)
            array_set(args[2], to + i, array_get(args[0], from + i));
    return NIL;
}

STATIC_METHOD(Runtime, getRuntime, 0, 0)
{
    return ONCE(NEW_OBJECT(Object, CLS(Runtime)));
}

METHOD(Runtime, availableProcessors, 0, 0)
{
    return fixnum(processor_count());
}

METHOD(Runtime, maxMemory, 0, 0)
{
    return long_new((int64_t)heap_cap());
}

METHOD(Runtime, totalMemory, 0, 0)
{
    return long_new((int64_t)collector_heap_bytes());
}

METHOD(Runtime, freeMemory, 0, 0)
{
    return long_new((int64_t)collector_free_bytes());
}

METHOD(Runtime, gc, 0, 0)
{
    locals_sweep();
    collector_run();
    return NIL;
}

METHOD(Runtime, addShutdownHook, 1, 1)
{
    shutdown_hook_add((Value)expect(args[1], CLS(Thread)));
    return NIL;
}

METHOD(Runtime, removeShutdownHook, 1, 1)
{
    return boolean(shutdown_hook_remove(args[1]));
}

METHOD(Runtime, exit, 1, 1)
{
    process_exit(as_int(args[1]));
}

METHOD(Runtime, halt, 1, 1)
{
    int status = process_exit_status(as_int(args[1]));
    flush_standard_output();
    _exit(status);
}
