/* Symbols and keywords: making them, their classes, and the core functions on them. */
#include "vm/text/symbol.h"

#include "vm/collections/collection.h"
#include "vm/collections/equality.h"
#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/memory/heap.h"
#include "vm/object/builtin.h"
#include "vm/object/member.h"
#include "vm/object/namespace.h"
#include "vm/text/intern_table.h"
#include "vm/text/strings.h"

/* What sets a keyword's hashes apart from those of the symbol with its name. */
#define KEYWORD_HASH_OFFSET ((int32_t)0x9e3779b9)

typedef struct Name {
    Value ns;
    Value name;
} Name;

static bool is_ident(Value v)
{
    return is_keyword(v) || is_symbol(v);
}

static Name name_of_ident(Value ident)
{
    if (is_keyword(ident))
        return (Name){AS(Keyword, ident)->ns, AS(Keyword, ident)->name};
    return (Name){AS(Symbol, ident)->ns, AS(Symbol, ident)->name};
}

static Name split_name(Value string)
{
    Units units = string_units(string);
    int32_t slash = units_index_of(units, (Units){u"/", 1}, 0);
    if (slash == NOT_FOUND || units.length == 1)
        return (Name){NIL, string};
    return (Name){string_slice(string, 0, (size_t)slash),
                  string_slice(string, (size_t)slash + 1, (size_t)units.length)};
}

static int32_t ns_hash_code(Value ns)
{
    return ns == NIL ? 0 : string_hash_code((Value)as_string(ns));
}

/* This also checks that the parts are strings. */
static int32_t hash_name(Value ns, Value name)
{
    Units units = string_units(name);
    return hash_combine(hash_units(units.at, (size_t)units.length), ns_hash_code(ns));
}

Value symbol_new(Value ns, Value name)
{
    int32_t hash = hash_name(ns, name);
    Symbol *symbol = NEW_OBJECT(Symbol, CLS(Symbol));
    symbol->ns = ns;
    symbol->name = name;
    symbol->hash = hash;
    return (Value)symbol;
}

static Keyword uninterned_keyword(Value ns, Value name)
{
    return (Keyword){{CLS(Keyword)}, ns, name, hash_name(ns, name) + KEYWORD_HASH_OFFSET};
}

Value keyword_new(Value ns, Value name)
{
    Keyword wanted = uninterned_keyword(ns, name);
    Value found = intern_table_find((Value)&wanted);
    if (found != NIL)
        return found;
    /* A copy of the struct would bring its padding. That is half of some stale pointer, which
     * with the hash as its other half may point at a seq, and keep all its cells for good. */
    Keyword *keyword = NEW_OBJECT(Keyword, CLS(Keyword));
    keyword->ns = ns;
    keyword->name = name;
    keyword->hash = wanted.hash;
    return intern_table_add((Value)keyword);
}

static Value keyword_find(Value ns, Value name)
{
    Keyword wanted = uninterned_keyword(ns, name);
    return intern_table_find((Value)&wanted);
}

Value symbol_from_string(Value string)
{
    Name parts = split_name(string);
    return symbol_new(parts.ns, parts.name);
}

Value symbol_from_c(const char *text)
{
    return symbol_from_string(string_from_c(text));
}

Value keyword_from_c(const char *text)
{
    Name parts = split_name(string_from_c(text));
    return keyword_new(parts.ns, parts.name);
}

Value short_arg_symbol(int short_arg)
{
    if (short_arg == SHORT_ARG_REST)
        return SYMBOL("%&");
    return short_arg == 1 ? SYMBOL("%") : symbol_new(NIL, string_format("%%%d", short_arg));
}

char *symbol_c_name(Value symbol)
{
    return string_to_c(AS(Symbol, symbol)->name);
}

bool symbol_equals(Value a, Value b)
{
    if (!is_symbol(a) || !is_symbol(b))
        return false;
    const Symbol *left = AS(Symbol, a), *right = AS(Symbol, b);
    if (left->hash != right->hash || !string_equals(left->name, right->name))
        return false;
    if (left->ns == NIL || right->ns == NIL)
        return left->ns == right->ns;
    return string_equals(left->ns, right->ns);
}

bool is_symbol_named(Value v, const char *name)
{
    return is_symbol(v) && AS(Symbol, v)->ns == NIL && string_equals_c(AS(Symbol, v)->name, name);
}

static int64_t last_id;

void skip_unique_ids(int64_t count)
{
    __atomic_add_fetch(&last_id, count, __ATOMIC_RELAXED);
}

int64_t next_unique_id(void)
{
    return __atomic_add_fetch(&last_id, 1, __ATOMIC_RELAXED);
}

static Value mark_generated(Value symbol)
{
    AS(Symbol, symbol)->is_generated = true;
    return symbol;
}

Value symbol_generate(const char *prefix, const char *suffix)
{
    Value name = string_format("%s%ld%s", prefix, next_unique_id(), suffix);
    return mark_generated(symbol_new(NIL, name));
}

static int compare_idents(Value self, Value other)
{
    expect(other, class_of(self));
    Name left = name_of_ident(self), right = name_of_ident(other);
    if ((left.ns == NIL) != (right.ns == NIL))
        return left.ns == NIL ? -1 : 1;
    int order = left.ns == NIL ? 0 : string_compare(left.ns, right.ns);
    return order != 0 ? order : string_compare(left.name, right.name);
}

static int32_t ident_hash_code(Value self)
{
    Name parts = name_of_ident(self);
    int32_t hash = hash_combine(string_hash_code(parts.name), ns_hash_code(parts.ns));
    return is_keyword(self) ? hash + KEYWORD_HASH_OFFSET : hash;
}

static void ident_to_string(Value self, Text *out)
{
    Name parts = name_of_ident(self);
    if (is_keyword(self))
        text_add_unit(out, ':');
    if (parts.ns != NIL) {
        text_add_string(out, parts.ns);
        text_add_unit(out, '/');
    }
    text_add_string(out, parts.name);
}

/* (ident coll) or (ident coll default) */
static Value look_up_ident(Value *args, int argc)
{
    Value self = args[-1];
    if (likely(argc == 1 || argc == 2))
        return argc == 2 ? coll_get_or(args[0], self, args[1]) : coll_get(args[0], self, NIL);
    throw_arity(self, argc);
}

static int32_t symbol_hash(Value self)
{
    return AS(Symbol, self)->hash;
}

static Value symbol_meta(Value self)
{
    return AS(Symbol, self)->meta;
}

static Value symbol_with_meta(Value self, Value meta)
{
    Symbol *copy = NEW(Symbol);
    *copy = *AS(Symbol, self);
    copy->meta = meta;
    return (Value)copy;
}

static int32_t keyword_hash(Value self)
{
    return AS(Keyword, self)->hash;
}

#define IDENT_OPS                                                                     \
    .invoke = look_up_ident, .hash_code = ident_hash_code, .compare = compare_idents, \
    .to_string = ident_to_string

INTERFACE(Named, "clojure.lang.Named", "");
CLASS(Symbol, "clojure.lang.Symbol",
      "clojure.lang.AFn clojure.lang.IObj java.lang.Comparable clojure.lang.Named "
      "java.io.Serializable clojure.lang.IHashEq",
      IDENT_OPS, .equiv = symbol_equals, .equals = symbol_equals, .hash = symbol_hash,
      .meta = symbol_meta, .with_meta = symbol_with_meta);
CLASS(Keyword, "clojure.lang.Keyword",
      "clojure.lang.IFn java.lang.Comparable clojure.lang.Named java.io.Serializable "
      "clojure.lang.IHashEq",
      IDENT_OPS, .hash = keyword_hash);

BUILTIN(core_name, "name", 1, 1, "([x])",
        "Gives the text of a symbol, keyword or string, without any namespace.")
{
    if (is_ident(args[0]))
        return name_of_ident(args[0]).name;
    if (is_string(args[0]))
        return args[0];
    return CALL_METHOD("getName", (Value)expect(args[0], CLS(Named)));
}

BUILTIN(core_namespace, "namespace", 1, 1, "([x])",
        "Gives the namespace part of a symbol or keyword as a string, or nil if it has none.")
{
    if (is_ident(args[0]))
        return name_of_ident(args[0]).ns;
    return CALL_METHOD("getNamespace", (Value)expect(args[0], CLS(Named)));
}

static Value symbol_for_var(const Var *var)
{
    if (var->ns == NULL)
        return var->name;
    return symbol_new(AS(Symbol, var->ns->name)->name, AS(Symbol, var->name)->name);
}

static Value symbol_from_arguments(const Value *args, int argc)
{
    if (argc == 2)
        return symbol_new(args[0], args[1]);
    if (is_symbol(args[0]))
        return args[0];
    if (is_string(args[0]))
        return symbol_from_string(args[0]);
    if (is_keyword(args[0]))
        return symbol_new(AS(Keyword, args[0])->ns, AS(Keyword, args[0])->name);
    if (is_var(args[0]))
        return symbol_for_var(AS(Var, args[0]));
    THROW(IllegalArgumentException, "no conversion to symbol");
}

BUILTIN(core_symbol, "symbol", 1, 2, "([name] [ns name])",
        "Makes a symbol from a string, keyword or var, or from a namespace and a name as strings.")
{
    return symbol_from_arguments(args, argc);
}

static Value keyword_from_arguments(const Value *args, int argc, Value (*get)(Value, Value))
{
    if (argc == 2)
        return get(args[0], args[1]);
    if (is_keyword(args[0]))
        return args[0];
    if (!is_symbol(args[0]) && !is_string(args[0]))
        return NIL;
    Name parts = is_symbol(args[0]) ? name_of_ident(args[0]) : split_name(args[0]);
    return get(parts.ns, parts.name);
}

BUILTIN(core_keyword, "keyword", 1, 2, "([name] [ns name])",
        "Makes a keyword from a string or symbol, or from a namespace and a name as strings. Leave "
        "out the colon. One argument of any other kind gives nil.")
{
    return keyword_from_arguments(args, argc, keyword_new);
}

BUILTIN(core_find_keyword, "find-keyword", 1, 2, "([name] [ns name])",
        "Like keyword, but gives nil unless that keyword already exists.")
{
    return keyword_from_arguments(args, argc, keyword_find);
}

BUILTIN(core_gensym, "gensym", 0, 1, "([] [prefix-string])",
        "Makes a symbol that is unlike any made before: the prefix (G__ by default) and a number.")
{
    if (argc == 0)
        return symbol_generate("G__", "");
    return mark_generated(symbol_from_string(string_format("%S%ld", args[0], next_unique_id())));
}

static bool is_qualified(Value ident)
{
    return name_of_ident(ident).ns != NIL;
}

#define IDENT_PREDICATES(kind, description)                                  \
    BUILTIN(core_is_##kind, #kind "?", 1, 1, "([x])",                        \
            "True of " description ", and of nothing else.")                 \
    {                                                                        \
        return boolean(is_##kind(args[0]));                                  \
    }                                                                        \
    BUILTIN(core_is_simple_##kind, "simple-" #kind "?", 1, 1, "([x])",       \
            "True of " description " that lacks a namespace part.")          \
    {                                                                        \
        return boolean(is_##kind(args[0]) && !is_qualified(args[0]));        \
    }                                                                        \
    BUILTIN(core_is_qualified_##kind, "qualified-" #kind "?", 1, 1, "([x])", \
            "True of " description " that has a namespace part.")            \
    {                                                                        \
        return boolean(is_##kind(args[0]) && is_qualified(args[0]));         \
    }

IDENT_PREDICATES(symbol, "a symbol")
IDENT_PREDICATES(keyword, "a keyword")
IDENT_PREDICATES(ident, "a keyword or a symbol")

METHOD(Symbol, getName, 0, 0)
{
    return AS(Symbol, args[0])->name;
}

METHOD(Symbol, getNamespace, 0, 0)
{
    return AS(Symbol, args[0])->ns;
}

STATIC_METHOD(Symbol, intern, 1, 2)
{
    return symbol_from_arguments(args, argc);
}

STATIC_METHOD(Symbol, create, 1, 2)
{
    return symbol_from_arguments(args, argc);
}

METHOD(Keyword, getName, 0, 0)
{
    return AS(Keyword, args[0])->name;
}

METHOD(Keyword, getNamespace, 0, 0)
{
    return AS(Keyword, args[0])->ns;
}

METHOD(Keyword, sym, 0, 0)
{
    return symbol_from_arguments(args, 1);
}

STATIC_METHOD(Keyword, intern, 1, 2)
{
    return keyword_from_arguments(args, argc, keyword_new);
}

STATIC_METHOD(Keyword, find, 1, 2)
{
    return keyword_from_arguments(args, argc, keyword_find);
}
