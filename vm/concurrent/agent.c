/* Agents: references that change by actions, which run one at a time on other threads.
 *
 * The action at the head of an agent's queue is the one that is running, or is with an executor,
 * unless the agent has failed. Whoever puts an action at the head starts it. */
#include "vm/collections/map.h"
#include "vm/concurrent/layouts.h"
#include "vm/concurrent/pool.h"
#include "vm/concurrent/transaction.h"
#include "vm/concurrent/wait.h"
#include "vm/exec/call.h"
#include "vm/memory/heap.h"
#include "vm/object/member.h"
#include "vm/object/upcalls.h"
#include "vm/object/var.h"
#include "vm/seqs/seq.h"
#include "vm/text/text.h"

/* The sends that an action has made. They wait until it has changed its agent's state. */
typedef LIST_OF(Action *) HeldSends;

static Value agent_deref(Value agent)
{
    return __atomic_load_n(&AS(Agent, agent)->state, __ATOMIC_ACQUIRE);
}

CLASS(Agent, "clojure.lang.Agent", "clojure.lang.ARef", .deref = agent_deref,
      .meta = reference_meta);

static Value error_of(const Agent *agent)
{
    return __atomic_load_n(&agent->error, __ATOMIC_ACQUIRE);
}

static Value call_error_handler(void *data)
{
    const Value *agent_and_error = data;
    return call_with(AS(Agent, agent_and_error[0])->error_handler, agent_and_error, 2);
}

static Value call_handler_with_agent(void *agent_and_error)
{
    Value agent = *(const Value *)agent_and_error;
    return with_bindings(MAP_OF((Value)UPCALL_VAR(core_agent), agent), call_error_handler,
                         agent_and_error);
}

/* What the handler itself throws is dropped. */
static void handle_error(Agent *agent, Value error)
{
    Value ignored;
    if (agent->error_handler != NIL)
        try_call(CATCH_HANDLE, call_handler_with_agent, (Value[]){(Value)agent, error}, &ignored);
}

static void start_action(Action *action);

static void enqueue(void *data)
{
    Action *action = data;
    Agent *agent = action->agent;
    spin_lock(&agent->lock);
    bool starts = agent->first == NULL && agent->error == NIL;
    if (agent->first == NULL)
        agent->first = action;
    else
        agent->last->next = action;
    agent->last = action;
    agent->queued_count++;
    spin_unlock(&agent->lock);
    if (starts)
        start_action(action);
}

static int release_held_sends(void)
{
    HeldSends *held = this_thread->agent_state;
    if (held == NULL)
        return 0;
    HeldSends released = *held;
    *held = (HeldSends){0};
    for (int i = 0; i < released.count; i++)
        enqueue(released.items[i]);
    return released.count;
}

static void enqueue_or_hold(void *action)
{
    HeldSends *held = this_thread->agent_state;
    if (held != NULL)
        LIST_PUSH(*held, action);
    else
        enqueue(action);
}

/* Running an action */

static Value apply_action(void *data)
{
    const Action *action = data;
    Agent *agent = action->agent;
    Value before = agent->state;
    Value after = call_apply(action->fn, seq_cons(before, action->args));
    reference_validate(&agent->reference, after);
    __atomic_store_n(&agent->state, after, __ATOMIC_RELEASE);
    reference_notify(&agent->reference, before, after);
    return NIL;
}

static Value apply_with_bindings(void *data)
{
    const Action *action = data;
    this_thread->bindings = action->bindings;
    return with_bindings(MAP_OF((Value)UPCALL_VAR(core_agent), (Value)action->agent), apply_action,
                         data);
}

/* Takes the head off the queue. Returns the action to start next, or NULL. */
static Action *finish_action(Agent *agent, Value error)
{
    spin_lock(&agent->lock);
    Action *finished = agent->first;
    agent->first = finished->next;
    finished->next = NULL;
    if (agent->first == NULL)
        agent->last = NULL;
    agent->queued_count--;
    __atomic_store_n(&agent->error, error, __ATOMIC_RELEASE);
    Action *next = error == NIL ? agent->first : NULL;
    spin_unlock(&agent->lock);
    return next;
}

typedef struct Turn {
    Agent *agent;
    Value outer_bindings;
    void *outer_held;
    Value abort_error;
} Turn;

static void restore_thread(const Turn *turn)
{
    this_thread->bindings = turn->outer_bindings;
    this_thread->agent_state = turn->outer_held;
}

/* An abort leaves the agent failed, so that it can be restarted. */
static void abandon_turn(void *data)
{
    const Turn *turn = data;
    restore_thread(turn);
    finish_action(turn->agent, turn->abort_error);
}

NATIVE(run_first_action, "framelet.rt/run-agent-action", 0, 0)
{
    Agent *agent = AS(Agent, native_captures(args)[0]);
    Turn turn = {agent, this_thread->bindings, this_thread->agent_state,
                 ONCE(exception_new(CLS(InterruptedException),
                                    string_from_c("The action was abandoned"), NIL))};
    Cleanup cleanup;
    cleanup_push(&cleanup, abandon_turn, &turn);
    this_thread->agent_state = NEW(HeldSends);
    Value error;
    if (try_call(CATCH_HANDLE, apply_with_bindings, agent->first, &error)) {
        release_held_sends();
    } else {
        this_thread->agent_state = NULL;
        handle_error(agent, error);
    }
    cleanup_pop(&cleanup);
    restore_thread(&turn);
    Action *next = finish_action(agent, agent->error_mode == KEYWORD("continue") ? NIL : error);
    if (next != NULL)
        start_action(next);
    return NIL;
}

static Value hand_to_executor(void *data)
{
    const Action *action = data;
    executor_execute(action->executor,
                     native_closure_new(&run_first_action, 1, (Value[]){(Value)action->agent}));
    return NIL;
}

static void start_action(Action *action)
{
    Value refusal;
    if (!try_call(CATCH_HANDLE, hand_to_executor, action, &refusal))
        handle_error(action->agent, refusal);
}

/* Sending */

/* args holds the agent, the function and its further arguments. */
static Value send_action(Value executor, const Value *args, int argc)
{
    Agent *agent = expect(args[0], CLS(Agent));
    Value error = error_of(agent);
    if (error != NIL)
        throw_value(exception_new(CLS(RuntimeException),
                                  string_from_c("Agent is failed, needs restart"), error));
    Action *action = NEW(Action);
    *action = (Action){
        .agent = agent,
        .fn = args[1],
        .args = seq_from_items(args + 2, (size_t)argc - 2),
        .executor = executor,
        .bindings = this_thread->bindings,
    };
    if (!transaction_defer(enqueue_or_hold, action))
        enqueue_or_hold(action);
    return args[0];
}

BUILTIN(
    core_send, "send", 2, VARIADIC, "([a f & args])",
    "Returns the agent at once, and later sets its state to (apply f its-state args) on one of a "
    "few threads. Within a transaction or an action, the send waits until that has succeeded.")
{
    return send_action(executor_for_computing(), args, argc);
}

BUILTIN(core_send_off, "send-off", 2, VARIADIC, "([a f & args])",
        "Like send, for an action that may block: it gets a thread of its own.")
{
    return send_action(executor_for_blocking(), args, argc);
}

BUILTIN(core_send_via, "send-via", 3, VARIADIC, "([executor a f & args])",
        "Like send, with the action run by the given Executor.")
{
    return send_action((Value)expect(args[0], CLS(Executor)), args + 1, argc - 1);
}

BUILTIN(core_release_pending_sends, "release-pending-sends", 0, 0, "([])",
        "Within an action, lets the sends that it has made so far go ahead. Returns their number.")
{
    return fixnum(release_held_sends());
}

/* Making and managing one */

BUILTIN(core_agent, "agent", 1, VARIADIC, "([state & options])",
        "Makes an agent with this state. The options are :meta and :validator, as for an atom, "
        ":error-handler, and :error-mode, which is :continue if there is a handler and else :fail.")
{
    Agent *agent = NEW_OBJECT(Agent, CLS(Agent));
    agent->state = args[0];
    reference_configure(&agent->reference, args[0], args + 1, argc - 1);
    agent->error_handler = option_value(args + 1, argc - 1, KEYWORD("error-handler"));
    agent->error_mode = option_value(args + 1, argc - 1, KEYWORD("error-mode"));
    if (agent->error_mode == NIL)
        agent->error_mode = agent->error_handler != NIL ? KEYWORD("continue") : KEYWORD("fail");
    return (Value)agent;
}

METHOD(Agent, restart, 2, 2)
{
    Agent *agent = AS(Agent, args[0]);
    if (error_of(agent) != NIL)
        reference_validate(&agent->reference, args[1]);
    spin_lock(&agent->lock);
    bool had_failed = agent->error != NIL;
    if (had_failed) {
        __atomic_store_n(&agent->state, args[1], __ATOMIC_RELEASE);
        __atomic_store_n(&agent->error, NIL, __ATOMIC_RELEASE);
        if (is_truthy(args[2])) {
            agent->first = agent->last = NULL;
            agent->queued_count = 0;
        }
    }
    Action *waiting = agent->first;
    spin_unlock(&agent->lock);
    if (!had_failed)
        THROW(RuntimeException, "Agent does not need a restart");
    if (waiting != NULL)
        start_action(waiting);
    return args[1];
}

METHOD(Agent, getError, 0, 0)
{
    return error_of(AS(Agent, args[0]));
}

METHOD(Agent, getQueueCount, 0, 0)
{
    return fixnum(__atomic_load_n(&AS(Agent, args[0])->queued_count, __ATOMIC_RELAXED));
}

METHOD(Agent, getErrorHandler, 0, 0)
{
    return AS(Agent, args[0])->error_handler;
}

METHOD(Agent, setErrorHandler, 1, 1)
{
    AS(Agent, args[0])->error_handler = args[1];
    return NIL;
}

METHOD(Agent, getErrorMode, 0, 0)
{
    return AS(Agent, args[0])->error_mode;
}

METHOD(Agent, setErrorMode, 1, 1)
{
    AS(Agent, args[0])->error_mode = (Value)expect(args[1], CLS(Keyword));
    return NIL;
}

STATIC_FIELD(Agent, pooledExecutor)
{
    return executor_for_computing();
}

STATIC_FIELD(Agent, soloExecutor)
{
    return executor_for_blocking();
}
