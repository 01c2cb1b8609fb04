/* java.nio.ByteBuffer: a window on a byte array. */
#ifndef FRAMELET_HOST_NIO_BYTE_BUFFER_H
#define FRAMELET_HOST_NIO_BYTE_BUFFER_H

#include "vm/io/streams.h"

/* The position and the limit each stay between 0 and the capacity whatever threads do, and the
 * array holds offset + capacity bytes. So an access that is checked against either is in bounds.
 * A direct buffer differs only in that it hides its array. */
typedef struct ByteBuffer {
    Object header;
    Value array;
    int32_t offset, capacity;
    int32_t position, limit;
    int32_t mark; /* -1 if there is none */
    bool is_little_endian, is_read_only, is_direct;
} ByteBuffer;

bool is_byte_buffer(Value v);
Value byte_buffer_wrap(Value bytes);
/* The bytes from the position to the limit, which the buffer then counts as read. */
Items byte_buffer_take_remaining(Value buffer);

#endif
