/* Placeholders: what stands for a value that could not be saved, or that this release lacks. */
#include "debug/store/kind.h"
#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/exec/frames.h"
#include "vm/object/builtin.h"

typedef struct Placeholder {
    Object header;
    Value label;
    bool withholds; /* it stands for something of a running program, in the past */
} Placeholder;

static _Noreturn Value refuse_use(Value self)
{
    if (AS(Placeholder, self)->withholds)
        THROW(IllegalStateException, "A %S cannot be used in the past, as that could not be undone",
              AS(Placeholder, self)->label);
    THROW(IllegalStateException,
          "This placeholder stands for a %S, which did not travel in the file",
          AS(Placeholder, self)->label);
}

static Value refuse_call(Value *args, UNUSED int argc)
{
    refuse_use(args[-1]);
}

static Value refuse_lookup(Value self, UNUSED Value key, UNUSED Value missing)
{
    refuse_use(self);
}

static void placeholder_to_string(Value self, Text *out)
{
    text_format(out, "#<placeholder %S>", AS(Placeholder, self)->label);
}

CLASS(Placeholder, "framelet.lang.Placeholder", "clojure.lang.IFn", .invoke = refuse_call,
      .seq = refuse_use, .lookup = refuse_lookup, .deref = refuse_use,
      .to_string = placeholder_to_string);

Value placeholder_new(Value label)
{
    Placeholder *placeholder = NEW_OBJECT(Placeholder, CLS(Placeholder));
    placeholder->label = label;
    return (Value)placeholder;
}

Value placeholder_withholding(Value label)
{
    Value placeholder = placeholder_new(label);
    AS(Placeholder, placeholder)->withholds = true;
    return placeholder;
}

KIND(placeholder, "placeholder")
{
    return placeholder_new(take_of(parts, CLS(String)));
}

/* A label tells the class or the function, and nothing of the content, which may be secret. */
const Kind *describe_as_placeholder(Encoder *encoder, Value v)
{
    if (is_placeholder(v))
        add_part(encoder, AS(Placeholder, v)->label);
    else if (has_class(v, CLS(FunctionHandle)))
        add_part(encoder, string_format("fn %s", ((const Function *)AS(Handle, v)->target)->name));
    else if (has_trait(v, TRAIT_FN))
        add_part(encoder, string_format("fn %s", function_name(v)));
    else
        add_name(encoder, is_class(v) ? AS(Class, v)->name : class_of(v)->name);
    return &placeholder_kind;
}

DESCRIBER(Placeholder, describe_as_placeholder);

KIND(released, "released")
{
    return released_marker();
}

static const Kind *describe_released(UNUSED Encoder *encoder, UNUSED Value v)
{
    return &released_kind;
}

DESCRIBER(Released, describe_released);
