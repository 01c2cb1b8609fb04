/* Function values: closures of compiled code, builtins, and closures made in C. */
#include "vm/collections/equality.h"
#include "vm/exec/activation.h"
#include "vm/memory/heap.h"
#include "vm/object/member.h"
#include "vm/object/type.h"
#include "vm/object/var.h"
#include "vm/seqs/seq.h"
#include "vm/text/text.h"

INTERFACE(Fn, "clojure.lang.Fn", "");
INTERFACE(IFn, "clojure.lang.IFn", "java.util.concurrent.Callable java.lang.Runnable");
CLASS(AFn, "clojure.lang.AFn", "clojure.lang.IFn");
CLASS(AFunction, "clojure.lang.AFunction",
      "clojure.lang.AFn clojure.lang.IObj java.util.Comparator clojure.lang.Fn "
      "java.io.Serializable");
CLASS(RestFn, "clojure.lang.RestFn", "clojure.lang.AFunction");

bool has_instrumented_code;

static size_t closure_size(const Function *function)
{
    return sizeof(Closure) +
           sizeof(Value) * (size_t)(function->capture_count + function->kept_count);
}

Closure *closure_new(Function *function)
{
    Closure *closure = object_alloc(CLS(Closure), closure_size(function));
    closure->function = function;
    return closure;
}

void function_add_arity(Function *function, Proto *proto)
{
    proto->function = function;
    if (function->is_instrumented)
        has_instrumented_code = true;
    function->arities[function->arity_count++] = proto;
    if (!proto->is_variadic && proto->param_count < DIRECT_ARITIES)
        function->direct[proto->param_count] = proto;
}

const Proto *function_arity(const Function *function, int argc)
{
    const Proto *variadic = NULL;
    for (int i = 0; i < function->arity_count; i++) {
        const Proto *proto = function->arities[i];
        if (!proto->is_variadic && proto->param_count == argc)
            return proto;
        if (proto->is_variadic && proto->param_count <= argc)
            variadic = proto;
    }
    return variadic;
}

Value native_closure_new(const Builtin *native, int capture_count, const Value *captures)
{
    size_t size = sizeof(NativeClosure) + sizeof(Value) * (size_t)capture_count;
    NativeClosure *closure = object_alloc(CLS(NativeClosure), size);
    closure->native = native;
    closure->capture_count = capture_count;
    for (int i = 0; i < capture_count; i++)
        closure->captures[i] = captures[i];
    return (Value)closure;
}

static const char *builtin_name(const Builtin *builtin)
{
    const char *home = builtin->owner != NULL ? builtin->owner->name : builtin->ns;
    return home == NULL ? builtin->name : string_to_c(string_format("%s/%s", home, builtin->name));
}

const char *function_name(Value fn)
{
    if (is_closure(fn))
        return AS(Closure, fn)->function->name;
    if (has_class(fn, CLS(Builtin)))
        return builtin_name(AS(Builtin, fn));
    if (has_class(fn, CLS(NativeClosure)))
        return builtin_name(AS(NativeClosure, fn)->native);
    if (has_class(fn, CLS(ProtocolFn)))
        return string_to_c(to_str(protocol_fn_name(fn)));
    return is_keyword(fn) ? string_to_c(to_str(fn)) : class_of(fn)->name;
}

static Value invoke_function(Value *args, int argc)
{
    return tail_call(args, args[-1], argc);
}

static Value closure_meta(Value self)
{
    return AS(Closure, self)->meta;
}

static Value closure_with_meta(Value self, Value meta)
{
    Function *function = AS(Closure, self)->function;
    Closure *copy = memcpy(closure_new(function), AS(Closure, self), closure_size(function));
    copy->meta = meta;
    return (Value)copy;
}

static Value native_closure_meta(Value self)
{
    return AS(NativeClosure, self)->meta;
}

static Value native_closure_with_meta(Value self, Value meta)
{
    const NativeClosure *closure = AS(NativeClosure, self);
    Value copy =
        native_closure_new(closure->native, (int)closure->capture_count, closure->captures);
    AS(NativeClosure, copy)->meta = meta;
    return copy;
}

NATIVE(forward_call, "clojure.core/with-meta:builtin", 0, VARIADIC)
{
    return tail_call(args, native_captures(args)[0], argc);
}

static Value builtin_meta(UNUSED Value self)
{
    return NIL;
}

static Value builtin_with_meta(Value self, Value meta)
{
    return native_closure_with_meta(native_closure_new(&forward_call, 1, &self), meta);
}

#define FUNCTION_CLASS(id, name, prefix)                                                        \
    CLASS(id, name, "clojure.lang.AFunction", .invoke = invoke_function, .meta = prefix##_meta, \
          .with_meta = prefix##_with_meta)

FUNCTION_CLASS(Closure, "framelet.lang.Closure", closure);
FUNCTION_CLASS(Builtin, "framelet.lang.Builtin", builtin);
FUNCTION_CLASS(NativeClosure, "framelet.lang.NativeClosure", native_closure);

static Value invoke_receiver(Value *args, int argc)
{
    Value fn = args[0];
    memmove(args, args + 1, sizeof(Value) * (size_t)(argc - 1));
    return tail_call(args, fn, argc - 1);
}

METHOD(IFn, invoke, 0, VARIADIC)
{
    return invoke_receiver(args, argc);
}

METHOD(IFn, call, 0, 0)
{
    return invoke_receiver(args, argc);
}

METHOD(IFn, run, 0, 0)
{
    call0(args[0]);
    return NIL;
}

METHOD(IFn, applyTo, 1, 1)
{
    return tail_apply(args, args[0], 0, args[1]);
}

STATIC_METHOD(AFn, applyToHelper, 2, 2)
{
    if (has_defined_class(args[0]))
        return instance_apply_invoke(args[0], args[1]);
    return tail_apply(args, args[0], 0, args[1]);
}

METHOD(AFunction, compare, 2, 2)
{
    return fixnum(compare_using(args[0], args[1], args[2]));
}
