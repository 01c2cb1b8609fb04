/* The table that interns keywords.
 *
 * Its entries are malloc'ed, so the collector does not see them, and each one's pointer is a link
 * that the collector clears when the keyword dies. Cleared entries go when the table fills up. */
#include "vm/text/keyword_table.h"

#include <gc/gc.h>
#include <stdlib.h>

#include "vm/error.h"
#include "vm/text.h"

#define FIRST_BUCKET_COUNT 512

typedef struct Entry {
    void *keyword;
    int32_t hash;
    struct Entry *next;
} Entry;

static pthread_mutex_t table_lock = PTHREAD_MUTEX_INITIALIZER;
static Entry **buckets;
static size_t bucket_count, entry_count;

static void *read_link(void *entry)
{
    return ((Entry *)entry)->keyword;
}

/* The collector clears links after other threads resume, but before it lets go of its lock. */
static Keyword *live_keyword(Entry *entry)
{
    return threads_are_running ? GC_call_with_alloc_lock(read_link, entry) : entry->keyword;
}

static bool has_same_name(const Keyword *a, const Keyword *b)
{
    bool same_ns = a->ns == NIL || b->ns == NIL ? a->ns == b->ns : string_equals(a->ns, b->ns);
    return same_ns && string_equals(a->name, b->name);
}

static Entry **bucket_for(int32_t hash)
{
    return &buckets[(uint32_t)hash & (bucket_count - 1)];
}

static Keyword *find_locked(const Keyword *wanted)
{
    if (bucket_count == 0)
        return NULL;
    for (Entry *entry = *bucket_for(wanted->hash); entry != NULL; entry = entry->next) {
        Keyword *keyword = entry->hash == wanted->hash ? live_keyword(entry) : NULL;
        if (keyword != NULL && has_same_name(keyword, wanted))
            return keyword;
    }
    return NULL;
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
            if (live_keyword(entry) == NULL) {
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
        panic("no memory for the keyword table");
    entry_count = 0;
    for (Entry *next; live != NULL; live = next) {
        next = live->next;
        insert(live);
    }
}

static void add_locked(Keyword *keyword)
{
    if (entry_count >= bucket_count)
        rebuild();
    Entry *entry = malloc(sizeof(Entry));
    if (entry == NULL)
        panic("no memory for the keyword table");
    *entry = (Entry){keyword, keyword->hash, NULL};
    insert(entry);
    /* Without a link the entry would dangle, so the keyword must then live for ever. */
    if (GC_register_long_link(&entry->keyword, keyword) != GC_SUCCESS)
        GC_add_roots(&entry->keyword, &entry->keyword + 1);
}

Keyword *keyword_table_find(const Keyword *wanted)
{
    pthread_mutex_lock(&table_lock);
    Keyword *found = find_locked(wanted);
    pthread_mutex_unlock(&table_lock);
    return found;
}

Keyword *keyword_table_add(Keyword *fresh)
{
    pthread_mutex_lock(&table_lock);
    Keyword *found = find_locked(fresh);
    if (found == NULL)
        add_locked(fresh);
    pthread_mutex_unlock(&table_lock);
    return found != NULL ? found : fresh;
}
