/* The syntax tree that the analyzer builds, the passes rewrite and the emitter reads.
 *
 * Every node lists its children in one array, in the order in which they run, so that one loop
 * walks any tree. */
#ifndef FRAMELET_COMPILER_AST_H
#define FRAMELET_COMPILER_AST_H

#include "vm/code/opcodes.h"
#include "vm/memory/heap.h"

/* X(op, name): value; children */
#define EACH_NODE_OP(X)                                                                   \
    X(CONST, "const")         /* the constant */                                          \
    X(LOCAL, "local")         /* reads `binding` */                                       \
    X(VAR, "var")             /* the var */                                               \
    X(DO, "do")               /* statements, then the result */                           \
    X(IF, "if")               /* test, then, else */                                      \
    X(CASE, "case")           /* constant to branch number; subject, branches, default */ \
    X(BINDING, "binding")     /* introduces `binding`; its init, if it has one */         \
    X(LET, "let")             /* bindings, body */                                        \
    X(LOOP, "loop")           /* bindings, body */                                        \
    X(LETFN, "letfn")         /* bindings, body */                                        \
    X(RECUR, "recur")         /* the new values */                                        \
    X(FN, "fn")               /* methods; `binding` is its own name, if it has one */     \
    X(FN_METHOD, "fn-method") /* bindings, body */                                        \
    X(INVOKE, "invoke")       /* the function, arguments */                               \
    X(PRIMITIVE, "primitive") /* the operand x or INT of `opcode`; register operands */   \
    X(VECTOR, "vector")       /* items */                                                 \
    X(MAP, "map")             /* key, value, key, value */                                \
    X(SET, "set")             /* items */                                                 \
    X(THROW, "throw")         /* the exception */                                         \
    X(TRY, "try")             /* body, catches, and a finally if `has_finally` */         \
    X(CATCH, "catch")         /* the class; binding, body */                              \
    X(SET_FIELD, "set-field") /* assigns `binding`, a mutable field; the new value */     \
    /* The rest call their value, a member site or a builtin, on their children. */       \
    X(HOST_CALL, "host-call") /* the receiver if there is one, arguments */               \
    X(DEF, "def")             /* the var, its init if it has one, metadata */             \
    X(SET_VAR, "set-var")     /* the var, the new value */                                \
    X(WITH_META, "with-meta") /* expression, metadata */                                  \
    X(DEFTYPE, "deftype")     /* the type, then a name and a fn for each method */

typedef enum NodeOp {
#define DECLARE_NODE_OP(op, name) NODE_##op,
    EACH_NODE_OP(DECLARE_NODE_OP)
#undef DECLARE_NODE_OP
} NodeOp;

/* How the JVM would hold a value. Arithmetic has the last of its operands' kinds in this order. */
typedef enum StaticKind {
    STATIC_NOT_KNOWN_YET,
    STATIC_INTEGER, /* as a primitive long or int */
    STATIC_BOXED,
    STATIC_PERHAPS_DOUBLE, /* as a primitive, if it is a double */
} StaticKind;

/* A local. It is also the clojure.lang.Compiler$LocalBinding that macros find in &env. */
/* What a ^long or ^double hint does to a value. */
#define NO_COERCION OP_MOVE
#define LONG_COERCION OP_TO_LONG
#define DOUBLE_COERCION OP_TO_DOUBLE

typedef struct Binding {
    Object header;
    Value name;
    struct Binding *outer; /* the next local in scope */

    /* For a field of a type: the method's `this`, and the field's place in it. */
    struct Binding *instance;
    int field;
    bool is_mutable;
    bool has_declared_type;  /* a method's parameter or a caught exception, which needs no hint */
    Opcode coercion;         /* for a parameter with a primitive hint, else NO_COERCION */
    Value env_map;           /* &env at this binding, once a macro has needed it */
    int fn_depth;            /* set by the captures pass, as are the next two */
    const struct Node *init; /* what let or loop first binds it to, else NULL */
    StaticKind static_kind;  /* of init, once the analyzer has needed it */
    int use_count;
    bool is_captured;
    const struct Node *constant; /* set by fold-constants: the CONST that a let binds it to */
    struct Binding *twin;        /* set by trim-registers: the local whose register it shares */
    int reg;                     /* set by the emitter */
} Binding;

typedef LIST_OF(Binding *) BindingList;

/* The names that one step of binding makes visible to the debugger. */
typedef struct LexicalFrame {
    struct LexicalFrame *parent;
    BindingList bindings;
} LexicalFrame;

/* What a FN node has besides its methods. */
typedef struct FnInfo {
    const char *name;
    bool is_once, is_top_level;
    Value local_name, primitive_arities; /* as in Function */
    BindingList captures;                /* set by the captures pass, as is `kept` */
    BindingList kept;
    const struct KeptTree *tree; /* set by the keep-trees pass */
} FnInfo;

typedef struct Node {
    NodeOp op;
    Opcode opcode;
    Value form; /* as written, before macro expansion */
    Span span;
    bool is_written; /* span is the form's own */
    bool is_variadic, has_finally;
    bool is_method; /* a FN_METHOD whose first parameter is `this`, which recur leaves alone */
    bool is_unused; /* set by dead-code: it has no effect, and nothing reads its value */
    Value value;
    Value notes; /* a map of what passes written in Clojure have added to it, or nil */
    const struct Node *literal; /* of a CONST: the VECTOR, MAP or SET that it was built from */
    Binding *binding;
    FnInfo *fn;
    BindingList fields; /* of a method of a type */
    /* Set by the lexical-frames pass. On a FN, the frames around it. On a FN_METHOD, a LETFN or a
     * BINDING, the top frame once it has pushed its own. */
    LexicalFrame *frame;
    LIST_OF(struct Node *) children;
} Node;

/* A node that stands where `origin` does, but that nobody wrote. */
Node *node_derive(NodeOp op, const Node *origin);
Node *node_derive_const(Value value, const Node *origin);
/* A FN of no parameters that evaluates body. */
Node *node_thunk(Node *body, const char *name);

static inline void node_add(Node *parent, Node *child)
{
    LIST_PUSH(parent->children, child);
}

static inline Node *node_child(const Node *node, int index)
{
    return node->children.items[index];
}

static inline Node *node_last(const Node *node)
{
    return node_child(node, node->children.count - 1);
}

/* The binding whose register or capture holds this one: `this`, for a field. */
static inline Binding *binding_holder(Binding *binding)
{
    return binding->instance != NULL ? binding->instance : binding;
}

/* The builtin through which a DEF, SET_VAR, WITH_META or DEFTYPE does its work. */
Value support_builtin(NodeOp op);
/* Whether node does nothing but give a value, and cannot fail. */
bool node_is_pure(const Node *node);
int node_count(const Node *node);

/* -1 if it is not there. */
int binding_index(const BindingList *list, const Binding *binding);
/* Whether node reads the binding's register, by any name. */
bool node_uses(const Node *node, const Binding *binding);
/* Whether its value is sure to be true or false: it is a comparison, or an `and` or `or` of such.
 */
bool node_gives_boolean(const Node *node);

#endif
