/* The memory that native code runs from.
 *
 * It is mapped twice: once to be run and once, elsewhere, to be written. So no mapping is ever both
 * writable and executable, and code can be added to a page that other threads are running. Every
 * address that the compiler handles is one of the first mapping.
 *
 * It has three parts: the shared routines, a stub for each exit, and chunks for compiled code. */
#ifndef FRAMELET_COMPILER_JIT_CODE_SPACE_H
#define FRAMELET_COMPILER_JIT_CODE_SPACE_H

#include "vm/value.h"

#define ROUTINE_BYTES 4096
#define STUB_BYTES 8
#define MOST_STUBS (1 << 20)
#define CHUNK_BYTES 512
#define MOST_CHUNKS (1 << 17)

typedef const uint8_t *Code;

/* Numbers from zero that are handed out, and given back to be used again. */
typedef struct Numbers {
    int used; /* all below this have been handed out at some time */
    int free_count;
    int *free;
} Numbers;

typedef struct CodeSpace {
    Code routines, stubs, chunks, end; /* NULL until it is open */
    ptrdiff_t writing_offset;
    Numbers stub_numbers, chunk_numbers;
} CodeSpace;

extern CodeSpace code_space;

/* False if the host refuses executable memory. */
bool code_space_open(void);
/* Whether there is room for one more block, however large. */
bool code_space_has_room(void);

static inline bool code_space_holds(uintptr_t address)
{
    return address >= (uintptr_t)code_space.routines && address < (uintptr_t)code_space.end;
}

static inline uint8_t *code_writable(Code code)
{
    return (uint8_t *)((uintptr_t)code + (uintptr_t)code_space.writing_offset);
}

int number_take(Numbers *numbers);
void number_give_back(Numbers *numbers, int number);

/* Zeroed memory from malloc, for the compiler's own tables. The collector does not scan it. */
void *table_alloc(size_t size);

#endif
