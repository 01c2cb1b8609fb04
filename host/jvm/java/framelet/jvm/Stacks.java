package framelet.jvm;

import java.util.ArrayList;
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

    static StackTraceElement[][] between() {
        List<StackTraceElement[]> runs = runsOf(new Throwable().getStackTrace());
        return runs.subList(1, runs.size()).toArray(new StackTraceElement[0][]);
    }
}
