/* Reading a recording file. */
#include "debug/record/file.h"
#include "debug/record/progress.h"
#include "debug/record/recorder.h"
#include "vm/collections/collection.h"
#include "vm/collections/vector.h"
#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/object/builtin.h"
#include "vm/observe/eras.h"
#include "vm/seqs/seq.h"
#include "vm/text/symbol.h"
#include "vm/text/text.h"

#define BYTES_OF_LARGE_RECORDING ((uint64_t)1 << 20)
#define PERCENT_FOR_EXPANDING 10
#define PERCENT_FOR_READING 80

typedef struct Loading {
    Value check;
    FileReader *reader;
    Decoder *decoder;
    LIST_OF(const Score *) scores;
    ValueList callees;
    Meter meter;
} Loading;

static int64_t get_long(FileReader *reader)
{
    uint64_t number = get_number(reader);
    if (number > FIXNUM_MAX)
        throw_damaged("a number is out of range");
    return (int64_t)number;
}

static Value read_callee(Loading *loading)
{
    Callee *callee = NEW_OBJECT(Callee, CLS(Callee));
    callee->score = loading->scores.items[get_index(loading->reader, loading->scores.count)];
    callee->function = decode_value(loading->decoder);
    for (size_t left = get_count(loading->reader); left > 0; left--)
        LIST_PUSH(callee->captures, decode_value(loading->decoder));
    return (Value)callee;
}

static Value read_value(Loading *loading)
{
    uint64_t tagged = get_number(loading->reader), number = tagged >> TAG_BITS;
    Tag tag = tagged & ((1 << TAG_BITS) - 1);
    if (tagged == TAG_VALUE)
        return decode_value(loading->decoder);
    if (tag == TAG_NATURAL)
        return fixnum((int64_t)number);
    if (tag != TAG_CALLEE || number > (uint64_t)loading->callees.count)
        throw_damaged("a step has an unknown kind of value");
    if (number == (uint64_t)loading->callees.count)
        LIST_PUSH(loading->callees, read_callee(loading));
    return loading->callees.items[number];
}

static Segment read_segment(Loading *loading)
{
    FileReader *reader = loading->reader;
    Segment segment = {.follows_gap = get_index(reader, 2)};
    segment.code_count = get_count(reader);
    segment.value_count = get_count(reader);
    segment.values =
        heap_alloc(sizeof(Value) * segment.value_count + sizeof(uint16_t) * segment.code_count + 1);
    uint16_t *codes = (uint16_t *)(segment.values + segment.value_count);
    segment.codes_end = codes + segment.code_count;
    for (size_t i = segment.code_count; i > 0; i--)
        codes[i - 1] = (uint16_t)get_index(reader, UINT16_MAX + 1);
    for (size_t i = 0; i < segment.value_count; i++)
        segment.values[i] = read_value(loading);
    return segment;
}

static Timeline read_timeline(Loading *loading)
{
    FileReader *reader = loading->reader;
    Timeline timeline = {.thread_id = get_long(reader)};
    timeline.name = decode_value(loading->decoder);
    if (!has_class(timeline.name, CLS(String)))
        throw_damaged("the name of a thread is no string");
    timeline.dropped = get_long(reader);
    for (size_t left = get_count(reader); left > 0; left--) {
        LIST_PUSH(timeline.segments, read_segment(loading));
        meter_show(&loading->meter, PERCENT_FOR_EXPANDING +
                                        (int)(PERCENT_FOR_READING * (reader->next - reader->start) /
                                              (reader->end - reader->start)));
        thread_poll();
    }
    return timeline;
}

static Segment read_changes(Loading *loading)
{
    ValueList parts = {0};
    for (int64_t time; (time = get_long(loading->reader)) != 0;) {
        LIST_PUSH(parts, fixnum(time));
        LIST_PUSH(parts, decode_value(loading->decoder));
        LIST_PUSH(parts, decode_value(loading->decoder));
        Value thread = loading->reader->version >= 2 ? read_value(loading) : NIL;
        LIST_PUSH(parts, is_fixnum(thread) ? thread : NIL);
    }
    return (Segment){.values = parts.items, .value_count = (size_t)parts.count};
}

static const FirstChange *chain_of(Segment changes)
{
    FirstChange *first = NULL;
    for (size_t end = changes.value_count; end > 0; end -= CHANGE_SIZE) {
        FirstChange *change = NEW(FirstChange);
        memcpy(change->parts, &changes.values[end - CHANGE_SIZE], sizeof change->parts);
        change->later = first;
        first = change;
    }
    return first;
}

/* Gives the header. */
static Value read_scores(Loading *loading)
{
    Value header = decode_value(loading->decoder);
    FOR_SEQ (cell, call1(loading->check, header)) {
        Score *score = score_read(loading->reader, loading->decoder);
        score->description = seq_first(cell);
        if (score->expression_count !=
            coll_count(coll_get(score->description, KEYWORD("places"), NIL)))
            throw_damaged("a function's places are not those of its expressions");
        LIST_PUSH(loading->scores, score);
    }
    return header;
}

static Value read_recording(FileReader *reader, void *data)
{
    Loading *loading = data;
    loading->reader = reader;
    loading->decoder = decoder_new(reader);
    loading->meter.is_shown |= (uint64_t)(reader->end - reader->start) >= BYTES_OF_LARGE_RECORDING;
    Value header = read_scores(loading);
    Recording *recording = NEW_OBJECT(Recording, CLS(Recording));
    recording->is_from_file = true;
    recording->dropped = get_long(reader);
    for (size_t left = get_count(reader); left > 0; left--)
        LIST_PUSH(recording->timelines, read_timeline(loading));
    recording->changes_known_from = get_long(reader);
    LIST_PUSH(recording->changes, read_changes(loading));
    recording->first_changes = chain_of(read_changes(loading));
    if (!recording_index(recording))
        throw_damaged("its events do not fit its functions");
    decoder_finish(loading->decoder);
    recorder_watch_changes();
    recording->era = era_begin();
    return VECTOR_OF(header, (Value)recording);
}

static void show_expanding(uint64_t done, uint64_t total, void *data)
{
    Meter *meter = &((Loading *)data)->meter;
    meter->is_shown = total >= BYTES_OF_LARGE_RECORDING;
    meter_show(meter, (int)(PERCENT_FOR_EXPANDING * done / (total + 1)));
}

RECORD_INTERNAL(
    read_recording_file, "read-recording-file", 2, 2, "([path check])",
    "Gives [header recording]. (check header) must give the header's :functions, or throw.")
{
    static const FileFormat format = RECORDING_FORMAT;
    const char *path = string_to_c((Value)as_string(args[0]));
    Loading loading = {.check = args[1], .meter = {"Opening", path, false, 0}};
    Cleanup cleanup;
    cleanup_push(&cleanup, meter_end, &loading.meter);
    Value result = file_open(path, &format, show_expanding, read_recording, &loading);
    meter_show(&loading.meter, 100);
    cleanup_pop(&cleanup);
    meter_end(&loading.meter);
    return result;
}
