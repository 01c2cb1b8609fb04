/* The container and the codec of saved files, below the level of contexts and recordings. */
#include <unistd.h>

#include "debug/store/container.h"
#include "debug/store/values.h"
#include "tests/harness/unit.h"
#include "vm/collections/collection.h"
#include "vm/collections/equality.h"

static const FileFormat format = {"sample", 1, 1 << 20};
static const uint64_t numbers[] = {0, 127, 128, 16383, 16384, UINT32_MAX, UINT64_MAX};

static void write_sample(FileWriter *writer, void *value)
{
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        put_number(writer, numbers[i]);
    encode_value(encoder_new(writer, NIL), (Value)value);
}

static Value read_sample(FileReader *reader, UNUSED void *data)
{
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        CHECK(get_number(reader) == numbers[i]);
    Decoder *decoder = decoder_new(reader);
    Value value = decode_value(decoder);
    require_end(reader);
    decoder_finish(decoder);
    return value;
}

static Value open_sample(void *path)
{
    return file_open(path, &format, NULL, read_sample, NULL);
}

static Value round_trip(const char *path, Value value)
{
    file_save(path, &format, write_sample, (void *)value);
    return open_sample((void *)path);
}

UNIT_TEST(values_come_back_equal)
{
    Value value =
        evaluated("[nil true -1 Long/MIN_VALUE 1e300 1/3 2.50M 10N \\a \"\\ud800é\" :a/b 'c"
                  " {1 #{2}} (sorted-map 1 2) (range 3) (zipmap (range 99) (range))]");
    CHECK(equiv(value, round_trip("equal", value)));
}

UNIT_TEST(what_was_shared_stays_shared)
{
    Value pair = round_trip("shared", evaluated("(let [cell (atom 1)] [cell cell (atom 1)])"));
    CHECK(coll_nth(pair, 0, NIL) == coll_nth(pair, 1, NIL));
    CHECK(coll_nth(pair, 0, NIL) != coll_nth(pair, 2, NIL));
}

UNIT_TEST(a_file_cut_short_at_any_length_is_refused)
{
    round_trip("cut", evaluated("(vec (range 50))"));
    for (off_t size = fixnum_value(evaluated("(.length (java.io.File. \"cut\"))")) - 1; size >= 0;
         size--) {
        Value outcome;
        CHECK(truncate("cut", size) == 0);
        CHECK(!try_call(CATCH_HANDLE, open_sample, "cut", &outcome) &&
              is_instance(outcome, CLS(IOException)));
    }
}
