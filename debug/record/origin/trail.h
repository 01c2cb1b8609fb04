/* Following a value back to the expression that made it.
 *
 * The trail is always at a register of some recorded call, with a path from that register's value
 * to the part that is wanted. trail.c finds the operation that wrote the register, and the rest say
 * where that operation got the part from:
 *
 *   holders.c      what registers held, and the arguments of an operation
 *   calls.c        into a recorded call from its result, and out of it from a parameter
 *   closures.c     captures, the bodies of lazy seqs and futures, and exceptions
 *   callbacks.c    the calls that builtins make
 *   lookups.c, additions.c and sequences.c  the builtins that move values about
 *   transducers.c  transducers, as the lazy seqs that they stand for
 *   references.c   atoms, refs, volatiles, vars and promises
 *   search.c       code of which nothing is known but its inputs
 *   models.c       which of those applies to each builtin
 *
 * Each such function ends by calling `follow` or `end_trail`, once.
 *
 * Invariant: wherever the register's value is known, the path leads to what is wanted. trail.c
 * checks this, and gives up rather than go on from a wrong turn. A choice that the recording cannot
 * settle is marked with `doubt`. */
#ifndef FRAMELET_DEBUG_RECORD_ORIGIN_TRAIL_H
#define FRAMELET_DEBUG_RECORD_ORIGIN_TRAIL_H

#include "debug/record/dataflow.h"
#include "debug/record/origin/moments.h"
#include "debug/record/origin/paths.h"
#include "vm/base/identity_table.h"

/* The operand of a value that a builtin made for its own use. */
#define NO_OPERAND INT_MAX
/* The operand that is the value of the var which an operation calls. */
#define CALLED_VAR (INT_MAX - 1)
#define ANY_TURN (-1)
#define FEW_ARGUMENTS 4
#define LINKED_DEPTHS 64

/* Just before an operation of the block that an event begins. */
typedef struct Instant {
    Moment moment;
    int operation;
} Instant;

/* Where a value is: in an operand, or else in the result of a call that a builtin makes. */
typedef struct Holder {
    Instant at;
    int operand;
    const struct Invocation *result_of;
    const Path *within;  /* the turnings from there to the value, last first */
    Value value;         /* NONE if it is not known */
    Value operand_value; /* the same, of the operand itself; it is only set if `within` is */
} Holder;

/* A call: that of an operation, or one that the operation's builtin makes in turn. */
typedef struct Invocation {
    Instant at;
    const Operation *operation;
    Holder function;
    Value function_id;         /* of its code, if the log does not have the closure; else NONE */
    const struct Model *model; /* NULL unless the function is built in, and known */
    const struct Invocation *maker; /* the call of `partial` or the like that made the function */
    int count;
    Holder few[FEW_ARGUMENTS];
    LIST_OF(Holder) more;
    Value result;       /* NONE if it is not known */
    int64_t turn;       /* how many calls of the same function the operation made before it */
    int64_t turns_made; /* a fold or an `iterate` that is cut short after so many; else ANY_TURN */
    bool is_callback;
    bool is_eager; /* it stands for a transducer, whose calls come at once though its builtin is
                      lazy */
    bool is_lazy;  /* it may be made at any time after the operation */
} Invocation;

/* A look-up that may have found nothing, in which case its default or nil is the value. */
typedef struct Lookup {
    Instant at;
    const Operation *operation;
    int hop_count;
    bool has_default;
    Holder otherwise;
} Lookup;

/* lib/framelet/record/commands/origin.clj has the words for these. */
#define EACH_HOP(X)             \
    X(THROUGH, "through")       \
    X(RETURNED, "returned")     \
    X(ARGUMENT, "argument")     \
    X(CAPTURED, "captured")     \
    X(READ, "read")             \
    X(STORED, "stored")         \
    X(THROWN, "thrown")         \
    X(SIGHTED, "sighted")       \
    /* The rest end a trail. */ \
    X(MADE, "made")             \
    X(CONSTANT, "constant")     \
    X(MISSING, "missing")       \
    X(JAVA, "java")             \
    X(UNRECORDED, "unrecorded") \
    X(OUTSIDE, "outside")       \
    X(DROPPED, "dropped")       \
    X(LOST, "lost")

typedef enum HopKind {
#define DECLARE_HOP(id, name) HOP_##id,
    EACH_HOP(DECLARE_HOP)
#undef DECLARE_HOP
} HopKind;

typedef struct Hop {
    HopKind kind;
    Moment moment;
    const Operation *operation; /* NULL for the event itself */
    const void *key;
    Value detail;
    int64_t count; /* how often the trail has passed here */
    bool is_unsure;
} Hop;

/* A recorded call, and what made it. */
typedef struct Link {
    bool is_set;
    Moment entry;
    int64_t entry_step;
    Invocation invocation;
} Link;

typedef struct Trail {
    Reader *reader;
    Value wanted;
    Holder at;
    const Path *path;
    bool has_open_lookup; /* some turning of the path has a look-up that has not been checked */
    bool has_ended;
    LIST_OF(Hop) hops;
    IdentityTable hop_numbers;
    int latest_hop;

    /* The latest calls that the trail went into: by their depth, and by that of their operation. */
    Link links[LINKED_DEPTHS], cursors[LINKED_DEPTHS];
    int64_t transient_count; /* of the transient vector that the path starts from, or -1 */
    int evaluation_depth;
    int64_t far_events;
    int scans_for_rivals;
    IdentityTable models, makers, sightings;
    const Invocation
        *maker; /* the call of a builtin at which it has ended, if that made the value */
} Trail;

/* trail.c */

/* Goes on at the part of a holder's value that the path leads to. */
void follow(Trail *trail, Holder holder, const Path *path);
/* The same, for the result of a call. */
void follow_result(Trail *trail, const Invocation *call, const Path *path);
void note_hop(Trail *trail, HopKind kind, Moment moment, const Operation *operation, Value detail);
/* Marks the latest hop as a guess. */
void doubt(Trail *trail);
void end_trail(Trail *trail, HopKind kind, Moment moment, const Operation *operation, Value detail);
/* A look-up, which is the path's first turning, found nothing in coll. */
void follow_miss(Trail *trail, Value coll, const Path *path);
/* Whether the part that a path leads to is the wanted one, for all that is known. */
bool may_hold_wanted(Trail *trail, Value v, const Path *path);
Trail *trail_new(Reader *reader, Value wanted);
/* The call of a builtin that made an object, by a trail of its own. NULL if none is found. */
const Invocation *maker_of(Trail *trail, Holder object);
/* Follows to the end. */
void run_trail(Trail *trail);

/* Ends it at a call. If a builtin made that, the detail is the name of the function that it called.
 */
void end_at(Trail *trail, HopKind kind, const Invocation *call);

/* holders.c */

typedef enum DefinitionKind {
    BY_OPERATION,
    BY_PARAMETER,
    BY_CLOSURE, /* the operand is the function or a capture */
    BY_CATCH,
    BY_NOTHING_KEPT,
} DefinitionKind;

/* What gave an operand its value, copies apart. */
typedef struct Definition {
    DefinitionKind kind;
    Instant at;
    int operand;
    const Operation *operation;
    Value value; /* if the log has it, else NONE */
} Definition;

Definition find_definition(Trail *trail, Instant at, int operand);
/* The operand's value from the log, or else worked out from what is there. NONE if that fails. */
Value value_at(Trail *trail, Instant at, int operand);
Value value_of_operation(Trail *trail, Instant at, const Operation *operation);
/* What the log has as the value that an operation gave, or NONE. */
Value logged_result(Trail *trail, Instant at, const Operation *operation);
/* The closure that a call runs, and one of its captures. NONE if that is not known. */
Value function_at(Trail *trail, Moment moment);
Value capture_at(Trail *trail, Moment moment, int index);

const Dataflow *model_dataflow(const Score *score);

/* The dataflow of a score, with its models. */
static inline const Dataflow *flow_of(const Score *score)
{
    const Dataflow *flow = __atomic_load_n(&score->dataflow, __ATOMIC_ACQUIRE);
    return likely(flow != NULL && __atomic_load_n(&flow->has_models, __ATOMIC_ACQUIRE))
               ? flow
               : model_dataflow(score);
}

/* The operations of an event's block are those from `first` up to `end`. */
typedef struct Operations {
    const Operation *items;
    int first, end;
} Operations;

static inline Operations operations_of(const Event *event)
{
    const Dataflow *flow = flow_of(event->score);
    const Block *block = &flow->blocks.items[event->point];
    return (Operations){flow->operations.items, block[0].first_operation, block[1].first_operation};
}

static inline bool is_call(const Operation *operation)
{
    return operation->kind >= DOES_CALL_VAR && operation->kind <= DOES_CALL;
}

Holder holder_at(Trail *trail, Instant at, int operand);
Holder operand_holder(Trail *trail, Instant at, const Operation *operation, int index);
/* The value that a call gives at its return. */
Holder returned_at(Trail *trail, Moment moment);
/* A value that the builtin of a call has made. */
Holder made_holder(const Invocation *call, Value value);
Holder result_holder(const Invocation *call);
/* A part of a holder that a call takes. If there is none, it gets nil, or else `otherwise`. */
Holder part_holder(Trail *trail, const Invocation *call, Holder whole, Turning turning, Value key,
                   const Holder *otherwise);
/* The same for a part that is sure to be there, and whose value is given. */
Holder known_part(Holder whole, Turning turning, Value key, Value value);

void invocation_of(Trail *trail, Instant at, const Operation *operation, Invocation *call);
/* Starts a call with no arguments, which outer's builtin makes. */
void begin_callback(Trail *trail, const Invocation *outer, Holder function, Invocation *inner);
/* A negative index counts from the end. One that is out of range gives a value that is not known.
 */
Holder argument(const Invocation *call, int index);
void add_argument(Invocation *call, Holder holder);
void add_arguments(Invocation *call, const Invocation *from, int first, int end);
/* Adds each item of a holder. False if they are not all known. */
bool add_items(Invocation *call, Holder coll);

/* calls.c */

/* Whether it may be the program's own function that is called. */
bool may_be_recorded(const Invocation *call);
/* Moves from an event to the next or the previous entry of a call that may be this one. */
bool go_to_next_turn(Trail *trail, const Invocation *call, Moment *moment, bool is_backward);
/* Notes which turn the last recorded call of an operation's callback is, so that those before it
 * are found without counting. False if it is not there, or gave a `reduced`. */
bool mark_last_turn(Trail *trail, const Invocation *call, int64_t turn);
/* Finds the recorded call's return, and links the two. */
bool find_return(Trail *trail, const Invocation *call, Moment *found);
void follow_return(Trail *trail, Moment moment, const Path *path);
void follow_parameter(Trail *trail, Moment entry, int index, const Path *path);
/* The same, for a return that was found by other means than find_return. */
void follow_linked_return(Trail *trail, const Invocation *call, Moment end, const Path *path);
/* Finds what made the recorded call that begins here. */
bool find_invocation(Trail *trail, Moment entry, Invocation *found, bool *is_unsure);

/* closures.c */

/* Goes on at the closure that a call runs. */
void follow_function(Trail *trail, Moment moment, const Path *path);
/* Goes on at what a closure of no arguments, which a call was given, returned whenever it ran. */
void follow_thunk(Trail *trail, const Invocation *call, const Path *path, bool is_seq);
void follow_exception(Trail *trail, Moment after, Value exception, const Path *path);

/* references.c */

/* The var that an operation names; its name if this process has none. */
Value var_of(const Operation *operation);
Value var_value_at(Trail *trail, Moment moment, Value var);
void follow_var(Trail *trail, Instant at, const Operation *operation, Value var, const Path *path);
/* Goes to the change that gave a reference the content which the path starts with. False if it had
 * none yet, and so has what it was made with. */
bool follow_change(Trail *trail, Instant at, Value reference, const Path *path);
/* The content that a call which changes a reference starts from. */
Holder content_before(Trail *trail, const Invocation *call);
/* Goes on at a field of an instance of a defined type, or at the last store to it. */
void follow_field(Trail *trail, Holder instance, int number, const Path *path);

/* search.c */

/* Looks for the wanted part of v among all that a call was given. `before` is the entry of the
 * callback that got v, or NULL if v is the call's result. */
void search_inputs(Trail *trail, const Invocation *call, const Moment *before, Value v,
                   const Path *path, HopKind otherwise);
/* Goes to where the log first has an object on the path from v, or else ends the trail. */
void search_log(Trail *trail, Moment moment, const Operation *operation, Value v, const Path *path,
                HopKind otherwise);

#endif
