package shop;

import java.nio.ByteBuffer;
import java.util.*;
import java.util.concurrent.atomic.AtomicLong;

public class Change {
    public static String ping() { return "pong"; }
    public static int map(Map<String, String> m) { m.put("k", "v"); return m.size(); }
    public static int hashMap(HashMap<String, String> m) { return map(m); }
    public static int builder(StringBuilder b) { return b.append("c").length(); }
    public static long date(Date d) { d.setTime(d.getTime() + 5); return d.getTime(); }
    public static long atomic(AtomicLong a) { return a.incrementAndGet(); }
    public static int properties(Properties p) { p.setProperty("k", "v"); return p.size(); }
    public static long calendar(Calendar c) { c.add(Calendar.SECOND, 1); return c.getTimeInMillis(); }
    public static int longs(long[] a) { Arrays.sort(a); return a.length; }
    public static int grid(int[][] a) { return ++a[1][0]; }
    public static int buffer(ByteBuffer b) { return b.put((byte) 7).position(); }
}
