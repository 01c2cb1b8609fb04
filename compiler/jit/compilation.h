/* A compilation: all the native code made from one proto, with the calls inlined into it.
 *
 * It grows a block at a time, as blocks first run. It may be discarded, and another begun. Its
 * memory is freed only when the proto has died, since until then some thread may still return into
 * it. All of this happens under the compiler's one lock. */
#ifndef FRAMELET_COMPILER_JIT_COMPILATION_H
#define FRAMELET_COMPILER_JIT_COMPILATION_H

#include "compiler/jit/x86_64.h"
#include "vm/exec/tier.h"

/* What is known of one instruction of a call. */
typedef struct Point {
    struct Version *versions; /* of the block that begins here, newest first */
    bool is_join;             /* more than one instruction leads here */
    bool is_loop_head;
} Point;

/* The compiled call itself, or one that is inlined into it. An inlined call has the registers and
 * the record that it would have had anyway, at fixed distances from those of the outermost. */
typedef struct Call {
    const Proto *proto;
    const struct Call *caller; /* NULL for the outermost */
    int caller_pc;
    int depth;  /* the number of calls around it */
    int offset; /* of its register 0 */
    struct Call *older;
    Point points[];
} Call;

/* The part that the collector sees. It hangs on the proto, and outlasts each compilation. */
typedef struct NativeCode {
    Code target; /* what native callers call: the entry, or a way to the interpreter */
    const Proto *proto;
    struct Compilation *current; /* NULL while there is none */
    int discard_count;
    /* Native code is no root, so each object that it names is here too. */
    Value *kept;
    int kept_count;
} NativeCode;

typedef struct Compilation {
    Output output;
    NativeCode *owner; /* a weak link */
    Call *outermost, *newest_call;
    Code slow_entry;
    int instruction_count; /* how many it has compiled, counting each version */
    bool is_discarded;
    bool is_broken; /* there was no memory to keep an object, so the last block must not run */
    struct Waker *wakers;
    struct LoopEntry *loop_entries;
    struct Exit *last_jump, *last_branch; /* see exits.c */
    struct Arena *arena;
    struct Compilation *older;
} Compilation;

/* The one that is being added to. */
extern Compilation *compilation;

/* Whether the compiler takes this proto, as its traps now are. */
bool can_compile(const Proto *proto);
/* A new current compilation of the proto, with no code yet; NULL if there is no memory. */
Compilation *compilation_new(const Proto *proto);
/* Makes it the one that is being added to, and gives the one that was. */
Compilation *compilation_open(Compilation *opened);
/* Has the calls that are in it leave for the interpreter as each comes back from a call out. */
void compilation_discard(Compilation *discarded);
void compilations_discard_containing(const Proto *proto);
/* Frees those whose protos have died, if there has been a collection since the last time. */
void compilations_reclaim(void);

/* These add to the open compilation. */

/* Zeroed memory that lasts as long as it does. */
void *compilation_alloc(size_t size);
void compilation_keep(Value v);
/* The same Call each time for one callee at one instruction. */
Call *compilation_inline(const Call *caller, int pc, const Proto *callee);
/* A sleeping jump, which a discard is to wake. */
void compilation_add_waker(Jump jump);
/* Notes that the code from here on belongs to this instruction. With is_shifted, the FRAME register
 * points to the record above the call's own. */
void compilation_mark(const Call *call, int pc, bool is_shifted);

/* For Tier.places_at. It takes no lock, and is safe in a signal handler. */
int compilation_places_at(uintptr_t address, NativePlace places[MOST_INLINED_CALLS + 1]);

/* A stretch of code that came from one instruction. */
typedef struct Stretch {
    Code start, end;
    const Call *call;
    int pc;
} Stretch;

/* Visits all of a compilation's code, in the order of its addresses. */
void compilation_each_stretch(const Compilation *listed, void (*visit)(Stretch stretch, void *data),
                              void *data);

#endif
