/* The closures and lazy steps written in C that can travel, and the names of their captures.
 *
 * The names follow the order of the slots in this build. Files go by the names, so a native may
 * reorder its captures, as long as its row does too. A test fails for a native that is in neither
 * table, and for a row that does not fit its native. */
#include "debug/store/code.h"
#include "vm/collections/vector.h"

typedef struct StableNative {
    const char *name;
    const char *captures; /* with " &" at the end if any number more may follow */
    bool is_lazy_step;
} StableNative;

#define CLOSURE(name, captures)               \
    {                                         \
        "clojure.core/" name, captures, false \
    }
#define STEP(name, captures)                 \
    {                                        \
        "clojure.core/" name, captures, true \
    }
#define STAGE_OF(name) CLOSURE(name ":stage", "next argument state")
#define TRANSFORMING(name) STEP(name ":lazy", "f coll index"), STAGE_OF(name)

static const StableNative stable_natives[] = {
    CLOSURE("accessor:1", "basis key"),
    CLOSURE("cat:keep-reduced", "f"),
    CLOSURE("comp:fn", "f &"),
    CLOSURE("complement:fn", "f"),
    CLOSURE("constantly:fn", "value"),
    CLOSURE("eduction:step", "f"),
    CLOSURE("fnil:fn", "f &"),
    CLOSURE("juxt:fn", "f &"),
    CLOSURE("partial:fn", "f &"),
    CLOSURE("partition-by:stage", "next argument state key"),
    CLOSURE("partition-by:transducer", "f"),
    CLOSURE("re-seq:step", "pattern text index"),
    CLOSURE("sequence:enqueue", "transformer"),
    CLOSURE("transducer", "stage argument state"),
    CLOSURE("with-meta:builtin", "f"),
    {"java.lang.Runnable/run", "task", false},
    {"java.util.Comparator/comparing", "key-fn comparator", false},
    {"java.util.Comparator/reversed", "comparator", false},
    {"java.util.Comparator/thenComparing", "first second", false},
    STAGE_OF("cat"),
    STAGE_OF("dedupe"),
    STAGE_OF("distinct"),
    STAGE_OF("drop"),
    STAGE_OF("drop-while"),
    STAGE_OF("interpose"),
    STAGE_OF("mapcat"),
    STAGE_OF("partition-all"),
    STAGE_OF("take"),
    STAGE_OF("take-nth"),
    STAGE_OF("take-while"),
    STEP("concat:lazy", "coll later-colls"),
    STEP("distinct:lazy", "seen coll"),
    STEP("drop-while:lazy", "pred coll"),
    STEP("drop:lazy", "n coll"),
    STEP("interleave:lazy", "colls"),
    STEP("interpose:lazy", "separator coll started?"),
    STEP("iterator-seq:lazy", "iterator"),
    STEP("lazy-seq:failed", "error"),
    STEP("lazy-seq:items", "coll"),
    STEP("lazy-seq:thunk", "thunk"),
    STEP("map:lazy-2", "f left right"),
    STEP("map:lazy-n", "f colls"),
    STEP("partition-by:lazy", "f coll passed"),
    STEP("partition-by:run", "f coll key"),
    STEP("partition:lazy", "size step padding coll remainder vectors?"),
    STEP("repeatedly:lazy", "f n"),
    STEP("take-nth:lazy", "n coll"),
    STEP("take-while:lazy", "pred coll"),
    STEP("take:lazy", "n coll"),
    TRANSFORMING("filter"),
    TRANSFORMING("keep"),
    TRANSFORMING("keep-indexed"),
    TRANSFORMING("map"),
    TRANSFORMING("map-indexed"),
    TRANSFORMING("remove"),
};

/* These become placeholders. They live only during one call of a builtin, or inside compiled code,
 * or belong to a method table that is the library's own. */
static const char *const natives_that_stay[] = {
    "clojure.lang.Compiler/LOCAL_ENV",
    "clojure.core/sort-by:comparison",
    "clojure.core/apply:comparison",
    "clojure.core/apply:composition",
    "clojure.core/concat:applied",
    "clojure.core/def",
    "clojure.core/deftype*",
    "clojure.core/filterv:step",
    "clojure.core/frequencies:step",
    "clojure.core/group-by:step",
    "clojure.core/into:persistent",
    "clojure.core/into:transient",
    "clojure.core/lazy-seq:forward",
    "clojure.core/mapv:step",
    "clojure.core/print-method:style",
    "clojure.core/run!:step",
    "clojure.core/set!",
    "clojure.core/with-meta:literal",
};

CLASS(NativeHandle, "framelet.store.Native", "");

static const StableNative *row_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(stable_natives); i++)
        if (strcmp(stable_natives[i].name, name) == 0)
            return &stable_natives[i];
    return NULL;
}

static ValueList capture_names(const StableNative *row)
{
    ValueList names = {0};
    for (const char *next = row->captures; *next != '\0' && *next != '&';) {
        size_t length = strcspn(next, " ");
        LIST_PUSH(names, string_from_utf8(next, length));
        next += length + (next[length] == ' ');
    }
    return names;
}

static bool takes_more(const StableNative *row)
{
    return strchr(row->captures, '&') != NULL;
}

/* NULL if the row no longer fits a native of this build. */
static const Builtin *native_of(const StableNative *row)
{
    const Builtin *native = row != NULL ? builtin_find(NULL, row->name) : NULL;
    bool fits =
        native != NULL && (!row->is_lazy_step || native->min_args == capture_names(row).count);
    return fits ? native : NULL;
}

bool is_stable_native(const Builtin *native)
{
    return native->kind == BUILTIN_NATIVE && row_named(native->name) != NULL;
}

Value native_handle(const Builtin *native, int capture_count, bool is_lazy_step)
{
    const StableNative *row = row_named(native->name);
    if (row == NULL || row->is_lazy_step != is_lazy_step)
        return NIL;
    int unnamed = capture_count - capture_names(row).count;
    return unnamed == 0 || (unnamed > 0 && takes_more(row)) ? handle_new(CLS(NativeHandle), row)
                                                            : NIL;
}

KIND(native, "native")
{
    const char *name = take_name(parts);
    const StableNative *row = row_named(name);
    if (native_of(row) == NULL)
        return placeholder_new(string_format("fn %s", name));
    Code code = {
        .native = native_of(row), .is_lazy_step = row->is_lazy_step, .takes_more = takes_more(row)};
    return code_by_names(code, parts, capture_names(row), name);
}

static const Kind *describe_native(Encoder *encoder, Value v)
{
    const StableNative *row = AS(Handle, v)->target;
    add_name(encoder, row->name);
    ValueList names = capture_names(row);
    for (int i = 0; i < names.count; i++)
        add_part(encoder, names.items[i]);
    return &native_kind;
}

DESCRIBER(NativeHandle, describe_native);

Value native_signatures(void)
{
    Value signatures = vector_empty();
    for (size_t i = 0; i < COUNT_OF(stable_natives); i++) {
        const StableNative *row = &stable_natives[i];
        if (native_of(row) != NULL)
            signatures = vector_conj(signatures, signature_of(row->name, capture_names(row)));
    }
    return signatures;
}

static bool is_meant_to_stay(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(natives_that_stay); i++)
        if (strcmp(natives_that_stay[i], name) == 0)
            return true;
    return has_prefix(name, "framelet.");
}

DEBUG_INTERNAL(
    unlisted_natives, "unlisted-natives", 0, 0, "([])",
    "The names on which the natives of this build and the tables of context files disagree.")
{
    Value names = vector_empty();
    for (const Builtin *native = builtins_begin(); native < builtins_end(); native++)
        if (native->kind == BUILTIN_NATIVE && !is_stable_native(native) &&
            !is_meant_to_stay(native->name))
            names = vector_conj(names, string_from_c(native->name));
    for (size_t i = 0; i < COUNT_OF(stable_natives); i++)
        if (native_of(&stable_natives[i]) == NULL)
            names = vector_conj(names, string_from_c(stable_natives[i].name));
    return names;
}
