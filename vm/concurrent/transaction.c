/* Refs and transactions.
 *
 * A transaction runs without locks on a snapshot: each commit hands the values that it overwrites
 * to all transactions then running. So a read never fails, and nothing is thrown through the
 * program to start it again. At its end, under the one commit lock, a transaction commits unless a
 * ref that it set or ensured has changed meanwhile; then it runs again. */
#include "vm/concurrent/transaction.h"

#include "vm/collections/collection.h"
#include "vm/concurrent/layouts.h"
#include "vm/concurrent/reference.h"
#include "vm/concurrent/wait.h"
#include "vm/exec/call.h"
#include "vm/memory/heap.h"
#include "vm/numbers/number.h"
#include "vm/object/member.h"
#include "vm/seqs/seq.h"
#include "vm/text/symbol.h"

/* After this many conflicts a transaction holds the commit lock throughout, and so cannot starve.
 */
#define OPTIMISTIC_ATTEMPTS 16
#define DEFAULT_MAX_HISTORY 10

typedef struct Commute {
    Value fn, args;
} Commute;

/* What a transaction has done with one ref. */
typedef struct Use {
    Ref *ref;
    Value value;
    bool is_set, is_ensured;
    LIST_OF(Commute) commutes;
    Value replaced; /* these two are filled in by the commit */
    Version *published;
    Value *cell; /* where that goes */
} Use;

typedef struct Deferred {
    void (*run)(void *data);
    void *data;
} Deferred;

typedef struct Transaction {
    int64_t start_time;
    Value overwritten; /* a map from ref to its value at start_time; guarded by the commit lock */
    Value use_indexes; /* a map from ref to its index in uses */
    LIST_OF(Use *) uses;
    LIST_OF(Deferred) deferred;
    struct Transaction *next;
} Transaction;

static Mutex commit_lock;
/* The time of the last commit that is wholly published. */
static int64_t clock_time;
static SpinLock running_lock; /* a transaction joins under both locks, and leaves under this one */
static Transaction *running;

static const Version *version_of(Ref *ref)
{
    return AS(const Version, __atomic_load_n(reference_cell((Value)ref, ref->stamp, &ref->version),
                                             __ATOMIC_ACQUIRE));
}

/* Reading and writing within a transaction */

static Value snapshot_value(Transaction *transaction, Ref *ref)
{
    const Version *version = version_of(ref);
    if (version->time <= transaction->start_time)
        return version->value;
    return coll_get(__atomic_load_n(&transaction->overwritten, __ATOMIC_ACQUIRE), (Value)ref, NIL);
}

static Use *find_use(const Transaction *transaction, const Ref *ref)
{
    Value index = coll_get(transaction->use_indexes, (Value)ref, NIL);
    return index == NIL ? NULL : transaction->uses.items[fixnum_value(index)];
}

static Use *use_ref(Value v)
{
    Ref *ref = expect(v, CLS(Ref));
    Transaction *transaction = this_thread->transaction;
    if (transaction == NULL)
        THROW(IllegalStateException, "No transaction running");
    Use *use = find_use(transaction, ref);
    if (use == NULL) {
        use = NEW(Use);
        use->ref = ref;
        use->value = snapshot_value(transaction, ref);
        LIST_PUSH(transaction->uses, use);
        transaction->use_indexes =
            coll_assoc(transaction->use_indexes, v, fixnum(transaction->uses.count - 1));
    }
    return use;
}

static Value ref_deref(Value self)
{
    Ref *ref = AS(Ref, self);
    Transaction *transaction = this_thread->transaction;
    if (transaction != NULL) {
        const Use *use = find_use(transaction, ref);
        return use != NULL ? use->value : snapshot_value(transaction, ref);
    }
    /* Whoever sees one change of a commit must then see the rest. */
    const Version *version = version_of(ref);
    while (version->time > __atomic_load_n(&clock_time, __ATOMIC_ACQUIRE))
        sched_yield();
    return version->value;
}

static Value set_ref(Value ref, Value value)
{
    Use *use = use_ref(ref);
    if (use->commutes.count > 0)
        THROW(IllegalStateException, "Can't set after commute");
    use->is_set = true;
    use->value = value;
    return value;
}

bool transaction_defer(void (*run)(void *data), void *data)
{
    Transaction *transaction = this_thread->transaction;
    if (transaction != NULL)
        LIST_PUSH(transaction->deferred, (Deferred){run, data});
    return transaction != NULL;
}

/* Committing. All of this runs under the commit lock. */

static bool is_written(const Use *use)
{
    return use->is_set || use->commutes.count > 0;
}

static bool has_conflict(const Transaction *transaction)
{
    for (int i = 0; i < transaction->uses.count; i++) {
        const Use *use = transaction->uses.items[i];
        if ((use->is_set || use->is_ensured) &&
            version_of(use->ref)->time > transaction->start_time)
            return true;
    }
    return false;
}

static void redo_commutes(Use *use)
{
    if (use->is_set || use->commutes.count == 0)
        return;
    use->value = version_of(use->ref)->value;
    for (int i = 0; i < use->commutes.count; i++) {
        Commute commute = use->commutes.items[i];
        use->value = call_apply(commute.fn, seq_cons(use->value, commute.args));
    }
}

/* A transaction that leaves the list keeps its link, so this walk needs no lock of its own. */
static void hand_over_old_value(const Transaction *committing, Ref *ref, Value value)
{
    for (Transaction *other = __atomic_load_n(&running, __ATOMIC_ACQUIRE); other != NULL;
         other = __atomic_load_n(&other->next, __ATOMIC_ACQUIRE))
        if (other != committing && !coll_contains(other->overwritten, (Value)ref))
            __atomic_store_n(&other->overwritten, coll_assoc(other->overwritten, (Value)ref, value),
                             __ATOMIC_RELEASE);
}

static void prepare_write(const Transaction *transaction, Use *use)
{
    reference_validate(&use->ref->reference, use->value);
    use->replaced = version_of(use->ref)->value;
    use->cell = reference_cell_to_change((Value)use->ref, &use->ref->stamp, &use->ref->version);
    if (use->cell == &use->ref->version)
        hand_over_old_value(transaction, use->ref, use->replaced);
    use->published = NEW(Version);
    *use->published = (Version){use->value, clock_time + 1};
}

static bool commit(const Transaction *transaction)
{
    if (has_conflict(transaction))
        return false;
    for (int i = 0; i < transaction->uses.count; i++)
        redo_commutes(transaction->uses.items[i]);
    for (int i = 0; i < transaction->uses.count; i++)
        if (is_written(transaction->uses.items[i]))
            prepare_write(transaction, transaction->uses.items[i]);
    /* Nothing throws from here on. */
    for (int i = 0; i < transaction->uses.count; i++) {
        const Use *use = transaction->uses.items[i];
        if (use->published != NULL)
            __atomic_store_n(use->cell, (Value)use->published, __ATOMIC_RELEASE);
    }
    __atomic_store_n(&clock_time, clock_time + 1, __ATOMIC_RELEASE);
    return true;
}

/* Running */

static void begin(Transaction *transaction)
{
    mutex_lock(&commit_lock);
    spin_lock(&running_lock);
    transaction->start_time = clock_time;
    transaction->next = running;
    __atomic_store_n(&running, transaction, __ATOMIC_RELEASE);
    spin_unlock(&running_lock);
    mutex_unlock(&commit_lock);
    this_thread->transaction = transaction;
}

static void end(void *transaction)
{
    this_thread->transaction = NULL;
    spin_lock(&running_lock);
    Transaction **link = &running;
    while (*link != transaction)
        link = &(*link)->next;
    __atomic_store_n(link, (*link)->next, __ATOMIC_RELEASE);
    spin_unlock(&running_lock);
}

/* Returns the body's value, or NONE after a conflict. */
static Value attempt(Transaction *transaction, Value body)
{
    Cleanup ending, unlocking;
    begin(transaction);
    cleanup_push(&ending, end, transaction);
    Value result = call0(body);
    mutex_enter(&commit_lock, &unlocking);
    bool is_committed = commit(transaction);
    mutex_leave(&unlocking);
    cleanup_finish(&ending);
    return is_committed ? result : NONE;
}

static Value attempt_alone(Transaction *transaction, Value body)
{
    Cleanup unlocking;
    mutex_enter(&commit_lock, &unlocking);
    Value result = attempt(transaction, body);
    mutex_leave(&unlocking);
    return result;
}

static void announce(const Transaction *transaction)
{
    for (int i = 0; i < transaction->uses.count; i++) {
        const Use *use = transaction->uses.items[i];
        if (use->published != NULL)
            reference_notify(&use->ref->reference, use->replaced, use->value);
    }
    for (int i = 0; i < transaction->deferred.count; i++)
        transaction->deferred.items[i].run(transaction->deferred.items[i].data);
}

INTERNAL(rt_run_transaction, "run-transaction", 1, 1, "([f])",
         "Calls f in a transaction: the running one, or else a new one.")
{
    if (this_thread->transaction != NULL)
        return tail_call(args, args[0], 0);
    for (int attempts = 0;; attempts++) {
        Transaction *transaction = NEW(Transaction);
        Value result =
            (attempts < OPTIMISTIC_ATTEMPTS ? attempt : attempt_alone)(transaction, args[0]);
        if (result != NONE) {
            announce(transaction);
            return result;
        }
    }
}

CLASS(LockingTransaction, "clojure.lang.LockingTransaction", "");

STATIC_METHOD(LockingTransaction, isRunning, 0, 0)
{
    return boolean(this_thread->transaction != NULL);
}

STATIC_METHOD(LockingTransaction, runInTransaction, 1, 1)
{
    return tail_call(args, (Value)&rt_run_transaction, argc);
}

/* Refs */

static Value ref_invoke(Value *args, int argc)
{
    return tail_call(args, ref_deref(args[-1]), argc);
}

static int ref_compare(Value self, Value other)
{
    int64_t difference = AS(Ref, self)->id - AS(Ref, expect(other, CLS(Ref)))->id;
    return (difference > 0) - (difference < 0);
}

CLASS(Ref, "clojure.lang.Ref",
      "clojure.lang.ARef clojure.lang.IFn java.lang.Comparable clojure.lang.IRef",
      .deref = ref_deref, .meta = reference_meta, .invoke = ref_invoke, .compare = ref_compare);

static int32_t int_option(const Value *options, int count, Value key, int32_t fallback)
{
    Value option = option_value(options, count, key);
    return is_truthy(option) ? as_int(option) : fallback;
}

BUILTIN(
    core_ref, "ref", 1, VARIADIC, "([x] [x & options])",
    "Makes a ref that holds x, and that only a transaction can change. The options are :meta and "
    ":validator, as for an atom; :min-history and :max-history are accepted and have no effect.")
{
    static int64_t last_id;
    Version *version = NEW(Version);
    version->value = args[0];
    Ref *ref = NEW_OBJECT(Ref, CLS(Ref));
    ref->version = (Value)version;
    ref->stamp = stamp_new();
    ref->id = __atomic_add_fetch(&last_id, 1, __ATOMIC_RELAXED);
    ref->min_history = int_option(args + 1, argc - 1, KEYWORD("min-history"), 0);
    ref->max_history = int_option(args + 1, argc - 1, KEYWORD("max-history"), DEFAULT_MAX_HISTORY);
    reference_configure(&ref->reference, args[0], args + 1, argc - 1);
    return (Value)ref;
}

BUILTIN(core_ref_set, "ref-set", 2, 2, "([ref val])",
        "In a transaction, sets the ref to val. Returns val.")
{
    return set_ref(args[0], args[1]);
}

BUILTIN(core_alter, "alter", 2, VARIADIC, "([ref fun & args])",
        "In a transaction, sets the ref to (apply fun its-value args). Returns the new value.")
{
    return set_ref(args[0], call_updater(args[1], use_ref(args[0])->value, args + 2, argc - 2));
}

BUILTIN(
    core_commute, "commute", 2, VARIADIC, "([ref fun & args])",
    "Like alter, but it conflicts with no other transaction: at the commit, fun is called again "
    "on the ref's latest value. So the order of such changes should not matter.")
{
    Use *use = use_ref(args[0]);
    use->value = call_updater(args[1], use->value, args + 2, argc - 2);
    LIST_PUSH(use->commutes, (Commute){args[1], seq_from_items(args + 2, (size_t)argc - 2)});
    return use->value;
}

BUILTIN(core_ensure, "ensure", 1, 1, "([ref])",
        "In a transaction, gives the ref's value, and lets the transaction commit only if no other "
        "has changed the ref.")
{
    Use *use = use_ref(args[0]);
    use->is_ensured = true;
    return use->value;
}

METHOD(Ref, set, 1, 1)
{
    return set_ref(args[0], args[1]);
}

METHOD(Ref, alter, 2, 2)
{
    return tail_apply(args, (Value)&core_alter, 2, args[2]);
}

METHOD(Ref, commute, 2, 2)
{
    return tail_apply(args, (Value)&core_commute, 2, args[2]);
}

METHOD(Ref, getHistoryCount, 0, 0)
{
    return fixnum(0);
}

METHOD(Ref, getMinHistory, 0, 0)
{
    return fixnum(AS(Ref, args[0])->min_history);
}

METHOD(Ref, setMinHistory, 1, 1)
{
    AS(Ref, args[0])->min_history = as_int(args[1]);
    return args[0];
}

METHOD(Ref, getMaxHistory, 0, 0)
{
    return fixnum(AS(Ref, args[0])->max_history);
}

METHOD(Ref, setMaxHistory, 1, 1)
{
    AS(Ref, args[0])->max_history = as_int(args[1]);
    return args[0];
}
