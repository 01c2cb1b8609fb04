/* The random numbers behind `rand` and Math/random. Each thread has a generator of its own. */
#ifndef FRAMELET_VM_NUMBERS_RANDOM_H
#define FRAMELET_VM_NUMBERS_RANDOM_H

/* At least 0 and below 1. */
double random_fraction(void);

#endif
