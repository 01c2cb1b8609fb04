/* The table of builtins that the linker gathers, and its index by name. */
#include "vm/object/builtin.h"

#include <pthread.h>

#include "vm/base/name_index.h"
#include "vm/exec/error.h"

#define INDEX_SIZE 4096
#define MAX_NAMESPACES 64

extern const Builtin __start_framelet_builtins[], __stop_framelet_builtins[];

/* Open addressing; a slot holds a row's number plus one. */
static uint16_t by_name[INDEX_SIZE];
static const char *namespaces[MAX_NAMESPACES];
static pthread_once_t index_once = PTHREAD_ONCE_INIT;

const Builtin *builtins_begin(void)
{
    return __start_framelet_builtins;
}

const Builtin *builtins_end(void)
{
    return __stop_framelet_builtins;
}

static bool same_namespace(const char *a, const char *b)
{
    return a == b || (a != NULL && b != NULL && strcmp(a, b) == 0);
}

static uint16_t *slot_for(const char *ns, const char *name)
{
    for (uint32_t i = name_hash(name);; i++) {
        uint16_t *slot = &by_name[i % INDEX_SIZE];
        if (*slot == 0)
            return slot;
        const Builtin *row = &builtins_begin()[*slot - 1];
        if (strcmp(row->name, name) == 0 && same_namespace(row->ns, ns))
            return slot;
    }
}

static const char **namespace_slot(const char *ns)
{
    const char **slot = namespaces;
    while (*slot != NULL && !same_namespace(*slot, ns))
        slot++;
    return slot;
}

static void build_index(void)
{
    int count = 0;
    for (const Builtin *row = builtins_begin(); row < builtins_end(); row++) {
        if (row->owner != NULL)
            continue;
        uint16_t *slot = slot_for(row->ns, row->name);
        if (*slot != 0)
            panic("the builtin %s is declared twice", row->name);
        *slot = (uint16_t)(row - builtins_begin() + 1);
        if (row->ns != NULL)
            *namespace_slot(row->ns) = row->ns;
        if (++count > INDEX_SIZE * 3 / 4 || namespaces[MAX_NAMESPACES - 1] != NULL)
            panic("the index of builtins is too small");
    }
}

const Builtin *builtin_find(const char *ns, const char *name)
{
    pthread_once(&index_once, build_index);
    uint16_t row = *slot_for(ns, name);
    return row == 0 ? NULL : &builtins_begin()[row - 1];
}

bool builtins_exist_in(const char *ns)
{
    pthread_once(&index_once, build_index);
    return *namespace_slot(ns) != NULL;
}
