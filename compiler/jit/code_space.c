/* Mapping the memory for native code, and handing out its pieces. */
#include "compiler/jit/code_space.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "vm/exec/error.h"

#define STUB_SPACE_BYTES ((size_t)MOST_STUBS * STUB_BYTES)
#define SPACE_BYTES (ROUTINE_BYTES + STUB_SPACE_BYTES + (size_t)MOST_CHUNKS * CHUNK_BYTES)
/* More than the longest block takes of either stubs or chunks. */
#define SPARE_NUMBERS 8192

/* Low addresses are within reach of a short call to the program's own functions. */
#ifdef MAP_32BIT
#define NEAR_THE_PROGRAM MAP_32BIT
#else
#define NEAR_THE_PROGRAM 0
#endif

CodeSpace code_space;

void *table_alloc(size_t size)
{
    void *memory = calloc(1, size);
    if (memory == NULL)
        panic("no memory for the tables of native code");
    return memory;
}

/* Asked to move no bytes of a shared mapping, mremap maps the same pages again. */
static uint8_t *map_again_for_writing(void *runnable)
{
    void *writable = mremap(runnable, 0, SPACE_BYTES, MREMAP_MAYMOVE);
    if (writable == MAP_FAILED)
        return NULL;
    if (mprotect(writable, SPACE_BYTES, PROT_READ | PROT_WRITE) == 0)
        return writable;
    munmap(writable, SPACE_BYTES);
    return NULL;
}

bool code_space_open(void)
{
    uint8_t *runnable = mmap(NULL, SPACE_BYTES, PROT_READ | PROT_EXEC,
                             MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE | NEAR_THE_PROGRAM, -1, 0);
    if (runnable == MAP_FAILED)
        return false;
    const uint8_t *writable = map_again_for_writing(runnable);
    if (writable == NULL) {
        munmap(runnable, SPACE_BYTES);
        return false;
    }
    code_space = (CodeSpace){
        .routines = runnable,
        .stubs = runnable + ROUTINE_BYTES,
        .chunks = runnable + ROUTINE_BYTES + STUB_SPACE_BYTES,
        .end = runnable + SPACE_BYTES,
        .writing_offset = (ptrdiff_t)((uintptr_t)writable - (uintptr_t)runnable),
        .stub_numbers.free = table_alloc(MOST_STUBS * sizeof(int)),
        .chunk_numbers.free = table_alloc(MOST_CHUNKS * sizeof(int)),
    };
    return true;
}

static bool has_spare(const Numbers *numbers, int most)
{
    return most - numbers->used + numbers->free_count >= SPARE_NUMBERS;
}

bool code_space_has_room(void)
{
    return has_spare(&code_space.stub_numbers, MOST_STUBS) &&
           has_spare(&code_space.chunk_numbers, MOST_CHUNKS);
}

int number_take(Numbers *numbers)
{
    return numbers->free_count > 0 ? numbers->free[--numbers->free_count] : numbers->used++;
}

void number_give_back(Numbers *numbers, int number)
{
    numbers->free[numbers->free_count++] = number;
}
