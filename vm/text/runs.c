/* Each function goes by whole steps and then singly. The compiler makes a few vector instructions
 * of a step, since its length is fixed and nothing leaves it early. */
#include "vm/text/runs.h"

#define STEP 16

size_t ascii_bytes_at(const uint8_t *bytes, size_t count)
{
    size_t done = 0;
    for (; done + STEP <= count; done += STEP) {
        uint64_t halves[2];
        memcpy(halves, bytes + done, STEP);
        if (((halves[0] | halves[1]) & 0x8080808080808080) != 0)
            break;
    }
    while (done < count && bytes[done] < 0x80)
        done++;
    return done;
}

size_t ascii_units_at(const uint16_t *units, size_t count)
{
    size_t done = 0;
    for (; done + STEP <= count; done += STEP) {
        uint16_t bits = 0;
        for (size_t i = 0; i < STEP; i++)
            bits |= units[done + i];
        if (bits >= 0x80)
            break;
    }
    while (done < count && units[done] < 0x80)
        done++;
    return done;
}

void widen_bytes(uint16_t *restrict to, const uint8_t *restrict from, size_t count)
{
    size_t done = 0;
    for (; done + STEP <= count; done += STEP)
        for (size_t i = 0; i < STEP; i++)
            to[done + i] = from[done + i];
    for (; done < count; done++)
        to[done] = from[done];
}

void narrow_units(uint8_t *restrict to, const uint16_t *restrict from, size_t count)
{
    size_t done = 0;
    for (; done + STEP <= count; done += STEP)
        for (size_t i = 0; i < STEP; i++)
            to[done + i] = (uint8_t)from[done + i];
    for (; done < count; done++)
        to[done] = (uint8_t)from[done];
}

size_t find_unit(const uint16_t *units, size_t count, uint16_t wanted)
{
    size_t done = 0;
    for (; done + STEP <= count; done += STEP) {
        uint16_t matches = 0;
        for (size_t i = 0; i < STEP; i++)
            matches |= units[done + i] == wanted ? UINT16_MAX : 0;
        if (matches != 0)
            break;
    }
    while (done < count && units[done] != wanted)
        done++;
    return done;
}
