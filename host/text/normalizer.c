/* Unicode normalization, for java.text.Normalizer in lib/framelet/host/text/strings.clj. */
#include <stdlib.h>
#include <uninorm.h>

#include "vm/exec/error.h"
#include "vm/object/builtin.h"
#include "vm/text/text.h"

HOST_INTERNAL(rt_normalize, "normalize", 3, 3, "([text composes? compatible?])",
              "Gives text in one of the forms NFC, NFD, NFKC and NFKD.")
{
    const String *text = as_string(args[0]);
    uninorm_t composing = is_truthy(args[2]) ? UNINORM_NFKC : UNINORM_NFC;
    size_t length = 0;
    uint16_t *units =
        u16_normalize(is_truthy(args[1]) ? composing : uninorm_decomposing_form(composing),
                      text->units, (size_t)text->length, NULL, &length);
    if (units == NULL)
        THROW(OutOfMemoryError, "Cannot normalize a string of %d characters", text->length);
    Cleanup cleanup;
    cleanup_push(&cleanup, free, units);
    Value result = string_new(units, length);
    cleanup_finish(&cleanup);
    return result;
}
