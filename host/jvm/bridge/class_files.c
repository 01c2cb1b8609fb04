/* Reading class files (The Java Virtual Machine Specification, chapter 4): see class_files.h. */
#include "host/jvm/bridge/class_files.h"

#include "host/jvm/jdk.h"
#include "vm/collections/array.h"
#include "vm/collections/collection.h"
#include "vm/collections/vector.h"
#include "vm/exec/error.h"
#include "vm/text/text.h"

#define MAGIC 0xcafebabe
#define EXCEPTIONS "Exceptions"
#define CALLER_SENSITIVE "Ljdk/internal/reflect/CallerSensitive;"

enum { TAG_UTF8 = 1, TAG_LONG = 5, TAG_DOUBLE = 6, TAG_CLASS = 7 };

/* The bytes after each tag of the constant pool, but for a text. */
static const uint8_t constant_sizes[] = {
    [3] = 4,  [4] = 4,  [5] = 8,  [6] = 8,  [7] = 2,  [8] = 2,  [9] = 4,  [10] = 4,
    [11] = 4, [12] = 4, [15] = 3, [16] = 2, [17] = 4, [18] = 4, [19] = 2, [20] = 2,
};

/* The values are no Clojure values, so each goes in a box that a map can compare and print. */
typedef struct Box {
    Object header;
    void *content;
} Box;

void *shared_map_get(const Value *map, Value key)
{
    Value box = coll_get(__atomic_load_n(map, __ATOMIC_ACQUIRE), key, NIL);
    return box == NIL ? NULL : AS(Box, box)->content;
}

void *shared_map_add(Value *map, Value key, void *value)
{
    Box *box = NEW_OBJECT(Box, CLS(Object));
    box->content = value;
    Value known = __atomic_load_n(map, __ATOMIC_ACQUIRE);
    while (!coll_contains(known, key))
        if (__atomic_compare_exchange_n(map, &known, coll_assoc(known, key, (Value)box), false,
                                        __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
            return value;
    return shared_map_get(map, key);
}

typedef struct Input {
    const char *name;
    Value bytes;
    size_t position;
    uint32_t constant_count;
    uint32_t *constants; /* where the tag of each one is */
} Input;

static _Noreturn void throw_damaged(const Input *input)
{
    THROW(ClassFormatError, "The class file of %s is damaged", input->name);
}

static const uint8_t *take_bytes(Input *input, size_t count)
{
    if (count > (size_t)AS(Array, input->bytes)->length - input->position)
        throw_damaged(input);
    input->position += count;
    return ARRAY_DATA(uint8_t, input->bytes) + input->position - count;
}

static uint32_t take_number(Input *input, size_t size)
{
    const uint8_t *bytes = take_bytes(input, size);
    uint32_t number = 0;
    for (size_t i = 0; i < size; i++)
        number = number << 8 | bytes[i];
    return number;
}

static void take_constants(Input *input)
{
    input->constant_count = take_number(input, 2);
    input->constants = NEW_ARRAY(uint32_t, input->constant_count + 1);
    for (uint32_t i = 1; i < input->constant_count; i++) {
        input->constants[i] = (uint32_t)input->position;
        uint32_t tag = take_number(input, 1);
        if (tag != TAG_UTF8 && (tag >= COUNT_OF(constant_sizes) || constant_sizes[tag] == 0))
            throw_damaged(input);
        take_bytes(input, tag == TAG_UTF8 ? take_number(input, 2) : constant_sizes[tag]);
        i += tag == TAG_LONG || tag == TAG_DOUBLE;
    }
}

/* An input that stands just after the tag of a constant. */
static Input constant_at(const Input *input, uint32_t index, uint32_t tag)
{
    if (index >= input->constant_count)
        throw_damaged(input);
    Input constant = *input;
    constant.position = input->constants[index];
    if (take_number(&constant, 1) != tag)
        throw_damaged(input);
    return constant;
}

static char *text_at(const Input *input, uint32_t index)
{
    Input constant = constant_at(input, index, TAG_UTF8);
    size_t size = take_number(&constant, 2);
    char *text = memcpy(heap_alloc_bytes(size + 1), take_bytes(&constant, size), size);
    text[size] = '\0';
    return text;
}

static char *replace_all(char *text, char old, char new)
{
    for (char *found = strchr(text, old); found != NULL; found = strchr(found, old))
        *found = new;
    return text;
}

static const char *class_name_at(const Input *input, uint32_t index)
{
    Input constant = constant_at(input, index, TAG_CLASS);
    return replace_all(text_at(input, take_number(&constant, 2)), '/', '.');
}

/* Passes over a member's attributes, and gives what the one named Exceptions holds, or nil. */
static Value take_exceptions(Input *input)
{
    Value names = NIL;
    for (uint32_t left = take_number(input, 2); left > 0; left--) {
        Input name = constant_at(input, take_number(input, 2), TAG_UTF8);
        size_t size = take_number(input, 4), length = take_number(&name, 2);
        Input content = *input;
        take_bytes(input, size);
        if (length != strlen(EXCEPTIONS) ||
            memcmp(take_bytes(&name, length), EXCEPTIONS, length) != 0)
            continue;
        names = vector_empty();
        for (uint32_t count = take_number(&content, 2); count > 0; count--)
            names =
                vector_conj(names, string_from_c(class_name_at(input, take_number(&content, 2))));
    }
    return names;
}

static void take_members(Input *input, ClassFile *file, bool are_fields)
{
    for (uint32_t left = take_number(input, 2); left > 0; left--) {
        ClassFileMember member = {.flags = (int)take_number(input, 2), .is_field = are_fields};
        member.name = text_at(input, take_number(input, 2));
        member.descriptor = text_at(input, take_number(input, 2));
        member.exceptions = take_exceptions(input);
        LIST_PUSH(file->members, member);
    }
}

/* NULL if the file is that of another class, as it is when a package's folder is on the path. */
static ClassFile *parse(const char *name, Value bytes)
{
    Input input = {.name = name, .bytes = bytes};
    if (take_number(&input, 4) != MAGIC)
        throw_damaged(&input);
    take_number(&input, 4);
    take_constants(&input);
    ClassFile *file = NEW(ClassFile);
    file->looks_at_callers = memmem(ARRAY_DATA(char, bytes), input.position, CALLER_SENSITIVE,
                                    strlen(CALLER_SENSITIVE)) != NULL;
    file->flags = (int)take_number(&input, 2);
    if (strcmp(class_name_at(&input, take_number(&input, 2)), name) != 0)
        return NULL;
    uint32_t superclass = take_number(&input, 2);
    if (superclass != 0)
        LIST_PUSH(file->supers, class_name_at(&input, superclass));
    for (uint32_t left = take_number(&input, 2); left > 0; left--)
        LIST_PUSH(file->supers, class_name_at(&input, take_number(&input, 2)));
    take_members(&input, file, true);
    take_members(&input, file, false);
    return file;
}

const ClassFile *class_file_named(const char *name)
{
    static Value known;
    if (jdk_home() == NULL || strchr(name, '/') != NULL)
        return NULL;
    Value key = string_from_c(name);
    const ClassFile *file = shared_map_get(&known, key);
    if (file != NULL)
        return file;
    Value bytes = jdk_class_bytes(name);
    if (bytes == NIL && !has_prefix(name, "java."))
        bytes = java_classpath.read(
            string_format("%s.class", replace_all(heap_strdup(name), '.', '/')));
    ClassFile *parsed = bytes == NIL ? NULL : parse(name, bytes);
    return parsed == NULL ? NULL : shared_map_add(&known, key, parsed);
}
