/* Text that is safe to show on a terminal, whatever data it quotes. */
#ifndef FRAMELET_VM_IO_HARMLESS_H
#define FRAMELET_VM_IO_HARMLESS_H

#include "vm/value.h"

/* The only escape sequences that framelet's reports use. */
#define STYLE_ERROR "\033[1;31m"
#define STYLE_MARK "\033[1;33m"
#define STYLE_FAINT "\033[2m"
#define STYLE_PLAIN "\033[0m"

/* string with each control character, but for tabs and line endings, written as \u001b is. With
 * has_styles, the sequences above stay: data must have passed through without it before. */
Value harmless_text(Value string, bool has_styles);

#endif
