/* java.util.Formatter's format strings, as `format` and String.format take them. */
#ifndef FRAMELET_HOST_TEXT_FORMATTER_H
#define FRAMELET_HOST_TEXT_FORMATTER_H

#include "host/text/locale.h"
#include "vm/text/strings.h"

/* locale may be nil. Throws the kinds of IllegalFormatException. */
Value java_format(Value locale, Value format, const Value *arguments, int count);

/* The rest is shared by formatter.c, format_number.c and format_time.c. */

#define UNSPECIFIED (-1)

/* %[index$][flags][width][.precision]conversion */
typedef struct Specifier {
    Units source;
    int index; /* from 1; 0 for the next argument */
    char flags[16];
    int width, precision;
    uint16_t conversion; /* in lower case */
    bool is_upper_case;
    uint16_t time_field; /* the letter after t */
    Value locale;
} Specifier;

static inline bool has_flag(const Specifier *specifier, char flag)
{
    return strchr(specifier->flags, flag) != NULL;
}

_Noreturn void throw_wrong_argument(const Specifier *specifier, Value argument);
/* Throws if the specifier has any of these flags. */
void forbid_flags(const Specifier *specifier, const char *flags);

/* These append an argument that is not nil to an empty text. The caller pads it with spaces. */
void format_integer(Text *out, const Specifier *specifier, Value argument);
void format_decimal(Text *out, const Specifier *specifier, Value argument);
void format_time(Text *out, const Specifier *specifier, Value argument);
bool is_time_field(uint16_t letter);

#endif
