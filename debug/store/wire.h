/* The instructions of which an encoded value is made. The decoder runs them on a stack.
 * These letters are part of the format: see docs/context-format.md. */
#ifndef FRAMELET_DEBUG_STORE_WIRE_H
#define FRAMELET_DEBUG_STORE_WIRE_H

typedef enum WireTag {
    WIRE_NIL = 'n',
    WIRE_FALSE = 'f',
    WIRE_TRUE = 't',
    WIRE_LONG = 'l',
    WIRE_INTEGER = 'I',
    WIRE_SHORT = 'S',
    WIRE_BYTE = 'B',
    WIRE_CHAR = 'c',
    WIRE_DOUBLE = 'd',
    WIRE_FLOAT = 'F',
    WIRE_STRING = 's',
    WIRE_BYTES = 'b',
    WIRE_REPEAT = 'r',
    WIRE_KIND = 'k',
    WIRE_MAKE = 'm',
    WIRE_FILL = 'u',
    WIRE_END = '.',
} WireTag;

#endif
