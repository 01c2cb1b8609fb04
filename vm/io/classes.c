/* The classes of java.io's streams, which the runtime itself makes and tests for. Their members are
 * in host/io/. */
#include "vm/io/streams.h"
#include "vm/object/class.h"
#include "vm/text/text.h"

INTERFACE(AutoCloseable, "java.lang.AutoCloseable", "");
INTERFACE(Closeable, "java.io.Closeable", "java.lang.AutoCloseable");
INTERFACE(Readable, "java.lang.Readable", "");

CLASS(InputStream, "java.io.InputStream", "java.io.Closeable");
CLASS(FileInputStream, "java.io.FileInputStream", "java.io.InputStream");
CLASS(ByteArrayInputStream, "java.io.ByteArrayInputStream", "java.io.InputStream");
CLASS(FilterInputStream, "java.io.FilterInputStream", "java.io.InputStream");
CLASS(BufferedInputStream, "java.io.BufferedInputStream", "java.io.FilterInputStream");
CLASS(PushbackInputStream, "java.io.PushbackInputStream", "java.io.FilterInputStream");

CLASS(Reader, "java.io.Reader", "java.lang.Readable java.io.Closeable");
CLASS(StringReader, "java.io.StringReader", "java.io.Reader");
CLASS(CharArrayReader, "java.io.CharArrayReader", "java.io.Reader");
CLASS(InputStreamReader, "java.io.InputStreamReader", "java.io.Reader");
CLASS(FileReader, "java.io.FileReader", "java.io.InputStreamReader");
CLASS(BufferedReader, "java.io.BufferedReader", "java.io.Reader");
CLASS(FilterReader, "java.io.FilterReader", "java.io.Reader");
CLASS(PushbackReader, "java.io.PushbackReader", "java.io.FilterReader");

static void add_written_text(Value self, Text *out)
{
    Stream *stream = AS(Stream, self);
    StreamLock lock;
    stream_lock(&lock, stream);
    if (stream->width == UNITS)
        text_add_units(out, (const uint16_t *)stream->buffer, stream->limit);
    else
        text_add_string(out, string_from_utf8((const char *)stream->buffer, stream->limit));
    stream_unlock(&lock);
}

INTERFACE(Appendable, "java.lang.Appendable", "");
INTERFACE(Flushable, "java.io.Flushable", "");

CLASS(OutputStream, "java.io.OutputStream", "java.io.Closeable java.io.Flushable");
CLASS(FileOutputStream, "java.io.FileOutputStream", "java.io.OutputStream");
CLASS(ByteArrayOutputStream, "java.io.ByteArrayOutputStream", "java.io.OutputStream",
      .to_string = add_written_text);
CLASS(FilterOutputStream, "java.io.FilterOutputStream", "java.io.OutputStream");
CLASS(BufferedOutputStream, "java.io.BufferedOutputStream", "java.io.FilterOutputStream");
CLASS(PrintStream, "java.io.PrintStream",
      "java.io.FilterOutputStream java.lang.Appendable java.io.Closeable");

CLASS(Writer, "java.io.Writer", "java.lang.Appendable java.io.Closeable java.io.Flushable");
CLASS(StringWriter, "java.io.StringWriter", "java.io.Writer", .to_string = add_written_text);
CLASS(CharArrayWriter, "java.io.CharArrayWriter", "java.io.Writer", .to_string = add_written_text);
CLASS(OutputStreamWriter, "java.io.OutputStreamWriter", "java.io.Writer");
CLASS(FileWriter, "java.io.FileWriter", "java.io.OutputStreamWriter");
CLASS(BufferedWriter, "java.io.BufferedWriter", "java.io.Writer");
CLASS(PrintWriter, "java.io.PrintWriter", "java.io.Writer");
