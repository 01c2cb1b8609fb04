/* Transducers. (into to (comp (filter p) (map f)) coll) is followed as (into to (map f (filter p
 * coll))).
 *
 * The seqs between the stages never existed, so they are made up from the recorded calls. */
#include "debug/record/origin/rules.h"

#include "vm/collections/vector.h"
#include "vm/exec/error.h"
#include "vm/seqs/seq.h"

typedef LIST_OF(Invocation *) StageList;

/* What each stage gave */

/* Adds what a stage passes on for one item. False if that is not known. */
static bool add_output(ValueList *output, const Model *model, Value item, Value result)
{
    if (model->rule == filters) {
        if (is_truthy(result) == (model->number != 0))
            LIST_PUSH(*output, item);
        return item != NONE;
    }
    if (model->rule == maps || model->number == 0) {
        if (model->rule == maps || result != NIL)
            LIST_PUSH(*output, result);
        return true;
    }
    if (known_count(result) < 0)
        return false;
    for (Value cell = first_cell(result); cell != NIL; cell = next_cell(cell))
        LIST_PUSH(*output, seq_first(cell));
    return true;
}

/* A stage whose function is recorded also shows what the one before it gave. */
static void work_out_stage(Trail *trail, Invocation *stage)
{
    const Model *model = stage->model;
    Turns turns;
    if ((model->rule != maps && model->rule != gathers && model->rule != filters) ||
        stage->count != 2 || !begin_turns(trail, stage, &turns))
        return;
    ValueList input = {0}, output = {0};
    bool has_calls = is_recorded(&turns.first);
    Value cell = turns.cell;
    for (Value result; (result = next_result(trail, &turns)) != NONE;) {
        Value item =
            has_calls ? slot_at(trail->reader, turns.entry, turns.first.count) : seq_first(cell);
        cell = turns.cell;
        LIST_PUSH(input, item);
        if (item == NONE || !add_output(&output, model, item, result))
            return;
    }
    if (!has_calls && turns.cell != NIL)
        return;
    stage->result = vector_new(output.items, (size_t)output.count);
    Holder *coll = &stage->few[1];
    if (coll->value == NONE && coll->result_of != NULL)
        coll->value = ((Invocation *)coll->result_of)->result =
            vector_new(input.items, (size_t)input.count);
}

/* The stages */

/* Passes *items through a transducer. False if that is of a kind that has no model. */
static bool add_stages(Trail *trail, const Invocation *outer, Holder transducer, Holder *items,
                       StageList *stages)
{
    check_c_stack();
    const Invocation *maker = maker_of(trail, transducer);
    if (maker != NULL && maker->model->product != NULL &&
        maker->model->product->calling == CALLS_COMPOSED) {
        for (int i = 0; i < maker->count; i++)
            if (!add_stages(trail, outer, argument(maker, i), items, stages))
                return false;
        return true;
    }
    if (maker == NULL || !has_flag(maker->model, TRANSDUCES))
        return false;
    Invocation stage;
    begin_callback(trail, outer, maker->function, &stage);
    stage.model = maker->model;
    stage.is_eager = !stage.is_lazy;
    add_arguments(&stage, maker, 0, maker->count);
    add_argument(&stage, *items);
    work_out_stage(trail, &stage);
    *items = result_holder(&stage);
    LIST_PUSH(*stages, (Invocation *)items->result_of);
    return true;
}

/* Sets *items to what comes out of the call's transducers. `eduction` may have several. */
static bool transduce_items(Trail *trail, const Invocation *call, Holder *items, StageList *stages)
{
    int first = call->model->argument,
        end = call->model->rule == folds_through ? 1 : call->count - 1;
    *items = argument(call, LAST_ARGUMENT);
    for (int i = first; i < end; i++)
        if (!add_stages(trail, call, argument(call, i), items, stages))
            return false;
    return true;
}

/* `transduce` as `reduce`. */
static void fold_of(Trail *trail, const Invocation *call, Holder items, Invocation *fold)
{
    static const Model model = {.rule = folds, .calling = CALLS_TO_FOLD};
    begin_callback(trail, call, call->function, fold);
    fold->model = &model;
    add_argument(fold, argument(call, 1));
    add_argument(fold, call->count > 3 ? argument(call, 2) : made_holder(call, NONE));
    add_argument(fold, items);
}

int transducer_stage_count(Trail *trail, const Invocation *call)
{
    StageList stages = {0};
    Holder items;
    return transduce_items(trail, call, &items, &stages)
               ? stages.count + (call->model->rule == folds_through)
               : 0;
}

bool transducer_stage(Trail *trail, const Invocation *outer, int stage, Invocation *inner)
{
    StageList stages = {0};
    Holder items;
    if (!transduce_items(trail, outer, &items, &stages))
        return false;
    if (stage < stages.count)
        *inner = *stages.items[stage];
    else
        fold_of(trail, outer, items, inner);
    return true;
}

/* The rules */

/* The last stage gave the call's own items, if nothing else has told what they were. */
static Holder with_result(Holder items, Value result)
{
    if (items.value == NONE && items.result_of != NULL)
        items.value = ((Invocation *)items.result_of)->result = result;
    return items;
}

void gives_transduced(Trail *trail, const Invocation *call, const Path *path)
{
    Holder items;
    if (path != NULL && transduce_items(trail, call, &items, &(StageList){0}))
        follow(trail, with_result(items, call->result), path);
    else
        may_carry(trail, call, path);
}

void pours_through(Trail *trail, const Invocation *call, const Path *path)
{
    static const Model model = {.rule = pours};
    Holder base = argument(call, 0), items;
    if (path == NULL || call->count < 2 || !transduce_items(trail, call, &items, &(StageList){0})) {
        may_carry(trail, call, path);
        return;
    }
    Invocation pouring;
    begin_callback(trail, call, call->function, &pouring);
    pouring.model = &model;
    pouring.result = call->result;
    add_argument(&pouring, base);
    bool has_only_items = has(base.value, TRAIT_VECTOR) && known_count(base.value) == 0;
    add_argument(&pouring, has_only_items ? with_result(items, call->result) : items);
    pours(trail, &pouring, path);
}

/* The reducing function's last call completes the result, and only `conj` is known to leave it as
 * it is. */
void folds_through(Trail *trail, const Invocation *call, const Path *path)
{
    Holder items;
    const Model *reducing = NULL;
    Invocation fold, step;
    if (call->count == 4 && transduce_items(trail, call, &items, &(StageList){0})) {
        fold_of(trail, call, items, &fold);
        fold.result = call->result;
        begin_callback(trail, &fold, argument(&fold, 0), &step);
        reducing = step.model;
    }
    if (reducing != NULL && reducing->rule == conjoins)
        folds(trail, &fold, path);
    else
        may_carry(trail, call, path);
}
