package framelet.jvm;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Cuts a Java stack at the places where Clojure's calls belong. */
final class Stacks {
    private Stacks() {}

    private static boolean isOfBridge(StackTraceElement frame) {
        return frame.getClassName().startsWith("framelet.jvm.");
    }

    /** The runs of Java's own frames, innermost first. Each but the first led to a call of Clojure. */
    private static List<StackTraceElement[]> runsOf(StackTraceElement[] frames) {
        List<StackTraceElement[]> runs = new ArrayList<>();
        List<StackTraceElement> run = new ArrayList<>();
        for (StackTraceElement frame : frames) {
            if (isOfBridge(frame) && frame.isNativeMethod() && !frame.getMethodName().equals("callFromJava")) {
                runs.add(run.toArray(new StackTraceElement[0]));
                run.clear();
            } else if (!isOfBridge(frame) && !PeerClass.LOADER_NAME.equals(frame.getClassLoaderName())) {
                run.add(frame);
            }
        }
        runs.add(run.toArray(new StackTraceElement[0]));
        return runs;
    }

    static StackTraceElement[] leftBy(Throwable thrown) {
        return runsOf(thrown.getStackTrace()).get(0);
    }

    /** The outermost first. thread is null for the current one. */
    static StackTraceElement[][] between(Thread thread) {
        List<StackTraceElement[]> runs = runsOf(thread != null ? thread.getStackTrace() : new Throwable().getStackTrace());
        Collections.reverse(runs);
        return runs.toArray(new StackTraceElement[0][]);
    }
}
