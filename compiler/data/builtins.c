/* What framelet.compiler needs from C: units that Clojure code takes down the pipeline a pass at a
 * time, and the conversions of their stages. */
#include "compiler/data/data.h"
#include "compiler/deparse.h"
#include "compiler/loader/library.h"
#include "compiler/pipeline.h"
#include "vm/collections/collection.h"
#include "vm/exec/call.h"
#include "vm/exec/error.h"

#include "compiler/loader/eval.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/seqs/seq.h"
#include "vm/text/text.h"

typedef struct UnitObject {
    Object header;
    Unit unit;
    int64_t macro_nanos;
} UnitObject;

CLASS(Unit, "framelet.compiler.Unit", "");

static UnitObject *unit_object_new(Unit unit)
{
    UnitObject *object = NEW_OBJECT(UnitObject, CLS(Unit));
    object->unit = unit;
    object->unit.macro_nanos = &object->macro_nanos;
    return object;
}

static Unit *as_unit(Value v)
{
    return &((UnitObject *)expect(v, CLS(Unit)))->unit;
}

static Unit *unit_with_tree(Value v)
{
    Unit *unit = as_unit(v);
    if (unit->tree == NULL || unit->function != NULL)
        THROW(IllegalArgumentException, "There is a tree only between :analyze and :emit");
    return unit;
}

static Function *function_of(Value v)
{
    if (is_closure(v))
        return AS(Closure, v)->function;
    if (!has_class(v, CLS(Unit)))
        THROW(IllegalArgumentException, "%V has no instructions: it is not a compiled fn", v);
    if (as_unit(v)->function == NULL)
        THROW(IllegalArgumentException, "There is no code before :emit");
    return as_unit(v)->function;
}

/* The pipeline */

static Value describe_passes(void)
{
    Value passes = vector_empty();
    for (const Pass *pass = pass_table; pass < pass_table + pass_count; pass++) {
        Value row = MAP_OF(KEYWORD("name"), keyword_from_c(pass->name), KEYWORD("gives"),
                           pass->flags & PASS_GIVES_CODE ? KEYWORD("asm") : KEYWORD("ast"),
                           KEYWORD("optional?"), boolean(pass->flags & PASS_OPTIONAL),
                           KEYWORD("doc"), string_from_c(pass->doc));
        if (pass->part_of != NULL)
            row = coll_assoc(row, KEYWORD("part-of"), keyword_from_c(pass->part_of));
        passes = vector_conj(passes, row);
    }
    return passes;
}

static Value built_in_passes(void)
{
    return ONCE(describe_passes());
}

COMPILER_INTERNAL(rt_passes, "built-in-passes", 0, 0, "([])", "Gives the table of passes, as maps.")
{
    return built_in_passes();
}

static Var *passes_var;
static Value driver;

static bool run_custom_pipeline(Unit *unit)
{
    Value passes = var_get(passes_var);
    if (passes == built_in_passes())
        return false;
    UnitObject *object = unit_object_new(*unit);
    call2(driver, (Value)object, passes);
    pipeline_require_before(&object->unit, pass_count);
    unit->tree = object->unit.tree;
    unit->function = object->unit.function;
    unit->is_instrumented = object->unit.is_instrumented;
    return true;
}

COMPILER_INTERNAL(rt_use_passes, "use-passes!", 2, 2, "([var run])",
                  "Has eval and load call (run unit passes) whenever var holds passes of its own.")
{
    passes_var = expect(args[0], CLS(Var));
    driver = args[1];
    __atomic_store_n(&custom_pipeline, run_custom_pipeline, __ATOMIC_RELEASE);
    return NIL;
}

COMPILER_INTERNAL(rt_run_pass, "run-pass!", 2, 2, "([unit name])",
                  "Runs the built-in pass of this name.")
{
    for (int row = 0; row < pass_count; row++) {
        if (args[1] == coll_get(vector_at(built_in_passes(), row), KEYWORD("name"), NIL)) {
            pipeline_run_pass(as_unit(args[0]), row);
            return NIL;
        }
    }
    THROW(IllegalArgumentException, "The pass %V has no :run, and is not built in", args[1]);
}

/* Units */

static Value unit_new(Unit unit, Value form, Span around)
{
    UnitObject *object = unit_object_new(unit);
    expand_top_level(&object->unit, form, around);
    unit_choose_namespace(&object->unit);
    return (Value)object;
}

COMPILER_INTERNAL(rt_unit, "unit", 1, 1, "([form])",
                  "Starts to compile form in *ns*, by expanding its head.")
{
    return unit_new((Unit){0}, args[0], (Span){0});
}

typedef struct TopLevelForm {
    Object header;
    Unit unit;
    Value form;
    Span span;
} TopLevelForm;

CLASS(TopLevelForm, "framelet.compiler.TopLevelForm", "");

static Value top_level_form_new(Unit unit, Value form, Span span)
{
    TopLevelForm *read = NEW_OBJECT(TopLevelForm, CLS(TopLevelForm));
    *read = (TopLevelForm){read->header, unit, form, span};
    return MAP_OF(KEYWORD("form"), form, KEYWORD("text"), (Value)read);
}

NATIVE(read_next, "framelet.compiler/read-next", 0, 0)
{
    Value *captures = native_captures(args);
    int32_t offset = (int32_t)fixnum_value(captures[1]);
    ReadForm read = read_source_form(AS(TopLevelForm, captures[0])->span.source, &offset);
    captures[1] = fixnum(offset);
    return read.form == NONE
               ? NIL
               : top_level_form_new((Unit){.spans = read.spans}, read.form, read.span);
}

COMPILER_INTERNAL(
    rt_form_reader, "form-reader", 2, 2, "([name text])",
    "Gives a function that reads the next top-level form of a source as {:form :text}, and "
    "gives nil at the end.")
{
    TopLevelForm *whole = NEW_OBJECT(TopLevelForm, CLS(TopLevelForm));
    whole->span.source = source_new(string_to_c(args[0]), (Value)as_string(args[1]));
    return native_closure_new(&read_next, 2, (Value[]){(Value)whole, fixnum(0)});
}

static ReadForm part_of(Value text, Value form)
{
    const TopLevelForm *whole = expect(text, CLS(TopLevelForm));
    ReadForm part = {form, whole->span, (SpanTable *)whole->unit.spans};
    span_find(part.spans, form, &part.span);
    return part;
}

COMPILER_INTERNAL(rt_eval_part, "eval-part", 2, 2, "([text form])",
                  "Evaluates a part of the form whose :text this is, with its place in the source.")
{
    ReadForm part = part_of(args[0], args[1]);
    return eval_read_form(&part);
}

COMPILER_INTERNAL(rt_offset_of_part, "offset-of-part", 2, 2, "([text form])",
                  "Gives where a part of the form whose :text this is starts in the source.")
{
    return fixnum(part_of(args[0], args[1]).span.start);
}

COMPILER_INTERNAL(rt_text_unit, "text-unit", 1, 1, "([text])",
                  "Like unit, for the :text of a form that was read.")
{
    const TopLevelForm *read = expect(args[0], CLS(TopLevelForm));
    return unit_new(read->unit, read->form, read->span);
}

COMPILER_INTERNAL(
    rt_unit_parts, "unit-parts", 1, 1, "([unit])",
    "Gives the forms of a top-level do, each as {:form :text}, or nil for any other unit.")
{
    Unit *unit = as_unit(args[0]);
    if (!unit_runs_in_turn(unit))
        return NIL;
    Unit each = {.spans = unit->spans, .is_instrumented = unit->is_instrumented};
    Value parts = vector_empty();
    FOR_SEQ (cell, seq_next(unit->input.form))
        parts = vector_conj(parts, top_level_form_new(each, seq_first(cell), unit->input.span));
    return parts;
}

COMPILER_INTERNAL(rt_unit_form, "unit-form", 1, 1, "([unit])",
                  "Gives its form, with the head expanded.")
{
    return as_unit(args[0])->input.form;
}

COMPILER_INTERNAL(rt_unit_place, "unit-place", 1, 1, "([unit])", "Gives FILE:LINE, or nil.")
{
    Span span = as_unit(args[0])->input.written_span;
    if (span.source == NULL)
        return NIL;
    return string_format("%s:%d", span.source->name, source_position(span.source, span.start).line);
}

COMPILER_INTERNAL(rt_unit_macro_nanos, "unit-macro-nanos", 1, 1, "([unit])",
                  "Gives the time that its macros have taken.")
{
    return fixnum(*as_unit(args[0])->macro_nanos);
}

static int instruction_count(const Function *function)
{
    int count = 0;
    for (int i = 0; i < function->arity_count; i++) {
        const Proto *proto = function->arities[i];
        count += proto->code_count;
        for (int pc = 0; pc < proto->code_count; pc++) {
            if (proto->code[pc].op == OP_CLOSURE)
                count += instruction_count(proto->code[pc].x.function);
        }
    }
    return count;
}

COMPILER_INTERNAL(rt_unit_size, "unit-size", 1, 1, "([unit])",
                  "Counts its instructions, or before :emit its nodes.")
{
    if (as_unit(args[0])->function != NULL)
        return fixnum(instruction_count(function_of(args[0])));
    return fixnum(node_count(node_last(node_child(unit_with_tree(args[0])->tree, 0))));
}

COMPILER_INTERNAL(rt_unit_tree, "unit-tree", 1, 1, "([unit])", "Gives its tree as maps.")
{
    return tree_to_data(unit_with_tree(args[0]));
}

COMPILER_INTERNAL(rt_set_unit_tree, "set-unit-tree!", 2, 2, "([unit ast])",
                  "Checks ast, and makes it the unit's tree.")
{
    Unit *unit = unit_with_tree(args[0]);
    pipeline_replace_tree(unit, tree_from_data(unit, args[1]));
    return NIL;
}

COMPILER_INTERNAL(rt_unit_thunk, "unit-thunk", 1, 1, "([unit])",
                  "Gives the function that runs a compiled unit.")
{
    pipeline_require_before(as_unit(args[0]), pass_count);
    if (on_unit_compiled != NULL)
        on_unit_compiled(as_unit(args[0]));
    return (Value)closure_new(function_of(args[0]));
}

/* Code */

COMPILER_INTERNAL(rt_assembly, "assembly", 1, 1, "([unit-or-fn])", "Gives its code as EDN.")
{
    return function_to_data(function_of(args[0]));
}

static Value fragments_of(const Function *function);

static Value fragment_at(const Proto *proto, int pc)
{
    Value fragment = MAP_OF(KEYWORD("text"), deparse_fragment(proto, pc));
    Span span = proto_site(proto, pc)->span;
    if (span.source != NULL) {
        Position start = source_position(span.source, span.start);
        fragment = coll_assoc(fragment, KEYWORD("line"), fixnum(start.line));
        fragment = coll_assoc(fragment, KEYWORD("column"), fixnum(start.column));
    }
    if (proto->code[pc].op == OP_CLOSURE)
        fragment = coll_assoc(fragment, KEYWORD("inner"), fragments_of(proto->code[pc].x.function));
    return fragment;
}

static Value fragments_of(const Function *function)
{
    check_c_stack();
    Value arities = vector_empty();
    for (int i = 0; i < function->arity_count; i++) {
        Value fragments = vector_empty();
        for (int pc = 0; pc < function->arities[i]->code_count; pc++)
            fragments = vector_conj(fragments, fragment_at(function->arities[i], pc));
        arities = vector_conj(arities, fragments);
    }
    return arities;
}

COMPILER_INTERNAL(rt_fragments, "fragments", 1, 1, "([unit-or-fn])",
                  "Gives {:text :line :column :inner} for each instruction of each arity.")
{
    return fragments_of(function_of(args[0]));
}

COMPILER_INTERNAL(rt_assemble, "assemble", 1, 1, "([asm])",
                  "Validates asm, and gives it as a function.")
{
    Function *function = function_from_data(args[0]);
    function->is_top_level = function->arity_count == 1 && function->direct[0] != NULL;
    return (Value)closure_new(function);
}

COMPILER_INTERNAL(rt_operand, "operand", 1, 1, "([value])",
                  "Gives value as an operand of assembly.")
{
    return operand_of(args[0]);
}

COMPILER_INTERNAL(rt_set_computed, "set-computed!", 2, 2, "([var computed?])",
                  "While computed? holds, each read of var calls its root, and gives the result.")
{
    var_set_flag(expect(args[0], CLS(Var)), VAR_COMPUTED, is_truthy(args[1]));
    return NIL;
}
