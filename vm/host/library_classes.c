/* What lib/framelet/host/define.clj needs in order to make host classes in Clojure. An instance of
 * one has a single field, its state. */
#include "vm/host/library_classes.h"

#include "vm/call.h"
#include "vm/collection.h"
#include "vm/error.h"
#include "vm/heap.h"
#include "vm/member.h"
#include "vm/symbol.h"
#include "vm/text.h"
#include "vm/type.h"
#include "vm/vector.h"

static const struct {
    const char *prefix, *ns;
} homes[] = {
    {"java.lang.Process", "framelet.host.process"},
    {"java.net.UR", "framelet.host.net"},
    {"java.nio.file.", "framelet.host.nio"},
    {"java.text.SimpleDateFormat", "framelet.host.date-format"},
    {"java.util.Base64", "framelet.host.base64"},
    {"sun.nio.fs.", "framelet.host.nio"},
};

const char *library_class_namespace(const char *class_name)
{
    for (size_t i = 0; i < COUNT_OF(homes); i++)
        if (strncmp(class_name, homes[i].prefix, strlen(homes[i].prefix)) == 0)
            return homes[i].ns;
    return NULL;
}

Class *host_class(const char *name)
{
    Class *cls = class_find(name);
    if (cls == NULL)
        THROW(ClassNotFoundException, "%s", name);
    return cls;
}

Value call_host_static(const char *class_name, const char *method, const Value *args, int argc)
{
    return call_with(member_site_new(MEMBER_STATIC, host_class(class_name), method), args, argc);
}

typedef struct Definition {
    Type *type;
    MemberKind kind;
} Definition;

static bool define_member(Value name, Value fn, void *data)
{
    const Definition *definition = data;
    const char *text = string_to_c((Value)as_string(name));
    if (definition->kind == MEMBER_METHOD)
        type_define_method(definition->type, name, fn);
    else if (strcmp(text, "new") == 0)
        member_define(&definition->type->base, MEMBER_CONSTRUCTOR, text, fn);
    else
        member_define(&definition->type->base, definition->kind, text, fn);
    return true;
}

INTERNAL(rt_define_host_class, "define-host-class", 5, 5,
         "([name interfaces methods statics fields])",
         "Makes a host class from maps of names to functions. The static `new` is its constructor.")
{
    Type *type = type_new(TYPE_DEFTYPE, string_to_c((Value)as_string(args[0])),
                          VECTOR_OF(SYMBOL("state")), args[1]);
    coll_each_entry(args[2], define_member, &(Definition){type, MEMBER_METHOD});
    coll_each_entry(args[3], define_member, &(Definition){type, MEMBER_STATIC});
    coll_each_entry(args[4], define_member, &(Definition){type, MEMBER_STATIC_FIELD});
    return (Value)type;
}

INTERNAL(rt_host_instance, "host-instance", 2, 2, "([class-name state])",
         "Makes an instance of a class that define-host-class made.")
{
    Class *cls = host_class(string_to_c((Value)as_string(args[0])));
    const Type *type = (const Type *)cls;
    if ((cls->flags & CLASS_DEFINED) == 0 || type->kind != TYPE_DEFTYPE || type->field_count != 1)
        THROW(IllegalArgumentException, "%s is not a class of the library", cls->name);
    Instance *instance = object_alloc(cls, sizeof(Instance) + sizeof(Value));
    instance->fields[0] = args[1];
    return (Value)instance;
}
