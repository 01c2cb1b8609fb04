/* Choosing among overloads: see overloads.h. */
#include "vm/object/overloads.h"

#include "vm/collections/array.h"

/* How far an argument is from a parameter. The overload with the least sum wins. */
typedef enum Distance {
    SAME,
    BOXING,
    WIDENING,
    SUPERTYPE,
    UNBOXING,
    UNBOXING_WIDER,
    NARROWING,
    NARROWING_FAR,
    ADAPTING,        /* a function stands for an interface */
    BOXING_UP = 100, /* a primitive as an Object, which the JVM would leave to reflection */
    NO_FIT = 100000,
} Distance;

/* Gives the other of a pair if cls is in this column, else cls. */
static Class *counterpart(const Class *cls, int column)
{
    Class *const pairs[][2] = {
        {CLS(Primitive_long), CLS(Long)},       {CLS(Primitive_int), CLS(Integer)},
        {CLS(Primitive_double), CLS(Double)},   {CLS(Primitive_float), CLS(Float)},
        {CLS(Primitive_boolean), CLS(Boolean)}, {CLS(Primitive_char), CLS(Character)},
        {CLS(Primitive_short), CLS(Short)},     {CLS(Primitive_byte), CLS(Byte)},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (pairs[i][column] == cls)
            return pairs[i][1 - column];
    return (Class *)cls;
}

static Class *box_of(const Class *cls)
{
    return counterpart(cls, 0);
}

static Class *primitive_of(const Class *cls)
{
    return counterpart(cls, 1);
}

/* From one box to the primitive of another. */
static Distance numeric_distance(const Class *from, const Class *to)
{
    bool is_small = from == CLS(Short) || from == CLS(Byte);
    if (to == CLS(Long))
        return is_small || from == CLS(Integer) ? WIDENING : NO_FIT;
    if (to == CLS(Integer))
        return is_small || from == CLS(Long) ? NARROWING : NO_FIT;
    if (to == CLS(Short) || to == CLS(Byte))
        return from == CLS(Long) || from == CLS(Integer) ? NARROWING_FAR : NO_FIT;
    if (to == CLS(Double))
        return from == CLS(Float) ? WIDENING : NO_FIT;
    return to == CLS(Float) && from == CLS(Double) ? NARROWING : NO_FIT;
}

static Distance distance(const Overloads *overloads, Class *type, const Parameter *parameter)
{
    bool takes_primitive = parameter->type->flags & CLASS_PRIMITIVE;
    if (type == parameter->type)
        return SAME;
    if (type == CLS(Nil))
        return takes_primitive ? NO_FIT : SUPERTYPE;
    if (box_of(type) == box_of(parameter->type))
        return takes_primitive ? UNBOXING : BOXING;
    if (takes_primitive) {
        Distance numeric = numeric_distance(box_of(type), box_of(parameter->type));
        return numeric == WIDENING && !(type->flags & CLASS_PRIMITIVE) ? UNBOXING_WIDER : numeric;
    }
    if (type->flags & CLASS_PRIMITIVE)
        return overloads->extends(box_of(type), parameter->type) ? BOXING_UP : NO_FIT;
    if (overloads->extends(type, parameter->type))
        return SUPERTYPE;
    return parameter->is_functional && class_has_trait(type, TRAIT_IFN) ? ADAPTING : NO_FIT;
}

/* A function is both a Runnable and a Callable, and only the second keeps its result. */
static bool is_preferred(const Overloads *overloads, const Parameter *these, const Parameter *those)
{
    for (int i = 0; i < overloads->parameter_count; i++) {
        bool keeps_result = these[i].type == CLS(Callable) && those[i].type == CLS(Runnable);
        if (!keeps_result && !overloads->extends(these[i].type, those[i].type))
            return false;
    }
    return true;
}

int overload_for_types(const Overloads *overloads, Class *const *types)
{
    int best = NO_OVERLOAD, least = NO_FIT;
    for (int i = 0; i < overloads->count; i++) {
        const Parameter *signature = overloads->signatures[i];
        int sum = 0;
        for (int p = 0; p < overloads->parameter_count; p++)
            sum += (int)distance(overloads, types[p], &signature[p]);
        if (sum < least || (sum == least && best != NO_OVERLOAD &&
                            is_preferred(overloads, signature, overloads->signatures[best]))) {
            best = i;
            least = sum;
        }
    }
    return best;
}

Class *static_type_named(const char *name)
{
    Class *cls = primitive_class_named(name);
    return cls != NULL ? cls : class_find(name);
}

/* A hint that names no class says nothing. */
static Class *static_type(const char *name, Value argument)
{
    if (name != NULL && strcmp(name, PERHAPS_PRIMITIVE) == 0)
        return primitive_of(class_of(argument));
    Class *cls = name != NULL ? static_type_named(name) : NULL;
    return cls != NULL ? cls : class_of(argument);
}

int overload_for_call(const Overloads *overloads, const char *const *static_types,
                      const Value *args)
{
    if (overloads->count == 1)
        return 0;
    Class *types[overloads->parameter_count + 1];
    if (static_types != NULL) {
        for (int i = 0; i < overloads->parameter_count; i++)
            types[i] = static_type(static_types[i], args[i]);
        int chosen = overload_for_types(overloads, types);
        if (chosen != NO_OVERLOAD)
            return chosen;
    }
    for (int i = 0; i < overloads->parameter_count; i++)
        types[i] = class_of(args[i]);
    return overload_for_types(overloads, types);
}
