/* Paths: the way from a value to one of its parts. Nothing here realises a lazy seq, or calls a
 * method of a type that the program defined. */
#ifndef FRAMELET_DEBUG_RECORD_ORIGIN_PATHS_H
#define FRAMELET_DEBUG_RECORD_ORIGIN_PATHS_H

#include "debug/record/recording.h"
#include "vm/object/type.h"

/* Each comment gives the turning's key. */
typedef enum Turning {
    AT_KEY,      /* what `get` would be given */
    KEY_ITSELF,  /* the same, but the part is the key that the map or set holds */
    AT_POSITION, /* a number: the items of any seqable count from 0 */
    FROM_END,    /* the same, from the last */
    AFTER_ITEMS, /* how many: the part is the seq of the rest */
    AFTER_CHUNK, /* none */
    IN_FIELD,    /* the field's name, as a keyword */
    IN_CAPTURE,  /* its number */
    IN_CONTENT,  /* the time at which `deref` would be called */
    IN_EX_DATA,  /* none */
    IN_META,     /* none */
} Turning;

/* NULL is the path to the value itself. */
typedef struct Path {
    Turning turning;
    Value key;
    const struct Path *rest;
    const struct Lookup
        *lookup; /* set if it is not yet known that the part is there: see trail.h */
} Path;

const Path *path_new(Turning turning, Value key, const Path *rest);
/* The path with another first turning, which keeps its look-up. */
const Path *path_turned(const Path *path, Turning turning, Value key);

static inline bool path_starts(const Path *path, Turning turning)
{
    return path != NULL && path->turning == turning;
}

/* The number that is the first key. */
static inline int64_t path_number(const Path *path)
{
    return fixnum_value(path->key);
}

typedef enum Presence { IS_PRESENT, IS_ABSENT, IS_UNKNOWN } Presence;

/* The part that a path's first turning leads to. *part is NONE unless it is present. v may be NONE.
 */
Presence part_of(Recording *recording, Value v, const Path *path, Value *part);
/* Whether following a whole path takes constant time, given the value that it starts from. */
bool path_is_short(Value v, const Path *path);
/* The same path, with the first turning that suits v best: a position in anything sequential, and a
 * key of a map, a record or a set. */
const Path *path_suited_to(Value v, const Path *path);

/* Like seq and next, but NONE where the items are not known. */
Value first_cell(Value coll);
Value next_cell(Value cell);
/* -1 if not all are known. */
int64_t known_count(Value coll);
/* Whether it is a map, a record or a set whose keys can be asked for. */
bool is_keyed(Value v);

/* NULL unless v is an instance of a type that the program defined. */
const Type *type_of(Value v);
bool is_mutable_field(const Type *type, int number);

/* Whether two values are as alike as one that has been passed along and its original. */
bool is_alike(Value a, Value b);
/* Whether a value that is alike must also have the same origin. */
bool has_identity(Value v);

#endif
