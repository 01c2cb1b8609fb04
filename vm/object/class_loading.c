/* Where classes come from: the chain of providers, and what lib/framelet/host/define.clj needs in
 * order to make host classes in Clojure. An instance of one has a single field, its state. */
#include "vm/object/class_loading.h"

#include "vm/collections/array.h"
#include "vm/collections/collection.h"
#include "vm/collections/vector.h"
#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/memory/heap.h"
#include "vm/object/defined.h"
#include "vm/object/foreign.h"
#include "vm/object/function_class.h"
#include "vm/object/member.h"
#include "vm/object/namespace.h"
#include "vm/seqs/seq.h"
#include "vm/text/symbol.h"
#include "vm/text/text.h"

/* The longest prefix of a class's name decides. */
static const struct {
    const char *prefix, *ns;
} homes[] = {
    {"clojure.core.ArrayChunk", "framelet.host.clojure.vectors"},
    {"clojure.core.Vec", "framelet.host.clojure.vectors"},
    {"clojure.lang.", "framelet.host.clojure.lang"},
    {"clojure.lang.APersistentVector$", "framelet.host.clojure.vectors"},
    {"clojure.lang.DynamicClassLoader", "framelet.host.lang.class-loader"},
    {"clojure.lang.PersistentVector", "framelet.host.clojure.vectors"},
    {"java.io.", "framelet.host.io.streams"},
    {"java.io.Data", "framelet.host.io.data-streams"},
    {"java.io.LineNumberReader", "framelet.host.io.readers"},
    {"java.io.SequenceInputStream", "framelet.host.io.readers"},
    {"java.lang.Boolean", "framelet.host.lang.numbers"},
    {"java.lang.Class", "framelet.host.lang.class-loader"},
    {"java.lang.Integer", "framelet.host.lang.numbers"},
    {"java.lang.Long", "framelet.host.lang.numbers"},
    {"java.lang.Process", "framelet.host.lang.process"},
    {"java.lang.Runtime", "framelet.host.lang.process"},
    {"java.lang.String", "framelet.host.lang.strings"},
    {"java.lang.Thread", "framelet.host.lang.class-loader"},
    {"java.lang.management.", "framelet.host.lang.machine"},
    {"java.lang.ref.", "framelet.host.lang.references"},
    {"java.lang.reflect.", "framelet.host.lang.class-loader"},
    {"java.math.", "framelet.host.lang.numbers"},
    {"java.net.InetAddress", "framelet.host.lang.machine"},
    {"java.net.JarURLConnection", "framelet.host.net.uri"},
    {"java.net.UR", "framelet.host.net.uri"},
    {"java.net.URLClassLoader", "framelet.host.lang.class-loader"},
    {"java.nio.ByteBuffer", "framelet.host.nio.buffer-views"},
    {"java.nio.charset.", "framelet.host.text.charsets"},
    {"java.nio.file.", "framelet.host.nio.files"},
    {"java.security.", "framelet.host.util.security"},
    {"java.text.", "framelet.host.text.number-format"},
    {"java.text.Normalizer", "framelet.host.text.strings"},
    {"java.text.SimpleDateFormat", "framelet.host.text.date-format"},
    {"java.util.", "framelet.host.util.members"},
    {"java.time.", "framelet.host.time"},
    {"java.util.BitSet", "framelet.host.util.bit-set"},
    {"java.util.Collections", "framelet.host.concurrent.guarded"},
    {"java.util.HexFormat", "framelet.host.text.strings"},
    {"java.util.Scanner", "framelet.host.util.scanner"},
    {"java.util.StringJoiner", "framelet.host.text.strings"},
    {"java.util.StringTokenizer", "framelet.host.text.strings"},
    {"java.util.Timer", "framelet.host.util.timer"},
    {"java.util.WeakHashMap", "framelet.host.util.weak-map"},
    {"java.util.concurrent.", "framelet.host.concurrent.guarded"},
    {"java.util.concurrent.CompletableFuture", "framelet.host.concurrent.coordination"},
    {"java.util.concurrent.Exchanger", "framelet.host.concurrent.coordination"},
    {"java.util.concurrent.Executor", "framelet.host.concurrent.coordination"},
    {"java.util.concurrent.ForkJoinPool", "framelet.host.concurrent.coordination"},
    {"java.util.concurrent.SynchronousQueue", "framelet.host.concurrent.coordination"},
    {"java.util.concurrent.locks.LockSupport", "framelet.host.concurrent.coordination"},
    {"java.util.function.", "framelet.host.util.functional"},
    {"java.util.jar.", "framelet.host.io.zip"},
    {"java.util.logging.", "framelet.host.util.logging"},
    {"java.util.stream.", "framelet.host.util.stream"},
    {"java.util.zip.", "framelet.host.io.zip"},
    {"java.util.zip.ZipInputStream", "framelet.host.io.zip-input"},
    {"java.util.zip.ZipOutputStream", "framelet.host.io.zip-output"},
    {"javax.crypto.", "framelet.host.util.security"},
    {"riddley.Util", "framelet.host.clojure.lang"},
    {"sun.nio.fs.", "framelet.host.nio.files"},
};

const char *library_class_namespace(const char *class_name)
{
    const char *home = NULL;
    size_t longest = 0;
    /* The compiler also asks about the head of (java.io.File. path). */
    if (class_name[0] == 0 || class_name[strlen(class_name) - 1] == '.')
        return NULL;
    for (size_t i = 0; i < COUNT_OF(homes); i++) {
        size_t length = strlen(homes[i].prefix);
        if (length > longest && strncmp(class_name, homes[i].prefix, length) == 0) {
            home = homes[i].ns;
            longest = length;
        }
    }
    return home;
}

bool is_library_class(const Class *cls)
{
    return (cls->flags & (CLASS_DEFINED | CLASS_FOREIGN)) == CLASS_DEFINED &&
           library_class_namespace(cls->name) != NULL;
}

static Class *class_from_library(const char *name)
{
    /* Java's libraries log through the JDK's loggers, so those are the ones to configure. */
    if (library.load_class == NULL || (has_prefix(name, "java.util.logging.") && jdk_is_at_hand()))
        return NULL;
    library.load_class(name);
    return defined_class_named(name);
}

static ClassProvider providers[] = {class_row_named, defined_class_named, function_class_named,
                                    class_from_library, NULL};

void class_provide_last(ClassProvider provider)
{
    providers[COUNT_OF(providers) - 1] = provider;
}

static Class *ask_providers(const char *name, size_t count)
{
    if (name[0] == '[')
        return array_class_named(name);
    Class *cls = NULL;
    for (size_t i = 0; i < count && providers[i] != NULL && cls == NULL; i++)
        cls = providers[i](name);
    return cls;
}

Class *class_find(const char *name)
{
    return ask_providers(name, COUNT_OF(providers));
}

Class *class_find_own(const char *name)
{
    return ask_providers(name, COUNT_OF(providers) - 1);
}

Class *host_class(const char *name)
{
    Class *cls = class_find(name);
    if (cls == NULL)
        THROW(ClassNotFoundException, "%s", name);
    return cls;
}

Value call_host_static(Class *cls, const char *method, const Value *args, int argc)
{
    return call_with(member_site_new(MEMBER_STATIC, cls, method), args, argc);
}

typedef struct Definition {
    Class *cls;
    MemberKind kind;
} Definition;

static bool define_member(Value name, Value fn, void *data)
{
    const Definition *definition = data;
    Class *cls = definition->cls;
    const char *text = string_to_c(name);
    size_t last = strlen(text) - 1;
    if (definition->kind == MEMBER_METHOD && text[last] == '=')
        member_define(cls, MEMBER_SET_FIELD, string_to_c(string_slice(name, 0, last)), fn);
    else if (definition->kind == MEMBER_METHOD && (cls->flags & CLASS_DEFINED))
        type_define_method((Type *)cls, name, fn);
    else
        member_define(cls, strcmp(text, "new") == 0 ? MEMBER_CONSTRUCTOR : definition->kind, text,
                      fn);
    return true;
}

/* maps holds the methods, the static methods and the static fields. */
static Value define_members(Class *cls, const Value *maps)
{
    coll_each_entry(maps[0], define_member, &(Definition){cls, MEMBER_METHOD});
    coll_each_entry(maps[1], define_member, &(Definition){cls, MEMBER_STATIC});
    coll_each_entry(maps[2], define_member, &(Definition){cls, MEMBER_STATIC_FIELD});
    return (Value)cls;
}

/* The superclass must be another class of the library, or one whose methods need no state. */
static void set_superclass(Class *cls, Class *superclass)
{
    cls->supers[0] = superclass;
    class_link(cls);
    type_build_bridges((DefinedType *)cls);
    if (superclass->flags & CLASS_DEFINED)
        coll_each_entry(((DefinedType *)superclass)->places, define_member,
                        &(Definition){cls, MEMBER_METHOD});
}

static Class *class_argument(Value class_or_name)
{
    return is_string(class_or_name) ? host_class(string_to_c(class_or_name))
                                    : expect(class_or_name, CLS(Class));
}

INTERNAL(rt_define_host_class, "define-host-class", 5, 5,
         "([name supertypes methods statics fields])",
         "Makes a host class from maps of names to functions. The static `new` is its constructor. "
         "A supertype is a class or its name.")
{
    Class *superclass = CLS(Object);
    Value interfaces = vector_empty();
    FOR_SEQ (cell, args[1]) {
        Class *super = class_argument(seq_first(cell));
        if (super->flags & CLASS_INTERFACE)
            interfaces = vector_conj(interfaces, (Value)super);
        else
            superclass = super;
    }
    Type *type =
        type_new(TYPE_DEFTYPE, string_to_c(args[0]), VECTOR_OF(SYMBOL("state")), interfaces);
    set_superclass(&type->base, superclass);
    /* The constructor of a deftype would take any one argument for the state. */
    member_define(&type->base, MEMBER_CONSTRUCTOR, "new", NONE);
    return define_members(&type->base, args + 2);
}

INTERNAL(rt_extend_host_class, "extend-host-class", 4, 4, "([class methods statics fields])",
         "Gives a host class more members, as for define-host-class.")
{
    return define_members(class_argument(args[0]), args + 1);
}

/* The library spells these names as literals, so the string itself serves as the key. */
static Class *host_class_by_literal(Value name)
{
    typedef struct Known {
        Value name;
        Class *cls;
    } Known;
    static const Known *cache[64];
    const Known **slot =
        &cache[(uint32_t)string_hash_code((Value)as_string(name)) % COUNT_OF(cache)];
    const Known *known = __atomic_load_n(slot, __ATOMIC_ACQUIRE);
    if (known != NULL && known->name == name)
        return known->cls;
    Known *found = NEW(Known);
    *found = (Known){name, host_class(string_to_c(name))};
    __atomic_store_n(slot, found, __ATOMIC_RELEASE);
    return found->cls;
}

INTERNAL(rt_host_class, "host-class", 1, 1, "([class-name])", "Gives the host class of that name.")
{
    return (Value)host_class_by_literal(args[0]);
}

INTERNAL(rt_has_class_named, "has-class-named?", 2, 2, "([class-name x])",
         "Whether that is the name of x's own class. It loads no class.")
{
    Value name = (Value)as_string(args[0]);
    return boolean(args[1] != NIL && string_equals_c(name, class_of(args[1])->name));
}

INTERNAL(rt_host_instance, "host-instance", 2, 2, "([class-name state])",
         "Makes an instance of a class that define-host-class made.")
{
    Class *cls = host_class_by_literal(args[0]);
    const Type *type = (const Type *)cls;
    if ((cls->flags & CLASS_DEFINED) == 0 || type->kind != TYPE_DEFTYPE || type->field_count != 1)
        THROW(IllegalArgumentException, "%s is not a class of the library", cls->name);
    Instance *instance = object_alloc(cls, sizeof(Instance) + sizeof(Value));
    instance->fields[0] = args[1];
    return (Value)instance;
}
