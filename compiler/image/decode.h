/* Reading the library image (format.h) that is linked into the program. */
#ifndef FRAMELET_COMPILER_IMAGE_DECODE_H
#define FRAMELET_COMPILER_IMAGE_DECODE_H

#include "compiler/image/format.h"
#include "vm/code/code.h"

typedef struct Cursor {
    const uint8_t *next;
} Cursor;

const ImageHeader *image_header(void);
/* The record of the key "<kind> <name>" or "<kind> <name>/<part>"; `next` is NULL if there is none.
 * part may be NULL. */
Cursor image_find(char kind, const char *name, const char *part);
/* The names of all records of a kind, as a vector of strings. */
Value image_names(char kind);
uint64_t image_get(Cursor *cursor);
const char *image_get_c_string(Cursor *cursor);
Value image_get_value(Cursor *cursor);
Function *image_function_at(uint32_t offset);

#endif
