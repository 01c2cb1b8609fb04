/* Models: what is known of how each builtin moves values from its arguments to its result. */
#ifndef FRAMELET_DEBUG_RECORD_ORIGIN_MODELS_H
#define FRAMELET_DEBUG_RECORD_ORIGIN_MODELS_H

#include "debug/record/origin/trail.h"

#define LAST_ARGUMENT (-1)

/* Goes on from a part of the call's result. */
typedef void Rule(Trail *trail, const Invocation *call, const Path *path);
/* Works out the result of a call that is not in the log, or gives NONE. */
typedef Value Evaluation(Trail *trail, const Invocation *call);

/* How a builtin calls a function. Each comment names one that calls so. */
typedef enum Calling {
    CALLS_NOTHING,
    CALLS_ON_ITEMS,    /* map */
    CALLS_WITH_INDEX,  /* map-indexed */
    CALLS_TO_FOLD,     /* reduce */
    CALLS_TO_FOLD_MAP, /* reduce-kv */
    CALLS_ON_RESULT,   /* iterate */
    CALLS_ON_VALUES,   /* update-vals */
    CALLS_ON_KEYS,     /* update-keys */
    CALLS_ON_CONTENT,  /* swap! */
    CALLS_ON_PART,     /* update */
    CALLS_ON_PATH,     /* update-in */
    CALLS_ON_REST,     /* with-bindings* */
    CALLS_SPREAD,      /* apply */
    CALLS_TRANSDUCER,  /* into */
    /* In these the function is inside the one that is called. */
    CALLS_PARTIAL,   /* partial */
    CALLS_DEFAULTED, /* fnil */
    CALLS_COMPOSED,  /* comp */
    CALLS_EACH,      /* juxt */
    CALLS_WRAPPED,   /* memoize, or a var */
} Calling;

typedef enum ModelFlag {
    IS_LAZY = 1,
    CHANGES =
        2, /* its first argument is a reference, whose new content is its result or `argument` */
    BINDS = 4,      /* its first argument is a map from vars to their new values */
    DISPATCHES = 8, /* it passes its arguments to a function that cannot be told beforehand */
    STORES = 16,    /* its arguments are an array or an instance, a place in that, and a value */
    BEGINS_CHUNK = 32,
    ADDS_TO_CHUNK = 64,
    TRANSDUCES = 128, /* without its last argument, it makes a transducer that does the same */
} ModelFlag;

typedef struct Model {
    const char *names; /* with spaces between. Those that have no namespace are of clojure.core */
    Rule *rule;
    int argument; /* the one that the rule starts from, which is the function if it calls one */
    int number;   /* as its rule says */
    Calling calling;
    unsigned flags;
    Evaluation *evaluate;
    const struct Model *product; /* the model of the functions that it makes */
} Model;

/* NULL if there is none, or if it depends on the function that is called. */
const Model *model_of_operation(const Operation *operation);
/* Gives a call the model of its function, if that has one, and its maker. */
void find_model(Trail *trail, Invocation *call);

static inline bool has_flag(const Model *model, ModelFlag flag)
{
    return model != NULL && (model->flags & flag);
}

/* How many different functions the call calls. */
int stage_count(Trail *trail, const Invocation *call);
/* The call that a builtin makes at a turn, of one of those. False if it cannot be worked out. */
bool callback_of(Trail *trail, const Invocation *outer, int64_t turn, int stage, Invocation *inner);

/* The same, for the stages of a transducer: each is the call of the lazy function that does the
 * same. */
int transducer_stage_count(Trail *trail, const Invocation *call);
bool transducer_stage(Trail *trail, const Invocation *outer, int stage, Invocation *inner);

/* Reads the results of a call's turns, one after another. */
typedef struct Turns {
    Invocation first;
    Moment entry; /* of the latest, if the function is recorded */
    Value cell;   /* else the next item */
    int64_t count;
} Turns;

bool begin_turns(Trail *trail, const Invocation *call, Turns *turns);
/* NONE if there is no other, or it is not known. */
Value next_result(Trail *trail, Turns *turns);

static inline bool is_recorded(const Invocation *call)
{
    return call->model == NULL && may_be_recorded(call);
}

/* For a call that puts something at a path of keys in its first argument. If the path leads
 * elsewhere, this follows it and returns true. Else *rest is the path within what was put, and
 * *part, which starts as the call's result, is that. */
bool follow_beside_keys(Trail *trail, const Invocation *call, Value keys, const Path *path,
                        const Path **rest, Value *part);

/* The rules of lookups.c, additions.c and sequences.c, */
Rule passes, skips, skips_chunk, gets, gets_in, gets_by_key, gets_from_itself, picks, picks_last,
    peeks, pops, finds, gets_field, unwraps, attaches_meta, picks_twice, interposes, cycles, lists,
    builds_map, builds_set, associates, associates_in, conjoins, pours, merges, merges_with,
    persists, prepends, prepends_chunk, concatenates, interleaves, zips, repeats, lists_entries,
    partitions, keeps_order, filters, keeps_end, reverses, groups, destructures_map, wraps,
    calls_host;
Evaluation evaluate_passed, evaluate_seq, evaluate_map, evaluate_get, evaluate_get_by_key,
    evaluate_get_from_itself, evaluate_pick, evaluate_sum;
/* of callbacks.c, */
Rule calls_back, maps, gathers, finds_some, folds, iterates, updates, updates_each, juxtaposes,
    realises, defers, makes_function, gives_constant;
/* of transducers.c, */
Rule pours_through, gives_transduced, folds_through;
/* of references.c, */
Rule dereferences, sends, gives_old_and_new, defines, reads_array;
/* and of search.c. One that carries gives only values that it was given, and one that makes gives
 * none. */
Rule carries, may_carry, makes;

#endif
