/* Writing a recording file. */
#include "debug/context/context.h"
#include "debug/record/file.h"
#include "debug/record/progress.h"
#include "debug/store/code.h"
#include "vm/base/identity_table.h"
#include "vm/collections/collection.h"
#include "vm/collections/vector.h"
#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/memory/sweep.h"
#include "vm/object/builtin.h"
#include "vm/object/namespace.h"
#include "vm/object/upcalls.h"
#include "vm/seqs/seq.h"
#include "vm/text/text.h"

#define STEPS_OF_LARGE_RECORDING 1000000

/* A place among a segment's values that holds a function that is called, a number of the log's own,
 * or else bindings. */
typedef struct Special {
    const Value *at;
    const Score *score;
    bool is_own_number;
} Special;

typedef struct Saving {
    const Recording *recording;
    Value header, scores, keep_bindings, substitute;
    bool is_survey;
    IdentityTable secret_locals; /* for each scope, a vector of the names and slots to survey */
    Value last_surveyed;
    FileWriter *writer;
    Encoder *encoder;
    IdentityTable score_numbers;
    IdentityTable *callee_numbers; /* for each score, from a function to one more than its number */
    uint64_t callee_count;
    IdentityTable saved_bindings;
    LIST_OF(Special) specials;
    int64_t steps_done, step_count;
    Meter meter;
} Saving;

static bool names_own_function(const Score *score)
{
    for (const Scope *scope = score->scopes.items[0]; scope != NULL; scope = scope->parent)
        for (int i = 0; i < scope->count; i++)
            if (!scope->locals[i].location.is_capture && scope->locals[i].location.index < 0)
                return true;
    return false;
}

static Callee callee_of(const Saving *saving, Value function, const Score *score)
{
    if (!is_closure(function))
        return *AS(Callee, function);
    const Closure *closure = AS(Closure, function);
    /* :origin tells the closures of one function apart by this. */
    bool is_wanted = names_own_function(score) || is_encoded(saving->encoder, function);
    Callee callee = {.function = is_wanted ? function : NIL};
    for (int i = 0; i < closure->function->capture_count + closure->function->kept_count; i++)
        LIST_PUSH(callee.captures, soft_read(closure->captures[i]));
    return callee;
}

/* What is in the file already needs no second look. */
static Value to_store(const Saving *saving, Value key, Value v)
{
    if (saving->substitute == NIL || (key == NIL && is_object(v) && is_encoded(saving->encoder, v)))
        return v;
    return substituted(saving->encoder, key, v);
}

static Value capture_name(const Score *score, int index)
{
    for (const Scope *scope = score->scopes.items[0]; scope != NULL; scope = scope->parent)
        for (int i = 0; i < scope->count; i++)
            if (scope->locals[i].location.is_capture && scope->locals[i].location.index == index)
                return scope->locals[i].location.field == NO_FIELD ? scope->locals[i].name : NIL;
    return NIL;
}

static void write_callee(Saving *saving, Value function, const Score *score)
{
    Value score_number = *identity_slot(&saving->score_numbers, score);
    Value *known = identity_slot(&saving->callee_numbers[score_number], (void *)function);
    bool is_new = *known == NIL;
    if (is_new)
        *known = ++saving->callee_count;
    put_number(saving->writer, (*known - 1) << TAG_BITS | TAG_CALLEE);
    if (!is_new)
        return;
    Callee callee = callee_of(saving, function, score);
    put_number(saving->writer, score_number);
    encode_value(saving->encoder, callee.function);
    put_number(saving->writer, callee.captures.count);
    for (int i = 0; i < callee.captures.count; i++)
        encode_value(saving->encoder,
                     to_store(saving, capture_name(score, i), callee.captures.items[i]));
}

static void write_value(const Saving *saving, Value v)
{
    if (is_fixnum(v) && fixnum_value(v) >= 0) {
        put_number(saving->writer, (uint64_t)fixnum_value(v) << TAG_BITS | TAG_NATURAL);
    } else {
        put_byte(saving->writer, TAG_VALUE);
        encode_value(saving->encoder, v);
    }
}

static Value portable_bindings(Saving *saving, Value bindings)
{
    if (bindings == NIL || saving->recording->is_from_file)
        return bindings;
    Value *saved = identity_slot(&saving->saved_bindings, (void *)bindings);
    if (*saved == NIL)
        *saved = call1(saving->keep_bindings, programs_part_of(bindings_places(bindings)));
    return *saved;
}

/* The call's own locals in this scope that may hold secrets, as a name and a slot for each. */
static Value secret_locals_of(Saving *saving, const Scope *scope)
{
    Value found = *identity_slot(&saving->secret_locals, scope);
    if (found != NIL)
        return found;
    found = vector_empty();
    for (const Scope *around = scope; around != NULL; around = around->parent)
        for (const Local *local = around->locals; local < around->locals + around->count; local++)
            if (!local->location.is_capture && local->location.field == NO_FIELD &&
                is_truthy(call1(UPCALL(secrets_name_verdict), local->name)))
                found =
                    vector_conj(vector_conj(found, local->name), fixnum(local->location.index + 1));
    return *identity_slot(&saving->secret_locals, scope) = found;
}

/* The log has no names, so a survey learns from the steps which values had a secret's. */
static bool survey_step(Replay *replay)
{
    Saving *saving = replay->data;
    const Call *call = replay_call(replay);
    const Scope *scope = call->score->scopes.items[replay->step.scope];
    if (scope == NULL)
        return true;
    Value locals = secret_locals_of(saving, scope);
    for (int64_t i = 0; i < coll_count(locals); i += 2) {
        Value v = replay->slots.items[call->first_slot + fixnum_value(vector_at(locals, i + 1))];
        if (v != saving->last_surveyed)
            substituted(saving->encoder, vector_at(locals, i), saving->last_surveyed = v);
    }
    return true;
}

static void note_special(Replay *replay, const Value *at, const Score *score)
{
    Saving *saving = replay->data;
    LIST_PUSH(saving->specials, (Special){.at = at, .score = score});
}

static void note_own_number(Replay *replay, const Value *at)
{
    Saving *saving = replay->data;
    LIST_PUSH(saving->specials, (Special){.at = at, .is_own_number = true});
}

static void write_segment(Saving *saving, const Segment *segment)
{
    put_number(saving->writer, segment->follows_gap);
    put_number(saving->writer, segment->code_count);
    put_number(saving->writer, segment->value_count);
    for (size_t i = 1; i <= segment->code_count; i++)
        put_number(saving->writer, *(segment->codes_end - i));

    saving->specials.count = 0;
    replay_segment(&(Replay){.visit = saving->is_survey ? survey_step : replay_pass_step,
                             .on_special = note_special,
                             .on_own_number = note_own_number,
                             .data = saving},
                   segment);
    LIST_PUSH(saving->specials, (Special){0});
    const Special *special = saving->specials.items;
    for (const Value *at = segment->values; at < segment->values + segment->value_count; at++) {
        if (at != special->at)
            write_value(saving, to_store(saving, NIL, *at));
        else if (special->is_own_number)
            write_value(saving, *at);
        else if (special->score != NULL)
            write_callee(saving, *at, special->score);
        else
            write_value(saving, portable_bindings(saving, *at));
        special += at == special->at;
    }
}

static void write_timeline(Saving *saving, const Timeline *timeline)
{
    put_number(saving->writer, timeline->thread_id);
    encode_value(saving->encoder, timeline->name);
    put_number(saving->writer, timeline->dropped);
    put_number(saving->writer, timeline->segments.count);
    for (int i = 0; i < timeline->segments.count; i++) {
        write_segment(saving, &timeline->segments.items[i]);
        saving->steps_done += timeline->segments.items[i].step_count;
        meter_show(&saving->meter, (int)(100 * saving->steps_done / (saving->step_count + 1)));
    }
}

/* A mere definition, or a set! that no step sees, is no reason to save what it changed. */
static bool is_worth_saving(const Saving *saving, const Value *change)
{
    Value reference = change[CHANGE_REFERENCE];
    bool is_minor = change[CHANGE_BEFORE] == reference || has_class(reference, CLS(Var_TBox));
    return !is_minor || is_encoded(saving->encoder, reference);
}

static void write_change(const Saving *saving, const Value *change)
{
    if (!is_worth_saving(saving, change))
        return;
    put_number(saving->writer, fixnum_value(change[CHANGE_TIME]));
    encode_value(saving->encoder, change[CHANGE_REFERENCE]);
    Value name = is_var(change[CHANGE_REFERENCE]) ? change[CHANGE_REFERENCE] : NIL;
    encode_value(saving->encoder, to_store(saving, name, change[CHANGE_BEFORE]));
    write_value(saving, change[CHANGE_THREAD]);
}

static bool write_last_root(UNUSED Value name, Value target, void *data)
{
    const Saving *saving = data;
    if (!is_var(target) || !is_encoded(saving->encoder, target))
        return true;
    const Var *var = AS(Var, target);
    if (var->root != NONE && var->ns != NULL && !is_library_namespace(var->ns->name))
        write_change(saving, (Value[CHANGE_SIZE]){[CHANGE_TIME] = fixnum(FIXNUM_MAX),
                                                  [CHANGE_REFERENCE] = target,
                                                  [CHANGE_BEFORE] = var->root});
    return true;
}

/* The process that opens the file may have roots of its own for the same vars, and keeps them. So
 * each var gets a last change, at the end of time, from the root that it has here. */
static void write_last_roots(Saving *saving)
{
    FOR_SEQ (cell, namespace_list())
        coll_each_entry(AS(Namespace, seq_first(cell))->mappings, write_last_root, saving);
}

/* Each list ends with the time 0. */
static void write_changes(Saving *saving)
{
    const Recording *recording = saving->recording;
    put_number(saving->writer, recording->changes_known_from);
    for (int i = 0; i < recording->changes.count; i++)
        for (size_t j = 0; j < recording->changes.items[i].value_count; j += CHANGE_SIZE)
            write_change(saving, &recording->changes.items[i].values[j]);
    put_number(saving->writer, 0);
    for (const FirstChange *change = recording->first_changes; change != NULL;
         change = change->later)
        if (change->parts[CHANGE_REFERENCE] != NIL)
            write_change(saving, change->parts);
    write_last_roots(saving);
    put_number(saving->writer, 0);
}

static void write_recording(FileWriter *writer, void *data)
{
    Saving *saving = data;
    const Recording *recording = saving->recording;
    saving->writer = writer;
    saving->encoder = encoder_new(saving->is_survey ? NULL : writer, saving->substitute);
    meter_show(&saving->meter, 0);
    encode_value(saving->encoder, saving->header);
    Value number = 0;
    FOR_SEQ (cell, saving->scores) {
        const Score *score = expect(seq_first(cell), CLS(Score));
        *identity_slot(&saving->score_numbers, score) = number++;
        score_write(writer, saving->encoder, score);
    }
    saving->callee_numbers = NEW_ARRAY(IdentityTable, number);
    put_number(writer, recording->dropped);
    put_number(writer, recording->timelines.count);
    for (int i = 0; i < recording->timelines.count; i++)
        write_timeline(saving, &recording->timelines.items[i]);
    write_changes(saving);
}

RECORD_INTERNAL(
    write_recording_file, "write-recording-file", 6, 6,
    "([path recording header scores keep-bindings substitute])",
    "Saves a recording. scores has all of its scores, in the order of the header's :functions. "
    "keep-bindings gives what to save of a map of dynamic bindings. substitute is as for "
    "write-context-file. If path is nil, this only shows the parts to substitute.")
{
    static const FileFormat format = RECORDING_FORMAT;
    Saving saving = {.recording = as_recording(args[1]),
                     .header = args[2],
                     .scores = args[3],
                     .keep_bindings = args[4],
                     .substitute = args[5],
                     .is_survey = args[0] == NIL};
    if (saving.is_survey) {
        write_recording(file_writer_discarding(), &saving);
        return NIL;
    }
    const char *path = string_to_c((Value)as_string(args[0]));
    for (int i = 0; i < saving.recording->timelines.count; i++)
        saving.step_count += saving.recording->timelines.items[i].step_count;
    saving.meter = (Meter){"Saving", path, saving.step_count >= STEPS_OF_LARGE_RECORDING, 0};
    Cleanup cleanup;
    cleanup_push(&cleanup, meter_end, &saving.meter);
    file_save(path, &format, write_recording, &saving);
    meter_show(&saving.meter, 100);
    cleanup_pop(&cleanup);
    meter_end(&saving.meter);
    return NIL;
}
