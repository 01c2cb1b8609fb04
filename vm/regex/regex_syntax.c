/* Translation of the structure of a Java regex: alternatives, groups, repeats and anchors. */
#include "vm/regex/regex_syntax.h"

#include <ctype.h>

#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/exec/error.h"
#include "vm/text/symbol.h"

#define UNBOUNDED INT32_MAX
#define PCRE_MAX_REPEAT 65535
/* PCRE2 copies a group for each repetition, and a whole pattern may have 65,535 units of code. */
#define MOST_COPIED_UNITS 4000

/* How many code points a part of the pattern can match. */
typedef struct Extent {
    int64_t min, max;
    bool has_fixed_branches; /* each alternative has one length, as PCRE2's lookbehind needs */
} Extent;

static const Extent NO_WIDTH = {0, 0, true}, ONE_CHARACTER = {1, 1, true},
                    ANY_WIDTH = {0, UNBOUNDED, false};

static Extent parse_alternatives(RegexParser *parser, Text *out);

void throw_pattern_syntax(Value description, Value source, int32_t index)
{
    Text message = {0};
    text_add_string(&message, description);
    if (index >= 0)
        text_format(&message, " near index %d", index);
    text_format(&message, "\n%S", source);
    if (index >= 0 && index < AS(String, source)->length) {
        text_add_unit(&message, '\n');
        text_add_repeated(&message, ' ', index);
        text_add_unit(&message, '^');
    }
    Value exception = exception_new(CLS(PatternSyntaxException), text_to_string(&message), NIL);
    AS(Exception, exception)->data = MAP_OF(KEYWORD("description"), description, KEYWORD("pattern"),
                                            source, KEYWORD("index"), fixnum(index));
    throw_value(exception);
}

void regex_fail(const RegexParser *parser, int32_t index, const char *format, ...)
{
    Text description = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&description, format, arguments);
    va_end(arguments);
    throw_pattern_syntax(text_to_string(&description), parser->source, index);
}

static int32_t peek_exactly(const RegexParser *parser)
{
    if (parser->at >= parser->text.length)
        return END_OF_PATTERN;
    return (int32_t)code_point_at(parser->text, parser->at);
}

int32_t regex_take(RegexParser *parser)
{
    int32_t next = peek_exactly(parser);
    parser->at += next == END_OF_PATTERN ? 1 : code_point_width((uint32_t)next);
    return next;
}

int32_t regex_peek(RegexParser *parser)
{
    bool is_in_comment = false;
    for (;; regex_take(parser)) {
        int32_t next = peek_exactly(parser);
        if (!(parser->flags & REGEX_COMMENTS) || next == END_OF_PATTERN)
            return next;
        is_in_comment = next == '#' || (is_in_comment && next != '\n' && next != '\r');
        if (!is_in_comment && (next >= 0x80 || !isspace(next)))
            return next;
    }
}

bool regex_accept(RegexParser *parser, int32_t wanted)
{
    if (regex_peek(parser) != wanted)
        return false;
    regex_take(parser);
    return true;
}

static bool is_letter(int32_t code_point)
{
    return (code_point >= 'a' && code_point <= 'z') || (code_point >= 'A' && code_point <= 'Z');
}

static int64_t bounded(int64_t length)
{
    return length < UNBOUNDED ? length : UNBOUNDED;
}

static const char *line_terminators(const RegexParser *parser)
{
    return parser->flags & REGEX_UNIX_LINES ? "\\n" : "\\n\\r\\x{85}\\x{2028}\\x{2029}";
}

static const char *not_inside_crlf(const RegexParser *parser)
{
    return parser->flags & REGEX_UNIX_LINES ? "" : "(?!(?<=\\r)\\n)";
}

static void add_line_start(const RegexParser *parser, Text *out)
{
    if (parser->flags & REGEX_MULTILINE)
        text_format(out, "(?:(?<![^%s])(?!\\z)%s)", line_terminators(parser),
                    not_inside_crlf(parser));
    else
        text_add_c(out, "(?:\\A)");
}

static void add_line_end(const RegexParser *parser, Text *out, bool of_any_line)
{
    const char *terminators = line_terminators(parser);
    if (of_any_line)
        text_format(out, "(?:(?![^%s])%s)", terminators, not_inside_crlf(parser));
    else
        text_format(out, "(?:(?=(?:%s[%s])?\\z)%s)",
                    parser->flags & REGEX_UNIX_LINES ? "" : "\\r\\n|", terminators,
                    not_inside_crlf(parser));
}

static void add_word_boundary(const RegexParser *parser, Text *out, bool is_wanted)
{
    const char *word = regex_word_items(parser->flags);
    if (parser->flags & REGEX_UNICODE_CHARACTER_CLASS)
        text_format(out, "(?%c(?<=[%s])(?![%s])|(?<![%s])(?=[%s]))", is_wanted ? '=' : '!', word,
                    word, word, word);
    else
        text_add_c(out, is_wanted ? "(?:\\b)" : "(?:\\B)");
}

/* name> */
static Value parse_group_name(RegexParser *parser)
{
    Text name = {0};
    if (!is_letter(regex_peek(parser)))
        regex_fail(parser, parser->at, "capturing group name does not start with a Latin letter");
    while (is_letter(regex_peek(parser)) || is_ascii_digit(regex_peek(parser)))
        text_add_unit(&name, (uint16_t)regex_take(parser));
    if (!regex_accept(parser, '>'))
        regex_fail(parser, parser->at, "named capturing group is missing trailing '>'");
    return text_to_string(&name);
}

static Extent add_back_reference(RegexParser *parser, Text *out, int group)
{
    if (group > parser->highest_reference)
        parser->highest_reference = group;
    text_format(out, "(?%s:\\g{%d})", parser->flags & REGEX_CASE_INSENSITIVE ? "i" : "", group);
    return ANY_WIDTH;
}

/* \12 is group 12 only if that many groups have begun; else it is group 1 and a 2. */
static Extent parse_numbered_reference(RegexParser *parser, Text *out, int group)
{
    while (is_ascii_digit(regex_peek(parser)) &&
           group * 10 + (regex_peek(parser) - '0') <= parser->result.group_count)
        group = group * 10 + (regex_take(parser) - '0');
    return add_back_reference(parser, out, group);
}

/* <name> */
static Extent parse_named_reference(RegexParser *parser, Text *out)
{
    if (!regex_accept(parser, '<'))
        regex_fail(parser, parser->at, "\\k is not followed by '<' for named capturing group");
    Value name = parse_group_name(parser);
    Value group = coll_get(parser->result.group_names, name, NIL);
    if (group == NIL)
        regex_fail(parser, parser->at - 1, "named capturing group <%S> does not exist", name);
    return add_back_reference(parser, out, (int)fixnum_value(group));
}

static Extent parse_escape(RegexParser *parser, Text *out)
{
    int32_t start = parser->at, letter = regex_take(parser);
    switch (letter) {
    case '1' ... '9':
        return parse_numbered_reference(parser, out, letter - '0');
    case 'k':
        return parse_named_reference(parser, out);
    case 'A':
    case 'G':
    case 'z':
        text_format(out, "(?:\\%c)", letter);
        return NO_WIDTH;
    case 'Z':
        add_line_end(parser, out, false);
        return NO_WIDTH;
    case 'b':
    case 'B':
        add_word_boundary(parser, out, letter == 'b');
        return NO_WIDTH;
    case 'R':
        text_add_c(out, "(?:\\r\\n|\\v)");
        return (Extent){1, 2, false};
    case 'X':
        text_add_c(out, "\\X");
        return ANY_WIDTH;
    default:
        parser->at = start;
        regex_parse_character_escape(parser, out);
        return ONE_CHARACTER;
    }
}

/* The alternatives and the closing parenthesis. */
static Extent parse_group_body(RegexParser *parser, Text *out, int outer_flags)
{
    Extent extent = parse_alternatives(parser, out);
    if (!regex_accept(parser, ')'))
        regex_fail(parser, parser->text.length, "Unclosed group");
    parser->flags = outer_flags;
    return extent;
}

static Extent parse_plain_group(RegexParser *parser, Text *out, const char *open, int outer_flags)
{
    text_add_c(out, open);
    Extent extent = parse_group_body(parser, out, outer_flags);
    text_add_unit(out, ')');
    return extent;
}

static Extent parse_capturing_group(RegexParser *parser, Text *out, Value name)
{
    Translation *result = &parser->result;
    result->group_count++;
    if (name != NIL) {
        if (coll_contains(result->group_names, name))
            regex_fail(parser, parser->at - 1, "Named capturing group <%S> is already defined",
                       name);
        result->group_names = coll_assoc(result->group_names, name, fixnum(result->group_count));
    }
    return parse_plain_group(parser, out, "(", parser->flags);
}

/* A failure counts for ever only where all that follows is the same each time. That is not so in a
 * counted repeat, nor in a group that is never backed into. This turns the callouts into comments.
 */
static void forget_loops(Text *out, size_t start)
{
    for (size_t i = start; i + strlen("(?C200)") <= out->length; i++) {
        uint16_t *at = &out->units[i];
        if (at[0] == '(' && at[1] == '?' && at[2] == 'C' && at[3] == '2' && at[6] == ')' &&
            is_ascii_digit(at[4]) && is_ascii_digit(at[5]))
            at[2] = '#';
    }
}

static Extent parse_sealed_group(RegexParser *parser, Text *out, const char *open)
{
    size_t start = out->length;
    Extent extent = parse_plain_group(parser, out, open, parser->flags);
    forget_loops(out, start);
    return extent;
}

/* sign is = or ! */
static Extent parse_lookbehind(RegexParser *parser, Text *out, int32_t sign)
{
    Text text = {0};
    Extent extent = parse_group_body(parser, &text, parser->flags);
    forget_loops(&text, 0);
    Value body = text_to_string(&text);
    if (extent.has_fixed_branches) {
        text_format(out, "(?<%c%S)", sign, body);
        return NO_WIDTH;
    }
    int callout = parser->result.lookbehinds.count;
    if (callout == FIRST_LOOP_CALLOUT)
        regex_fail(parser, parser->at - 1, "Too many look-behind groups of varying length");
    LIST_PUSH(parser->result.lookbehinds, (Lookbehind){body, extent.max});
    /* The copy that never runs keeps the numbers of later groups right. */
    text_format(out, "(?:(?%c(?C%d))(?(DEFINE)(?:%S)))", sign, callout, body);
    return NO_WIDTH;
}

static int flag_for_letter(int32_t letter)
{
    if (letter == 'U')
        return REGEX_UNICODE_CHARACTER_CLASS | REGEX_UNICODE_CASE;
#define MATCH_FLAG(name, bit, flag_letter)             \
    if ((flag_letter) != 0 && letter == (flag_letter)) \
        return (bit);
    EACH_REGEX_FLAG(MATCH_FLAG)
#undef MATCH_FLAG
    return 0;
}

/* on-off) or on-off:X) */
static Extent parse_flag_group(RegexParser *parser, Text *out)
{
    int outer_flags = parser->flags;
    while (flag_for_letter(regex_peek(parser)) != 0)
        parser->flags |= flag_for_letter(regex_take(parser));
    if (regex_accept(parser, '-'))
        while (flag_for_letter(regex_peek(parser)) != 0)
            parser->flags &= ~flag_for_letter(regex_take(parser));
    if (regex_accept(parser, ')'))
        return NO_WIDTH;
    if (!regex_accept(parser, ':'))
        regex_fail(parser, parser->at, "Unknown inline modifier");
    return parse_plain_group(parser, out, "(?:", outer_flags);
}

/* What follows an opening parenthesis. */
static Extent parse_group(RegexParser *parser, Text *out)
{
    if (!regex_accept(parser, '?'))
        return parse_capturing_group(parser, out, NIL);
    if (regex_accept(parser, '>'))
        return parse_sealed_group(parser, out, "(?>");
    bool looks_behind = regex_accept(parser, '<');
    int32_t sign = regex_peek(parser);
    if (sign != '=' && sign != '!')
        return looks_behind ? parse_capturing_group(parser, out, parse_group_name(parser))
                            : parse_flag_group(parser, out);
    regex_take(parser);
    if (looks_behind)
        return parse_lookbehind(parser, out, sign);
    parse_sealed_group(parser, out, sign == '=' ? "(?=" : "(?!");
    return NO_WIDTH;
}

static Extent parse_atom(RegexParser *parser, Text *out)
{
    if (regex_peek(parser) == '{') {
        /* Java lets a count repeat nothing. */
        text_add_c(out, "(?:)");
        return NO_WIDTH;
    }
    int32_t next = regex_take(parser);
    switch (next) {
    case '(':
        return parse_group(parser, out);
    case '\\':
        return parse_escape(parser, out);
    case '^':
        add_line_start(parser, out);
        return NO_WIDTH;
    case '$':
        add_line_end(parser, out, parser->flags & REGEX_MULTILINE);
        return NO_WIDTH;
    case '[':
        regex_parse_class(parser, out);
        return ONE_CHARACTER;
    case '.':
        text_format(out, parser->flags & REGEX_DOTALL ? "." : "[^%s]", line_terminators(parser));
        return ONE_CHARACTER;
    case '*':
    case '+':
    case '?':
        regex_fail(parser, parser->at - 1, "Dangling meta character '%c'", next);
    default:
        regex_add_literal(parser, out, (uint32_t)next);
        return ONE_CHARACTER;
    }
}

static int64_t parse_count(RegexParser *parser)
{
    int64_t count = 0;
    while (is_ascii_digit(regex_peek(parser))) {
        count = count * 10 + (regex_take(parser) - '0');
        if (count > INT32_MAX)
            regex_fail(parser, parser->at - 1, "Illegal repetition range");
    }
    return count;
}

/* n} or n,} or n,m} */
static Extent parse_counts(RegexParser *parser)
{
    if (!is_ascii_digit(regex_peek(parser)))
        regex_fail(parser, parser->at, "Illegal repetition");
    Extent times = {.min = parse_count(parser)};
    times.max = times.min;
    if (regex_accept(parser, ','))
        times.max = is_ascii_digit(regex_peek(parser)) ? parse_count(parser) : UNBOUNDED;
    if (!regex_accept(parser, '}'))
        regex_fail(parser, parser->at, "Unclosed counted closure");
    if (times.max < times.min)
        regex_fail(parser, parser->at - 1, "Illegal repetition range");
    if (times.min > PCRE_MAX_REPEAT || (times.max > PCRE_MAX_REPEAT && times.max != UNBOUNDED))
        regex_fail(parser, parser->at - 1, "Repetition counts above %d are not supported",
                   PCRE_MAX_REPEAT);
    return times;
}

static void add_quantifier(Text *out, int64_t min, int64_t max, const char *manner)
{
    text_format(out, max == UNBOUNDED ? "{%ld,}" : "{%ld,%ld}", min, max);
    text_add_c(out, manner);
}

/* A subroutine keeps no captures, so the last turn is the group itself. */
static void repeat_by_calls(RegexParser *parser, Text *out, Value group, Extent times,
                            const char *manner)
{
    int number = parser->subroutine_count++;
    text_format(&parser->subroutines, "(?(DEFINE)(?<r%d>(?n:%S)))", number, group);
    text_format(out, "(?%c(?&r%d)", manner[0] == '+' ? '>' : ':', number);
    add_quantifier(out, times.min > 0 ? times.min - 1 : 0, times.max - (times.max != UNBOUNDED),
                   manner[0] == '?' ? manner : "");
    text_format(out, "%S)", group);
    if (times.min == 0)
        add_quantifier(out, 0, 1, manner);
}

/* Repeats the group that out has from start on. manner is ?, + or nothing. */
static void repeat_group(RegexParser *parser, Text *out, size_t start, Extent times,
                         const char *manner)
{
    int64_t copies = times.max == UNBOUNDED ? times.min : times.max;
    bool is_plain_loop = copies <= 1 && manner[0] != '+';
    if (!is_plain_loop)
        forget_loops(out, start);
    Value group = string_new(out->units + start, out->length - start);
    out->length = start;
    int callout = FIRST_LOOP_CALLOUT + parser->result.loop_count;
    if (copies > 1 && copies * AS(String, group)->length > MOST_COPIED_UNITS &&
        parser->highest_reference == 0) {
        repeat_by_calls(parser, out, group, times, manner);
        return;
    }
    if ((parser->flags & REGEX_REMEMBERS) && is_plain_loop && times.max == UNBOUNDED &&
        callout < LOOKBEHIND_END_CALLOUT) {
        parser->result.loop_count++;
        group = string_format("(?:(?C%d)%S)", callout, group);
    }
    text_add_string(out, group);
    add_quantifier(out, times.min, times.max, manner);
}

/* The quantifier, if any, of the atom that out has from start on, and that has this extent. */
static Extent parse_repeat(RegexParser *parser, Text *out, size_t start, Extent atom)
{
    Extent times;
    if (regex_accept(parser, '*'))
        times = (Extent){.min = 0, .max = UNBOUNDED};
    else if (regex_accept(parser, '+'))
        times = (Extent){.min = 1, .max = UNBOUNDED};
    else if (regex_accept(parser, '?'))
        times = (Extent){.min = 0, .max = 1};
    else if (regex_accept(parser, '{'))
        times = parse_counts(parser);
    else
        return atom;
    const char *manner = regex_accept(parser, '?') ? "?" : regex_accept(parser, '+') ? "+" : "";
    if (out->units[start] == '(')
        repeat_group(parser, out, start, times, manner);
    else
        add_quantifier(out, times.min, times.max, manner);
    return (Extent){bounded(atom.min * times.min), bounded(atom.max * times.max),
                    atom.has_fixed_branches && times.min == times.max};
}

static Extent parse_sequence(RegexParser *parser, Text *out)
{
    Extent total = NO_WIDTH;
    for (int32_t next;
         (next = regex_peek(parser)) != END_OF_PATTERN && next != '|' && next != ')';) {
        size_t length = out->length;
        Extent part = parse_atom(parser, out);
        /* A change of flags adds nothing, and cannot be repeated. */
        if (out->length > length)
            part = parse_repeat(parser, out, length, part);
        total.min = bounded(total.min + part.min);
        total.max = bounded(total.max + part.max);
        total.has_fixed_branches &= part.has_fixed_branches && part.min == part.max;
    }
    return total;
}

void regex_descend(RegexParser *parser)
{
    check_c_stack();
    if (parser->depth++ > MAX_NESTED_GROUPS)
        regex_fail(parser, parser->at - 1, "Groups and classes are nested more than %d deep",
                   MAX_NESTED_GROUPS);
}

static Extent parse_alternatives(RegexParser *parser, Text *out)
{
    regex_descend(parser);
    Extent all = parse_sequence(parser, out);
    while (regex_accept(parser, '|')) {
        text_add_unit(out, '|');
        Extent branch = parse_sequence(parser, out);
        all.min = branch.min < all.min ? branch.min : all.min;
        all.max = branch.max > all.max ? branch.max : all.max;
        all.has_fixed_branches &= branch.has_fixed_branches;
    }
    parser->depth--;
    return all;
}

static void add_quoted_unit(Text *out, uint16_t unit)
{
    if (is_ascii_digit(unit))
        text_add_c(out, "\\x3"); /* so that it cannot lengthen an escape before it */
    else if (unit < 0x80 && !is_letter(unit))
        text_add_unit(out, '\\');
    text_add_unit(out, unit);
}

static Value expand_quotations(Units source)
{
    Text out = {0};
    bool is_quoting = false;
    for (int32_t i = 0; i < source.length; i++) {
        bool is_escape = source.at[i] == '\\' && i + 1 < source.length;
        if (is_escape && source.at[i + 1] == (is_quoting ? 'E' : 'Q')) {
            is_quoting = !is_quoting;
            i++;
        } else if (is_quoting) {
            add_quoted_unit(&out, source.at[i]);
        } else {
            text_add_units(&out, source.at + i, is_escape ? 2 : 1);
            i += is_escape;
        }
    }
    return text_to_string(&out);
}

Value regex_quote(Value text)
{
    Value split = string_replace(text, (Units){u"\\E", 2}, (Units){u"\\E\\\\E\\Q", 7}, INT32_MAX);
    return string_format("\\Q%S\\E", split);
}

Translation regex_translate(Value source, int flags)
{
    if (flags & REGEX_UNICODE_CHARACTER_CLASS)
        flags |= REGEX_UNICODE_CASE;
    Value text =
        expand_quotations(string_units(flags & REGEX_LITERAL ? regex_quote(source) : source));
    RegexParser parser = {.source = source, .text = string_units(text), .flags = flags};
    parser.result.group_names = map_empty();
    Text out = {0};
    parse_alternatives(&parser, &out);
    if (regex_peek(&parser) == ')')
        regex_fail(&parser, parser.at - 1, "Unmatched closing ')'");
    /* In Java a reference to a missing group just fails to match. */
    for (int group = parser.result.group_count; group < parser.highest_reference; group++)
        text_add_c(&out, "(?(DEFINE)())");
    text_add_string(&out, text_to_string(&parser.subroutines));
    /* What follows a group may depend on what it has captured. */
    if (parser.highest_reference > 0)
        forget_loops(&out, 0);
    parser.result.pattern = text_to_string(&out);
    parser.result.flags = parser.flags;
    return parser.result;
}
