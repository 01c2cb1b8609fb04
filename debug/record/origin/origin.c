/* Where a trail starts, and what it gives to lib/framelet/record/origin.clj. */
#include "debug/record/origin/trail.h"

#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/numbers/number.h"
#include "vm/object/builtin.h"
#include "vm/object/var.h"
#include "vm/seqs/seq.h"
#include "vm/text/text.h"

#define AT(map, key) coll_get((map), KEYWORD(key), NIL)

/* Starting */

static const Path *parse_path(Value turnings, int64_t time)
{
    if (turnings == NIL)
        return NULL;
    Value kind = coll_nth(seq_first(turnings), 0, NIL), key = coll_nth(seq_first(turnings), 1, NIL);
    const Path *rest = parse_path(seq_next(turnings), time);
    if (kind == KEYWORD("key"))
        return path_new(AT_KEY, key, rest);
    if (kind == KEYWORD("content"))
        return path_new(IN_CONTENT, fixnum(time), rest);
    return path_new(kind == KEYWORD("position") ? AT_POSITION : FROM_END, fixnum(as_int(key)),
                    rest);
}

static Instant start_of_block(Trail *trail, Moment moment)
{
    Event event = event_at(trail->reader, moment);
    return (Instant){moment, operations_of(&event).first};
}

static const Local *local_named(const Scope *scope, Value name)
{
    for (; scope != NULL; scope = scope->parent)
        for (int i = scope->count - 1; i >= 0; i--)
            if (string_equals(AS(Symbol, scope->locals[i].name)->name, AS(Symbol, name)->name))
                return &scope->locals[i];
    return NULL;
}

static bool start_at_local(Trail *trail, Moment moment, int scope, Value name, const Path *path)
{
    const Local *local =
        local_named(event_at(trail->reader, moment).score->scopes.items[scope], name);
    if (local == NULL)
        return false;
    Location at = local->location;
    Holder holder = holder_at(trail, start_of_block(trail, moment),
                              at.is_capture ? CAPTURE_OPERAND(at.index) : at.index);
    const Type *type = type_of(holder.value);
    if (at.field == NO_FIELD)
        follow(trail, holder, path);
    else if (type != NULL && at.field < type->field_count)
        follow_field(trail, holder, at.field, path);
    else
        return false;
    return true;
}

/* The number within its point of the event's note for an expression, or -1. */
static int note_number(const Event *event, int64_t expression)
{
    const Point *point = point_of(event);
    for (int i = 0; i < point->note_count; i++)
        if (event->score->notes.items[point->first_note + i].expression == expression)
            return i;
    return -1;
}

static const Note *note_of(const Event *event, int number)
{
    return &event->score->notes.items[point_of(event)->first_note + number];
}

/* At an entry, the names that the parameters are destructured into are bound a little later. */
static bool start_at_name(Trail *trail, Moment moment, Value kind, int note, Value name,
                          const Path *path)
{
    Event event = event_at(trail->reader, moment);
    int scope = note >= 0 ? note_of(&event, note)->scope : point_of(&event)->scope;
    if (kind == KEYWORD("call")) {
        while (event.point < event.score->body_point && go_forward_in_call(trail->reader, &moment))
            event = event_at(trail->reader, moment);
        scope = event.point == event.score->body_point ? event.score->body_scope : 0;
    } else if (note >= 0 && note < point_of(&event)->ending_count) {
        /* The expression that has just ended may have put its value where a loop keeps the local.
         */
        go_back_in_call(trail->reader, &moment);
    }
    return start_at_local(trail, moment, scope, name, path);
}

static bool start_at_value(Trail *trail, Moment moment, int number, const Path *path)
{
    Event event = event_at(trail->reader, moment);
    const Note *note = note_of(&event, number);
    if (note->source == FROM_BOOLEAN) {
        end_trail(trail, HOP_MADE, moment, NULL, NONE);
        return true;
    }
    int slot = note->operand + (note->source == FROM_EVENT ? point_of(&event)->first_slot : 0);
    follow(trail, holder_at(trail, start_of_block(trail, moment), slot - 1), path);
    return true;
}

static bool start(Trail *trail, int thread, Value question)
{
    Reader *reader = trail->reader;
    Value index = AT(question, "index"), kind = AT(question, "kind"),
          subject = AT(question, "subject");
    Moment after = index != NIL ? after_step(reader, thread, as_long(index))
                                : thread_end(reader, thread),
           moment = after;
    int depth = as_int(AT(question, "depth"));
    if (!go_back(reader, &moment, depth) || event_at(reader, moment).depth != depth)
        return false;
    Event event = event_at(reader, moment);
    int64_t time = AT(question, "time") != NIL ? as_long(AT(question, "time")) : FIXNUM_MAX - 1;
    const Path *path = parse_path(seq_of(AT(question, "path")), time);
    int note =
        kind == KEYWORD("value") ? note_number(&event, as_long(AT(question, "expression"))) : -1;
    trail->at = (Holder){.at = start_of_block(trail, moment), .operand = NO_OPERAND, .value = NONE};
    if (is_symbol(subject))
        return start_at_name(trail, moment, kind, note, subject, path);
    if (is_var(subject))
        follow_var(trail, trail->at.at, NULL, subject, path);
    else if (is_fixnum(subject))
        follow(trail, holder_at(trail, trail->at.at, as_int(subject)), path);
    else if (kind == KEYWORD("throw"))
        follow_exception(trail, after, AT(question, "thrown"), path);
    else
        return note >= 0 && start_at_value(trail, moment, note, path);
    return true;
}

/* Reporting */

static Value describe_hop(Trail *trail, const Hop *hop)
{
#define HOP_NAME(id, name) [HOP_##id] = (name),
    static const char *const names[] = {EACH_HOP(HOP_NAME)};
#undef HOP_NAME
    Event event = event_at(trail->reader, hop->moment);
    const Operation *operation = hop->operation;
    Value map =
        MAP_OF(KEYWORD("hop"), keyword_from_c(names[hop->kind]), //
               KEYWORD("thread"),
               fixnum(trail->reader->recording->timelines.items[hop->moment.thread].thread_id), //
               KEYWORD("from"), fixnum(event.first_step),                                       //
               KEYWORD("after"), fixnum(event.first_step + event.step_count),                   //
               KEYWORD("depth"), fixnum(event.depth),                                           //
               KEYWORD("call"), event.entry == NO_ENTRY ? NIL : fixnum(event.entry),            //
               KEYWORD("score"), (Value)event.score,                                            //
               KEYWORD("count"), fixnum(hop->count),                                            //
               KEYWORD("unsure?"), boolean(hop->is_unsure));
    if (hop->detail != NONE)
        map = coll_assoc(map, KEYWORD("detail"), hop->detail);
    if (operation == NULL)
        return map;
    bool is_named = is_call(operation) && operation->kind != DOES_CALL;
    return coll_conj(map, MAP_OF(KEYWORD("expression"), fixnum(operation->expression), //
                                 KEYWORD("literal"),
                                 operation->literal > 0 ? fixnum(operation->literal) : NIL, //
                                 KEYWORD("written?"), boolean(operation->is_written),       //
                                 KEYWORD("name"), is_named ? operation->detail : NIL));
}

static Value describe_path(const Path *path)
{
    Value turnings = vector_empty();
    for (; path != NULL; path = path->rest) {
        Value kind = path->turning == AT_KEY        ? KEYWORD("key")
                     : path->turning == AT_POSITION ? KEYWORD("position")
                     : path->turning == KEY_ITSELF  ? KEYWORD("key-itself")
                                                    : KEYWORD("other");
        turnings = vector_conj(turnings, VECTOR_OF(kind, path->key));
    }
    return turnings;
}

static bool has_dataflow(const Recording *recording)
{
    for (int i = 0; i < recording->timelines.count; i++)
        for (int j = 0; j < recording->timelines.items[i].segments.count; j++) {
            const Segment *segment = &recording->timelines.items[i].segments.items[j];
            for (int k = 0; k < segment->tallies.count; k++)
                if (segment->tallies.items[k].score->proto == NULL &&
                    segment->tallies.items[k].score->dataflow == NULL)
                    return false;
        }
    return true;
}

RECORD_INTERNAL(
    origin_hops, "origin-hops", 2, 2, "([recording question])",
    "Follows a value back, and gives its :hops and the :path that is left at their end. Gives\n"
    ":too-old for a file with no dataflow, and nil if the value's place is not recorded.\n"
    "question has:\n"
    "  :thread :index :time  a step; with no index, the thread's present\n"
    "  :depth                of the call that has the value\n"
    "  :kind :expression     the step's, if that is its own call; with what was :thrown\n"
    "  :subject              a local's name, a var, a parameter's number, or nil for the step's\n"
    "  :path                 from that, of [:key k], [:position n], [:from-end n] and [:content]\n"
    "  :value                what the path leads to")
{
    Trail *trail = trail_new(NEW(Reader), coll_get(args[1], KEYWORD("value"), NONE));
    trail->reader->recording = as_recording(args[0]);
    if (!has_dataflow(trail->reader->recording))
        return KEYWORD("too-old");
    int thread = thread_numbered(trail->reader, AT(args[1], "thread"));
    if (thread < 0 || !start(trail, thread, args[1]))
        return NIL;
    run_trail(trail);
    Value hops = vector_empty();
    for (int i = 0; i < trail->hops.count; i++)
        hops = vector_conj(hops, describe_hop(trail, &trail->hops.items[i]));
    return MAP_OF(KEYWORD("hops"), hops, KEYWORD("path"), describe_path(trail->path));
}
