/* The abstract methods of the built-in interfaces that programs often implement in part. Calling
 * one that a type has left out is an AbstractMethodError, and not a matter of an unknown name. */
#include "vm/object/abstract_methods.h"

#include "vm/text/text.h"

static const struct {
    const char *interface;
    const char *methods; /* each between spaces */
} declared[] = {
    {"clojure.lang.Named", " getName getNamespace "},
    {"java.io.Flushable", " flush "},
    {"java.lang.Appendable", " append "},
    {"java.lang.AutoCloseable", " close "},
    {"java.lang.CharSequence", " charAt length subSequence "},
    {"java.util.Enumeration", " hasMoreElements nextElement "},
    {"java.util.Iterator", " hasNext next "},
    {"java.util.ListIterator", " add hasPrevious nextIndex previous previousIndex remove set "},
    {"java.util.concurrent.Executor", " execute "},
    {"java.util.concurrent.Future", " cancel get isCancelled isDone "},
    {"java.util.function.BiConsumer", " accept "},
    {"java.util.function.BiFunction", " apply "},
    {"java.util.function.BiPredicate", " test "},
    {"java.util.function.Consumer", " accept "},
    {"java.util.function.Function", " apply "},
    {"java.util.function.Predicate", " test "},
    {"java.util.function.Supplier", " get "},
};

bool inherits_abstract_method(Class *cls, const char *name)
{
    const char *word = string_to_c(string_format(" %s ", name));
    for (size_t i = 0; i < COUNT_OF(declared); i++) {
        const Class *interface =
            strstr(declared[i].methods, word) ? class_find(declared[i].interface) : NULL;
        if (interface != NULL && class_extends(cls, interface))
            return true;
    }
    return false;
}
