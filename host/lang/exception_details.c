/* The exception classes whose constructors or getters go beyond Throwable's.
 *
 * Their extra fields are a map in Exception.data, which ex-data shows only for an IExceptionInfo.
 */
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/numbers/number.h"
#include "vm/object/exceptions.h"
#include "vm/object/member.h"
#include "vm/text/munge.h"
#include "vm/text/symbol.h"

/* The optional cause at args[index]. */
static Value cause_argument(const Value *args, int argc, int index)
{
    if (index >= argc || args[index] == NIL)
        return NIL;
    return (Value)expect(args[index], CLS(Throwable));
}

static Value with_details(Value exception, Value details)
{
    AS(Exception, exception)->data = details;
    return exception;
}

#define DETAIL_GETTER(cls, name, key, missing)                   \
    METHOD(cls, name, 0, 0)                                      \
    {                                                            \
        const Exception *exception = expect(args[0], CLS(cls));  \
        return coll_get(exception->data, KEYWORD(key), missing); \
    }

/* Any value serves as the message. */
CONSTRUCTOR(AssertionError, 0, 2)
{
    Class *cls = constructed_class(args);
    if (argc != 1)
        return exception_new(cls, argc == 0 ? NIL : string_or_nil(args[0]),
                             cause_argument(args, argc, 1));
    Value message = args[0] == NIL ? string_from_c("null") : to_str(args[0]);
    return exception_new(cls, message, has_trait(args[0], TRAIT_THROWABLE) ? args[0] : NIL);
}

CONSTRUCTOR(IndexOutOfBoundsException, 0, 1)
{
    Class *cls = constructed_class(args);
    if (argc == 0 || !is_number(args[0]))
        return exception_new(cls, argc == 0 ? NIL : string_or_nil(args[0]), NIL);
    const char *subject = cls == CLS(ArrayIndexOutOfBoundsException)    ? "Array index"
                          : cls == CLS(StringIndexOutOfBoundsException) ? "String index"
                                                                        : "Index";
    return exception_new(cls, string_format("%s out of range: %S", subject, args[0]), NIL);
}

/* (actual, name) and perhaps a cause */
CONSTRUCTOR(ArityException, 2, 3)
{
    Value actual = fixnum(as_int(args[0]));
    Value message = string_format("Wrong number of args (%S) passed to: %S", actual,
                                  demunge_name((Value)as_string(args[1])));
    return with_details(
        exception_new(constructed_class(args), message, cause_argument(args, argc, 2)),
        MAP_OF(KEYWORD("actual"), actual, KEYWORD("name"), args[1]));
}

DETAIL_GETTER(ArityException, actual, "actual", NIL)
DETAIL_GETTER(ArityException, name, "name", NIL)

static const char *phase_wording(Value phase)
{
    if (phase == KEYWORD("read-source"))
        return "Syntax error reading source";
    if (phase == KEYWORD("macroexpansion"))
        return "Unexpected error macroexpanding";
    if (phase == KEYWORD("compile-syntax-check") || phase == KEYWORD("compilation"))
        return "Syntax error compiling";
    return "Syntax error macroexpanding";
}

Value compiler_exception_new(Value source, Position position, Value symbol, Value phase,
                             Value cause)
{
    Value data =
        MAP_OF(KEYWORD("clojure.error/phase"), phase, KEYWORD("clojure.error/line"),
               fixnum(position.line), KEYWORD("clojure.error/column"), fixnum(position.column));
    Text message = {0};
    text_format(&message, "%s ", phase_wording(phase));
    if (source != NIL)
        data = coll_assoc(data, KEYWORD("clojure.error/source"), source);
    if (symbol != NIL) {
        data = coll_assoc(data, KEYWORD("clojure.error/symbol"), symbol);
        text_format(&message, "%S ", symbol);
    }
    text_format(&message, "at (%S%s%d:%d).", source, source == NIL ? "" : ":", position.line,
                position.column);
    return with_details(
        exception_new(CLS(Compiler_CompilerException), text_to_string(&message), cause), data);
}

/* (source, line, column, cause), with a symbol, or a symbol and a phase, before the cause */
CONSTRUCTOR(Compiler_CompilerException, 4, 6)
{
    Position position = {as_int(args[1]), as_int(args[2])};
    return compiler_exception_new(string_or_nil(args[0]), position, argc > 4 ? args[3] : NIL,
                                  argc > 5 ? args[4] : KEYWORD("compile-syntax-check"),
                                  cause_argument(args, argc, argc - 1));
}

DETAIL_GETTER(Compiler_CompilerException, source, "clojure.error/source", NIL)
DETAIL_GETTER(Compiler_CompilerException, line, "clojure.error/line", fixnum(0))

/* (line, column, cause) */
CONSTRUCTOR(LispReader_ReaderException, 3, 3)
{
    Value cause = cause_argument(args, argc, 2);
    return with_details(
        exception_new(constructed_class(args), cause == NIL ? NIL : to_str(cause), cause),
        MAP_OF(KEYWORD("clojure.error/line"), fixnum(as_int(args[0])),
               KEYWORD("clojure.error/column"), fixnum(as_int(args[1]))));
}

DETAIL_GETTER(LispReader_ReaderException, line, "clojure.error/line", fixnum(0))
DETAIL_GETTER(LispReader_ReaderException, column, "clojure.error/column", fixnum(0))

/* (message, offset) */
CONSTRUCTOR(ParseException, 2, 2)
{
    return with_details(exception_new(constructed_class(args), string_or_nil(args[0]), NIL),
                        MAP_OF(KEYWORD("index"), fixnum(as_int(args[1]))));
}

DETAIL_GETTER(ParseException, getErrorOffset, "index", fixnum(0))

/* (message, text, index) and perhaps a cause */
CONSTRUCTOR(DateTimeParseException, 3, 4)
{
    return with_details(exception_new(constructed_class(args), string_or_nil(args[0]),
                                      cause_argument(args, argc, 3)),
                        MAP_OF(KEYWORD("input"), char_sequence_to_string(args[1]), KEYWORD("index"),
                               fixnum(as_int(args[2]))));
}

DETAIL_GETTER(DateTimeParseException, getParsedString, "input", NIL)
DETAIL_GETTER(DateTimeParseException, getErrorIndex, "index", fixnum(0))

/* (input, reason) and perhaps an index */
CONSTRUCTOR(URISyntaxException, 2, 3)
{
    Value input = (Value)as_string(args[0]), reason = (Value)as_string(args[1]);
    int index = argc > 2 ? as_int(args[2]) : -1;
    Value message = index < 0 ? string_format("%S: %S", reason, input)
                              : string_format("%S at index %d: %S", reason, index, input);
    return with_details(exception_new(constructed_class(args), message, NIL),
                        MAP_OF(KEYWORD("input"), input, KEYWORD("reason"), reason, KEYWORD("index"),
                               fixnum(index)));
}

DETAIL_GETTER(URISyntaxException, getInput, "input", NIL)
DETAIL_GETTER(URISyntaxException, getReason, "reason", NIL)
DETAIL_GETTER(URISyntaxException, getIndex, "index", fixnum(-1))

METHOD(InvocationTargetException, getTargetException, 0, 0)
{
    return exception_cause(args[0]);
}
