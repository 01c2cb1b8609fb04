/* Pairs: an array, date or buffer of framelet's and its copy in Java, kept in step.
 *
 * Neither heap can hold the other's array, and neither side reports a write. But what one side
 * writes can matter to the other only once control has crossed. So at each crossing, every watched
 * pair is compared with what it held before, and any change is copied in the same direction.
 *
 * Nothing tells whether the side that was given a copy keeps it, and to watch all copies for ever
 * would slow every call. So a pair is watched until it has been unchanged for a number of
 * crossings. That number falls with its size, and with each pair that the same Java member makes.
 * docs/java.md states these limits. */
#ifndef FRAMELET_HOST_JVM_BRIDGE_PAIRS_H
#define FRAMELET_HOST_JVM_BRIDGE_PAIRS_H

#include "host/jvm/bridge/bridge.h"

typedef struct Pair Pair;

/* What has been learnt of the copies that cross by way of one member. These are estimates, so
 * threads update them without a lock. */
typedef struct PairHistory {
    int count;
    bool has_late_changes; /* one changed while no call was using it */
    bool is_cleared;       /* one that went on changing proved not to be kept by Java */
    int64_t nanos_spent, nanos_at_last_trial;
} PairHistory;

typedef enum Direction { TO_JAVA, FROM_JAVA } Direction;

/* The halves must be in step. For a twin, keeper is that of its row in twins.clj; else nil. */
Pair *pair_new(Value own, jobject java, Value keeper);
/* The same, but watched; or NULL if the member's copies are no longer worth watching. */
Pair *pair_new_watched(PairHistory *history, Value own, jobject java, Value keeper);
/* For a pair that crosses again. */
void pair_watch_longer(PairHistory *history, Pair *pair);

/* These find a watched pair by one half, or give NULL. */
Pair *pair_of_own(Value own);
Pair *pair_of_java(jobject java, int32_t hash);

Value pair_own(const Pair *pair);
/* A new local reference; NULL if Java has proved not to keep it. */
jobject pair_java(const Pair *pair);
/* Copies one half's changes to the other, and says whether there were any. */
bool pair_step(Pair *pair, Direction direction);

extern const struct Watched *watched_pairs;
void pairs_step_watched(Direction direction);

/* Call it just before control goes to Java, and just after it has come from there. */
static inline void pairs_cross(Direction direction)
{
    if (unlikely(__atomic_load_n(&watched_pairs, __ATOMIC_RELAXED) != NULL))
        pairs_step_watched(direction);
}

#endif
