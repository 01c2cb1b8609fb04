/* The dataflow of a score, in a recording file. */
#include "debug/record/dataflow.h"
#include "debug/record/file.h"
#include "vm/text/symbol.h"
#include "vm/text/text.h"

void dataflow_write(FileWriter *writer, Encoder *encoder, const Score *score)
{
    const Dataflow *flow = score_dataflow(score);
    put_number(writer, flow != NULL);
    if (flow == NULL)
        return;
    encode_value(encoder, symbol_new(NIL, string_from_c(flow->name)));
    put_number(writer, fixnum_value(flow->function_id));
    put_number(writer, flow->is_variadic);
    put_number(writer, flow->operations.count);
    for (int i = 0; i < flow->operations.count; i++) {
        const Operation *operation = &flow->operations.items[i];
        put_number(writer, operation->kind);
        put_number(writer, operation->to);
        put_number(writer, operation->expression);
        put_number(writer, operation->literal);
        put_number(writer, operation->is_written);
        encode_value(encoder, operation->detail);
        put_number(writer, operation->operand_count);
        for (int j = 0; j < operation->operand_count; j++) {
            int operand = operand_of(flow, operation, j);
            put_number(writer, operand >= 0 ? 2 * operand : -2 * operand - 1);
        }
    }
    for (int i = 0; i < score->points.count; i++) {
        put_number(writer, flow->blocks.items[i].first_operation);
        put_number(writer, flow->blocks.items[i].caught + 1);
    }
}

static bool is_whole(const Operation *operation)
{
    switch (operation->kind) {
    case DOES_COPY:
    case DOES_RETURN:
    case DOES_THROW:
        return operation->operand_count == 1;
    case DOES_CALL:
        return operation->operand_count > 0;
    case DOES_CONSTANT:
    case DOES_LITERAL:
    case DOES_CLOSE:
        return true;
    default:
        return is_symbol(operation->detail);
    }
}

static Operation read_operation(FileReader *reader, Decoder *decoder, const Score *score,
                                Dataflow *flow)
{
    Operation operation = {.first_operand = flow->operands.count};
    operation.kind = get_index(reader, OPERATION_KIND_COUNT);
    operation.to = get_index(reader, MAX_REGISTERS + 1);
    operation.expression = get_index(reader, score->expression_count);
    operation.literal = get_index(reader, score->expression_count);
    operation.is_written = get_index(reader, 2);
    operation.detail = decode_value(decoder);
    for (size_t left = get_count(reader); left > 0; left--, operation.operand_count++) {
        int32_t number = get_index(reader, (int64_t)4 * MAX_REGISTERS);
        LIST_PUSH(flow->operands, number % 2 == 0 ? number / 2 : -(number + 1) / 2);
    }
    if (!is_whole(&operation))
        throw_damaged("an operation lacks a part");
    return operation;
}

Dataflow *dataflow_read(FileReader *reader, Decoder *decoder, const Score *score)
{
    if (get_index(reader, 2) == 0)
        return NULL;
    Dataflow *flow = NEW(Dataflow);
    Value name = decode_value(decoder);
    if (!is_symbol(name))
        throw_damaged("the name of a function is no symbol");
    flow->name = string_to_c(to_str(name));
    flow->function_id = fixnum((int64_t)(get_number(reader) & FIXNUM_MAX));
    flow->is_variadic = get_index(reader, score->parameter_count > 0 ? 2 : 1);
    for (size_t left = get_count(reader); left > 0; left--) {
        Operation operation = read_operation(reader, decoder, score, flow);
        LIST_PUSH(flow->operations, operation);
    }
    for (int i = 0; i < score->points.count; i++) {
        int32_t first = get_index(reader, (int64_t)flow->operations.count + 1);
        if (i > 0 && first < flow->blocks.items[i - 1].first_operation)
            throw_damaged("the operations of a function are out of order");
        LIST_PUSH(flow->blocks, (Block){first, get_index(reader, MAX_REGISTERS + 1) - 1, 0});
    }
    LIST_PUSH(flow->blocks, (Block){flow->operations.count, NO_REGISTER, 0});
    return flow;
}
