/* Threads: the state that each OS thread needs to run Clojure code.
 *
 * A thread has a stack of registers, which never moves, and a stack of call records. The collector
 * scans the registers up to `top`. */
#ifndef FRAMELET_VM_EXEC_THREAD_H
#define FRAMELET_VM_EXEC_THREAD_H

#include <pthread.h>
#include <semaphore.h>

#include "vm/value.h"

/* Objects of up to this many 16-byte granules come from the thread's own free lists. */
#define SMALL_GRANULES 36
/* A loop that may run long calls thread_checkpoint once in this many steps. */
#define CHECKPOINT_STEPS 1024
#define NO_DEADLINE INT64_MAX

/* Small objects of two pools never share a block of the heap: see link_alloc. Those of
 * POOL_BYTES are neither zeroed nor scanned. */
typedef enum Pool { POOL_GENERAL, POOL_LINKS, POOL_BYTES, POOL_COUNT } Pool;

/* The record of one call of compiled code. Where C calls into the VM, a boundary record with no
 * proto stands between the two. */
typedef struct Frame {
    const struct Instruction *pc; /* the instruction that is running or calling */
    Value *base;                  /* register 0; base[-1] is the function */
    const struct Proto *proto;
    const struct Scope *scope; /* in instrumented code, the top of its lexical frames */
} Frame;

/* What one thread, or a signal handler, may ask of another. */
typedef enum Request {
    REQUEST_INTERRUPT = 1, /* Ctrl-C */
    REQUEST_DEBUGGER = 2,  /* notify hooks.on_attention */
    REQUEST_POLL = 4,      /* nothing more: native code then sees whether it has been discarded */
    REQUEST_MEMORY = 8,    /* the heap's reserve has been used where nothing could be thrown */
} Request;

/* The free part of the buffer in which a thread records: see event_log.h. Values fill it from one
 * end, and codes from the other. */
typedef struct EventLog {
    Value *values;
    uint16_t *codes;
    uint64_t clock; /* this and the bindings are as last logged */
    Value bindings;
    int64_t steps;
    const struct Instruction *passed; /* see log_note_point_passed */
} EventLog;

typedef enum Parking { NOT_PARKED, PARKED, PARKED_OWING_SWEEP } Parking;

typedef struct Thread {
    Value *top; /* the first free register, whenever C code runs */
    Frame *frame;
    Value *volatile limit; /* calls check against this; NULL while a request is waiting */
    char *c_stack_limit;
    char *native_stack_limit;  /* native calls nest only above this */
    int64_t native_turns_left; /* of loops, before a checkpoint */
    EventLog log;
    void *free_lists[POOL_COUNT][SMALL_GRANULES + 1];
    int64_t bytes_until_sweep;

    Value *registers, *registers_end;
    Frame *frames;
    struct Activation *activation;
    struct Cleanup *cleanups;
    Value in_flight; /* the exception or result that a long jump carries */

    uint32_t requests;
    /* The record that the debugger is holding, whose instruction may not have begun. */
    Frame *paused;
    sem_t wakeup;
    Parking parking;
    int64_t id;
    pthread_t handle;
    struct Thread *next;

    Value bindings;       /* dynamic bindings: see var.h */
    Value object;         /* its java.lang.Thread, once one is asked for */
    int64_t parked_until; /* the deadline of thread_park while it sleeps, else 0 */
    bool is_blocked;      /* it waits to enter a monitor */
    Value host_locals;    /* the values of ThreadLocals */
    void *transaction;    /* the running dosync */
    void *agent_state;    /* sends held until the running agent action ends */
    void *debug_state;    /* belongs to debug/ */
    struct Track *track;  /* this and the next belong to debug/record/ */
    bool is_unrecorded;
    /* Java is calling it, and may interrupt it without a word. So it never parks for long. */
    bool is_called_by_java;
} Thread;

extern _Thread_local Thread *this_thread;
/* False until a second thread starts, so that single-threaded programs can skip locks. */
extern bool threads_are_running;

/* Starts the collector and makes the calling thread the main one. max_heap 0 is the default cap. */
void runtime_start(size_t max_heap);

/* Runs body(argument) on a new detached OS thread with no dynamic bindings and SIGINT blocked.
 * body must catch what it throws (error.h). */
Thread *thread_start(void (*body)(Value argument), Value argument);
/* Makes a Thread of the calling OS thread, which a library started; false if memory is out. It has
 * no dynamic bindings, and must call thread_depart before it ends. */
bool thread_arrive(void);
void thread_depart(void);
/* Runs body(data) on the calling OS thread in the place of `thread`, whose own OS thread must run
 * no Clojure code meanwhile. The caller is no Thread, but the collector knows it. body must not
 * throw. */
void thread_stand_in(Thread *thread, void (*body)(void *data), void *data);
Thread *thread_main(void);
/* Calls visit on each live thread, under a lock: visit must not allocate or throw. */
void thread_each(void (*visit)(Thread *thread, void *data), void *data);

/* If it is set, thread_request posts this too, for whoever answers for threads that cannot poll. */
extern sem_t *request_bell;
/* Posts a request and wakes the thread if it is parked. Safe in a signal handler. */
void thread_request(Thread *thread, Request request);
/* The same, but a parked thread sleeps on. */
void thread_nudge(Thread *thread, Request request);
/* Serves waiting requests, and so may throw. Call it when a system call fails with EINTR. */
void thread_poll(void);
/* Wipes the dead part of the C stack (vm/memory/clean_stack.h), and polls. */
void thread_checkpoint(void);

int64_t monotonic_nanos(void);
/* Sleeps until thread_unpark, a request, the monotonic deadline, or for no reason; then polls.
 * All waiting goes through here, so that Ctrl-C ends any wait. */
void thread_park(int64_t deadline);
void thread_unpark(Thread *thread);
void thread_unpark_all(void);
/* Has each parked thread do locals_sweep_as_last_resort, and waits for that. */
void threads_sweep_parked(void);

_Noreturn void throw_stack_overflow(void);

/* Every C function that recurses on the program's data calls this first. */
static inline void check_c_stack(void)
{
    if (unlikely((char *)__builtin_frame_address(0) < this_thread->c_stack_limit))
        throw_stack_overflow();
}

/* Takes count registers for C code to keep values in. A throw releases them too. */
static inline Value *registers_reserve(size_t count)
{
    Value *slots = this_thread->top;
    if (unlikely(slots + count > this_thread->registers_end))
        throw_stack_overflow();
    memset(slots, 0, count * sizeof(Value));
    this_thread->top = slots + count;
    return slots;
}

static inline void registers_release(Value *slots)
{
    this_thread->top = slots;
}

#endif
