/* The files of the web page, which assets.S puts inside the program. All of them are text. */
#include "vm/object/builtin.h"
#include "vm/text/text.h"

typedef struct Asset {
    const char *name, *text;
} Asset;

/* Ends with a row of nulls. The boot program goes without, so that a change to the page does not
 * make the library image again. */
extern const Asset web_assets[] __attribute__((weak));

DEBUG_INTERNAL(web_asset, "web-asset", 1, 1, "([name])",
               "The text of a file of debug/fronts/web/page, or nil.")
{
    as_string(args[0]);
    for (const Asset *asset = web_assets; asset->name != NULL; asset++)
        if (string_equals_c(args[0], asset->name))
            return string_from_c(asset->text);
    return NIL;
}
