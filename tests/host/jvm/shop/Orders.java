package shop;

import clojure.lang.*;

public class Orders {
    private static final Keyword COUNT = Keyword.intern("count");

    public static Object call(IFn f, Object x) { return f.invoke(x); }
    public static Object count(IPersistentMap order) { return order.valAt(COUNT); }
    public static Object doubled(IPersistentMap order) { return order.assoc(COUNT, 2 * (Long) count(order)); }
    public static boolean isCount(Keyword key) { return key == COUNT; }
    public static Keyword key() { return Keyword.intern("shop", "paid"); }
    public static Object fresh() { return PersistentArrayMap.EMPTY.assoc(COUNT, PersistentVector.create(1L, "a")); }

    public static long sum(ISeq numbers, int limit) {
        long sum = 0;
        for (ISeq s = numbers; s != null && limit-- > 0; s = s.next()) sum += (Long) s.first();
        return sum;
    }

    public static IFn shout() {
        return new AFn() {
            @Override public Object invoke(Object x) { return x + "!"; }
        };
    }
}
