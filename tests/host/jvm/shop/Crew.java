package shop;

import java.util.concurrent.*;

public class Crew {
    public static ExecutorService pool(int size) {
        return Executors.newFixedThreadPool(size, task -> new Thread(task, "crew"));
    }

    public static void eachOnNewThread(Runnable task, int times) throws InterruptedException {
        for (int i = 0; i < times; i++) {
            Thread thread = new Thread(task);
            thread.start();
            thread.join();
        }
    }

    public String name() { return "night crew"; }

    public Object run(Callable<?> task) throws Exception {
        ExecutorService pool = Executors.newSingleThreadExecutor();
        try {
            return pool.submit(task).get();
        } finally {
            pool.shutdown();
        }
    }
}
