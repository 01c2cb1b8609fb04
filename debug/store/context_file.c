/* Context files: one value in a container. lib/framelet/debug/context_file.clj says what is in it.
 */
#include "debug/store/values.h"
#include "vm/exec/call.h"
#include "vm/object/builtin.h"
#include "vm/text/text.h"

static const FileFormat context_format = {"context", 1, (uint64_t)1 << 30};

typedef struct Saving {
    Value value, substitute;
} Saving;

static void write_value(FileWriter *writer, void *data)
{
    const Saving *saving = data;
    encode_value(encoder_new(writer, saving->substitute), saving->value);
}

DEBUG_INTERNAL(
    write_context, "write-context-file", 3, 3, "([path value substitute])",
    "Saves value, with (substitute key part), unless that is nil, in place of each part of its "
    "data.")
{
    file_save(string_to_c(args[0]), &context_format, write_value, &(Saving){args[1], args[2]});
    return NIL;
}

DEBUG_INTERNAL(survey, "survey-for-saving", 2, 2, "([value substitute])",
               "Calls substitute just as saving value would, but writes nothing.")
{
    write_value(NULL, &(Saving){args[0], args[1]});
    return NIL;
}

static Value read_value(FileReader *reader, void *check)
{
    Decoder *decoder = decoder_new(reader);
    Value checked = call1((Value)check, decode_value(decoder));
    require_end(reader);
    decoder_finish(decoder);
    return checked;
}

DEBUG_INTERNAL(read_context, "read-context-file", 2, 2, "([path check])",
               "Gives (check value) for the value in a context file. If check throws, the file is "
               "refused, and none of its vars gets a value.")
{
    return file_open(string_to_c(args[0]), &context_format, NULL, read_value, (void *)args[1]);
}

INTERNAL(rt_is_plain_map, "plain-map?", 1, 1, "([x])",
         "Whether x is an array map or a hash map whose keys are all plain.")
{
    return boolean(is_plain_map(args[0]));
}
