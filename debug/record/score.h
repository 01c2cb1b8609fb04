/* Scores: all that is the same each time one arity of a function runs, and so need not be logged.
 *
 * Some of its instructions are *points*. Reaching one logs its number and a few registers. The
 * score says which steps that stands for: those of the expressions that have just ended, and those
 * of the locals that are read before anything else can happen.
 *
 * A reader keeps a copy of each call's locals in *slots*: slot 0 is the function, and slot n + 1
 * is register n. Expressions are numbered as the arity's sites are, and 0 is the arity itself.
 * Nothing here needs the code to be understood, so a recording file holds these same tables. */
#ifndef FRAMELET_DEBUG_RECORD_SCORE_H
#define FRAMELET_DEBUG_RECORD_SCORE_H

#include "vm/memory/heap.h"
#include "vm/observe/event_log.h"

#define NO_POINT (-1)

/* The code of each event in a log, and the values that go with it. */
typedef enum EventCode {
    EVENT_SETTING,    /* the clock, and the dynamic bindings */
    EVENT_THROW,      /* what was thrown, how many calls it ends, whether the next one takes it */
    EVENT_OPEN_CALL,  /* of a call that is under way: its arity, its point, and all its slots */
    EVENT_ENTRY,      /* plus the number of the arity: point 0, whose first value is the function */
    EVENT_POINT = 64, /* plus the number of a point: its values */
} EventCode;

typedef enum ValueSource {
    FROM_EVENT, /* the operand counts among the event's values */
    FROM_SLOT,
    FROM_BOOLEAN,
} ValueSource;

/* One step. */
typedef struct Note {
    int32_t expression, scope;
    int32_t source, operand;
    /* Where paths join, an expression has ended only if the call's last point was among these. */
    int32_t first_point, last_point;
} Note;

typedef enum PointFlag {
    POINT_BINDS = 1,    /* its values go into slots */
    POINT_RETURNS = 2,  /* its last note ends the call */
    POINT_RESTARTS = 4, /* a recur, so the EVENT_ENTRY that follows begins no new call */
} PointFlag;

typedef struct Point {
    int32_t flags;
    int32_t first_slot, value_count;
    /* The notes of what ended on the way here come first, and then those that always follow. */
    int32_t first_note, ending_count, note_count;
    int32_t expression, scope; /* where the call is until its next point */
} Point;

typedef struct Score {
    Object header;
    LIST_OF(Point) points;
    LIST_OF(Note) notes;
    LIST_OF(const Scope *) scopes; /* the first is that of the parameters */
    int32_t expression_count, slot_count, parameter_count;
    int32_t body_point, body_scope; /* where the parameters have been destructured */
    Value description;              /* see score_description */
    struct Dataflow *dataflow;      /* see score_dataflow */

    /* These are NULL in a score that came from a file. */
    const Proto *proto;
    const Probe *probes;
    const int *point_at; /* for each instruction, the last point up to it; or NO_POINT */
    int arity;
} Score;

/* NULL for an arity too large for the log's codes. */
Score *score_new(const Proto *proto);

/* Counting steps as they are logged must take one addition, though which notes hold at a join
 * depends on the path. So Probe.steps counts an expression when it begins, and the recorder takes
 * off those that are unfinished. These give their number in a call whose last point is that of the
 * instruction at pc, and in one that is about to run that instruction. */
int score_unfinished_after(const Score *score, int pc);
int score_unfinished_before(const Score *score, int pc);

/* Whether the expression at this site is a step. */
bool site_is_recorded(const Proto *proto, const Site *site);

/* The innermost expression around an instruction that is a step, or 0. */
int expression_around(const Proto *proto, int pc);

/* The map {:function :ns :macro? :variadic? :places :steps :loops :transactions}. :places has the
 * place of each expression that the score mentions, and :steps lists those that are steps. A loop
 * is [first last anchor]: the range of the expressions in its body, and the one that begins each
 * turn. :transactions lists the expressions that run one. */
Value score_description(const Score *score);

#endif
