/* Finding what can change inside a value, and copying it.
 *
 * This goes through the heap's blocks as the collector does, and so needs to know no class's
 * layout: a word that points at the start of a block is a reference. A block that starts with a
 * class is an object. Any other, such as a trie's node or a list's buffer, is part of the object
 * that leads to it. */
#include "debug/record/copies.h"

#include "debug/record/history.h"
#include "debug/store/code.h"
#include "debug/store/kind.h"
#include "vm/concurrent/layouts.h"
#include "vm/exec/call.h"
#include "vm/io/io.h"
#include "vm/memory/collector.h"
#include "vm/object/builtin.h"
#include "vm/object/upcalls.h"
#include "vm/observe/eras.h"
#include "vm/seqs/lazy.h"

/* lib/framelet/record/mutable.clj gives each class one of the first seven. */
typedef enum Nature {
    FIXED,    /* nothing in it is the evaluation's to change */
    HOLDER,   /* it never changes, but what it holds may */
    MUTABLE,  /* it can be copied */
    COPIED,   /* the same, but it is used as a value, and so is not labelled */
    OUTSIDE,  /* its state is elsewhere: in the system, or in another thread */
    FINISHED, /* it has changed for the last time */
    SHARED,   /* it may change, but is given as it is */
    PENDING,  /* a cell of a seq that is yet to be realised */
} Nature;

typedef struct Block {
    Value address;
    Nature nature;
    bool is_object;
    unsigned holding;
    int first_holder; /* an index in Graph.links, or -1 */
} Block;

typedef struct Link {
    int holder, next;
} Link;

typedef struct Graph {
    Copies *copies;
    Recording *recording;
    IdentityTable numbers; /* from a block to one more than its index */
    LIST_OF(Block) blocks;
    LIST_OF(Link) links;
} Graph;

/* Natures */

static Nature nature_of_class(Class *cls)
{
    static IdentityTable known; /* under the caller's lock */
    if (*identity_slot(&known, cls) == NIL) {
        Value name = call1(UPCALL(mutable_nature), (Value)cls);
        Nature nature = name == KEYWORD("holder")    ? HOLDER
                        : name == KEYWORD("mutable") ? MUTABLE
                        : name == KEYWORD("copied")  ? COPIED
                        : name == KEYWORD("outside") ? OUTSIDE
                        : name == KEYWORD("shared")  ? SHARED
                        : name == KEYWORD("awaited") ? FINISHED
                                                     : FIXED;
        *identity_slot(&known, cls) = fixnum(nature);
    }
    return (Nature)fixnum_value(*identity_slot(&known, cls));
}

RECORD_INTERNAL(is_defined_class, "defined-class?", 1, 1, "([class])",
                "Whether a class was made at run time, and its instances are just their fields.")
{
    return boolean(((const Class *)expect(args[0], CLS(Class)))->flags & CLASS_DEFINED);
}

RECORD_INTERNAL(is_foreign_class, "foreign-class?", 1, 1, "([class])",
                "Whether a class's instances live in a JVM.")
{
    return boolean(((const Class *)expect(args[0], CLS(Class)))->flags & CLASS_FOREIGN);
}

/* One that the library has hidden from the recorder has no stand-in. */
static Nature nature_of_reference(Stamp stamp)
{
    return stamp.born == LAST_ERA ? MUTABLE : FIXED;
}

static Nature nature_of_object(Value v)
{
    if (is_lazy_seq(v) && lazy_seq_peek(v) == NONE)
        return lazy_seq_next_step(v) != NULL ? PENDING : OUTSIDE;
    if (has_class(v, CLS(Iterate)) && AS(Iterate, v)->next == NIL)
        return PENDING;
    if (has_class(v, CLS(Atom)))
        return nature_of_reference(AS(Atom, v)->stamp);
    if (has_class(v, CLS(Volatile)))
        return nature_of_reference(AS(Volatile, v)->stamp);
    if (has_class(v, CLS(Ref)))
        return nature_of_reference(AS(Ref, v)->stamp);
    if (v == standard_output() || v == standard_error())
        return FIXED;
    if (is_closure(v) || has_class(v, CLS(NativeClosure)))
        return HOLDER;
    Nature nature = nature_of_class(class_of(v));
    if (nature == FINISHED && (ops_of(v)->is_realized == NULL || !ops_of(v)->is_realized(v)))
        return OUTSIDE;
    return nature;
}

/* A buffer whose first item is a class looks like an instance, and is then at worst too small for
 * one. */
static bool is_object_block(Value address)
{
    if (collector_size_of((void *)address) <= sizeof(Object))
        return false;
    const void *first = *(void **)address;
    return class_is_row(first) ||
           (collector_owns(first) && collector_size_of(first) >= sizeof(Class) &&
            has_class((Value)first, CLS(Class)));
}

/* The graph */

/* The words of a block that may lead to others. What a closure keeps only for the debugger is left
 * out. */
static ValueList references_in(const Block *block)
{
    Value *words = (Value *)block->address;
    if (!collector_scans(words))
        return (ValueList){0};
    if (block->is_object && is_closure(block->address)) {
        Closure *closure = AS(Closure, block->address);
        return (ValueList){.items = closure->captures, .count = closure->function->capture_count};
    }
    int count = (int)(collector_size_of(words) / sizeof(Value));
    return (ValueList){.items = words + block->is_object, .count = count - block->is_object};
}

static unsigned own_holding(Nature nature)
{
    switch (nature) {
    case MUTABLE:
    case FINISHED:
    case SHARED:
        return HOLDS_CHANGEABLE | HOLDS_FINAL_STATE;
    case OUTSIDE:
        return HOLDS_CHANGEABLE | HOLDS_WITHHELD;
    case COPIED:
    case PENDING:
        return HOLDS_CHANGEABLE;
    default:
        return 0;
    }
}

static bool is_copyable(Nature nature)
{
    return nature == HOLDER || nature == MUTABLE || nature == COPIED || nature == PENDING;
}

static bool is_copied(const Graph *graph, Value address)
{
    return identity_get(&graph->copies->copies, (void *)address) != NIL;
}

/* A file does not say which atoms were hidden from the recorder, as that of a memoized function is.
 */
static bool may_have_been_hidden(Recording *recording, Value v, const Block *holder)
{
    return recording->is_from_file && has_class(v, CLS(Atom)) && holder->is_object &&
           is_closure(holder->address) &&
           is_library_namespace(AS(Closure, holder->address)->function->ns_name) &&
           history_of(recording, v).count == 0;
}

/* The index of the block at an address, which is added if it is new; -1 if it cannot matter. */
static int reach(Graph *graph, Value address, const Block *holder)
{
    if (!is_object(address) || !collector_owns((void *)address) ||
        identity_get(graph->recording->settled, (void *)address) != NIL ||
        identity_get(&graph->copies->originals, (void *)address) != NIL)
        return -1;
    Value number = identity_get(&graph->numbers, (void *)address);
    if (number != NIL)
        return (int)number - 1;
    Block block = {.address = address, .is_object = is_object_block(address), .first_holder = -1};
    block.nature = block.is_object             ? nature_of_object(address)
                   : holder->nature == MUTABLE ? MUTABLE
                                               : HOLDER;
    if (block.nature == FIXED && may_have_been_hidden(graph->recording, address, holder))
        block.nature = SHARED;
    if (block.nature == FIXED)
        return -1;
    block.holding = own_holding(block.nature) |
                    (unsigned)identity_get(&graph->copies->holdings, (void *)address);
    LIST_PUSH(graph->blocks, block);
    *identity_slot(&graph->numbers, (void *)address) = (Value)graph->blocks.count;
    return graph->blocks.count - 1;
}

static void explore(Graph *graph)
{
    for (int holder = 0; holder < graph->blocks.count; holder++) {
        Block block = graph->blocks.items[holder];
        if (!is_copyable(block.nature) || is_copied(graph, block.address))
            continue;
        ValueList words = references_in(&block);
        for (int i = 0; i < words.count; i++) {
            int held = reach(graph, words.items[i], &block);
            if (held < 0)
                continue;
            LIST_PUSH(graph->links, (Link){holder, graph->blocks.items[held].first_holder});
            graph->blocks.items[held].first_holder = graph->links.count - 1;
        }
        if (holder % CHECKPOINT_STEPS == 0)
            thread_poll();
    }
}

/* What lies beyond a cell that is not realised has not been seen, so it is no final state. */
static void spread_holdings(Graph *graph)
{
    LIST_OF(int) changed = {0};
    for (int i = 0; i < graph->blocks.count; i++)
        if (graph->blocks.items[i].holding != 0)
            LIST_PUSH(changed, i);
    while (changed.count > 0) {
        const Block *held = &graph->blocks.items[changed.items[--changed.count]];
        for (int link = held->first_holder; link >= 0; link = graph->links.items[link].next) {
            int index = graph->links.items[link].holder;
            Block *holder = &graph->blocks.items[index];
            unsigned passed = held->holding & ~(holder->nature == PENDING ? HOLDS_FINAL_STATE : 0U);
            if ((holder->holding | passed) != holder->holding) {
                holder->holding |= passed;
                LIST_PUSH(changed, index);
            }
        }
    }
}

/* Copying */

static Value copy_of(const Block *block)
{
    if (block->nature == FINISHED || block->nature == SHARED)
        return block->address;
    if (block->nature == OUTSIDE)
        return placeholder_withholding(string_from_c(class_of(block->address)->name));
    void *copy = collector_try_copy((void *)block->address);
    if (copy == NULL)
        heap_throw_exhausted();
    /* The actions that an agent has yet to run are the original's. */
    if (block->is_object && has_class(block->address, CLS(Agent))) {
        Agent *agent = copy;
        *agent = (Agent){agent->reference, agent->state, agent->error_mode, agent->error_handler,
                         .error = agent->error};
    }
    return (Value)copy;
}

static void make_copies(Graph *graph)
{
    Copies *copies = graph->copies;
    LIST_OF(Block) made = {0};
    for (int i = 0; i < graph->blocks.count; i++) {
        Block block = graph->blocks.items[i];
        if (block.holding == 0)
            *identity_slot(graph->recording->settled, (void *)block.address) = TRUE_VALUE;
        if (block.holding == 0 || is_copied(graph, block.address))
            continue;
        Value copy = copy_of(&block);
        *identity_slot(&copies->copies, (void *)block.address) = copy;
        *identity_slot(&copies->holdings, (void *)block.address) = block.holding;
        if (copy != block.address)
            *identity_slot(&copies->originals, (void *)copy) = block.address;
        if (block.nature == PENDING)
            LIST_PUSH(copies->pending, copy);
        block.address = copy;
        if (is_copyable(block.nature))
            LIST_PUSH(made, block);
    }
    for (int i = 0; i < made.count; i++) {
        ValueList words = references_in(&made.items[i]);
        for (int j = 0; j < words.count; j++) {
            Value copy = is_object(words.items[j])
                             ? identity_get(&copies->copies, (void *)words.items[j])
                             : NIL;
            if (copy != NIL)
                words.items[j] = copy;
        }
    }
}

Value copy_changeable(Copies *copies, Recording *recording, Value v, unsigned *holding)
{
    Graph graph = {.copies = copies, .recording = recording};
    if (reach(&graph, v, &(Block){.nature = HOLDER}) < 0)
        return v;
    explore(&graph);
    spread_holdings(&graph);
    make_copies(&graph);
    *holding |= graph.blocks.items[0].holding;
    return graph.blocks.items[0].holding != 0 ? identity_get(&copies->copies, (void *)v) : v;
}

Value copy_original(Copies *copies, Value v)
{
    Value original = is_object(v) ? identity_get(&copies->originals, (void *)v) : NIL;
    return original != NIL ? original : v;
}

bool copies_were_realized(const Copies *copies)
{
    for (int i = 0; i < copies->pending.count; i++) {
        Value cell = copies->pending.items[i];
        if (is_lazy_seq(cell) ? lazy_seq_peek(cell) != NONE : AS(Iterate, cell)->next != NIL)
            return true;
    }
    return false;
}
