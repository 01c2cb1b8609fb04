/* Decoding values and compiled functions from the library image. compiler/image/encode.c is the
 * mirror of it.
 */
#include "compiler/image/decode.h"

#include <stdio.h>

#include "compiler/loader/library.h"
#include "vm/base/name_index.h"
#include "vm/collections/array.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/numbers/number.h"
#include "vm/object/member.h"
#include "vm/object/type.h"
#include "vm/regex/regex.h"
#include "vm/seqs/seq.h"
#include "vm/text/text.h"

#define MAX_KEY 256

/* From embed.S. */
extern const uint8_t library_image[];

const ImageHeader *image_header(void)
{
    return (const ImageHeader *)library_image;
}

Cursor image_find(char kind, const char *name, const char *part)
{
    if (strlen(name) + (part != NULL ? strlen(part) : 0) + sizeof "k /" > MAX_KEY)
        return (Cursor){NULL};
    char key[MAX_KEY] = {kind, ' '};
    char *end = stpcpy(key + 2, name);
    if (part != NULL)
        stpcpy(stpcpy(end, "/"), part);

    const IndexSlot *slots = (const IndexSlot *)(library_image + image_header()->index);
    for (uint32_t i = name_hash(key);; i++) {
        IndexSlot slot = slots[i & (image_header()->index_size - 1)];
        if (slot.key == 0)
            return (Cursor){NULL};
        if (strcmp((const char *)library_image + slot.key, key) == 0)
            return (Cursor){library_image + slot.record};
    }
}

Value image_names(char kind)
{
    const IndexSlot *slots = (const IndexSlot *)(library_image + image_header()->index);
    Value names = vector_empty();
    for (uint32_t i = 0; i < image_header()->index_size; i++) {
        const char *key = (const char *)library_image + slots[i].key;
        if (slots[i].key != 0 && key[0] == kind)
            names = vector_conj(names, string_from_c(key + 2));
    }
    return names;
}

uint64_t image_get(Cursor *cursor)
{
    uint64_t number = 0;
    for (int shift = 0;; shift += 7) {
        uint8_t byte = *cursor->next++;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return number;
    }
}

static int get_int(Cursor *cursor)
{
    return (int)image_get(cursor);
}

const char *image_get_c_string(Cursor *cursor)
{
    const char *text = (const char *)cursor->next;
    cursor->next += strlen(text) + 1;
    return text;
}

static Value get_shared(uint64_t number)
{
    Value *known = (Value *)ONCE(NEW_ARRAY(Value, image_header()->shared_count));
    Value v = __atomic_load_n(&known[number], __ATOMIC_ACQUIRE);
    if (v != NIL)
        return v;
    const uint32_t *offsets = (const uint32_t *)(library_image + image_header()->shared);
    Value decoded = image_get_value(&(Cursor){library_image + offsets[number]});
    __atomic_compare_exchange_n(&known[number], &v, decoded, false, __ATOMIC_ACQ_REL,
                                __ATOMIC_ACQUIRE);
    return known[number];
}

static Value get_string(Cursor *cursor)
{
    String *string = string_alloc(image_get(cursor));
    for (int i = 0; i < string->length; i++)
        string->units[i] = (uint16_t)image_get(cursor);
    return (Value)string;
}

static Value get_collection(Cursor *cursor, Value (*make)(const Value *items, size_t count))
{
    size_t count = image_get(cursor);
    Value *items = NEW_ARRAY(Value, count + 1);
    for (size_t i = 0; i < count; i++)
        items[i] = image_get_value(cursor);
    return make(items, count);
}

static Value get_pair(Cursor *cursor, Value (*make)(Value first, Value second))
{
    Value first = image_get_value(cursor);
    return make(first, image_get_value(cursor));
}

static Value attach_meta(Value meta, Value v)
{
    return with_meta(v, meta);
}

static Value intern_var(Value ns, Value name)
{
    return (Value)namespace_intern(AS(Namespace, ns), name);
}

static Value get_symbol(Cursor *cursor)
{
    Symbol *symbol = AS(Symbol, get_pair(cursor, symbol_new));
    symbol->is_generated = image_get(cursor);
    symbol->short_arg = (int8_t)image_get(cursor);
    return (Value)symbol;
}

static Value get_host_class(Cursor *cursor)
{
    const char *name = image_get_c_string(cursor);
    Class *cls = class_find(name);
    return (Value)(cls != NULL ? cls : primitive_class_named(name));
}

static Value get_type(Cursor *cursor)
{
    const char *name = image_get_c_string(cursor);
    TypeKind kind = image_get(cursor);
    Value fields = image_get_value(cursor);
    return (Value)type_new(kind, name, fields, image_get_value(cursor));
}

static Value get_builtin(Cursor *cursor)
{
    const char *ns = image_get_c_string(cursor);
    return (Value)builtin_find(ns[0] != '\0' ? ns : NULL, image_get_c_string(cursor));
}

static Value get_member_site(Cursor *cursor)
{
    MemberKind kind = image_get(cursor);
    Class *owner = AS(Class, image_get_value(cursor));
    return member_site_new(kind, owner, image_get_c_string(cursor));
}

Value image_get_value(Cursor *cursor)
{
    switch ((ImageTag)image_get(cursor)) {
    case TAG_IMMEDIATE:
        return image_get(cursor);
    case TAG_SHARED:
        return get_shared(image_get(cursor));
    case TAG_WITH_META:
        return get_pair(cursor, attach_meta);
    case TAG_NUMBER:
        return number_read(image_get_value(cursor));
    case TAG_STRING:
        return get_string(cursor);
    case TAG_SYMBOL:
        return get_symbol(cursor);
    case TAG_KEYWORD:
        return get_pair(cursor, keyword_new);
    case TAG_LIST:
        return get_collection(cursor, list_new);
    case TAG_VECTOR:
        return get_collection(cursor, vector_new);
    case TAG_MAP:
        return get_collection(cursor, map_new_distinct);
    case TAG_SET:
        return get_collection(cursor, set_new);
    case TAG_PATTERN:
        return pattern_compile(image_get_value(cursor), 0);
    case TAG_NAMESPACE:
        return (Value)namespace_ensure(image_get_value(cursor));
    case TAG_VAR:
        return get_pair(cursor, intern_var);
    case TAG_HOST_CLASS:
        return get_host_class(cursor);
    case TAG_TYPE:
        return get_type(cursor);
    case TAG_BUILTIN:
        return get_builtin(cursor);
    case TAG_MEMBER_SITE:
        return get_member_site(cursor);
    }
    __builtin_unreachable();
}

static Function *get_function(Cursor *cursor, Value ns_name, Source *source);

static void get_instruction(Cursor *cursor, const Function *function, Instruction *code, int pc)
{
    Instruction *instruction = &code[pc];
    instruction->op = image_get(cursor);
    instruction->a = image_get(cursor);
    instruction->b = image_get(cursor);
    instruction->c = image_get(cursor);
    OperandKind kind = opcode_table[instruction->op].x;
    if (kind == OPERAND_LABEL)
        instruction->x.target = code + image_get(cursor);
    else if (kind == OPERAND_FUNCTION)
        instruction->x.function = get_function(cursor, function->ns_name, function->span.source);
    else if (kind == OPERAND_VAR)
        instruction->x.var = var_linked(AS(Var, image_get_value(cursor)));
    else if (kind != OPERAND_NO)
        instruction->x.value = image_get_value(cursor);
}

static Span get_span(Cursor *cursor, Source *source)
{
    int32_t start = get_int(cursor);
    return (Span){source, start, start + get_int(cursor)};
}

static const Handler *get_handlers(Cursor *cursor, int count)
{
    Handler *handlers = count > 0 ? NEW_ARRAY(Handler, count) : NULL;
    for (int i = 0; i < count; i++) {
        handlers[i].start = get_int(cursor);
        handlers[i].end = get_int(cursor);
        handlers[i].target = get_int(cursor);
        handlers[i].exception_register = get_int(cursor);
        handlers[i].catches = AS(Class, image_get_value(cursor));
    }
    return handlers;
}

/* Only their places are kept: the library is not stepped through. */
static const Site *get_sites(Cursor *cursor, int count, Source *source)
{
    Site *sites = NEW_ARRAY(Site, count);
    for (int i = 0; i < count; i++) {
        sites[i].span = get_span(cursor, source);
        sites[i].parent = get_int(cursor) - 1;
        sites[i].form = NONE;
        sites[i].result_kind = RESULT_UNUSED;
        sites[i].is_written = true;
    }
    return sites;
}

static Proto *get_proto(Cursor *cursor, const Function *function)
{
    Proto *proto = NEW(Proto);
    proto->register_count = get_int(cursor);
    proto->param_count = get_int(cursor);
    proto->is_variadic = image_get(cursor);
    proto->code_count = get_int(cursor);
    proto->handler_count = get_int(cursor);
    proto->site_count = get_int(cursor);
    Instruction *code = NEW_ARRAY(Instruction, proto->code_count);
    int *site_of = NEW_ARRAY(int, proto->code_count);
    for (int pc = 0; pc < proto->code_count; pc++) {
        get_instruction(cursor, function, code, pc);
        site_of[pc] = get_int(cursor);
    }
    proto->code = code;
    proto->site_of = site_of;
    proto->handlers = get_handlers(cursor, proto->handler_count);
    proto->sites = get_sites(cursor, proto->site_count, function->span.source);
    return proto;
}

static Function *get_function(Cursor *cursor, Value ns_name, Source *source)
{
    Function *function = NEW(Function);
    function->ns_name = ns_name;
    function->form = NONE;
    function->image_entry = cursor->next;
    function->is_library = true;
    function->name = image_get_c_string(cursor);
    function->span = get_span(cursor, source);
    function->is_once = image_get(cursor);
    function->is_top_level = image_get(cursor);
    function->is_macro = image_get(cursor);
    function->capture_count = get_int(cursor);
    ValueList names = {0};
    while (names.count < function->capture_count)
        LIST_PUSH(names, image_get_value(cursor));
    function->capture_names = names.items;
    int arity_count = get_int(cursor);
    function->arities = NEW_ARRAY(Proto *, arity_count);
    while (function->arity_count < arity_count)
        function_add_arity(function, get_proto(cursor, function));
    return function;
}

Function *image_function_at(uint32_t offset)
{
    Cursor cursor = {library_image + offset};
    Value ns_name = image_get_value(&cursor);
    Source *source = library_source(image_get_c_string(&cursor));
    return get_function(&cursor, ns_name, source);
}
