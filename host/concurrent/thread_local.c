/* java.lang.ThreadLocal. Each thread keeps a map from a ThreadLocal's key to its own value. */
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/concurrent/java_thread.h"
#include "vm/memory/heap.h"

typedef struct ThreadLocal {
    Object header;
    Value key;
    Value supplier; /* of initial values, or nil */
} ThreadLocal;

CLASS(ThreadLocal, "java.lang.ThreadLocal", "");
CLASS(InheritableThreadLocal, "java.lang.InheritableThreadLocal", "java.lang.ThreadLocal");

/* An inheritable one is its own key, since a new thread must ask it for a value. */
static Value key_of(Value local)
{
    return is_instance(local, CLS(InheritableThreadLocal)) ? local : AS(ThreadLocal, local)->key;
}

static Value thread_local_new(Class *cls, Value supplier)
{
    ThreadLocal *local = NEW_OBJECT(ThreadLocal, cls);
    local->key = fixnum(next_unique_id());
    local->supplier = supplier;
    return (Value)local;
}

static void thread_local_set(Value local, Value value)
{
    this_thread->host_locals = coll_assoc(this_thread->host_locals, key_of(local), value);
}

CONSTRUCTOR(ThreadLocal, 0, 0)
{
    return thread_local_new(CLS(ThreadLocal), NIL);
}

STATIC_METHOD(ThreadLocal, withInitial, 1, 1)
{
    return thread_local_new(CLS(ThreadLocal), args[0]);
}

METHOD(ThreadLocal, initialValue, 0, 0)
{
    Value supplier = AS(ThreadLocal, args[0])->supplier;
    return supplier == NIL ? NIL : call_as_interface(supplier, "get", NULL, 0);
}

METHOD(ThreadLocal, get, 0, 0)
{
    Value value = coll_get(this_thread->host_locals, key_of(args[0]), NONE);
    if (value == NONE) {
        value = CALL_METHOD("initialValue", args[0]);
        thread_local_set(args[0], value);
    }
    return value;
}

METHOD(ThreadLocal, set, 1, 1)
{
    thread_local_set(args[0], args[1]);
    return NIL;
}

METHOD(ThreadLocal, remove, 0, 0)
{
    this_thread->host_locals = coll_dissoc(this_thread->host_locals, key_of(args[0]));
    return NIL;
}

CONSTRUCTOR(InheritableThreadLocal, 0, 0)
{
    return thread_local_new(CLS(InheritableThreadLocal), NIL);
}

METHOD(InheritableThreadLocal, childValue, 1, 1)
{
    return args[1];
}
