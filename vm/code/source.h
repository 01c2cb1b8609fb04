/* Source text, and spans of it. Code keeps the text that it was compiled from, so a place can be
 * shown even after the file has changed. */
#ifndef FRAMELET_VM_CODE_SOURCE_H
#define FRAMELET_VM_CODE_SOURCE_H

#include "vm/value.h"

typedef struct Source {
    const char *name;     /* for messages: a path as the user gave it, or "REPL" */
    const char *resource; /* for *file* and :file: the path within the classpath, else the name */
    Value text;           /* read it with source_text */
    Value file_text;  /* what the file `name` held when it was read; nil if there is no such file */
    const char *utf8; /* text of the built-in library that is not decoded yet */
    int first_line;   /* the number of its first line */
    bool is_library;  /* part of lib/ */
    const struct LineIndex *lines;
} Source;

/* Offsets count UTF-16 units; the end is exclusive. source is NULL where there is no text. */
typedef struct Span {
    Source *source;
    int32_t start, end;
} Span;

/* Both count from 1. */
typedef struct Position {
    int line, column;
} Position;

Source *source_new(const char *name, Value text);
/* Throws if the file cannot be read. */
Source *source_from_file(const char *path);
/* Whether its file now holds other text, or is gone. */
bool source_is_stale(const Source *source);
Value source_text(Source *source);
Position source_position(Source *source, int32_t offset);
/* The same, but slow. It allocates nothing, and gives line 0 for text that is not decoded yet. */
Position source_position_by_counting(const Source *source, int32_t offset);

#endif
