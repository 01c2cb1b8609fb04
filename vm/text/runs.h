/* Work on long runs of bytes and UTF-16 units, many at a step. */
#ifndef FRAMELET_VM_TEXT_RUNS_H
#define FRAMELET_VM_TEXT_RUNS_H

#include "vm/value.h"

/* How many of the first count are ASCII, up to one that is not. */
size_t ascii_bytes_at(const uint8_t *bytes, size_t count);
size_t ascii_units_at(const uint16_t *units, size_t count);

/* Each byte becomes the unit of its value, and each unit its low byte. */
void widen_bytes(uint16_t *restrict to, const uint8_t *restrict from, size_t count);
void narrow_units(uint8_t *restrict to, const uint16_t *restrict from, size_t count);

/* The index of the first that is `wanted`, or count. */
size_t find_unit(const uint16_t *units, size_t count, uint16_t wanted);

#endif
