/* Saving a large vector, hash map or hash set as the changes from a version that is saved already.
 *
 * A program that keeps its history, or a deep recursion with an accumulator, holds thousands of
 * versions that share nearly all their nodes. In full they would take quadratic room, in the file
 * and again once it is open. */
#ifndef FRAMELET_DEBUG_STORE_VERSIONS_H
#define FRAMELET_DEBUG_STORE_VERSIONS_H

#include "debug/store/kind.h"

/* Each adds nothing and gives NULL if no such version is known. */
const Kind *describe_vector_version(Encoder *encoder, Value vector);
const Kind *describe_table_version(Encoder *encoder, Value table);

#endif
