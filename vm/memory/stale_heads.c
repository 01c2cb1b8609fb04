/* Letting go of seqs that only stale words of the C stack hold, when the heap is full.
 *
 * A live C frame has slots that it never writes, and they keep what an earlier call left there.
 * No wipe reaches them. So each word of the stack that points at the head of a long realised seq is
 * hidden for one collection. If the head survives, the word is put back. If not, the word is
 * pointed at a copy of that one cell, cut off from the rest. Should the word have been in use after
 * all, reading past the cut throws the OutOfMemoryError that was due anyway. */
#include "vm/memory/stale_heads.h"

#include <gc.h>

#include "vm/exec/error.h"
#include "vm/seqs/cells.h"

#define LONG_SEQ_CELLS 4096
#define MOST_SUSPECTS 64

typedef struct Suspect {
    uintptr_t *word;
    size_t offset;            /* of the word's address within the cell */
    GC_hidden_pointer hidden; /* the cell; the collector zeroes this if it dies */
    void *cut_copy;
} Suspect;

typedef struct Suspects {
    Suspect items[MOST_SUSPECTS];
    int count;
} Suspects;

static Value throw_at_cut(UNUSED Value self)
{
    heap_throw_exhausted();
}

CLASS(CutSeq, "framelet.lang.CutSeq", "clojure.lang.ISeq", .seq = throw_at_cut,
      .first = throw_at_cut, .next = throw_at_cut, .rest = throw_at_cut);

/* Where a cell keeps the one after it, or NULL. */
static Value *link_slot(Value cell)
{
    if (is_cons(cell))
        return &AS(Cons, cell)->rest;
    if (has_class(cell, CLS(ChunkedCons)))
        return &AS(ChunkedCons, cell)->rest;
    if (has_class(cell, CLS(Iterate)))
        return &AS(Iterate, cell)->next;
    return is_lazy_seq(cell) && AS(LazySeq, cell)->state == 0 ? AS(LazySeq, cell)->slots : NULL;
}

static bool heads_long_seq(Value cell)
{
    for (int i = 0; i < LONG_SEQ_CELLS; i++) {
        if (cell == NIL || heap_link_around(cell) != cell || link_slot(cell) == NULL)
            return false;
        cell = *link_slot(cell);
    }
    return true;
}

static bool hide(Suspect *suspect, uintptr_t *word, Value cell)
{
    static Seq cut = {.header = {&class_CutSeq}};
    size_t size = GC_size((void *)cell);
    *suspect = (Suspect){word, *word - cell, GC_HIDE_POINTER(cell), GC_malloc(size)};
    if (suspect->cut_copy == NULL ||
        GC_general_register_disappearing_link((void **)&suspect->hidden, (void *)cell) != 0)
        return false;
    memcpy(suspect->cut_copy, (void *)cell, size);
    *link_slot((Value)suspect->cut_copy) = (Value)&cut;
    *word = 0;
    return true;
}

static NOINLINE __attribute__((no_sanitize_address)) void hide_all(Suspects *suspects,
                                                                   uintptr_t *from)
{
    struct GC_stack_base stack;
    GC_get_my_stackbottom(&stack);
    for (uintptr_t *word = from; word < (uintptr_t *)stack.mem_base; word++) {
        Value cell = heap_link_around(*word);
        if (suspects->count < MOST_SUSPECTS && heads_long_seq(cell))
            suspects->count += hide(&suspects->items[suspects->count], word, cell);
    }
}

static void *GC_CALLBACK surviving_cell(void *data)
{
    const Suspect *suspect = data;
    return suspect->hidden != 0 ? GC_REVEAL_POINTER(suspect->hidden) : NULL;
}

static void restore(Suspect *suspect)
{
    void *cell = GC_call_with_alloc_lock(surviving_cell, suspect);
    GC_unregister_disappearing_link((void **)&suspect->hidden);
    *suspect->word = (uintptr_t)(cell != NULL ? cell : suspect->cut_copy) + suspect->offset;
}

static NOINLINE void collect_below_callers(void)
{
    Suspects suspects = {.count = 0};
    hide_all(&suspects, __builtin_frame_address(0));
    if (suspects.count == 0)
        return;
    thread_wipe_dead_stack();
    GC_gcollect();
    for (int i = 0; i < suspects.count; i++)
        restore(&suspects.items[i]);
}

void collect_without_stale_heads(void)
{
    /* The callers' machine registers become words of this frame, and of nowhere else. */
    __builtin_unwind_init();
#ifdef __x86_64__
    __asm__ volatile("xorl %%ebx, %%ebx; xorl %%r12d, %%r12d; xorl %%r13d, %%r13d;"
                     "xorl %%r14d, %%r14d; xorl %%r15d, %%r15d" ::
                         : "rbx", "r12", "r13", "r14", "r15");
#endif
    collect_below_callers();
    __asm__ volatile("" ::: "memory"); /* no tail call, which would take them back first */
}
