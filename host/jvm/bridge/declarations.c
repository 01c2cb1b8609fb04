/* What class files say of members. The compiler and a failing call both ask, and neither may start
 * a JVM for it. */
#include "host/jvm/bridge/class_files.h"
#include "host/jvm/bridge/members.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/text/symbol.h"

static bool is_match(const ClassFileMember *member, MemberKind kind, const char *name, int refused)
{
    if (!(member->flags & ACC_PUBLIC))
        return false;
    if (kind == MEMBER_CONSTRUCTOR)
        return strcmp(member->name, "<init>") == 0;
    bool wants_field = kind != MEMBER_METHOD && kind != MEMBER_STATIC;
    return member->is_field == wants_field && !(member->flags & refused) &&
           ((member->flags & ACC_STATIC) == 0) == member_has_receiver(kind) &&
           strcmp(member->name, name) == 0;
}

bool class_file_declares(const char *class_name, MemberKind kind, const char *name, int refused)
{
    const ClassFile *file =
        has_prefix(class_name, "clojure.lang.") ? NULL : class_file_named(class_name);
    if (file == NULL)
        return false;
    check_c_stack();
    for (int i = 0; i < file->members.count; i++)
        if (is_match(&file->members.items[i], kind, name, refused))
            return true;
    for (int i = 0; i < file->supers.count && kind != MEMBER_CONSTRUCTOR; i++)
        if (class_file_declares(file->supers.items[i], kind, name, refused))
            return true;
    return false;
}

bool java_declares(Class *cls, MemberKind kind, const char *name)
{
    return !is_of_program(cls) && !has_prefix(cls->name, "framelet.") &&
           class_file_declares(cls->name, kind, name, 0);
}

static int count_parameters(const char *descriptor)
{
    int count = 0;
    for (const char *next = descriptor + 1; *next != ')' && *next != '\0'; next++, count++) {
        next += strspn(next, "[");
        if (*next == REFERENCE)
            next += strcspn(next, ";)");
        if (*next == ')' || *next == '\0')
            break;
    }
    return count;
}

typedef struct ResultSearch {
    const MemberSite *site;
    int count;
    const char *result; /* the descriptor of the first that was found, or NULL */
    bool disagrees;
    Value seen; /* a set of the lists of parameters, each of which hides those further up */
} ResultSearch;

static void consider(ResultSearch *search, const ClassFileMember *member)
{
    MemberKind kind = search->site->kind;
    bool is_static = (member->flags & ACC_STATIC) != 0;
    const char *end = strchr(member->descriptor, ')');
    if ((member->flags & (ACC_PUBLIC | ACC_SYNTHETIC)) != ACC_PUBLIC ||
        is_static == member_has_receiver(kind) || strcmp(member->name, search->site->name) != 0 ||
        (end != NULL ? count_parameters(member->descriptor) : 0) != search->count)
        return;
    const char *result = end != NULL ? end + 1 : member->descriptor;
    Value parameters = string_from_utf8(member->descriptor, (size_t)(result - member->descriptor));
    if (coll_contains(search->seen, parameters))
        return;
    search->seen = coll_conj(search->seen, parameters);
    search->disagrees |= search->result != NULL && strcmp(search->result, result) != 0;
    search->result = result;
}

static void search_class(ResultSearch *search, const char *class_name)
{
    const ClassFile *file = class_file_named(class_name);
    check_c_stack();
    for (int i = 0; file != NULL && i < file->members.count; i++)
        consider(search, &file->members.items[i]);
    for (int i = 0; file != NULL && i < file->supers.count; i++)
        search_class(search, file->supers.items[i]);
}

/* As Class.getName gives it; NULL for void. */
static const char *name_of_descriptor(const char *descriptor)
{
    static const char *const primitives[] = {"Zboolean", "Bbyte", "Cchar",  "Sshort",
                                             "Iint",     "Jlong", "Ffloat", "Ddouble"};
    for (size_t i = 0; i < COUNT_OF(primitives); i++)
        if (descriptor[0] == primitives[i][0])
            return primitives[i] + 1;
    if (descriptor[0] != REFERENCE && descriptor[0] != '[')
        return NULL;
    char *name = heap_strdup(descriptor + (descriptor[0] == REFERENCE));
    if (descriptor[0] == REFERENCE)
        name[strcspn(name, ";")] = '\0';
    for (char *slash = strchr(name, '/'); slash != NULL; slash = strchr(slash, '/'))
        *slash = '.';
    return name;
}

const char *java_result_type(const char *class_name, const MemberSite *site, int count)
{
    Class *defined = defined_class_named(class_name);
    if (has_prefix(class_name, "clojure.lang.") || (defined != NULL && is_of_program(defined)))
        return NULL;
    ResultSearch search = {site, count, NULL, false, set_empty()};
    search_class(&search, class_name);
    return search.result == NULL || search.disagrees ? NULL : name_of_descriptor(search.result);
}

Value java_class_describe(const char *class_name)
{
    const ClassFile *file = class_file_named(class_name);
    if (file == NULL)
        return NIL;
    Value members = vector_empty();
    for (int i = 0; i < file->members.count; i++) {
        const ClassFileMember *member = &file->members.items[i];
        members =
            vector_conj(members, VECTOR_OF(string_from_c(member->name), fixnum(member->flags),
                                           string_from_c(member->descriptor), member->exceptions));
    }
    return MAP_OF(KEYWORD("flags"), fixnum(file->flags), KEYWORD("members"), members);
}
