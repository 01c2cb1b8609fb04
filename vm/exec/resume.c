/* Resuming a call with a value for one of its forms, or with another call in its place. */
#include "vm/exec/resume.h"

#include "vm/code/opcodes.h"
#include "vm/exec/error.h"
#include "vm/memory/heap.h"
#include "vm/object/builtin.h"
#include "vm/object/upcalls.h"
#include "vm/text/symbol.h"

#define NO_EXIT (-1)

typedef struct Resume {
    Object header;
    Frame *frame;
    const Site *site; /* what is abandoned */
    Value value;      /* the site's; or the arguments for fn */
    Value fn;         /* NONE unless the whole call is replaced */
} Resume;

CLASS(Resume, "framelet.lang.Resume", "");

/* Where control goes from the site: to its end, or else anywhere outside it. */
static int find_exit(const Proto *proto, const Site *site, bool is_end)
{
    for (int pc = site->start; pc < site->end; pc++) {
        for (int i = 0; i < instruction_successor_count(&proto->code[pc]); i++) {
            int next = instruction_successor(proto, pc, i);
            if (is_end ? next == site->end : next > site->end)
                return next;
        }
    }
    return NO_EXIT;
}

bool site_gives_value(const Proto *proto, const Site *site)
{
    return site->result_kind == RESULT_RETURNED || find_exit(proto, site, true) != NO_EXIT;
}

static Value resume_new(Frame *frame, const Site *site, Value value, Value fn)
{
    Resume *resume = NEW(Resume);
    *resume = (Resume){{CLS(Resume)}, frame, site, value, fn};
    return (Value)resume;
}

_Noreturn void resume_with_value(Frame *frame, const Site *site, Value value)
{
    rethrow(resume_new(frame, site, value, NONE));
}

/* Code that returns (apply r1 r2), for a record to run in place of its own. */
static const Proto *make_relay(void)
{
    static Instruction code[] = {{.op = OP_CALL_CONST, .c = 2}, {.op = OP_RETURN}};
    static const int site_of[COUNT_OF(code)];
    static Site site = {.parent = NO_SITE, .end = COUNT_OF(code), .result_kind = RESULT_RETURNED};
    static Proto proto = {.code = code,
                          .code_count = COUNT_OF(code),
                          .register_count = 3,
                          .sites = &site,
                          .site_count = 1,
                          .site_of = site_of};
    static Proto *arities[] = {&proto};
    static Function function = {
        .name = "framelet.rt/retry", .is_library = true, .arities = arities, .arity_count = 1};
    code[0].x.value = UPCALL_BUILTIN(core_apply);
    function.form = site.form = NONE;
    function.ns_name = SYMBOL("framelet.rt");
    proto.function = &function;
    return &proto;
}

static const Proto *relay(void)
{
    return AS(const Proto, ONCE(make_relay()));
}

_Noreturn void resume_with_call(Frame *frame, Value fn, Value arguments)
{
    relay();
    rethrow(resume_new(frame, &frame->proto->sites[0], arguments, fn));
}

bool resume_lands(Value thrown, const Frame *frame, const Handler *handler)
{
    const Resume *resume = AS(Resume, thrown);
    return frame == resume->frame && (handler == NULL || handler->target >= resume->site->end);
}

static bool site_pushes(const Proto *proto, const Site *site, const Scope *scope)
{
    for (int pc = site->start; pc < site->end; pc++)
        if (proto->code[pc].op == OP_PUSH_FRAME && proto->code[pc].x.scope == scope)
            return true;
    return false;
}

static void leave_site(Frame *frame, const Site *site, Value value)
{
    const Proto *proto = frame->proto;
    int next = site->end;
    if (site->result_kind == RESULT_IN_REGISTER)
        frame->base[site->result] = value;
    if (site->result_kind == RESULT_BRANCH && is_truthy(value) != site->result)
        next = find_exit(proto, site, false);
    while (site_pushes(proto, site, frame->scope))
        frame->scope = frame->scope->parent;
    frame->pc = proto->code + (next == NO_EXIT ? site->end : next);
}

void resume_arrive(Value thrown)
{
    /* This one is never seen in a record, since it runs at once. */
    static const Instruction return_first_register = {.op = OP_RETURN};
    const Resume *resume = AS(Resume, thrown);
    Frame *frame = resume->frame;
    if (resume->fn != NONE) {
        *frame = (Frame){relay()->code, frame->base, relay(), NULL};
        frame->base[1] = resume->fn;
        frame->base[2] = resume->value;
    } else if (resume->site->result_kind == RESULT_RETURNED) {
        frame->base[0] = resume->value;
        frame->pc = &return_first_register;
    } else {
        leave_site(frame, resume->site, resume->value);
    }
}
