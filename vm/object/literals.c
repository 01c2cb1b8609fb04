/* The classes of tagged literals and reader conditionals, and their functions in clojure.core. */
#include "vm/object/literals.h"
#include "vm/collections/equality.h"
#include "vm/exec/error.h"
#include "vm/memory/heap.h"
#include "vm/object/builtin.h"
#include "vm/text/symbol.h"

static Value literal_new(Class *cls, Value form, Value marker)
{
    Literal *literal = NEW_OBJECT(Literal, cls);
    literal->form = form;
    literal->marker = marker;
    return (Value)literal;
}

Value tagged_literal_new(Value tag, Value form)
{
    return literal_new(CLS(TaggedLiteral), form, tag);
}

Value reader_conditional_new(Value form, bool is_splicing)
{
    return literal_new(CLS(ReaderConditional), form, boolean(is_splicing));
}

static Value literal_lookup(Value self, Value key, Value missing)
{
    if (key == KEYWORD("form"))
        return AS(Literal, self)->form;
    Value marker_key = has_class(self, CLS(TaggedLiteral)) ? KEYWORD("tag") : KEYWORD("splicing?");
    return key == marker_key ? AS(Literal, self)->marker : missing;
}

static bool literal_equals(Value self, Value other)
{
    check_c_stack();
    return has_class(other, class_of(self)) &&
           java_equals(AS(Literal, self)->marker, AS(Literal, other)->marker) &&
           java_equals(AS(Literal, self)->form, AS(Literal, other)->form);
}

static int32_t literal_hash_code(Value self)
{
    check_c_stack();
    int32_t form = java_hash_code(AS(Literal, self)->form);
    int32_t marker = java_hash_code(AS(Literal, self)->marker);
    return has_class(self, CLS(TaggedLiteral)) ? 31 * marker + form : 31 * form + marker;
}

#define LITERAL_OPS \
    .lookup = literal_lookup, .equals = literal_equals, .hash_code = literal_hash_code

CLASS(TaggedLiteral, "clojure.lang.TaggedLiteral", "clojure.lang.ILookup", LITERAL_OPS);
CLASS(ReaderConditional, "clojure.lang.ReaderConditional", "clojure.lang.ILookup", LITERAL_OPS);

static const Literal *as_literal(Value v, const Class *cls)
{
    if (!has_class(v, cls))
        throw_cast(v, cls->name);
    return AS(Literal, v);
}

METHOD(TaggedLiteral, tag, 0, 0)
{
    return as_literal(args[0], CLS(TaggedLiteral))->marker;
}

METHOD(TaggedLiteral, form, 0, 0)
{
    return as_literal(args[0], CLS(TaggedLiteral))->form;
}

METHOD(ReaderConditional, splicing, 0, 0)
{
    return as_literal(args[0], CLS(ReaderConditional))->marker;
}

METHOD(ReaderConditional, form, 0, 0)
{
    return as_literal(args[0], CLS(ReaderConditional))->form;
}

BUILTIN(core_tagged_literal, "tagged-literal", 2, 2, "([tag form])",
        "Makes the data for #tag form, whose parts are under :tag and :form.")
{
    if (args[0] != NIL)
        expect(args[0], CLS(Symbol));
    return tagged_literal_new(args[0], args[1]);
}

BUILTIN(core_is_tagged_literal, "tagged-literal?", 1, 1, "([value])",
        "Whether value is a tagged literal kept as data.")
{
    return boolean(has_class(args[0], CLS(TaggedLiteral)));
}

BUILTIN(core_reader_conditional, "reader-conditional", 2, 2, "([form splicing?])",
        "Makes the data for #?form, or #?@form, whose parts are under :form and :splicing?.")
{
    return reader_conditional_new(args[0], is_truthy(args[1]));
}

BUILTIN(core_is_reader_conditional, "reader-conditional?", 1, 1, "([value])",
        "Whether value is a reader conditional kept as data.")
{
    return boolean(has_class(args[0], CLS(ReaderConditional)));
}
