/* What any map does in the same way, given its lookup, assoc and each_entry ops. */
#ifndef FRAMELET_VM_COLLECTIONS_MAP_OPS_H
#define FRAMELET_VM_COLLECTIONS_MAP_OPS_H

#include "vm/object/class.h"

/* conj of an entry, a pair, a map or a seq of entries. It serves transient maps too. */
Value map_conj(Value map, Value item);
bool map_equiv(Value map, Value other);
bool map_equals(Value map, Value other);
int32_t map_hash(Value map);
int32_t map_hash_code(Value map);

/* key and val, of any Map.Entry. */
Value entry_key(Value entry);
Value entry_value(Value entry);
/* reduce-kv, by the entries of a map, the indexes of a vector, or a seq of entries. */
Value coll_reduce_kv(Value coll, Value fn, Value initial);
/* keys and vals. */
Value map_keys(Value map);
Value map_values(Value map);

#endif
