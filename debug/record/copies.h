/* Copies of the program's mutable objects, for code that is evaluated in the past.
 *
 * A recording has only the final state of an array, a Java collection, a transient or a lazy seq,
 * and shares that with the program. So such code never gets one. It gets a copy, inside copies of
 * whatever holds it. What cannot be copied, such as a socket, is withheld: a placeholder stands for
 * it. */
#ifndef FRAMELET_DEBUG_RECORD_COPIES_H
#define FRAMELET_DEBUG_RECORD_COPIES_H

#include "debug/record/recording.h"
#include "vm/base/identity_table.h"

/* What a value holds, at any depth. */
typedef enum Holding {
    HOLDS_CHANGEABLE =
        1, /* something that using it could change; each of the others implies this */
    HOLDS_FINAL_STATE = 2,
    HOLDS_WITHHELD = 4,
} Holding;

/* The copies that one past has made. Each object is copied once. Start with a zeroed one. */
typedef struct Copies {
    IdentityTable copies, originals, holdings;
    ValueList pending; /* the copies of the cells of seqs that were not realised */
} Copies;

/* v itself if nothing in it can change, and else its copy. Adds its Holdings to *holding. The
 * caller locks the Copies, and the recording's `settled`. */
Value copy_changeable(Copies *copies, Recording *recording, Value v, unsigned *holding);
/* What v is a copy of, or v. */
Value copy_original(Copies *copies, Value v);
/* Whether a copy of a lazy seq has been realised further than its original was. */
bool copies_were_realized(const Copies *copies);

#endif
