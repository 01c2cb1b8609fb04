/* java.util.regex: Pattern, Matcher and the members of PatternSyntaxException. */
#include "vm/collections/collection.h"
#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/numbers/number.h"
#include "vm/object/builtin.h"
#include "vm/object/member.h"
#include "vm/regex/matcher.h"
#include "vm/text/symbol.h"

#define FLAG_FIELD(name, bit, letter) \
    STATIC_FIELD(Pattern, name)       \
    {                                 \
        return fixnum(bit);           \
    }
EACH_REGEX_FLAG(FLAG_FIELD)

STATIC_METHOD(Pattern, compile, 1, 2)
{
    return pattern_compile(args[0], argc == 2 ? as_int(args[1]) : 0);
}

STATIC_METHOD(Pattern, matches, 2, 2)
{
    return boolean(matcher_matches(matcher_new(pattern_compile(args[0], 0), args[1])));
}

STATIC_METHOD(Pattern, quote, 1, 1)
{
    return regex_quote(args[0]);
}

METHOD(Pattern, pattern, 0, 0)
{
    return AS(Pattern, args[0])->regex->source;
}

METHOD(Pattern, flags, 0, 0)
{
    return fixnum(AS(Pattern, args[0])->regex->translation.flags);
}

METHOD(Pattern, namedGroups, 0, 0)
{
    return AS(Pattern, args[0])->regex->translation.group_names;
}

METHOD(Pattern, matcher, 1, 1)
{
    return (Value)matcher_new(args[0], args[1]);
}

METHOD(Pattern, split, 1, 2)
{
    return string_array_new(pattern_split(args[0], args[1], argc == 3 ? as_int(args[2]) : 0));
}

STATIC_METHOD(Matcher, quoteReplacement, 1, 1)
{
    return quote_replacement(args[0]);
}

METHOD(Matcher, pattern, 0, 0)
{
    return (Value)AS(Matcher, args[0])->pattern;
}

METHOD(Matcher, namedGroups, 0, 0)
{
    return AS(Matcher, args[0])->pattern->regex->translation.group_names;
}

METHOD(Matcher, reset, 0, 1)
{
    Matcher *matcher = AS(Matcher, args[0]);
    matcher_reset(matcher, argc == 2 ? args[1] : matcher->input);
    return args[0];
}

METHOD(Matcher, find, 0, 1)
{
    Matcher *matcher = AS(Matcher, args[0]);
    if (argc == 2) {
        int32_t from = as_int(args[1]);
        matcher_reset(matcher, matcher->input);
        if (from < 0 || from > matcher->input_length)
            THROW(IndexOutOfBoundsException, "Illegal start index");
        matcher->search_from = from;
    }
    return boolean(matcher_find(matcher));
}

METHOD(Matcher, matches, 0, 0)
{
    return boolean(matcher_matches(AS(Matcher, args[0])));
}

METHOD(Matcher, hitEnd, 0, 0)
{
    return boolean(matcher_hit_end(AS(Matcher, args[0])));
}

METHOD(Matcher, lookingAt, 0, 0)
{
    return boolean(matcher_looking_at(AS(Matcher, args[0])));
}

METHOD(Matcher, hasMatch, 0, 0)
{
    return boolean(AS(Matcher, args[0])->has_match);
}

METHOD(Matcher, groupCount, 0, 0)
{
    return fixnum(matcher_group_count(AS(Matcher, args[0])));
}

/* The group that the optional argument after the receiver means. */
static int group_argument(const Value *args, int argc)
{
    return matcher_group_number(AS(Matcher, args[0]), argc == 2 ? args[1] : fixnum(0));
}

METHOD(Matcher, group, 0, 1)
{
    return matcher_group(AS(Matcher, args[0]), group_argument(args, argc));
}

METHOD(Matcher, start, 0, 1)
{
    return fixnum(AS(Matcher, args[0])->bounds[2 * (size_t)group_argument(args, argc)]);
}

METHOD(Matcher, end, 0, 1)
{
    return fixnum(AS(Matcher, args[0])->bounds[2 * (size_t)group_argument(args, argc) + 1]);
}

METHOD(Matcher, toMatchResult, 0, 0)
{
    const Matcher *matcher = AS(Matcher, args[0]);
    size_t bound_count = 2 * ((size_t)matcher_group_count(matcher) + 1);
    size_t size = sizeof(Matcher) + bound_count * sizeof(int32_t);
    return (Value)memcpy(heap_alloc(size), matcher, size);
}

METHOD(Matcher, region, 2, 2)
{
    Matcher *matcher = AS(Matcher, args[0]);
    int32_t start = as_int(args[1]), end = as_int(args[2]);
    matcher_reset(matcher, matcher->input);
    if (start < 0 || start > matcher->input_length)
        THROW(IndexOutOfBoundsException, "start");
    if (end < 0 || end > matcher->input_length)
        THROW(IndexOutOfBoundsException, "end");
    if (start > end)
        THROW(IndexOutOfBoundsException, "start > end");
    matcher->region_start = matcher->search_from = start;
    matcher->region_end = end;
    return args[0];
}

METHOD(Matcher, regionStart, 0, 0)
{
    return fixnum(AS(Matcher, args[0])->region_start);
}

METHOD(Matcher, regionEnd, 0, 0)
{
    return fixnum(AS(Matcher, args[0])->region_end);
}

METHOD(Matcher, appendReplacement, 2, 2)
{
    Matcher *matcher = AS(Matcher, args[0]);
    SCRATCH_TEXT(text);
    matcher_append_gap(matcher, &text);
    expand_replacement(matcher, args[2], &text);
    CALL_METHOD("append", args[1], text_to_string(&text));
    return args[0];
}

METHOD(Matcher, appendTail, 1, 1)
{
    SCRATCH_TEXT(text);
    matcher_append_tail(AS(Matcher, args[0]), &text);
    return CALL_METHOD("append", args[1], text_to_string(&text));
}

/* replacement is a template, or a function from the match to one. */
static void expand_any_replacement(Matcher *matcher, Value replacement, Text *out)
{
    if (has_trait(replacement, TRAIT_IFN))
        replacement = call1(replacement, (Value)matcher);
    else if (replacement != NIL && !is_string(replacement))
        replacement = CALL_METHOD("apply", replacement, (Value)matcher);
    expand_replacement(matcher, replacement, out);
}

static Value replace_from_start(Matcher *matcher, Value replacement, int32_t limit)
{
    matcher_reset(matcher, matcher->input);
    return matcher_replace(matcher, expand_any_replacement, replacement, limit);
}

METHOD(Matcher, replaceAll, 1, 1)
{
    return replace_from_start(AS(Matcher, args[0]), args[1], INT32_MAX);
}

METHOD(Matcher, replaceFirst, 1, 1)
{
    return replace_from_start(AS(Matcher, args[0]), args[1], 1);
}

METHOD(PatternSyntaxException, getDescription, 0, 0)
{
    return coll_get(AS(Exception, args[0])->data, KEYWORD("description"), NIL);
}

METHOD(PatternSyntaxException, getPattern, 0, 0)
{
    return coll_get(AS(Exception, args[0])->data, KEYWORD("pattern"), NIL);
}

METHOD(PatternSyntaxException, getIndex, 0, 0)
{
    return coll_get(AS(Exception, args[0])->data, KEYWORD("index"), fixnum(-1));
}
