/* Errors that would be lost in futures.
 *
 * When a future fails and no thread is waiting for it, a later `deref` may still handle the error.
 * Only the end of the program shows that none did, so that is when it is reported. */
#include "debug/report/lost_errors.h"

#include "debug/report/report.h"
#include "vm/text/text.h"

#define MOST_WATCHED 64
#define MOST_REPORTED 3

static SpinLock lock;
static Future *watched[MOST_WATCHED];
static int watched_count;

static bool may_be_lost(const Future *future)
{
    Outcome outcome = future_outcome(future);
    return (outcome == OUTCOME_PENDING || outcome == OUTCOME_FAILED) &&
           !__atomic_load_n(&future->has_told_error, __ATOMIC_SEQ_CST);
}

void unasked_note(Future *future)
{
    spin_lock(&lock);
    int kept = 0;
    for (int i = 0; i < watched_count; i++)
        if (watched[i] != future && may_be_lost(watched[i]))
            watched[kept++] = watched[i];
    if (kept < MOST_WATCHED)
        watched[kept++] = future;
    watched_count = kept;
    spin_unlock(&lock);
}

void unasked_report(void)
{
    Value errors[MOST_REPORTED];
    int count = 0;
    spin_lock(&lock);
    for (int i = 0; i < watched_count && count < MOST_REPORTED; i++)
        if (future_outcome(watched[i]) == OUTCOME_FAILED && may_be_lost(watched[i]))
            errors[count++] = watched[i]->result;
    spin_unlock(&lock);
    for (int i = 0; i < count; i++)
        report_print_after(
            string_from_c("framelet: a future failed, and nothing asked for its result.\n"),
            errors[i]);
}
