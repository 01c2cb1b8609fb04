/* The kinds of host objects. They are taken apart and made again through their public members, so
 * nothing in a file depends on how one is laid out. Only the classes listed here can be named. */
#include "debug/store/kind.h"
#include "vm/collections/collection.h"
#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/numbers/number.h"
#include "vm/object/member.h"
#include "vm/seqs/seq.h"

#define MOST_GETTERS 4

typedef struct HostValue {
    const char *class_name;
    const char *maker; /* "new", or a static method */
    const char *getters[MOST_GETTERS];
    const char *setter; /* takes what the last getter gave, in place of the maker */
} HostValue;

#define BY_TEXT(class_name, maker)            \
    {                                         \
        class_name, maker, {"toString"}, NULL \
    }
#define BY_GETTERS(class_name, maker, ...)     \
    {                                          \
        class_name, maker, {__VA_ARGS__}, NULL \
    }

static const HostValue host_values[] = {
    BY_GETTERS("java.lang.Object", "new", NULL),
    BY_TEXT("java.lang.StringBuilder", "new"),
    BY_TEXT("java.lang.StringBuffer", "new"),
    BY_GETTERS("java.lang.StackTraceElement", "new", "getClassName", "getMethodName", "getFileName",
               "getLineNumber"),
    BY_TEXT("java.io.File", "new"),
    BY_GETTERS("java.math.MathContext", "new", "getPrecision", "getRoundingMode"),
    BY_TEXT("java.net.URI", "new"),
    BY_TEXT("java.net.URL", "new"),
    BY_GETTERS("java.nio.charset.Charset", "forName", "name"),
    BY_TEXT("java.nio.file.Path", "of"),
    BY_GETTERS("java.sql.Date", "new", "getTime"),
    {"java.sql.Timestamp", "new", {"getTime", "getNanos"}, "setNanos"},
    BY_TEXT("java.time.Duration", "parse"),
    BY_TEXT("java.time.Instant", "parse"),
    BY_TEXT("java.time.LocalDate", "parse"),
    BY_TEXT("java.time.LocalDateTime", "parse"),
    BY_TEXT("java.time.LocalTime", "parse"),
    BY_TEXT("java.time.OffsetDateTime", "parse"),
    BY_TEXT("java.time.Period", "parse"),
    BY_TEXT("java.time.YearMonth", "parse"),
    BY_TEXT("java.time.ZonedDateTime", "parse"),
    BY_TEXT("java.time.ZoneId", "of"),
    BY_GETTERS("java.util.Date", "new", "getTime"),
    BY_GETTERS("java.util.Locale", "new", "getLanguage", "getCountry"),
    BY_GETTERS("java.util.TimeZone", "getTimeZone", "getID"),
    BY_TEXT("java.util.UUID", "fromString"),
    BY_GETTERS("java.util.concurrent.atomic.AtomicBoolean", "new", "get"),
    BY_GETTERS("java.util.concurrent.atomic.AtomicInteger", "new", "get"),
    BY_GETTERS("java.util.concurrent.atomic.AtomicLong", "new", "get"),
    BY_GETTERS("java.util.regex.Pattern", "compile", "pattern", "flags"),
};

static const HostValue enum_value = BY_GETTERS(NULL, "valueOf", "name");

typedef enum Filling { FILL_ITEMS, FILL_KEYS, FILL_ENTRIES, FILL_VALUE } Filling;

typedef struct HostCollection {
    const char *class_name;
    Filling filling;
    bool is_sorted;
} HostCollection;

static const HostCollection host_collections[] = {
    {"java.util.ArrayDeque", FILL_ITEMS, false},
    {"java.util.ArrayList", FILL_ITEMS, false},
    {"java.util.LinkedList", FILL_ITEMS, false},
    {"java.util.Stack", FILL_ITEMS, false},
    {"java.util.Vector", FILL_ITEMS, false},
    {"java.util.concurrent.ConcurrentLinkedDeque", FILL_ITEMS, false},
    {"java.util.concurrent.ConcurrentLinkedQueue", FILL_ITEMS, false},
    {"java.util.HashSet", FILL_KEYS, false},
    {"java.util.LinkedHashSet", FILL_KEYS, false},
    {"java.util.PriorityQueue", FILL_KEYS, true},
    {"java.util.TreeSet", FILL_KEYS, true},
    {"java.util.HashMap", FILL_ENTRIES, false},
    {"java.util.IdentityHashMap", FILL_ENTRIES, false},
    {"java.util.LinkedHashMap", FILL_ENTRIES, false},
    {"java.util.Properties", FILL_ENTRIES, false},
    {"java.util.TreeMap", FILL_ENTRIES, true},
    {"java.util.concurrent.ConcurrentHashMap", FILL_ENTRIES, false},
    {"java.util.concurrent.atomic.AtomicReference", FILL_VALUE, false},
};

/* Values */

static const HostValue *host_value_for(Class *cls)
{
    if (class_extends(cls, CLS(Enum)))
        return &enum_value;
    for (Class **above = class_ancestors(cls); *above != NULL; above++)
        for (size_t i = 0; i < COUNT_OF(host_values); i++)
            if (strcmp(host_values[i].class_name, (*above)->name) == 0 &&
                (*above != CLS(Object) || cls == CLS(Object)))
                return &host_values[i];
    return NULL;
}

typedef struct Making {
    Class *cls;
    Parts *parts;
} Making;

static Value make_by_members(void *data)
{
    const Making *making = data;
    const HostValue *row = host_value_for(making->cls);
    const Value *args;
    int count = (int)take_rest(making->parts, &args), expected = 0;
    while (row != NULL && expected < MOST_GETTERS && row->getters[expected] != NULL)
        expected++;
    if (row == NULL || count != expected)
        return NIL;
    for (int i = 0; i < count; i++)
        if (is_object(args[i]) && !is_string(args[i]) && !has_class(args[i], CLS(Long)) &&
            !has_class(args[i], CLS(RoundingMode)))
            return NIL;
    MemberKind kind = strcmp(row->maker, "new") == 0 ? MEMBER_CONSTRUCTOR : MEMBER_STATIC;
    Value made = call_with(member_site_new(kind, making->cls, row->maker), args,
                           count - (row->setter != NULL));
    if (row->setter != NULL)
        CALL_METHOD(row->setter, made, args[count - 1]);
    return made;
}

/* Its text may have been masked, or may mean nothing to this release. */
KIND(host_value, "host-value")
{
    Value name = take_of(parts, CLS(String)), made;
    Making making = {library_class_named(string_to_c(name)), parts};
    bool is_made = making.cls != NULL && try_call(CATCH_HANDLE, make_by_members, &making, &made) &&
                   made != NIL;
    return is_made ? made : placeholder_new(name);
}

static const Kind *describe_host_value(Encoder *encoder, Value v, const HostValue *row)
{
    add_name(encoder, row->class_name != NULL ? row->class_name : class_of(v)->name);
    for (int i = 0; i < MOST_GETTERS && row->getters[i] != NULL; i++) {
        Value part = CALL_METHOD(row->getters[i], v);
        add_part(encoder, is_string(part) ? to_str(substituted(encoder, NIL, part)) : part);
    }
    return &host_value_kind;
}

/* Collections */

static const HostCollection *host_collection_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(host_collections); i++)
        if (strcmp(host_collections[i].class_name, name) == 0)
            return &host_collections[i];
    return NULL;
}

typedef struct Adding {
    Value collection, key, value;
} Adding;

static Value add_to_collection(void *data)
{
    const Adding *adding = data;
    if (adding->value == NONE)
        return CALL_METHOD("add", adding->collection, adding->key);
    return CALL_METHOD("put", adding->collection, adding->key, adding->value);
}

static void fill_host_collection(Value shell, Parts *contents)
{
    const HostCollection *row = host_collection_named(class_of(shell)->name);
    if (row->filling == FILL_VALUE) {
        CALL_METHOD("set", shell, take(contents));
        return;
    }
    while (contents->left > 0) {
        Adding adding = {shell, take(contents), NONE};
        if (row->filling == FILL_ENTRIES)
            adding.value = take(contents);
        if (row->filling != FILL_ITEMS && !is_plain(adding.key))
            throw_damaged("a key of a %C is a %C", shell, adding.key);
        /* A key that was masked may not compare with the others, and is then left out. */
        if (row->is_sorted)
            try_call(CATCH_HANDLE, add_to_collection, &adding, &(Value){NIL});
        else
            add_to_collection(&adding);
    }
}

SHELL_KIND(host_collection, "host-collection")
{
    Value name = take_of(parts, CLS(String));
    const HostCollection *row = host_collection_named(string_to_c(name));
    Class *cls = row != NULL ? library_class_named(row->class_name) : NULL;
    return cls != NULL ? construct(cls, NULL, 0) : placeholder_new(name);
}

static bool add_plain_key(Value key, void *encoder)
{
    return is_plain(key) && add_each_item(key, encoder);
}

static bool add_plain_entry(Value entry, void *encoder)
{
    Value key = CALL_METHOD("getKey", entry);
    return is_plain(key) && add_each_entry(key, CALL_METHOD("getValue", entry), encoder);
}

/* One whose keys need the program's code to find their places cannot be filled while opening. */
static const Kind *describe_host_collection(Encoder *encoder, Value v, const HostCollection *row)
{
    static const Visit adders[] = {[FILL_ITEMS] = add_each_item,
                                   [FILL_KEYS] = add_plain_key,
                                   [FILL_ENTRIES] = add_plain_entry};
    if (row->is_sorted && CALL_METHOD("comparator", v) != NIL)
        return NULL;
    add_name(encoder, row->class_name);
    begin_contents(encoder);
    if (row->filling == FILL_VALUE)
        add_data(encoder, NIL, CALL_METHOD("get", v));
    else if (!seq_each(v, adders[row->filling], encoder))
        return NULL;
    return &host_collection_kind;
}

typedef struct Describing {
    Encoder *encoder;
    Value v;
} Describing;

static Value describe_by_members(void *data)
{
    const Describing *job = data;
    const HostCollection *collection = host_collection_named(class_of(job->v)->name);
    if (collection != NULL)
        return (Value)describe_host_collection(job->encoder, job->v, collection);
    const HostValue *row = host_value_for(class_of(job->v));
    return row != NULL ? (Value)describe_host_value(job->encoder, job->v, row) : NIL;
}

/* Another thread may be changing a collection, which is no reason to give up on the file. */
const Kind *describe_host_object(Encoder *encoder, Value v)
{
    Value kind;
    bool is_described =
        try_call(CATCH_HANDLE, describe_by_members, &(Describing){encoder, v}, &kind);
    return is_described ? AS(const Kind, kind) : NULL;
}
