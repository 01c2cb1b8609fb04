/* Patterns and matchers: finding matches in a text, and splitting or replacing at them. */
#include "vm/regex/matcher.h"

#include "vm/collections/array.h"
#include "vm/collections/collection.h"
#include "vm/collections/vector.h"
#include "vm/exec/error.h"
#include "vm/numbers/number.h"
#include "vm/text/text.h"

/* How much of a CharSequence lookingAt copies at first. */
#define FIRST_WINDOW 24
#define LONG_TEXT 1024

Value pattern_compile(Value source, int java_flags)
{
    Pattern *pattern = NEW_OBJECT(Pattern, CLS(Pattern));
    pattern->regex = regex_for(source, java_flags);
    return (Value)pattern;
}

int matcher_group_count(const Matcher *matcher)
{
    return matcher->pattern->regex->translation.group_count;
}

Matcher *matcher_new(Value pattern, Value input)
{
    const Pattern *checked = expect(pattern, CLS(Pattern));
    size_t bound_count = 2 * ((size_t)checked->regex->translation.group_count + 1);
    Matcher *matcher = object_alloc(CLS(Matcher), sizeof(Matcher) + bound_count * sizeof(int32_t));
    matcher->pattern = AS(Pattern, pattern);
    matcher_reset(matcher, input);
    return matcher;
}

void matcher_reset(Matcher *matcher, Value input)
{
    int32_t length = char_sequence_length(input);
    check_string_range(0, length, length);
    matcher->has_match = false;
    matcher->input = input;
    matcher->text = is_string(input) ? input : string_new(NULL, 0);
    matcher->subject = NIL;
    matcher->input_length = matcher->region_end = length;
    matcher->region_start = matcher->search_from = matcher->appended = 0;
}

/* The input, of which at least the first `length` units are there. */
static Units input_up_to(Matcher *matcher, int32_t length)
{
    Units known = string_units(matcher->text);
    if (likely(known.length >= length))
        return known;
    SCRATCH_TEXT(text);
    text_add_units(&text, known.at, (size_t)known.length);
    text_add_char_sequence(&text, matcher->input, known.length, length);
    Value longer = text_to_string(&text);
    matcher->text = longer;
    return string_units(longer);
}

Units matcher_input(Matcher *matcher)
{
    return input_up_to(matcher, matcher->input_length);
}

static bool is_lone_surrogate(Units text, int32_t i)
{
    if (is_high_surrogate(text.at[i]))
        return i + 1 == text.length || !is_low_surrogate(text.at[i + 1]);
    return is_low_surrogate(text.at[i]) && (i == 0 || !is_high_surrogate(text.at[i - 1]));
}

/* The text itself unless it has a lone surrogate. See REGEX_STAND_INS. */
static Value with_stand_ins(Value text)
{
    /* A parser may try its patterns on one long text again and again. */
    static Value last_long_text;
    Units units = string_units(text);
    bool is_long = units.length > LONG_TEXT;
    if (is_long && text == __atomic_load_n(&last_long_text, __ATOMIC_RELAXED))
        return text;
    uint16_t all_bits = 0;
    for (int32_t i = 0; i < units.length; i++)
        all_bits |= units.at[i];
    bool has_lone = false, has_private = false;
    for (int32_t i = 0; all_bits >= FIRST_SURROGATE && i < units.length; i++) {
        has_lone |= is_lone_surrogate(units, i);
        has_private |= units.at[i] >= FIRST_STAND_IN && units.at[i] <= LAST_STAND_IN;
    }
    if (!has_lone) {
        if (is_long)
            __atomic_store_n(&last_long_text, text, __ATOMIC_RELAXED);
        return text;
    }
    if (has_private)
        THROW(UnsupportedOperationException, "Cannot match a regex in a text that has both a lone "
                                             "surrogate and a character from U+F000 to U+F7FF");
    Text copy = {0};
    for (int32_t i = 0; i < units.length; i++)
        text_add_unit(&copy, units.at[i] +
                                 is_lone_surrogate(units, i) * (FIRST_STAND_IN - FIRST_SURROGATE));
    return text_to_string(&copy);
}

/* Runs the pattern on the region up to end, from an index into the whole input. */
static MatchOutcome run(Matcher *matcher, MatchMode mode, int32_t from, int32_t end,
                        int32_t *bounds)
{
    input_up_to(matcher, end);
    Value text = matcher->text, subject = matcher->subject;
    if (subject == NIL || AS(String, subject)->length != AS(String, text)->length)
        matcher->subject = subject = with_stand_ins(text);
    int32_t start = matcher->region_start;
    check_string_range(start, end, AS(String, subject)->length);
    Regex *regex = matcher->pattern->regex;
    return regex_run(subject == text ? regex : regex_with_stand_ins(regex), mode,
                     (Units){string_units(subject).at + start, end - start}, from - start, bounds);
}

static MatchOutcome match_range(Matcher *matcher, MatchMode mode, int32_t from, int32_t end)
{
    int32_t start = matcher->region_start, *bounds = matcher->bounds;
    matcher->has_match = false;
    matcher->was_search = mode == MATCH_ANYWHERE;
    if (from < start || from > end)
        return MATCH_FAILED;
    MatchOutcome outcome = run(matcher, mode, from, end, bounds);
    if (outcome != MATCH_FOUND)
        return outcome;
    for (int i = 0; start > 0 && i < 2 * (matcher_group_count(matcher) + 1); i++)
        if (bounds[i] >= 0)
            bounds[i] += start;
    matcher->has_match = true;
    matcher->search_from = bounds[1] + (bounds[0] == bounds[1]);
    return outcome;
}

bool matcher_find(Matcher *matcher)
{
    return match_range(matcher, MATCH_ANYWHERE, matcher->search_from, matcher->region_end) ==
           MATCH_FOUND;
}

bool matcher_matches(Matcher *matcher)
{
    return match_range(matcher, MATCH_WHOLE, matcher->region_start, matcher->region_end) ==
           MATCH_FOUND;
}

/* Parsers call this for each token on a view of the rest of their input, so it copies only as much
 * of a CharSequence as the match looks at. */
bool matcher_looking_at(Matcher *matcher)
{
    int32_t start = matcher->region_start, end = matcher->region_end;
    for (int64_t size = FIRST_WINDOW; start + size < end && AS(String, matcher->text)->length < end;
         size *= 4) {
        int32_t window_end = (int32_t)(start + size);
        if (is_high_surrogate(input_up_to(matcher, window_end).at[window_end - 1]))
            window_end--;
        MatchOutcome outcome = match_range(matcher, MATCH_PREFIX_OF_PART, start, window_end);
        if (outcome != MATCH_NEEDS_MORE)
            return outcome == MATCH_FOUND;
    }
    return match_range(matcher, MATCH_PREFIX, start, end) == MATCH_FOUND;
}

bool matcher_hit_end(Matcher *matcher)
{
    if (matcher->was_search && !matcher->has_match)
        return true;
    int32_t start = matcher->region_start, end = matcher->region_end;
    int32_t from = matcher->has_match ? matcher->bounds[0] : start;
    if (from < start || from > end)
        return false;
    return from == end || run(matcher, MATCH_PREFIX_OF_PART, from, end, NULL) == MATCH_NEEDS_MORE;
}

static void check_match(const Matcher *matcher)
{
    if (!matcher->has_match)
        THROW(IllegalStateException, "No match found");
}

static Value find_named_group(const Matcher *matcher, Value name)
{
    return coll_get(matcher->pattern->regex->translation.group_names, name, NIL);
}

int matcher_group_number(const Matcher *matcher, Value group)
{
    check_match(matcher);
    Value number = is_string(group) ? find_named_group(matcher, group) : group;
    if (is_string(group) && number == NIL)
        THROW(IllegalArgumentException, "No group with name <%S>", group);
    int32_t index = as_int(number);
    if (index < 0 || index > matcher_group_count(matcher))
        THROW(IndexOutOfBoundsException, "No group %d", index);
    return index;
}

Value matcher_group(const Matcher *matcher, int group)
{
    /* Each is read once, since another thread may be changing it. */
    int32_t start = matcher->bounds[2 * (size_t)group],
            end = matcher->bounds[2 * (size_t)group + 1];
    Value text = matcher->text;
    if (start < 0)
        return NIL;
    check_string_range(start, end, AS(String, text)->length);
    return string_slice(text, (size_t)start, (size_t)end);
}

Value matcher_groups(const Matcher *matcher)
{
    check_match(matcher);
    int count = matcher_group_count(matcher) + 1;
    if (count == 1)
        return matcher_group(matcher, 0);
    Value *groups = registers_reserve((size_t)count);
    for (int i = 0; i < count; i++)
        groups[i] = matcher_group(matcher, i);
    Value vector = vector_new(groups, (size_t)count);
    registers_release(groups);
    return vector;
}

void matcher_append_gap(Matcher *matcher, Text *out)
{
    check_match(matcher);
    text_add_char_sequence(out, matcher->text, matcher->appended, matcher->bounds[0]);
    matcher->appended = matcher->bounds[1];
}

void matcher_append_tail(Matcher *matcher, Text *out)
{
    int32_t length = matcher_input(matcher).length;
    text_add_char_sequence(out, matcher->text, matcher->appended, length);
}

static int digit_at(Units units, int32_t index)
{
    bool is_digit = index < units.length && is_ascii_digit(units.at[index]);
    return is_digit ? units.at[index] - '0' : -1;
}

/* Reads the {name} at *at. */
static Value read_group_name(const Matcher *matcher, Units template, int32_t *at)
{
    int32_t end = units_index_of(template, (Units){u"}", 1}, *at);
    if (end == NOT_FOUND)
        THROW(IllegalArgumentException, "named capturing group is missing trailing '}'");
    Value name = string_new(template.at + *at + 1, (size_t)(end - *at - 1));
    if (find_named_group(matcher, name) == NIL)
        THROW(IllegalArgumentException, "No group with name {%S}", name);
    *at = end + 1;
    return name;
}

/* Reads what follows a dollar sign. A number takes as many digits as still name a group. */
static Value read_group_reference(const Matcher *matcher, Units template, int32_t *at)
{
    if (*at == template.length)
        THROW(IllegalArgumentException, "Illegal group reference: group index is missing");
    if (template.at[*at] == '{')
        return read_group_name(matcher, template, at);
    int group = digit_at(template, (*at)++);
    if (group < 0)
        THROW(IllegalArgumentException, "Illegal group reference");
    while (digit_at(template, *at) >= 0 &&
           group * 10 + digit_at(template, *at) <= matcher_group_count(matcher))
        group = group * 10 + digit_at(template, (*at)++);
    return fixnum(group);
}

void expand_replacement(Matcher *matcher, Value template, Text *out)
{
    Units units = string_units(template);
    for (int32_t at = 0; at < units.length;) {
        uint16_t unit = units.at[at++];
        if (unit == '$') {
            Value group = read_group_reference(matcher, units, &at);
            text_add_str(out, matcher_group(matcher, matcher_group_number(matcher, group)));
            continue;
        }
        if (unit == '\\' && at == units.length)
            THROW(IllegalArgumentException, "character to be escaped is missing");
        text_add_unit(out, unit == '\\' ? units.at[at++] : unit);
    }
}

Value matcher_replace(Matcher *matcher, Replacer replacer, Value replacement, int32_t limit)
{
    SCRATCH_TEXT(out);
    int32_t replaced = 0;
    for (; replaced < limit && matcher_find(matcher); replaced++) {
        matcher_append_gap(matcher, &out);
        replacer(matcher, replacement, &out);
    }
    if (replaced == 0)
        return char_sequence_to_string(matcher->input);
    matcher_append_tail(matcher, &out);
    return text_to_string(&out);
}

Value quote_replacement(Value text)
{
    Units units = string_units(text);
    SCRATCH_TEXT(out);
    for (int32_t i = 0; i < units.length; i++) {
        if (units.at[i] == '\\' || units.at[i] == '$')
            text_add_unit(&out, '\\');
        text_add_unit(&out, units.at[i]);
    }
    return text_to_string(&out);
}

ValueList pattern_split(Value pattern, Value input, int32_t limit)
{
    Value text = char_sequence_to_string(input);
    Matcher *matcher = matcher_new(pattern, text);
    ValueList parts = {0};
    int32_t start = 0;
    while ((limit <= 0 || parts.count < limit - 1) && matcher_find(matcher)) {
        /* An empty match at the very start makes no empty part. */
        if (matcher->bounds[1] == 0)
            continue;
        LIST_PUSH(parts, string_slice(text, (size_t)start, (size_t)matcher->bounds[0]));
        start = matcher->bounds[1];
    }
    LIST_PUSH(parts, string_slice(text, (size_t)start, (size_t)matcher->input_length));
    if (limit == 0 && start > 0)
        while (parts.count > 0 && AS(String, parts.items[parts.count - 1])->length == 0)
            parts.count--;
    return parts;
}

Value string_array_new(ValueList strings)
{
    Value array = array_new_of(CLS(String), strings.count);
    for (int i = 0; i < strings.count; i++)
        ARRAY_DATA(Value, array)[i] = strings.items[i];
    return array;
}

static void pattern_to_string(Value self, Text *out)
{
    text_add_string(out, AS(Pattern, self)->regex->source);
}

CLASS(Pattern, "java.util.regex.Pattern", "java.io.Serializable", .to_string = pattern_to_string);

static void matcher_to_string(Value self, Text *out)
{
    const Matcher *matcher = AS(Matcher, self);
    text_format(out, "java.util.regex.Matcher[pattern=%S region=%d,%d lastmatch=%S]",
                (Value)matcher->pattern, matcher->region_start, matcher->region_end,
                matcher->has_match ? matcher_group(matcher, 0) : NIL);
}

static Value matcher_nth(Value self, int64_t index, Value missing)
{
    const Matcher *matcher = AS(Matcher, self);
    int count = matcher_group_count(matcher);
    if (missing != NONE && (index < 0 || index > count || count == 0))
        return missing;
    return matcher_group(matcher, matcher_group_number(matcher, long_new(index)));
}

INTERFACE(MatchResult, "java.util.regex.MatchResult", "");
CLASS(Matcher, "java.util.regex.Matcher", "java.util.regex.MatchResult", .nth = matcher_nth,
      .to_string = matcher_to_string);
