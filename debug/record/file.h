/* What the writer and the reader of recording files agree on. docs/recording-format.md is the
 * specification, and lib/framelet/record/file.clj says what the first value holds. */
#ifndef FRAMELET_DEBUG_RECORD_FILE_H
#define FRAMELET_DEBUG_RECORD_FILE_H

#include "debug/record/replay.h"
#include "debug/store/values.h"

#define RECORDING_FORMAT                  \
    {                                     \
        "recording", 3, (uint64_t)1 << 32 \
    }

/* Each value of a segment starts with a number whose low bits are one of these. */
typedef enum Tag {
    TAG_VALUE,   /* a value follows */
    TAG_NATURAL, /* the other bits are the value */
    TAG_CALLEE,  /* they are the number of a callee, which follows if it is a new one */
} Tag;

#define TAG_BITS 2

void score_write(FileWriter *writer, Encoder *encoder, const Score *score);
/* Refuses a score that replay.c could not safely follow. */
Score *score_read(FileReader *reader, Decoder *decoder);

void dataflow_write(FileWriter *writer, Encoder *encoder, const Score *score);
/* NULL if the file has none for this score. */
struct Dataflow *dataflow_read(FileReader *reader, Decoder *decoder, const Score *score);

/* A number below limit. */
int32_t get_index(FileReader *reader, int64_t limit);

#endif
