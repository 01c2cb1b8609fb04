/* The first bytes of a file, which are not compressed. Private to the container. */
#ifndef FRAMELET_DEBUG_STORE_HEADER_H
#define FRAMELET_DEBUG_STORE_HEADER_H

#include <stdint.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "files hold little-endian numbers");

#define FILE_MAGIC                              \
    {                                           \
        0x89, 'F', 'R', 'A', 'M', 'L', 'E', 'T' \
    }
#define MEGABYTE_BITS 20

typedef struct FileHeader {
    uint8_t magic[8];
    char format[12]; /* padded with zeros */
    uint32_t version;
    uint64_t expanded_size;
} FileHeader;

#endif
