/* The compiler as the VM sees it: the functions of Tier. */
#include "compiler/jit/jit.h"

#include "compiler/jit/blocks.h"
#include "compiler/jit/lock.h"
#include "compiler/jit/routines.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void compiler_lock(void)
{
    pthread_mutex_lock(&lock);
}

void compiler_unlock(void)
{
    state_end();
    compilation_open(NULL);
    pthread_mutex_unlock(&lock);
}

/* False where the host refuses executable memory, and everything is then interpreted. */
static bool get_ready(void)
{
    static bool has_tried;
    if (!has_tried && code_space_open())
        routines_make();
    has_tried = true;
    compilations_reclaim();
    return code_space.routines != NULL;
}

static void compile(const Proto *proto)
{
    compiler_lock();
    if (get_ready())
        compile_entry(proto);
    compiler_unlock();
}

static const void *loop_entry(const Frame *frame)
{
    const Proto *proto = frame->proto;
    if (proto->entry == NULL && proto->heat > tier.calls_before_compiling)
        return NULL;
    compiler_lock();
    ((Proto *)proto)->heat = tier.calls_before_compiling + 1;
    Code entry = get_ready() ? compile_loop_entry(frame) : NULL;
    compiler_unlock();
    return entry;
}

static void ask_for_poll(Thread *thread, UNUSED void *data)
{
    thread_nudge(thread, REQUEST_POLL);
}

static void invalidate(const Proto *proto)
{
    compiler_lock();
    compilations_discard_containing(proto);
    compiler_unlock();
    thread_each(ask_for_poll, NULL);
}

void jit_start(UNUSED int calls_before_compiling)
{
    bool is_known_processor = false;
#ifdef __x86_64__
    is_known_processor = true;
#endif
    if (is_known_processor)
        tier = (Tier){calls_before_compiling, compile, loop_entry, invalidate, code_space_holds,
                      compilation_places_at};
}
