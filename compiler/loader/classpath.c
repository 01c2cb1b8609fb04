/* The classpath, and what is found on it: sources and resources.
 *
 * A project may list a hundred jars, so none is opened until a search reaches it. */
#include "compiler/loader/classpath.h"

#include <assert.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "compiler/loader/eval.h"
#include "compiler/loader/jar.h"
#include "compiler/loader/project.h"
#include "host/io/file.h"
#include "host/jvm/jdk.h"
#include "host/lang/system.h"
#include "vm/collections/array.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/io/streams.h"
#include "vm/memory/heap.h"
#include "vm/object/builtin.h"
#include "vm/object/class_loading.h"
#include "vm/object/upcalls.h"
#include "vm/seqs/seq.h"

#define DEFAULT_PATHS "src:."

typedef struct Entry {
    Value path;
    bool is_jar;
    bool is_reported; /* as a file that is no jar */
} Entry;

typedef LIST_OF(Entry) Entries;

/* It never changes, but for `implied` being set once: an addition makes a new one. */
typedef struct Classpath {
    Entries listed;
    const Entries *implied; /* what only the manifests of jars name; NULL until it is needed */
} Classpath;

static const char *given_paths;
static LIST_OF(const char *) extra_paths;
static const char *default_extension;
static Classpath *current;

void classpath_set(const char *paths)
{
    assert(current == NULL);
    given_paths = paths;
}

void classpath_add_extra(const char *paths)
{
    assert(current == NULL);
    LIST_PUSH(extra_paths, paths);
}

void classpath_extend_default(const char *folder)
{
    assert(current == NULL);
    default_extension = folder;
}

bool classpath_is_default(void)
{
    return given_paths == NULL && !project_exists();
}

static mode_t mode_of(Value path)
{
    struct stat status;
    return stat(path_argument(path), &status) == 0 ? status.st_mode : 0;
}

/* With no links in it; nil if there is no such file. */
static Value real_path(Value path)
{
    char resolved[PATH_MAX];
    return realpath(path_argument(path), resolved) != NULL ? string_from_c(resolved) : NIL;
}

/* Gives a set of the real paths of the entries. */
static Value real_paths(const Entries *entries)
{
    Value paths = set_empty();
    for (int i = 0; i < entries->count; i++)
        paths = coll_conj(paths, real_path(entries->items[i].path));
    return paths;
}

/* framelet stands in for Clojure's own jar, which would take longer to index than all of start-up.
 */
static bool is_clojure_itself(Value path)
{
    const char *name = string_to_c(path_name(path));
    return strcmp(name, "clojure.jar") == 0 || has_prefix(name, "clojure-1.");
}

/* A manifest's Class-Path names what the jar needs, relative to its folder. Debian's jars find
 * their dependencies so. As in Java, one that is absent is passed over. */
static void add_implied_paths(Entries *entries, Value jar, Value *known)
{
    char *rest = jar_attribute(string_to_c(jar), "Class-Path");
    while (rest != NULL) {
        const char *name = strsep(&rest, " ");
        if (has_prefix(name, "file:"))
            name += strlen("file:");
        if (name[0] == '\0')
            continue;
        Value path = string_from_c(name);
        path = real_path(name[0] == '/' ? path : path_join(path_parent(real_path(jar)), path));
        if (path == NIL || coll_contains(*known, path) || is_clojure_itself(path))
            continue;
        *known = coll_conj(*known, path);
        bool is_file = S_ISREG(mode_of(path));
        if (!is_file || jar_index(string_to_c(path)) != NIL)
            LIST_PUSH(*entries, (Entry){.path = path, .is_jar = is_file});
    }
}

static void add_path(Entries *entries, const char *path)
{
    Value text = path_normalize_slashes(string_from_c(path[0] == '\0' ? "." : path));
    LIST_PUSH(*entries, (Entry){.path = text, .is_jar = S_ISREG(mode_of(text))});
}

/* As in Java, a * after a folder stands for the jars in it. */
static void add_path_or_jars(Entries *entries, const char *path)
{
    glob_t found;
    if (!string_equals_c(path_name(string_from_c(path)), "*")) {
        add_path(entries, path);
    } else if (glob(string_to_c(string_format("%s.jar", path)), 0, NULL, &found) == 0) {
        for (size_t i = 0; i < found.gl_pathc; i++)
            add_path(entries, found.gl_pathv[i]);
        globfree(&found);
    }
}

static void add_paths(Entries *entries, const char *paths)
{
    char *rest = heap_strdup(paths);
    while (rest != NULL)
        add_path_or_jars(entries, strsep(&rest, ":"));
}

static Classpath *first_classpath(void)
{
    Classpath *classpath = NEW(Classpath);
    Entries *entries = &classpath->listed;
    FOR_SEQ (cell, project_get(KEYWORD("paths")))
        add_path(entries, path_argument(seq_first(cell)));
    if (given_paths != NULL)
        add_paths(entries, given_paths);
    if (classpath_is_default())
        add_paths(entries, DEFAULT_PATHS);
    if (classpath_is_default() && default_extension != NULL)
        add_path(entries, default_extension);
    for (int i = 0; i < extra_paths.count; i++)
        add_paths(entries, extra_paths.items[i]);
    return classpath;
}

/* The main thread needs it before it starts any other. */
static Classpath *current_classpath(void)
{
    if (__atomic_load_n(&current, __ATOMIC_ACQUIRE) == NULL) {
        __atomic_store_n(&current, first_classpath(), __ATOMIC_RELEASE);
        describe_classpath = classpath_text;
    }
    return __atomic_load_n(&current, __ATOMIC_ACQUIRE);
}

static const Entries *follow_manifests(const Entries *listed)
{
    Entries *implied = NEW(Entries);
    Value known = NIL;
    for (int i = 0; i < listed->count + implied->count; i++) {
        Entry entry = i < listed->count ? listed->items[i] : implied->items[i - listed->count];
        if (!entry.is_jar || is_clojure_itself(entry.path))
            continue;
        if (known == NIL)
            known = real_paths(listed);
        add_implied_paths(implied, entry.path, &known);
    }
    return implied;
}

/* NULL past the end. What manifests name comes last, so that it hides no jar which the user gave.
 */
static Entry *entry_at(Classpath *classpath, int index)
{
    if (index < classpath->listed.count)
        return &classpath->listed.items[index];
    const Entries *implied = __atomic_load_n(&classpath->implied, __ATOMIC_ACQUIRE);
    if (implied == NULL) {
        implied = follow_manifests(&classpath->listed);
        __atomic_store_n(&classpath->implied, implied, __ATOMIC_RELEASE);
    }
    index -= classpath->listed.count;
    return index < implied->count ? &implied->items[index] : NULL;
}

Value classpath_text(void)
{
    const Entries *entries = &current_classpath()->listed;
    Text text = {0};
    for (int i = 0; i < entries->count; i++)
        text_format(&text, "%s%S", i == 0 ? "" : ":", entries->items[i].path);
    return text_to_string(&text);
}

static Classpath *with_entry(const Classpath *classpath, Value path)
{
    Classpath *longer = NEW(Classpath);
    for (int i = 0; i < classpath->listed.count; i++)
        LIST_PUSH(longer->listed, classpath->listed.items[i]);
    add_path(&longer->listed, path_argument(path));
    return longer;
}

static bool lists(const Classpath *classpath, Value path)
{
    for (int i = 0; i < classpath->listed.count; i++)
        if (string_equals(classpath->listed.items[i].path, path))
            return true;
    return false;
}

static void append(Value path)
{
    Classpath *known = current_classpath();
    do {
        if (lists(known, path))
            return;
    } while (!__atomic_compare_exchange_n(&current, &known, with_entry(known, path), false,
                                          __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE));
    bridge_extend_classpath(path);
}

HOST_INTERNAL(rt_add_to_classpath, "add-to-classpath!", 1, 1, "([paths])",
              "Adds folders and jars to the end of the classpath, unless it has them.")
{
    FOR_SEQ (cell, args[0])
        append((Value)as_string(seq_first(cell)));
    call_host_static(UPCALL_CLASS(System), "setProperty",
                     VALUES_AND_COUNT(string_from_c("java.class.path"), classpath_text()));
    return NIL;
}

/* A map from the names in a jar. A file that is no jar has none, which is said once. */
static Value index_of(Entry *jar)
{
    Value index = jar->is_reported ? NIL : jar_index(string_to_c(jar->path));
    if (index == NIL && !__atomic_exchange_n(&jar->is_reported, true, __ATOMIC_RELAXED))
        writer_format(standard_error(), "framelet: %S, on the classpath, cannot be read as a jar\n",
                      jar->path);
    return index;
}

static Value path_in_folder(const Entry *folder, Value resource)
{
    return string_equals_c(folder->path, ".") ? resource : path_join(folder->path, resource);
}

/* Whether the entry has a file or a folder of this name. */
static bool has_resource(Entry *entry, Value resource)
{
    if (!entry->is_jar)
        return mode_of(path_join(entry->path, resource)) != 0;
    Value index = index_of(entry);
    return coll_contains(index, resource) || coll_contains(index, string_format("%S/", resource));
}

static const Entry *holder_of(Value resource)
{
    Classpath *classpath = current_classpath();
    Entry *entry;
    for (int i = 0; (entry = entry_at(classpath, i)) != NULL; i++)
        if (has_resource(entry, resource))
            return entry;
    return NULL;
}

bool classpath_has(Value resource)
{
    return holder_of(resource) != NULL;
}

Value classpath_read(Value resource)
{
    const Entry *entry = holder_of(resource);
    if (entry == NULL || entry->is_jar)
        return entry == NULL ? NIL : jar_read(string_to_c(entry->path), resource);
    Stream *file = input_on_descriptor(
        CLS(FileInputStream), open_file(path_argument(path_join(entry->path, resource)), O_RDONLY));
    Items bytes = input_read_fully((Value)file, BYTES, SIZE_MAX);
    stream_close(file);
    return items_to_array(BYTES, bytes.start, bytes.count);
}

static Source *jar_source(Entry *jar, Value resource)
{
    Value bytes = index_of(jar) != NIL ? jar_read(string_to_c(jar->path), resource) : NIL;
    if (bytes == NIL)
        return NULL;
    Value text = string_from_utf8(ARRAY_DATA(char, bytes), (size_t)AS(Array, bytes)->length);
    return source_new(string_to_c(string_format("%S!/%S", jar->path, resource)), text);
}

static Source *folder_source(const Entry *folder, Value resource)
{
    if (!S_ISREG(mode_of(path_join(folder->path, resource))))
        return NULL;
    const char *path = path_argument(path_in_folder(folder, resource));
    return source_from_file(path);
}

static Source *source_in(Entry *entry, const char *resource)
{
    Value name = string_from_c(resource);
    Source *source = entry->is_jar ? jar_source(entry, name) : folder_source(entry, name);
    if (source != NULL)
        source->resource = heap_strdup(resource);
    return source;
}

Source *classpath_source(const char *resource)
{
    Classpath *classpath = current_classpath();
    Source *source = NULL;
    Entry *entry;
    for (int i = 0; source == NULL && (entry = entry_at(classpath, i)) != NULL; i++)
        source = source_in(entry, resource);
    return source;
}

void classpath_each_source(const char *resource, void (*visit)(Source *source, void *data),
                           void *data)
{
    Classpath *classpath = current_classpath();
    /* A tool lists all that the jars depend on, so their manifests are not worth opening. */
    int limit = is_truthy(project_get(KEYWORD("resolved?"))) ? classpath->listed.count : INT_MAX;
    Entry *entry;
    for (int i = 0; i < limit && (entry = entry_at(classpath, i)) != NULL; i++) {
        if (entry->is_jar && !jar_may_have(string_to_c(entry->path), resource))
            continue;
        Source *source = source_in(entry, resource);
        if (source != NULL)
            visit(source, data);
    }
}

Source *classpath_folder_source(const char *resource)
{
    Entries *entries = &current_classpath()->listed;
    Source *source = NULL;
    for (int i = 0; i < entries->count && source == NULL; i++)
        if (!entries->items[i].is_jar)
            source = source_in(&entries->items[i], resource);
    return source;
}

HOST_INTERNAL(rt_resource_holders, "resource-holders", 1, 1, "([name])",
              "Gives the folders and jars of the classpath that have the resource, as Files.")
{
    Classpath *classpath = current_classpath();
    Value holders = vector_empty();
    if (as_string(args[0])->length > 0 && AS(String, args[0])->units[0] == '/')
        return holders;
    Entry *entry;
    for (int i = 0; (entry = entry_at(classpath, i)) != NULL; i++)
        if (has_resource(entry, args[0]))
            holders = vector_conj(holders, file_new(entry->path));
    return holders;
}
