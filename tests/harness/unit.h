/* Unit tests in C. Each is declared in a file *_test.c beside the tests of its subject, and runs
 * with the runtime started. */
#ifndef FRAMELET_TESTS_HARNESS_UNIT_H
#define FRAMELET_TESTS_HARNESS_UNIT_H

#include "vm/exec/error.h"

typedef struct UnitTest {
    const char *name;
    void (*run)(void);
} UnitTest;

#define UNIT_TEST(id)                                                                            \
    static void id(void);                                                                        \
    __attribute__((used, section("framelet_unit_tests"))) static const UnitTest id##_row = {#id, \
                                                                                            id}; \
    static void id(void)

#define CHECK(condition)                                                        \
    do {                                                                        \
        if (!(condition))                                                       \
            THROW(AssertionError, "%s:%d: %s", __FILE__, __LINE__, #condition); \
    } while (0)

/* The value of the one form in text. */
Value evaluated(const char *text);

#endif
