/* Readers and writers of text. These functions take any java.io.Writer or Reader, a program's own
 * proxy included. */
#ifndef FRAMELET_VM_IO_IO_H
#define FRAMELET_VM_IO_IO_H

#include "vm/text/text.h"

#define END_OF_INPUT (-1)

void writer_write(Value writer, const uint16_t *units, size_t length);
void writer_write_string(Value writer, Value string);
/* Writes a message made by text_format. */
void writer_format(Value writer, const char *format, ...);
void writer_flush(Value writer);

/* The next UTF-16 unit, or END_OF_INPUT. */
int reader_read(Value reader);
/* reader must be a PushbackReader. */
void reader_unread(Value reader, int unit);
/* The next line without its ending, or nil. */
Value reader_read_line(Value reader);

/* A UTF-8 writer on an open file descriptor. */
Value writer_on_descriptor(int descriptor);

/* The process's own streams, which are the roots of *in*, *out* and *err*. */
Value standard_input(void);
Value standard_output(void);
Value standard_error(void);

/* A whole UTF-8 file as a string; throws FileNotFoundException or IOException. */
Value file_read_text(const char *path);

/* Tells whoever asked (review-exit!) that the process will exit, and gives the status to use. */
int process_exit_status(int status);
/* Does that, runs shutdown hooks, flushes the standard streams and exits: with 1 if output was
 * lost. */
_Noreturn void process_exit(int status);

#endif
