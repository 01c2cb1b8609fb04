/* What lib/framelet/record/ knows of a score: its function, and the places of its expressions. */
#include "debug/context/place.h"
#include "debug/context/sites.h"
#include "debug/record/dataflow.h"
#include "vm/code/opcodes.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/exec/error.h"
#include "vm/object/builtin.h"
#include "vm/object/upcalls.h"
#include "vm/text/symbol.h"
#include "vm/text/text.h"

/* The innermost site that holds the whole loop, with what leads into it. */
static const Site *site_of_loop(const Proto *proto, int recur, int head)
{
    const Site *site = proto_site(proto, recur);
    while (site->parent != NO_SITE && site->start >= head)
        site = &proto->sites[site->parent];
    return site;
}

/* nil if no step is inside it. */
static Value describe_loop(const Proto *proto, int recur)
{
    int head = (int)(proto->code[recur].x.target - proto->code);
    int end = site_of_loop(proto, recur, head)->end;
    int first = 0, last = 0, anchor = 0;
    for (int i = 1; i < proto->site_count; i++) {
        const Site *site = &proto->sites[i];
        if (site->start < head || site->start >= end || !site_is_recorded(proto, site))
            continue;
        first = first == 0 ? i : first;
        last = i;
        if (anchor == 0 || site->start < proto->sites[anchor].end)
            anchor = i;
    }
    return first == 0 ? NIL : VECTOR_OF(fixnum(first), fixnum(last), fixnum(anchor));
}

static Value describe_loops(const Proto *proto)
{
    Value loops = vector_empty();
    for (int pc = 0; pc < proto->code_count; pc++) {
        Value loop = proto->code[pc].op == OP_RECUR ? describe_loop(proto, pc) : NIL;
        if (loop != NIL)
            loops = vector_conj(loops, loop);
    }
    return loops;
}

/* The expressions that are under way while a transaction runs. */
static Value describe_transactions(const Proto *proto)
{
    Value expressions = vector_empty();
    for (int pc = 0; pc < proto->code_count; pc++) {
        if (proto->code[pc].op != OP_CALL_VAR ||
            proto->code[pc].x.var != UPCALL_VAR(rt_run_transaction))
            continue;
        int site = proto->site_of[pc];
        while (site > 0 && !site_is_recorded(proto, &proto->sites[site]))
            site = proto->sites[site].parent;
        expressions = vector_conj(expressions, fixnum(site));
    }
    return expressions;
}

RECORD_INTERNAL(score_vars, "score-vars", 1, 1, "([score])",
                "The vars that a recorded function names; none if it came from a file.")
{
    const Proto *proto = ((const Score *)expect(args[0], CLS(Score)))->proto;
    Value vars = set_empty();
    for (int pc = 0; proto != NULL && pc < proto->code_count; pc++)
        if (opcode_table[proto->code[pc].op].x == OPERAND_VAR)
            vars = coll_conj(vars, (Value)proto->code[pc].x.var);
    return vars;
}

/* A top-level form gets no :form here, as it has a step of its own. */
static Value place_of_arity(const Proto *proto)
{
    const Function *function = proto->function;
    const Site *site = &proto->sites[function->is_top_level && proto->site_count > 1];
    if (site->span.source == NULL)
        return coll_assoc(place_of_site(proto, site), KEYWORD("form"), NIL);
    return place_of_span(site->span, function->is_top_level ? NIL : function->form);
}

/* :origin may end at a constant. nil for any other site. */
static Value place_of_literal(const Proto *proto, const Site *site)
{
    Span text;
    bool is_found = site_is_findable_literal(proto, site) && find_literal_text(proto, site, &text);
    return is_found ? place_of_span(text, site->form) : NIL;
}

static Value describe(const Proto *proto)
{
    const Function *function = proto->function;
    Value places = VECTOR_OF(place_of_arity(proto)), steps = vector_empty();
    for (int i = 1; i < proto->site_count; i++) {
        bool is_step = site_is_recorded(proto, &proto->sites[i]);
        places = vector_conj(places, is_step ? place_of_site(proto, &proto->sites[i])
                                             : place_of_literal(proto, &proto->sites[i]));
        if (is_step)
            steps = vector_conj(steps, fixnum(i));
    }
    Value name = function->is_top_level ? NIL : string_from_c(function->name);
    return MAP_OF(KEYWORD("function"), name,                             //
                  KEYWORD("ns"), function->ns_name,                      //
                  KEYWORD("macro?"), boolean(function->is_macro),        //
                  KEYWORD("variadic?"), boolean(proto->is_variadic),     //
                  KEYWORD("places"), places,                             //
                  KEYWORD("steps"), steps,                               //
                  KEYWORD("transactions"), describe_transactions(proto), //
                  KEYWORD("loops"), describe_loops(proto));
}

Value score_description(const Score *score)
{
    if (score->description == NIL)
        ((Score *)score)->description = describe(score->proto);
    return score->description;
}

RECORD_INTERNAL(rt_score_description, "score-description", 1, 1, "([score])",
                "What there is to know of a recorded function: see debug/record/score.h.")
{
    return score_description(expect(args[0], CLS(Score)));
}
