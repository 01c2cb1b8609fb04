/* The table of adapters. Only a macro that compiles its input by itself needs one. */
#include "compiler/loader/adapters.h"

#include "vm/exec/call.h"
#include "vm/object/upcalls.h"
#include "vm/text/symbol.h"

void adapt_loaded(const char *resource)
{
    const struct {
        const char *resource, *ns;
        Upcall *install;
    } adapters[] = {
        {"clojure/core/async/impl/ioc_macros.clj", "clojure.core.async.impl.ioc-macros",
         UPCALL_ROW(go_blocks_install)},
        {"clojure/core/async/impl/go.clj", "clojure.core.async.impl.go",
         UPCALL_ROW(go_blocks_install)},
    };
    for (size_t i = 0; i < COUNT_OF(adapters); i++)
        if (strcmp(resource, adapters[i].resource) == 0)
            call1(upcall_value(adapters[i].install), symbol_from_c(adapters[i].ns));
}
