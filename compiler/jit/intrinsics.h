/* Intrinsics: builtins whose common cases are emitted in line, where a call is known to reach them.
 * Each is a row of a table, whose function is like a Translator. */
#ifndef FRAMELET_COMPILER_JIT_INTRINSICS_H
#define FRAMELET_COMPILER_JIT_INTRINSICS_H

#include "compiler/jit/translators.h"

#define CORE "clojure.core"

/* A call of a builtin, with the `detail` of its row. */
typedef struct Use {
    const Builtin *builtin;
    Slot result, x, y, z; /* the arguments follow one another */
    int argc;
    int detail;
} Use;

typedef struct Intrinsic {
    const char *home; /* the namespace, or the class */
    const char *name;
    int min_args, max_args;
    bool (*emit)(const Use *use);
    int detail;
} Intrinsic;

/* A table ends with a row of zeros. */
extern const Intrinsic number_intrinsics[];

/* Does the work of a builtin in line, on so many slots from `args`. */
bool emit_intrinsic(const Builtin *builtin, Slot result, Slot args, int argc);

#endif
