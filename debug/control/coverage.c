/* Coverage: which forms have run, and in how many failing and passing tests.
 *
 * Each form's first instruction gets a trap, which is taken away when it fires, so hot code runs at
 * full speed. A runner that wants to know about each test puts back those that fired. */
#include "debug/control/traps.h"
#include "vm/base/identity_table.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/concurrent/wait.h"
#include "vm/exec/call.h"
#include "vm/exec/frames.h"
#include "vm/memory/heap.h"
#include "vm/numbers/number.h"
#include "vm/object/builtin.h"
#include "vm/seqs/seq.h"
#include "vm/text/symbol.h"
#include "vm/text/text.h"

typedef struct Tally {
    int failed, passed; /* tests that ran the instruction */
    bool has_run;
} Tally;

typedef struct Covered {
    const Proto *proto;
    Tally *tallies; /* by instruction */
    bool is_run_by_failure;
} Covered;

typedef struct Hit {
    Covered *covered;
    int pc;
} Hit;

static bool covers_only_calls;
static Value is_wanted; /* a function of a source's name */

/* The mutex guards the rest. */
static Mutex mutex;
static IdentityTable by_proto;
static LIST_OF(Covered *) all;
static LIST_OF(Hit) hits; /* since the traps were last put back */

static bool has_code_and_text(const Site *site)
{
    return site->start < site->end && site->span.source != NULL;
}

static bool is_source_wanted(const Source *source)
{
    /* Functions come in runs from one source. The pair is read and replaced as one. */
    static const struct Answer {
        const Source *source;
        bool is_wanted;
    } * latest;
    const struct Answer *answer = __atomic_load_n(&latest, __ATOMIC_ACQUIRE);
    if (answer == NULL || answer->source != source) {
        struct Answer *asked = NEW(struct Answer);
        *asked = (struct Answer){source, is_truthy(call1(is_wanted, string_from_c(source->name)))};
        __atomic_store_n(&latest, answer = asked, __ATOMIC_RELEASE);
    }
    return answer->is_wanted;
}

static void cover(const Proto *proto)
{
    const Source *source = proto->function->span.source;
    if (source == NULL || !is_source_wanted(source))
        return;
    Covered *covered = NEW(Covered);
    covered->proto = proto;
    size_t size = sizeof(Tally) * (size_t)proto->code_count;
    covered->tallies = memset(heap_alloc_bytes(size), 0, size);
    Cleanup cleanup;
    mutex_enter(&mutex, &cleanup);
    *identity_slot(&by_proto, proto) = (Value)covered;
    LIST_PUSH(all, covered);
    mutex_leave(&cleanup);

    if (covers_only_calls) {
        trap_set(proto, 0, TRAP_COVERAGE);
        return;
    }
    for (int i = 0; i < proto->site_count; i++)
        if (has_code_and_text(&proto->sites[i]))
            trap_set(proto, proto->sites[i].start, TRAP_COVERAGE);
}

static void note_run(Frame *frame)
{
    Cleanup cleanup;
    mutex_enter(&mutex, &cleanup);
    /* Another thread may have got here first. */
    if (frame->pc->traps & TRAP_COVERAGE) {
        Hit hit = {AS(Covered, identity_get(&by_proto, frame->proto)), frame_pc(frame)};
        trap_clear(frame->proto, hit.pc, TRAP_COVERAGE);
        hit.covered->tallies[hit.pc].has_run = true;
        LIST_PUSH(hits, hit);
    }
    mutex_leave(&cleanup);
}

DEBUG_INTERNAL(start_coverage, "start-coverage!", 2, 2, "([only-calls? wanted?])",
               "Notes which forms run, or only which functions, of the instrumented code that is "
               "compiled from now on. wanted? takes the name of a source.")
{
    static Watcher watcher = {.traps = TRAP_COVERAGE, .on_trap = note_run, .on_code = cover};
    covers_only_calls = is_truthy(args[0]);
    is_wanted = args[1];
    traps_watch(&watcher);
    return NIL;
}

DEBUG_INTERNAL(
    functions_run, "functions-run", 0, 0, "([])",
    "A map from the name of a source to the offsets in it of the functions that have run "
    "since tally-coverage! was last called.")
{
    Value by_source = map_empty();
    Cleanup cleanup;
    mutex_enter(&mutex, &cleanup);
    for (int i = 0; i < hits.count; i++) {
        Span span = hits.items[i].covered->proto->function->span;
        Value name = string_from_c(span.source->name);
        Value offsets = coll_get(by_source, name, set_empty());
        by_source = coll_assoc(by_source, name, coll_conj(offsets, fixnum(span.start)));
    }
    mutex_leave(&cleanup);
    return by_source;
}

DEBUG_INTERNAL(tally_coverage, "tally-coverage!", 1, 1, "([outcome])",
               "Counts what has run since the last call as run by a test that :failed or :passed, "
               "or for nil by no test, and watches it again.")
{
    Cleanup cleanup;
    mutex_enter(&mutex, &cleanup);
    while (hits.count > 0) {
        Hit hit = hits.items[--hits.count];
        hit.covered->tallies[hit.pc].failed += args[0] == KEYWORD("failed");
        hit.covered->tallies[hit.pc].passed += args[0] == KEYWORD("passed");
        hit.covered->is_run_by_failure |= args[0] == KEYWORD("failed");
        trap_set(hit.covered->proto, hit.pc, TRAP_COVERAGE);
    }
    mutex_leave(&cleanup);
    return NIL;
}

/* Describing what ran */

static Value describe(const Covered *covered, const Site *site, Span span)
{
    Tally tally = covered->tallies[site->start];
    return MAP_OF(KEYWORD("start"), fixnum(span.start), KEYWORD("end"), fixnum(span.end), //
                  KEYWORD("run?"), boolean(tally.has_run),                                //
                  KEYWORD("failed"), fixnum(tally.failed),                                //
                  KEYWORD("passed"), fixnum(tally.passed),                                //
                  KEYWORD("top-level?"), boolean(covered->proto->function->is_top_level));
}

static bool is_literal(Value form)
{
    return !is_object(form) || is_number(form) || is_string(form) || is_keyword(form);
}

/* Whether the site is a branch, or is where one begins. */
static bool begins_branch(const Site *sites, int index)
{
    for (int i = index; i != NO_SITE && sites[i].start == sites[index].start; i = sites[i].parent)
        if (sites[i].is_branch)
            return true;
    return false;
}

/* The written form whose expansion made the choice between this branch and others. */
static int chooser_of(const Site *sites, int branch)
{
    int chooser = sites[branch].parent;
    while (chooser != NO_SITE && !sites[chooser].is_written)
        chooser = sites[chooser].parent;
    return chooser;
}

/* The rows of the sources that have one name, and the text of the first. */
typedef struct File {
    Object header;
    Value name, text;
    ValueList forms, literals, branches;
    LIST_OF(const Covered *) covered;
    bool is_run_by_failure;
} File;

CLASS(CoveredFile, "framelet.debug.CoveredFile", "");

typedef LIST_OF(File *) FileList;

static void add_rows(File *file, const Covered *covered)
{
    const Site *sites = covered->proto->sites;
    const Function *function = covered->proto->function;
    int *branch_counts = NEW_ARRAY(int, covered->proto->site_count + 1);
    for (int i = 0; i < covered->proto->site_count; i++) {
        const Site *site = &sites[i];
        if (!has_code_and_text(site) || site->span.source != function->span.source)
            continue;
        if (site->is_written) {
            LIST_PUSH(file->forms, describe(covered, site, site->span));
        } else if (is_literal(site->form) && begins_branch(sites, i)) {
            Value row = describe(covered, site, site->span);
            LIST_PUSH(file->literals, coll_assoc(row, KEYWORD("form"), site->form));
        }
        int chooser = site->is_branch ? chooser_of(sites, i) : NO_SITE;
        if (chooser != NO_SITE) {
            Value row = describe(covered, site, sites[chooser].span);
            Value number = fixnum(branch_counts[chooser]++);
            LIST_PUSH(file->branches, coll_assoc(row, KEYWORD("number"), number));
        }
    }
}

static Value vector_of_rows(ValueList list)
{
    return vector_new(list.items, (size_t)list.count);
}

static Value describe_file(File file)
{
    for (int i = 0; i < file.covered.count; i++)
        add_rows(&file, file.covered.items[i]);
    return MAP_OF(KEYWORD("text"), file.text, KEYWORD("forms"), vector_of_rows(file.forms),
                  KEYWORD("literals"), vector_of_rows(file.literals), KEYWORD("branches"),
                  vector_of_rows(file.branches));
}

/* Code from a file that has since been loaded with other text is left out. */
static FileList sort_into_files(void)
{
    FileList files = {0};
    Value by_name = map_empty();
    for (int i = 0; i < all.count; i++) {
        Source *source = all.items[i]->proto->function->span.source;
        Value name = string_from_c(source->name);
        File *file = AS(File, coll_get(by_name, name, NIL));
        if (file == NULL) {
            file = NEW_OBJECT(File, CLS(CoveredFile));
            file->name = name;
            file->text = source_text(source);
            by_name = coll_assoc(by_name, name, (Value)file);
            LIST_PUSH(files, file);
        }
        if (string_equals(file->text, source_text(source))) {
            LIST_PUSH(file->covered, all.items[i]);
            file->is_run_by_failure |= all.items[i]->is_run_by_failure;
        }
    }
    return files;
}

DEBUG_INTERNAL(
    covered_files, "covered-files", 2, 2, "([only-failed? f])",
    "A vector of (f name file) for each source that coverage has watched, or only for those that a "
    "failing test ran. A file has its first :text, and rows of "
    "{:start :end :run? :failed :passed :top-level?}. :forms has those that are written there. "
    ":literals has those that begin a branch, each with its :form and the span of the list around "
    "it. :branches has the span of the form that chooses each, and its :number there.")
{
    Cleanup cleanup;
    mutex_enter(&mutex, &cleanup);
    FileList files = sort_into_files();
    mutex_leave(&cleanup);
    Value results = vector_empty();
    for (int i = 0; i < files.count; i++) {
        const File *file = files.items[i];
        if (file->is_run_by_failure || !is_truthy(args[0]))
            results = vector_conj(results, call2(args[1], file->name, describe_file(*file)));
    }
    return results;
}
