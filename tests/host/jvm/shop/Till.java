package shop;

public class Till {
    public static final String CURRENCY = "EUR";
    public static int opened;
    public int total = 7;
    public Object note;

    public Till() { opened++; }
    public Till self() { return this; }
    public int doubled() { return 2 * total; }
    public static boolean same(Object a, Object b) { return a == b; }
}
