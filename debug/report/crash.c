/* Crash reports.
 *
 * The heap may be what broke, and any lock may be held, so nothing here allocates or uses stdio's
 * streams. A second fault during the report just ends the process. */
#include "debug/report/crash.h"

#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "debug/context/settings.h"
#include "vm/exec/frames.h"
#include "vm/exec/native_stack.h"
#include "vm/object/builtin.h"
#include "vm/text/text.h"

#define MOST_ENTRIES 200
#define LONGEST_LINE 512

static const int fatal_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};

static const char *activity;

DEBUG_INTERNAL(note_activity, "note-activity!", 1, 1, "([text])",
               "Sets a line for the report of a crash, which says what was going on.")
{
    __atomic_store_n(&activity, string_to_c(args[0]), __ATOMIC_RELEASE);
    return NIL;
}

__attribute__((format(printf, 1, 2))) static bool say(const char *format, ...)
{
    char line[LONGEST_LINE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line - 1, format, arguments);
    va_end(arguments);
    size_t length = strlen(line);
    line[length] = '\n';
    return write(STDERR_FILENO, line, length + 1) > 0;
}

static bool say_call(const Frame *frame)
{
    const Function *function = frame->proto->function;
    const char *name = function_label(function);
    int pc = frame_pc(frame);
    /* A call that has only just begun has not saved its pc. */
    Span span = pc >= 0 && pc < frame->proto->code_count ? frame_site(frame)->span : function->span;
    if (span.source == NULL)
        return say("  %s", name);
    Position at = source_position_by_counting(span.source, span.start);
    if (at.line == 0)
        return say("  %s  %s", name, span.source->name);
    return say("  %s  %s:%d:%d", name, span.source->name, at.line, at.column);
}

static bool say_entry(const StackEntry *entry, void *data)
{
    int *count = data;
    if (++*count > MOST_ENTRIES) {
        say("  and more further out");
        return false;
    }
    if (entry->kind == ENTRY_CALL)
        return say_call(entry->frame);
    char name[LONGEST_FRAME_NAME];
    unsigned long offset = machine_frame_name(entry->address, name);
    return entry->kind == ENTRY_C ? say("      [C] %s+0x%lx", name, offset)
                                  : say("      [native] %s", name);
}

static void on_fatal_signal(int number, siginfo_t *info, void *context)
{
    static bool is_reporting;
    /* The first thread to crash ends the process, once it has had its say. */
    while (__atomic_exchange_n(&is_reporting, true, __ATOMIC_SEQ_CST))
        pause();
    say("framelet %s crashed: SIG%s (%s)", FRAMELET_VERSION, sigabbrev_np(number),
        sigdescr_np(number));
    if (info->si_code > 0)
        say("  at address %p", info->si_addr);
    if (activity != NULL)
        say("  %s", activity);
    say("Stack, innermost first:");
    int count = 0;
    native_stack_each(context, MOST_ENTRIES / 2, say_entry, &count);
    signal(number, SIG_DFL);
    raise(number);
}

void crash_reports_start(void)
{
    struct sigaction action = {.sa_sigaction = on_fatal_signal,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++)
        sigaction(fatal_signals[i], &action, NULL);
}
