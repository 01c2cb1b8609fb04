/* Telling the forms that the user wrote from those that macros and passes made. */
#include "debug/context/sites.h"

#include "compiler/reader/reader.h"
#include "debug/context/place.h"
#include "vm/code/opcodes.h"
#include "vm/collections/collection.h"
#include "vm/collections/equality.h"
#include "vm/exec/frames.h"
#include "vm/numbers/number.h"
#include "vm/seqs/seq.h"
#include "vm/text/symbol.h"

/* A larger map is evaluated in the order of its hashes. */
#define MOST_ORDERED_MAP_ITEMS 16

/* In code that was never text, nothing tells the two apart. */
static bool counts_as_written(const Site *site)
{
    return site->is_written || site->span.source == NULL;
}

static bool has_same_text(const Site *a, const Site *b)
{
    return a->is_written && b->is_written && a->span.source == b->span.source &&
           a->span.start == b->span.start && a->span.end == b->span.end;
}

bool site_is_distinct(const Proto *proto, const Site *site)
{
    /* The first site is the arity itself. */
    if (site->parent == NO_SITE || site->start == site->end || !counts_as_written(site))
        return false;
    for (int outer = site->parent; outer > 0; outer = proto->sites[outer].parent)
        if (has_same_text(site, &proto->sites[outer]))
            return false;
    return true;
}

static bool is_load(const Instruction *instruction)
{
    switch (instruction->op) {
    case OP_MOVE:
    case OP_CONST:
    case OP_GET_VAR:
    case OP_SELF:
    case OP_CAPTURE:
    case OP_FIELD:
        return true;
    default:
        return false;
    }
}

bool site_is_step(const Proto *proto, const Site *site)
{
    bool is_one_load = site->end == site->start + 1 && is_load(&proto->code[site->start]);
    return !is_one_load && site_is_distinct(proto, site);
}

bool is_written_operation(const Proto *proto, int pc)
{
    const Instruction *instruction = &proto->code[pc];
    const OpcodeInfo *info = &opcode_table[instruction->op];
    bool computes = info->a == OPERAND_OUT && !is_load(instruction) && info->x != OPERAND_FUNCTION;
    bool compares = info->flow == FLOW_BRANCH && info->b != OPERAND_NO;
    return (computes || compares) && counts_as_written(proto_site(proto, pc));
}

bool is_handler_start(const Proto *proto, int pc)
{
    for (int i = 0; i < proto->handler_count; i++)
        if (proto->handlers[i].target == pc)
            return true;
    return false;
}

const Site *site_beginning_at(const Proto *proto, int pc, const Site *previous)
{
    const Site *found = NULL;
    for (int index = proto->site_of[pc]; index != NO_SITE; index = proto->sites[index].parent) {
        const Site *site = &proto->sites[index];
        if (site == previous || site->start != pc)
            break;
        found = site;
    }
    return found;
}

static const Site *last_child(const Proto *proto, const Site *site)
{
    for (int i = proto->site_count - 1; &proto->sites[i] > site; i--)
        if (proto->sites[i].parent == site - proto->sites)
            return &proto->sites[i];
    return site;
}

static bool is_made_let(const Site *site)
{
    Value head = has_trait(site->form, TRAIT_SEQ) ? seq_first(site->form) : NIL;
    return !site->is_written && is_symbol(head) &&
           (string_equals_c(AS(Symbol, head)->name, "let") ||
            string_equals_c(AS(Symbol, head)->name, "let*"));
}

const Site *site_of_entry(const Proto *proto)
{
    const Site *body = last_child(proto, &proto->sites[0]);
    while (is_made_let(body) && last_child(proto, body) != body)
        body = last_child(proto, body);
    const Site *first = body;
    while (first != NULL && !counts_as_written(first))
        first = site_beginning_at(proto, body->start, first);
    return first != NULL ? first : body;
}

static bool is_threaded_into(const Site *part, const Site *site)
{
    return part->span.source != NULL && part->span.source == site->span.source &&
           part->span.end <= site->span.start && part->result_kind == RESULT_IN_REGISTER &&
           part->end < site->end;
}

int site_break_pc(const Proto *proto, const Site *site)
{
    for (const Site *part = site + 1; part < proto->sites + proto->site_count; part++)
        if (part->parent == site - proto->sites && is_threaded_into(part, site) &&
            part->form != NONE && has_trait(part->form, TRAIT_SEQ))
            return part->end;
    return site->start;
}

const Site *site_marked(const Frame *frame)
{
    const Site *site = frame_site(frame);
    while (!counts_as_written(site) && site->parent != NO_SITE)
        site = &frame->proto->sites[site->parent];
    return site;
}

static bool is_literal(Value form)
{
    return form != NONE &&
           (!is_object(form) || is_keyword(form) || is_string(form) || is_number(form));
}

bool site_is_literal(const Site *site)
{
    return !site->is_written && site->span.source != NULL && site->start < site->end &&
           is_literal(site->form);
}

static bool is_twin(const Site *a, const Site *b)
{
    return site_is_literal(b) && a->span.source == b->span.source &&
           a->span.start == b->span.start && equiv(a->form, b->form);
}

/* The items of a list, with those of a vector that follows its head, as a let's does. */
static ReadFormList with_bindings_of(ReadFormList outer)
{
    ReadFormList all = {0};
    for (int i = 0; i < outer.count; i++) {
        LIST_PUSH(all, outer.items[i]);
        bool binds = i == 1 && has_trait(outer.items[i].form, TRAIT_VECTOR);
        ReadFormList inner = binds ? skim_items(outer.items[i].span) : (ReadFormList){0};
        for (int j = 0; j < inner.count; j++)
            LIST_PUSH(all, inner.items[j]);
    }
    return all;
}

/* An outline does not have the namespace that ::name stands for. */
static bool is_outline_of(ReadForm item, Value literal)
{
    if (is_keyword(item.form) && is_keyword(literal) &&
        AS(String, source_text(item.span.source))->units[item.span.start + 1] == ':')
        return AS(Keyword, literal)->ns != NIL &&
               string_equals(AS(Keyword, item.form)->name, AS(Keyword, literal)->name);
    return equiv(literal, item.form);
}

static bool find_among(ReadFormList items, const Site *site, int twins, int twins_before,
                       Span *text)
{
    int written = 0;
    for (int i = 0; i < items.count; i++)
        if (is_outline_of(items.items[i], site->form) && written++ == twins_before)
            *text = items.items[i].span;
    return written == twins;
}

static bool has_head(ReadFormList items, const char *name)
{
    return items.count > 0 && is_symbol(items.items[0].form) &&
           string_equals_c(AS(Symbol, items.items[0].form)->name, name);
}

/* The items of a list that are evaluated: the keys of a case are not, and a cond may add a nil. */
static ReadFormList evaluated_among(ReadFormList items, Span whole)
{
    ReadFormList evaluated = {0};
    for (int i = 0; i < items.count; i++)
        if (!has_head(items, "case") || i < 2 || i % 2 == 1 || i == items.count - 1)
            LIST_PUSH(evaluated, items.items[i]);
    if (has_head(items, "cond"))
        LIST_PUSH(evaluated, (ReadForm){.form = NIL, .span = whole});
    return evaluated;
}

bool find_literal_text(const Proto *proto, const Site *site, Span *text)
{
    int twins = 0, twins_before = 0;
    for (const Site *other = proto->sites; other < proto->sites + proto->site_count; other++) {
        twins += is_twin(site, other);
        twins_before += other < site && is_twin(site, other);
    }
    ReadFormList items = skim_items(site->span);
    *text = site->span;
    bool is_map = AS(String, source_text(site->span.source))->units[site->span.start] == '{';
    if (is_map && twins > 1 && items.count > MOST_ORDERED_MAP_ITEMS)
        return false;
    return find_among(items, site, twins, twins_before, text) ||
           (!is_map && find_among(with_bindings_of(items), site, twins, twins_before, text)) ||
           (find_among(evaluated_among(items, site->span), site, twins, twins_before, text) &&
            text->start != site->span.start);
}

bool site_has_written_part(const Proto *proto, const Site *site)
{
    Span text;
    for (const Site *part = site;
         part < proto->sites + proto->site_count && part->start < site->end; part++)
        if ((part->is_written && !is_symbol(part->form)) || (part == site && part->is_written) ||
            (site_is_literal(part) && find_literal_text(proto, part, &text)))
            return true;
    return false;
}

Value place_of_site(const Proto *proto, const Site *site)
{
    Span text;
    if (site->is_written && site->span.source != NULL)
        return place_of_span(site->span, site->form);
    if (site_is_literal(site) && find_literal_text(proto, site, &text))
        return place_of_span(text, site->form);
    for (int pc = site->start; pc < site->end; pc++)
        if (proto_site(proto, pc) == site)
            return place_of_instruction(proto, pc);
    return place_of_instruction(proto, site->start);
}

Frame *context_frame(Value context)
{
    int64_t depth = as_long(coll_get(context, KEYWORD("depth"), fixnum(0)));
    if (depth <= 0 || depth > this_thread->frame - this_thread->frames ||
        this_thread->frames[depth].proto == NULL)
        THROW(IllegalStateException, "That call is not running on this thread");
    return &this_thread->frames[depth];
}

const Site *context_site(Value context)
{
    const Frame *frame = context_frame(context);
    Value index = coll_get(context, KEYWORD("site"), NIL);
    if (is_fixnum(index) && (uint64_t)fixnum_value(index) < (uint64_t)frame->proto->site_count)
        return &frame->proto->sites[fixnum_value(index)];
    return site_marked(frame);
}
