/* Looking at other threads. Only a thread itself can read its stack safely, so it is sent an
 * errand, which it runs at its next call, turn of a loop or wait. */
#include <signal.h>

#include "debug/control/traps.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/concurrent/wait.h"
#include "vm/exec/call.h"
#include "vm/memory/heap.h"
#include "vm/numbers/number.h"
#include "vm/object/builtin.h"
#include "vm/observe/hooks.h"
#include "vm/text/symbol.h"

/* Ignored by default, so a stray one does no harm. */
#define NUDGE_SIGNAL SIGURG

typedef struct Errand {
    int64_t thread_id;
    Value fn;
    bool is_sent;
    struct Errand *next;
} Errand;

static SpinLock errands_lock;
static Errand *errands;

static Value take_errand(void)
{
    spin_lock(&errands_lock);
    Errand **link = &errands;
    while (*link != NULL && (*link)->thread_id != this_thread->id)
        link = &(*link)->next;
    Value fn = *link != NULL ? (*link)->fn : NIL;
    if (*link != NULL)
        *link = (*link)->next;
    spin_unlock(&errands_lock);
    return fn;
}

static Value run_errands(UNUSED void *data)
{
    for (Value fn; (fn = take_errand()) != NIL;)
        call0(fn);
    return NIL;
}

static void on_attention(void)
{
    while_paused(this_thread->frame, run_errands, NULL);
}

static void send_errand(Thread *thread, void *data)
{
    Errand *errand = data;
    if (thread->id != errand->thread_id)
        return;
    errand->is_sent = true;
    spin_lock(&errands_lock);
    errand->next = errands;
    errands = errand;
    spin_unlock(&errands_lock);
    thread_request(thread, REQUEST_DEBUGGER);
}

DEBUG_INTERNAL(
    call_on_thread, "call-on-thread", 2, 2, "([id f])",
    "Has a thread call f soon, in the middle of what it is doing. False if it has ended.")
{
    OBSERVE(hooks.on_attention, on_attention);
    Errand *errand = NEW(Errand);
    *errand = (Errand){.thread_id = as_long(args[0]), .fn = args[1]};
    thread_each(send_errand, errand);
    return boolean(errand->is_sent);
}

static void on_nudge(UNUSED int signal_number)
{
}

static void nudge(Thread *thread, void *id)
{
    if (thread->id == *(int64_t *)id && thread->handle != 0)
        pthread_kill(thread->handle, NUDGE_SIGNAL);
}

DEBUG_INTERNAL(nudge_thread, "nudge-thread", 1, 1, "([id])",
               "Interrupts the system call that a thread waits in, so that it runs its errands.")
{
    int64_t id = as_long(args[0]);
    sigaction(NUDGE_SIGNAL, &(struct sigaction){.sa_handler = on_nudge}, NULL);
    thread_each(nudge, &id);
    return NIL;
}

typedef struct Census {
    Value *pairs; /* of id and object */
    int count, room;
} Census;

static void count_thread(Thread *thread, void *data)
{
    Census *census = data;
    if (census->count < census->room) {
        census->pairs[2 * census->count] = fixnum(thread->id);
        census->pairs[2 * census->count + 1] = thread->object;
    }
    census->count++;
}

DEBUG_INTERNAL(
    live_threads, "live-threads", 0, 0, "([])",
    "A map from each thread's number to its java.lang.Thread, or to nil if it has none yet.")
{
    Census census = {0};
    do {
        census = (Census){NEW_ARRAY(Value, 2 * census.count), 0, census.count};
        thread_each(count_thread, &census);
    } while (census.count > census.room);
    return map_new_distinct(census.pairs, 2 * (size_t)census.count);
}

DEBUG_INTERNAL(thread_number, "thread-number", 0, 0, "([])",
               "This thread's number. The main one's is 1.")
{
    return fixnum(this_thread->id);
}
