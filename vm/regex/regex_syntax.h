/* Translation of Java's regex syntax to PCRE2's.
 *
 * The whole pattern is parsed, and written out again in a small part of PCRE2's syntax that no
 * option affects. So Java's flags, errors and meanings are all decided here. */
#ifndef FRAMELET_VM_REGEX_REGEX_SYNTAX_H
#define FRAMELET_VM_REGEX_REGEX_SYNTAX_H

#include "vm/memory/heap.h"
#include "vm/text/strings.h"

/* The flags of java.util.regex.Pattern: name, bit, and letter in (?...). */
#define EACH_REGEX_FLAG(X)      \
    X(UNIX_LINES, 1, 'd')       \
    X(CASE_INSENSITIVE, 2, 'i') \
    X(COMMENTS, 4, 'x')         \
    X(MULTILINE, 8, 'm')        \
    X(LITERAL, 16, 0)           \
    X(DOTALL, 32, 's')          \
    X(UNICODE_CASE, 64, 'u')    \
    X(CANON_EQ, 128, 'c')       \
    X(UNICODE_CHARACTER_CLASS, 256, 'U')

typedef enum RegexFlag {
#define DECLARE_FLAG(name, bit, letter) REGEX_##name = (bit),
    EACH_REGEX_FLAG(DECLARE_FLAG)
#undef DECLARE_FLAG
} RegexFlag;

/* Flags of framelet's own, for two other translations of a pattern.
 *
 * PCRE2 matches no lone surrogate, so in a text that has one, each is moved into the private-use
 * area. With REGEX_STAND_INS, the pattern expects them there.
 *
 * With REGEX_REMEMBERS, each turn of a repeated group begins with a callout, which fails where that
 * group has been tried before. That makes nested repetition take polynomial time, as in Java. */
#define REGEX_STAND_INS (1 << 20)
#define REGEX_REMEMBERS (1 << 21)
#define FIRST_SURROGATE 0xd800
#define LAST_SURROGATE 0xdfff
#define FIRST_STAND_IN 0xf000
#define LAST_STAND_IN 0xf7ff
#define FIRST_LOOP_CALLOUT 200

/* PCRE2 cannot look behind for text of varying length. Callout N stands for the Nth such
 * lookbehind, whose body is a pattern of its own; this callout ends that pattern. */
#define LOOKBEHIND_END_CALLOUT 255

typedef struct Lookbehind {
    Value body;
    int64_t max_length; /* in code points */
} Lookbehind;

typedef struct Translation {
    Value pattern;
    int flags; /* those given, as changed by the pattern's top level */
    int group_count;
    int loop_count;    /* those with a callout */
    Value group_names; /* a map from string to number */
    LIST_OF(Lookbehind) lookbehinds;
} Translation;

/* Throws PatternSyntaxException. */
Translation regex_translate(Value source, int flags);
_Noreturn void throw_pattern_syntax(Value description, Value source, int32_t index);
/* Pattern.quote */
Value regex_quote(Value text);

/* The rest is shared by regex_syntax.c and regex_sets.c. */

#define END_OF_PATTERN (-1)

#define MAX_NESTED_GROUPS 1000

typedef struct RegexParser {
    Value source;
    Units text; /* the source, with each \Q...\E turned into escapes */
    int32_t at;
    int flags;
    int highest_reference;
    int depth;        /* of groups and character classes */
    Text subroutines; /* groups that are repeated too often to be written out each time */
    int subroutine_count;
    Translation result;
} RegexParser;

_Noreturn void regex_fail(const RegexParser *parser, int32_t index, const char *format, ...);
/* Counts a level of nesting, which the caller takes off again. */
void regex_descend(RegexParser *parser);
/* The next code point or END_OF_PATTERN. These two skip blanks and comments under (?x). */
int32_t regex_peek(RegexParser *parser);
bool regex_accept(RegexParser *parser, int32_t wanted);
/* Takes the very next code point. */
int32_t regex_take(RegexParser *parser);

/* Each of these appends a single atom that matches one character. */
void regex_add_literal(const RegexParser *parser, Text *out, uint32_t code_point);
/* After the [ of a class. */
void regex_parse_class(RegexParser *parser, Text *out);
/* After a backslash, for an escape that is allowed in a class too. */
void regex_parse_character_escape(RegexParser *parser, Text *out);
/* What goes between brackets to match a word character. */
const char *regex_word_items(int flags);

#endif
