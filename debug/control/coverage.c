/* Coverage: which forms have run. Each form's first instruction gets a trap, which is taken away
 * when it fires, so the traps that are left are the answer and hot code runs at full speed. */
#include "debug/context/place.h"
#include "debug/control/traps.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/exec/frames.h"
#include "vm/memory/heap.h"
#include "vm/object/builtin.h"
#include "vm/text/symbol.h"

typedef struct Covered {
    const Proto *proto;
    struct Covered *earlier;
} Covered;

static Covered *latest;

static bool has_code_and_text(const Site *site)
{
    return site->start < site->end && site->span.source != NULL;
}

static void cover(const Proto *proto)
{
    const Source *source = proto->function->span.source;
    if (source == NULL || strstr(source->name, "!/") != NULL)
        return;
    for (int i = 0; i < proto->site_count; i++)
        if (has_code_and_text(&proto->sites[i]))
            trap_set(proto, proto->sites[i].start, TRAP_COVERAGE);
    Covered *covered = NEW(Covered);
    covered->proto = proto;
    while (!__atomic_compare_exchange_n(&latest, &covered->earlier, covered, false,
                                        __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) {
    }
}

static void note_run(Frame *frame)
{
    trap_clear(frame->proto, frame_pc(frame), TRAP_COVERAGE);
}

INTERNAL(
    start_coverage, "start-coverage!", 0, 0, "([])",
    "Notes which forms run, of the instrumented code that is compiled from now on outside jars.")
{
    static Watcher watcher = {.traps = TRAP_COVERAGE, .on_trap = note_run, .on_code = cover};
    traps_watch(&watcher);
    return NIL;
}

static Value describe_site(const Proto *proto, const Site *site)
{
    bool has_run = !(proto->code[site->start].traps & TRAP_COVERAGE);
    return MAP_OF(KEYWORD("place"), place_of_span(site->span, site->form),       //
                  KEYWORD("written?"), boolean(site->is_written),                //
                  KEYWORD("run?"), boolean(has_run),                             //
                  KEYWORD("top-level?"), boolean(proto->function->is_top_level), //
                  KEYWORD("ns"), proto->function->ns_name);
}

DEBUG_INTERNAL(
    covered_sites, "covered-sites", 0, 0, "([])",
    "A {:place :written? :run? :top-level? :ns} for each form that coverage has watched. One "
    "that is not written has the place of the text around it.")
{
    Value sites = vector_empty();
    const Covered *newest = __atomic_load_n(&latest, __ATOMIC_ACQUIRE);
    for (const Covered *covered = newest; covered != NULL; covered = covered->earlier)
        for (int i = 0; i < covered->proto->site_count; i++)
            if (has_code_and_text(&covered->proto->sites[i]))
                sites =
                    vector_conj(sites, describe_site(covered->proto, &covered->proto->sites[i]));
    return sites;
}
