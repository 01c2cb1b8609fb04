/* The layout of the library image. It is written and read by one build, and is no stored format.
 *
 * The image holds offsets and no pointers, so it stays read-only and costs nothing until a part of
 * it is used. It is a header, then records in variable-length integers, then two tables: a hash
 * index of the records by key, and the offsets of the values that code shares.
 *
 *   key                     record
 *   "r clojure/set.clj"     its number, its text, and the forms to run when it is loaded
 *   "b babashka/fs.clj"     the text of a bundled source
 *   "n clojure.set"         the names of its vars
 *   "v clojure.set/union"   flags, and the functions that give its root and metadata (0 for none)
 *   "c my.Type"             the var or the namespace whose loading defines the type */
#ifndef FRAMELET_COMPILER_IMAGE_FORMAT_H
#define FRAMELET_COMPILER_IMAGE_FORMAT_H

#include <stdint.h>

typedef struct ImageHeader {
    uint32_t index, index_size; /* index_size is a power of two */
    uint32_t shared, shared_count;
    uint32_t resource_count;
    uint32_t unique_ids; /* how many the build used, so that gensyms made later differ */
} ImageHeader;

/* Both are offsets; a key of 0 marks an empty slot. */
typedef struct IndexSlot {
    uint32_t key, record;
} IndexSlot;

typedef enum ImageTag {
    TAG_IMMEDIATE,
    TAG_SHARED, /* the number of a value that is decoded once */
    TAG_WITH_META,
    TAG_NUMBER,
    TAG_STRING,
    TAG_SYMBOL,
    TAG_KEYWORD,
    TAG_LIST,
    TAG_VECTOR,
    TAG_MAP,
    TAG_SET,
    TAG_PATTERN,
    TAG_NAMESPACE,
    TAG_VAR,
    TAG_HOST_CLASS,
    TAG_TYPE,
    TAG_BUILTIN,
    TAG_MEMBER_SITE,
} ImageTag;

#endif
