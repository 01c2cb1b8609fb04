/* Reader conditionals. The first branch whose feature is present is taken, except that a :framelet
 * branch wins over a :clj one wherever it stands. */
#include "compiler/reader/state.h"
#include "vm/collections/collection.h"
#include "vm/object/literals.h"
#include "vm/seqs/seq.h"

bool is_babashka_file(const char *path)
{
    const char *extension = strrchr(path, '.');
    return (extension != NULL && strcmp(extension, ".bb") == 0) ||
           strcmp(basename(path), "bb.edn") == 0;
}

static bool has_feature(Reader *reader, int32_t start, Value feature)
{
    if (!is_keyword(feature))
        FAIL(reader, start, "Feature should be a keyword: %S", feature);
    if (feature == KEYWORD("else") || feature == KEYWORD("none"))
        FAIL(reader, start, "Feature name %S is reserved.", feature);
    if (feature == KEYWORD("bb") && reader->source != NULL &&
        is_babashka_file(reader->source->name))
        return true;
    return feature == KEYWORD("framelet") || feature == KEYWORD("clj") ||
           feature == KEYWORD("default") ||
           coll_contains(coll_get(reader->options, KEYWORD("features"), NIL), feature);
}

static Value read_branch(Reader *reader, int32_t start, int line, bool is_wanted)
{
    bool was_skipping = reader->is_skipping;
    reader->is_skipping = was_skipping || !is_wanted;
    Value form = read_element(reader, start, line, ')');
    reader->is_skipping = was_skipping;
    if (form == NONE && is_wanted)
        FAIL(reader, start, "read-cond requires an even number of forms.");
    return form;
}

/* The form of the chosen branch, or NONE. */
static Value read_branches(Reader *reader, int32_t start)
{
    int line = last_char_position(reader).line;
    Value chosen = NONE;
    Value chosen_feature = NIL;
    for (Value feature; (feature = read_element(reader, start, line, ')')) != NONE;) {
        bool is_wanted = chosen == NONE
                             ? has_feature(reader, start, feature)
                             : chosen_feature == KEYWORD("clj") && feature == KEYWORD("framelet");
        Value form = read_branch(reader, start, line, is_wanted);
        if (form == NONE)
            break;
        if (is_wanted) {
            chosen = form;
            chosen_feature = feature;
        }
    }
    return chosen;
}

static Value read_preserved(Reader *reader, bool is_splicing)
{
    bool kept_tags = reader->keeps_tags;
    reader->keeps_tags = true;
    Value form = read_list(reader, reader->offset - 1);
    reader->keeps_tags = kept_tags;
    return reader_conditional_new(form, is_splicing);
}

static void splice(Reader *reader, int32_t start, Value forms)
{
    if (!has_trait(forms, TRAIT_JAVA_LIST))
        FAIL(reader, start,
             "Spliced form list in read-cond-splicing must implement java.util.List");
    if (reader->open_collections == 0)
        FAIL(reader, start, "Reader conditional splicing not allowed at the top level.");
    reader->spliced = seq_of(forms);
}

/* #?(:feature form ...) and #?@(:feature [form ...] ...) */
Value read_conditional(Reader *reader, int32_t start)
{
    if (reader->conditionals == CONDITIONALS_REFUSED)
        FAIL(reader, start, "Conditional read not allowed");
    bool is_splicing = peek_char(reader) == '@';
    if (is_splicing)
        next_char(reader);
    int c = next_visible_char(reader);
    if (c == END_OF_INPUT)
        fail_at_end(reader, start, "EOF while reading character");
    if (c != '(')
        FAIL(reader, start, "read-cond body must be a list");
    if (reader->conditionals == CONDITIONALS_PRESERVED)
        return read_preserved(reader, is_splicing);

    Value form = read_branches(reader, start);
    if (form == NONE || !is_splicing)
        return form;
    splice(reader, start, form);
    return NONE;
}
