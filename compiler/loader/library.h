/* The built-in library, as the rest of the compiler sees it. The real program reads it from the
 * image (image/image.c); the boot program compiles it from lib/ (boot/main.c). */
#ifndef FRAMELET_COMPILER_LOADER_LIBRARY_H
#define FRAMELET_COMPILER_LOADER_LIBRARY_H

#include "compiler/unit.h"

bool library_has_namespace(Value name);
/* Makes the namespace of this name ready for use, if lib/ or the table of builtins has one,
 * or it is bundled. */
void load_if_built_in(Value name);
/* The source of a resource such as "clojure/set.clj", or NULL. */
Source *library_source(const char *resource);
/* The paths of all of them, as a vector. */
Value library_resources(void);
/* The code that works out the root of a var of the library, or NULL. It is not run. */
Function *library_definition(const Var *var);
/* Loads the resource, if it is part of the library. */
bool library_load(const char *resource);

/* A bundled library, such as babashka.fs, is only text. It is compiled as a user's code is, and
 * stands at the end of the classpath, so that any other copy wins. */
Source *bundled_source(const char *resource);
Value bundled_resources(void);
bool is_bundled_namespace(Value name);

/* The path of a namespace's source: "my/app_core.clj" for my.app-core. */
const char *namespace_resource(Value name);
/* Runs body with *ns* and *file* bound as they are while a resource loads. */
Value with_load_bindings(const char *resource, Value (*body)(void *data), void *data);
/* Makes *ns* and the other vars that loading itself needs. */
void define_loader_vars(void);

/* If set, sees each top-level form once it is compiled, before it runs. */
extern void (*on_unit_compiled)(const Unit *unit);

#endif
