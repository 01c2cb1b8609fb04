/* Starting threads, and requests between them. */
#include "vm/exec/thread.h"

#include <errno.h>
#include <malloc.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>

#include "vm/code/code.h"
#include "vm/exec/activation.h"
#include "vm/exec/error.h"
#include "vm/exec/step_limit.h"
#include "vm/memory/clean_stack.h"
#include "vm/memory/collector.h"
#include "vm/memory/heap.h"
#include "vm/memory/roots.h"
#include "vm/memory/sweep.h"
#include "vm/observe/hooks.h"

#define MOST_REGISTERS ((size_t)2 << 20)
/* Under `ulimit -v`, mapping costs as much as using, so threads get this much less. */
#define THRIFT_DIVISOR 8
/* The reserves let the debugger run at a stack overflow. The spare part past them is for the
 * collector, and for the few registers that C takes unchecked. */
#define RESERVE_REGISTERS ((size_t)128 << 10)
#define SPARE_REGISTERS ((size_t)64 << 10)
#define RESERVE_C_BYTES ((size_t)768 << 10)
#define SPARE_C_BYTES ((size_t)256 << 10)
#define C_STACK_BYTES ((size_t)32 << 20)
#define LONGEST_PARK_UNDER_JAVA_NANOS 20000000
/* Native calls may take one part in so many of the C stack. */
#define NATIVE_STACK_SHARE 4
#define MOST_CALLS_SWEPT_BEFORE_WAITING 256
/* A crash is reported from a stack of its own, as the thread's may be what ran out. */
#define SIGNAL_STACK_BYTES ((size_t)128 << 10)

#define MAPPED_REGISTERS(count) ((count) + RESERVE_REGISTERS + SPARE_REGISTERS)
/* A call takes at least one register, and at most a boundary and a record of its own. */
#define MAPPED_BYTES(count) \
    (MAPPED_REGISTERS(count) * (sizeof(Value) + 2 * sizeof(Frame)) + SIGNAL_STACK_BYTES)

_Thread_local Thread *this_thread;
bool threads_are_running;
sem_t *request_bell;

/* The collector walks this list with the world stopped, so each change to it is one store. */
static Thread *all_threads;
static Thread *main_thread;
static pthread_mutex_t threads_lock = PTHREAD_MUTEX_INITIALIZER;

static size_t stack_divisor = 1;

static size_t register_count(const Thread *thread)
{
    return (size_t)((Value *)thread->frames - thread->registers) - MAPPED_REGISTERS(0);
}

/* Gives a zeroed thread its stacks. Returns it, or NULL if there is no memory. */
static Thread *thread_prepare(Thread *thread)
{
    static int64_t last_id;
    if (thread == NULL)
        return NULL;
    size_t count = MOST_REGISTERS / stack_divisor;
    void *stacks = mmap(NULL, MAPPED_BYTES(count), PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (stacks == MAP_FAILED)
        return NULL;
    madvise(stacks, MAPPED_BYTES(count), MADV_NOHUGEPAGE);
    thread->registers = thread->top = stacks;
    thread->limit = thread->registers_end = thread->registers + count;
    thread->frame = thread->frames = (Frame *)(thread->registers + MAPPED_REGISTERS(count));
    sem_init(&thread->wakeup, 0, 0);

    pthread_mutex_lock(&threads_lock);
    thread->id = ++last_id;
    thread->next = all_threads;
    __atomic_store_n(&all_threads, thread, __ATOMIC_RELEASE);
    pthread_mutex_unlock(&threads_lock);
    return thread;
}

static void thread_retire(Thread *thread)
{
    pthread_mutex_lock(&threads_lock);
    Thread **link = &all_threads;
    while (*link != thread)
        link = &(*link)->next;
    __atomic_store_n(link, thread->next, __ATOMIC_SEQ_CST);
    pthread_mutex_unlock(&threads_lock);
    munmap(thread->registers, MAPPED_BYTES(register_count(thread)));
    memset(thread->free_lists, 0, sizeof thread->free_lists);
    thread->next = NULL;
}

static void set_c_stack_limit(Thread *thread, size_t c_stack_bytes)
{
    size_t held_back = RESERVE_C_BYTES + SPARE_C_BYTES;
    size_t usable = c_stack_bytes > 2 * held_back ? c_stack_bytes - held_back : c_stack_bytes / 2;
    thread->c_stack_limit = (char *)__builtin_frame_address(0) - usable;
    thread->native_stack_limit = (char *)__builtin_frame_address(0) - usable / NATIVE_STACK_SHARE;
}

static void thread_adopt(Thread *thread, size_t c_stack_bytes)
{
    set_c_stack_limit(thread, c_stack_bytes);
    char *signal_stack =
        (char *)thread->registers + MAPPED_BYTES(register_count(thread)) - SIGNAL_STACK_BYTES;
    sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = SIGNAL_STACK_BYTES}, NULL);
    thread->handle = pthread_self();
    this_thread = thread;
}

/* The main stack also holds the arguments and the environment, in up to a quarter of it. */
static size_t main_stack_bytes(void)
{
    struct rlimit limit = {0};
    getrlimit(RLIMIT_STACK, &limit);
    size_t size = limit.rlim_cur < C_STACK_BYTES ? limit.rlim_cur : C_STACK_BYTES;
    return size - size / 4;
}

void runtime_start(size_t max_heap)
{
    heap_start(max_heap, &all_threads);
    main_thread = thread_prepare(collector_try_alloc(sizeof(Thread)));
    struct rlimit addresses;
    if (getrlimit(RLIMIT_AS, &addresses) == 0 && addresses.rlim_cur != RLIM_INFINITY) {
        stack_divisor = THRIFT_DIVISOR;
        mallopt(M_ARENA_MAX, 1);
    }
    if (main_thread == NULL)
        panic("no memory for the main thread's stack");
    thread_adopt(main_thread, main_stack_bytes());
    /* A class takes memory when it is first asked about, and for this one there may be none then.
     */
    class_ancestors(CLS(OutOfMemoryError));
}

static void thread_end(void)
{
    NOTIFY(hooks.on_thread_end);
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    thread_retire(this_thread);
    this_thread = NULL;
}

/* How much of the calling OS thread's stack lies below the caller. */
static size_t c_stack_left(void)
{
    pthread_attr_t attributes;
    void *lowest = NULL;
    size_t size;
    pthread_getattr_np(pthread_self(), &attributes);
    pthread_attr_getstack(&attributes, &lowest, &size);
    pthread_attr_destroy(&attributes);
    return (size_t)((char *)__builtin_frame_address(0) - (char *)lowest);
}

bool thread_arrive(void)
{
    roots_register_thread();
    Thread *thread = thread_prepare(collector_try_alloc(sizeof(Thread)));
    if (thread == NULL)
        roots_unregister_thread();
    else
        thread_adopt(thread, c_stack_left());
    return thread != NULL;
}

void thread_depart(void)
{
    thread_end();
    roots_unregister_thread();
}

void thread_stand_in(Thread *thread, void (*body)(void *data), void *data)
{
    char *own_limit = thread->c_stack_limit, *own_native_limit = thread->native_stack_limit;
    set_c_stack_limit(thread, c_stack_left());
    this_thread = thread;
    body(data);
    this_thread = NULL;
    thread->c_stack_limit = own_limit;
    thread->native_stack_limit = own_native_limit;
}

typedef struct Launch {
    Thread *thread;
    void (*body)(Value argument);
    Value argument;
} Launch;

static void *run_launch(void *data)
{
    Launch *launch = data;
    thread_adopt(launch->thread, C_STACK_BYTES / stack_divisor);
    launch->body(take_value(&launch->argument));
    thread_end();
    return NULL;
}

static int create_os_thread(Launch *launch)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, C_STACK_BYTES / stack_divisor);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    sigset_t interrupt, previous;
    sigemptyset(&interrupt);
    sigaddset(&interrupt, SIGINT);
    pthread_sigmask(SIG_BLOCK, &interrupt, &previous);
    int error = roots_create_thread(&attributes, run_launch, launch);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    pthread_attr_destroy(&attributes);
    return error;
}

Thread *thread_start(void (*body)(Value argument), Value argument)
{
    Launch *launch = NEW(Launch);
    Thread *thread = thread_prepare(NEW(Thread));
    if (thread == NULL)
        THROW(OutOfMemoryError, "Unable to create a thread: no memory for its stack");
    *launch = (Launch){thread, body, argument};
    threads_are_running = true;
    int error = create_os_thread(launch);
    if (error != 0) {
        thread_retire(thread);
        THROW(OutOfMemoryError, "Unable to create a thread: %s", strerror(error));
    }
    return thread;
}

Thread *thread_main(void)
{
    return main_thread;
}

void thread_each(void (*visit)(Thread *thread, void *data), void *data)
{
    pthread_mutex_lock(&threads_lock);
    for (Thread *thread = all_threads; thread != NULL; thread = thread->next)
        visit(thread, data);
    pthread_mutex_unlock(&threads_lock);
}

static void unpark_visited(Thread *thread, UNUSED void *data)
{
    thread_unpark(thread);
}

void thread_unpark_all(void)
{
    thread_each(unpark_visited, NULL);
}

void thread_nudge(Thread *thread, Request request)
{
    __atomic_or_fetch(&thread->requests, request, __ATOMIC_SEQ_CST);
    __atomic_store_n(&thread->limit, NULL, __ATOMIC_SEQ_CST);
}

void thread_request(Thread *thread, Request request)
{
    thread_nudge(thread, request);
    sem_post(&thread->wakeup);
    if (request_bell != NULL)
        sem_post(request_bell);
}

static bool take_request(Thread *thread, Request request)
{
    return __atomic_fetch_and(&thread->requests, ~(uint32_t)request, __ATOMIC_SEQ_CST) & request;
}

/* The limit is restored before the requests are read, so that none is missed. */
static void refresh_limit(Thread *thread)
{
    __atomic_store_n(&thread->limit, thread->registers_end, __ATOMIC_SEQ_CST);
    if (__atomic_load_n(&thread->requests, __ATOMIC_SEQ_CST) != 0 || step_limit_is_set())
        thread->limit = NULL;
}

void thread_poll(void)
{
    Thread *thread = this_thread;
    if (likely(thread->limit != NULL))
        return;
    take_request(thread, REQUEST_POLL);
    bool wants_attention = take_request(thread, REQUEST_DEBUGGER);
    bool is_interrupted = take_request(thread, REQUEST_INTERRUPT);
    bool lacks_memory = !is_interrupted && take_request(thread, REQUEST_MEMORY);
    refresh_limit(thread);
    if (wants_attention)
        NOTIFY(hooks.on_attention);
    if (is_interrupted && services.interrupt != NULL)
        services.interrupt();
    else if (is_interrupted)
        throw_abort(ABORT_INTERRUPT);
    if (lacks_memory)
        heap_throw_exhausted();
    step_limit_count();
}

void thread_checkpoint(void)
{
    wipe_dead_stack();
    thread_poll();
}

bool thread_use_reserve(bool is_used)
{
    Thread *thread = this_thread;
    if (is_used == (thread->registers_end != thread->registers + register_count(thread)))
        return false;
    thread->registers_end =
        thread->registers + register_count(thread) + (is_used ? RESERVE_REGISTERS : 0);
    thread->c_stack_limit += is_used ? -(ptrdiff_t)RESERVE_C_BYTES : (ptrdiff_t)RESERVE_C_BYTES;
    refresh_limit(thread);
    return true;
}

int64_t monotonic_nanos(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

static bool change_parking(Thread *thread, Parking from, Parking to)
{
    return __atomic_compare_exchange_n(&thread->parking, &from, to, false, __ATOMIC_SEQ_CST,
                                       __ATOMIC_SEQ_CST);
}

static void ask_for_sweep(Thread *thread, UNUSED void *data)
{
    if (change_parking(thread, PARKED, PARKED_OWING_SWEEP))
        thread_unpark(thread);
}

static void note_owed_sweep(Thread *thread, void *is_owed)
{
    *(bool *)is_owed |= __atomic_load_n(&thread->parking, __ATOMIC_SEQ_CST) == PARKED_OWING_SWEEP;
}

void threads_sweep_parked(void)
{
    thread_each(ask_for_sweep, NULL);
    for (bool is_owed = true; is_owed; sched_yield()) {
        is_owed = false;
        thread_each(note_owed_sweep, &is_owed);
    }
}

void thread_park(int64_t deadline)
{
    sem_t *wakeup = &this_thread->wakeup;
    /* A thread that waits allocates nothing, and another may be consuming a seq that it made. */
    if (this_thread->frame - this_thread->frames < MOST_CALLS_SWEPT_BEFORE_WAITING)
        locals_sweep();
    __atomic_store_n(&this_thread->parked_until, deadline, __ATOMIC_RELAXED);
    if (this_thread->is_called_by_java &&
        deadline > monotonic_nanos() + LONGEST_PARK_UNDER_JAVA_NANOS)
        deadline = monotonic_nanos() + LONGEST_PARK_UNDER_JAVA_NANOS;
    wipe_vector_registers();
    change_parking(this_thread, NOT_PARKED, PARKED);
    if (deadline == NO_DEADLINE) {
        sem_wait(wakeup);
    } else if (deadline > 0) {
        struct timespec until = {deadline / 1000000000, deadline % 1000000000};
        sem_clockwait(wakeup, CLOCK_MONOTONIC, &until);
    }
    if (!change_parking(this_thread, PARKED, NOT_PARKED)) {
        locals_sweep_as_last_resort();
        wipe_dead_stack();
        change_parking(this_thread, PARKED_OWING_SWEEP, NOT_PARKED);
    }
    __atomic_store_n(&this_thread->parked_until, 0, __ATOMIC_RELAXED);
    thread_poll();
}

void thread_unpark(Thread *thread)
{
    sem_post(&thread->wakeup);
}
