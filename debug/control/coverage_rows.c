/* Putting the rows of coverage.c in order. A project has some for every form, which is too many to
 * sort as maps. */
#include <stdlib.h>

#include "vm/base/value_list.h"
#include "vm/code/source.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/numbers/number.h"
#include "vm/object/builtin.h"
#include "vm/text/text.h"

#define AT(map, key) coll_get((map), KEYWORD(key), NIL)

typedef struct Row {
    int start, end;
    int number; /* of a branch; 0 for a form */
    int failed, passed;
    bool has_run, is_top_level;
} Row;

static Row row_from(Value map)
{
    return (Row){.start = as_int(AT(map, "start")),
                 .end = as_int(AT(map, "end")),
                 .number = as_int(coll_get(map, KEYWORD("number"), fixnum(0))),
                 .failed = as_int(AT(map, "failed")),
                 .passed = as_int(AT(map, "passed")),
                 .has_run = is_truthy(AT(map, "run?")),
                 .is_top_level = is_truthy(AT(map, "top-level?"))};
}

static Value row_to_map(const Row *row, Source *source)
{
    return MAP_OF(KEYWORD("start"), fixnum(row->start), KEYWORD("end"), fixnum(row->end), //
                  KEYWORD("line"), fixnum(source_position(source, row->start).line),      //
                  KEYWORD("run?"), boolean(row->has_run),                                 //
                  KEYWORD("top-level?"), boolean(row->is_top_level),                      //
                  KEYWORD("failed"), fixnum(row->failed),                                 //
                  KEYWORD("passed"), fixnum(row->passed),                                 //
                  KEYWORD("number"), fixnum(row->number));
}

/* A form comes before those inside it. */
static int compare_rows(const void *left, const void *right)
{
    const Row *a = left, *b = right;
    if (a->start != b->start)
        return a->start - b->start;
    return a->end != b->end ? b->end - a->end : a->number - b->number;
}

static int combine(int a, int b, bool adds)
{
    return adds ? a + b : a > b ? a : b;
}

static void absorb(Row *row, const Row *copy, bool adds)
{
    row->failed = combine(row->failed, copy->failed, adds);
    row->passed = combine(row->passed, copy->passed, adds);
    row->has_run |= copy->has_run;
    row->is_top_level |= copy->is_top_level;
}

DEBUG_INTERNAL(merge_rows, "merge-rows", 3, 3, "([text rows add?])",
               "Rows like those of covered-files, in the order of the text, each with its :line. "
               "Copies of one become one, which has the sum of their counts, or else the largest.")
{
    Source *source = source_new("", (Value)as_string(args[0]));
    ValueList maps = items_of(args[1]), merged = {0};
    Row *rows = heap_alloc_bytes(sizeof(Row) * (size_t)maps.count);
    for (int i = 0; i < maps.count; i++)
        rows[i] = row_from(maps.items[i]);
    qsort(rows, (size_t)maps.count, sizeof(Row), compare_rows);
    for (int i = 0; i < maps.count; i++) {
        if (i + 1 < maps.count && compare_rows(&rows[i], &rows[i + 1]) == 0)
            absorb(&rows[i + 1], &rows[i], is_truthy(args[2]));
        else
            LIST_PUSH(merged, row_to_map(&rows[i], source));
    }
    return vector_new(merged.items, (size_t)merged.count);
}
