/* From offsets in source text to lines and columns. */
#include "vm/code/source.h"

#include <sys/stat.h>

#include "vm/exec/error.h"
#include "vm/io/io.h"
#include "vm/memory/heap.h"
#include "vm/text/text.h"

/* The offset at which each line starts. */
typedef struct LineIndex {
    LIST_OF(int32_t) starts;
} LineIndex;

Source *source_new(const char *name, Value text)
{
    Source *source = NEW(Source);
    *source = (Source){.name = name, .resource = name, .text = text, .first_line = 1};
    return source;
}

Source *source_from_file(const char *path)
{
    Source *source = source_new(path, file_read_text(path));
    struct stat status;
    /* A pipe cannot be read again to compare. */
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode))
        source->file_text = source->text;
    return source;
}

static Value read_file(void *path)
{
    return file_read_text(path);
}

bool source_is_stale(const Source *source)
{
    Value now;
    return source->file_text != NIL &&
           !(try_call(CATCH_HANDLE, read_file, (void *)source->name, &now) &&
             string_equals(now, source->file_text));
}

Value source_text(Source *source)
{
    if (__atomic_load_n(&source->text, __ATOMIC_ACQUIRE) == NIL)
        __atomic_store_n(&source->text, string_from_c(source->utf8), __ATOMIC_RELEASE);
    return source->text;
}

static bool ends_line(const String *text, int32_t offset)
{
    if (text->units[offset] == '\r')
        return offset + 1 == text->length || text->units[offset + 1] != '\n';
    return text->units[offset] == '\n';
}

static const LineIndex *lines_of(Source *source)
{
    const LineIndex *known = __atomic_load_n(&source->lines, __ATOMIC_ACQUIRE);
    if (known != NULL)
        return known;
    const String *text = AS(String, source_text(source));
    LineIndex *lines = NEW(LineIndex);
    *lines = (LineIndex){0};
    LIST_PUSH(lines->starts, text->length > 0 && text->units[0] == BYTE_ORDER_MARK ? 1 : 0);
    for (int32_t offset = 0; offset < text->length; offset++) {
        if (ends_line(text, offset))
            LIST_PUSH(lines->starts, offset + 1);
    }
    __atomic_store_n(&source->lines, lines, __ATOMIC_RELEASE);
    return lines;
}

Position source_position(Source *source, int32_t offset)
{
    const LineIndex *lines = lines_of(source);
    int low = 0, high = lines->starts.count - 1;
    while (low < high) {
        int middle = (low + high + 1) / 2;
        if (lines->starts.items[middle] <= offset)
            low = middle;
        else
            high = middle - 1;
    }
    int32_t start = lines->starts.items[low];
    return (Position){source->first_line + low, offset > start ? offset - start + 1 : 1};
}

Position source_position_by_counting(const Source *source, int32_t offset)
{
    if (source->text == NIL)
        return (Position){0, 0};
    const String *text = AS(String, source->text);
    Position at = {source->first_line, 1};
    for (int32_t i = 0; i < offset; i++) {
        if (ends_line(text, i))
            at = (Position){at.line + 1, 1};
        else if (i > 0 || text->units[0] != BYTE_ORDER_MARK)
            at.column++;
    }
    return at;
}
