/* The state of a step, and how each instruction moves it on. */
#include "debug/control/stepping.h"

#include "debug/context/sites.h"
#include "debug/control/stops.h"
#include "debug/control/traps.h"
#include "debug/control/value_steps.h"
#include "vm/code/opcodes.h"
#include "vm/concurrent/wait.h"
#include "vm/exec/call.h"
#include "vm/exec/frames.h"
#include "vm/memory/heap.h"
#include "vm/object/builtin.h"
#include "vm/text/symbol.h"

typedef enum StepStage {
    STEP_INTO,   /* stops before the next form, wherever it is */
    STEP_OVER,   /* waits for control to leave `site` */
    STEP_SETTLE, /* has left it, and stops as soon as it can without entering a call */
    STEP_VALUES, /* see value_steps.h */
} StepStage;

typedef struct Step {
    StepStage stage;
    /* Where it set out from. For :out, the site is the whole arity. */
    const Frame *frame;
    const Proto *proto;
    const Site *site;
    const Frame *deepest; /* while it settles, calls above this one are passed; NULL if none is */
    bool passes_macros;   /* between top-level forms, macros run at the depth of those forms */
    Value on_value;
    ValueSteps values;
} Step;

static Mutex traps_mutex;
static int step_count;

static void set_traps_in(const Proto *proto, UNUSED void *data)
{
    for (int pc = 0; pc < proto->code_count; pc++)
        trap_set(proto, pc, TRAP_STEP);
}

static void clear_traps_in(const Proto *proto, UNUSED void *data)
{
    for (int pc = 0; pc < proto->code_count; pc++)
        if (proto->code[pc].traps & TRAP_STEP)
            trap_clear(proto, pc, TRAP_STEP);
}

/* Enough for stepping over a form, whose callees then run at full speed. */
static void set_traps_on_stack(void)
{
    const Proto *previous = NULL;
    for (const Frame *frame = frame_innermost(this_thread); frame != NULL;
         frame = frame_caller(this_thread, frame)) {
        if (frame->proto != previous && frame->proto->function->is_instrumented)
            set_traps_in(frame->proto, NULL);
        previous = frame->proto;
    }
}

void steps_place_in(const Proto *proto)
{
    if (__atomic_load_n(&step_count, __ATOMIC_SEQ_CST) > 0)
        set_traps_in(proto, NULL);
}

static void count_steps(int change)
{
    Cleanup cleanup;
    mutex_enter(&traps_mutex, &cleanup);
    if (__atomic_add_fetch(&step_count, change, __ATOMIC_SEQ_CST) == 0)
        traps_each_proto(clear_traps_in, NULL);
    mutex_leave(&cleanup);
}

static Step *current_step(void)
{
    const StopState *state = this_thread->debug_state;
    return state != NULL ? state->step : NULL;
}

void step_cancel(void)
{
    if (current_step() == NULL)
        return;
    stop_state()->step = NULL;
    count_steps(-1);
}

static bool is_origin(const Step *step, const Frame *frame)
{
    return frame == step->frame && frame->proto == step->proto;
}

bool step_began_at(const Frame *frame, const Site *site)
{
    const Step *step = current_step();
    return step != NULL && is_origin(step, frame) && step->site == site;
}

static bool is_stepping_out(const Step *step)
{
    return step->site->parent == NO_SITE;
}

static void settle(Step *step, const Frame *deepest)
{
    step->stage = STEP_SETTLE;
    step->deepest = deepest;
}

void step_arrive(Frame *frame)
{
    Step *step = current_step();
    if (step != NULL && step->stage == STEP_VALUES && !value_steps_arrive(&step->values, frame) &&
        current_step() == step)
        step_cancel();
    if (step == NULL || step->stage != STEP_OVER || frame > step->frame)
        return;
    const Site *site = step->site;
    int pc = frame_pc(frame);
    if (is_origin(step, frame) && pc >= site->start && pc < site->end)
        return;
    settle(step, frame);
    if (!is_origin(step, frame) || is_handler_start(frame->proto, pc))
        return;
    if (site->result_kind == RESULT_IN_REGISTER)
        call1(step->on_value, frame->base[site->result]);
    else if (site->result_kind == RESULT_BRANCH)
        call1(step->on_value, boolean((pc == site->end) == site->result));
}

static bool settles_in(const Step *step, const Frame *frame)
{
    return step != NULL && step->stage == STEP_SETTLE &&
           (step->deepest == NULL || frame <= step->deepest) &&
           !(step->passes_macros && frame->proto->function->is_macro);
}

bool step_stops_before(const Frame *frame, const Site *site)
{
    const Step *step = current_step();
    return step != NULL && (step->stage == STEP_INTO || settles_in(step, frame)) &&
           site_is_step(frame->proto, site);
}

bool step_stops_within(const Frame *frame)
{
    if (!settles_in(current_step(), frame))
        return false;
    if (frame->pc->op == OP_RETURN)
        return !frame->proto->function->is_top_level;
    return is_written_operation(frame->proto, frame_pc(frame));
}

static const Frame *instrumented_caller(const Frame *frame)
{
    do
        frame = frame_caller(this_thread, frame);
    while (frame != NULL && !frame->proto->function->is_instrumented);
    return frame;
}

/* After :next, a builtin that calls back again is followed into that call; after :out it is not. */
static void settle_after_return(Step *step, const Frame *frame)
{
    step->passes_macros = frame->proto->function->is_top_level;
    if (frame->proto->function->is_top_level)
        settle(step, frame);
    else
        settle(step, is_stepping_out(step) ? instrumented_caller(frame) : NULL);
    traps_each_proto(set_traps_in, NULL);
}

static void note_return(Step *step, const Frame *frame)
{
    bool ends_site = step->stage == STEP_OVER && is_origin(step, frame);
    if (ends_site)
        call1(step->on_value, frame->base[frame->pc->a]);
    if (ends_site || settles_in(step, frame))
        settle_after_return(step, frame);
    /* A pool's thread goes on to other work, which is not what the user was following. */
    if (this_thread != thread_main() && !frame->proto->function->is_top_level &&
        instrumented_caller(frame) == NULL)
        step_cancel();
}

void step_depart(Frame *frame)
{
    Step *step = current_step();
    if (step == NULL || step->stage == STEP_VALUES)
        return;
    if (frame->pc->op == OP_RETURN)
        note_return(step, frame);
    else if (frame->pc->op == OP_RECUR && step->stage == STEP_OVER && is_origin(step, frame) &&
             !is_stepping_out(step) &&
             frame->pc->x.target <= frame->proto->code + step->site->start)
        settle(step, frame);
}

static void step_begin(Step *step)
{
    stops_watch_traps();
    step_cancel();
    count_steps(1);
    stop_state()->step = step;
}

DEBUG_INTERNAL(follow_next_call, "follow-next-call!", 1, 1, "([enter])",
               "Has this thread give enter the next instrumented function that it calls, and step "
               "through that call "
               "with the observer that enter gives: see debug/control/value_steps.h. nil takes the "
               "request back.")
{
    bool is_following = current_step() != NULL && current_step()->stage == STEP_VALUES;
    if (!is_following && args[0] == NIL)
        return NIL;
    if (!is_following) {
        Step *step = NEW(Step);
        step->stage = STEP_VALUES;
        step_begin(step);
        traps_each_proto(set_traps_in, NULL);
    }
    current_step()->values.enter = args[0];
    return NIL;
}

DEBUG_INTERNAL(
    begin_step, "step!", 3, 3, "([action context on-value])",
    "Has this thread stop again after a :step, :next or :out from a live context. on-value is "
    "called with the value of the form or function that is passed.")
{
    const Frame *frame = context_frame(args[1]);
    Step *step = NEW(Step);
    *step = (Step){.stage = args[0] == KEYWORD("step") ? STEP_INTO : STEP_OVER,
                   .frame = frame,
                   .proto = frame->proto,
                   .site = args[0] == KEYWORD("out") ? frame->proto->sites : context_site(args[1]),
                   .on_value = args[2]};
    step_begin(step);
    if (step->stage == STEP_INTO || !frame->proto->function->is_instrumented)
        traps_each_proto(set_traps_in, NULL);
    else
        set_traps_on_stack();
    return NIL;
}

DEBUG_INTERNAL(cancel_step, "cancel-step!", 0, 0, "([])",
               "Ends this thread's step, if it is in one.")
{
    step_cancel();
    return NIL;
}
