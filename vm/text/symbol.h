/* Symbols and keywords. Keywords are interned. Symbols are not: each one that the reader makes is
 * its own object, which is how it keeps its span. */
#ifndef FRAMELET_VM_TEXT_SYMBOL_H
#define FRAMELET_VM_TEXT_SYMBOL_H

#include "vm/value.h"

/* Symbol.short_arg of %& */
#define SHORT_ARG_REST (-1)

typedef struct Symbol {
    Object header;
    Value ns; /* a string or nil */
    Value name;
    int32_t hash;
    /* These two are for the debugger. with-meta keeps them and equality ignores them. */
    bool is_generated; /* minted by gensym, x# or #(): hidden from frames */
    int8_t short_arg;  /* N for the parameter that stands for %N in #(), else 0 */
    Value meta;
} Symbol;

typedef struct Keyword {
    Object header;
    Value ns;
    Value name;
    int32_t hash;
} Keyword;

static inline bool is_symbol(Value v)
{
    return has_class(v, CLS(Symbol));
}

static inline bool is_keyword(Value v)
{
    return has_class(v, CLS(Keyword));
}

Value symbol_new(Value ns, Value name);
Value keyword_new(Value ns, Value name);
/* These split "ns/name" as `symbol` and `keyword` do. */
Value symbol_from_string(Value string);
Value symbol_from_c(const char *text);
Value keyword_from_c(const char *text);
/* Its name, without any namespace. */
char *symbol_c_name(Value symbol);
bool symbol_equals(Value a, Value b);
/* Whether v is the symbol with this name and no namespace. */
bool is_symbol_named(Value v, const char *name);
/* A generated symbol: prefix, a fresh number, suffix. */
Value symbol_generate(const char *prefix, const char *suffix);
/* %, %2 or %&: how a program writes the parameter that has this short_arg. */
Value short_arg_symbol(int short_arg);
/* The next number of the counter behind gensym. */
int64_t next_unique_id(void);
void skip_unique_ids(int64_t count);

/* An expression that is evaluated once, where it first runs. It must not give nil. */
#define ONCE(expression)                                          \
    ({                                                            \
        static Value once_;                                       \
        Value known_ = __atomic_load_n(&once_, __ATOMIC_ACQUIRE); \
        if (unlikely(known_ == NIL)) {                            \
            known_ = (Value)(expression);                         \
            __atomic_store_n(&once_, known_, __ATOMIC_RELEASE);   \
        }                                                         \
        known_;                                                   \
    })

#define KEYWORD(text) ONCE(keyword_from_c(text))
#define SYMBOL(text) ONCE(symbol_from_c(text))

#endif
