/* Making types: their rows, constructors, fields and methods. */
#include "vm/object/defined.h"

#include "vm/code/code.h"
#include "vm/collections/collection.h"
#include "vm/collections/equality.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/exec/frames.h"
#include "vm/memory/heap.h"
#include "vm/numbers/tower.h"
#include "vm/object/class_loading.h"
#include "vm/object/member.h"
#include "vm/seqs/seq.h"
#include "vm/text/symbol.h"
#include "vm/text/text.h"

uint32_t method_epoch;

static const Ops no_ops;

static const char *const bridged_names[] = {
#define NAME_OF_BRIDGED(name) #name,
    EACH_BRIDGED_METHOD(NAME_OF_BRIDGED)
#undef NAME_OF_BRIDGED
};

INTERFACE(IType, "clojure.lang.IType", "");

/* Names */

const char *bridged_method_name(BridgedMethod method)
{
    return bridged_names[method];
}

static Value name_of(Value name)
{
    return is_string(name) ? name : AS(Symbol, expect(name, CLS(Symbol)))->name;
}

/* Programs may write a member's name either way. */
static void define_under_both_names(DefinedType *type, MemberKind kind, Value name, Value fn)
{
    member_define(&type->type.base, kind, string_to_c(name), fn);
    Value munged = munge_name(name);
    if (!string_equals(name, munged))
        member_define(&type->type.base, kind, string_to_c(munged), fn);
}

/* Methods */

bool method_accepts(Value fn, int argc)
{
    if (!is_closure(fn))
        return fn != NIL;
    const Function *function = AS(Closure, fn)->function;
    return ((unsigned)argc < DIRECT_ARITIES && function->direct[argc] != NULL) ||
           function_arity(function, argc) != NULL;
}

void throw_missing_method(Value instance, const char *name)
{
    if (is_defined_instance(instance) && type_of_instance(instance)->proxied != NULL)
        THROW(UnsupportedOperationException, "%s", name);
    THROW(AbstractMethodError,
          "Receiver class %C does not define or inherit an implementation of the method '%s' that "
          "takes these arguments",
          instance, name);
}

METHOD(Runnable, run, 0, 0)
{
    throw_missing_method(args[0], "run");
}

METHOD(Callable, call, 0, 0)
{
    throw_missing_method(args[0], "call");
}

/* The member for a method that differs from one receiver to the next: that of a reify, a proxy or
 * an interface. Captures: the type, the munged name, and the place in that type. */
NATIVE(dispatch_method, "framelet.rt/dispatch-method", 1, VARIADIC)
{
    const Value *captures = native_captures(args);
    Value receiver = args[0], place = captures[2];
    if (class_of(receiver) != AS(Class, captures[0])) {
        expect(receiver, AS(Class, captures[0]));
        place = coll_get(type_of_instance(receiver)->places, captures[1], NIL);
    }
    Value fn = method_at(receiver, place);
    if (fn == NIL || (!is_string(place) && !method_accepts(fn, argc)))
        throw_missing_method(receiver, string_to_c(captures[1]));
    return tail_call(args, fn, argc);
}

void type_place_method(DefinedType *type, Value name, Value place)
{
    Value munged = munge_name(name);
    bool replaces = coll_contains(type->places, munged);
    __atomic_store_n(&type->places, coll_assoc(type->places, munged, place), __ATOMIC_RELEASE);
    if (replaces)
        __atomic_add_fetch(&method_epoch, 1, __ATOMIC_RELEASE);
    for (int i = 0; i < BRIDGED_COUNT; i++)
        if (string_equals_c(name, bridged_names[i]))
            type->bridged[i] = place;
    /* Object's own hashCode calls this one through the ops, and cuts its result to an int. */
    if (string_equals_c(name, "hashCode") && type->type.kind != TYPE_INTERFACE &&
        library_class_namespace(type->type.base.name) == NULL)
        return;
    Value member = place;
    if (type->type.kind == TYPE_REIFY || type->type.kind == TYPE_INTERFACE)
        member = native_closure_new(&dispatch_method, 3, (Value[]){(Value)type, munged, place});
    define_under_both_names(type, MEMBER_METHOD, name, member);
}

void type_define_method(Type *type, Value name, Value fn)
{
    type_place_method((DefinedType *)type, name_of(name), (Value)expect(fn, CLS(IFn)));
    type_build_bridges((DefinedType *)type);
}

/* Fields */

static Coercion coercion_of(Value field)
{
    Value tag = coll_get(meta_of(field), KEYWORD("tag"), NIL);
    if (is_symbol_named(tag, "long") || is_symbol_named(tag, "int") ||
        is_symbol_named(tag, "short") || is_symbol_named(tag, "byte"))
        return COERCE_LONG;
    if (is_symbol_named(tag, "float"))
        return COERCE_FLOAT;
    return is_symbol_named(tag, "double") ? COERCE_DOUBLE : COERCE_NONE;
}

Value coerce_field(const DefinedType *type, int index, Value v)
{
    switch (type->coercions ? type->coercions[index] : COERCE_NONE) {
    case COERCE_LONG:
        return long_new(as_long(v));
    case COERCE_DOUBLE:
        return double_new(as_double(v));
    case COERCE_FLOAT:
        return float_new(as_float(v));
    default:
        return v;
    }
}

/* The field that an accessor stands for, in the instance that it was called on.
 * Captures: the type and the field's index. */
static Value *accessed_field(const Value *args)
{
    const Value *captures = native_captures(args);
    Instance *instance = expect(args[0], AS(Class, captures[0]));
    return &instance->fields[fixnum_value(captures[1])];
}

NATIVE(read_field, "framelet.rt/read-field", 1, 1)
{
    return *accessed_field(args);
}

static bool is_other_function(UNUSED Value name, Value method, void *function)
{
    return !is_closure(method) || AS(Closure, method)->function != function;
}

/* A mutable field is private to the methods of its type. */
static Value *accessed_mutable_field(const Value *args)
{
    const Value *captures = native_captures(args);
    const DefinedType *type = AS(DefinedType, captures[0]);
    const Frame *caller = frame_innermost(this_thread);
    if (caller == NULL || coll_each_entry(type->places, is_other_function, caller->proto->function))
        THROW(IllegalArgumentException, "No matching field found: %S for class %s",
              vector_at(type->type.fields, fixnum_value(captures[1])), type->type.base.name);
    return accessed_field(args);
}

NATIVE(read_mutable_field, "framelet.rt/read-mutable-field", 1, 1)
{
    return __atomic_load_n(accessed_mutable_field(args), __ATOMIC_ACQUIRE);
}

NATIVE(write_mutable_field, "framelet.rt/write-mutable-field", 2, 2)
{
    const Value *captures = native_captures(args);
    Value v = coerce_field(AS(DefinedType, captures[0]), (int)fixnum_value(captures[1]), args[1]);
    __atomic_store_n(accessed_mutable_field(args), v, __ATOMIC_RELEASE);
    return v;
}

static bool is_mutable(Value field)
{
    Value meta = meta_of(field);
    return is_truthy(coll_get(meta, KEYWORD("volatile-mutable"), NIL)) ||
           is_truthy(coll_get(meta, KEYWORD("unsynchronized-mutable"), NIL));
}

INTERNAL(has_mutable_fields, "has-mutable-fields?", 1, 1, "([class])",
         "Whether a class is that of a deftype with a mutable field.")
{
    const Class *cls = expect(args[0], CLS(Class));
    if (!(cls->flags & CLASS_DEFINED) || ((const Type *)cls)->kind != TYPE_DEFTYPE)
        return FALSE_VALUE;
    for (int i = 0; i < ((const Type *)cls)->field_count; i++)
        if (is_mutable(vector_at(((const Type *)cls)->fields, i)))
            return TRUE_VALUE;
    return FALSE_VALUE;
}

static void define_accessor(DefinedType *type, MemberKind kind, int index, const Builtin *code)
{
    Value accessor = native_closure_new(code, 2, (Value[]){(Value)type, fixnum(index)});
    define_under_both_names(type, kind, name_of(vector_at(type->type.fields, index)), accessor);
}

static void define_data_field(DefinedType *type, int index)
{
    Value field = vector_at(type->type.fields, index);
    if (coercion_of(field) != COERCE_NONE) {
        if (type->coercions == NULL)
            type->coercions = NEW_ARRAY(Coercion, type->type.field_count);
        type->coercions[index] = coercion_of(field);
    }
    define_accessor(type, MEMBER_FIELD, index,
                    is_mutable(field) ? &read_mutable_field : &read_field);
    if (is_mutable(field))
        define_accessor(type, MEMBER_SET_FIELD, index, &write_mutable_field);
}

static void define_fields(DefinedType *defined, Value fields)
{
    Type *type = &defined->type;
    type->fields = vector_from(fields);
    type->field_count = (int)coll_count(type->fields);
    type->field_keys = NEW_ARRAY(Value, type->field_count + 1);
    for (int i = 0; i < type->field_count; i++) {
        Value name = name_of(vector_at(type->fields, i));
        type->field_keys[i] = keyword_new(NIL, name);
        if (type->kind == TYPE_REIFY)
            type_place_method(defined, name, fixnum(i));
        else if (type->kind == TYPE_INTERFACE)
            type_place_method(defined, name, NIL);
        else
            define_data_field(defined, i);
    }
}

/* Instances. A reify keeps its metadata after its fields. */

static Instance *instance_alloc(DefinedType *type)
{
    size_t words = 1 + (size_t)type->type.field_count + (type->type.kind == TYPE_REIFY);
    return object_alloc(&type->type.base, words * sizeof(Value));
}

NATIVE(construct_instance, "framelet.rt/construct-instance", 0, VARIADIC)
{
    DefinedType *type = AS(DefinedType, native_captures(args)[0]);
    if (unlikely(argc != type->type.field_count))
        THROW(IllegalArgumentException, "No matching ctor found for class %s",
              type->type.base.name);
    Instance *instance = instance_alloc(type);
    for (int i = 0; i < argc; i++)
        instance->fields[i] = coerce_field(type, i, args[i]);
    return (Value)instance;
}

const DefinedType *type_constructed_by(Value fn)
{
    if (!has_class(fn, CLS(NativeClosure)))
        return NULL;
    const NativeClosure *closure = AS(NativeClosure, fn);
    bool constructs =
        closure->native == &construct_instance || is_record_constructor(closure->native);
    return constructs ? AS(DefinedType, closure->captures[0]) : NULL;
}

int field_read_by(Value fn, const Class *cls)
{
    if (!has_class(fn, CLS(NativeClosure)))
        return NO_FIELD;
    const NativeClosure *closure = AS(NativeClosure, fn);
    bool reads = closure->native == &read_field && closure->captures[0] == (Value)cls;
    return reads ? (int)fixnum_value(closure->captures[1]) : NO_FIELD;
}

static Value reify_meta(Value self)
{
    return AS(Instance, self)->fields[type_of_instance(self)->type.field_count];
}

static Value reify_with_meta(Value self, Value meta)
{
    DefinedType *type = type_of_instance(self);
    Instance *copy = instance_alloc(type);
    memcpy(copy->fields, AS(Instance, self)->fields,
           (size_t)type->type.field_count * sizeof(Value));
    copy->fields[type->type.field_count] = meta;
    return (Value)copy;
}

static const Ops reify_ops = {.meta = reify_meta, .with_meta = reify_with_meta};

NATIVE(get_basis, "framelet.rt/get-basis", 0, 0)
{
    return AS(Type, native_captures(args)[0])->fields;
}

/* Types */

DefinedType *defined_type_new(TypeKind kind, const char *name, Value supers)
{
    DefinedType *defined = NEW_OBJECT(DefinedType, CLS(Class));
    Class *cls = &defined->type.base;
    cls->name = heap_strdup(name);
    cls->flags = CLASS_DEFINED | (kind == TYPE_INTERFACE ? CLASS_INTERFACE : 0);
    cls->ops = &no_ops;
    cls->super_names = "";
    cls->supers = NEW_ARRAY(Class *, coll_count(supers) + 1);
    for (int64_t i = 0; i < coll_count(supers); i++)
        cls->supers[i] = AS(Class, vector_at(supers, i));
    class_link(cls);
    defined->type.kind = kind;
    defined->type.fields = defined->type.interfaces = vector_empty();
    defined->places = map_empty();
    defined->inherited_ops = &no_ops;
    defined->name_hash = hash_of(symbol_new(NIL, string_from_c(name)));
    return defined;
}

static Value implied_interfaces(TypeKind kind)
{
    switch (kind) {
    case TYPE_DEFTYPE:
        return VECTOR_OF((Value)CLS(IType));
    case TYPE_REIFY:
        return VECTOR_OF((Value)CLS(IObj));
    case TYPE_RECORD:
        return VECTOR_OF((Value)CLS(IRecord), (Value)CLS(IHashEq), (Value)CLS(IObj),
                         (Value)CLS(ILookup), (Value)CLS(IKeywordLookup),
                         (Value)CLS(IPersistentMap), (Value)CLS(JavaMap), (Value)CLS(Serializable));
    default:
        return vector_empty();
    }
}

Value add_interfaces(Value supers, Value interfaces)
{
    FOR_SEQ (cell, interfaces) {
        Class *cls = expect(seq_first(cell), CLS(Class));
        if (cls != CLS(Object) && !(cls->flags & CLASS_INTERFACE))
            THROW(IllegalArgumentException, "only interfaces are supported, had: %s", cls->name);
        bool is_new = cls != CLS(Object);
        for (int64_t i = 0; i < coll_count(supers); i++)
            is_new &= vector_at(supers, i) != (Value)cls;
        if (is_new)
            supers = vector_conj(supers, (Value)cls);
    }
    return supers;
}

void type_define_native(DefinedType *type, MemberKind kind, const char *name, const Builtin *code)
{
    member_define(&type->type.base, kind, name,
                  native_closure_new(code, 1, (Value[]){(Value)type}));
}

Type *type_new(TypeKind kind, const char *name, Value fields, Value interfaces)
{
    Value supers = kind == TYPE_INTERFACE ? vector_empty() : VECTOR_OF((Value)CLS(Object));
    supers = add_interfaces(add_interfaces(supers, interfaces), implied_interfaces(kind));
    DefinedType *type = defined_type_new(kind, name, supers);
    type->type.interfaces = vector_from(interfaces);
    define_fields(type, fields);
    if (kind == TYPE_RECORD)
        record_type_init(type);
    if (kind == TYPE_REIFY)
        type->inherited_ops = &reify_ops;
    if (kind == TYPE_DEFTYPE || kind == TYPE_REIFY)
        type_define_native(type, MEMBER_CONSTRUCTOR, "new", &construct_instance);
    if (kind == TYPE_DEFTYPE || kind == TYPE_RECORD)
        type_define_native(type, MEMBER_STATIC, "getBasis", &get_basis);
    type_build_bridges(type);
    class_register(&type->type.base);
    return &type->type;
}

INTERNAL(rt_interface_methods, "interface-methods", 1, 1, "([interface])",
         "Gives the munged names of an interface's methods, or nil if it is or extends a host "
         "interface, whose methods are not all known.")
{
    Value names = set_empty();
    for (Class **cls = class_ancestors(expect(args[0], CLS(Class))); *cls != NULL; cls++) {
        if (*cls == CLS(Object))
            continue;
        if (((*cls)->flags & (CLASS_DEFINED | CLASS_FOREIGN)) != CLASS_DEFINED)
            return NIL;
        FOR_SEQ (cell, AS(DefinedType, *cls)->places)
            names = coll_conj(names, seq_first(seq_first(cell)));
    }
    return names;
}

INTERNAL(rt_declare_signatures, "declare-signatures", 2, 2, "([interface signatures])",
         "Notes [name parameter-classes result-class] for an interface's methods, and gives it.")
{
    const Class *cls = expect(args[0], CLS(Class));
    if ((cls->flags & (CLASS_DEFINED | CLASS_INTERFACE)) != (CLASS_DEFINED | CLASS_INTERFACE))
        THROW(IllegalArgumentException, "%s is not an interface that a program made", cls->name);
    AS(DefinedType, args[0])->signatures = vector_from(args[1]);
    return args[0];
}
