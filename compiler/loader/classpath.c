/* The classpath, and what is found on it: sources and resources. What deps.edn means
 * is the business of lib/framelet/project/deps.clj, which is loaded only if there is such a file.
 */
#include "compiler/loader/classpath.h"

#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "compiler/loader/eval.h"
#include "compiler/loader/jar.h"
#include "host/io/file.h"
#include "host/lang/system.h"
#include "vm/collections/array.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/exec/call.h"
#include "vm/io/streams.h"
#include "vm/memory/heap.h"
#include "vm/object/builtin.h"
#include "vm/object/upcalls.h"
#include "vm/seqs/seq.h"

#define DEFAULT_PATHS "src:."

typedef struct Entry {
    Value path;
    bool is_jar;
    bool is_implied; /* only a jar's manifest names it */
} Entry;

typedef LIST_OF(Entry) Entries;

static const char *given_paths;
static const char *default_extension;
static const char *advice = "";
static const Entries *known_entries;

void classpath_set(const char *paths)
{
    given_paths = paths;
    known_entries = NULL;
}

void classpath_extend_default(const char *folder)
{
    default_extension = folder;
    known_entries = NULL;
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
            LIST_PUSH(*entries, (Entry){path, is_file, true});
    }
}

static void add_path(Entries *entries, const char *path)
{
    Value text = path_normalize_slashes(string_from_c(path[0] == '\0' ? "." : path));
    bool is_file = S_ISREG(mode_of(text));
    if (is_file && jar_index(string_to_c(text)) == NIL)
        writer_format(standard_error(), "framelet: %s, on the classpath, cannot be read as a jar\n",
                      path);
    else
        LIST_PUSH(*entries, (Entry){text, is_file, false});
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

static void add_project_paths(Entries *entries)
{
    Value project = call0(UPCALL(deps_project_classpath));
    FOR_SEQ (cell, coll_get(project, KEYWORD("paths"), NIL))
        add_path(entries, path_argument(seq_first(cell)));
    advice = string_to_c(to_str(coll_get(project, KEYWORD("advice"), NIL)));
}

/* They come last, so that a jar which the user gave is never hidden by one that a manifest names.
 */
static void follow_manifests(Entries *entries)
{
    Value known = NIL;
    for (int i = 0; i < entries->count; i++) {
        if (!entries->items[i].is_jar)
            continue;
        if (known == NIL)
            known = real_paths(entries);
        add_implied_paths(entries, entries->items[i].path, &known);
    }
}

static const Entries *classpath_entries(void)
{
    const Entries *known = __atomic_load_n(&known_entries, __ATOMIC_ACQUIRE);
    if (known != NULL)
        return known;
    Entries *entries = NEW(Entries);
    if (given_paths != NULL)
        add_paths(entries, given_paths);
    else if (access("deps.edn", F_OK) == 0)
        add_project_paths(entries);
    else
        add_paths(entries, DEFAULT_PATHS);
    if (given_paths == NULL && default_extension != NULL)
        add_path(entries, default_extension);
    follow_manifests(entries);
    describe_classpath = classpath_text;
    __atomic_store_n(&known_entries, entries, __ATOMIC_RELEASE);
    return entries;
}

Value classpath_text(void)
{
    const Entries *entries = classpath_entries();
    Text text = {0};
    for (int i = 0; i < entries->count && !entries->items[i].is_implied; i++)
        text_format(&text, "%s%S", i == 0 ? "" : ":", entries->items[i].path);
    return text_to_string(&text);
}

const char *classpath_advice(void)
{
    return advice;
}

static Value path_in_folder(const Entry *folder, Value resource)
{
    return string_equals_c(folder->path, ".") ? resource : path_join(folder->path, resource);
}

/* Whether the entry has a file or a folder of this name. */
static bool has_resource(const Entry *entry, Value resource)
{
    if (!entry->is_jar)
        return mode_of(path_join(entry->path, resource)) != 0;
    Value index = jar_index(string_to_c(entry->path));
    return coll_contains(index, resource) || coll_contains(index, string_format("%S/", resource));
}

static const Entry *holder_of(Value resource)
{
    const Entries *entries = classpath_entries();
    for (int i = 0; i < entries->count; i++)
        if (has_resource(&entries->items[i], resource))
            return &entries->items[i];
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

static Source *jar_source(const Entry *jar, Value resource)
{
    Value bytes = jar_read(string_to_c(jar->path), resource);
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

static Source *source_in(const Entry *entry, const char *resource)
{
    Value name = string_from_c(resource);
    Source *source = entry->is_jar ? jar_source(entry, name) : folder_source(entry, name);
    if (source != NULL)
        source->resource = heap_strdup(resource);
    return source;
}

Source *classpath_source(const char *resource)
{
    const Entries *entries = classpath_entries();
    Source *source = NULL;
    for (int i = 0; i < entries->count && source == NULL; i++)
        source = source_in(&entries->items[i], resource);
    return source;
}

void classpath_each_source(const char *resource, void (*visit)(Source *source, void *data),
                           void *data)
{
    const Entries *entries = classpath_entries();
    for (int i = 0; i < entries->count; i++) {
        Source *source = source_in(&entries->items[i], resource);
        if (source != NULL)
            visit(source, data);
    }
}

HOST_INTERNAL(rt_resource_holders, "resource-holders", 1, 1, "([name])",
              "Gives the folders and jars of the classpath that have the resource, as Files.")
{
    const Entries *entries = classpath_entries();
    Value holders = vector_empty();
    if (as_string(args[0])->length > 0 && AS(String, args[0])->units[0] == '/')
        return holders;
    for (int i = 0; i < entries->count; i++)
        if (has_resource(&entries->items[i], args[0]))
            holders = vector_conj(holders, file_new(entries->items[i].path));
    return holders;
}
