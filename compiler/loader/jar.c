/* Jars, through minizip. A jar's directory is read once and kept; its file is open only while an
 * entry is being read, so threads share nothing that changes. */
#include "compiler/loader/jar.h"

#include <minizip/unzip.h>
#include <time.h>

#include "host/io/file.h"
#include "vm/collections/array.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/exec/error.h"
#include "vm/memory/heap.h"
#include "vm/numbers/number.h"
#include "vm/object/builtin.h"
#include "vm/text/symbol.h"
#include "vm/text/text.h"

/* A map from path to index. Two threads may each add one at once: the lost one is made again. */
static Value known_indexes;

static void close_jar(void *jar)
{
    unzClose(jar);
}

/* A map from each name to the offset of its record in the directory. */
static Value read_index(unzFile jar)
{
    char *name = heap_alloc_bytes(UINT16_MAX + 1);
    Value index = map_empty();
    for (int status = unzGoToFirstFile(jar); status == UNZ_OK; status = unzGoToNextFile(jar))
        if (unzGetCurrentFileInfo64(jar, NULL, name, UINT16_MAX + 1, NULL, 0, NULL, 0) == UNZ_OK)
            index = coll_assoc(index, string_from_c(name), long_new((int64_t)unzGetOffset64(jar)));
    return index;
}

Value jar_index(const char *path)
{
    Value key = string_from_c(path);
    Value known = __atomic_load_n(&known_indexes, __ATOMIC_ACQUIRE);
    Value index = coll_get(known, key, NIL);
    unzFile jar = index == NIL ? unzOpen64(path) : NULL;
    if (jar == NULL)
        return index;
    Cleanup cleanup;
    cleanup_push(&cleanup, close_jar, jar);
    index = read_index(jar);
    cleanup_finish(&cleanup);
    __atomic_store_n(&known_indexes, coll_assoc(known, key, index), __ATOMIC_RELEASE);
    return index;
}

/* minizip gives no more than the size that the directory states, and then checks the sum. */
static Value inflate_entry(unzFile jar, const char *path, Value name, int64_t offset)
{
    unz_file_info64 info;
    if (unzSetOffset64(jar, (ZPOS64_T)offset) != UNZ_OK ||
        unzGetCurrentFileInfo64(jar, &info, NULL, 0, NULL, 0, NULL, 0) != UNZ_OK)
        THROW(ZipException, "The directory of %s is damaged at %S", path, name);
    if (info.uncompressed_size > (ZPOS64_T)MAX_JAR_ENTRY_MEGABYTES << 20)
        THROW(ZipException, "%S in %s is larger than the limit of %d MB", name, path,
              MAX_JAR_ENTRY_MEGABYTES);
    int size = (int)info.uncompressed_size;
    Value bytes = array_new(ELEMENT_BYTE, size);
    if (unzOpenCurrentFile(jar) != UNZ_OK ||
        unzReadCurrentFile(jar, ARRAY_DATA(char, bytes), (unsigned)size) != size ||
        unzCloseCurrentFile(jar) != UNZ_OK)
        THROW(ZipException, "%S in %s is damaged", name, path);
    return bytes;
}

Value jar_read(const char *path, Value name)
{
    Value offset = coll_get(jar_index(path), name, NIL);
    unzFile jar = offset == NIL ? NULL : unzOpen64(path);
    if (jar == NULL)
        return NIL;
    Cleanup cleanup;
    cleanup_push(&cleanup, close_jar, jar);
    Value bytes = inflate_entry(jar, path, name, as_long(offset));
    cleanup_finish(&cleanup);
    return bytes;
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

static Value describe_entry(unzFile jar, char *name)
{
    unz_file_info64 info;
    if (unzGetCurrentFileInfo64(jar, &info, name, UINT16_MAX + 1, NULL, 0, NULL, 0) != UNZ_OK)
        THROW(ZipException, "The directory of a zip file is damaged");
    tm_unz date = info.tmu_date;
    struct tm local = {date.tm_sec, date.tm_min,         date.tm_hour,  date.tm_mday,
                       date.tm_mon, date.tm_year - 1900, .tm_isdst = -1};
    return MAP_OF(KEYWORD("name"), string_from_c(name), KEYWORD("size"),
                  long_new((int64_t)info.uncompressed_size), KEYWORD("compressed-size"),
                  long_new((int64_t)info.compressed_size), KEYWORD("crc"),
                  long_new((int64_t)info.crc), KEYWORD("time"), long_new(mktime(&local) * 1000));
}

HOST_INTERNAL(rt_jar_entries, "jar-entries", 1, 1, "([jar])",
              "Gives a map for each entry of a jar, in order, or nil if the file is no jar.")
{
    const char *path = path_argument(args[0]);
    /* The file may have changed since its index was made. */
    __atomic_store_n(&known_indexes, coll_dissoc(known_indexes, string_from_c(path)),
                     __ATOMIC_RELEASE);
    unzFile jar = unzOpen64(path);
    if (jar == NULL)
        return NIL;
    Cleanup cleanup;
    cleanup_push(&cleanup, close_jar, jar);
    char *name = heap_alloc_bytes(UINT16_MAX + 1);
    Value entries = vector_empty();
    for (int status = unzGoToFirstFile(jar); status == UNZ_OK; status = unzGoToNextFile(jar))
        entries = vector_conj(entries, describe_entry(jar, name));
    cleanup_finish(&cleanup);
    return entries;
}
