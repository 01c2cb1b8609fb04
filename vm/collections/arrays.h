/* What the array functions of core and the host classes share, beyond array.h. */
#ifndef FRAMELET_VM_COLLECTIONS_ARRAYS_H
#define FRAMELET_VM_COLLECTIONS_ARRAYS_H

#include "vm/collections/array.h"

ElementKind element_kind_of(const Class *component);
Class *array_class_of_kind(ElementKind kind);
size_t element_size(ElementKind kind);

/* Throws if v is no array. */
Array *as_array(Value v);
bool array_each(Value array, Visit visit, void *data);
/* A new array of the same class that starts with the elements from `start` on, as many as fit. */
Value array_copy(const Array *array, int32_t start, int64_t length);
/* The range must be valid. */
void array_fill(Value array, int32_t start, int32_t end, Value item);
/* lengths holds the length of each dimension, outermost first. */
Value array_new_nested(Class *component, const Value *lengths, int dimensions);
/* Like array_set, with the errors of java.lang.reflect.Array. */
void array_set_reflectively(Value array, int64_t index, Value item);

#endif
