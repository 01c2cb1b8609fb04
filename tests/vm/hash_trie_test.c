/* The trie against a plain array, with the shape that hash_trie.h promises. */
#include "vm/collections/hash_trie.h"

#include "tests/harness/unit.h"
#include "vm/collections/collection.h"
#include "vm/text/text.h"

#define KEY_COUNT 600
#define EDIT_COUNT 20000
#define COLLIDING_COUNT 8

/* "Aa" and "BB" have one hash, so any strings of three such pairs have. */
static Value key_at(int index)
{
    if (index >= COLLIDING_COUNT)
        return fixnum(index);
    return string_format("%s%s%s", index & 1 ? "Aa" : "BB", index & 2 ? "Aa" : "BB",
                         index & 4 ? "Aa" : "BB");
}

static int count_entries(const TrieNode *node, int level)
{
    if (level == TRIE_LEVELS)
        return (int)node->entry_slots;
    CHECK((node->entry_slots & node->child_slots) == 0);
    int count = __builtin_popcount(node->entry_slots);
    for (int i = 0; i < __builtin_popcount(node->child_slots); i++) {
        int below = count_entries((const TrieNode *)node->cells[i], level + 1);
        CHECK(below >= 2);
        count += below;
    }
    return count;
}

static void check_holds(const TrieNode *root, const Value *model)
{
    int count = 0, visited = 0;
    for (int i = 0; i < KEY_COUNT; i++) {
        const Value *entry = trie_find(root, key_at(i));
        CHECK((entry != NULL ? entry[1] : NIL) == model[i]);
        count += entry != NULL;
    }
    TrieCursor cursor;
    for (bool more = trie_cursor_start(&cursor, root); more; more = trie_cursor_advance(&cursor))
        visited++;
    CHECK(visited == count && count_entries(root, 0) == count);
}

static TrieNode *edit_at_random(TrieNode *root, Value *model, void *owner)
{
    uint32_t chance = 1;
    for (int turn = 0; turn < EDIT_COUNT; turn++) {
        chance = chance * 1664525 + 1013904223;
        int index = (int)((chance >> 12) % KEY_COUNT);
        bool removes = chance >> 31;
        TrieEdit edit = {.key = key_at(index), .value = fixnum(turn), .owner = owner};
        root = removes ? trie_remove(root, &edit) : trie_put(root, &edit);
        CHECK(edit.count_change == !removes - (model[index] != NIL));
        model[index] = removes ? NIL : fixnum(turn);
        if (turn % KEY_COUNT == 0)
            check_holds(root, model);
    }
    return root;
}

UNIT_TEST(a_trie_holds_what_was_put_and_not_removed)
{
    Value model[KEY_COUNT] = {0};
    check_holds(edit_at_random(trie_empty(), model, NULL), model);
}

UNIT_TEST(edits_in_place_leave_the_original_trie_alone)
{
    Value before[KEY_COUNT] = {0}, after[KEY_COUNT];
    TrieNode *original = edit_at_random(trie_empty(), before, NULL);
    memcpy(after, before, sizeof after);
    check_holds(edit_at_random(original, after, after), after);
    check_holds(original, before);
}
