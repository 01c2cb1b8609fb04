package shop;

public class Item {
    public static final int LIMIT = 3;

    public String getTitle() { return "tea"; }
    public boolean isFresh() { return true; }
    public static long cost(int count, String[] extras) { return 4L * count + extras.length; }
}
