/* The table of models. A builtin that has no row is searched: see search.c. */
#include "debug/record/origin/models.h"

#include "debug/store/code.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/exec/call.h"
#include "vm/object/builtin.h"
#include "vm/object/var.h"
#include "vm/text/text.h"

// clang-format off
static const Model models[] = {
    /* The same value, or a collection with the same parts in the same places */
    {.names = "identity doall", passes, .evaluate = evaluate_passed},
    {.names = "vary-meta not-empty long int double num", passes},
    {.names = "seq", passes, .evaluate = evaluate_seq},
    {.names = "vec set transient chunk-first dissoc dissoc! disj disj! select-keys butlast", passes},
    {.names = "with-meta clojure.core/with-meta:literal", attaches_meta},
    {.names = "drop-last", passes, LAST_ARGUMENT},
    {.names = "take", passes, LAST_ARGUMENT, .flags = TRANSDUCES},
    {.names = "take-while", passes, LAST_ARGUMENT, .calling = CALLS_ON_ITEMS, .flags = IS_LAZY | TRANSDUCES},
    {.names = "framelet.rt/destructure-map", destructures_map, .evaluate = evaluate_map},
    {.names = "persistent!", persists},
    {.names = "pop", pops},

    /* The rest of a seq. number is how many items go, or 0 if the other argument says. */
    {.names = "rest next", skips, 0, 1},
    {.names = "nnext", skips, 0, 2},
    {.names = "nthrest nthnext subvec", skips, 0},
    {.names = "drop", skips, 1, .flags = TRANSDUCES},
    {.names = "chunk-rest chunk-next", skips_chunk},

    /* Look-ups. For `picks`, number is the position. */
    {.names = "get", gets, .evaluate = evaluate_get},
    {.names = "nth", gets, 0, 1, .evaluate = evaluate_get},
    {.names = "get-in", gets_in},
    {.names = "first key", picks, 0, 0, .evaluate = evaluate_pick},
    {.names = "second val fnext", picks, 0, 1, .evaluate = evaluate_pick},
    {.names = "ffirst", picks_twice},
    {.names = "last", picks_last},
    {.names = "peek", peeks},
    {.names = "find", finds},
    {.names = READ_FIELD_NAME, gets_field},
    {.names = "ex-data", unwraps, 0, IN_EX_DATA},
    {.names = "meta", unwraps, 0, IN_META},
    {.names = "aget", reads_array},

    /* Building */
    {.names = "vector list", lists},
    {.names = "hash-map array-map sorted-map", builds_map},
    {.names = "hash-set sorted-set", builds_set},
    {.names = "assoc assoc!", associates},
    {.names = "assoc-in", associates_in},
    {.names = "conj conj!", conjoins},
    {.names = "merge", merges},
    {.names = "merge-with", merges_with},
    {.names = "cons list*", prepends},
    {.names = "chunk-cons", prepends_chunk},
    {.names = "chunk-buffer", makes, .flags = BEGINS_CHUNK},
    {.names = "chunk-append", makes, .flags = ADDS_TO_CHUNK},
    {.names = "concat", concatenates},
    {.names = "interleave", interleaves},
    {.names = "interpose", interposes, LAST_ARGUMENT, .flags = TRANSDUCES},
    {.names = "cycle", cycles},
    {.names = "zipmap", zips},
    {.names = "repeat", repeats, LAST_ARGUMENT},
    {.names = "keys", lists_entries, 0, 0},
    {.names = "vals", lists_entries, 0, 1},
    {.names = "partition partition-all partitionv partitionv-all", partitions, LAST_ARGUMENT, .flags = TRANSDUCES},

    /* Some of the items, where equal ones keep their order. For `filters`, number is the truth that keeps one. */
    {.names = "sort sort-by", keeps_order, LAST_ARGUMENT},
    {.names = "distinct", keeps_order, LAST_ARGUMENT, .flags = TRANSDUCES},
    {.names = "filter", filters, LAST_ARGUMENT, true, CALLS_ON_ITEMS, IS_LAZY | TRANSDUCES},
    {.names = "remove", filters, LAST_ARGUMENT, false, CALLS_ON_ITEMS, IS_LAZY | TRANSDUCES},
    {.names = "filterv", keeps_order, LAST_ARGUMENT, .calling = CALLS_ON_ITEMS},
    {.names = "take-last", keeps_end, LAST_ARGUMENT},
    {.names = "drop-while", keeps_end, LAST_ARGUMENT, .calling = CALLS_ON_ITEMS, .flags = IS_LAZY | TRANSDUCES},
    {.names = "reverse rseq", reverses},
    {.names = "split-at", groups, LAST_ARGUMENT},
    {.names = "split-with partition-by", groups, LAST_ARGUMENT, .calling = CALLS_ON_ITEMS, .flags = IS_LAZY},
    {.names = "group-by", groups, LAST_ARGUMENT, .calling = CALLS_ON_ITEMS},

    /* Functions that call functions */
    {.names = "map pmap", maps, .calling = CALLS_ON_ITEMS, .flags = IS_LAZY | TRANSDUCES},
    {.names = "mapv", maps, .calling = CALLS_ON_ITEMS},
    {.names = "map-indexed", maps, .calling = CALLS_WITH_INDEX, .flags = IS_LAZY | TRANSDUCES},
    {.names = "repeatedly", maps, LAST_ARGUMENT, .calling = CALLS_ON_REST, .flags = IS_LAZY},
    {.names = "keep", gathers, .calling = CALLS_ON_ITEMS, .flags = IS_LAZY | TRANSDUCES},
    {.names = "keep-indexed", gathers, .calling = CALLS_WITH_INDEX, .flags = IS_LAZY | TRANSDUCES},
    {.names = "mapcat", gathers, 0, true, CALLS_ON_ITEMS, IS_LAZY | TRANSDUCES},
    {.names = "some", finds_some, .calling = CALLS_ON_ITEMS},
    {.names = "run! every? not-any? not-every?", makes, .calling = CALLS_ON_ITEMS},
    {.names = "reduce", folds, .calling = CALLS_TO_FOLD},
    {.names = "reduce-kv", folds, .calling = CALLS_TO_FOLD_MAP},
    {.names = "iterate", iterates, .calling = CALLS_ON_RESULT, .flags = IS_LAZY},
    {.names = "update", updates, 2, .calling = CALLS_ON_PART},
    {.names = "update-in", updates, 2, .calling = CALLS_ON_PATH},
    {.names = "update-vals", updates_each, 1, .calling = CALLS_ON_VALUES},
    {.names = "update-keys", may_carry, 1, .calling = CALLS_ON_KEYS},
    {.names = "apply", calls_back, .calling = CALLS_SPREAD},
    {.names = "framelet.rt/run-transaction", calls_back, .calling = CALLS_ON_REST},
    {.names = "framelet.rt/lazy-seq*", realises},
    {.names = "future-call clojure.lang.Delay.", defers},

    /* Functions that make functions */
    {.names = "partial", makes_function, .product = &(Model){.rule = calls_back, .calling = CALLS_PARTIAL}},
    {.names = "fnil", makes_function, .product = &(Model){.rule = calls_back, .calling = CALLS_DEFAULTED}},
    {.names = "comp", makes_function, .product = &(Model){.rule = calls_back, .calling = CALLS_COMPOSED}},
    {.names = "juxt", makes_function, .product = &(Model){.rule = juxtaposes, .calling = CALLS_EACH}},
    {.names = "complement", makes_function, .product = &(Model){.rule = makes, .calling = CALLS_EACH}},
    {.names = "constantly", makes_function, .product = &(Model){.rule = gives_constant}},
    {.names = "memoize", makes_function, .product = &(Model){.rule = calls_back, .calling = CALLS_WRAPPED}},

    /* Transducers. argument is the transducer. */
    {.names = "into", pours_through, 1, .calling = CALLS_TRANSDUCER},
    {.names = "sequence eduction", gives_transduced, .calling = CALLS_TRANSDUCER, .flags = IS_LAZY},
    {.names = "transduce", folds_through, .calling = CALLS_TRANSDUCER},

    /* References. For `wraps`, number is the Turning that leads to the argument. */
    {.names = "atom volatile! ref agent reduced", wraps, 0, IN_CONTENT},
    {.names = "ex-info", wraps, 1, IN_EX_DATA},
    {.names = "deref force var-get", dereferences},
    {.names = "swap! alter commute alter-var-root", calls_back, 1, .calling = CALLS_ON_CONTENT, .flags = CHANGES},
    {.names = "send send-off", sends, 1, .calling = CALLS_ON_CONTENT, .flags = CHANGES | IS_LAZY},
    {.names = "swap-vals!", gives_old_and_new, 1, .calling = CALLS_ON_CONTENT, .flags = CHANGES},
    {.names = "reset! vreset! ref-set var-set set!", passes, 1, .flags = CHANGES},
    {.names = "reset-vals!", gives_old_and_new, 1, .flags = CHANGES},
    {.names = "def", defines, 1, .flags = CHANGES},
    {.names = "deliver", makes, 1, .flags = CHANGES},
    {.names = "compare-and-set!", makes, 2, .flags = CHANGES},
    {.names = "aset " SET_FIELD_NAME, passes, 2, .flags = STORES},
    {.names = "push-thread-bindings", makes, .flags = BINDS},
    {.names = "with-bindings* with-redefs-fn", calls_back, 1, .calling = CALLS_ON_REST, .flags = BINDS},

    {.names = "max min max-key min-key rand-nth shuffle flatten take-nth dedupe nfirst unreduced "
     "ensure-reduced replace subseq rsubseq sorted-map-by sorted-set-by random-sample tree-seq "
     "clojure.set/union clojure.set/difference clojure.set/intersection clojure.set/rename-keys "
     "clojure.set/map-invert clojure.set/select", carries},
    {.names = "reductions trampoline frequencies", may_carry},
    {.names = "unchecked-add", makes, .evaluate = evaluate_sum},
    {.names = COMPUTE_NAME " range", makes},
};
// clang-format on

static const Model keyword_model = {.rule = gets_by_key, .evaluate = evaluate_get_by_key};
static const Model table_model = {.rule = gets_from_itself, .evaluate = evaluate_get_from_itself};
static const Model var_model = {.rule = calls_back, .calling = CALLS_WRAPPED};
static const Model dispatch_model = {.rule = may_carry, .flags = DISPATCHES};
static const Model host_model = {.rule = calls_host, .flags = DISPATCHES};

static Value make_index(void)
{
    Value index = map_empty();
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        char *rest = heap_strdup(models[i].names);
        for (const char *name; (name = strsep(&rest, " ")) != NULL;) {
            bool is_whole = strchr(name, '.') != NULL;
            index = coll_assoc(index, string_format("%s%s", is_whole ? "" : "clojure.core/", name),
                               fixnum((int64_t)i));
        }
    }
    return index;
}

static const Model *model_named(Value name)
{
    Value number = coll_get(ONCE(make_index()), name, NIL);
    return number != NIL ? &models[fixnum_value(number)] : NULL;
}

const Model *model_of_operation(const Operation *operation)
{
    if (!is_call(operation) || operation->kind == DOES_CALL)
        return NULL;
    const Model *model = model_named(to_str(operation->detail));
    return model == NULL && operation->kind == DOES_CALL_HOST ? &host_model : model;
}

/* All the closures of some code have one model. */
static const Model *model_of_code(Trail *trail, const void *code, Value function)
{
    Value *known = identity_slot(&trail->models, code);
    if (*known == NIL) {
        const Model *model = model_named(string_from_c(function_name(function)));
        *known = fixnum(model != NULL ? model - models : -1);
    }
    return fixnum_value(*known) >= 0 ? &models[fixnum_value(*known)] : NULL;
}

static const Model *model_of_function(Trail *trail, Value function)
{
    if (function == NONE || has_class(function, CLS(MultiFn)) ||
        has_class(function, CLS(ProtocolFn)))
        return &dispatch_model;
    if (is_closure(function)) {
        const Function *code = AS(Closure, function)->function;
        return code->is_library ? model_of_code(trail, code, function) : NULL;
    }
    if (has_class(function, CLS(Builtin)))
        return model_of_code(trail, (const void *)function, function);
    if (has_class(function, CLS(NativeClosure)))
        return model_of_code(trail, AS(NativeClosure, function)->native, function);
    if (is_keyword(function) || is_symbol(function))
        return &keyword_model;
    if (is_var(function))
        return &var_model;
    return has_trait(function, TRAIT_COLL) ? &table_model : NULL;
}

/* A file has such a closure as its forms, and so only its namespace tells. */
static bool is_made_by_library(Value function)
{
    if (!is_closure(function))
        return has_class(function, CLS(NativeClosure));
    const Function *code = AS(Closure, function)->function;
    return code->capture_count > 0 && (code->is_library || is_library_namespace(code->ns_name));
}

void find_model(Trail *trail, Invocation *call)
{
    call->model = model_of_function(trail, call->function.value);
    if (call->model != NULL || !is_made_by_library(call->function.value))
        return;
    const Invocation *maker = maker_of(trail, call->function);
    if (maker != NULL && maker->model->product != NULL) {
        call->maker = maker;
        call->model = maker->model->product;
    }
}
