/* What the parts of the analyzer share. Private to compiler/analyzer/. */
#ifndef FRAMELET_COMPILER_ANALYZER_ANALYZER_H
#define FRAMELET_COMPILER_ANALYZER_ANALYZER_H

#include "compiler/passes/passes.h"
#include "compiler/syntax_error.h"
#include "vm/base/value_list.h"
#include "vm/seqs/seq.h"

/* Where a form stands. It is passed by value, so a callee's changes stay its own. */
typedef struct Env {
    Unit *unit;
    Binding *locals; /* the innermost */
    Node *loop;      /* the LOOP or FN_METHOD that recur would go back to */
    bool is_tail;
    bool is_in_try;      /* a try stands between here and `loop` */
    bool is_def_init;    /* a fn right here is named by the def, and so is called fn_name */
    const char *fn_name; /* of the function around */
    Value written;       /* the innermost form, before its macros were expanded */
    Span span;           /* of the innermost written form */
    Span tagged;         /* of the innermost form around that has its #break or #dbg in place */
} Env;

/* A list form being analyzed: the node to fill in, and the items after its head. */
typedef struct Form {
    Node *node;
    Value whole;
    const Value *args;
    int count;
} Form;

#define REJECT(env, ...) syntax_error((env).span, CLS(RuntimeException), __VA_ARGS__)
#define REJECT_ARGUMENT(env, ...) \
    syntax_error((env).span, CLS(IllegalArgumentException), __VA_ARGS__)

/* analyze.c */
Node *analyze(Env env, Value form);
/* For a form that is neither in tail position nor the init of a def. */
Node *analyze_operand(Env env, Value form);
void analyze_operands(Env env, Node *parent, const Value *forms, int count);
/* The forms as one `do`. */
Node *analyze_body(Env env, const Value *forms, int count);
/* Wraps node so that it gets meta, evaluated, unless that is empty. */
Node *analyze_with_meta(Env env, Node *node, Value meta);
/* Makes a VECTOR, MAP or SET of constants into a CONST, which is built once, now. */
void fold_literal(Node *node);
/* A node for form, with its own span if it has one. */
Node *node_new(Env env, NodeOp op, Value form);
Node *const_new(Env env, Value value);
/* env, narrowed to form's span if it has one. */
Env env_at(Env env, Value form);

/* locals.c */
Binding *binding_new(Env *env, Value name);
/* Adds a BINDING child to parent and brings it into scope. init may be NULL. */
Binding *bind_local(Env *env, Node *parent, Value name, Node *init);
Binding *find_local(const Env *env, Value symbol);
Value env_to_map(const Env *env);

/* resolve.c */
Node *analyze_symbol(Env env, Value symbol);
/* The var that symbol names, or NULL. */
Var *find_var(Value symbol);
/* symbol, unless it means nothing here and is one of the unit's spare names: then what it is for.
 */
Value expand_spare_name(const Env *env, Value symbol);
/* What a symbol such as long, bytes or objects stands for as a hint, or NULL. */
Class *primitive_hint_class(Value tag);
Class *find_class(Value symbol);
/* Like find_class, for a form that must name one. */
Class *require_class(Env env, Value form);
/* The member site for Class/name in call position, or NONE if symbol is not of that shape. */
Value qualified_member(Value symbol);
void check_public(Env env, const Var *var);

/* inline.c: each gives its form back if nothing is to replace it. */
Value inline_call_form(Env env, Value call);
Value inline_method_value(Env env, Value symbol);
/* The value of a :const var, else NONE. */
Value constant_of(Var *var);

/* overloads.c: may rewrite a HOST_CALL whose operands are analyzed. */
void choose_overload(Env env, Node *call);
/* Tells a HOST_CALL's site what it needs in order to fail as the JVM's would. */
void describe_receiver(Node *call);
/* May rewrite an INVOKE of / whose operands are analyzed. */
void choose_division(Env env, Node *call);
/* Likewise for `get` and its kin, where the key would be an Integer on the JVM. */
void choose_key(Env env, Node *call);

/* macros.c */
Expansion expand(const Env *env, Value form);

/* debug_tags.c */
/* A macro call with no #break or #dbg in it. */
Value without_debug_tags(const Env *env, Value call);
/* form, whose own text is at span, with any tag that was taken out and belongs there. */
Value with_debug_tag(const Env *env, Value form, Span span);

/* noted_calls.c */
/* node, which is that of a `try` form, made to note its calls if the form is an assertion. */
Node *with_calls_noted(Env env, Value form, Node *node);

/* special_forms.c, and the forms that have files of their own */
typedef Node *(*SpecialForm)(Env env, Form form);
SpecialForm find_special_form(Value head);
Node *analyze_let(Env env, Form form);
Node *analyze_loop(Env env, Form form);
Node *analyze_letfn(Env env, Form form);
Node *analyze_recur(Env env, Form form);
/* Refuses a recur of count values that cannot stand here. */
void check_recur(Env env, int count);
Node *analyze_fn(Env env, Form form);
Node *analyze_def(Env env, Form form);
Node *analyze_try(Env env, Form form);
Node *analyze_dot(Env env, Form form);
Node *analyze_new(Env env, Form form);
Node *analyze_deftype(Env env, Form form);
Node *analyze_reify(Env env, Form form);
Node *analyze_break(Env env, Form form);
Node *analyze_dbg(Env env, Form form);
Node *analyze_watch(Env env, Form form);
Node *analyze_guard(Env env, Form form);
/* (set! (. target field) value) */
Node *analyze_set_member(Env env, Form form, Value place);

/* functions.c */
/* A form's metadata, without the place that the reader put there. */
Value user_meta(Value form);
Node *fn_new(Env *env, Value form, const char *name);
/* Adds the arity `([params] body...)` to fn. fields is nil for a plain function; for a method it
 * is the vector of the type's fields. */
void analyze_arity(Env env, Node *fn, Value arity, Value fields);
/* The same in two halves. The first makes *env that of the body. */
Node *method_begin(Env *env, const Node *fn, Value form, Value parameters, Value fields);
void method_finish(Env env, Node *fn, Node *method, Node *body);
/* The parameters or loop locals that recur assigns: the children from *first up to the body. */
int recur_arity(const Node *loop, int *first);

#endif
