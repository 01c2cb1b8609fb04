/* The terminal: line editing, history and completion, on GNU readline.
 *
 * A form of many lines is edited, and kept in the history, as one entry: Enter opens a new line
 * until the form is whole. Keys are fed to readline from a loop of our own, because any thread may
 * have the prompt while only the main one gets signals. lib/ sees to it that one thread reads at a
 * time. */
#include "cli/terminal.h"

#include <fcntl.h>
#include <locale.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

/* Readline would define a type called Function too. */
#define _FUNCTION_DEF
#include <readline/history.h>
#include <readline/readline.h>

#include "compiler/reader/reader.h"
#include "debug/report/excerpt.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/io/io.h"
#include "vm/memory/heap.h"
#include "vm/object/builtin.h"
#include "vm/observe/hooks.h"
#include "vm/seqs/seq.h"
#include "vm/text/symbol.h"

#define HISTORY_ENTRIES 1000
#define LEAST_DIGITS_OF_TIME 10
#define POLL_MILLISECONDS 50
#define BLINK_MILLISECONDS 500

typedef enum LineState { LINE_IDLE, LINE_OPEN, LINE_ENTERED, LINE_CANCELLED } LineState;

static LineState line_state;
static char *entered_line;
static Value completer;
static Value completions;
static const char *history_path;

bool terminal_cancel_line(void)
{
    LineState expected = LINE_OPEN;
    return __atomic_compare_exchange_n(&line_state, &expected, LINE_CANCELLED, false,
                                       __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST) ||
           expected == LINE_CANCELLED;
}

static void set_line_state(LineState state)
{
    __atomic_store_n(&line_state, state, __ATOMIC_SEQ_CST);
}

/* Nothing may be thrown through readline's frames, so its callbacks run Clojure through this. */
static Value call_or_nil(Value (*body)(void *data), const char *text)
{
    Value outcome;
    return try_call(CATCH_HANDLE, body, (void *)text, &outcome) ? outcome : NIL;
}

static Value check_incomplete(void *text)
{
    return boolean(text_is_incomplete(string_from_c(text)));
}

static int on_enter(int count, int key)
{
    if (!is_truthy(call_or_nil(check_incomplete, rl_line_buffer)))
        return rl_newline(count, key);
    rl_insert_text("\n");
    return 0;
}

/* Where the form opens that the delimiter at `end` closes, or -1. */
static int opening_delimiter(const char *line, int end)
{
    LIST_OF(int) open = {0};
    bool is_in_string = false;
    int at = 0;
    for (; at < end; at++) {
        if (line[at] == '\\')
            at++;
        else if (is_in_string || line[at] == '"')
            is_in_string ^= line[at] == '"';
        else if (line[at] == ';')
            at += (int)strcspn(line + at, "\n");
        else if (strchr("([{", line[at]) != NULL)
            LIST_PUSH(open, at);
        else if (strchr(")]}", line[at]) != NULL && open.count > 0)
            open.count--;
    }
    return at == end && !is_in_string && open.count > 0 ? open.items[open.count - 1] : -1;
}

static bool has_input_within(int milliseconds)
{
    return poll(&(struct pollfd){.fd = fileno(rl_instream), .events = POLLIN}, 1, milliseconds) > 0;
}

/* Readline's own blink heeds the next key only on descriptor 0. On any other it takes its full time
 * at every delimiter. */
static int on_closing_delimiter(UNUSED int count, int key)
{
    int open = opening_delimiter(rl_line_buffer, rl_point);
    rl_insert_text((char[]){(char)key, '\0'});
    if (open < 0 || has_input_within(0))
        return 0;
    int point = rl_point;
    rl_point = open;
    rl_redisplay();
    has_input_within(BLINK_MILLISECONDS);
    rl_point = point;
    return 0;
}

static Value find_completions(void *prefix)
{
    return seq_of(call1(completer, string_from_c(prefix)));
}

static char *next_completion(UNUSED const char *prefix, UNUSED int state)
{
    if (completions == NIL)
        return NULL;
    char *word = strdup(string_to_c(to_str(seq_first(completions))));
    completions = seq_next(completions);
    /* A namespace is only the first half of a name. */
    if (word != NULL && word[0] != '\0' && word[strlen(word) - 1] == '/')
        rl_completion_suppress_append = 1;
    return word;
}

static char **complete(const char *prefix, UNUSED int start, UNUSED int end)
{
    rl_attempted_completion_over = 1;
    completions = call_or_nil(find_completions, prefix);
    return rl_completion_matches(prefix, next_completion);
}

static bool is_time_stamp(const char *line)
{
    size_t digits = line[0] == '#' ? strspn(line + 1, "0123456789") : 0;
    return digits >= LEAST_DIGITS_OF_TIME && line[1 + digits] == '\n';
}

static void add_entry(char *stamp, char *end)
{
    char *entry = strchr(stamp, '\n');
    *entry = end[-1] = '\0';
    if (entry + 1 == end)
        return;
    add_history(entry + 1);
    add_history_time(stamp);
}

/* Each entry follows a line with its time. readline's own reader would drop its blank lines. */
static void read_entries(FILE *file)
{
    char *text = NULL, *stamp = NULL;
    size_t size = 0;
    if (getdelim(&text, &size, '\0', file) > 0) {
        char *line = text;
        for (char *next; (next = strchr(line, '\n')) != NULL; line = next + 1) {
            if (is_time_stamp(line) && stamp != NULL)
                add_entry(stamp, line);
            stamp = is_time_stamp(line) ? line : stamp;
        }
        if (stamp != NULL)
            add_entry(stamp, line);
    }
    free(text);
}

static void load_history(void)
{
    const char *home = getenv("HOME");
    history_path = getenv("FRAMELET_HISTORY");
    if (history_path == NULL && home != NULL)
        history_path = string_to_c(string_format("%s/.framelet_history", home));
    /* With a time stamp before each entry, one of several lines is read back whole. */
    history_comment_char = '#';
    history_write_timestamps = 1;
    using_history();
    int descriptor = history_path ? open(history_path, O_RDWR | O_CREAT | O_CLOEXEC, 0600) : -1;
    FILE *file = descriptor >= 0 ? fdopen(descriptor, "r") : NULL;
    if (file == NULL) {
        history_path = NULL;
        return;
    }
    read_entries(file);
    fclose(file);
    if (history_length > 2 * HISTORY_ENTRIES) {
        stifle_history(HISTORY_ENTRIES);
        write_history(history_path);
    }
}

static void remember(const char *line)
{
    HIST_ENTRY *last = history_get(history_base + history_length - 1);
    if (line[0] == '\0' || (last != NULL && strcmp(last->line, line) == 0))
        return;
    add_history(line);
    if (history_path != NULL)
        append_history(1, history_path);
}

static void bind_keys(Keymap keymap)
{
    rl_bind_key_in_map('\r', on_enter, keymap);
    rl_bind_key_in_map('\n', on_enter, keymap);
    for (const char *key = ")]}"; *key != '\0'; key++)
        if (keymap[(int)*key].function == rl_insert_close)
            rl_bind_key_in_map(*key, on_closing_delimiter, keymap);
}

static void start_readline(FILE *in, FILE *out)
{
    setlocale(LC_CTYPE, "");
    rl_readline_name = "framelet";
    rl_instream = in;
    rl_outstream = out;
    rl_catch_signals = 0;
    rl_persistent_signal_handlers = 1;
    rl_change_environment = 0;
    rl_attempted_completion_function = complete;
    rl_completer_word_break_characters = " \t\n\"'`~@^,;()[]{}";
    rl_basic_quote_characters = "\"";
    rl_variable_bind("blink-matching-paren", "on");
    rl_variable_bind("enable-bracketed-paste", "on");
    rl_initialize();
    bind_keys(emacs_standard_keymap);
    bind_keys(vi_insertion_keymap);
    bind_keys(vi_movement_keymap);
    load_history();
    /* Another thread may end the process while a line is open. */
    OBSERVE(hooks.on_exit, rl_deprep_terminal);
}

static void on_line(char *line)
{
    rl_callback_handler_remove();
    entered_line = line;
    set_line_state(LINE_ENTERED);
}

/* After Ctrl-Z and fg, the shell has left the terminal in its own mode. */
static void resume_if_suspended(void)
{
    struct termios mode;
    if (tcgetattr(fileno(rl_instream), &mode) != 0 || (mode.c_lflag & ICANON) == 0)
        return;
    rl_cleanup_after_signal();
    rl_reset_after_signal();
    rl_forced_update_display();
}

static void drop_line(UNUSED void *data)
{
    rl_point = rl_end;
    rl_redisplay();
    rl_free_line_state();
    rl_callback_sigcleanup();
    rl_callback_handler_remove();
    fputc('\n', rl_outstream);
    fflush(rl_outstream);
    set_line_state(LINE_IDLE);
}

/* Returns false if the line was given up before it was entered. */
static bool edit_line(Value is_wanted)
{
    while (__atomic_load_n(&line_state, __ATOMIC_SEQ_CST) == LINE_OPEN) {
        if (has_input_within(POLL_MILLISECONDS)) {
            rl_callback_read_char();
            continue;
        }
        rl_check_signals();
        resume_if_suspended();
        if (!is_truthy(call0(is_wanted)))
            return false;
    }
    return line_state == LINE_ENTERED;
}

NATIVE(terminal_read, "framelet.rt/terminal-read", 3, 3)
{
    const char *prompt = string_to_c(to_str(args[0]));
    completer = args[1];
    Cleanup cleanup;
    cleanup_push(&cleanup, drop_line, NULL);
    set_line_state(LINE_OPEN);
    rl_callback_handler_install(prompt, on_line);
    bool was_entered = edit_line(args[2]);
    cleanup_pop(&cleanup);
    if (!was_entered) {
        drop_line(NULL);
        return string_from_c("");
    }
    set_line_state(LINE_IDLE);
    if (entered_line == NULL)
        return NIL;
    remember(entered_line);
    Value line = string_from_c(entered_line);
    free(entered_line);
    return line;
}

/* Only the program has this builtin, and not what compiles lib/, which finds it by name. */
DEBUG_INTERNAL(
    terminal_open, "open-terminal", 0, 0, "([])",
    "Opens the controlling terminal, once, as {:out :colour? :read}; nil if there is none. "
    "(read prompt complete wanted?) gives whole forms as text, nil for Ctrl-D, or \"\" for "
    "Ctrl-C and as soon as (wanted?) is false. (complete prefix) gives words.")
{
    FILE *in = fopen("/dev/tty", "re");
    if (in == NULL)
        return NIL;
    FILE *out = fopen("/dev/tty", "we");
    if (out == NULL) {
        fclose(in);
        return NIL;
    }
    start_readline(in, out);
    /* One writer for the program and the prompt keeps what they write in order. */
    Value writer = isatty(STDOUT_FILENO) ? standard_output() : writer_on_descriptor(fileno(out));
    return MAP_OF(KEYWORD("out"), writer,                                            //
                  KEYWORD("colour?"), boolean(descriptor_takes_colour(fileno(out))), //
                  KEYWORD("read"), native_closure_new(&terminal_read, 0, NULL));
}
