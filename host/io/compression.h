/* What zip files need of the streams that expand. */
#ifndef FRAMELET_HOST_IO_COMPRESSION_H
#define FRAMELET_HOST_IO_COMPRESSION_H

#include "vm/io/streams.h"

/* An InputStream that expands the bare deflate data of `input`, which come to `size` bytes. */
Value entry_inflater_new(Value input, int64_t size);

#endif
