/* Reading the JDK's own classes out of its file lib/modules, which is in the jimage format.
 *
 * The JDK's library for this, libjimage, would bring all of libjvm with it. The file has a header,
 * a perfect hash table of names, the attributes of each resource, strings, and then the resources.
 */
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

#include "host/jvm/bridge/class_files.h"
#include "host/jvm/jdk.h"
#include "vm/collections/array.h"
#include "vm/text/symbol.h"
#include "vm/text/text.h"

#define MAGIC 0xcafedada
#define HASH_MULTIPLIER 0x01000193
/* What comes before the zlib data of a resource that jlink has compressed. */
#define COMPRESSION_HEADER_BYTES 29

typedef struct Header {
    uint32_t magic, version, flags, resource_count, table_length, locations_size, strings_size;
} Header;

typedef struct Image {
    uint32_t table_length; /* 0 if the file cannot be read */
    const int32_t *redirects;
    const uint32_t *offsets;
    const uint8_t *locations;
    const char *strings;
    const uint8_t *resources;
} Image;

enum { END, MODULE, PARENT, BASE, EXTENSION, OFFSET, COMPRESSED_SIZE, SIZE, ATTRIBUTE_COUNT };

typedef struct Location {
    uint64_t attributes[ATTRIBUTE_COUNT];
} Location;

static Image *open_image(void)
{
    Image *image = NEW(Image);
    int file = open(string_to_c(string_format("%s/lib/modules", jdk_home())), O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return image;
    const Header *header =
        mmap(NULL, (size_t)lseek(file, 0, SEEK_END), PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    if (header == MAP_FAILED || header->magic != MAGIC)
        return image;
    image->table_length = header->table_length;
    image->redirects = (const int32_t *)(header + 1);
    image->offsets = (const uint32_t *)(image->redirects + header->table_length);
    image->locations = (const uint8_t *)(image->offsets + header->table_length);
    image->strings = (const char *)image->locations + header->locations_size;
    image->resources = (const uint8_t *)image->strings + header->strings_size;
    return image;
}

static uint32_t slot_of(const Image *image, const char *path, uint32_t seed)
{
    for (; *path != '\0'; path++)
        seed = (seed * HASH_MULTIPLIER) ^ (uint8_t)*path;
    return (seed & INT32_MAX) % image->table_length;
}

/* Each attribute is a byte with its kind and its length, and then its value. */
static Location location_at(const uint8_t *next)
{
    Location location = {0};
    while (*next >> 3 != END) {
        int kind = *next >> 3, length = (*next & 7) + 1;
        uint64_t value = 0;
        for (next++; length > 0; length--)
            value = value << 8 | *next++;
        if (kind < ATTRIBUTE_COUNT)
            location.attributes[kind] = value;
    }
    return location;
}

static Value path_of(const Image *image, const Location *location)
{
    const char *parent = image->strings + location->attributes[PARENT];
    const char *extension = image->strings + location->attributes[EXTENSION];
    return string_format("/%s/%s%s%s%s%s", image->strings + location->attributes[MODULE], parent,
                         parent[0] != '\0' ? "/" : "", image->strings + location->attributes[BASE],
                         extension[0] != '\0' ? "." : "", extension);
}

/* A byte[], or nil. */
static Value read_resource(const Image *image, Value path)
{
    const char *text = string_to_c(path);
    int32_t redirect = image->redirects[slot_of(image, text, HASH_MULTIPLIER)];
    if (redirect == 0)
        return NIL;
    uint32_t slot = redirect < 0 ? (uint32_t)~redirect : slot_of(image, text, (uint32_t)redirect);
    Location location = location_at(image->locations + image->offsets[slot]);
    if (!string_equals(path, path_of(image, &location)))
        return NIL;
    const uint8_t *data = image->resources + location.attributes[OFFSET];
    uLongf size = location.attributes[SIZE], compressed = location.attributes[COMPRESSED_SIZE];
    Value bytes = array_new(ELEMENT_BYTE, (int64_t)size);
    if (compressed == 0)
        memcpy(ARRAY_DATA(uint8_t, bytes), data, size);
    else if (uncompress(ARRAY_DATA(uint8_t, bytes), &size, data + COMPRESSION_HEADER_BYTES,
                        compressed - COMPRESSION_HEADER_BYTES) != Z_OK)
        return NIL;
    return bytes;
}

Value jdk_class_bytes(const char *name)
{
    const Image *image = AS(Image, ONCE(open_image()));
    const char *last_dot = strrchr(name, '.');
    if (image->table_length == 0 || last_dot == NULL)
        return NIL;
    Value package = string_from_utf8(name, (size_t)(last_dot - name));
    /* Two words for each module that has the package: some flags, and its name. */
    Value modules = read_resource(image, string_format("/packages/%S", package));
    char *path = heap_strdup(name);
    for (char *dot = strchr(path, '.'); dot != NULL; dot = strchr(dot, '.'))
        *dot = '/';
    int words = modules == NIL ? 0 : AS(Array, modules)->length / (int)sizeof(uint32_t);
    Value bytes = NIL;
    for (int i = 1; i < words && bytes == NIL; i += 2) {
        const char *module = image->strings + ARRAY_DATA(uint32_t, modules)[i];
        bytes = read_resource(image, string_format("/%s/%s.class", module, path));
    }
    return bytes;
}
