/* java.util.Base64, on Nettle. Nettle converts the digits; what is written here is where Java's
 * rules differ from its own: line breaks, optional padding, and which characters may be skipped. */
#include <nettle/base64.h>

#include "host/io/families.h"
#include "host/nio/byte_buffer.h"
#include "host/text/locale.h"
#include "vm/collections/array.h"
#include "vm/memory/heap.h"
#include "vm/numbers/digits.h"
#include "vm/numbers/number.h"
#include "vm/text/runs.h"

#define MIME_LINE_DIGITS 76

/* An encoder or a decoder. */
typedef struct Codec {
    Object header;
    bool is_url_safe, is_mime, omits_padding;
    int32_t line_digits; /* a multiple of 4; 0 for one line of any length */
    Value line_break;    /* a byte[] */
} Codec;

CLASS(Base64, "java.util.Base64", "");
CLASS(Base64_Encoder, "java.util.Base64$Encoder", "");
CLASS(Base64_Decoder, "java.util.Base64$Decoder", "");

static Value codec_new(Class *cls, Codec settings)
{
    Codec *codec = NEW(Codec);
    *codec = settings;
    codec->header.cls = cls;
    return (Value)codec;
}

#define SHARED(cls, ...) ONCE(codec_new(CLS(cls), (Codec){__VA_ARGS__}))

STATIC_RETURNING(Base64, getEncoder, 0, 0, SHARED(Base64_Encoder, .is_mime = false))
STATIC_RETURNING(Base64, getUrlEncoder, 0, 0, SHARED(Base64_Encoder, .is_url_safe = true))
STATIC_RETURNING(Base64, getDecoder, 0, 0, SHARED(Base64_Decoder, .is_mime = false))
STATIC_RETURNING(Base64, getUrlDecoder, 0, 0, SHARED(Base64_Decoder, .is_url_safe = true))
STATIC_RETURNING(Base64, getMimeDecoder, 0, 0, SHARED(Base64_Decoder, .is_mime = true))

static struct base64_decode_ctx start_decoding(bool is_url_safe)
{
    struct base64_decode_ctx context;
    (is_url_safe ? base64url_decode_init : base64_decode_init)(&context);
    return context;
}

static bool is_digit(const struct base64_decode_ctx *context, uint8_t byte)
{
    return context->table[byte] >= 0;
}

static Value in_hex(int n)
{
    Text text = {0};
    text_add_long(&text, n, 16);
    return text_to_string(&text);
}

STATIC_METHOD(Base64, getMimeEncoder, 0, 2)
{
    if (argc == 1)
        THROW(IllegalArgumentException, "getMimeEncoder takes a line length and a separator");
    Items line_break = argc == 0 ? (Items){"\r\n", 2} : array_argument(BYTES, args + 1, 1);
    struct base64_decode_ctx alphabet = start_decoding(false);
    for (size_t i = 0; i < line_break.count; i++) {
        uint8_t byte = ((const uint8_t *)line_break.start)[i];
        if (is_digit(&alphabet, byte) || byte == '=')
            THROW(IllegalArgumentException, "Illegal base64 line separator character 0x%S",
                  in_hex(byte));
    }
    int32_t length = argc == 0 ? MIME_LINE_DIGITS : as_int(args[0]);
    Codec settings = {.line_digits = length > 0 ? length / 4 * 4 : 0,
                      .line_break = items_to_array(BYTES, line_break.start, line_break.count)};
    return codec_new(CLS(Base64_Encoder), settings);
}

METHOD(Base64_Encoder, withoutPadding, 0, 0)
{
    Codec settings = *(Codec *)expect(args[0], CLS(Base64_Encoder));
    settings.omits_padding = true;
    return codec_new(CLS(Base64_Encoder), settings);
}

/* Gives the end of what it wrote. */
static char *encode_line(const Codec *codec, char *out, const uint8_t *bytes, size_t count)
{
    char *end = out + BASE64_ENCODE_RAW_LENGTH(count);
    base64_encode_raw(out, count, bytes);
    /* Nettle's call for a whole buffer, which is the fast one, knows only the basic alphabet. */
    for (char *digit = out; codec->is_url_safe && digit < end; digit++)
        if (*digit == '+' || *digit == '/')
            *digit = *digit == '+' ? '-' : '_';
    while (codec->omits_padding && end > out && end[-1] == '=')
        end--;
    return end;
}

static Items encode(Value encoder, Items bytes)
{
    const Codec *codec = expect(encoder, CLS(Base64_Encoder));
    size_t line_bytes = codec->line_digits > 0 ? (size_t)codec->line_digits / 4 * 3 : SIZE_MAX;
    Items line_break =
        codec->line_digits > 0 ? array_argument(BYTES, &codec->line_break, 1) : (Items){0};
    char *start = heap_alloc_bytes(BASE64_ENCODE_RAW_LENGTH(bytes.count) +
                                   bytes.count / line_bytes * line_break.count + 1);
    char *out = start;
    const uint8_t *next = bytes.start;
    size_t left = bytes.count;
    for (; left > line_bytes; left -= line_bytes, next += line_bytes)
        out =
            mempcpy(encode_line(codec, out, next, line_bytes), line_break.start, line_break.count);
    return (Items){start, (size_t)(encode_line(codec, out, next, left) - start)};
}

static _Noreturn void reject(const char *complaint)
{
    THROW(IllegalArgumentException, "%s", complaint);
}

/* text[at] is the first =, and digit_count digits came before it. */
static void check_padding(const Codec *codec, Items text, size_t at, size_t digit_count)
{
    const uint8_t *bytes = text.start;
    size_t in_unit = digit_count % 4;
    if (in_unit == 0 || (in_unit == 2 && (at + 1 == text.count || bytes[++at] != '=')))
        reject("Input byte array has wrong 4-byte ending unit");
    struct base64_decode_ctx alphabet = start_decoding(false);
    for (at++; in_unit != 1 && at < text.count; at++)
        if (!codec->is_mime || is_digit(&alphabet, bytes[at]))
            THROW(IllegalArgumentException, "Input byte array has incorrect ending byte at %ld",
                  (int64_t)at + codec->is_mime);
}

static Items decode(Value decoder, Items text)
{
    const Codec *codec = expect(decoder, CLS(Base64_Decoder));
    if (text.count == 1 && !codec->is_mime)
        reject("Input byte[] should at least have 2 bytes for base64 bytes");
    struct base64_decode_ctx context = start_decoding(codec->is_url_safe);
    const uint8_t *bytes = text.start;
    uint8_t *out = heap_alloc_bytes(BASE64_DECODE_LENGTH(text.count) + 1);
    size_t at = 0, digit_count = 0, size = 0;
    for (; at < text.count && bytes[at] != '='; at++) {
        if (is_digit(&context, bytes[at])) {
            size += (size_t)base64_decode_single(&context, out + size, (char)bytes[at]);
            digit_count++;
        } else if (!codec->is_mime) {
            THROW(IllegalArgumentException, "Illegal base64 character %S",
                  in_hex((int8_t)bytes[at]));
        }
    }
    if (at < text.count)
        check_padding(codec, text, at, digit_count);
    if (digit_count % 4 == 1)
        reject("Last unit does not have enough valid bits");
    return (Items){out, size};
}

/* args holds the codec, and then an array, a buffer, or an array and another to fill. */
static Value convert(Items (*conversion)(Value codec, Items input), const Value *args, int argc)
{
    bool is_buffer = argc == 2 && is_byte_buffer(args[1]);
    Items result = conversion(args[0], is_buffer ? byte_buffer_take_remaining(args[1])
                                                 : array_argument(BYTES, args + 1, 1));
    if (argc == 2) {
        Value array = items_to_array(BYTES, result.start, result.count);
        return is_buffer ? byte_buffer_wrap(array) : array;
    }
    Items target = array_argument(BYTES, args + 2, 1);
    if (target.count < result.count)
        THROW(IllegalArgumentException,
              "Output byte array is too small for %scoding all input bytes",
              conversion == encode ? "en" : "de");
    memcpy(target.start, result.start, result.count);
    return fixnum((int64_t)result.count);
}

METHOD_RETURNING(Base64_Encoder, encode, 1, 2, convert(encode, args, argc))

METHOD(Base64_Encoder, encodeToString, 1, 1)
{
    Items digits = encode(args[0], array_argument(BYTES, args + 1, 1));
    String *text = string_alloc(digits.count);
    widen_bytes(text->units, digits.start, digits.count);
    return (Value)text;
}

METHOD(Base64_Decoder, decode, 1, 2)
{
    if (argc == 2 && is_string(args[1]))
        args[1] = charset_encode(ONCE(string_from_c("ISO-8859-1")), args[1]);
    return convert(decode, args, argc);
}
