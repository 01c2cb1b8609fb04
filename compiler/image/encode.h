/* Writing the library image (format.h). Only the boot program does. */
#ifndef FRAMELET_COMPILER_IMAGE_ENCODE_H
#define FRAMELET_COMPILER_IMAGE_ENCODE_H

#include "vm/code/code.h"

/* Files what is written from here on under the key. */
void image_begin_record(Value key);
void image_put(uint64_t number);
void image_put_c_string(const char *text);
void image_put_value(Value v);
/* Writes a function outside any record, and gives its offset. */
uint32_t image_add_function(const Function *function);
void image_save(const char *path, int resource_count);

#endif
