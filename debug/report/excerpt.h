/* Excerpts: the source around a place (place.h), with its expression marked by carets. */
#ifndef FRAMELET_DEBUG_REPORT_EXCERPT_H
#define FRAMELET_DEBUG_REPORT_EXCERPT_H

#include "vm/io/harmless.h"
#include "vm/text/text.h"

/* Appends whole lines, each with its ending. */
void excerpt_add(Text *out, Value place, bool has_colour);
/* Appends the start of the expression alone, short enough to share a line. */
void excerpt_add_fragment(Text *out, Value place);

/* Whether what is written to this descriptor may be coloured. */
bool descriptor_takes_colour(int descriptor);

static inline void text_add_style(Text *out, const char *style, bool has_colour)
{
    if (has_colour)
        text_add_c(out, style);
}

#endif
