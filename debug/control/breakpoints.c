/* The table of breakpoints, and the matching of each against code. */
#include "debug/control/breakpoints.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "debug/context/sites.h"
#include "debug/control/stops.h"
#include "debug/control/traps.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/concurrent/wait.h"
#include "vm/memory/heap.h"
#include "vm/numbers/number.h"
#include "vm/object/builtin.h"
#include "vm/object/namespace.h"
#include "vm/seqs/seq.h"
#include "vm/text/symbol.h"
#include "vm/text/text.h"

#define MOST_DIGITS 9

/* A form that a breakpoint is on. */
typedef struct Spot {
    const Proto *proto;
    const Site *site;
    Span text;     /* what matched the line: the form, or the function that it begins */
    bool is_entry; /* it was the function */
} Spot;

typedef struct Breakpoint {
    int id;
    const char *place;
    const char *file; /* NULL if the place is a function's name */
    int line, column;
    Value options;
    int64_t stop_count;
    LIST_OF(Spot) spots;
    const Source *last_source; /* comparing paths asks the file system, so the answer is kept */
    bool last_source_matches;
} Breakpoint;

static Mutex table_mutex;
static LIST_OF(Breakpoint *) table;
static int last_id;

/* Takes ":12" off the end of the first *length bytes of text. Gives 0 if there is no such thing. */
static int take_number(const char *text, size_t *length)
{
    size_t start = *length;
    while (start > 0 && is_ascii_digit(text[start - 1]))
        start--;
    if (start == *length || *length - start > MOST_DIGITS || start < 2 || text[start - 1] != ':')
        return 0;
    *length = start - 1;
    return (int)strtol(text + start, NULL, 10);
}

bool is_break_place(const char *text)
{
    size_t length = strlen(text);
    if (take_number(text, &length) > 0)
        return true;
    const char *slash = strchr(text, '/');
    bool is_bare_path = strstr(text, ".clj") != NULL && strrchr(text, '.') > slash;
    return length == strlen(text) && slash != NULL && slash > text && slash[1] != '\0' &&
           !is_bare_path;
}

static void parse_place(Breakpoint *breakpoint)
{
    size_t length = strlen(breakpoint->place);
    int last = take_number(breakpoint->place, &length);
    if (last == 0)
        return;
    int first = take_number(breakpoint->place, &length);
    breakpoint->line = first > 0 ? first : last;
    breakpoint->column = first > 0 ? last : 1;
    char *file = heap_strdup(breakpoint->place);
    file[length] = '\0';
    breakpoint->file = file;
}

/* Matching */

static bool path_ends_with(const char *path, const char *ending)
{
    size_t length = strlen(path), wanted = strlen(ending);
    return length >= wanted && strcmp(path + length - wanted, ending) == 0 &&
           (length == wanted || path[length - wanted - 1] == '/');
}

static bool names_source(const char *file, const Source *source)
{
    char given[PATH_MAX], loaded[PATH_MAX];
    if (path_ends_with(source->name, file))
        return true;
    return realpath(source->name, loaded) != NULL &&
           (path_ends_with(loaded, file) ||
            (realpath(file, given) != NULL && strcmp(given, loaded) == 0));
}

static bool is_in_file(Breakpoint *breakpoint, Span span)
{
    if (span.source == NULL)
        return false;
    if (span.source != breakpoint->last_source) {
        breakpoint->last_source = span.source;
        breakpoint->last_source_matches = names_source(breakpoint->file, span.source);
    }
    return breakpoint->last_source_matches;
}

static bool covers_line(Breakpoint *breakpoint, Span span)
{
    return is_in_file(breakpoint, span) &&
           source_position(span.source, span.start).line <= breakpoint->line &&
           source_position(span.source, span.end).line >= breakpoint->line;
}

static bool starts_on_line(Breakpoint *breakpoint, Span span)
{
    if (!is_in_file(breakpoint, span))
        return false;
    Position start = source_position(span.source, span.start);
    return start.line == breakpoint->line && start.column >= breakpoint->column;
}

/* Which of two spots on one line of one source wins: negative for a, 0 for both. Both win where a
 * macro has used a form twice. */
static int compare_spots(const Spot *a, const Spot *b)
{
    if (a->text.start != b->text.start)
        return a->text.start - b->text.start;
    if (a->is_entry != b->is_entry)
        return a->is_entry ? 1 : -1;
    /* A macro's top-level `do` is compiled in parts, and only the first is stopped at. */
    bool is_later_part = b->proto != a->proto && b->proto->function->is_top_level;
    return is_later_part || (b->proto == a->proto && b->site->start < a->site->end) ? -1 : 0;
}

static int spot_pc(const Spot *spot)
{
    return spot->is_entry ? spot->site->start : site_break_pc(spot->proto, spot->site);
}

static void set_traps(void)
{
    for (int i = 0; i < table.count; i++) {
        for (int j = 0; j < table.items[i]->spots.count; j++) {
            const Spot *spot = &table.items[i]->spots.items[j];
            trap_set(spot->proto, spot_pc(spot), TRAP_BREAKPOINT);
        }
    }
}

static void add_spot(Breakpoint *breakpoint, Spot spot)
{
    LIST_PUSH(breakpoint->spots, spot);
    trap_set(spot.proto, spot_pc(&spot), TRAP_BREAKPOINT);
}

/* Another breakpoint may share the trap, so set_traps must follow. */
static void remove_spot(Breakpoint *breakpoint, int index)
{
    Spot *spot = &breakpoint->spots.items[index];
    trap_clear(spot->proto, spot_pc(spot), TRAP_BREAKPOINT);
    *spot = breakpoint->spots.items[--breakpoint->spots.count];
}

/* In each source, a breakpoint keeps only the first form on its line. */
static void offer_spot(Breakpoint *breakpoint, Spot spot)
{
    if (!starts_on_line(breakpoint, spot.text))
        return;
    for (int i = breakpoint->spots.count - 1; i >= 0; i--) {
        const Spot *rival = &breakpoint->spots.items[i];
        int order = rival->text.source == spot.text.source ? compare_spots(rival, &spot) : 0;
        if (order < 0)
            return;
        if (order > 0) {
            remove_spot(breakpoint, i);
            set_traps();
        }
    }
    add_spot(breakpoint, spot);
}

static void place_on_line(Breakpoint *breakpoint, const Proto *proto)
{
    const Function *function = proto->function;
    if (function->is_top_level && is_truthy(coll_get(breakpoint->options, KEYWORD("calls?"), NIL)))
        return;
    for (int i = 1; i < proto->site_count; i++) {
        const Site *site = &proto->sites[i];
        bool is_whole_form = function->is_top_level && site->parent == 0;
        Span text;
        if (is_whole_form || site_is_distinct(proto, site))
            offer_spot(breakpoint, (Spot){proto, site, site->span, false});
        else if (site_is_literal(site) && covers_line(breakpoint, site->span) &&
                 find_literal_text(proto, site, &text))
            offer_spot(breakpoint, (Spot){proto, site, text, false});
    }
    if (!function->is_top_level)
        offer_spot(breakpoint, (Spot){proto, site_of_entry(proto), proto->sites[0].span, true});
}

/* The name of a multimethod or protocol function stands for its methods, such as
 * "user/area[:circle]". */
static bool names_function(const char *name, const Function *function)
{
    size_t length = strlen(name);
    return !function->is_top_level && strncmp(function->name, name, length) == 0 &&
           (function->name[length] == '\0' ||
            (function->name[length] == '[' && function->name[strlen(function->name) - 1] == ']'));
}

/* The name of a protocol function also stands for a type's own method, such as "user/Box.area". */
static bool names_method(const char *name, const Function *function)
{
    const char *dot = strrchr(function->name, '.');
    if (dot == NULL || strcmp(dot + 1, strchr(name, '/') + 1) != 0)
        return false;
    Value symbol = symbol_from_c(name);
    Namespace *ns = namespace_find(symbol_new(NIL, AS(Symbol, symbol)->ns));
    Value var = ns != NULL ? namespace_lookup(ns, symbol_new(NIL, AS(Symbol, symbol)->name)) : NIL;
    return is_var(var) && has_class(var_get(AS(Var, var)), CLS(ProtocolFn));
}

static void place_in(Breakpoint *breakpoint, const Proto *proto)
{
    if (breakpoint->file != NULL)
        place_on_line(breakpoint, proto);
    else if (names_function(breakpoint->place, proto->function) ||
             names_method(breakpoint->place, proto->function))
        add_spot(breakpoint, (Spot){proto, site_of_entry(proto), proto->function->span, true});
}

void breakpoints_place_in(const Proto *proto)
{
    Cleanup cleanup;
    mutex_enter(&table_mutex, &cleanup);
    for (int i = 0; i < table.count; i++)
        place_in(table.items[i], proto);
    mutex_leave(&cleanup);
}

typedef struct Search {
    const Proto *proto;
    bool is_found;
} Search;

static void search_stack(Thread *thread, void *data)
{
    Search *search = data;
    for (const Frame *frame = thread->frame; frame > thread->frames; frame--)
        search->is_found |= frame->proto == search->proto;
}

static bool is_running(const Proto *proto)
{
    Search search = {.proto = proto};
    thread_each(search_stack, &search);
    return search.is_found;
}

/* A top-level form that has ended, such as a defn, must not take the line from its function. */
static void place_in_loaded(const Proto *proto, void *breakpoint)
{
    if (!proto->function->is_top_level || is_running(proto))
        place_in(breakpoint, proto);
}

/* The table */

static Value describe(const Breakpoint *breakpoint)
{
    const Spot *spot =
        breakpoint->spots.count > 0 ? &breakpoint->spots.items[breakpoint->spots.count - 1] : NULL;
    Value map = coll_assoc(breakpoint->options, KEYWORD("id"), fixnum(breakpoint->id));
    map = coll_assoc(map, KEYWORD("target"), string_from_c(breakpoint->place));
    map = coll_assoc(map, KEYWORD("stops"), fixnum(breakpoint->stop_count));
    return coll_assoc(map, KEYWORD("place"), spot ? place_of_site(spot->proto, spot->site) : NIL);
}

Value breakpoint_add(const char *place, Value options)
{
    stops_watch_traps();
    Breakpoint *breakpoint = NEW(Breakpoint);
    breakpoint->place = place;
    breakpoint->options = options;
    parse_place(breakpoint);
    Cleanup cleanup;
    mutex_enter(&table_mutex, &cleanup);
    breakpoint->id = ++last_id;
    LIST_PUSH(table, breakpoint);
    traps_each_proto(place_in_loaded, breakpoint);
    Value map = describe(breakpoint);
    mutex_leave(&cleanup);
    return map;
}

static bool is_on(const Breakpoint *breakpoint, const Site *site, int pc)
{
    for (int i = 0; i < breakpoint->spots.count; i++)
        if (breakpoint->spots.items[i].site == site && spot_pc(&breakpoint->spots.items[i]) == pc)
            return true;
    return false;
}

Value breakpoints_at(const Site *site, int pc)
{
    Value found = NIL;
    Cleanup cleanup;
    mutex_enter(&table_mutex, &cleanup);
    for (int i = table.count - 1; i >= 0; i--) {
        const Breakpoint *breakpoint = table.items[i];
        if (is_on(breakpoint, site, pc))
            found = seq_cons(coll_assoc(breakpoint->options, KEYWORD("id"), fixnum(breakpoint->id)),
                             found);
    }
    mutex_leave(&cleanup);
    return found;
}

static int index_of(Value id)
{
    for (int i = 0; i < table.count; i++)
        if (fixnum(table.items[i]->id) == id)
            return i;
    return -1;
}

void breakpoint_count_stop(Value breakpoint)
{
    Cleanup cleanup;
    mutex_enter(&table_mutex, &cleanup);
    int index = index_of(coll_get(breakpoint, KEYWORD("id"), NIL));
    if (index >= 0)
        table.items[index]->stop_count++;
    mutex_leave(&cleanup);
}

void breakpoints_report_unplaced(void)
{
    for (int i = 0; i < table.count; i++)
        if (table.items[i]->spots.count == 0)
            fprintf(stderr, "framelet: breakpoint %d, at %s, matched no instrumented code.\n",
                    table.items[i]->id, table.items[i]->place);
}

DEBUG_INTERNAL(is_place_text, "break-place?", 1, 1, "([text])",
               "Whether text is ns/fn, FILE:LINE or FILE:LINE:COLUMN.")
{
    return boolean(is_break_place(string_to_c(args[0])));
}

DEBUG_INTERNAL(
    add_breakpoint, "add-breakpoint!", 2, 2, "([target options])",
    "Sets a breakpoint, and gives its map. options is a map to keep with it. Its :test, if "
    "any, is called at each arrival with the context there, and says whether to stop. With "
    ":calls?, the line of a definition stands for its calls even before it is evaluated.")
{
    const char *place = string_to_c(args[0]);
    if (!is_break_place(place))
        THROW(IllegalArgumentException, "%V is not ns/fn, FILE:LINE or FILE:LINE:COLUMN", args[0]);
    return breakpoint_add(place, args[1]);
}

DEBUG_INTERNAL(
    list_breakpoints, "breakpoints", 0, 0, "([])",
    "A vector of each breakpoint's options, with :id, :target, :stops (a count), and the "
    ":place of the newest form that it is on, or nil.")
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
        while (table.items[index]->spots.count > 0)
            remove_spot(table.items[index], 0);
        for (int i = index + 1; i < table.count; i++)
            table.items[i - 1] = table.items[i];
        table.count--;
        set_traps();
    }
    mutex_leave(&cleanup);
    return boolean(index >= 0);
}
