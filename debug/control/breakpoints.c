/* The table of breakpoints, and the traps that it keeps in the code. */
#include "debug/control/breakpoints.h"

#include <stdio.h>

#include "debug/context/sites.h"
#include "debug/control/error_stops.h"
#include "debug/control/spots.h"
#include "debug/control/stops.h"
#include "debug/control/traps.h"
#include "debug/control/watches.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/concurrent/wait.h"
#include "vm/exec/frames.h"
#include "vm/object/builtin.h"
#include "vm/seqs/seq.h"
#include "vm/text/symbol.h"
#include "vm/text/text.h"

typedef struct Breakpoint {
    int id;
    Value map;
    Target *target;   /* NULL unless its kind is :place */
    SpotList trapped; /* the target's spots as they were when traps were last set */
    bool was_reached;
    int64_t stop_count;
} Breakpoint;

/* While this is free, an instruction has TRAP_BREAKPOINT exactly if it is in some `trapped`, and
 * the two seqs have the table's maps of their kinds. */
static Mutex table_mutex;
static LIST_OF(Breakpoint *) table;
static Value watching, catching;
static int last_id;

static Value field_of(const Breakpoint *breakpoint, Value key)
{
    return coll_get(breakpoint->map, key, NIL);
}

/* Traps */

static bool is_trapped(const Proto *proto, int pc)
{
    for (int i = 0; i < table.count; i++) {
        const SpotList *spots = &table.items[i]->trapped;
        for (int j = 0; j < spots->count; j++)
            if (spots->items[j].proto == proto && spot_pc(&spots->items[j]) == pc)
                return true;
    }
    return false;
}

/* Several breakpoints may share a trap, so it is cleared only when the last has left it. */
static void move_traps(Breakpoint *breakpoint, SpotList spots)
{
    SpotList old = breakpoint->trapped;
    breakpoint->trapped = (SpotList){0};
    for (int i = 0; i < spots.count; i++) {
        LIST_PUSH(breakpoint->trapped, spots.items[i]);
        trap_set(spots.items[i].proto, spot_pc(&spots.items[i]), TRAP_BREAKPOINT);
    }
    for (int i = 0; i < old.count; i++)
        if (!is_trapped(old.items[i].proto, spot_pc(&old.items[i])))
            trap_clear(old.items[i].proto, spot_pc(&old.items[i]), TRAP_BREAKPOINT);
}

void breakpoints_place_in(const Proto *proto)
{
    Cleanup cleanup;
    mutex_enter(&table_mutex, &cleanup);
    for (int i = 0; i < table.count; i++) {
        Target *target = table.items[i]->target;
        if (target == NULL)
            continue;
        target_search_new(target, proto);
        if (target->spots.count > 0 && target->spots.items[target->spots.count - 1].proto == proto)
            move_traps(table.items[i], target->spots);
    }
    mutex_leave(&cleanup);
}

void breakpoints_follow_var(Value var, Value root)
{
    Cleanup cleanup;
    mutex_enter(&table_mutex, &cleanup);
    for (int i = 0; i < table.count; i++) {
        Target *target = table.items[i]->target;
        if (target != NULL && target_search_var(target, AS(Var, var), root))
            move_traps(table.items[i], target->spots);
    }
    mutex_leave(&cleanup);
}

/* Arrivals */

static bool is_on(const Breakpoint *breakpoint, const Frame *frame, const Site *site)
{
    for (int i = 0; i < breakpoint->trapped.count; i++) {
        const Spot *spot = &breakpoint->trapped.items[i];
        if (spot->site == site && spot_pc(spot) == frame_pc(frame) &&
            (spot->closure == NIL || spot->closure == frame->base[-1]))
            return true;
    }
    return false;
}

Value breakpoints_at(const Frame *frame, const Site *site)
{
    Value found = NIL;
    Cleanup cleanup;
    mutex_enter(&table_mutex, &cleanup);
    for (int i = table.count - 1; i >= 0; i--)
        if (is_on(table.items[i], frame, site))
            found = seq_cons(table.items[i]->map, found);
    mutex_leave(&cleanup);
    return found;
}

Value breakpoints_watching(void)
{
    return __atomic_load_n(&watching, __ATOMIC_ACQUIRE);
}

Value breakpoints_catching(void)
{
    return __atomic_load_n(&catching, __ATOMIC_ACQUIRE);
}

static int index_of(Value id)
{
    for (int i = 0; i < table.count; i++)
        if (fixnum(table.items[i]->id) == id)
            return i;
    return -1;
}

void breakpoint_count_arrival(Value breakpoint, bool stops)
{
    Cleanup cleanup;
    mutex_enter(&table_mutex, &cleanup);
    int index = index_of(coll_get(breakpoint, KEYWORD("id"), NIL));
    if (index >= 0) {
        table.items[index]->was_reached = true;
        table.items[index]->stop_count += stops;
    }
    mutex_leave(&cleanup);
}

void breakpoints_report_unmatched(void)
{
    for (int i = 0; i < table.count; i++) {
        const Breakpoint *breakpoint = table.items[i];
        const char *text = string_to_c(field_of(breakpoint, KEYWORD("target")));
        if (breakpoint->target != NULL && breakpoint->trapped.count == 0)
            fprintf(stderr, "framelet: breakpoint %d, at %s, matched no instrumented code.\n",
                    breakpoint->id, text);
        else if (field_of(breakpoint, KEYWORD("kind")) == KEYWORD("catch") &&
                 !breakpoint->was_reached)
            fprintf(stderr, "framelet: breakpoint %d, on %s, matched no exception.\n",
                    breakpoint->id, text);
    }
}

/* Adding and deleting */

static Value all_of_kind(Value kind)
{
    Value found = NIL;
    for (int i = table.count - 1; i >= 0; i--)
        if (field_of(table.items[i], KEYWORD("kind")) == kind)
            found = seq_cons(table.items[i]->map, found);
    return found;
}

static void publish_kinds(void)
{
    __atomic_store_n(&watching, all_of_kind(KEYWORD("watch")), __ATOMIC_RELEASE);
    __atomic_store_n(&catching, all_of_kind(KEYWORD("catch")), __ATOMIC_RELEASE);
}

static Value describe(const Breakpoint *breakpoint)
{
    const SpotList *spots = &breakpoint->trapped;
    const Spot *spot = spots->count > 0 ? &spots->items[spots->count - 1] : NULL;
    Value map = coll_assoc(breakpoint->map, KEYWORD("stops"), fixnum(breakpoint->stop_count));
    if (spot == NULL)
        return map;
    if (spot->is_entry)
        map = coll_assoc(map, KEYWORD("function"), string_from_c(spot->proto->function->name));
    return coll_assoc(map, KEYWORD("place"), place_of_site(spot->proto, spot->site));
}

static Target *target_of(const Breakpoint *breakpoint)
{
    Value text = field_of(breakpoint, KEYWORD("target"));
    if (!is_break_place(string_to_c(text)))
        THROW(IllegalArgumentException, "%V is not ns/fn, FILE:LINE or FILE:LINE:COLUMN", text);
    return target_new(string_to_c(text), is_truthy(field_of(breakpoint, KEYWORD("loading?"))));
}

Value breakpoint_add(Value map)
{
    Breakpoint *breakpoint = NEW(Breakpoint);
    breakpoint->map = map;
    Value kind = field_of(breakpoint, KEYWORD("kind"));
    if (kind == KEYWORD("place")) {
        breakpoint->target = target_of(breakpoint);
        stops_watch_traps();
    }
    if (kind == KEYWORD("catch"))
        error_stops_start();
    else if (breakpoint->target == NULL || breakpoint->target->file == NULL)
        watches_start();
    Cleanup cleanup;
    mutex_enter(&table_mutex, &cleanup);
    breakpoint->id = ++last_id;
    breakpoint->map = coll_assoc(map, KEYWORD("id"), fixnum(breakpoint->id));
    LIST_PUSH(table, breakpoint);
    publish_kinds();
    if (breakpoint->target != NULL) {
        target_search_loaded(breakpoint->target);
        move_traps(breakpoint, breakpoint->target->spots);
    }
    map = describe(breakpoint);
    mutex_leave(&cleanup);
    return map;
}

DEBUG_INTERNAL(is_place_text, "break-place?", 1, 1, "([text])",
               "Whether text is ns/fn, FILE:LINE or FILE:LINE:COLUMN.")
{
    return boolean(is_break_place(string_to_c(args[0])));
}

DEBUG_INTERNAL(add_breakpoint, "add-breakpoint!", 1, 1, "([breakpoint])",
               "Sets a breakpoint, and gives it as `breakpoints` does.")
{
    return breakpoint_add(args[0]);
}

DEBUG_INTERNAL(
    list_breakpoints, "breakpoints", 0, 0, "([])",
    "A vector of the breakpoints, each with its :id and its count of :stops. One that has found "
    "code "
    "has the :place of the newest form that it is on, and at an entry that :function's name.")
{
    Value maps = vector_empty();
    Cleanup cleanup;
    mutex_enter(&table_mutex, &cleanup);
    for (int i = 0; i < table.count; i++)
        maps = vector_conj(maps, describe(table.items[i]));
    mutex_leave(&cleanup);
    return maps;
}

DEBUG_INTERNAL(delete_breakpoint, "delete-breakpoint!", 1, 1, "([id])",
               "Deletes a breakpoint, and tells whether there was one.")
{
    Cleanup cleanup;
    mutex_enter(&table_mutex, &cleanup);
    int index = index_of(args[0]);
    if (index >= 0) {
        move_traps(table.items[index], (SpotList){0});
        for (int i = index + 1; i < table.count; i++)
            table.items[i - 1] = table.items[i];
        table.count--;
        publish_kinds();
    }
    mutex_leave(&cleanup);
    return boolean(index >= 0);
}
