/* The layouts of atoms and volatiles, which native code reads in line. */
#ifndef FRAMELET_VM_CONCURRENT_BOXES_H
#define FRAMELET_VM_CONCURRENT_BOXES_H

#include "vm/concurrent/reference.h"
#include "vm/observe/eras.h"

typedef struct Atom {
    Reference reference;
    Value value;
    Stamp stamp;
} Atom;

typedef struct Volatile {
    Object header;
    Value value;
    Stamp stamp;
} Volatile;

#endif
