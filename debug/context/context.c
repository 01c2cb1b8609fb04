/* Capturing contexts.
 *
 * It takes two steps, because most exceptions are never looked at and a throw must stay cheap. A
 * Snapshot copies the locals' values as they are; the maps are made from it on demand. */
#include "debug/context/context.h"

#include "debug/context/operands.h"
#include "debug/context/place.h"
#include "debug/context/project.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/exec/frames.h"
#include "vm/memory/collector.h"
#include "vm/memory/heap.h"
#include "vm/memory/sweep.h"
#include "vm/object/foreign.h"
#include "vm/object/namespace.h"
#include "vm/object/upcalls.h"
#include "vm/observe/hooks.h"
#include "vm/seqs/seq.h"

/* How many calls are looked at, from the innermost. */
#define MOST_CALLS 10000
#define MOST_CALLS_OF_HANDLED_THROW 100

typedef struct SavedCall {
    const Proto *proto;
    const Scope *scope;
    int pc;
    int depth;
    int first_value; /* its locals are the values from here on, the innermost scope's first */
    Value bindings;  /* as Thread.bindings */
    /* Vectors of strings, or nil: the Java calls that it is waiting in, and that led to it. Only
     * the innermost call has the first. */
    Value java_callees, java_callers;
} SavedCall;

typedef struct Snapshot {
    Object header;
    LIST_OF(SavedCall) calls;
    ValueList values;
    bool holds_softly; /* as an exception must, which the program may keep while a seq streams */
} Snapshot;

CLASS(Snapshot, "framelet.debug.Snapshot", "");

static void save_call(Snapshot *snapshot, const Thread *thread, const Frame *frame)
{
    int count = snapshot->calls.count;
    Value bindings =
        count == 0 ? thread->bindings
                   : bindings_seen_by(thread, frame, snapshot->calls.items[count - 1].bindings);
    LIST_PUSH(snapshot->calls, (SavedCall){frame->proto, frame_scope(frame), frame_pc(frame),
                                           (int)(frame - thread->frames), snapshot->values.count,
                                           bindings, NIL, NIL});
    for (const Scope *scope = frame_scope(frame); scope != NULL; scope = scope->parent)
        for (int i = 0; i < scope->count; i++) {
            Value value = frame_local(frame, &scope->locals[i]);
            LIST_PUSH(snapshot->values, snapshot->holds_softly ? soft_hold(value) : value);
        }
}

static Snapshot *snapshot_take(const Thread *thread, int most_calls, bool holds_softly)
{
    Snapshot *snapshot = NEW_OBJECT(Snapshot, CLS(Snapshot));
    snapshot->holds_softly = holds_softly;
    for (const Frame *frame = frame_innermost(thread); frame != NULL && most_calls-- > 0;
         frame = frame_caller(thread, frame))
        if (is_users_function(frame->proto->function))
            save_call(snapshot, thread, frame);
    return snapshot;
}

static void add_java_run(Snapshot *snapshot, int depth, Value elements)
{
    SavedCall *calls = snapshot->calls.items;
    int inside = 0;
    while (inside < snapshot->calls.count && calls[inside].depth > depth)
        inside++;
    Value *place = inside == 0 ? &calls[0].java_callees : &calls[inside - 1].java_callers;
    Value lines = vector_empty();
    FOR_SEQ (cell, elements)
        lines = vector_conj(lines, to_str(seq_first(cell)));
    FOR_SEQ (cell, *place)
        lines = vector_conj(lines, seq_first(cell));
    *place = seq_of(lines) != NIL ? lines : NIL;
}

static Snapshot *with_java_calls(Snapshot *snapshot)
{
    if (!this_thread->is_called_by_java || snapshot->calls.count == 0)
        return snapshot;
    Value runs = seq_of(foreign_runtime->frames_between());
    for (Value depths = boundary_depths(); depths != NIL && runs != NIL;
         depths = seq_next(depths), runs = seq_next(runs))
        add_java_run(snapshot, (int)fixnum_value(seq_first(depths)), seq_first(runs));
    return snapshot;
}

Value frame_map(const Scope *scope, const Value *values)
{
    ValueList pairs = {0};
    for (int i = 0; i < scope->count; i++) {
        LIST_PUSH(pairs, scope->locals[i].name);
        LIST_PUSH(pairs, soft_read(values[i]));
    }
    return call_with(UPCALL_BUILTIN(core_array_map), pairs.items, pairs.count);
}

static Value lexical_frames(const Snapshot *snapshot, const SavedCall *call)
{
    ValueList maps = {0};
    int first_value = call->first_value;
    for (const Scope *scope = call->scope; scope != NULL; scope = scope->parent) {
        LIST_PUSH(maps, frame_map(scope, snapshot->values.items + first_value));
        first_value += scope->count;
    }
    Value frames = vector_empty();
    while (maps.count > 0)
        frames = vector_conj(frames, maps.items[--maps.count]);
    return frames;
}

static Value call_context(const Snapshot *snapshot, const SavedCall *call, Value bindings)
{
    const Function *function = call->proto->function;
    Value name = function->is_top_level ? NIL : string_from_c(function->name);
    Value context = MAP_OF(KEYWORD("lexical-frames"), lexical_frames(snapshot, call),     //
                           KEYWORD("ns"), function->ns_name,                              //
                           KEYWORD("function"), name,                                     //
                           KEYWORD("place"), place_of_instruction(call->proto, call->pc), //
                           KEYWORD("instrumented?"), boolean(function->is_instrumented),  //
                           KEYWORD("depth"), fixnum(call->depth),                         //
                           KEYWORD("bindings"), bindings);
    if (call->java_callees != NIL)
        context = coll_assoc(context, KEYWORD("java-callees"), call->java_callees);
    if (call->java_callers != NIL)
        context = coll_assoc(context, KEYWORD("java-callers"), call->java_callers);
    return context;
}

/* The streams, the history and the runtime's own vars belong to whoever evaluates in a context. */
static bool is_programs_var(const Var *var)
{
    static const char *const core_names[] = {"*ns*", "*in*", "*out*", "*err*",
                                             "*1",   "*2",   "*3",    "*e"};
    if (var->ns == NULL)
        return true;
    for (size_t i = 0; var->ns == namespace_core() && i < COUNT_OF(core_names); i++)
        if (is_symbol_named(var->name, core_names[i]))
            return false;
    return !is_tool_namespace(var->ns);
}

static bool keep_programs_binding(Value key, Value value, void *data)
{
    Value *kept = data;
    Var *var = AS(Var, key);
    /* Every script has a dozen of core's vars bound only so that it may set! them. */
    bool is_default = var->ns == namespace_core() && value == var_root(var);
    if (is_programs_var(var) && !is_default)
        *kept = coll_assoc(*kept, key, value);
    return true;
}

static void restore_bindings(void *bindings)
{
    this_thread->bindings = (Value)bindings;
}

Value programs_part_of(Value bindings)
{
    Value kept = map_empty();
    coll_each_entry(bindings, keep_programs_binding, &kept);
    return kept;
}

static Value programs_bindings(Value thread_bindings)
{
    Cleanup cleanup;
    cleanup_push(&cleanup, restore_bindings, (void *)this_thread->bindings);
    this_thread->bindings = thread_bindings;
    Value all = bindings_map();
    cleanup_finish(&cleanup);
    return programs_part_of(all);
}

static Value snapshot_context(const Snapshot *snapshot)
{
    if (snapshot->calls.count == 0)
        return NIL;
    const SavedCall *calls = snapshot->calls.items;
    Value bindings = programs_bindings(calls[0].bindings);
    Value innermost = call_context(snapshot, &calls[0], bindings);
    Value callers = vector_empty();
    for (int i = 1; i < snapshot->calls.count; i++) {
        if (calls[i].bindings != calls[i - 1].bindings)
            bindings = programs_bindings(calls[i].bindings);
        callers = vector_conj(callers, call_context(snapshot, &calls[i], bindings));
    }
    return coll_assoc(innermost, KEYWORD("callers"), callers);
}

Value context_capture(const Thread *thread)
{
    Snapshot *snapshot = snapshot_take(thread, MOST_CALLS, false);
    return snapshot_context(thread == this_thread ? with_java_calls(snapshot) : snapshot);
}

Value context_capture_nearest(void)
{
    Snapshot *snapshot = NEW_OBJECT(Snapshot, CLS(Snapshot));
    const Frame *frame = frame_innermost(this_thread);
    while (frame != NULL && !is_users_function(frame->proto->function))
        frame = frame_caller(this_thread, frame);
    if (frame != NULL)
        save_call(snapshot, this_thread, frame);
    return snapshot_context(snapshot);
}

static bool is_running_instrumented_code(int most_calls)
{
    for (const Frame *frame = frame_innermost(this_thread); frame != NULL && most_calls-- > 0;
         frame = frame_caller(this_thread, frame))
        if (frame->proto->function->is_instrumented)
            return true;
    return false;
}

static void context_note_throw(Value exception, bool is_handled)
{
    operands_note(exception);
    Exception *error = AS(Exception, exception);
    int most_calls = is_handled ? MOST_CALLS_OF_HANDLED_THROW : MOST_CALLS;
    /* The locals are likely to be what filled the heap, so they must not be kept. */
    if (has_instrumented_code && error->context == NIL &&
        !is_instance(exception, CLS(OutOfMemoryError)) &&
        is_running_instrumented_code(most_calls)) {
        Snapshot *snapshot = snapshot_take(this_thread, most_calls, true);
        error->context = (Value)snapshot;
        if (!is_handled && !is_instance(exception, CLS(StackOverflowError)))
            with_java_calls(snapshot);
    }
}

/* No program can name the class, so each block that starts with it is one. */
static void release_snapshot(void *block)
{
    Snapshot *snapshot = block;
    for (int i = 0; snapshot->holds_softly && i < snapshot->values.count; i++)
        if (is_worth_releasing(snapshot->values.items[i]))
            snapshot->values.items[i] = released_marker();
}

/* The program may keep any number of exceptions, but it never asked for their locals. */
static void release_locals_of_errors(void)
{
    collector_each_of_class(CLS(Snapshot), release_snapshot);
}

void contexts_start(void)
{
    OBSERVE(hooks.on_exhaustion, release_locals_of_errors);
    OBSERVE(hooks.on_throw, context_note_throw);
}

Value context_of_error(Value exception)
{
    Value context = AS(Exception, exception)->context;
    return has_class(context, CLS(Snapshot)) ? snapshot_context(AS(Snapshot, context)) : context;
}

INTERNAL(capture_context, "capture-context", 0, 0, "([])",
         "The context of the innermost call outside the library, or nil.")
{
    return context_capture(this_thread);
}

DEBUG_INTERNAL(error_context, "error-context", 1, 1, "([e])",
               "The context where e was thrown, or nil.")
{
    expect(args[0], CLS(Throwable));
    return context_of_error(args[0]);
}

DEBUG_INTERNAL(set_error_context, "set-error-context!", 2, 2, "([e context])",
               "Gives an exception that came from a file the context where it was thrown.")
{
    AS(Exception, expect(args[0], CLS(Throwable)))->context = args[1];
    return NIL;
}

static bool add_root_binding(Value key, UNUSED Value value, void *data)
{
    Value *roots = data;
    Value root = var_root(AS(Var, key));
    if (root != NONE)
        *roots = coll_assoc(*roots, key, root);
    return true;
}

DEBUG_INTERNAL(root_bindings, "root-bindings", 0, 0, "([])",
               "A map from each var that the program has bound on this thread to its root value.")
{
    Value roots = map_empty();
    coll_each_entry(programs_bindings(this_thread->bindings), add_root_binding, &roots);
    return roots;
}
