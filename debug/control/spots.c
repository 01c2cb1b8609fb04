/* Matching a place that the user names against instrumented code. */
#include "debug/control/spots.h"

#include <limits.h>
#include <stdlib.h>

#include "debug/context/project.h"
#include "debug/context/sites.h"
#include "debug/control/traps.h"
#include "vm/object/builtin.h"
#include "vm/object/namespace.h"
#include "vm/seqs/seq.h"
#include "vm/text/symbol.h"
#include "vm/text/text.h"

#define MOST_DIGITS 9
/* How many functions are looked at, of those that a var's function wraps. */
#define MOST_WRAPPED 64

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

Target *target_new(const char *text, bool stops_loading)
{
    Target *target = NEW(Target);
    *target = (Target){.text = text, .stops_loading = stops_loading};
    size_t length = strlen(text);
    int last = take_number(text, &length);
    if (last == 0)
        return target;
    int first = take_number(text, &length);
    target->line = first > 0 ? first : last;
    target->column = first > 0 ? last : 1;
    char *file = heap_strdup(text);
    file[length] = '\0';
    target->file = file;
    return target;
}

int spot_pc(const Spot *spot)
{
    return spot->is_entry ? spot->site->start : site_break_pc(spot->proto, spot->site);
}

/* Lines */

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

static bool is_in_file(Target *target, Span span)
{
    if (span.source == NULL)
        return false;
    if (span.source != target->last_source) {
        target->last_source = span.source;
        target->last_source_matches = names_source(target->file, span.source);
    }
    return target->last_source_matches;
}

static bool covers_line(Target *target, Span span)
{
    return is_in_file(target, span) &&
           source_position(span.source, span.start).line <= target->line &&
           source_position(span.source, span.end).line >= target->line;
}

static bool starts_on_line(Target *target, Span span)
{
    if (!is_in_file(target, span))
        return false;
    Position start = source_position(span.source, span.start);
    return start.line == target->line && start.column >= target->column;
}

static bool is_definition(const Spot *spot)
{
    Value form = spot->site->form;
    Value head = form != NONE && has_trait(form, TRAIT_SEQ) ? seq_first(form) : NIL;
    return is_symbol(head) && has_prefix(symbol_c_name(head), "def");
}

/* A form such as a defn has the same text as its function. Whoever marks that line means the calls,
 * unless the function is one that a macro wrote, such as a record's constructor. */
static bool entry_beats(const Target *target, const Spot *entry, const Spot *form)
{
    return !target->stops_loading && is_definition(form) &&
           site_has_written_part(entry->proto, entry->site);
}

/* Which of two spots on one line of one source wins: negative for a, 0 for both. Both win where a
 * macro has used a form twice. */
static int compare_spots(const Target *target, const Spot *a, const Spot *b)
{
    if (a->text.start != b->text.start)
        return a->text.start - b->text.start;
    if (a->is_entry && !b->is_entry)
        return entry_beats(target, a, b) ? -1 : 1;
    if (b->is_entry && !a->is_entry)
        return entry_beats(target, b, a) ? 1 : -1;
    /* A macro's top-level `do` is compiled in parts, and only the first is stopped at. */
    bool is_later_part = b->proto != a->proto && b->proto->function->is_top_level;
    return is_later_part || (b->proto == a->proto && b->site->start < a->site->end) ? -1 : 0;
}

/* In each source, a target keeps only the first form on its line. */
static void offer_spot(Target *target, Spot spot)
{
    if (!starts_on_line(target, spot.text))
        return;
    SpotList *spots = &target->spots;
    for (int i = spots->count - 1; i >= 0; i--) {
        const Spot *rival = &spots->items[i];
        int order =
            rival->text.source == spot.text.source ? compare_spots(target, rival, &spot) : 0;
        if (order < 0)
            return;
        if (order > 0)
            spots->items[i] = spots->items[--spots->count];
    }
    LIST_PUSH(*spots, spot);
}

static Spot entry_spot(const Proto *proto, Span text, Value closure)
{
    return (Spot){proto, site_of_entry(proto), text, true, closure};
}

static void search_line(Target *target, const Proto *proto)
{
    const Function *function = proto->function;
    for (int i = 1; i < proto->site_count; i++) {
        const Site *site = &proto->sites[i];
        bool is_whole_form = function->is_top_level && site->parent == 0;
        Span text;
        if (is_whole_form || site_is_distinct(proto, site))
            offer_spot(target, (Spot){.proto = proto, .site = site, .text = site->span});
        else if (site_is_literal(site) && covers_line(target, site->span) &&
                 find_literal_text(proto, site, &text))
            offer_spot(target, (Spot){.proto = proto, .site = site, .text = text});
    }
    if (function->is_top_level)
        return;
    /* Of a function with several arities, each has a line of its own, and all share the first. */
    Span text = starts_on_line(target, function->span) ? function->span : proto->sites[0].span;
    offer_spot(target, entry_spot(proto, text, NIL));
}

/* Names */

/* The name of a multimethod or protocol function stands for its methods, such as
 * "user/area[:circle]". */
static bool names_function(const char *name, const Function *function)
{
    size_t length = strlen(name);
    return !function->is_top_level && strncmp(function->name, name, length) == 0 &&
           (function->name[length] == '\0' ||
            (function->name[length] == '[' && function->name[strlen(function->name) - 1] == ']'));
}

static Var *var_of_name(const char *name)
{
    const Symbol *symbol = AS(Symbol, symbol_from_c(name));
    Namespace *ns = namespace_find(symbol_new(NIL, symbol->ns));
    Value var = ns != NULL ? namespace_lookup(ns, symbol_new(NIL, symbol->name)) : NIL;
    return is_var(var) ? AS(Var, var) : NULL;
}

/* The name of a protocol function also stands for a type's own method, such as "user/Box.area". */
static bool names_method(const char *name, const Function *function)
{
    const char *dot = strrchr(function->name, '.');
    if (dot == NULL || strcmp(dot + 1, strchr(name, '/') + 1) != 0)
        return false;
    Var *var = var_of_name(name);
    return var != NULL && has_class(var_get(var), CLS(ProtocolFn));
}

void target_search_new(Target *target, const Proto *proto)
{
    if (target->file != NULL)
        search_line(target, proto);
    else if (names_function(target->text, proto->function) ||
             names_method(target->text, proto->function))
        LIST_PUSH(target->spots, entry_spot(proto, proto->function->span, NIL));
}

/* Vars whose function was not defined under their name: memoized, wrapped or aliased */

static void add_function(ValueList *functions, Value v)
{
    if (is_var(v))
        v = var_root(AS(Var, v));
    if (v == NONE || functions->count == MOST_WRAPPED ||
        !(is_closure(v) || has_class(v, CLS(NativeClosure))))
        return;
    for (int i = 0; i < functions->count; i++)
        if (functions->items[i] == v)
            return;
    LIST_PUSH(*functions, v);
}

/* The function that root is, then those that it closes over, and so on. */
static ValueList wrapped_functions(Value root)
{
    ValueList functions = {0};
    add_function(&functions, root);
    for (int i = 0; i < functions.count; i++) {
        Value f = functions.items[i];
        const Value *captures =
            is_closure(f) ? AS(Closure, f)->captures : AS(NativeClosure, f)->captures;
        int64_t count = is_closure(f) ? AS(Closure, f)->function->capture_count
                                      : AS(NativeClosure, f)->capture_count;
        for (int64_t j = 0; j < count; j++)
            add_function(&functions, captures[j]);
    }
    return functions;
}

/* A function that is written in the var's own definition is the one that is meant. After that, the
 * project's code is likelier than a dependency's wrapper. 0 is for what cannot stop. */
static int likelihood(const Target *target, Value f)
{
    if (!is_closure(f) || !AS(Closure, f)->function->is_instrumented)
        return 0;
    const Function *function = AS(Closure, f)->function;
    size_t length = strlen(target->text);
    if (has_prefix(function->name, target->text) &&
        (function->name[length] == '\0' || function->name[length] == '/'))
        return 3;
    return is_projects_function(function) ? 2 : 1;
}

static bool has_spot(const Target *target, const Proto *proto, Value closure)
{
    for (int i = 0; i < target->spots.count; i++) {
        const Spot *spot = &target->spots.items[i];
        if (spot->proto == proto && (spot->closure == NIL || spot->closure == closure))
            return true;
    }
    return false;
}

static bool names_var(const Target *target, const Var *var)
{
    return target->file == NULL && var->ns != NULL &&
           strcmp(strchr(target->text, '/') + 1, symbol_c_name(var->name)) == 0 &&
           var_of_name(target->text) == var;
}

bool target_search_var(Target *target, const Var *var, Value root)
{
    if (!names_var(target, var))
        return false;
    ValueList functions = wrapped_functions(root);
    Value best = NIL;
    for (int i = 0; i < functions.count; i++)
        if (likelihood(target, functions.items[i]) > likelihood(target, best))
            best = functions.items[i];
    if (best == NIL)
        return false;
    const Function *function = AS(Closure, best)->function;
    /* Other vars may hold other closures of the same wrapper. */
    Value closure = function->capture_count > 0 ? best : NIL;
    for (int i = 0; i < function->arity_count; i++)
        if (!has_spot(target, function->arities[i], closure))
            LIST_PUSH(target->spots, entry_spot(function->arities[i], function->span, closure));
    return true;
}

/* Code that was loaded before the target was made */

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

/* A top-level form that has ended will never stop again, so it must not take the line. */
static void search_if_alive(const Proto *proto, void *target)
{
    if (!proto->function->is_top_level || is_running(proto))
        target_search_new(target, proto);
}

void target_search_loaded(Target *target)
{
    traps_each_proto(search_if_alive, target);
    Var *var = target->file == NULL ? var_of_name(target->text) : NULL;
    if (var != NULL)
        target_search_var(target, var, var_root(var));
}
