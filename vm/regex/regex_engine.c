/* Running a translated regex on PCRE2 and its JIT.
 *
 * PCRE2's memory is outside the collector's: a finalizer frees compiled code, and what a match
 * needs is the thread's own, or is freed before anything can throw. */
#include "vm/regex/regex_engine.h"

#define PCRE2_CODE_UNIT_WIDTH 16
#include <pcre2.h>

#include "vm/exec/error.h"
#include "vm/memory/collector.h"

#define KEPT_GROUPS 32
#define CACHE_SIZE 256
/* The collector cannot see what compiled code weighs, so this many ask it to run. */
#define CODES_PER_COLLECTION 8192
#define MAX_JIT_STACK ((size_t)256 << 20)
#define FIRST_STEP_LIMIT 10000000U

typedef struct RegexCode {
    pcre2_code *code;
    bool is_native; /* else PCRE2 interprets it */
} RegexCode;

static Regex *regex_new(Value source, int flags)
{
    Regex *regex = NEW(Regex);
    *regex = (Regex){
        .source = source, .given_flags = flags, .translation = regex_translate(source, flags)};
    regex->codes = NEW_ARRAY(RegexCode *, MATCH_MODE_COUNT + regex->translation.lookbehinds.count);
    return regex;
}

static Regex *variant(const Regex *regex, Regex **slot, int flag)
{
    Regex *known = __atomic_load_n(slot, __ATOMIC_ACQUIRE);
    if (known == NULL)
        __atomic_store_n(slot, known = regex_new(regex->source, regex->given_flags | flag),
                         __ATOMIC_RELEASE);
    return known;
}

Regex *regex_with_stand_ins(Regex *regex)
{
    return variant(regex, &regex->with_stand_ins, REGEX_STAND_INS);
}

Regex *regex_for(Value source, int flags)
{
    /* Methods like String.split take a regex as text, and programs call them in loops. */
    static Regex *cache[CACHE_SIZE];
    Regex **slot = &cache[(uint32_t)string_hash_code((Value)as_string(source)) % CACHE_SIZE];
    Regex *regex = __atomic_load_n(slot, __ATOMIC_ACQUIRE);
    if (regex != NULL && regex->given_flags == flags && string_equals(regex->source, source))
        return regex;
    regex = regex_new(source, flags);
    __atomic_store_n(slot, regex, __ATOMIC_RELEASE);
    return regex;
}

static void free_code(void *code, UNUSED void *data)
{
    pcre2_code_free(((RegexCode *)code)->code);
}

static pcre2_code *compile_text(const Regex *regex, Value text, uint32_t options)
{
    /* Allowing invalid UTF also spares each match a check of the whole subject. */
    options |= PCRE2_UTF | PCRE2_MATCH_INVALID_UTF | PCRE2_DOTALL;
    pcre2_compile_context *context = pcre2_compile_context_create(NULL);
    if (context != NULL)
        pcre2_set_parens_nest_limit(context, MAX_NESTED_GROUPS);
    Units units = string_units(text);
    int error;
    PCRE2_SIZE offset;
    pcre2_code *code =
        pcre2_compile(units.at, (size_t)units.length, options, &error, &offset, context);
    pcre2_compile_context_free(context);
    if (code == NULL) {
        uint16_t message[256];
        int length = pcre2_get_error_message(error, message, COUNT_OF(message));
        throw_pattern_syntax(string_new(message, length > 0 ? (size_t)length : 0), regex->source,
                             -1);
    }
    return code;
}

static pcre2_code *compile_variant(const Regex *regex, int index)
{
    const Translation *translation = &regex->translation;
    if (index == MATCH_ANYWHERE)
        return compile_text(regex, translation->pattern, 0);
    if (index == MATCH_WHOLE)
        return compile_text(regex, string_format("(?:%S)\\z", translation->pattern),
                            PCRE2_ANCHORED);
    if (index < MATCH_MODE_COUNT)
        return compile_text(regex, translation->pattern, PCRE2_ANCHORED);
    Value body = translation->lookbehinds.items[index - MATCH_MODE_COUNT].body;
    return compile_text(regex, string_format("(?:%S)(?C%d)", body, LOOKBEHIND_END_CALLOUT),
                        PCRE2_ANCHORED | PCRE2_NO_AUTO_POSSESS);
}

static void ensure_code(Regex *regex, int index)
{
    static unsigned compiled_count;
    if (likely(__atomic_load_n(&regex->codes[index], __ATOMIC_ACQUIRE) != NULL))
        return;
    if (__atomic_add_fetch(&compiled_count, 1, __ATOMIC_RELAXED) % CODES_PER_COLLECTION == 0)
        collector_run();
    RegexCode *code = heap_alloc_bytes(sizeof(RegexCode));
    code->code = compile_variant(regex, index);
    collector_on_death(code, free_code);
    uint32_t kind = index == MATCH_PREFIX_OF_PART ? PCRE2_JIT_PARTIAL_HARD : PCRE2_JIT_COMPLETE;
    code->is_native = pcre2_jit_compile(code->code, kind) == 0;
    RegexCode *none = NULL;
    __atomic_compare_exchange_n(&regex->codes[index], &none, code, false, __ATOMIC_RELEASE,
                                __ATOMIC_ACQUIRE);
}

/* One call of PCRE2. */
typedef struct Attempt {
    const Regex *regex;
    int code_index;
    Units subject;
    size_t from;
    size_t lookbehind_end; /* for the body of a lookbehind: where it must end */
    uint32_t step_limit;
    bool has_large_stack;
    uint8_t *tried; /* a bit for each place and each loop with a callout */
} Attempt;

static int run_attempt(Attempt *attempt, int32_t *bounds);

/* Gives 0 to go on with the match, 1 to backtrack, or an error. */
static int run_callout(pcre2_callout_block *block, void *data)
{
    Attempt attempt = *(Attempt *)data;
    if (block->callout_number == LOOKBEHIND_END_CALLOUT)
        return block->current_position != attempt.lookbehind_end;
    if (block->callout_number >= FIRST_LOOP_CALLOUT) {
        size_t bit = block->current_position * (size_t)attempt.regex->translation.loop_count +
                     block->callout_number - FIRST_LOOP_CALLOUT;
        bool was_tried = attempt.tried[bit / 8] & 1 << bit % 8;
        attempt.tried[bit / 8] |= 1 << bit % 8;
        return was_tried;
    }
    const Lookbehind *lookbehind =
        &attempt.regex->translation.lookbehinds.items[block->callout_number];
    attempt.code_index = MATCH_MODE_COUNT + (int)block->callout_number;
    attempt.lookbehind_end = block->current_position;
    int64_t end = (int64_t)block->current_position;
    for (int64_t start = end; start >= 0 && end - start <= 2 * lookbehind->max_length; start--) {
        if (start < end && is_low_surrogate(attempt.subject.at[start]))
            continue;
        attempt.from = (size_t)start;
        int result = run_attempt(&attempt, NULL);
        if (result != PCRE2_ERROR_NOMATCH)
            return result >= 0 ? 0 : result;
    }
    return 1;
}

static int match_with_context(Attempt *attempt, const pcre2_code *code, uint32_t options,
                              pcre2_match_data *data)
{
    pcre2_match_context *context = pcre2_match_context_create(NULL);
    if (context == NULL)
        return PCRE2_ERROR_NOMEMORY;
    pcre2_jit_stack *stack =
        attempt->has_large_stack ? pcre2_jit_stack_create(1 << 20, MAX_JIT_STACK, NULL) : NULL;
    pcre2_jit_stack_assign(context, NULL, stack);
    pcre2_set_callout(context, run_callout, attempt);
    pcre2_set_match_limit(context, attempt->step_limit);
    int result = pcre2_match(code, attempt->subject.at, (size_t)attempt->subject.length,
                             attempt->from, options, data, context);
    pcre2_jit_stack_free(stack);
    pcre2_match_context_free(context);
    return result;
}

static pthread_key_t kept_match_data;

static void free_match_data(void *data)
{
    pcre2_match_data_free(data);
}

static void make_match_data_key(void)
{
    pthread_key_create(&kept_match_data, free_match_data);
}

/* Each thread keeps one of these for its plain matches, which never nest. It may be NULL. */
static pcre2_match_data *own_match_data(void)
{
    static _Thread_local pcre2_match_data *data;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (likely(data != NULL))
        return data;
    pthread_once(&once, make_match_data_key);
    data = pcre2_match_data_create(KEPT_GROUPS, NULL);
    pthread_setspecific(kept_match_data, data);
    return data;
}

/* Gives PCRE2's result, and throws nothing. */
static int run_attempt(Attempt *attempt, int32_t *bounds)
{
    const Translation *translation = &attempt->regex->translation;
    const RegexCode *code = attempt->regex->codes[attempt->code_index];
    bool is_plain = code->is_native && translation->lookbehinds.count == 0 &&
                    translation->group_count < KEPT_GROUPS && !attempt->has_large_stack &&
                    attempt->step_limit == FIRST_STEP_LIMIT;
    pcre2_match_data *data =
        is_plain ? own_match_data() : pcre2_match_data_create_from_pattern(code->code, NULL);
    if (data == NULL)
        return PCRE2_ERROR_NOMEMORY;
    uint32_t options = attempt->code_index == MATCH_PREFIX_OF_PART ? PCRE2_PARTIAL_HARD : 0;
    Units subject = attempt->subject;
    int result = is_plain ? pcre2_jit_match(code->code, subject.at, (size_t)subject.length,
                                            attempt->from, options, data, NULL)
                          : match_with_context(attempt, code->code, options, data);
    const PCRE2_SIZE *offsets = pcre2_get_ovector_pointer(data);
    if (result > 0 && bounds != NULL)
        for (int i = 0; i < 2 * (translation->group_count + 1); i++)
            bounds[i] = i < 2 * result && offsets[i] != PCRE2_UNSET ? (int32_t)offsets[i] : -1;
    if (!is_plain)
        pcre2_match_data_free(data);
    return result;
}

/* Gives the attempt more of whatever it ran out of, or throws. */
static void prepare_retry(Attempt *attempt, int error)
{
    if (error == PCRE2_ERROR_JIT_STACKLIMIT && !attempt->has_large_stack) {
        attempt->has_large_stack = true;
    } else if (error == PCRE2_ERROR_MATCHLIMIT && attempt->step_limit < UINT32_MAX) {
        /* Going in rounds is what lets Ctrl-C end a runaway match. */
        thread_poll();
        attempt->step_limit =
            attempt->step_limit > UINT32_MAX / 2 ? UINT32_MAX : 2 * attempt->step_limit;
    } else {
        uint16_t message[256];
        int length = pcre2_get_error_message(error, message, COUNT_OF(message));
        THROW(StackOverflowError, "Cannot finish matching the regex %S: %S", attempt->regex->source,
              string_new(message, length > 0 ? (size_t)length : 0));
    }
}

static void ensure_codes(Regex *regex, MatchMode mode)
{
    ensure_code(regex, mode);
    for (int i = 0; i < regex->translation.lookbehinds.count; i++)
        ensure_code(regex, MATCH_MODE_COUNT + i);
}

/* Callouts are slow, so only a match that has run out of steps gets them. */
static void start_remembering(Attempt *attempt, Regex *regex, MatchMode mode)
{
    Regex *remembering = variant(regex, &regex->remembering, REGEX_REMEMBERS);
    ensure_codes(remembering, mode);
    size_t size =
        ((size_t)attempt->subject.length + 1) * (size_t)remembering->translation.loop_count / 8 + 1;
    attempt->regex = remembering;
    attempt->tried = memset(heap_alloc_bytes(size), 0, size);
}

MatchOutcome regex_run(Regex *regex, MatchMode mode, Units subject, int32_t from, int32_t *bounds)
{
    ensure_codes(regex, mode);
    Attempt attempt = {regex, mode, subject, (size_t)from, .step_limit = FIRST_STEP_LIMIT};
    for (;;) {
        if (attempt.step_limit > FIRST_STEP_LIMIT)
            start_remembering(&attempt, regex, mode);
        int result = run_attempt(&attempt, bounds);
        keep_alive(regex);
        if (result > 0)
            return MATCH_FOUND;
        if (result == PCRE2_ERROR_NOMATCH)
            return MATCH_FAILED;
        if (result == PCRE2_ERROR_PARTIAL)
            return MATCH_NEEDS_MORE;
        prepare_retry(&attempt, result);
    }
}
