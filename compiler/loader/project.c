/* The request and the plan of the project. */
#include "compiler/loader/project.h"

#include <assert.h>
#include <unistd.h>

#include "host/io/file.h"
#include "vm/collections/collection.h"
#include "vm/exec/call.h"
#include "vm/object/builtin.h"
#include "vm/object/upcalls.h"
#include "vm/text/text.h"

static Value request;
static bool is_planned;

void project_ask(Value key, Value value)
{
    assert(!is_planned);
    request = coll_assoc(request, key, value);
}

Value project_asked(Value key)
{
    return coll_get(request, key, NIL);
}

static bool has_file(const char *path)
{
    return access(path, F_OK) == 0;
}

static bool has_config_beside_script(void)
{
    Value script = project_asked(KEYWORD("script"));
    Value folder = script != NIL ? path_parent(script) : NIL;
    return folder != NIL && has_file(path_argument(path_join(folder, string_from_c("bb.edn"))));
}

static bool needs_plan(void)
{
    if (is_truthy(project_asked(KEYWORD("unwanted?"))))
        return false;
    if (project_asked(KEYWORD("aliases")) != NIL || project_asked(KEYWORD("deps")) != NIL)
        return true;
    if (project_asked(KEYWORD("classpath-given?")) != NIL)
        return false;
    return has_file("deps.edn") || has_file("project.clj") || has_file("bb.edn") ||
           has_config_beside_script();
}

static Value make_plan(void)
{
    is_planned = true;
    return needs_plan() ? call1(UPCALL(project_open), request) : FALSE_VALUE;
}

static Value plan(void)
{
    Value made = ONCE(make_plan());
    return is_truthy(made) ? made : NIL;
}

Value project_get(Value key)
{
    return coll_get(plan(), key, NIL);
}

bool project_exists(void)
{
    return plan() != NIL;
}

Value project_main_options(void)
{
    return call1(UPCALL(project_main_options), request);
}

bool project_is_babashka(void)
{
    return project_asked(KEYWORD("purpose")) == KEYWORD("babashka") ||
           project_get(KEYWORD("kind")) == KEYWORD("babashka");
}

bool project_supply(Value base)
{
    return is_truthy(call2(UPCALL(libraries_supply), base, boolean(project_is_babashka())));
}

Value project_advice(Value base)
{
    return call2(UPCALL(libraries_advice), base, boolean(project_is_babashka()));
}

COMPILER_INTERNAL(rt_project_plan, "project-plan", 0, 0, "([])",
                  "Gives the plan of the project, or nil if there is none.")
{
    return plan();
}
