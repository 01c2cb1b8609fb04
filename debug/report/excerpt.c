/* Excerpts of source.
 *
 * A line and the carets under it are built together, one character at a time, from each character's
 * width on a terminal. Tabs become spaces, so the two line up wherever they are shown. */
#include "debug/report/excerpt.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <unistr.h>
#include <uniwidth.h>

#include "vm/collections/collection.h"
#include "vm/exec/error.h"
#include "vm/numbers/number.h"
#include "vm/object/builtin.h"
#include "vm/text/strings.h"
#include "vm/text/symbol.h"

#define LINES_BEFORE 2
#define MARKED_LINES 6
#define TAB_WIDTH 8
#define LEAST_NUMBER_WIDTH 5
/* Of a longer line, only this many units are shown, from a little before the mark. */
#define LONGEST_LINE 160
#define UNITS_BEFORE_MARK 60
#define LONGEST_FRAGMENT 48

typedef struct Excerpt {
    const uint16_t *units;
    int length;
    int start, end; /* of the mark */
    int first_line; /* 0 where lines have no numbers */
    int number_width;
    bool has_colour;
} Excerpt;

static int clamp(int n, int low, int high)
{
    return n < low ? low : n > high ? high : n;
}

/* A place may come from a file or from the program, so nothing in it is trusted. */
static Excerpt excerpt_of(Value place)
{
    Value shown = meta_of(place);
    Value text = coll_get(shown, KEYWORD("text"), NIL);
    if (text == NIL)
        return (Excerpt){0};
    Value first_line = coll_get(shown, KEYWORD("first-line"), NIL);
    Excerpt excerpt = {.units = as_string(text)->units, .length = as_string(text)->length};
    excerpt.start = clamp(as_int(coll_get(shown, KEYWORD("start"), NIL)), 0, excerpt.length);
    excerpt.end =
        clamp(as_int(coll_get(shown, KEYWORD("end"), NIL)), excerpt.start, excerpt.length);
    excerpt.first_line = first_line == NIL ? 0 : as_int(first_line);
    return excerpt;
}

/* A line ends with LF, CRLF or a lone CR. */
static bool ends_line(const Excerpt *excerpt, int at)
{
    const uint16_t *units = excerpt->units;
    return units[at] == '\n' ||
           (units[at] == '\r' && (at + 1 == excerpt->length || units[at + 1] != '\n'));
}

static int line_start(const Excerpt *excerpt, int at)
{
    while (at > 0 && !ends_line(excerpt, at - 1))
        at--;
    return at;
}

static int line_end(const Excerpt *excerpt, int at)
{
    while (at < excerpt->length && excerpt->units[at] != '\n' && excerpt->units[at] != '\r')
        at++;
    return at;
}

static int next_line(const Excerpt *excerpt, int at)
{
    while (at < excerpt->length && !ends_line(excerpt, at))
        at++;
    return at + 1;
}

static int line_number(const Excerpt *excerpt, int at)
{
    int number = excerpt->first_line;
    for (int i = 0; i < at; i++)
        number += ends_line(excerpt, i);
    return number;
}

static bool is_blank(uint16_t unit)
{
    return unit == ' ' || unit == '\t' || unit == '\r' || unit == '\n';
}

/* Appends the character at *at, which begins at this column, and returns its width. */
static int add_character(Text *out, const Excerpt *excerpt, int *at, size_t column)
{
    ucs4_t code_point;
    *at += u16_mbtouc(&code_point, excerpt->units + *at, excerpt->length - *at);
    if (code_point == BYTE_ORDER_MARK)
        return 0;
    if (code_point == '\t') {
        int width = TAB_WIDTH - (int)(column % TAB_WIDTH);
        text_add_repeated(out, ' ', width);
        return width;
    }
    int width = uc_width(code_point, "UTF-8");
    /* A control character in a source must not reach the terminal. */
    bool is_control = width < 0 || code_point == 0;
    text_add_code_point(out, is_control ? '?' : code_point);
    return is_control ? 1 : width;
}

static void add_gutter(Text *out, const Excerpt *excerpt, int number)
{
    char gutter[32];
    int width = excerpt->number_width;
    if (number > 0 && excerpt->first_line > 0)
        snprintf(gutter, sizeof gutter, "%*d | ", width, number);
    else
        snprintf(gutter, sizeof gutter, "%*s | ", width, "");
    text_add_style(out, STYLE_FAINT, excerpt->has_colour);
    text_add_c(out, gutter);
    text_add_style(out, STYLE_PLAIN, excerpt->has_colour);
}

static void add_carets(Text *out, const Excerpt *excerpt, Text *carets)
{
    while (carets->length > 0 && carets->units[carets->length - 1] == ' ')
        carets->length--;
    if (carets->length == 0)
        return;
    add_gutter(out, excerpt, 0);
    text_add_style(out, STYLE_MARK, excerpt->has_colour);
    text_add_units(out, carets->units, carets->length);
    text_add_style(out, STYLE_PLAIN, excerpt->has_colour);
    text_add_unit(out, '\n');
}

static void add_line(Text *out, const Excerpt *excerpt, int at, int number)
{
    Text carets = {0};
    int end = line_end(excerpt, at);
    int mark_start = at;
    while (mark_start < end && is_blank(excerpt->units[mark_start]))
        mark_start++;
    if (excerpt->start >= at)
        mark_start = excerpt->start;
    int mark_end = excerpt->end > excerpt->start ? excerpt->end : excerpt->start + 1;

    add_gutter(out, excerpt, number);
    if (end - at > LONGEST_LINE && mark_start <= end && mark_start - at > UNITS_BEFORE_MARK) {
        at = mark_start - UNITS_BEFORE_MARK;
        text_add_c(out, "...");
        text_add_c(&carets, "   ");
    }
    for (int stop = clamp(at + LONGEST_LINE, at, end); at < stop;) {
        uint16_t under = at >= mark_start && at < mark_end ? '^' : ' ';
        text_add_repeated(&carets, under, add_character(out, excerpt, &at, carets.length));
    }
    if (excerpt->start == end)
        text_add_unit(&carets, '^');
    text_add_c(out, at < end ? "...\n" : "\n");
    add_carets(out, excerpt, &carets);
}

void excerpt_add(Text *out, Value place, bool has_colour)
{
    Excerpt excerpt = excerpt_of(place);
    if (excerpt.length == 0)
        return;
    excerpt.has_colour = has_colour;
    int at = line_start(&excerpt, excerpt.start);
    int last_number = line_number(&excerpt, at) + MARKED_LINES - 1;
    int digits = snprintf(NULL, 0, "%d", last_number);
    excerpt.number_width = digits > LEAST_NUMBER_WIDTH ? digits : LEAST_NUMBER_WIDTH;
    /* An indented line is inside a form that began further up. */
    for (int i = 0; i < LINES_BEFORE && at > 0 && at < excerpt.length; i++)
        if (is_blank(excerpt.units[at]))
            at = line_start(&excerpt, at - 1);
    for (int number = line_number(&excerpt, at); at <= excerpt.start || at < excerpt.end;
         number++) {
        if (number > last_number) {
            add_gutter(out, &excerpt, 0);
            text_add_c(out, "...\n");
            break;
        }
        add_line(out, &excerpt, at, number);
        at = next_line(&excerpt, at);
    }
}

void excerpt_add_fragment(Text *out, Value place)
{
    Excerpt excerpt = excerpt_of(place);
    int at = excerpt.start;
    int stop = clamp(line_end(&excerpt, at), at, clamp(at + LONGEST_FRAGMENT, at, excerpt.end));
    while (at < stop)
        add_character(out, &excerpt, &at, TAB_WIDTH - 1);
    if (at < excerpt.end)
        text_add_c(out, " ...");
}

bool descriptor_takes_colour(int descriptor)
{
    const char *no_colour = getenv("NO_COLOR");
    const char *term = getenv("TERM");
    return isatty(descriptor) && (no_colour == NULL || no_colour[0] == '\0') && term != NULL &&
           strcmp(term, "dumb") != 0;
}

DEBUG_INTERNAL(place_excerpt, "place-excerpt", 2, 2, "([place colour?])",
               "The lines of source around a place, with its expression marked.")
{
    Text out = {0};
    excerpt_add(&out, args[0], is_truthy(args[1]));
    return text_to_string(&out);
}

DEBUG_INTERNAL(place_fragment, "place-fragment", 1, 1, "([place])",
               "The start of the text of a place's expression.")
{
    Text out = {0};
    excerpt_add_fragment(&out, args[0]);
    return text_to_string(&out);
}
