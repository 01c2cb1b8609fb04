/* What the parts of the emitter share. Private to compiler/emitter/.
 *
 * Registers are taken like a stack: parameters, then locals and temporaries as they nest. A call's
 * function and arguments are the topmost, and become the start of the callee's own registers. */
#ifndef FRAMELET_COMPILER_EMITTER_EMITTER_H
#define FRAMELET_COMPILER_EMITTER_EMITTER_H

#include "compiler/passes/passes.h"

/* In place of a destination register: the value is the function's result. */
#define TO_CALLER (-1)

/* A place in the code. Start with `Label label = {0};`. */
typedef struct Label {
    int last_jump; /* one more than the offset of the last jump to it; those jumps form a chain */
} Label;

typedef struct Loop {
    int start;
    const Node *node;
    const Scope *scope;
} Loop;

/* The state of emitting one arity. */
typedef struct Emitter {
    const Unit *unit;
    const Node *fn;
    LIST_OF(Instruction) code; /* a label operand holds an offset until the code is finished */
    LIST_OF(int) site_of;
    LIST_OF(Site) sites;
    LIST_OF(Handler) handlers;
    int site;
    int next_register, register_count;
    int first_capture_register; /* where a fn that runs once has copied its captures */
    bool is_reachable;          /* while false, instructions are dropped */
    const Scope *scope;
    Loop loop;
} Emitter;

/* assembler.c: instructions, registers, labels and sites */
void emit(Emitter *emitter, Instruction instruction);
void emit_abc(Emitter *emitter, Opcode op, int a, int b, int c);
void emit_const(Emitter *emitter, int to, Value value);
void emit_move(Emitter *emitter, int to, int from);
void emit_jump(Emitter *emitter, Instruction instruction, Label *label);
void emit_goto(Emitter *emitter, Label *label);
void place_label(Emitter *emitter, const Label *label);
int take_register(Emitter *emitter);
/* Refuses a count that does not fit an operand. */
int checked_count(const Emitter *emitter, int count);
/* Instructions belong to node's site until site_end, which takes what site_begin returned. */
int site_begin(Emitter *emitter, const Node *node, SiteResult kind, int result);
void site_end(Emitter *emitter, int outer_site);
/* Makes room for the code of a FN_METHOD. */
void begin_code(Emitter *emitter, const Node *method);
/* Moves the code and its tables into proto. */
void finish_code(Emitter *emitter, Proto *proto);

/* expressions.c */
void emit_node(Emitter *emitter, const Node *node, int to);
/* A register that holds node's value: a local's own, or a new one. */
int emit_operand(Emitter *emitter, const Node *node);
/* The instruction for a PRIMITIVE, once its operands have been emitted. */
Instruction emit_primitive_operands(Emitter *emitter, const Node *node, int to);

/* control.c */
void emit_do(Emitter *emitter, const Node *node, int to);
void emit_if(Emitter *emitter, const Node *node, int to);
void emit_case(Emitter *emitter, const Node *node, int to);
void emit_let(Emitter *emitter, const Node *node, int to);
void emit_recur(Emitter *emitter, const Node *node);
void emit_try(Emitter *emitter, const Node *node, int to);
/* A PRIMITIVE that is a conditional jump, where its value is wanted. */
void emit_comparison(Emitter *emitter, const Node *node, int to);

/* closures.c: where locals are, lexical frames, and functions */
Location locate(const Emitter *emitter, Binding *binding);
void emit_load(Emitter *emitter, Binding *binding, int to);
/* A register that holds the binding's value. */
int emit_binding_operand(Emitter *emitter, Binding *binding);
/* Pushes the frame that a binding form added, if it added one. */
void emit_push_frame(Emitter *emitter, const LexicalFrame *frame, const Binding *binding);
/* Pops frames until scope is the top. */
void emit_pop_frames(Emitter *emitter, const Scope *scope);
void emit_closure(Emitter *emitter, const Node *fn, int to);
void emit_letfn(Emitter *emitter, const Node *node, int to);

#endif
