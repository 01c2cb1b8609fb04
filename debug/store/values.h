/* Values in a container (container.h): any number of them, which keep their sharing among each
 * other. Numbers and raw bytes may stand between them. */
#ifndef FRAMELET_DEBUG_STORE_VALUES_H
#define FRAMELET_DEBUG_STORE_VALUES_H

#include "debug/store/container.h"
#include "vm/code/source.h"

typedef struct Encoder Encoder;
typedef struct Decoder Decoder;

/* substitute is nil, or a function of (key value) that gives what to store in place of each piece
 * of the program's data. key is the map key, field, local or var that it stands under, or nil. With
 * no writer, nothing is written, and substitute only gets to see the data. */
Encoder *encoder_new(FileWriter *writer, Value substitute);
/* Writes v and all that it reaches, but nothing twice. Realises no lazy seq. */
void encode_value(Encoder *encoder, Value v);

Decoder *decoder_new(FileReader *reader);
/* Runs none of the file's code. The caller must not either: see is_plain_map. */
Value decode_value(Decoder *decoder);
/* Once the last value is read and checked: gives vars their values, and types their methods. */
void decoder_finish(Decoder *decoder);

/* A Source as a value to encode, and back again. as_source refuses any other value. */
Value source_value(Source *source);
Source *as_source(Value v);

/* A decoded value may be of any type, and using it may run the file's code. These say whether v can
 * be hashed and compared, and whether it is a map that can be read and added to, without that. */
bool is_plain(Value v);
bool is_plain_map(Value v);

#endif
