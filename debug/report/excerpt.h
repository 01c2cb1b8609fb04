/* Excerpts: the source around a place (place.h), with its expression marked by carets. */
#ifndef FRAMELET_DEBUG_REPORT_EXCERPT_H
#define FRAMELET_DEBUG_REPORT_EXCERPT_H

#include "vm/text/text.h"

#define STYLE_ERROR "\033[1;31m"
#define STYLE_MARK "\033[1;33m"
#define STYLE_FAINT "\033[2m"
#define STYLE_PLAIN "\033[0m"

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
