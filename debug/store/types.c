/* The kinds of classes, of the types that the program defines, and of their instances.
 *
 * Where this process has itself defined a type of the same name and fields, the file's instances
 * get that one, and so equal the process's own. */
#include "compiler/loader/library.h"
#include "debug/store/code.h"
#include "debug/store/kind.h"
#include "vm/code/code.h"
#include "vm/collections/array.h"
#include "vm/collections/collection.h"
#include "vm/collections/equality.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/exec/call.h"
#include "vm/object/class_loading.h"
#include "vm/object/defined.h"
#include "vm/object/foreign.h"

static const char *const type_kind_names[] = {[TYPE_DEFTYPE] = "deftype",
                                              [TYPE_RECORD] = "record",
                                              [TYPE_REIFY] = "reify",
                                              [TYPE_INTERFACE] = "interface"};

/* The types that files have made, as the keys of a map. */
static Value from_files;

static Value package_of(const char *class_name)
{
    const char *end = strrchr(class_name, '.');
    return symbol_new(NIL, string_from_utf8(class_name, end ? (size_t)(end - class_name) : 0));
}

static bool is_programs_class(const Class *cls)
{
    if (!(cls->flags & CLASS_DEFINED) || is_foreign_class(cls) ||
        library_class_namespace(cls->name) != NULL)
        return false;
    /* A reify has no name to go by, but its methods do, so it travels whoever made it. */
    if (((const Type *)cls)->kind == TYPE_REIFY)
        return !has_prefix(cls->name, "framelet.");
    return !library_has_namespace(package_of(cls->name));
}

static bool is_proxy_class(const Class *cls)
{
    return (cls->flags & CLASS_DEFINED) && ((const DefinedType *)cls)->proxied != NULL;
}

/* Classes */

Class *library_class_named(const char *name)
{
    bool is_bundled = is_bundled_namespace(package_of(name)) && load_for_file(package_of(name));
    Class *cls = class_find(name);
    if (cls == NULL)
        return primitive_class_named(name);
    return is_programs_class(cls) && !is_bundled ? NULL : cls;
}

KIND(library_class, "class")
{
    Value name = take_of(parts, CLS(String));
    Class *cls = library_class_named(string_to_c(name));
    return cls != NULL ? (Value)cls : placeholder_new(name);
}

static TypeKind take_type_kind(Parts *parts)
{
    const char *name = take_name(parts);
    for (TypeKind kind = 0; kind < COUNT_OF(type_kind_names); kind++)
        if (strcmp(type_kind_names[kind], name) == 0)
            return kind;
    throw_damaged("there is no kind of type named %s", name);
}

static Value take_field_names(Parts names)
{
    Value fields = vector_empty();
    while (names.left > 0)
        fields = vector_conj(fields, with_plain_meta(take_of(&names, CLS(Symbol))));
    return fields;
}

/* One that this release lacks is left out. */
static Value take_interfaces(Parts *parts)
{
    Value interfaces = vector_empty();
    while (parts->left > 0) {
        Value interface = take(parts);
        if (is_class(interface))
            interfaces = vector_conj(interfaces, interface);
    }
    return interfaces;
}

static bool is_from_file(Value cls)
{
    return coll_get(from_files, cls, NIL) != NIL;
}

static void install_methods(Value type, Parts *contents)
{
    while (contents->left > 0) {
        Value name = take_of(contents, CLS(String));
        type_define_method(AS(Type, type), name, take(contents));
    }
}

/* Without methods until the end, no instance can run code while the file is being read. */
static void fill_type(Value shell, Parts *contents)
{
    if (is_from_file(shell))
        defer(contents, install_methods, shell);
}

SHELL_KIND(type, "type")
{
    const char *name = take_name(parts);
    TypeKind kind = take_type_kind(parts);
    Value fields = take_field_names(take_tuple(parts));
    Class *live = class_find(name);
    if (live != NULL && is_from_file((Value)live))
        live = NULL;
    if (live != NULL && kind != TYPE_REIFY && is_programs_class(live) &&
        ((Type *)live)->kind == kind && equiv(((Type *)live)->fields, fields))
        return (Value)live;
    Type *type = type_new(kind, name, fields, take_interfaces(parts));
    from_files = coll_assoc(from_files, (Value)type, TRUE_VALUE);
    if (live != NULL && (live->flags & CLASS_DEFINED))
        class_register(live);
    return (Value)type;
}

static void add_method(MemberKind kind, const char *name, Value fn, void *encoder)
{
    if (kind == MEMBER_METHOD) {
        add_name(encoder, name);
        add_part(encoder, fn);
    }
}

typedef struct Methods {
    Encoder *encoder;
    Class *cls;
} Methods;

/* Members have the names as written too, but hashCode has a place and is no member. */
static bool add_unless_member(Value name, Value fn, void *data)
{
    const Methods *methods = data;
    if (member_declared(methods->cls, MEMBER_METHOD, string_to_c(name)) == NONE)
        add_method(MEMBER_METHOD, string_to_c(name), fn, methods->encoder);
    return true;
}

static const Kind *describe_class(Encoder *encoder, Value v)
{
    Class *cls = AS(Class, v);
    if (is_proxy_class(cls))
        return NULL;
    add_name(encoder, cls->name);
    const Type *type = AS(Type, v);
    if (!is_programs_class(cls))
        return (cls->flags & CLASS_DEFINED) && type->kind == TYPE_REIFY ? NULL
                                                                        : &library_class_kind;
    Tuple *fields = tuple_new();
    for (int i = 0; i < type->field_count; i++)
        LIST_PUSH(fields->items, vector_at(type->fields, i));
    add_name(encoder, type_kind_names[type->kind]);
    add_part(encoder, (Value)fields);
    for (int64_t i = 0; i < coll_count(type->interfaces); i++)
        add_part(encoder, vector_at(type->interfaces, i));
    begin_contents(encoder);
    if (type->kind == TYPE_DEFTYPE || type->kind == TYPE_RECORD) {
        member_each_declared(cls, add_method, encoder);
        coll_each_entry(AS(DefinedType, v)->places, add_unless_member, &(Methods){encoder, cls});
    }
    return &type_kind;
}

DESCRIBER(Class, describe_class);

/* Instances */

static Type *take_type(Parts *parts, bool is_record)
{
    Class *cls = AS(Class, take_of(parts, CLS(Class)));
    if (!(cls->flags & CLASS_DEFINED) || is_proxy_class(cls) || (cls->flags & CLASS_INTERFACE) ||
        is_record_class(cls) != is_record || !(is_from_file((Value)cls) || is_programs_class(cls)))
        throw_damaged("%s can have no such instance", cls->name);
    return (Type *)cls;
}

/* Its fields are zero, which any type hint allows. */
static Value blank_instance(Type *type, const Value *more, int more_count)
{
    Value *args = registers_reserve((size_t)type->field_count + (size_t)more_count);
    for (int i = 0; i < type->field_count + more_count; i++)
        args[i] = i < type->field_count ? fixnum(0) : more[i - type->field_count];
    Value instance = construct(&type->base, args, type->field_count + more_count);
    registers_release(args);
    return instance;
}

static void take_fields(Value instance, Parts *parts)
{
    for (int i = 0; i < type_of_instance(instance)->type.field_count; i++)
        AS(Instance, instance)->fields[i] = take(parts);
}

static void add_fields(Encoder *encoder, Value instance)
{
    const Type *type = &type_of_instance(instance)->type;
    for (int i = 0; i < type->field_count; i++)
        add_data(encoder, vector_at(type->fields, i), AS(Instance, instance)->fields[i]);
}

KIND(record, "record")
{
    Type *type = take_type(parts, true);
    Value meta = take_meta(parts), extension = take_meta(parts);
    if (is_defined_instance(extension))
        throw_damaged("a record is malformed");
    Value record = blank_instance(type, (Value[]){meta, extension}, 2);
    take_fields(record, parts);
    return record;
}

/* By keys, so that the library may change its fields. */
KIND(library_record, "library-record")
{
    Value cls = take(parts), meta = take_meta(parts), entries = take(parts);
    if (is_placeholder(cls))
        return cls;
    Value create = is_class(cls) && is_record_class(AS(Class, cls))
                       ? member_declared(AS(Class, cls), MEMBER_STATIC, "create")
                       : NONE;
    if (create == NONE || !is_plain_map(entries))
        throw_damaged("a record is malformed");
    return with_meta(call1(create, entries), meta);
}

static bool push_entry(Value key, Value value, void *pairs)
{
    LIST_PUSH(*(ValueList *)pairs, key);
    LIST_PUSH(*(ValueList *)pairs, value);
    return is_plain(key);
}

static const Kind *describe_library_record(Encoder *encoder, Value v)
{
    ValueList pairs = {0};
    if (!coll_each_entry(v, push_entry, &pairs))
        return NULL;
    add_part(encoder, (Value)class_of(v));
    add_part(encoder, meta_of(v));
    add_part(encoder, map_new_distinct(pairs.items, (size_t)pairs.count));
    return &library_record_kind;
}

static void fill_instance(Value shell, Parts *contents)
{
    const Type *type = &type_of_instance(shell)->type;
    take_fields(shell, contents);
    if (type->kind == TYPE_REIFY)
        AS(Instance, shell)->fields[type->field_count] = take_meta(contents);
}

SHELL_KIND(instance, "instance")
{
    return blank_instance(take_type(parts, false), NULL, 0);
}

static const Kind *describe_record(Encoder *encoder, Value v)
{
    Value extension = call1(member_declared(class_of(v), MEMBER_FIELD, "__extmap"), v);
    if (is_defined_instance(extension))
        return NULL;
    add_part(encoder, (Value)class_of(v));
    add_part(encoder, call1(member_declared(class_of(v), MEMBER_FIELD, "__meta"), v));
    add_part(encoder, extension);
    add_fields(encoder, v);
    return &record_kind;
}

const Kind *describe_instance(Encoder *encoder, Value v)
{
    const Type *type = &type_of_instance(v)->type;
    if (is_proxy_class(&type->base) || is_foreign(v))
        return has_trait(v, TRAIT_THROWABLE) ? describe_exception(encoder, v) : NULL;
    Value *is_programs = encoder_memo(encoder, type);
    if (*is_programs == NIL)
        *is_programs = boolean(is_programs_class(&type->base));
    if (*is_programs == FALSE_VALUE)
        return (type->kind == TYPE_RECORD ? describe_library_record : describe_host_object)(encoder,
                                                                                            v);
    if (type->kind == TYPE_RECORD)
        return describe_record(encoder, v);
    add_part(encoder, (Value)type);
    begin_contents(encoder);
    add_fields(encoder, v);
    if (type->kind == TYPE_REIFY)
        add_part(encoder, AS(Instance, v)->fields[type->field_count]);
    return &instance_kind;
}

DEBUG_INTERNAL(made_by_program, "made-by-program?", 1, 1, "([x])",
               "Whether x is a type or a closure that the program defined, not the library.")
{
    if (is_closure(args[0]))
        return boolean(!AS(Closure, args[0])->function->is_library);
    return boolean(is_class(args[0]) && is_programs_class(AS(Class, args[0])));
}

DEBUG_INTERNAL(made_by_file, "made-by-file?", 1, 1, "([x])",
               "Whether x is a type that opening a file made.")
{
    return boolean(is_class(args[0]) && is_from_file(args[0]));
}
