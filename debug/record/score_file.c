/* Scores in a recording file. */
#include "debug/record/file.h"
#include "vm/base/identity_table.h"
#include "vm/text/symbol.h"

#define MOST_SLOTS (MAX_REGISTERS + 1)

typedef LIST_OF(const Scope *) ScopeList;

/* Writing */

/* Numbers the scope from 1, after those around it. */
static Value number_scope(ScopeList *all, IdentityTable *numbers, const Scope *scope)
{
    if (scope == NULL)
        return 0;
    if (*identity_slot(numbers, scope) == NIL) {
        check_c_stack();
        number_scope(all, numbers, scope->parent);
        LIST_PUSH(*all, scope);
        *identity_slot(numbers, scope) = (Value)all->count;
    }
    return *identity_slot(numbers, scope);
}

static void write_locals(FileWriter *writer, Encoder *encoder, const Scope *scope)
{
    put_number(writer, scope->count);
    for (int i = 0; i < scope->count; i++) {
        Location at = scope->locals[i].location;
        encode_value(encoder, scope->locals[i].name);
        put_number(writer, at.is_capture);
        put_number(writer, at.is_capture ? at.index : at.index + 1);
        put_number(writer, at.field + 1);
    }
}

static void write_scopes(FileWriter *writer, Encoder *encoder, const Score *score)
{
    ScopeList all = {0};
    IdentityTable numbers = {0};
    for (int i = 0; i < score->scopes.count; i++)
        number_scope(&all, &numbers, score->scopes.items[i]);
    put_number(writer, all.count);
    for (int i = 0; i < all.count; i++) {
        put_number(writer, number_scope(&all, &numbers, all.items[i]->parent));
        write_locals(writer, encoder, all.items[i]);
    }
    put_number(writer, score->scopes.count);
    for (int i = 0; i < score->scopes.count; i++)
        put_number(writer, number_scope(&all, &numbers, score->scopes.items[i]));
}

#define PUT_NUMBERS(writer, ...)                  \
    put_numbers(writer, (int32_t[]){__VA_ARGS__}, \
                sizeof((int32_t[]){__VA_ARGS__}) / sizeof(int32_t))

static void put_numbers(FileWriter *writer, const int32_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        put_number(writer, (uint64_t)numbers[i]);
}

void score_write(FileWriter *writer, Encoder *encoder, const Score *score)
{
    write_scopes(writer, encoder, score);
    PUT_NUMBERS(writer, score->expression_count, score->slot_count, score->parameter_count,
                score->body_scope, score->body_point, score->points.count);
    for (int i = 0; i < score->points.count; i++) {
        const Point *point = &score->points.items[i];
        PUT_NUMBERS(writer, point->flags, point->first_slot, point->value_count, point->expression,
                    point->scope, point->note_count, point->ending_count);
        for (int j = 0; j < point->note_count; j++) {
            const Note *note = &score->notes.items[point->first_note + j];
            PUT_NUMBERS(writer, note->expression, note->scope, note->source, note->operand,
                        note->first_point, note->last_point);
        }
    }
    dataflow_write(writer, encoder, score);
}

/* Reading */

int32_t get_index(FileReader *reader, int64_t limit)
{
    uint64_t number = get_number(reader);
    if (number >= (uint64_t)limit || number > INT32_MAX)
        throw_damaged("a number is out of range");
    return (int32_t)number;
}

static Local read_local(FileReader *reader, Decoder *decoder)
{
    Local local = {.name = decode_value(decoder)};
    if (!is_symbol(local.name))
        throw_damaged("the name of a local is no symbol");
    local.name = symbol_new(NIL, AS(Symbol, local.name)->name);
    local.location.is_capture = get_index(reader, 2);
    local.location.index = get_index(reader, INT32_MAX) - !local.location.is_capture;
    local.location.field = get_index(reader, INT32_MAX) - 1;
    return local;
}

static void read_scopes(FileReader *reader, Decoder *decoder, Score *score)
{
    ScopeList all = {0};
    LIST_PUSH(all, NULL);
    for (size_t left = get_count(reader); left > 0; left--) {
        const Scope *parent = all.items[get_index(reader, all.count)];
        size_t count = get_count(reader);
        Scope *scope = heap_alloc(sizeof(Scope) + sizeof(Local) * count);
        scope->parent = parent;
        for (; (size_t)scope->count < count; scope->count++)
            scope->locals[scope->count] = read_local(reader, decoder);
        LIST_PUSH(all, scope);
    }
    for (size_t left = get_count(reader); left > 0; left--)
        LIST_PUSH(score->scopes, all.items[get_index(reader, all.count)]);
}

static Note read_note(FileReader *reader, const Score *score, const Point *point)
{
    int operand_limits[] = {
        [FROM_EVENT] = point->value_count, [FROM_SLOT] = score->slot_count, [FROM_BOOLEAN] = 2};
    Note note;
    note.expression = get_index(reader, score->expression_count);
    note.scope = get_index(reader, score->scopes.count);
    note.source = get_index(reader, COUNT_OF(operand_limits));
    note.operand = get_index(reader, operand_limits[note.source]);
    note.first_point = get_index(reader, INT32_MAX);
    note.last_point = get_index(reader, INT32_MAX);
    return note;
}

static Point read_point(FileReader *reader, Score *score)
{
    Point point = {.first_note = score->notes.count};
    point.flags = get_index(reader, (int64_t)2 * POINT_RESTARTS);
    point.first_slot = get_index(reader, MOST_SLOTS);
    point.value_count = get_index(reader, MOST_SLOTS);
    if ((point.flags & POINT_BINDS) && point.first_slot + point.value_count > score->slot_count)
        throw_damaged("a point binds a slot that there is not");
    point.expression = get_index(reader, score->expression_count);
    point.scope = get_index(reader, score->scopes.count);
    point.note_count = get_index(reader, INT32_MAX);
    point.ending_count = get_index(reader, (int64_t)point.note_count + 1);
    for (int i = 0; i < point.note_count; i++)
        LIST_PUSH(score->notes, read_note(reader, score, &point));
    return point;
}

Score *score_read(FileReader *reader, Decoder *decoder)
{
    Score *score = NEW_OBJECT(Score, CLS(Score));
    read_scopes(reader, decoder, score);
    score->expression_count = get_index(reader, INT32_MAX);
    score->slot_count = get_index(reader, MOST_SLOTS + 1);
    score->parameter_count = get_index(reader, score->slot_count);
    score->body_scope = get_index(reader, score->scopes.count);
    score->body_point = get_index(reader, INT32_MAX);
    for (size_t left = get_count(reader); left > 0; left--)
        LIST_PUSH(score->points, read_point(reader, score));
    if (score->points.count == 0)
        throw_damaged("a function has no points");
    if (reader->version >= 3)
        score->dataflow = dataflow_read(reader, decoder, score);
    return score;
}
