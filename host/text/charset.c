/* java.nio.charset.Charset and StandardCharsets. A charset is just a name that iconv knows; the
 * readers and writers do the converting. */
#include <iconv.h>
#include <strings.h>

#include "host/text/locale.h"
#include "vm/collections/array.h"
#include "vm/exec/error.h"
#include "vm/io/io.h"
#include "vm/io/streams.h"
#include "vm/memory/heap.h"
#include "vm/object/builtin.h"
#include "vm/object/member.h"
#include "vm/text/strings.h"
#include "vm/text/symbol.h"

typedef struct Charset {
    Object header;
    Value name;
} Charset;

static const struct {
    const char *alias, *name;
} aliases[] = {
    {"UTF8", "UTF-8"},
    {"UTF16", "UTF-16"},
    {"ASCII", "US-ASCII"},
    {"latin1", "ISO-8859-1"},
    {"ISO8859_1", "ISO-8859-1"},
    {"ISO8859-1", "ISO-8859-1"},
    {"ISO_8859_1", "ISO-8859-1"},
    {"Cp1252", "windows-1252"},
    {"SJIS", "Shift_JIS"},
};

static Value canonical_name(Value name)
{
    const char *text = string_to_c(name);
    for (size_t i = 0; i < COUNT_OF(aliases); i++)
        if (strcasecmp(text, aliases[i].alias) == 0 || strcasecmp(text, aliases[i].name) == 0)
            return string_from_c(aliases[i].name);
    return (strncasecmp(text, "windows", 7) == 0 ? string_to_lower : string_to_upper)(name, NULL);
}

static bool is_legal_name(Value name)
{
    size_t size;
    const char *text = string_to_utf8(name, &size);
    return size > 0 && strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
                                    "0123456789-+.:_") == size;
}

static bool is_utf8(Value name)
{
    return string_equals_c(name, "UTF-8");
}

/* name is canonical. */
static bool is_supported(Value name)
{
    if (is_utf8(name))
        return true;
    if (!is_legal_name(name))
        return false;
    iconv_t converter = iconv_open(string_to_c(name), "UTF-8");
    if (converter == (iconv_t)-1)
        return false;
    iconv_close(converter);
    return true;
}

static Value charset_new(Value name)
{
    Charset *charset = NEW_OBJECT(Charset, CLS(Charset));
    charset->name = name;
    return (Value)charset;
}

static Value name_of_charset(Value charset)
{
    if (charset == NIL)
        return ONCE(string_from_c("UTF-8"));
    if (!is_string(charset))
        return ((Charset *)expect(charset, CLS(Charset)))->name;
    Value name = canonical_name(charset);
    if (!is_supported(name))
        THROW(UnsupportedEncodingException, "%S", charset);
    return name;
}

Value charset_decode(Value charset, Value bytes, int32_t start, int32_t count)
{
    Value name = name_of_charset(charset);
    uint8_t *first = ARRAY_DATA(uint8_t, bytes) + start;
    if (is_utf8(name))
        return string_from_utf8((const char *)first, (size_t)count);
    return decode_bytes(bytes, (Items){first, (size_t)count}, name);
}

Value charset_encode(Value charset, Value string)
{
    Value name = name_of_charset(charset);
    if (is_utf8(name)) {
        size_t size;
        const char *utf8 = string_to_utf8(string, &size);
        Value bytes = array_new(ELEMENT_BYTE, (int64_t)size);
        memcpy(ARRAY_DATA(char, bytes), utf8, size);
        return bytes;
    }
    Value output = construct(CLS(ByteArrayOutputStream), NULL, 0);
    Value writer = construct(CLS(OutputStreamWriter), (Value[]){output, name}, 2);
    writer_write_string(writer, string);
    CALL_METHOD("close", writer);
    return CALL_METHOD("toByteArray", output);
}

static void charset_to_string(Value self, Text *out)
{
    text_add_string(out, AS(Charset, self)->name);
}

static bool charset_equals(Value self, Value other)
{
    return has_class(other, CLS(Charset)) &&
           string_equals(AS(Charset, self)->name, AS(Charset, other)->name);
}

static int32_t charset_hash_code(Value self)
{
    return string_hash_code(AS(Charset, self)->name);
}

static int compare_charsets(Value self, Value other)
{
    const Charset *that = expect(other, CLS(Charset));
    return units_compare_ignoring_case(string_units(AS(Charset, self)->name),
                                       string_units(that->name));
}

CLASS(Charset, "java.nio.charset.Charset", "java.lang.Comparable", .to_string = charset_to_string,
      .equals = charset_equals, .hash_code = charset_hash_code, .compare = compare_charsets);
CLASS(StandardCharsets, "java.nio.charset.StandardCharsets", "");

#define STANDARD_CHARSET(field, name)                  \
    STATIC_FIELD(StandardCharsets, field)              \
    {                                                  \
        return ONCE(charset_new(string_from_c(name))); \
    }

STANDARD_CHARSET(UTF_8, "UTF-8")
STANDARD_CHARSET(UTF_16, "UTF-16")
STANDARD_CHARSET(UTF_16BE, "UTF-16BE")
STANDARD_CHARSET(UTF_16LE, "UTF-16LE")
STANDARD_CHARSET(US_ASCII, "US-ASCII")
STANDARD_CHARSET(ISO_8859_1, "ISO-8859-1")

STATIC_METHOD(Charset, defaultCharset, 0, 0)
{
    return charset_new(name_of_charset(NIL));
}

STATIC_METHOD(Charset, forName, 1, 1)
{
    if (!is_legal_name(args[0]))
        THROW(IllegalCharsetNameException, "%S", args[0]);
    Value name = canonical_name(args[0]);
    if (!is_supported(name))
        THROW(UnsupportedCharsetException, "%S", args[0]);
    return charset_new(name);
}

STATIC_METHOD(Charset, isSupported, 1, 1)
{
    return boolean(is_supported(canonical_name(args[0])));
}

METHOD(Charset, name, 0, 0)
{
    return AS(Charset, args[0])->name;
}

METHOD(Charset, displayName, 0, 1)
{
    return AS(Charset, args[0])->name;
}
