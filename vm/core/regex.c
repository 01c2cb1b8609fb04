/* The functions of clojure.core on regular expressions. */
#include "vm/exec/error.h"
#include "vm/object/builtin.h"
#include "vm/regex/matcher.h"
#include "vm/seqs/seq.h"

BUILTIN(
    core_re_pattern, "re-pattern", 1, 1, "([s])",
    "Compiles a string, in Java's regex syntax, to a pattern. A pattern is given back as it is.")
{
    return has_class(args[0], CLS(Pattern)) ? args[0] : pattern_compile(args[0], 0);
}

BUILTIN(core_re_matcher, "re-matcher", 2, 2, "([re s])",
        "Makes a matcher, which steps through the matches of the pattern re in s: see re-find.")
{
    return (Value)matcher_new(args[0], args[1]);
}

BUILTIN(core_re_groups, "re-groups", 1, 1, "([m])",
        "Gives the matcher's latest match: its text or, if the pattern has groups, a vector of its "
        "text and that of each group.")
{
    return matcher_groups(expect(args[0], CLS(Matcher)));
}

BUILTIN(core_re_find, "re-find", 1, 2, "([m] [re s])",
        "Gives the first match of re in s, or the next match of a matcher, as re-groups shows it; "
        "nil if there is none.")
{
    Matcher *matcher = argc == 1 ? expect(args[0], CLS(Matcher)) : matcher_new(args[0], args[1]);
    return matcher_find(matcher) ? matcher_groups(matcher) : NIL;
}

BUILTIN(core_re_matches, "re-matches", 2, 2, "([re s])",
        "If re matches the whole of s, gives the match as re-groups shows it; else nil.")
{
    Matcher *matcher = matcher_new(args[0], args[1]);
    return matcher_matches(matcher) ? matcher_groups(matcher) : NIL;
}

static Value remaining_matches(Matcher *matcher);

/* Captures: the pattern, the text, and the index to search from. */
NATIVE(re_seq_step, "clojure.core/re-seq:step", 0, 0)
{
    const Value *captures = native_captures(args);
    Matcher *matcher = matcher_new(captures[0], captures[1]);
    matcher->search_from = (int32_t)fixnum_value(captures[2]);
    return remaining_matches(matcher);
}

static Value remaining_matches(Matcher *matcher)
{
    if (!matcher_find(matcher))
        return NIL;
    Value captures[] = {(Value)matcher->pattern, matcher->text, fixnum(matcher->search_from)};
    Value step = native_closure_new(&re_seq_step, COUNT_OF(captures), captures);
    return seq_cons(matcher_groups(matcher), lazy_seq_new(step));
}

BUILTIN(core_re_seq, "re-seq", 2, 2, "([re s])",
        "Gives a lazy seq of the matches of re in s, each as re-groups shows it; nil if none.")
{
    return remaining_matches(matcher_new(args[0], args[1]));
}
