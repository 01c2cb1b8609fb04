package shop;

import java.io.IOException;
import java.util.concurrent.Callable;

public class Bank {
    public static class Declined extends IllegalStateException {
        public final int code = 51;

        public Declined(String message, Throwable cause) { super(message, cause); }
    }

    public static int cleanups;

    public static void pay() { throw new Declined("no funds", new IOException("line down")); }

    public static Object attempt(Callable<?> task) throws Exception {
        try {
            return task.call();
        } catch (IOException e) {
            return e.getClass().getName() + ": " + e.getMessage();
        } finally {
            cleanups++;
        }
    }

    public static void wrap(Runnable task) {
        try {
            task.run();
        } catch (RuntimeException e) {
            throw new Declined(e.getClass().getName(), e);
        }
    }
}
