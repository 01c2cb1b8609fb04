/* Which code is the project's own. A dependency is in a jar, or in the folder where the Clojure CLI
 * checks out git libraries. A local root is being worked on, so it counts as the project's. */
#include "debug/context/project.h"

#include <stdlib.h>

#include "vm/collections/collection.h"
#include "vm/object/builtin.h"
#include "vm/text/symbol.h"
#include "vm/text/text.h"

static bool is_git_dependency(const char *path)
{
    const char *folder = getenv("GITLIBS");
    return folder != NULL && folder[0] != '\0' ? has_prefix(path, folder)
                                               : strstr(path, "/.gitlibs/") != NULL;
}

bool is_projects_function(const Function *function)
{
    const Source *source = function->span.source;
    if (function->is_library || source == NULL)
        return !function->is_library;
    return !source->is_library && strstr(source->name, "!/") == NULL &&
           !is_git_dependency(source->name);
}

static bool is_marked(const Namespace *ns, Value key)
{
    return is_truthy(coll_get(ns->meta, key, NIL));
}

bool is_tool_namespace(const Namespace *ns)
{
    bool is_built_in = ns->image_entry != NULL || ns->has_builtins;
    return is_built_in && ns != namespace_core() &&
           (!is_marked(ns, KEYWORD("doc")) || is_marked(ns, KEYWORD("no-doc")));
}

bool is_in_namespace_marked(const Function *function, Value key)
{
    const Namespace *ns = namespace_find(function->ns_name);
    return ns != NULL && is_marked(ns, key);
}

DEBUG_INTERNAL(
    rt_is_tool_namespace, "tool-namespace?", 1, 1, "([ns])",
    "Whether ns is one of the runtime's own, which no program is meant to name. ns may be nil.")
{
    return boolean(is_namespace(args[0]) && is_tool_namespace(AS(Namespace, args[0])));
}
