package framelet.jvm;

import java.io.PrintStream;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The Java end of the bridge: its native methods, and what C asks about objects and threads.
 *
 * <p>The classes of this package run at each start of a JVM. So they use no lambdas, the first of
 * which takes longer to link than all the rest of the start.
 */
public final class Bridge {
    static final ClassLoader LOADER = ClassLoader.getSystemClassLoader();

    private static final AtomicInteger CLASS_COUNT = new AtomicInteger();
    private static final ClassValue<Integer> CLASS_NUMBERS = new ClassValue<>() {
        @Override
        protected Integer computeValue(Class<?> type) {
            return CLASS_COUNT.getAndIncrement();
        }
    };
    /** The threads that framelet started, and waits for itself. */
    private static final Set<Thread> ATTACHED =
        Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    private Bridge() {}

    /**
     * Runs a method of the value that a peer stands for. Each primitive argument is a long at its
     * own position, and a primitive result goes to position 0.
     */
    public static native Object call(
        Object peer, long link, int method, long[] primitives, Object[] objects);

    /** Makes a call that C has prepared, so that a method which looks at its caller finds one. */
    static native Object callFromJava(long call);

    static native void write(int descriptor, byte[] bytes, int offset, int length);

    static void start() {
        System.setOut(new PrintStream(new StandardStream(1), true));
        System.setErr(new PrintStream(new StandardStream(2), true));
    }

    /** A peer's link, which is even; else the identity hash, then the class's number, then a 1. */
    static long identify(Object object) {
        if (object instanceof Peer peer) {
            return peer.framelet$link();
        }
        return (long) System.identityHashCode(object) << 32 | numberOf(object.getClass()) << 1 | 1;
    }

    static int numberOf(Class<?> type) {
        return CLASS_NUMBERS.get(type);
    }

    static Class<?> load(String name) throws ClassNotFoundException {
        return Class.forName(name, false, LOADER);
    }

    static void initialize(Class<?> type) throws ClassNotFoundException {
        Class.forName(type.getName(), true, type.getClassLoader());
    }

    /** The class that has this name on the classpath or in the JDK, or null. */
    static Class<?> find(String name) {
        try {
            return load(name);
        } catch (ClassNotFoundException | LinkageError absent) {
            return null;
        }
    }

    static boolean isFoundByName(Class<?> type) {
        return !type.isHidden() && find(type.getName()) == type;
    }

    static long usedBytes() {
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }

    static long mostBytes() {
        return Runtime.getRuntime().maxMemory();
    }

    static Thread attach(String name) {
        Thread thread = Thread.currentThread();
        thread.setName(name);
        thread.setContextClassLoader(LOADER);
        ATTACHED.add(thread);
        return thread;
    }

    /** Waits for the threads of Java's own that are no daemons, and says if there were any. */
    static boolean awaitThreads() {
        ThreadGroup top = Thread.currentThread().getThreadGroup();
        while (top.getParent() != null) {
            top = top.getParent();
        }
        Thread[] threads = new Thread[2 * top.activeCount()];
        int count = top.enumerate(threads);
        boolean hasWaited = false;
        try {
            for (int i = 0; i < count; i++) {
                if (!threads[i].isDaemon() && !ATTACHED.contains(threads[i])) {
                    hasWaited = true;
                    threads[i].join();
                }
            }
        } catch (InterruptedException interrupted) {
            // The caller asks again, unless this was Ctrl-C.
        }
        return hasWaited;
    }
}
