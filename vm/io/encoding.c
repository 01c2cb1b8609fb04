/* Readers that decode bytes and writers that encode text. UTF-8 goes through libunistring, which
 * costs nothing to set up, and every other charset through iconv. */
#include <errno.h>
#include <iconv.h>
#include <strings.h>
#include <unistr.h>

#include "vm/io/streams.h"
#include "vm/memory/collector.h"
#include "vm/memory/heap.h"
#include "vm/object/upcalls.h"
#include "vm/text/runs.h"

#define REPLACEMENT 0xfffd
#define LONGEST_SEQUENCE 8
#define ENCODING_BATCH 512
#define NATIVE_UTF16 (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? "UTF-16LE" : "UTF-16BE")

typedef struct Coder {
    Stream stream;
    Value charset_name;
    iconv_t converter; /* NULL for UTF-8 */
    /* Decoding: the bytes that have been read and not yet turned into text. */
    uint8_t *bytes;
    size_t byte_count;
    bool awaits_byte_order; /* of plain UTF-16, until its first two bytes have come */
    /* Encoding: a high surrogate whose partner is still to come, or 0. */
    uint16_t held_surrogate;
    bool owes_byte_order_mark;
} Coder;

static void close_converter(void *coder, UNUSED void *data)
{
    iconv_close(((Coder *)coder)->converter);
}

static Coder *coder_new(Class *cls, const StreamKind *kind, Value inner, Value charset)
{
    if (charset != NIL && !is_string(charset))
        expect(charset, UPCALL_CLASS(Charset));
    Coder *coder = (Coder *)stream_new(cls, sizeof(Coder), kind, UNITS, inner);
    coder->charset_name = charset;
    const char *name = charset == NIL ? "UTF-8" : string_to_c(to_str(charset));
    if (strcasecmp(name, "UTF-8") == 0 || strcasecmp(name, "UTF8") == 0)
        return coder;

    bool encodes = kind->write != NULL;
    /* Java writes UTF-16 with the high byte first, on any machine. */
    bool is_plain_utf16 = strcasecmp(name, "UTF-16") == 0;
    coder->owes_byte_order_mark = is_plain_utf16 && encodes;
    coder->awaits_byte_order = is_plain_utf16 && !encodes;
    if (coder->owes_byte_order_mark)
        name = "UTF-16BE";
    iconv_t converter = encodes ? iconv_open(name, NATIVE_UTF16) : iconv_open(NATIVE_UTF16, name);
    if (converter == (iconv_t)-1)
        THROW(UnsupportedEncodingException, "%s", name);
    coder->converter = converter;
    coder->stream.owner = (Value)coder;
    collector_on_death(coder, close_converter);
    return coder;
}

Value stream_charset_name(Stream *stream)
{
    Value name = ((Coder *)stream)->charset_name;
    return name == NIL ? string_from_c("UTF-8") : to_str(name);
}

/* What is left to convert, and the room left for the result. */
typedef struct Conversion {
    char *in, *out;
    size_t in_left, out_left;
} Conversion;

static void put_unit(Conversion *conversion, uint16_t unit)
{
    memcpy(conversion->out, &unit, sizeof unit);
    conversion->out += sizeof unit;
    conversion->out_left -= sizeof unit;
}

static void advance(Conversion *conversion, size_t size)
{
    conversion->in += size;
    conversion->in_left -= size;
}

static void copy_ascii(Conversion *conversion)
{
    const uint8_t *bytes = (const uint8_t *)conversion->in;
    size_t room = conversion->out_left / UNITS;
    size_t count = ascii_bytes_at(bytes, conversion->in_left < room ? conversion->in_left : room);
    widen_bytes((uint16_t *)conversion->out, bytes, count);
    conversion->out += count * UNITS;
    conversion->out_left -= count * UNITS;
    advance(conversion, count);
}

/* Each decoder stops before a sequence that is cut short, or when the room is used up. */
static void decode_utf8(Conversion *conversion)
{
    const int incomplete = -2;
    while (conversion->in_left > 0 && conversion->out_left >= 2 * sizeof(uint16_t)) {
        const uint8_t *bytes = (const uint8_t *)conversion->in;
        if (bytes[0] < 0x80) {
            copy_ascii(conversion);
            continue;
        }
        ucs4_t code_point;
        int size = u8_mbtoucr(&code_point, bytes, conversion->in_left);
        if (size == incomplete)
            return;
        if (size < 0)
            size = u8_mbtouc(&code_point, bytes, conversion->in_left);
        uint16_t units[2];
        int count = u16_uctomb(units, code_point, 2);
        for (int i = 0; i < count; i++)
            put_unit(conversion, units[i]);
        advance(conversion, (size_t)size);
    }
}

/* Gives true if it stopped at something that has no conversion. */
static bool convert(iconv_t converter, Conversion *conversion)
{
    size_t result = iconv(converter, &conversion->in, &conversion->in_left, &conversion->out,
                          &conversion->out_left);
    return result == (size_t)-1 && errno == EILSEQ;
}

static void decode_other(iconv_t converter, Conversion *conversion)
{
    while (convert(converter, conversion) && conversion->out_left >= sizeof(uint16_t)) {
        put_unit(conversion, REPLACEMENT);
        advance(conversion, 1);
    }
}

/* Where there is no mark, Java takes the high byte to be first, and iconv would take the machine's
 * order. So iconv is shown a mark. */
static void settle_byte_order(Coder *coder)
{
    char high_first[] = "\xfe\xff";
    uint16_t room;
    coder->awaits_byte_order = false;
    if (memcmp(coder->bytes, high_first, 2) != 0 && memcmp(coder->bytes, "\xff\xfe", 2) != 0)
        convert(coder->converter, &(Conversion){high_first, (char *)&room, 2, sizeof room});
}

static size_t decode_waiting_bytes(Coder *coder, void *units, size_t most)
{
    if (coder->awaits_byte_order && coder->byte_count >= 2)
        settle_byte_order(coder);
    Conversion conversion = {(char *)coder->bytes, units, coder->byte_count, most * UNITS};
    if (coder->converter == NULL)
        decode_utf8(&conversion);
    else
        decode_other(coder->converter, &conversion);
    memmove(coder->bytes, conversion.in, conversion.in_left);
    coder->byte_count = conversion.in_left;
    return most - conversion.out_left / UNITS;
}

/* The stream is buffered, so there is always room for a surrogate pair. */
static size_t read_decoding(Stream *stream, void *units, size_t most)
{
    Coder *coder = (Coder *)stream;
    if (coder->bytes == NULL)
        coder->bytes = heap_alloc_bytes(STREAM_BUFFER_ITEMS + LONGEST_SEQUENCE);
    size_t count;
    while ((count = decode_waiting_bytes(coder, units, most)) == 0) {
        size_t kept = coder->byte_count;
        size_t room = STREAM_BUFFER_ITEMS + LONGEST_SEQUENCE - kept;
        size_t added = input_read(stream->inner, BYTES, coder->bytes + kept, room);
        coder->byte_count = added == 0 ? 0 : kept + added;
        if (added == 0) {
            *(uint16_t *)units = REPLACEMENT;
            return kept > 0;
        }
    }
    return count;
}

static size_t available_to_decode(Stream *stream)
{
    return ((Coder *)stream)->byte_count + input_available(stream->inner, BYTES);
}

Stream *reader_decoding(Class *cls, Value input, Value charset)
{
    static const StreamKind kind = {.read = read_decoding, .available = available_to_decode};
    expect(input, CLS(InputStream));
    Stream *stream = &coder_new(cls, &kind, input, charset)->stream;
    stream->is_buffered = true;
    return stream;
}

Value decode_bytes(Value owner, Items bytes, Value charset)
{
    Stream *input = input_on_memory(CLS(ByteArrayInputStream), BYTES, owner, bytes);
    Stream *reader = reader_decoding(CLS(InputStreamReader), (Value)input, charset);
    Items units = input_read_fully((Value)reader, UNITS, SIZE_MAX);
    return string_new(units.start, units.count);
}

/* Puts the bytes for a code point at out, and gives their number. What has no encoding is a ?. */
static size_t encode(Coder *coder, ucs4_t code_point, uint8_t *out)
{
    if (code_point >= 0xd800 && code_point <= 0xdfff)
        code_point = '?';
    if (coder->converter == NULL)
        return (size_t)u8_uctomb(out, code_point, LONGEST_SEQUENCE);
    uint16_t units[2];
    size_t size = (size_t)u16_uctomb(units, code_point, 2) * UNITS;
    Conversion conversion = {(char *)units, (char *)out, size, LONGEST_SEQUENCE};
    if (convert(coder->converter, &conversion) && code_point != '?')
        return encode(coder, '?', out);
    return LONGEST_SEQUENCE - conversion.out_left;
}

static size_t encode_unit(Coder *coder, uint16_t unit, uint8_t *out)
{
    uint16_t pair[2] = {coder->held_surrogate, unit};
    coder->held_surrogate = 0;
    size_t size = 0;
    if (pair[0] != 0) {
        ucs4_t code_point;
        if (u16_mbtoucr(&code_point, pair, 2) == 2)
            return encode(coder, code_point, out);
        size = encode(coder, '?', out);
    }
    if (unit < 0xd800 || unit > 0xdbff)
        return size + encode(coder, unit, out + size);
    coder->held_surrogate = unit;
    return size;
}

static size_t write_encoding(Stream *stream, const void *items, size_t count)
{
    Coder *coder = (Coder *)stream;
    const uint16_t *units = items;
    uint8_t bytes[ENCODING_BATCH + 2 * LONGEST_SEQUENCE];
    size_t size = coder->owes_byte_order_mark ? encode(coder, BYTE_ORDER_MARK, bytes) : 0;
    coder->owes_byte_order_mark = false;
    size_t taken = 0;
    if (coder->converter == NULL && coder->held_surrogate == 0) {
        size = taken = ascii_units_at(units, count < ENCODING_BATCH ? count : ENCODING_BATCH);
        narrow_units(bytes, units, taken);
    }
    while (taken < count && size < ENCODING_BATCH)
        size += encode_unit(coder, units[taken++], bytes + size);
    output_write(stream->inner, BYTES, bytes, size);
    return taken;
}

static void finish_encoding(Stream *stream)
{
    uint8_t bytes[LONGEST_SEQUENCE];
    Coder *coder = (Coder *)stream;
    if (coder->held_surrogate != 0)
        output_write(stream->inner, BYTES, bytes, encode(coder, '?', bytes));
    if (coder->converter == NULL)
        return;
    /* A charset with shift states, such as ISO-2022-JP, ends by returning to the first. */
    Conversion conversion = {NULL, (char *)bytes, 0, sizeof bytes};
    convert(coder->converter, &conversion);
    output_write(stream->inner, BYTES, bytes, sizeof bytes - conversion.out_left);
}

Stream *writer_encoding(Class *cls, Value output, Value charset)
{
    static const StreamKind kind = {.write = write_encoding, .close = finish_encoding};
    Stream *bytes = stream_of(output, CLS(OutputStream));
    /* A PrintStream does its own buffering, so that System/out and *out* keep their order. */
    if (bytes == NULL || !(bytes->is_buffered || has_class(output, CLS(PrintStream))))
        bytes = output_to_stream(CLS(BufferedOutputStream), sizeof(Stream), BYTES, output, true);
    return &coder_new(cls, &kind, (Value)bytes, charset)->stream;
}
