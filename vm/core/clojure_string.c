/* The functions of clojure.string. */
#include "vm/collections/vector.h"
#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/memory/clean_stack.h"
#include "vm/numbers/number.h"
#include "vm/object/builtin.h"
#include "vm/regex/matcher.h"
#include "vm/seqs/seq.h"
#include "vm/text/symbol.h"

#define STRING_FUNCTION(...) BUILTIN_IN("clojure.string", __VA_ARGS__)

typedef struct Joining {
    Text *text;
    Units separator;
    bool has_items;
} Joining;

static bool join_item(Value item, void *data)
{
    Joining *joining = data;
    if (joining->has_items)
        text_add_units(joining->text, joining->separator.at, (size_t)joining->separator.length);
    joining->has_items = true;
    text_add_str(joining->text, item);
    return true;
}

CONSUMER_IN("clojure.string", string_join, "join", 1, 2, "([coll] [separator coll])",
            "Joins the items of coll, each as by str, with the separator between them.")
{
    SCRATCH_TEXT(text);
    Joining joining = {&text, argc == 2 ? string_units(to_str(args[0])) : (Units){0}, false};
    seq_drain(&args[argc - 1], join_item, &joining);
    return text_to_string(&text);
}

static Value split_to_vector(Value pattern, Value text, int32_t limit)
{
    ValueList parts = pattern_split(pattern, text, limit);
    return vector_new(parts.items, (size_t)parts.count);
}

STRING_FUNCTION(string_split, "split", 2, 3, "([s re] [s re limit])",
                "Gives a vector of the parts of s between matches of the pattern re. A positive "
                "limit is the most parts to make. Empty parts at the end are dropped, unless there "
                "is a limit other than 0.")
{
    return split_to_vector(args[1], args[0], argc == 3 ? as_int(args[2]) : 0);
}

STRING_FUNCTION(string_split_lines, "split-lines", 1, 1, "([s])",
                "Gives a vector of the lines of s, which end in \\n or \\r\\n. Empty lines at the "
                "end are dropped.")
{
    return split_to_vector(ONCE(pattern_compile(string_from_c("\\r?\\n"), 0)), args[0], 0);
}

static void add_computed_replacement(Matcher *matcher, Value fn, Text *out)
{
    text_add_string(out, call1(fn, matcher_groups(matcher)));
}

/* args are s, match and replacement. */
static Value replace_matches(const Value *args, int32_t limit)
{
    Value text = value_to_string(args[0]), match = args[1], replacement = args[2];
    if (is_char(match)) {
        uint16_t from = char_value(match), to = as_char(replacement);
        return string_replace(text, (Units){&from, 1}, (Units){&to, 1}, limit);
    }
    if (has_trait(match, TRAIT_CHAR_SEQUENCE))
        return string_replace(text, char_sequence_units(match), char_sequence_units(replacement),
                              limit);
    if (!has_class(match, CLS(Pattern)))
        THROW(IllegalArgumentException, "Invalid match arg: %S", match);
    Matcher *matcher = matcher_new(match, text);
    if (has_trait(replacement, TRAIT_CHAR_SEQUENCE))
        return matcher_replace(matcher, expand_replacement, to_str(replacement), limit);
    return matcher_replace(matcher, add_computed_replacement, replacement, limit);
}

STRING_FUNCTION(string_replace_all, "replace", 3, 3, "([s match replacement])",
                "Replaces each occurrence of match in s: a character by a character, or a string "
                "by a string. For a pattern, the replacement is a string in which $1, $2 and so on "
                "stand for groups, or a function from the match, as re-groups shows it, to a "
                "string.")
{
    return replace_matches(args, INT32_MAX);
}

STRING_FUNCTION(string_replace_first, "replace-first", 3, 3, "([s match replacement])",
                "Like replace, for the first occurrence alone.")
{
    if (has_trait(args[1], TRAIT_CHAR_SEQUENCE))
        args[2] = value_to_string(args[2]);
    return replace_matches(args, 1);
}

STRING_FUNCTION(string_re_quote_replacement, "re-quote-replacement", 1, 1, "([replacement])",
                "Escapes a string so that, as the replacement for a pattern, it stands for itself.")
{
    return quote_replacement(value_to_string(args[0]));
}

STRING_FUNCTION(string_upper_case, "upper-case", 1, 1, "([s])", "Gives s in upper case.")
{
    return string_to_upper(value_to_string(args[0]), default_case_language);
}

STRING_FUNCTION(string_lower_case, "lower-case", 1, 1, "([s])", "Gives s in lower case.")
{
    return string_to_lower(value_to_string(args[0]), default_case_language);
}

STRING_FUNCTION(string_capitalize, "capitalize", 1, 1, "([s])",
                "Gives s with its first character in upper case and the others in lower case.")
{
    Value text = value_to_string(args[0]);
    size_t length = (size_t)AS(String, text)->length, split = length > 0 ? 1 : 0;
    const char *language = default_case_language;
    return string_format("%S%S", string_to_upper(string_slice(text, 0, split), language),
                         string_to_lower(string_slice(text, split, length), language));
}

STRING_FUNCTION(string_reverse, "reverse", 1, 1, "([s])",
                "Gives s backwards. Surrogate pairs stay whole.")
{
    Units units = char_sequence_units(args[0]);
    String *reversed = AS(String, string_new(units.at, (size_t)units.length));
    units_reverse(reversed->units, reversed->length);
    return (Value)reversed;
}

STRING_FUNCTION(string_trim_both, "trim", 1, 1, "([s])", "Drops whitespace from both ends of s.")
{
    return string_trim(char_sequence_to_string(args[0]), TRIM_BOTH, is_java_whitespace);
}

STRING_FUNCTION(string_triml, "triml", 1, 1, "([s])", "Drops whitespace from the start of s.")
{
    return string_trim(char_sequence_to_string(args[0]), TRIM_START, is_java_whitespace);
}

STRING_FUNCTION(string_trimr, "trimr", 1, 1, "([s])", "Drops whitespace from the end of s.")
{
    return string_trim(char_sequence_to_string(args[0]), TRIM_END, is_java_whitespace);
}

static bool is_line_ending(uint32_t code_point)
{
    return code_point == '\n' || code_point == '\r';
}

STRING_FUNCTION(string_trim_newline, "trim-newline", 1, 1, "([s])",
                "Drops newlines and returns from the end of s.")
{
    return string_trim(char_sequence_to_string(args[0]), TRIM_END, is_line_ending);
}

STRING_FUNCTION(string_is_blank, "blank?", 1, 1, "([s])",
                "Whether s is nil, empty or nothing but whitespace.")
{
    return boolean(!is_truthy(args[0]) || units_are_blank(char_sequence_units(args[0])));
}

STRING_FUNCTION(string_escape, "escape", 2, 2, "([s cmap])",
                "Gives s with each character c replaced by (str (cmap c)), where (cmap c) is "
                "neither nil nor false.")
{
    Units units = string_units(char_sequence_to_string(args[0]));
    SCRATCH_TEXT(text);
    for (int32_t i = 0; i < units.length; i++) {
        Value original = character(units.at[i]), replacement = call1(args[1], original);
        text_add_str(&text, is_truthy(replacement) ? replacement : original);
    }
    return text_to_string(&text);
}

/* args are s and a string or character. */
static Value find_index(const Value *args, int32_t (*search)(Units, Units, int64_t), int64_t from)
{
    Units text = string_units(value_to_string(args[0]));
    uint16_t unit = char_value(args[1]);
    int32_t index =
        search(text, is_char(args[1]) ? (Units){&unit, 1} : string_units(args[1]), from);
    return index == NOT_FOUND ? NIL : fixnum(index);
}

STRING_FUNCTION(string_index_of, "index-of", 2, 3, "([s value] [s value from-index])",
                "Gives the first index, at or after from-index, at which the string or character "
                "value occurs in s; nil if there is none.")
{
    return find_index(args, units_index_of, argc == 3 ? as_long(args[2]) : 0);
}

STRING_FUNCTION(string_last_index_of, "last-index-of", 2, 3, "([s value] [s value from-index])",
                "Gives the last index, at or before from-index, at which the string or character "
                "value occurs in s; nil if there is none.")
{
    return find_index(args, units_last_index_of, argc == 3 ? as_long(args[2]) : INT32_MAX);
}

STRING_FUNCTION(string_starts_with, "starts-with?", 2, 2, "([s substr])",
                "Whether substr is a prefix of s.")
{
    return boolean(
        units_occur_at(string_units(value_to_string(args[0])), string_units(args[1]), 0));
}

STRING_FUNCTION(string_ends_with, "ends-with?", 2, 2, "([s substr])",
                "Whether substr is a suffix of s.")
{
    Units text = string_units(value_to_string(args[0])), suffix = string_units(args[1]);
    return boolean(units_occur_at(text, suffix, text.length - suffix.length));
}

STRING_FUNCTION(string_includes, "includes?", 2, 2, "([s substr])", "Whether substr occurs in s.")
{
    Units text = string_units(value_to_string(args[0]));
    return boolean(units_index_of(text, char_sequence_units(args[1]), 0) != NOT_FOUND);
}
