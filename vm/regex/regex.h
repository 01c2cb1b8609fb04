/* Regular expressions: java.util.regex.Pattern on PCRE2. */
#ifndef FRAMELET_VM_REGEX_REGEX_H
#define FRAMELET_VM_REGEX_REGEX_H

#include "vm/value.h"

/* Throws PatternSyntaxException. The class is CLS(Pattern); its str is its source. */
Value pattern_compile(Value source, int java_flags);

#endif
