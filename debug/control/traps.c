/* The registry of instrumented code, and the watchers of its traps. */
#include "debug/control/traps.h"

#include "compiler/loader/library.h"
#include "vm/concurrent/wait.h"
#include "vm/exec/tier.h"
#include "vm/memory/collector.h"
#include "vm/memory/heap.h"
#include "vm/observe/hooks.h"

/* The registry holds code weakly, so that a program may `eval` without end. */
typedef struct Entry {
    void **proto; /* a weak link */
    struct Entry *older;
} Entry;

typedef LIST_OF(const Proto *) ProtoList;

static Mutex registry_mutex;
static Entry *newest;
static size_t entry_count, count_after_pruning;

/* Each is at the index of its lowest kind. */
static const Watcher *watchers[TRAP_BITS];

void traps_watch(const Watcher *watcher)
{
    __atomic_store_n(&watchers[__builtin_ctz(watcher->traps)], watcher, __ATOMIC_SEQ_CST);
}

static uint8_t *traps_at(const Proto *proto, int pc)
{
    return (uint8_t *)&proto->code[pc].traps;
}

void trap_set(const Proto *proto, int pc, Trap trap)
{
    if (!(__atomic_fetch_or(traps_at(proto, pc), trap, __ATOMIC_RELEASE) & trap))
        code_invalidate(proto);
}

void trap_clear(const Proto *proto, int pc, Trap trap)
{
    __atomic_and_fetch(traps_at(proto, pc), ~trap, __ATOMIC_RELEASE);
    /* Native code tests a trap that was set when it was compiled. That is cheaper than compiling it
     * again for each form that coverage sees run. */
    if (trap != TRAP_COVERAGE)
        code_invalidate(proto);
}

static void restore_paused(void *frame)
{
    this_thread->paused = frame;
}

Value while_paused(Frame *frame, Value (*body)(void *data), void *data)
{
    Cleanup cleanup;
    cleanup_push(&cleanup, restore_paused, this_thread->paused);
    this_thread->paused = frame;
    Value result = body(data);
    cleanup_finish(&cleanup);
    return result;
}

static Value tell_watchers(void *data)
{
    Frame *frame = data;
    for (int i = 0; i < TRAP_BITS; i++)
        if (watchers[i] != NULL && (watchers[i]->traps & frame->pc->traps))
            watchers[i]->on_trap(frame);
    return NIL;
}

static void on_trap(void)
{
    while_paused(this_thread->frame, tell_watchers, this_thread->frame);
}

static void prune_registry(void)
{
    for (Entry **link = &newest; *link != NULL;) {
        if (*(*link)->proto != NULL) {
            link = &(*link)->older;
        } else {
            *link = (*link)->older;
            entry_count--;
        }
    }
    count_after_pruning = entry_count;
}

static void register_proto(Proto *proto)
{
    Entry *entry = NEW(Entry);
    entry->proto = heap_alloc_bytes(sizeof(void *));
    *entry->proto = proto;
    if (!weak_link(entry->proto))
        THROW(OutOfMemoryError, "No memory to register compiled code");
    Cleanup cleanup;
    mutex_enter(&registry_mutex, &cleanup);
    entry->older = newest;
    newest = entry;
    if (++entry_count > 2 * count_after_pruning)
        prune_registry();
    mutex_leave(&cleanup);
    for (int i = 0; i < TRAP_BITS; i++)
        if (watchers[i] != NULL && watchers[i]->on_code != NULL)
            watchers[i]->on_code(proto);
}

void traps_register(Function *function)
{
    if (function->is_instrumented)
        function_each_proto(function, register_proto);
}

void traps_each_proto(void (*visit)(const Proto *proto, void *data), void *data)
{
    ProtoList protos = {0};
    Cleanup cleanup;
    mutex_enter(&registry_mutex, &cleanup);
    for (Entry *entry = newest; entry != NULL; entry = entry->older) {
        const Proto *proto = weak_link_read(entry->proto);
        if (proto != NULL)
            LIST_PUSH(protos, proto);
    }
    mutex_leave(&cleanup);
    while (protos.count > 0)
        visit(protos.items[--protos.count], data);
}

static void register_unit(const Unit *unit)
{
    traps_register(unit->function);
}

void traps_start(void)
{
    OBSERVE(hooks.on_trap, on_trap);
    on_unit_compiled = register_unit;
}
