/* The second tier: a compiler from instructions to x86-64, by lazy basic-block versioning.
 *
 * A block is compiled when it is first reached, for the values that it finds there (guards.h). What
 * it learns of them is carried on to the blocks that follow (state.h, versions.h). So there are no
 * profiles, and nothing is compiled that has not run. The registers of the VM stay the truth, and
 * the interpreter can take over at any instruction (vm/exec/tier.h). */
#ifndef FRAMELET_COMPILER_JIT_JIT_H
#define FRAMELET_COMPILER_JIT_JIT_H

#define USUAL_CALLS_BEFORE_COMPILING 1000

/* Turns the compiler on, on a processor that it knows. It takes no memory until something is hot.
 */
void jit_start(int calls_before_compiling);

#endif
