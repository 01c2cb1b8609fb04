/* The project in the current folder. lib/framelet/project.clj describes the request that the
 * command line makes and the plan that answers it; it is loaded only if there is a project. */
#ifndef FRAMELET_COMPILER_LOADER_PROJECT_H
#define FRAMELET_COMPILER_LOADER_PROJECT_H

#include "vm/value.h"

/* The request may change only until the plan is first needed. */
void project_ask(Value key, Value value);
Value project_asked(Value key);

/* A part of the plan; nil if there is no project. */
Value project_get(Value key);
bool project_exists(void);
/* The :main-opts of the aliases that have been asked for so far. It makes no plan. */
Value project_main_options(void);
/* Whether the program is one for babashka, and so has its aliases and implied libraries. */
bool project_is_babashka(void);

/* For a source such as "clojure/spec/alpha" that the classpath lacks: adds the library that is
 * implied for it, if there is one. */
bool project_supply(Value base);
/* What to add to the message for such a source: a string, perhaps empty. */
Value project_advice(Value base);

#endif
