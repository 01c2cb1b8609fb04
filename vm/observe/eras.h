/* What atoms, refs, volatiles and vars do so that a recording can show what they held.
 *
 * A new era begins whenever a recording is taken. A reference reports each change while the
 * recorder runs, and otherwise only its first in an era, which tells the recordings of earlier eras
 * what it held at their end. Code that is evaluated at a past step is given a stand-in for the
 * place of the value. Until something is recorded, both are one comparison with zero. */
#ifndef FRAMELET_VM_OBSERVE_ERAS_H
#define FRAMELET_VM_OBSERVE_ERAS_H

#include "vm/observe/hooks.h"

#define LAST_ERA UINT32_MAX

typedef struct Stamp {
    uint32_t born, reported; /* eras */
} Stamp;

typedef struct Eras {
    uint32_t current;
    uint32_t to_report; /* the current one, or LAST_ERA while the recorder runs */
    uint32_t viewed;    /* the latest that a recording has been looked into from */
} Eras;

extern Eras eras;

/* Returns the new era. services.keep_change must be set. */
uint32_t era_begin(void);

/* For a reference that is being made. */
static inline Stamp stamp_new(void)
{
    return (Stamp){eras.current, eras.current};
}

/* Where this thread reads and writes the reference: `own`, unless it is looking at the past. */
static inline Value *reference_cell(Value reference, Stamp stamp, Value *own)
{
    return unlikely(stamp.born < eras.viewed) ? services.cell_in_past(reference, stamp.born, own)
                                              : own;
}

/* Before a change to a reference's metadata, watches or validator, which could not be undone. */
static inline void refuse_in_past(Value reference, const char *part)
{
    if (unlikely(eras.viewed > 0))
        services.refuse_in_past(reference, part);
}

/* For a read of one of those, which gives the final state. */
static inline void note_in_past(Value reference)
{
    if (unlikely(eras.viewed > 0))
        services.note_in_past(reference);
}

/* For a change to something that has no stand-in. `reported` starts as the era of its making. */
static inline void report_change(Value object, uint32_t *reported, const Value *before)
{
    if (unlikely(*reported < eras.to_report))
        services.keep_change(object, reported, before);
}

/* Like reference_cell, for a write that is about to be made. */
static inline Value *reference_cell_to_change(Value reference, Stamp *stamp, Value *own)
{
    Value *cell = reference_cell(reference, *stamp, own);
    if (cell == own)
        report_change(reference, &stamp->reported, own);
    return cell;
}

#endif
