/* Links, and keeping the two collectors in step: see links.h.
 *
 * After either side has collected, the next new link sweeps away those that have died. Garbage on
 * one side may hold much on the other, so both collect when either heap has grown. */
#include "host/jvm/bridge/links.h"

#include <stdlib.h>

#include "host/jvm/bridge/crossing.h"
#include "vm/memory/collector.h"
#include "vm/memory/heap.h"

#define BLOCK_LINKS 1024
#define FEWEST_BUCKETS 1024
#define SMALLEST_THRESHOLD ((size_t)48 << 20)

typedef struct Block {
    Link links[BLOCK_LINKS];
    struct Block *next;
} Block;

/* It guards all of these. Nothing that holds it allocates on the heap, throws, or runs Java code.
 */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Block *blocks;
static Link *free_links; /* through next_by_object */
static Link **by_object, **by_value;
static size_t bucket_count, link_count;

/* Only the thread that has set is_tending uses the rest. */
static bool is_tending;
static jweak canary; /* Java's next collection clears it */
static size_t collections_swept;
static size_t own_threshold, java_threshold;

static Link **object_bucket(int32_t hash)
{
    return &by_object[(uint32_t)hash & (bucket_count - 1)];
}

static Link **value_bucket(const void *value)
{
    return &by_value[((uintptr_t)value * 0x9e3779b97f4a7c15U >> 32) & (bucket_count - 1)];
}

static void *allocated(void *memory)
{
    if (memory == NULL)
        panic("no memory for the links to Java's objects");
    return memory;
}

static void index_link(Link *link)
{
    if (link->is_found_by_object) {
        link->next_by_object = *object_bucket(link->hash);
        *object_bucket(link->hash) = link;
    }
    if (link->is_found_by_value) {
        link->next_by_value = *value_bucket(link->value);
        *value_bucket(link->value) = link;
    }
}

static void rebuild_index(void)
{
    for (bucket_count = FEWEST_BUCKETS; bucket_count < 2 * link_count;)
        bucket_count *= 2;
    free(by_object);
    by_object = allocated(calloc(2 * bucket_count, sizeof(Link *)));
    by_value = by_object + bucket_count;
    for (Block *block = blocks; block != NULL; block = block->next)
        for (Link *link = block->links; link < block->links + BLOCK_LINKS; link++)
            index_link(link);
}

static void put_on_free_list(Link *link)
{
    *link = (Link){.next_by_object = free_links};
    free_links = link;
}

static Link *add_link(Link model)
{
    if (free_links == NULL) {
        Block *block = allocated(malloc(sizeof(Block)));
        block->next = blocks;
        blocks = block;
        for (int i = 0; i < BLOCK_LINKS; i++)
            put_on_free_list(&block->links[i]);
    }
    if (++link_count > bucket_count)
        rebuild_index();
    Link *link = free_links;
    free_links = link->next_by_object;
    *link = model;
    index_link(link);
    return link;
}

/* Proxies */

static void note_isolation(void *proxy, void *data)
{
    Link *link = data;
    *link->root = (Value)proxy;
    __atomic_store_n(&link->is_isolated, true, __ATOMIC_RELEASE);
}

/* The collector may run finalizers when one is registered, but none of them takes the lock. */
static void watch_proxy(Link *link)
{
    void *proxy = link->value;
    link->kind = LINK_PROXY;
    link->is_isolated = link->is_revived = false;
    link->pulse = proxy;
    weak_link(&link->pulse);
    *link->root = NIL;
    collector_on_isolation(proxy, note_isolation, link);
}

static void settle_isolated_proxy(Link *link)
{
    if (link->is_revived) {
        watch_proxy(link);
        return;
    }
    jobject strong = link->ref;
    link->ref = JNI(NewWeakGlobalRef, strong);
    JNI(DeleteGlobalRef, strong);
    link->kind = LINK_PROXY_LEFT_TO_JAVA;
}

static void take_proxy_back(Link *link, jobject object)
{
    if (link->kind == LINK_PROXY) {
        link->is_revived |= weak_link_read(&link->pulse) == NULL;
        return;
    }
    JNI(DeleteWeakGlobalRef, link->ref);
    link->ref = JNI(NewGlobalRef, object);
    watch_proxy(link);
}

/* Sweeping */

static void sweep_link(Link *link, bool has_java_collected)
{
    if (link->kind == LINK_PROXY && __atomic_load_n(&link->is_isolated, __ATOMIC_ACQUIRE)) {
        settle_isolated_proxy(link);
        return;
    }
    bool is_held_by_java = link->kind == LINK_PEER || link->kind == LINK_PROXY_LEFT_TO_JAVA;
    if (link->kind == LINK_WRAPPER && __atomic_load_n(&link->value, __ATOMIC_RELAXED) == NULL) {
        JNI(DeleteGlobalRef, link->ref);
    } else if (is_held_by_java && has_java_collected && JNI(IsSameObject, link->ref, NULL)) {
        JNI(DeleteWeakGlobalRef, link->ref);
        root_free(link->root);
    } else {
        return;
    }
    put_on_free_list(link);
    link_count--;
}

static void sweep(bool has_java_collected)
{
    collections_swept = collector_run_count();
    collector_run_finalizers();
    pthread_mutex_lock(&lock);
    for (Block *block = blocks; block != NULL; block = block->next)
        for (Link *link = block->links; link < block->links + BLOCK_LINKS; link++)
            sweep_link(link, has_java_collected);
    rebuild_index();
    pthread_mutex_unlock(&lock);
}

static void renew_canary(void)
{
    jobject object = CHECKED(JNI(AllocObject, JAVA_CLASS("java/lang/Object")));
    jweak old = canary;
    canary = JNI(NewWeakGlobalRef, object);
    JNI(DeleteLocalRef, object);
    if (old != NULL)
        JNI(DeleteWeakGlobalRef, old);
}

static size_t java_used_bytes(void)
{
    return (size_t)ASK_STATIC(Long, BRIDGE, "usedBytes", "()J");
}

/* It grows with what is live, so that the time spent on collecting both stays in proportion. */
static size_t next_threshold(size_t live, size_t cap)
{
    size_t wanted = live > SMALLEST_THRESHOLD / 2 ? 2 * live : SMALLEST_THRESHOLD;
    size_t most = live + (cap > live ? cap - live : 0) / 3;
    return wanted < most ? wanted : most;
}

static void set_thresholds(size_t own_live, size_t java_live)
{
    own_threshold = next_threshold(own_live, heap_cap());
    java_threshold =
        next_threshold(java_live, (size_t)ASK_STATIC(Long, BRIDGE, "mostBytes", "()J"));
}

static void collect_both(void)
{
    collector_run();
    sweep(false);
    TELL_STATIC("java/lang/System", "gc", "()V");
    sweep(true);
    collector_run();
    set_thresholds(heap_live_bytes(), java_used_bytes());
    renew_canary();
}

static void end_tending(UNUSED void *data)
{
    __atomic_store_n(&is_tending, false, __ATOMIC_RELEASE);
}

static void tend(void)
{
    if (__atomic_exchange_n(&is_tending, true, __ATOMIC_ACQUIRE))
        return;
    Cleanup cleanup;
    cleanup_push(&cleanup, end_tending, NULL);
    if (canary == NULL) {
        set_thresholds(heap_live_bytes(), 0);
        renew_canary();
    }
    bool has_java_collected = JNI(IsSameObject, canary, NULL);
    bool has_collected = collections_swept != collector_run_count();
    if ((has_java_collected && java_used_bytes() > java_threshold) ||
        (has_collected && heap_live_bytes() > own_threshold)) {
        collect_both();
    } else if (has_java_collected || has_collected) {
        if (has_java_collected)
            renew_canary();
        sweep(has_java_collected);
    }
    cleanup_finish(&cleanup);
}

/* Wrappers */

static Value find_value(jobject object, int32_t hash)
{
    for (Link *link = bucket_count == 0 ? NULL : *object_bucket(hash); link != NULL;
         link = link->next_by_object) {
        if (link->hash != hash || !JNI(IsSameObject, link->ref, object))
            continue;
        void *value = weak_link_read(&link->value);
        if (value != NULL)
            return (Value)value;
    }
    return NONE;
}

Value link_find_value(jobject object, int32_t hash)
{
    pthread_mutex_lock(&lock);
    Value value = find_value(object, hash);
    pthread_mutex_unlock(&lock);
    return value;
}

static Link *add_wrapper(Value v, jobject object, int32_t hash, bool is_found_by_value)
{
    Link *link = add_link((Link){.kind = LINK_WRAPPER,
                                 .ref = JNI(NewGlobalRef, object),
                                 .value = (void *)v,
                                 .hash = hash,
                                 .is_found_by_object = true,
                                 .is_found_by_value = is_found_by_value});
    weak_link_until_freed(&link->value);
    return link;
}

Value link_wrapper(Value wrapper, jobject object, int32_t hash)
{
    Link **slot = link_slot(wrapper);
    tend();
    pthread_mutex_lock(&lock);
    Value known = find_value(object, hash);
    if (known == NONE)
        *slot = add_wrapper(wrapper, object, hash, false);
    pthread_mutex_unlock(&lock);
    return known == NONE ? wrapper : known;
}

static Link *first_by_value(Value v)
{
    return bucket_count == 0 ? NULL : *value_bucket((void *)v);
}

static const Link *find_moved(Value v)
{
    const Link *link = first_by_value(v);
    while (link != NULL && (link->value != (void *)v || link->kind != LINK_WRAPPER))
        link = link->next_by_value;
    return link;
}

const Link *link_of_moved(Value v)
{
    pthread_mutex_lock(&lock);
    const Link *link = find_moved(v);
    pthread_mutex_unlock(&lock);
    return link;
}

void link_move(Value v, jobject object)
{
    Identity identity = identify(object);
    Class *moved = mirror_moved_class(identity.mirror);
    pthread_mutex_lock(&lock);
    if (find_moved(v) == NULL) {
        add_wrapper(v, object, identity.hash, true);
        __atomic_store_n(&AS(Object, v)->cls, moved, __ATOMIC_RELEASE);
    }
    pthread_mutex_unlock(&lock);
}

/* Peers */

jobject link_find_peer(Value v, const struct PeerClass *peer_class)
{
    jobject peer = NULL;
    pthread_mutex_lock(&lock);
    for (Link *link = first_by_value(v); link != NULL && peer == NULL; link = link->next_by_value)
        if (link->value == (void *)v && link->kind == LINK_PEER && link->peer_class == peer_class)
            peer = JNI(NewLocalRef, link->ref);
    pthread_mutex_unlock(&lock);
    return peer;
}

static Link held_link(Value v, struct PeerClass *peer_class)
{
    tend();
    Value *root = root_new();
    if (root == NULL)
        heap_throw_exhausted();
    *root = v;
    return (Link){.value = (void *)v, .root = root, .peer_class = peer_class};
}

Link *link_peer(Value v, jobject object, struct PeerClass *peer_class)
{
    int32_t hash = peer_class == NULL ? identify(object).hash : 0;
    Link model = held_link(v, peer_class);
    model.kind = LINK_PEER;
    model.hash = hash;
    model.ref = JNI(NewWeakGlobalRef, object);
    model.is_found_by_value = true;
    model.is_found_by_object = peer_class == NULL;
    pthread_mutex_lock(&lock);
    Link *link = add_link(model);
    pthread_mutex_unlock(&lock);
    return link;
}

Link *link_proxy(Value proxy, jobject object, struct PeerClass *peer_class)
{
    Link model = held_link(proxy, peer_class);
    model.ref = JNI(NewGlobalRef, object);
    pthread_mutex_lock(&lock);
    Link *link = add_link(model);
    watch_proxy(link);
    pthread_mutex_unlock(&lock);
    return link;
}

Value link_value(Link *link, jobject object)
{
    Value value = NONE;
    pthread_mutex_lock(&lock);
    if (link != NULL && link->kind != LINK_FREE && JNI(IsSameObject, link->ref, object)) {
        value = (Value)link->value;
        if (link->kind == LINK_PROXY || link->kind == LINK_PROXY_LEFT_TO_JAVA)
            take_proxy_back(link, object);
    }
    pthread_mutex_unlock(&lock);
    if (value == NONE)
        THROW(UnsupportedOperationException,
              "Java has copied an object that stands for a Clojure value, and the copy cannot be "
              "used");
    return value;
}
