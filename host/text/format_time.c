/* The %t conversions of format strings, in English and the local time zone. */
#include <stdio.h>
#include <time.h>

#include "host/text/formatter.h"
#include "vm/numbers/number.h"
#include "vm/object/class_loading.h"
#include "vm/object/member.h"
#include "vm/object/upcalls.h"

/* The fields that strftime can write, with what it needs for each. */
static const char *const strftime_formats[128] = {
    ['H'] = "%H",          ['I'] = "%I",  ['k'] = "%-H", ['l'] = "%-I",
    ['M'] = "%M",          ['S'] = "%S",  ['p'] = "%P",  ['z'] = "%z",
    ['Z'] = "%Z",          ['s'] = "%s",  ['B'] = "%B",  ['b'] = "%b",
    ['h'] = "%b",          ['A'] = "%A",  ['a'] = "%a",  ['C'] = "%C",
    ['Y'] = "%04Y",        ['y'] = "%y",  ['j'] = "%j",  ['m'] = "%m",
    ['d'] = "%d",          ['e'] = "%-d", ['R'] = "%R",  ['T'] = "%T",
    ['r'] = "%I:%M:%S %p", ['D'] = "%D",  ['F'] = "%F",  ['c'] = "%a %b %d %T %Z %Y",
};

/* The same fields for DateTimeFormatter, since the values of java.time have their own zones. */
static const char *const temporal_patterns[128] = {
    ['H'] = "HH",       ['I'] = "hh",         ['k'] = "H",
    ['l'] = "h",        ['M'] = "mm",         ['S'] = "ss",
    ['L'] = "SSS",      ['N'] = "SSSSSSSSS",  ['z'] = "xx",
    ['Z'] = "z",        ['B'] = "MMMM",       ['b'] = "MMM",
    ['h'] = "MMM",      ['A'] = "EEEE",       ['a'] = "EEE",
    ['Y'] = "yyyy",     ['y'] = "yy",         ['j'] = "DDD",
    ['m'] = "MM",       ['d'] = "dd",         ['e'] = "d",
    ['R'] = "HH:mm",    ['T'] = "HH:mm:ss",   ['r'] = "hh:mm:ss a",
    ['D'] = "MM/dd/yy", ['F'] = "yyyy-MM-dd", ['c'] = "EEE MMM dd HH:mm:ss z yyyy",
};

bool is_time_field(uint16_t letter)
{
    return letter == 'L' || letter == 'N' || letter == 'Q' ||
           (letter < COUNT_OF(strftime_formats) && strftime_formats[letter] != NULL);
}

static int64_t epoch_millis(const Specifier *specifier, Value moment)
{
    static const char *const getters[] = {"getTimeInMillis", "toEpochMilli", "getTime"};
    if (has_class(moment, CLS(Long)) || is_fixnum(moment))
        return as_long(moment);
    for (size_t i = 0; i < COUNT_OF(getters); i++)
        if (member_find(class_of(moment), MEMBER_METHOD, getters[i], 1) != NONE)
            return as_long(CALL_METHOD(getters[i], moment));
    throw_wrong_argument(specifier, moment);
}

void format_time(Text *out, const Specifier *specifier, Value argument)
{
    const char *pattern = temporal_patterns[specifier->time_field];
    if (pattern != NULL && is_instance(argument, CLS(Temporal))) {
        Value formatter = call_host_static(UPCALL_CLASS(DateTimeFormatter), "ofPattern",
                                           (Value[]){string_from_c(pattern)}, 1);
        text_add_string(out, CALL_METHOD("format", formatter, argument));
        return;
    }
    int64_t millis = epoch_millis(specifier, argument);
    int millis_of_second = (int)((millis % 1000 + 1000) % 1000);
    char text[128] = "";
    if (specifier->time_field == 'Q') {
        text_add_integer(out, millis);
    } else if (specifier->time_field == 'L' || specifier->time_field == 'N') {
        snprintf(text, sizeof text, "%03d%s", millis_of_second,
                 specifier->time_field == 'N' ? "000000" : "");
    } else {
        time_t seconds = (millis - millis_of_second) / 1000;
        struct tm fields;
        if (localtime_r(&seconds, &fields) != NULL)
            strftime(text, sizeof text, strftime_formats[specifier->time_field], &fields);
    }
    text_add_c(out, text);
}
