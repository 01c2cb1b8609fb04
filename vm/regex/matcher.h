/* Patterns and matchers: finding matches in a text, and splitting or replacing at them. */
#ifndef FRAMELET_VM_REGEX_MATCHER_H
#define FRAMELET_VM_REGEX_MATCHER_H

#include "vm/regex/regex.h"
#include "vm/regex/regex_engine.h"

typedef struct Pattern {
    Object header;
    Regex *regex;
} Pattern;

typedef struct Matcher {
    Object header;
    Pattern *pattern;
    Value input; /* any CharSequence */
    /* A string of the input, or of as much of its start as matching has needed. */
    Value text;
    Value subject; /* what is matched in place of that, or nil until it is needed */
    int32_t input_length;
    int32_t region_start, region_end;
    int32_t search_from; /* where the next find starts */
    int32_t appended;    /* how much of the input appendReplacement has passed on */
    bool has_match;
    bool was_search;  /* the last attempt was a find */
    int32_t bounds[]; /* each group's start and end */
} Matcher;

Matcher *matcher_new(Value pattern, Value input);
void matcher_reset(Matcher *matcher, Value input);
/* The whole input. */
Units matcher_input(Matcher *matcher);
int matcher_group_count(const Matcher *matcher);

bool matcher_find(Matcher *matcher);
bool matcher_matches(Matcher *matcher);
bool matcher_looking_at(Matcher *matcher);
/* Whether more input could have changed the outcome of the last attempt. */
bool matcher_hit_end(Matcher *matcher);

/* The number of the group that a number or name means. Throws unless there is a match. */
int matcher_group_number(const Matcher *matcher, Value group);
/* The text of a group of the match, or nil. */
Value matcher_group(const Matcher *matcher, int group);
/* As re-groups gives them. */
Value matcher_groups(const Matcher *matcher);

/* Appends the input from where the last such call stopped up to the match, and skips the match. */
void matcher_append_gap(Matcher *matcher, Text *out);
void matcher_append_tail(Matcher *matcher, Text *out);

/* Appends what takes the place of the match. */
typedef void (*Replacer)(Matcher *matcher, Value replacement, Text *out);
/* The Replacer for text in which $1 and ${name} stand for groups. */
void expand_replacement(Matcher *matcher, Value template, Text *out);
/* Replaces the first `limit` matches. */
Value matcher_replace(Matcher *matcher, Replacer replacer, Value replacement, int32_t limit);
Value quote_replacement(Value text);

/* Pattern.split, with its meanings of limit. */
ValueList pattern_split(Value pattern, Value input, int32_t limit);
Value string_array_new(ValueList strings);

#endif
