/* `load`, and the locks under which `require` loads each library once.
 *
 * A path here is a string like "/my_app/main". Each path has a lock of its own, so code that waits
 * for another thread while it loads does not keep that thread from loading something else. */
#include "vm/collections/map.h"
#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/object/builtin.h"
#include "vm/object/namespace.h"
#include "vm/object/upcalls.h"
#include "vm/seqs/seq.h"
#include "vm/text/text.h"

#define RETRY_NANOS 2000000

/* A list of the paths being loaded, innermost first. As a dynamic var, it reaches the futures that
 * loading code starts. */
static Var *pending_var(void)
{
    return AS(Var, ONCE(var_define_dynamic("framelet.rt", "pending-paths", NIL)));
}

static bool is_pending(Value path)
{
    FOR_SEQ (cell, var_get(pending_var()))
        if (string_equals((Value)as_string(seq_first(cell)), path))
            return true;
    return false;
}

static _Noreturn void throw_cycle(Value path, Value pending)
{
    Text chain = {0};
    text_format(&chain, "[ %S ]", path);
    FOR_SEQ (cell, pending)
        text_format(&chain,
                    string_equals((Value)as_string(seq_first(cell)), path) ? "->[ %S ]" : "->%S",
                    seq_first(cell));
    THROW(Exception, "Cyclic load dependency: %S", text_to_string(&chain));
}

Value namespace_path(Value name)
{
    const String *text = as_string(to_str(name));
    Text path = {0};
    for (int i = 0; i < text->length; i++) {
        uint16_t unit = text->units[i];
        text_add_unit(&path, unit == '-' ? '_' : unit == '.' ? '/' : unit);
    }
    return text_to_string(&path);
}

static Value path_of_lib(Value lib)
{
    return string_format("/%S", namespace_path(lib));
}

/* A relative path starts from the folder that holds the current namespace's file. */
static Value absolute_path(Value path)
{
    if (as_string(path)->length > 0 && AS(String, path)->units[0] == '/')
        return path;
    char *folder = string_to_c(path_of_lib(namespace_current()->name));
    *strrchr(folder, '/') = '\0';
    return string_format("%s/%S", folder, path);
}

static Value load_resource_at(void *path)
{
    Value resource = string_slice((Value)path, 1, (size_t)AS(String, path)->length);
    return call1(UPCALL(rt_load_resource), resource);
}

static void load_path(Value path)
{
    Value pending = var_get(pending_var());
    if (!is_pending(path))
        with_bindings(MAP_OF((Value)pending_var(), seq_cons(path, pending)), load_resource_at,
                      (void *)path);
    else if (!string_equals(seq_first(pending), path)) /* a file may name itself */
        throw_cycle(path, pending);
}

BUILTIN(core_load, "load", 0, VARIADIC, "([& paths])",
        "Evaluates the source files at paths, given without an extension. A path that starts with\n"
        "  a slash is looked for on the classpath, any other beside the current namespace's file.")
{
    for (int i = 0; i < argc; i++)
        load_path(absolute_path(args[i]));
    return NIL;
}

INTERNAL(rt_lib_path, "lib-path", 1, 1, "([lib])",
         "Gives the path that `load` takes for a library.")
{
    return path_of_lib(args[0]);
}

/* A thread's hold on a path, or its wait for one. It lives on that thread's C stack. */
typedef struct Claim {
    Value path;
    const Thread *thread;
    bool is_held;
    struct Claim *next;
} Claim;

static pthread_mutex_t claims_lock = PTHREAD_MUTEX_INITIALIZER;
static Claim *claims;

static const Thread *holder_of(Value path)
{
    for (const Claim *claim = claims; claim != NULL; claim = claim->next)
        if (claim->is_held && string_equals(claim->path, path))
            return claim->thread;
    return NULL;
}

/* The thread that holds the path for which this one waits, or NULL. */
static const Thread *blocker_of(const Thread *thread)
{
    for (const Claim *claim = claims; claim != NULL; claim = claim->next)
        if (!claim->is_held && claim->thread == thread)
            return holder_of(claim->path);
    return NULL;
}

static bool waits_for_itself(void)
{
    const Thread *blocker = blocker_of(this_thread);
    /* No chain is longer than the list, unless it ends in a cycle of other threads. */
    for (const Claim *step = claims; step != NULL && blocker != NULL; step = step->next) {
        if (blocker == this_thread)
            return true;
        blocker = blocker_of(blocker);
    }
    return false;
}

static void claim_add(Claim *claim)
{
    pthread_mutex_lock(&claims_lock);
    claim->next = claims;
    claims = claim;
    pthread_mutex_unlock(&claims_lock);
}

static void claim_remove(void *claim)
{
    pthread_mutex_lock(&claims_lock);
    Claim **link = &claims;
    while (*link != claim)
        link = &(*link)->next;
    *link = (*link)->next;
    pthread_mutex_unlock(&claims_lock);
}

static void claim_await(Claim *claim)
{
    for (;;) {
        pthread_mutex_lock(&claims_lock);
        const Thread *holder = holder_of(claim->path);
        claim->is_held = holder == NULL || holder == this_thread;
        bool is_deadlocked = !claim->is_held && waits_for_itself();
        pthread_mutex_unlock(&claims_lock);
        if (claim->is_held)
            return;
        if (is_deadlocked)
            throw_cycle(claim->path, var_get(pending_var()));
        thread_park(monotonic_nanos() + RETRY_NANOS);
    }
}

INTERNAL(rt_with_load_lock, "with-load-lock", 2, 2, "([path f])",
         "Calls f once no other thread is loading path, and keeps the others out meanwhile.")
{
    Claim claim = {.path = (Value)as_string(args[0]), .thread = this_thread};
    if (is_pending(claim.path))
        return call0(args[1]);
    Cleanup cleanup;
    claim_add(&claim);
    cleanup_push(&cleanup, claim_remove, &claim);
    claim_await(&claim);
    Value result = call0(args[1]);
    cleanup_finish(&cleanup);
    return result;
}
