/* Running a translated regex on PCRE2. */
#ifndef FRAMELET_VM_REGEX_REGEX_ENGINE_H
#define FRAMELET_VM_REGEX_REGEX_ENGINE_H

#include "vm/regex/regex_syntax.h"

typedef enum MatchMode {
    MATCH_ANYWHERE,
    MATCH_PREFIX,
    MATCH_PREFIX_OF_PART, /* the subject is only the start of the text */
    MATCH_WHOLE,
    MATCH_MODE_COUNT,
} MatchMode;

typedef enum MatchOutcome { MATCH_FAILED, MATCH_FOUND, MATCH_NEEDS_MORE } MatchOutcome;

/* A regex with its flags. Equal patterns may share one, and any thread may run it. */
typedef struct Regex {
    Value source;
    int given_flags;
    Translation translation;
    /* PCRE2's code for each mode, then for each lookbehind; each is made when first needed. */
    struct RegexCode **codes;
    struct Regex *with_stand_ins, *remembering; /* made when first needed */
} Regex;

/* Throws PatternSyntaxException. */
Regex *regex_for(Value source, int flags);
/* The same for a text in which stand-ins have taken the places of lone surrogates. */
Regex *regex_with_stand_ins(Regex *regex);
/* On a match, fills bounds with each group's start and end; both are -1 if it took no part. */
MatchOutcome regex_run(Regex *regex, MatchMode mode, Units subject, int32_t from, int32_t *bounds);

#endif
