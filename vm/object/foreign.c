/* Foreign objects: see foreign.h. These are also the ways in which lib/ reaches past a built-in
 * class to Java's class of the same name. */
#include "vm/object/foreign.h"

#include "vm/collections/array.h"
#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/object/class_loading.h"
#include "vm/text/text.h"

const ForeignRuntime *foreign_runtime;

/* C code reads no fields of an instance of these, or finds out first that it may. */
static bool has_no_layout(const Class *cls)
{
    return (cls->flags & (CLASS_INTERFACE | CLASS_FOREIGN)) != 0 || cls == CLS(Object) ||
           cls == CLS(Number) || cls == CLS(InputStream) || cls == CLS(OutputStream) ||
           cls == CLS(Reader) || cls == CLS(Writer) ||
           class_has_trait((Class *)cls, TRAIT_THROWABLE);
}

static uint64_t bit_for(Class *cls)
{
    static int bits_taken;
    if (cls->own_bit == 0 && !(cls->flags & CLASS_DEFINED) && bits_taken < 64) {
        int place = __atomic_fetch_add(&bits_taken, 1, __ATOMIC_RELAXED);
        if (place < 64)
            __atomic_store_n(&cls->own_bit, (uint64_t)1 << place, __ATOMIC_RELAXED);
    }
    return __atomic_load_n(&cls->own_bit, __ATOMIC_RELAXED);
}

void expect_subclass(Value v, const Class *cls)
{
    if (!is_instance(v, cls))
        throw_cast(v, cls->name);
    if (unlikely(is_foreign(v)) && !has_no_layout(cls))
        THROW(UnsupportedOperationException,
              "This %C lives in the JVM, and framelet's built-in code needs a %s of its own here",
              v, cls->name);
    uint64_t bit = is_object(v) ? bit_for((Class *)cls) : 0;
    if (bit != 0)
        __atomic_or_fetch(&AS(Object, v)->cls->confirmed_bits, bit, __ATOMIC_RELAXED);
}

static Value java_site_new(Class *cls, const char *name, Reach reach)
{
    MemberKind kind = strcmp(name, "new") == 0 ? MEMBER_CONSTRUCTOR : MEMBER_STATIC;
    Value site = member_site_new(cls != NULL ? kind : MEMBER_METHOD, cls, name);
    AS(MemberSite, site)->reach = reach;
    return site;
}

Value call_in_jdk(Class *cls, const char *name, const Value *args, int argc)
{
    return call_with(java_site_new(cls, name, REACH_JAVA), args, argc);
}

INTERNAL(
    rt_java_member, "java-member", 3, 3, "([class-name member raw?])",
    "Gives a function that uses a member of Java's own class, even if the built-in one has it. "
    "A constructor is called new, and for an instance's method class-name is nil. With raw?, "
    "the function gives Java's own object, and never a copy of it.")
{
    return java_site_new(args[0] == NIL ? NULL : host_class(string_to_c(args[0])),
                         string_to_c(args[1]), is_truthy(args[2]) ? REACH_JAVA_RAW : REACH_JAVA);
}

bool jdk_is_at_hand(void)
{
    return foreign_runtime != NULL &&
           foreign_runtime->declares(CLS(Object), MEMBER_METHOD, "hashCode");
}

bool is_known_to_java(Class *cls)
{
    return is_foreign_class(cls) || (foreign_runtime != NULL && has_prefix(cls->name, "java") &&
                                     foreign_runtime->declares(cls, MEMBER_METHOD, "hashCode"));
}

INTERNAL(rt_class_file, "class-file", 1, 1, "([class])",
         "Gives the :flags and :members that the file of one of Java's classes declares, or nil. A "
         "member is [name flags descriptor exception-names]. It starts no JVM.")
{
    Class *cls = expect(args[0], CLS(Class));
    return is_known_to_java(cls) ? foreign_runtime->describe_class(cls->name) : NIL;
}

INTERNAL(rt_java_members, "java-members", 2, 2, "([class method])",
         "Calls a method such as getMethods on a class: on Java's own, if a JDK has one.")
{
    const char *name = string_to_c(args[1]);
    return is_known_to_java(expect(args[0], CLS(Class))) ? call_in_jdk(NULL, name, args, 1)
                                                         : method_call(name, args, 1);
}

INTERNAL(rt_has_jdk, "jdk?", 0, 0, "([])", "Whether a JVM is running, or could be started.")
{
    return boolean(jdk_is_at_hand());
}

HOST_INTERNAL(rt_bytes_in_java, "bytes-in-java", 1, 1, "([array])",
              "Gives a direct ByteBuffer of Java's on the very bytes of a byte array.")
{
    if (!is_array_of(args[0], ELEMENT_BYTE))
        throw_cast(args[0], "[B");
    if (!jdk_is_at_hand())
        THROW(UnsupportedOperationException, "This view of a buffer needs a JDK (17 or later)");
    return foreign_runtime->share_bytes(args[0]);
}

HOST_INTERNAL(rt_is_foreign_class, "foreign-class?", 1, 1, "([class])",
              "Whether only Java has the class.")
{
    return boolean(is_foreign_class(expect(args[0], CLS(Class))));
}

INTERNAL(rt_is_foreign, "foreign?", 1, 1, "([x])", "Whether x is an object that lives in the JVM.")
{
    return boolean(is_foreign(args[0]));
}

HOST_INTERNAL(rt_built_in_constant, "built-in-constant", 2, 2, "([class name])",
              "Gives the value of a built-in class's static field, or nil if only Java has it.")
{
    Class *cls = expect(args[0], CLS(Class));
    members_complete(cls);
    Value field = member_find(cls, MEMBER_STATIC_FIELD, string_to_c(args[1]), 0);
    return field == NONE ? NIL : call0(field);
}

INTERNAL(rt_java_fields, "java-fields", 1, 1, "([x])",
         "Gives a map of the fields of an object that lives in a JVM, or nil for any other value.")
{
    return is_foreign(args[0]) ? foreign_runtime->fields_of(args[0]) : NIL;
}
