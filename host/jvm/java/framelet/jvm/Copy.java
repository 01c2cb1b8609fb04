package framelet.jvm;

import java.lang.ref.WeakReference;

/** Java's half of a pair, for pairs.c: an array, date or buffer of which framelet has the other. */
final class Copy {
    private Object object;
    /** For an array of objects: what it held when the halves were last in step. */
    private final Object[] last;

    private Copy(Object object) {
        this.object = object;
        last = object instanceof Object[] items ? items.clone() : null;
    }

    static Copy of(Object object) {
        return new Copy(object);
    }

    /** Null once it has been found that nothing else held it. */
    synchronized Object get() {
        return object;
    }

    /** Collects the garbage, and with it the object unless something else holds that. */
    synchronized boolean isKept() {
        WeakReference<Object> weak = new WeakReference<>(object);
        object = null;
        System.gc();
        object = weak.get();
        return object != null;
    }

    synchronized void store(int index, Object item) {
        if (object instanceof Object[] items) {
            items[index] = item;
            last[index] = item;
        }
    }

    /** The first index from start on at which Java has stored something new, or -1. */
    synchronized int takeChange(int start) {
        if (object instanceof Object[] items) {
            for (int i = start; i < items.length; i++) {
                if (items[i] != last[i]) {
                    last[i] = items[i];
                    return i;
                }
            }
        }
        return -1;
    }
}
