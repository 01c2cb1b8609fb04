package shop;

public class Scale {
    public long grams() { return 250; }
    public static long standard() { return 250; }
}
