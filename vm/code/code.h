/* Compiled code: instructions, the functions made of them, and the tables that lead from an
 * instruction back to its form and to the locals in scope there. */
#ifndef FRAMELET_VM_CODE_CODE_H
#define FRAMELET_VM_CODE_CODE_H

#include "vm/code/source.h"
#include "vm/object/class.h"

#define MAX_REGISTERS 65000
/* Calls with fewer arguments than this find their arity by index. */
#define DIRECT_ARITIES 8
/* How many kinds of trap there may be. Each doubles the interpreter's table of handlers. */
#define TRAP_BITS 6
#define NO_SITE (-1)
#define NO_REGISTER (-1)
#define NO_FIELD (-1)

typedef struct Instruction {
    union {
        struct {
            uint8_t op;
            uint8_t traps; /* a bit for each watcher of it: debug/control/traps.h */
        };
        uint16_t dispatch; /* both, so that the interpreter needs no test for traps */
    };
    uint16_t a, b, c;
    union {
        Value value;
        struct Var *var;
        const struct Instruction *target;
        struct Function *function;
        const struct Scope *scope;
    } x;
} Instruction;

/* Where a running call keeps a local. */
typedef struct Location {
    bool is_capture; /* in the closure, else in a register */
    int index;
    int field; /* if not NO_FIELD, the local is this field of the instance kept there */
} Location;

typedef struct Local {
    Value name; /* as the user sees it: % and %2 inside #() */
    Location location;
} Local;

/* The static descriptor of a lexical frame. The chain of parents runs through the function's own
 * frames and on through those that surrounded it where it was made. */
typedef struct Scope {
    const struct Scope *parent;
    bool is_inherited; /* it surrounded the function; this call did not push it */
    int count;
    Local locals[];
} Scope;

typedef enum SiteResult {
    RESULT_IN_REGISTER, /* on leaving the form's instructions, its value is in `result` */
    RESULT_RETURNED,    /* the form's instructions end by returning its value, or by recur */
    RESULT_BRANCH,      /* only its truth is used: it falls out of the end if that is `result` */
    RESULT_UNUSED,
} SiteResult;

/* A form, and the instructions that came from it and its parts. */
typedef struct Site {
    Span span;  /* its own text, else that of the nearest form around it which has text */
    Value form; /* as written, before macro expansion; NONE in the built-in library */
    int parent; /* the site around it, or NO_SITE */
    int start, end;
    int result;
    SiteResult result_kind;
    bool is_written; /* span is the form's own: no macro made it */
    bool is_branch;  /* its parent, an `if` or a `case`, chooses between it and others */
} Site;

/* Innermost first in Proto.handlers. */
typedef struct Handler {
    int start, end, target;
    int exception_register;
    Class *catches; /* NULL for a finally */
} Handler;

/* One arity of a function. Its parameters arrive in the first registers. */
typedef struct Proto {
    const Instruction *code;
    int register_count;
    int param_count;    /* without the rest parameter */
    const Scope *scope; /* its own lexical frame, which rides on the call record; NULL if plain */
    bool is_variadic;
    int code_count, handler_count, site_count;
    const Handler *handlers;
    const Site *sites;  /* parents before their children */
    const int *site_of; /* for each instruction, its innermost site */
    /* For each instruction, the top lexical frame; NULL if the code pushes them. */
    const Scope *const *scope_at;
    struct Function *function;
    const struct Liveness *liveness;
    const struct Score *score; /* how it is recorded, once it has been: debug/record/score.h */
    ptrdiff_t probe_offset;    /* then also the bytes from each instruction to its Probe */
    /* These belong to the second tier: vm/exec/tier.h. */
    const void *entry;         /* the native code for a call; NULL while it is interpreted */
    struct NativeCode *native; /* all that has been compiled from it */
    int heat;                  /* counts calls, until it is compiled */
    bool is_in_native_code;    /* its own, or that of a caller which inlined it */
} Proto;

/* The code of a fn form, shared by all its closures. */
typedef struct Function {
    const Proto *direct[DIRECT_ARITIES]; /* by argument count; NULL if absent or variadic */
    int capture_count;                   /* locals that its code uses */
    int kept_count;                      /* after those, locals kept only for the debugger */
    const Location *kept;                /* where the maker of a closure has each of these */
    const Value *capture_names;          /* of both kinds */
    int arity_count;
    Proto **arities;
    const char *name;        /* like "user/price", or "user/price/fn" for a fn inside it */
    Value ns_name;           /* the symbol of the namespace that it was compiled in */
    Value form;              /* NONE in the built-in library */
    Value local_name;        /* of the local that an unnamed fn was bound to, or nil */
    Value primitive_arities; /* a list of the parameter vectors that have a long or double hint */
    Span span;
    const struct KeptTree *tree; /* before any optimisation, for saving it; NULL if it has none */
    const void *image_entry;     /* where the library image has it; NULL if it was compiled here */
    bool is_once;                /* the body of a lazy-seq, delay or future: it runs once */
    bool is_top_level;           /* a top-level form, not a fn that the program wrote */
    bool is_library;
    bool is_instrumented;
    bool is_macro; /* its first two parameters are &form and &env */
} Function;

/* What a list of calls shows for it. */
static inline const char *function_label(const Function *function)
{
    return function->is_top_level ? "top level" : function->name;
}

/* False for as long as no function is instrumented, so that a throw need not look for one. */
extern bool has_instrumented_code;

typedef struct Closure {
    Object header;
    Function *function;
    Value meta;
    Value captures[];
} Closure;

static inline bool is_closure(Value v)
{
    return has_class(v, CLS(Closure));
}

/* A closure whose captures are all nil. */
Closure *closure_new(Function *function);
/* function->arities must have room. */
void function_add_arity(Function *function, Proto *proto);
/* The arity that a call with argc arguments runs, or NULL. */
const Proto *function_arity(const Function *function, int argc);

/* The site of the instruction at this offset. */
static inline const Site *proto_site(const Proto *proto, int pc)
{
    return &proto->sites[proto->site_of[pc]];
}

#endif
