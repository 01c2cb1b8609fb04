/* Encoding values and compiled functions into the library image. compiler/image/decode.c is the
 * mirror of it. */
#include "compiler/image/encode.h"

#include <errno.h>
#include <stdio.h>

#include "compiler/image/format.h"
#include "vm/base/name_index.h"
#include "vm/code/opcodes.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/exec/error.h"
#include "vm/memory/heap.h"
#include "vm/numbers/number.h"
#include "vm/object/class_loading.h"
#include "vm/object/member.h"
#include "vm/object/namespace.h"
#include "vm/object/type.h"
#include "vm/seqs/seq.h"
#include "vm/text/text.h"

static LIST_OF(uint8_t) bytes;
static LIST_OF(IndexSlot) records;
static ValueList shared;
static Value shared_numbers;

static uint32_t put_bytes(const void *data, size_t size)
{
    uint32_t offset = (uint32_t)bytes.count;
    while ((size_t)bytes.capacity < offset + size)
        bytes.items = heap_grow(bytes.items, &bytes.capacity, 1);
    if (size > 0)
        memcpy(bytes.items + offset, data, size);
    bytes.count += (int)size;
    return offset;
}

/* The header is filled in last, but its room comes first. */
static uint32_t position(void)
{
    if (bytes.count == 0)
        put_bytes(&(ImageHeader){0}, sizeof(ImageHeader));
    return (uint32_t)bytes.count;
}

void image_put(uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        LIST_PUSH(bytes, (uint8_t)(number | 0x80));
    LIST_PUSH(bytes, (uint8_t)number);
}

void image_put_c_string(const char *text)
{
    put_bytes(text, strlen(text) + 1);
}

void image_begin_record(Value key)
{
    uint32_t key_offset = position();
    image_put_c_string(string_to_c(key));
    LIST_PUSH(records, (IndexSlot){key_offset, position()});
}

static bool put_item(Value item, UNUSED void *data)
{
    image_put_value(item);
    return true;
}

static bool put_entry(Value key, Value value, void *data)
{
    return put_item(key, data) && put_item(value, data);
}

static void put_collection(ImageTag tag, Value coll)
{
    image_put(tag);
    image_put((uint64_t)coll_count(coll) * (tag == TAG_MAP ? 2 : 1));
    if (tag == TAG_MAP)
        coll_each_entry(coll, put_entry, NULL);
    else
        seq_each(coll, put_item, NULL);
}

static void put_string(Value string)
{
    image_put(TAG_STRING);
    image_put((uint64_t)AS(String, string)->length);
    for (int i = 0; i < AS(String, string)->length; i++)
        image_put(AS(String, string)->units[i]);
}

static void put_pair(ImageTag tag, Value first, Value second)
{
    image_put(tag);
    image_put_value(first);
    image_put_value(second);
}

static void put_class(const Class *cls)
{
    bool is_host = !(cls->flags & CLASS_DEFINED) || library_class_namespace(cls->name) != NULL;
    image_put(is_host ? TAG_HOST_CLASS : TAG_TYPE);
    image_put_c_string(cls->name);
    if (is_host)
        return;
    const Type *type = (const Type *)cls;
    image_put(type->kind);
    image_put_value(type->fields);
    image_put_value(type->interfaces);
}

static void put_member_site(const MemberSite *site)
{
    image_put(TAG_MEMBER_SITE);
    image_put(site->kind);
    image_put_value((Value)site->owner);
    image_put_c_string(site->name);
}

static void put_number(Value number)
{
    Text text = {0};
    number_print(&text, number);
    image_put(TAG_NUMBER);
    image_put_value(text_to_string(&text));
}

static void put_object(Value v)
{
    if (is_string(v)) {
        put_string(v);
    } else if (is_symbol(v)) {
        put_pair(TAG_SYMBOL, AS(Symbol, v)->ns, AS(Symbol, v)->name);
        image_put(AS(Symbol, v)->is_generated);
        image_put((uint8_t)AS(Symbol, v)->short_arg);
    } else if (is_keyword(v)) {
        put_pair(TAG_KEYWORD, AS(Keyword, v)->ns, AS(Keyword, v)->name);
    } else if (is_var(v) && AS(Var, v)->ns != NULL) {
        put_pair(TAG_VAR, (Value)AS(Var, v)->ns, AS(Var, v)->name);
    } else if (is_namespace(v)) {
        image_put(TAG_NAMESPACE);
        image_put_value(AS(Namespace, v)->name);
    } else if (has_class(v, CLS(Pattern))) {
        image_put(TAG_PATTERN);
        image_put_value(to_str(v));
    } else if (has_class(v, CLS(Builtin))) {
        image_put(TAG_BUILTIN);
        image_put_c_string(AS(Builtin, v)->ns != NULL ? AS(Builtin, v)->ns : "");
        image_put_c_string(AS(Builtin, v)->name);
    } else if (has_class(v, CLS(MemberSite))) {
        put_member_site(AS(MemberSite, v));
    } else if (is_class(v)) {
        put_class(AS(Class, v));
    } else if (is_number(v)) {
        put_number(v);
    } else if (has_trait(v, TRAIT_SEQ)) {
        put_collection(TAG_LIST, v);
    } else if (has_trait(v, TRAIT_VECTOR)) {
        put_collection(TAG_VECTOR, v);
    } else if (has_trait(v, TRAIT_COLL) && !has_trait(v, TRAIT_SORTED) &&
               !has_trait(v, TRAIT_RECORD) && !has_trait(v, TRAIT_SEQUENTIAL)) {
        put_collection(has_trait(v, TRAIT_MAP) ? TAG_MAP : TAG_SET, v);
    } else {
        THROW(IllegalArgumentException, "The library image cannot hold %V, a %C", v, v);
    }
}

/* A list's place in lib/ would only mislead in the code that a macro builds from it. */
static Value kept_meta(Value v)
{
    if (!is_symbol(v) && !has_trait(v, TRAIT_COLL))
        return NIL;
    Value meta = meta_of(v);
    if (has_trait(v, TRAIT_SEQ))
        meta = coll_dissoc(coll_dissoc(meta, KEYWORD("line")), KEYWORD("column"));
    return coll_count(meta) > 0 ? meta : NIL;
}

static bool is_shared(Value v)
{
    return is_keyword(v) || is_var(v) || is_class(v) || is_namespace(v) ||
           has_class(v, CLS(Builtin)) || (is_symbol(v) && !AS(Symbol, v)->is_generated);
}

static void put_shared(Value v)
{
    Value number = coll_get(shared_numbers, v, NIL);
    if (number == NIL) {
        number = fixnum(shared.count);
        shared_numbers = coll_assoc(shared_numbers, v, number);
        LIST_PUSH(shared, v);
    }
    image_put(TAG_SHARED);
    image_put((uint64_t)fixnum_value(number));
}

void image_put_value(Value v)
{
    if (!is_object(v)) {
        image_put(TAG_IMMEDIATE);
        image_put(v);
        return;
    }
    if (kept_meta(v) != NIL) {
        image_put(TAG_WITH_META);
        image_put_value(kept_meta(v));
    }
    if (is_shared(v))
        put_shared(v);
    else
        put_object(v);
}

static void put_function(const Function *function, const Function *outer);

static void put_instruction(const Proto *proto, const Instruction *instruction)
{
    image_put(instruction->op);
    image_put(instruction->a);
    image_put(instruction->b);
    image_put(instruction->c);
    OperandKind kind = opcode_table[instruction->op].x;
    if (kind == OPERAND_LABEL)
        image_put((uint64_t)(instruction->x.target - proto->code));
    else if (kind == OPERAND_FUNCTION)
        put_function(instruction->x.function, proto->function);
    else if (kind != OPERAND_NO)
        image_put_value(instruction->x.value);
}

static void put_span(Span span)
{
    image_put((uint64_t)span.start);
    image_put((uint64_t)(span.end - span.start));
}

static void put_proto(const Proto *proto)
{
    image_put((uint64_t)proto->register_count);
    image_put((uint64_t)proto->param_count);
    image_put(proto->is_variadic);
    image_put((uint64_t)proto->code_count);
    image_put((uint64_t)proto->handler_count);
    image_put((uint64_t)proto->site_count);
    for (int pc = 0; pc < proto->code_count; pc++) {
        put_instruction(proto, &proto->code[pc]);
        image_put((uint64_t)proto->site_of[pc]);
    }
    for (int i = 0; i < proto->handler_count; i++) {
        const Handler *handler = &proto->handlers[i];
        image_put((uint64_t)handler->start);
        image_put((uint64_t)handler->end);
        image_put((uint64_t)handler->target);
        image_put((uint64_t)handler->exception_register);
        image_put_value((Value)handler->catches);
    }
    for (int i = 0; i < proto->site_count; i++) {
        put_span(proto->sites[i].span);
        image_put((uint64_t)proto->sites[i].parent + 1);
    }
}

static void put_function(const Function *function, const Function *outer)
{
    if (outer == NULL) {
        image_put_value(function->ns_name);
        image_put_c_string(function->span.source->resource);
    }
    image_put_c_string(function->name);
    put_span(function->span);
    image_put(function->is_once);
    image_put(function->is_top_level);
    image_put(function->is_macro);
    image_put((uint64_t)function->capture_count);
    for (int i = 0; i < function->capture_count; i++)
        image_put_value(with_meta(function->capture_names[i], NIL));
    image_put((uint64_t)function->arity_count);
    for (int i = 0; i < function->arity_count; i++)
        put_proto(function->arities[i]);
}

uint32_t image_add_function(const Function *function)
{
    uint32_t offset = position();
    put_function(function, NULL);
    return offset;
}

static uint32_t put_aligned(const void *table, size_t size)
{
    while (position() % sizeof(uint32_t) != 0)
        image_put(0);
    return put_bytes(table, size);
}

static void put_shared_table(ImageHeader *header)
{
    LIST_OF(uint32_t) offsets = {0};
    /* Writing one may add others. */
    for (int i = 0; i < shared.count; i++) {
        LIST_PUSH(offsets, position());
        put_object(shared.items[i]);
    }
    header->shared_count = (uint32_t)offsets.count;
    header->shared = put_aligned(offsets.items, sizeof(uint32_t) * header->shared_count);
}

static void put_index(ImageHeader *header)
{
    uint32_t size = 1;
    while (size < 2 * (uint32_t)records.count)
        size *= 2;
    IndexSlot *slots = NEW_ARRAY(IndexSlot, size);
    for (int i = 0; i < records.count; i++) {
        uint32_t slot = name_hash((const char *)bytes.items + records.items[i].key);
        while (slots[slot % size].key != 0)
            slot++;
        slots[slot % size] = records.items[i];
    }
    header->index_size = size;
    header->index = put_aligned(slots, sizeof(IndexSlot) * size);
}

void image_save(const char *path, int resource_count)
{
    ImageHeader header = {.resource_count = (uint32_t)resource_count,
                          .unique_ids = (uint32_t)next_unique_id()};
    put_shared_table(&header);
    put_index(&header);
    memcpy(bytes.items, &header, sizeof header);
    FILE *file = fopen(path, "wbe");
    if (file == NULL || fwrite(bytes.items, (size_t)bytes.count, 1, file) != 1 || fclose(file) != 0)
        THROW(IOException, "Cannot write %s: %s", path, strerror(errno));
}
