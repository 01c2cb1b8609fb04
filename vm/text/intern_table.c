/* The table that interns keywords and strings.
 *
 * Its entries are malloc'ed, so the collector does not see them, and each one's pointer is a link
 * that the collector clears when the value dies. Cleared entries go when the table fills up. */
#include "vm/text/intern_table.h"

#include <stdlib.h>

#include "vm/exec/error.h"
#include "vm/memory/collector.h"
#include "vm/text/symbol.h"
#include "vm/text/text.h"

#define FIRST_BUCKET_COUNT 512

typedef struct Entry {
    void *object;
    int32_t hash;
    struct Entry *next;
} Entry;

static pthread_mutex_t table_lock = PTHREAD_MUTEX_INITIALIZER;
static Entry **buckets;
static size_t bucket_count, entry_count;

static Value live_value(Entry *entry)
{
    return (Value)weak_link_read(&entry->object);
}

static bool has_same_name(const Keyword *a, const Keyword *b)
{
    bool same_ns = a->ns == NIL || b->ns == NIL ? a->ns == b->ns : string_equals(a->ns, b->ns);
    return same_ns && string_equals(a->name, b->name);
}

static bool is_same(Value a, Value b)
{
    if (class_of(a) != class_of(b))
        return false;
    return is_string(a) ? string_equals(a, b) : has_same_name(AS(Keyword, a), AS(Keyword, b));
}

static int32_t hash_for(Value v)
{
    return is_string(v) ? string_hash_code(v) : AS(Keyword, v)->hash;
}

static Entry **bucket_for(int32_t hash)
{
    return &buckets[(uint32_t)hash & (bucket_count - 1)];
}

static Value find_locked(Value wanted)
{
    if (bucket_count == 0)
        return NIL;
    int32_t hash = hash_for(wanted);
    for (Entry *entry = *bucket_for(hash); entry != NULL; entry = entry->next) {
        Value found = entry->hash == hash ? live_value(entry) : NIL;
        if (found != NIL && is_same(found, wanted))
            return found;
    }
    return NIL;
}

static void insert(Entry *entry)
{
    Entry **bucket = bucket_for(entry->hash);
    entry->next = *bucket;
    *bucket = entry;
    entry_count++;
}

/* Empties the buckets, frees the cleared entries, and gives the others as a list. */
static Entry *take_live_entries(size_t *count)
{
    Entry *live = NULL;
    for (size_t i = 0; i < bucket_count; i++) {
        for (Entry *entry = buckets[i], *next; entry != NULL; entry = next) {
            next = entry->next;
            if (live_value(entry) == NIL) {
                free(entry);
            } else {
                entry->next = live;
                live = entry;
                (*count)++;
            }
        }
    }
    return live;
}

static void rebuild(void)
{
    size_t live_count = 0;
    Entry *live = take_live_entries(&live_count);
    free((void *)buckets);
    bucket_count = FIRST_BUCKET_COUNT;
    while (bucket_count < 2 * live_count)
        bucket_count *= 2;
    buckets = (Entry **)calloc(bucket_count, sizeof(Entry *));
    if (buckets == NULL)
        panic("no memory for the intern table");
    entry_count = 0;
    for (Entry *next; live != NULL; live = next) {
        next = live->next;
        insert(live);
    }
}

static void add_locked(Value fresh)
{
    if (entry_count >= bucket_count)
        rebuild();
    Entry *entry = malloc(sizeof(Entry));
    if (entry == NULL)
        panic("no memory for the intern table");
    *entry = (Entry){(void *)fresh, hash_for(fresh), NULL};
    insert(entry);
    weak_link_until_freed(&entry->object);
}

Value intern_table_find(Value wanted)
{
    pthread_mutex_lock(&table_lock);
    Value found = find_locked(wanted);
    pthread_mutex_unlock(&table_lock);
    return found;
}

Value intern_table_add(Value fresh)
{
    pthread_mutex_lock(&table_lock);
    Value found = find_locked(fresh);
    if (found == NIL)
        add_locked(fresh);
    pthread_mutex_unlock(&table_lock);
    return found != NIL ? found : fresh;
}

Value string_intern(Value string)
{
    /* The collector can keep no link to a string that is not on its heap. */
    if (!collector_owns((void *)string))
        string = string_new(AS(String, string)->units, (size_t)AS(String, string)->length);
    return intern_table_add(string);
}
