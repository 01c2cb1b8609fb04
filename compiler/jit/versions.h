/* Versions: where control joins, a block is compiled once for each state that comes to it, up to a
 * limit. After that, states make do with a version that assumes less than they know. */
#ifndef FRAMELET_COMPILER_JIT_VERSIONS_H
#define FRAMELET_COMPILER_JIT_VERSIONS_H

#include "compiler/jit/state.h"

typedef enum Arrival {
    ARRIVAL_PLAIN,   /* control has come to an instruction */
    ARRIVAL_JOINING, /* likewise, by one of several versions of the code before it */
    ARRIVAL_PAST,    /* the instruction has begun already */
} Arrival;

/* The code of a version that the present state can jump to as it is, or NULL. */
Code version_ready_for(Arrival arrival);
/* At the start of an instruction: emits a jump to a version of it, and returns true. Or else the
 * code that follows is to be the instruction's, in a state that may know less than before. */
bool emit_jump_to_version(Arrival arrival);

#endif
