/* Sites as the user sees them: which forms a thread can stop at, and which one a call is in. */
#ifndef FRAMELET_DEBUG_CONTEXT_SITES_H
#define FRAMELET_DEBUG_CONTEXT_SITES_H

#include "vm/code/code.h"
#include "vm/exec/thread.h"

/* Whether the user wrote this form, it has code, and no form around it has the same text. */
bool site_is_distinct(const Proto *proto, const Site *site);
/* Whether the user wrote the form or any part of it. A constant counts if its text is found. */
bool site_has_written_part(const Proto *proto, const Site *site);
/* Whether stepping stops before it. A name or a constant is passed over, unless it is returned. */
bool site_is_step(const Proto *proto, const Site *site);
/* Whether the instruction at pc is the call or operation that a written form stands for. */
bool is_written_operation(const Proto *proto, int pc);
/* Whether a catch or a finally begins at pc. */
bool is_handler_start(const Proto *proto, int pc);

/* The sites that begin at pc, from the outermost in: give NULL for the first, and get NULL last. */
const Site *site_beginning_at(const Proto *proto, int pc, const Site *previous);
/* The first form of a function's body, where its parameters have been destructured. */
const Site *site_of_entry(const Proto *proto);
/* The instruction before which a breakpoint on the site stops. That is its first, unless it is a
 * step of `->` or the like: then the steps before it, which are parts of it, have run. */
int site_break_pc(const Proto *proto, const Site *site);
/* The written form that a call is in the middle of: the one that its place marks. */
const Site *site_marked(const Frame *frame);

/* Whether it is a constant that has code. The reader cannot give one a span, so it has that of the
 * list around it, and may as well have come from a macro. */
bool site_is_literal(const Site *site);
/* Finds where such a constant is written: the list's equal constants are matched in order with its
 * equal items. False if their numbers differ. */
bool find_literal_text(const Proto *proto, const Site *site, Span *text);

Value place_of_site(const Proto *proto, const Site *site);

/* The call of this thread, and its marked form, that a live context stands for. */
Frame *context_frame(Value context);
const Site *context_site(Value context);

#endif
