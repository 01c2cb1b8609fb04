/* The compiler's one lock. Nothing that holds it may throw, poll or sweep. */
#ifndef FRAMELET_COMPILER_JIT_LOCK_H
#define FRAMELET_COMPILER_JIT_LOCK_H

void compiler_lock(void);
void compiler_unlock(void);

#endif
