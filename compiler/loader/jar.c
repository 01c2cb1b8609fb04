/* Jars. Each is opened once and stays open, as on the JVM, so a program goes on loading from the
 * jar that it started with after a build has replaced it. */
#include "compiler/loader/jar.h"

#include <endian.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "host/io/file.h"
#include "host/io/zip_archive.h"
#include "vm/collections/array.h"
#include "vm/collections/collection.h"
#include "vm/collections/vector.h"
#include "vm/memory/heap.h"
#include "vm/numbers/number.h"
#include "vm/object/builtin.h"
#include "vm/text/text.h"

/* The record that ends a zip file with no comment, and where it has the size of the directory. */
#define END_RECORD_BYTES 22
#define DIRECTORY_SIZE_OFFSET 12
#define END_SIGNATURE "PK\5\6"
#define DIRECTORY_SIGNATURE "PK\1\2"

/* A map from path to [archive index]. */
static Value open_jars;

/* Gives [archive index], or nil if the file is no jar. Of two threads that open one at once, both
 * get that of the first. */
static Value jar_at(const char *path)
{
    Value key = string_from_c(path), opened = NIL;
    Value known = __atomic_load_n(&open_jars, __ATOMIC_ACQUIRE);
    while (!coll_contains(known, key)) {
        if (opened == NIL) {
            ZipArchive *archive = zip_archive_open(path);
            if (archive == NULL)
                return NIL;
            opened = VECTOR_OF((Value)archive, zip_archive_index(archive));
        }
        if (__atomic_compare_exchange_n(&open_jars, &known, coll_assoc(known, key, opened), false,
                                        __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
            return opened;
    }
    return coll_get(known, key, NIL);
}

Value jar_index(const char *path)
{
    return coll_nth(jar_at(path), 1, NIL);
}

/* A file of any but the plainest shape may have anything. */
static bool directory_may_have(const char *bytes, size_t size, const char *name)
{
    const char *end = bytes + size - END_RECORD_BYTES;
    uint32_t length;
    memcpy(&length, end + DIRECTORY_SIZE_OFFSET, sizeof length);
    length = le32toh(length);
    bool is_plain = memcmp(end, END_SIGNATURE, strlen(END_SIGNATURE)) == 0 &&
                    length <= size - END_RECORD_BYTES &&
                    memcmp(end - length, DIRECTORY_SIGNATURE, strlen(DIRECTORY_SIGNATURE)) == 0;
    return !is_plain || memmem(end - length, length, name, strlen(name)) != NULL;
}

bool jar_may_have(const char *path, const char *name)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return true;
    off_t size = lseek(file, 0, SEEK_END);
    char *bytes = size < END_RECORD_BYTES
                      ? MAP_FAILED
                      : mmap(NULL, (size_t)size, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    if (bytes == MAP_FAILED)
        return true;
    bool may_have = directory_may_have(bytes, (size_t)size, name);
    munmap(bytes, (size_t)size);
    return may_have;
}

Value jar_read(const char *path, Value name)
{
    Value jar = jar_at(path);
    Value place = coll_get(coll_nth(jar, 1, NIL), name, NIL);
    if (place == NIL)
        return NIL;
    return zip_archive_read(AS(ZipArchive, coll_nth(jar, 0, NONE)), name, as_long(place),
                            MAX_JAR_ENTRY_MEGABYTES);
}

/* Drops carriage returns, and joins each line that starts with a space to the one before. */
static char *unfolded(Value bytes)
{
    size_t size = (size_t)AS(Array, bytes)->length, kept = 0;
    char *text = heap_alloc_bytes(size + 1);
    for (size_t i = 0; i < size; i++) {
        char c = ARRAY_DATA(char, bytes)[i];
        if (c == ' ' && kept > 0 && text[kept - 1] == '\n')
            kept--;
        else if (c != '\r')
            text[kept++] = c;
    }
    text[kept] = '\0';
    return text;
}

char *jar_attribute(const char *path, const char *name)
{
    Value manifest = jar_read(path, string_from_c("META-INF/MANIFEST.MF"));
    char *rest = manifest != NIL ? unfolded(manifest) : NULL;
    while (rest != NULL && *rest != '\n') {
        char *line = strsep(&rest, "\n");
        if (strcasecmp(strsep(&line, ":"), name) == 0 && line != NULL)
            return heap_strdup(line);
    }
    return heap_strdup("");
}

HOST_INTERNAL(rt_jar_entry, "jar-entry", 2, 2, "([jar name])",
              "Gives the bytes of an entry of a jar, or nil.")
{
    return jar_read(path_argument(args[0]), args[1]);
}
