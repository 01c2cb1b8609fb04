/* Spots: the forms of instrumented code that a place such as my.app/total or app.clj:12 stands for.
 *
 * Nothing here locks or sets a trap: breakpoints.c does both. */
#ifndef FRAMELET_DEBUG_CONTROL_SPOTS_H
#define FRAMELET_DEBUG_CONTROL_SPOTS_H

#include "vm/code/code.h"
#include "vm/memory/heap.h"
#include "vm/object/var.h"

typedef struct Spot {
    const Proto *proto;
    const Site *site;
    Span text;     /* what matched the line: the form, or the function that it begins */
    bool is_entry; /* it was the function */
    Value closure; /* unless it is nil, only calls of this closure of the code count */
} Spot;

typedef LIST_OF(Spot) SpotList;

/* A place, and the spots that it has found so far. */
typedef struct Target {
    const char *text;
    const char *file; /* NULL if it is a function's name */
    int line, column;
    bool stops_loading; /* the line of a definition stands for the definition, and not for its calls
                         */
    SpotList spots;
    const Source *last_source; /* comparing paths asks the file system, so the answer is kept */
    bool last_source_matches;
} Target;

/* Whether text is ns/fn, FILE:LINE or FILE:LINE:COLUMN. Needs no runtime. */
bool is_break_place(const char *text);
/* text must be such a place. */
Target *target_new(const char *text, bool stops_loading);

/* Looks for spots in an arity that has just been compiled. A better one may take the place of one
 * that was found before. */
void target_search_new(Target *target, const Proto *proto);
/* Looks for them in all code that can still run, and in the var that the target names. */
void target_search_loaded(Target *target);
/* If the target names this var, looks for the functions that its new root stands for. Tells whether
 * it found any. */
bool target_search_var(Target *target, const Var *var, Value root);

/* The instruction before which the spot stops. */
int spot_pc(const Spot *spot);

#endif
