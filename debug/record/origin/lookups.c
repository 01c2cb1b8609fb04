/* The rules of the builtins that take a value out of a collection or an instance, and of host
 * calls. */
#include "debug/record/origin/rules.h"

#include "vm/object/type.h"
#include "vm/seqs/seq.h"
#include "vm/text/symbol.h"
#include "vm/text/text.h"

/* Look-ups */

static void look_up(Trail *trail, const Invocation *call, Holder coll, Turning turning, Value key,
                    int default_index, const Path *path)
{
    Holder otherwise = argument(call, default_index);
    bool is_opaque =
        coll.value != NONE && !has(coll.value, TRAIT_TRANSIENT) &&
        !(has(coll.value, TRAIT_SEQ) && type_of(coll.value) == NULL) && key != NONE &&
        presence_in(trail, coll.value, &(Path){.turning = turning, .key = key}) == IS_UNKNOWN;
    if (key == NONE || is_opaque)
        search_inputs(trail, call, NULL, call->result, path, key == NONE ? HOP_LOST : HOP_JAVA);
    else
        follow(trail,
               part_holder(trail, call, coll, turning, key,
                           default_index < call->count ? &otherwise : NULL),
               path);
}

/* The model's number is 1 for `nth`, which goes by position in any seq. */
static Turning turning_of_get(const Invocation *call, Value key)
{
    return call->model->number != 0 && key != NONE && is_fixnum(key) ? AT_POSITION : AT_KEY;
}

void gets(Trail *trail, const Invocation *call, const Path *path)
{
    Value key = argument(call, 1).value;
    look_up(trail, call, subject(call), turning_of_get(call, key), key, 2, path);
}

void gets_by_key(Trail *trail, const Invocation *call, const Path *path)
{
    look_up(trail, call, argument(call, 0), AT_KEY, call->function.value, 1, path);
}

void gets_from_itself(Trail *trail, const Invocation *call, const Path *path)
{
    look_up(trail, call, call->function, AT_KEY, argument(call, 0).value, 1, path);
}

void picks(Trail *trail, const Invocation *call, const Path *path)
{
    look_up(trail, call, subject(call), AT_POSITION, fixnum(call->model->number), 1, path);
}

void picks_last(Trail *trail, const Invocation *call, const Path *path)
{
    look_up(trail, call, subject(call), FROM_END, fixnum(0), 1, path);
}

void peeks(Trail *trail, const Invocation *call, const Path *path)
{
    Value stack = subject(call).value;
    look_up(trail, call, subject(call), has(stack, TRAIT_VECTOR) ? FROM_END : AT_POSITION,
            stack == NONE ? NONE : fixnum(0), 1, path);
}

void gets_in(Trail *trail, const Invocation *call, const Path *path)
{
    Holder part = subject(call), otherwise = argument(call, 2);
    Value cell = first_cell(argument(call, 1).value);
    for (; cell != NIL && cell != NONE && part.value != NONE; cell = next_cell(cell)) {
        part = part_holder(trail, call, part, AT_KEY, seq_first(cell),
                           call->count > 2 ? &otherwise : NULL);
        if (part.within->lookup != NULL && part.value != NONE) {
            follow(trail, part, path);
            return;
        }
    }
    if (cell == NIL && part.value != NONE)
        follow(trail, part, path);
    else
        may_carry(trail, call, path);
}

void finds(Trail *trail, const Invocation *call, const Path *path)
{
    Value key = argument(call, 1).value;
    if (path_starts(path, AT_POSITION) && key != NONE)
        follow(trail, subject(call),
               path_turned(path, path_number(path) == 0 ? KEY_ITSELF : AT_KEY, key));
    else if (call->result == NIL)
        look_up(trail, call, subject(call), AT_KEY, key, 2, path);
    else
        makes(trail, call, path);
}

/* The model's number is the turning that leads from the argument to the result. */
void unwraps(Trail *trail, const Invocation *call, const Path *path)
{
    if (call->result == NIL)
        end_at(trail, HOP_MADE, call);
    else
        follow(trail, subject(call), path_new((Turning)call->model->number, NIL, path));
}

void attaches_meta(Trail *trail, const Invocation *call, const Path *path)
{
    if (path_starts(path, IN_META))
        follow(trail, argument(call, 1), path->rest);
    else
        passes(trail, call, path);
}

void picks_twice(Trail *trail, const Invocation *call, const Path *path)
{
    look_up(trail, call, part_holder(trail, call, subject(call), AT_POSITION, fixnum(0), NULL),
            AT_POSITION, fixnum(0), 1, path);
}

static Value evaluate_look_up(Trail *trail, const Invocation *call, Value coll, Turning turning,
                              Value key, int default_index)
{
    Value part = NONE;
    if (key != NONE && part_of(trail->reader->recording, coll,
                               &(Path){.turning = turning, .key = key}, &part) == IS_ABSENT)
        return default_index < call->count ? argument(call, default_index).value : NIL;
    return part;
}

Value evaluate_get(Trail *trail, const Invocation *call)
{
    Value key = argument(call, 1).value;
    return evaluate_look_up(trail, call, subject(call).value, turning_of_get(call, key), key, 2);
}

Value evaluate_get_by_key(Trail *trail, const Invocation *call)
{
    return evaluate_look_up(trail, call, argument(call, 0).value, AT_KEY, call->function.value, 1);
}

Value evaluate_get_from_itself(Trail *trail, const Invocation *call)
{
    return evaluate_look_up(trail, call, call->function.value, AT_KEY, argument(call, 0).value, 1);
}

Value evaluate_pick(Trail *trail, const Invocation *call)
{
    return evaluate_look_up(trail, call, subject(call).value, AT_POSITION,
                            fixnum(call->model->number), 1);
}

Value evaluate_sum(UNUSED Trail *trail, const Invocation *call)
{
    int64_t a = count_argument(call, 0), b = count_argument(call, 1);
    return a >= 0 && b >= 0 && a <= INT32_MAX && b <= INT32_MAX ? fixnum(a + b) : NONE;
}

/* Other things that hold a value */

/* The model's number is the turning that leads from the result to the argument. */
void wraps(Trail *trail, const Invocation *call, const Path *path)
{
    if (path_starts(path, (Turning)call->model->number))
        follow(trail, subject(call), path->rest);
    else
        makes(trail, call, path);
}

/* -1 if it has none. */
static int field_number(const Type *type, Value key)
{
    for (int i = 0; type != NULL && i < type->field_count; i++)
        if (type->field_keys[i] == key)
            return i;
    return -1;
}

static void read_field(Trail *trail, const Invocation *call, int64_t number, const Path *path)
{
    Holder instance = argument(call, 0);
    const Type *type = type_of(instance.value);
    if (type == NULL || number < 0 || number >= type->field_count)
        may_carry(trail, call, path);
    else
        follow_field(trail, instance, (int)number, path);
}

void gets_field(Trail *trail, const Invocation *call, const Path *path)
{
    read_field(trail, call, count_argument(call, 1), path);
}

/* The program's own types are made and read by host calls too. */
void calls_host(Trail *trail, const Invocation *call, const Path *path)
{
    const char *name = string_to_c(to_str(call->operation->detail));
    Value first = argument(call, 0).value;
    const Type *made = type_of(call->result);
    int read = name[0] == '.' && call->count == 1
                   ? field_number(type_of(first), keyword_from_c(name + 1))
                   : -1;
    bool constructs = name[strlen(name) - 1] == '.';
    int given = constructs && (path_starts(path, AT_KEY) || path_starts(path, IN_FIELD))
                    ? field_number(made, path->key)
                    : -1;
    if (read >= 0)
        read_field(trail, call, read, path);
    else if (constructs && path == NULL)
        end_at(trail, HOP_MADE, call);
    else if (given >= 0)
        follow(trail, argument(call, given), path->rest);
    else if (made != NULL && made->kind == TYPE_RECORD && call->count == 1 && is_keyed(first) &&
             is_by_key(path))
        follow(trail, part_holder(trail, call, argument(call, 0), path->turning, path->key, NULL),
               path->rest);
    else
        search_inputs(trail, call, NULL, call->result, path, made != NULL ? HOP_MADE : HOP_JAVA);
}
