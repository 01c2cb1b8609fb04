/* The layouts of Clojure's reference types. Only the file that implements one, and the code that
 * saves it (debug/store/), look inside. */
#ifndef FRAMELET_VM_CONCURRENT_LAYOUTS_H
#define FRAMELET_VM_CONCURRENT_LAYOUTS_H

#include "vm/concurrent/boxes.h"
#include "vm/concurrent/reference.h"
#include "vm/concurrent/wait.h"
#include "vm/observe/eras.h"

typedef struct Delay {
    Object header;
    Value thunk; /* NONE once it has run */
    Value result;
    bool has_failed; /* result is what it threw */
    bool was_aborted;
    Mutex mutex;
} Delay;

typedef struct Action {
    struct Agent *agent;
    Value fn, args;
    Value executor;
    Value bindings; /* of the thread that sent it */
    struct Action *next;
} Action;

typedef struct Agent {
    Reference reference;
    Value state;
    Value error_mode, error_handler;
    SpinLock lock; /* guards the rest */
    Value error;   /* nil unless it has failed */
    Action *first, *last;
    int64_t queued_count;
} Agent;

/* Immutable. */
typedef struct Version {
    Value value;
    int64_t time;
} Version;

typedef struct Ref {
    Reference reference;
    Value version; /* a Version */
    int64_t id;
    int32_t min_history, max_history;
    Stamp stamp;
} Ref;

#endif
