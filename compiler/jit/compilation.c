/* The life of a compilation: its memory, the map from its code to instructions, and its end. */
#include "compiler/jit/compilation.h"

#include <stdlib.h>

#include "compiler/jit/exits.h"
#include "compiler/jit/perf_map.h"
#include "vm/code/opcodes.h"
#include "vm/memory/collector.h"

#define MOST_INSTRUCTIONS 20000
#define MOST_CASES 1000
#define ARENA_BYTES 1000
#define FIRST_KEPT_CAPACITY 4

typedef struct Arena {
    struct Arena *older;
    size_t free_bytes;
    _Alignas(8) char bytes[];
} Arena;

typedef struct Waker {
    Jump jump;
    struct Waker *older;
} Waker;

/* It holds from its offset in a chunk up to that of the next. */
typedef struct Mark {
    const struct Mark *earlier;
    const Call *call;
    int pc;
    uint16_t offset;
    bool is_shifted;
} Mark;

typedef struct CodeChunk {
    Compilation *owner; /* NULL while it is free */
    const Mark *last_mark;
} CodeChunk;

Compilation *compilation;

static Compilation *newest;
static CodeChunk *chunks;

/* Pushed lexical frames would have to be kept in the record. */
bool can_compile(const Proto *proto)
{
    /* From here on, a change to its traps comes to compilations_discard_containing. */
    __atomic_store_n(&((Proto *)proto)->is_in_native_code, true, __ATOMIC_SEQ_CST);
    if (proto->register_count >= NATIVE_REGISTERS || proto->code_count > MOST_INSTRUCTIONS ||
        (proto->scope != NULL && proto->scope_at == NULL))
        return false;
    for (const Instruction *pc = proto->code; pc < proto->code + proto->code_count; pc++) {
        if (pc->op == OP_PUSH_FRAME || pc->op == OP_POP_FRAMES ||
            (pc->op == OP_CASE && pc->c > MOST_CASES))
            return false;
    }
    return true;
}

void *compilation_alloc(size_t size)
{
    size = (size + 7) & ~(size_t)7;
    Arena *arena = compilation->arena;
    if (arena == NULL || arena->free_bytes < size) {
        size_t room = size > ARENA_BYTES ? size : ARENA_BYTES;
        arena = table_alloc(sizeof(Arena) + room);
        *arena = (Arena){compilation->arena, room};
        compilation->arena = arena;
    }
    arena->free_bytes -= size;
    return arena->bytes + arena->free_bytes;
}

/* Chunks and marks */

static CodeChunk *chunk_at(Code address)
{
    return &chunks[(address - code_space.chunks) / CHUNK_BYTES];
}

static Code start_of(const CodeChunk *chunk)
{
    return code_space.chunks + (chunk - chunks) * CHUNK_BYTES;
}

static void add_mark(Code address, Mark mark)
{
    CodeChunk *chunk = chunk_at(address);
    Mark *added = compilation_alloc(sizeof(Mark));
    *added = mark;
    added->earlier = chunk->last_mark;
    added->offset = (uint16_t)(address - start_of(chunk));
    __atomic_store_n(&chunk->last_mark, added, __ATOMIC_RELEASE);
}

/* The mark that is in force goes on in the new chunk. */
static void extend_output(Output *output)
{
    CodeChunk *chunk = &chunks[number_take(&code_space.chunk_numbers)];
    Mark mark = {.call = compilation->outermost};
    if (output->next != NULL)
        mark = *chunk_at(output->next)->last_mark;
    *chunk = (CodeChunk){compilation, NULL};
    add_mark(start_of(chunk), mark);
    if (output->end != start_of(chunk))
        output->next = start_of(chunk);
    output->end = start_of(chunk) + CHUNK_BYTES;
    perf_map_add(start_of(chunk), CHUNK_BYTES,
                 function_label(compilation->outermost->proto->function));
}

void compilation_mark(const Call *call, int pc, bool is_shifted)
{
    Code here = x86_here();
    Mark mark = {.call = call, .pc = pc, .is_shifted = is_shifted};
    add_mark(here, mark);
    Code last_chunk = compilation->output.end - CHUNK_BYTES;
    if (here < last_chunk)
        add_mark(last_chunk, mark);
}

static const Mark *mark_at(Code address)
{
    const CodeChunk *chunk = chunk_at(address);
    const Mark *mark = __atomic_load_n(&chunk->last_mark, __ATOMIC_ACQUIRE);
    while (mark != NULL && start_of(chunk) + mark->offset > address)
        mark = mark->earlier;
    return mark;
}

int compilation_places_at(uintptr_t address, NativePlace places[MOST_INLINED_CALLS + 1])
{
    if (address < (uintptr_t)code_space.chunks || address >= (uintptr_t)code_space.end)
        return 0;
    const Mark *mark = mark_at((Code)address);
    if (mark == NULL)
        return 0;
    int count = 0, pc = mark->pc, shift = mark->is_shifted ? mark->call->depth + 1 : 0;
    for (const Call *call = mark->call; call != NULL; pc = call->caller_pc, call = call->caller)
        places[count++] = (NativePlace){call->proto, pc, call->depth - shift};
    return count;
}

static void each_stretch_in(const CodeChunk *chunk, void (*visit)(Stretch stretch, void *data),
                            void *data)
{
    Code end = start_of(chunk) + CHUNK_BYTES, written = chunk->owner->output.next;
    if (written >= start_of(chunk) && written < end)
        end = written;
    for (Code start = start_of(chunk), next = start; start < end; start = next) {
        const Mark *mark = mark_at(start);
        while (next < end && mark_at(next) == mark)
            next++;
        visit((Stretch){start, next, mark->call, mark->pc}, data);
    }
}

void compilation_each_stretch(const Compilation *listed, void (*visit)(Stretch stretch, void *data),
                              void *data)
{
    for (int i = 0; i < code_space.chunk_numbers.used; i++)
        if (chunks[i].owner == listed)
            each_stretch_in(&chunks[i], visit, data);
}

/* Calls */

static void find_joins(Call *call)
{
    const Proto *proto = call->proto;
    bool *is_reached = table_alloc((size_t)proto->code_count);
    for (int pc = 0; pc < proto->code_count; pc++) {
        for (int i = 0; i < instruction_successor_count(&proto->code[pc]); i++) {
            int next = instruction_successor(proto, pc, i);
            call->points[next].is_loop_head |= next <= pc;
            call->points[next].is_join |= is_reached[next] || next <= pc;
            is_reached[next] = true;
        }
    }
    free(is_reached);
}

static Call *call_new(const Proto *proto)
{
    Call *call = compilation_alloc(sizeof(Call) + sizeof(Point) * (size_t)proto->code_count);
    call->proto = proto;
    call->older = compilation->newest_call;
    compilation->newest_call = call;
    find_joins(call);
    return call;
}

Call *compilation_inline(const Call *caller, int pc, const Proto *callee)
{
    for (Call *call = compilation->newest_call; call != NULL; call = call->older)
        if (call->caller == caller && call->caller_pc == pc && call->proto == callee)
            return call;
    compilation_keep((Value)callee);
    Call *call = call_new(callee);
    call->caller = caller;
    call->caller_pc = pc;
    call->depth = caller->depth + 1;
    call->offset = caller->offset + caller->proto->code[pc].b + 1;
    return call;
}

static bool make_room_to_keep(NativeCode *code)
{
    int count = code->kept_count;
    bool is_full = count == 0 || (count >= FIRST_KEPT_CAPACITY && (count & (count - 1)) == 0);
    if (!is_full)
        return true;
    size_t capacity = count == 0 ? FIRST_KEPT_CAPACITY : 2 * (size_t)count;
    Value *larger = collector_try_alloc(capacity * sizeof(Value));
    if (larger == NULL)
        return false;
    for (int i = 0; i < count; i++)
        larger[i] = code->kept[i];
    code->kept = larger;
    return true;
}

void compilation_keep(Value v)
{
    NativeCode *code = compilation->owner;
    if (!is_object(v) || !collector_owns((const void *)v))
        return;
    for (int i = 0; i < code->kept_count; i++)
        if (code->kept[i] == v)
            return;
    if (make_room_to_keep(code))
        code->kept[code->kept_count++] = v;
    else
        compilation->is_broken = true;
}

/* Beginning and ending */

Compilation *compilation_open(Compilation *opened)
{
    Compilation *before = compilation;
    compilation = opened;
    x86_output = opened != NULL ? &opened->output : NULL;
    return before;
}

Compilation *compilation_new(const Proto *proto)
{
    NativeCode *code = proto->native != NULL ? proto->native : collector_try_alloc(sizeof *code);
    if (code == NULL)
        return NULL;
    if (chunks == NULL)
        chunks = table_alloc(MOST_CHUNKS * sizeof(CodeChunk));
    code->proto = proto;
    ((Proto *)proto)->native = code;

    Compilation *made = table_alloc(sizeof(Compilation));
    *made = (Compilation){.output.extend = extend_output, .owner = code, .older = newest};
    weak_link_until_freed((void **)&made->owner);
    newest = code->current = made;
    Compilation *before = compilation_open(made);
    made->outermost = call_new(proto);
    compilation_open(before);
    return made;
}

void compilation_add_waker(Jump jump)
{
    Waker *waker = compilation_alloc(sizeof(Waker));
    *waker = (Waker){jump, compilation->wakers};
    compilation->wakers = waker;
}

void compilation_discard(Compilation *discarded)
{
    NativeCode *code = weak_link_read((void **)&discarded->owner);
    if (discarded->is_discarded || code == NULL)
        return;
    __atomic_store_n(&discarded->is_discarded, true, __ATOMIC_SEQ_CST);
    Proto *proto = (Proto *)code->proto;
    __atomic_store_n(&proto->entry, NULL, __ATOMIC_SEQ_CST);
    __atomic_store_n(&code->target, discarded->slow_entry, __ATOMIC_SEQ_CST);
    proto->heat = 0;
    code->current = NULL;
    code->discard_count++;
    for (const Waker *waker = discarded->wakers; waker != NULL; waker = waker->older)
        x86_wake(waker->jump);
}

void compilations_discard_containing(const Proto *proto)
{
    for (Compilation *each = newest; each != NULL; each = each->older)
        for (const Call *call = each->newest_call; call != NULL; call = call->older)
            if (call->proto == proto)
                compilation_discard(each);
    /* If it was refused, the reason may be gone. */
    ((Proto *)proto)->heat = 0;
    __atomic_store_n(&((Proto *)proto)->is_in_native_code, false, __ATOMIC_SEQ_CST);
}

/* Gives those that have died, as a list. */
static Compilation *unlink_dead(void)
{
    Compilation *dead = NULL;
    for (Compilation **link = &newest; *link != NULL;) {
        Compilation *each = *link;
        if (each->owner != NULL) {
            link = &each->older;
            continue;
        }
        *link = each->older;
        each->outermost = NULL;
        each->older = dead;
        dead = each;
    }
    return dead;
}

static bool was_unlinked(const Compilation *owner)
{
    return owner != NULL && owner->outermost == NULL;
}

static void compilation_free(Compilation *dead)
{
    for (Arena *arena = dead->arena, *older; arena != NULL; arena = older) {
        older = arena->older;
        free(arena);
    }
    free(dead);
}

void compilations_reclaim(void)
{
    static size_t collections_seen;
    if (collections_seen == collector_run_count())
        return;
    collections_seen = collector_run_count();
    Compilation *dead = unlink_dead();
    if (dead == NULL)
        return;
    exits_free(was_unlinked);
    /* Downward, so that neighbours are handed out again in rising order. */
    for (int i = code_space.chunk_numbers.used - 1; i >= 0; i--) {
        if (was_unlinked(chunks[i].owner)) {
            chunks[i] = (CodeChunk){0};
            number_give_back(&code_space.chunk_numbers, i);
        }
    }
    for (Compilation *older; dead != NULL; dead = older) {
        older = dead->older;
        compilation_free(dead);
    }
}
