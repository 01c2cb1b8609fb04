/* Telling the project's own code from that of its dependencies and of the runtime. */
#ifndef FRAMELET_DEBUG_CONTEXT_PROJECT_H
#define FRAMELET_DEBUG_CONTEXT_PROJECT_H

#include "vm/code/code.h"
#include "vm/object/namespace.h"

/* False for the built-in library, for what came from a jar, and for a git dependency. */
bool is_projects_function(const Function *function);

/* Whether the namespace is one of the runtime's own, which no program is meant to name: it is built
 * in, and has no documentation or is marked :no-doc. */
bool is_tool_namespace(const Namespace *ns);
/* Whether the namespace that a function was compiled in has this key in its metadata. */
bool is_in_namespace_marked(const Function *function, Value key);

#endif
