/* Evaluating forms and loading code: the compiler as the layers above it use it. */
#ifndef FRAMELET_COMPILER_LOADER_EVAL_H
#define FRAMELET_COMPILER_LOADER_EVAL_H

#include "compiler/reader/reader.h"
#include "vm/object/namespace.h"

/* Makes clojure.core and the rest of the built-in library available. Follows runtime_start. */
void library_start(void);

/* Compiles a top-level form in *ns* and runs it. Errors of compilation are thrown as
 * clojure.lang.Compiler$CompilerException, with Exception.span set where there is text. */
Value eval_read_form(const ReadForm *read);
/* The same. spare_names is nil, or a map from a symbol to the qualified name of the var that it
 * stands for wherever it has no other meaning. Code that the form loads does not see them. */
Value eval_with_spare_names(const ReadForm *read, Value spare_names);
/* The same for a form with no text. */
Value eval_form(Value form);

/* Evaluates each form of source with *ns* and *file* bound. Returns the last value. */
Value load_source(Source *source);
/* Like (require name). */
void require_namespace(Value name);

/* What a symbol means in ns, as `resolve` has it: a var, a class or nil. */
Value resolve_symbol(Namespace *ns, Value symbol);
bool is_special_form(Value symbol);

#endif
