/* Which namespaces are instrumented though their code does not ask for it. */
#include "debug/control/stops.h"
#include "vm/memory/heap.h"
#include "vm/observe/hooks.h"
#include "vm/text/symbol.h"
#include "vm/text/text.h"

static LIST_OF(const char *) prefixes;

bool matches_instrumented_prefixes(Value ns_name)
{
    const char *name = symbol_c_name(ns_name);
    for (int i = 0; i < prefixes.count; i++)
        if (has_prefix(name, prefixes.items[i]))
            return true;
    return prefixes.count == 0;
}

static void instrument_if_matching(Value ns_name, bool *is_instrumented)
{
    *is_instrumented |= matches_instrumented_prefixes(ns_name);
}

void instrument_by_default(void)
{
    OBSERVE(hooks.on_compile, instrument_if_matching);
}

void instrument_prefix(const char *prefix)
{
    LIST_PUSH(prefixes, prefix);
    instrument_by_default();
}
