/* Proxies: instances of a host class whose methods are looked up in a map of functions.
 *
 * A proxy is laid out as its superclass's instances are, so that the inherited methods work on it,
 * and has its mappings in the last word of its memory. Its class knows the names that are mapped,
 * since they decide its ops and members; when those change, so does the class. */
#include "vm/object/defined.h"

#include "vm/collections/collection.h"
#include "vm/collections/equality.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/memory/collector.h"
#include "vm/memory/heap.h"
#include "vm/numbers/number.h"
#include "vm/object/class_loading.h"
#include "vm/object/foreign.h"
#include "vm/object/function_class.h"
#include "vm/seqs/seq.h"
#include "vm/text/symbol.h"
#include "vm/text/text.h"

/* Classes that have no constructor here, and whose methods need no state. */
static const char *const stateless_classes[] = {
    "java.lang.Object",
    "java.lang.Number",
    "java.io.Reader",
    "java.io.Writer",
    "java.io.InputStream",
    "java.io.OutputStream",
    "clojure.lang.AFn",
    "clojure.lang.AFunction",
    "clojure.lang.APersistentMap",
    "clojure.lang.ASeq",
    "java.util.AbstractList",
    "java.util.AbstractMap",
    "java.util.AbstractSet",
    "java.util.AbstractCollection",
};

INTERFACE(IProxy, "clojure.lang.IProxy", "");

static bool is_stateless(const Class *cls)
{
    for (size_t i = 0; i < COUNT_OF(stateless_classes); i++)
        if (strcmp(cls->name, stateless_classes[i]) == 0)
            return true;
    return false;
}

/* Classes whose instances the runtime recognises by their exact class cannot be extended. */
static bool can_be_extended(Class *cls)
{
    if (is_stateless(cls) || class_has_trait(cls, TRAIT_THROWABLE))
        return true;
    bool is_host_class = cls->flags == 0 || library_class_namespace(cls->name) != NULL;
    return is_host_class && member_declared(cls, MEMBER_CONSTRUCTOR, "new") != NONE &&
           (cls->flags != 0 || !has_prefix(cls->name, "clojure.lang.")) &&
           !class_has_trait(cls, TRAIT_NUMBER) && !class_has_trait(cls, TRAIT_CHAR_SEQUENCE) &&
           cls != CLS(Boolean) && cls != CLS(Character);
}

static Value *mappings_slot(Value proxy)
{
    return (Value *)(proxy + collector_size_of((void *)proxy)) - 1;
}

static Value mappings_of(Value proxy)
{
    return __atomic_load_n(mappings_slot(proxy), __ATOMIC_ACQUIRE);
}

Value proxy_mapping(Value proxy, Value name)
{
    return coll_get(mappings_of(proxy), name, NIL);
}

static Value expect_proxy(Value v)
{
    if (!is_defined_instance(v) || type_of_instance(v)->proxied == NULL)
        throw_cast(v, "clojure.lang.IProxy");
    return v;
}

/* Classes. For each name and list of supertypes there is a blank class, which maps nothing, and
 * below it one class for each set of mapped names. */

static Value known_classes;

static DefinedType *remember_class(Value key, DefinedType *type)
{
    Value before = __atomic_load_n(&known_classes, __ATOMIC_ACQUIRE);
    do {
        if (coll_contains(before, key))
            return AS(DefinedType, coll_get(before, key, NIL));
    } while (!__atomic_compare_exchange_n(&known_classes, &before,
                                          coll_assoc(before, key, (Value)type), false,
                                          __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE));
    return type;
}

static DefinedType *known_class(Value key)
{
    return AS(DefinedType, coll_get(__atomic_load_n(&known_classes, __ATOMIC_ACQUIRE), key, NIL));
}

static DefinedType *proxy_type_new(const char *name, Class *proxied, Value supers, Value names)
{
    DefinedType *type = defined_type_new(TYPE_REIFY, name, supers);
    type->proxied = proxied;
    type->inherited_ops = proxied->ops;
    if (is_foreign_class(proxied)) {
        type->type.base.flags |= CLASS_FOREIGN;
        type->mirror = ((DefinedType *)proxied)->mirror;
    }
    if (proxied->flags & CLASS_DEFINED)
        memcpy(type->bridged, ((DefinedType *)proxied)->bridged, sizeof type->bridged);
    FOR_SEQ (cell, names)
        type_place_method(type, seq_first(cell), (Value)as_string(seq_first(cell)));
    type_build_bridges(type);
    return type;
}

static DefinedType *blank_class_of(Value proxy)
{
    DefinedType *type = type_of_instance(proxy);
    Class *parent = type->type.base.supers[0];
    return parent == type->proxied ? type : (DefinedType *)parent;
}

static bool add_mapped_name(Value name, Value fn, void *data)
{
    Value *names = data;
    if (fn != NIL)
        *names = coll_conj(*names, name);
    return true;
}

static void set_mappings(Value proxy, Value mappings)
{
    Value names = set_empty();
    coll_each_entry(mappings, add_mapped_name, &names);
    DefinedType *blank = blank_class_of(proxy);
    Value key = VECTOR_OF((Value)blank, names);
    DefinedType *type = known_class(key);
    if (type == NULL)
        type = remember_class(key, proxy_type_new(blank->type.base.name, blank->proxied,
                                                  VECTOR_OF((Value)blank), names));
    __atomic_store_n(mappings_slot(proxy), mappings, __ATOMIC_RELEASE);
    __atomic_store_n(&AS(Object, proxy)->cls, &type->type.base, __ATOMIC_RELEASE);
    if (is_foreign(proxy))
        foreign_runtime->note_mappings(proxy, mappings);
}

NATIVE(construct_proxy, "framelet.rt/construct-proxy", 0, VARIADIC)
{
    DefinedType *type = AS(DefinedType, native_captures(args)[0]);
    if (is_foreign_class(type->proxied))
        return foreign_runtime->construct_proxy(&type->type.base, args, argc);
    if (is_stateless(type->proxied))
        return (Value)object_alloc(&type->type.base, sizeof(Object) + sizeof(Value));
    Value model = construct(type->proxied, args, argc);
    if (!has_class(model, type->proxied) || !collector_owns((void *)model))
        THROW(UnsupportedOperationException, "Cannot proxy %s", type->proxied->name);
    size_t size = collector_size_of((void *)model);
    Object *proxy = heap_alloc(size + sizeof(Value));
    memcpy(proxy, (void *)model, size);
    proxy->cls = &type->type.base;
    return (Value)proxy;
}

INTERNAL(rt_proxy_class, "proxy-class", 3, 3, "([name superclass interfaces])",
         "Gives the class of proxies with these supertypes.")
{
    Value key = VECTOR_OF(args[0], args[1], args[2]);
    if (known_class(key) != NULL)
        return (Value)known_class(key);
    Class *proxied = expect(args[1], CLS(Class));
    if (is_foreign_class(proxied) || !can_be_extended(proxied))
        proxied = foreign_runtime != NULL ? foreign_runtime->class_to_extend(proxied) : NULL;
    if (proxied == NULL)
        THROW(UnsupportedOperationException, "Cannot proxy %s", AS(Class, args[1])->name);
    Value supers = add_interfaces(VECTOR_OF((Value)proxied, (Value)CLS(IProxy)), args[2]);
    DefinedType *type = proxy_type_new(string_to_c(args[0]), proxied, supers, NIL);
    type_define_native(type, MEMBER_CONSTRUCTOR, "new", &construct_proxy);
    return (Value)remember_class(key, type);
}

METHOD(IProxy, __initClojureFnMappings, 1, 1)
{
    set_mappings(expect_proxy(args[0]), args[1]);
    return NIL;
}

METHOD(IProxy, __updateClojureFnMappings, 1, 1)
{
    Value mappings = mappings_of(expect_proxy(args[0]));
    set_mappings(args[0], coll_conj(mappings != NIL ? mappings : map_empty(), args[1]));
    return NIL;
}

METHOD(IProxy, __getClojureFnMappings, 0, 0)
{
    return mappings_of(expect_proxy(args[0]));
}

/* Object's three methods go through the ops, which lead back to the proxy's own. This calls the
 * superclass's op instead, or gives NONE for any other method. */
static Value call_inherited_op(const char *name, const Value *args, int argc)
{
    const Ops *ops = type_of_instance(args[0])->inherited_ops;
    const Class *proxied = type_of_instance(args[0])->proxied;
    if ((proxied->flags & CLASS_DEFINED) &&
        member_declared((Class *)proxied, MEMBER_METHOD, name) != NONE)
        return NONE;
    if (argc == 1 && strcmp(name, "hashCode") == 0)
        return fixnum(ops->hash_code ? ops->hash_code(args[0]) : identity_hash(args[0]));
    if (argc == 2 && strcmp(name, "equals") == 0)
        return boolean(ops->equals ? ops->equals(args[0], args[1]) : args[0] == args[1]);
    if (argc != 1 || strcmp(name, "toString") != 0)
        return NONE;
    Text text = {0};
    (ops->to_string ? ops->to_string : object_to_string)(args[0], &text);
    return text_to_string(&text);
}

/* Likewise for the methods by which a collection of java.util is read. */
static Value read_inherited(const char *name, const Value *args, int argc)
{
    const DefinedType *type = type_of_instance(args[0]);
    const Ops *ops = type->inherited_ops;
    if (type->proxied->flags & CLASS_DEFINED)
        return NONE;
    if (argc == 1 && ops->count != NULL && strcmp(name, "size") == 0)
        return fixnum(ops->count(args[0]));
    if (argc == 2 && ops->lookup != NULL && strcmp(name, "get") == 0)
        return ops->lookup(args[0], args[1], NIL);
    if (argc == 2 && ops->nth != NULL && strcmp(name, "get") == 0)
        return ops->nth(args[0], as_int(args[1]), NONE);
    const char *test = has_trait(args[0], TRAIT_JAVA_MAP) ? "containsKey" : "contains";
    if (argc == 2 && ops->contains != NULL && strcmp(name, test) == 0)
        return boolean(ops->contains(args[0], args[1]));
    return NONE;
}

INTERNAL(rt_call_super, "call-super", 2, VARIADIC, "([name proxy & args])",
         "Calls the method of a proxy's superclass.")
{
    const char *name = string_to_c(args[0]);
    Class *proxied = type_of_instance(expect_proxy(args[1]))->proxied;
    if (is_foreign_class(proxied))
        return foreign_runtime->call_super(name, args + 1, argc - 1);
    Value result = call_inherited_op(name, args + 1, argc - 1);
    if (result == NONE)
        result = read_inherited(name, args + 1, argc - 1);
    if (result != NONE)
        return result;
    Value method = member_find(proxied, MEMBER_METHOD, name, argc - 1);
    bool is_abstract = (proxied == CLS(Reader) || proxied == CLS(Writer)) &&
                       (strcmp(name, "close") == 0 || strcmp(name, "flush") == 0);
    if (method == NONE || is_abstract)
        throw_missing_method(args[1], name);
    return call_with(method, args + 1, argc - 1);
}
