/* What the JVM's compiler would know of an expression's type. Private to compiler/analyzer/. */
#ifndef FRAMELET_COMPILER_ANALYZER_STATIC_TYPES_H
#define FRAMELET_COMPILER_ANALYZER_STATIC_TYPES_H

#include "compiler/ast.h"
#include "vm/object/member.h"

StaticKind static_kind(const Node *node);
/* Whether the JVM would hold its value as a primitive, given that the value is an integer. */
bool is_primitive_if_integer(const Node *node);
/* Whether the JVM would box its value as an Integer, where framelet has a Long. */
bool is_int_on_jvm(const Node *node);
/* False only where a method call on it is sure to be made by reflection. */
bool has_static_class(const Node *node);
/* True only where it is sure not to be. */
bool has_certain_class(const Node *node);
/* The name of its type, as overload_for_call takes it, or NULL if that is not known. */
const char *static_type_of(const Node *node);
/* The hint on an expression, or on the local that it names; else nil. */
Value hint_of(const Node *node);

/* "" unless node calls a var of clojure.core. */
const char *core_function_of(const Node *node);
bool is_of_math(const MemberSite *site);
/* names ends with NULL. */
bool is_among(const char *name, const char *const *names);

#endif
