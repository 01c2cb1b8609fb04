package shop;

public class Safe {
    private final String owner = "Ann";
    private final int[] dials = {4, 2};
    private final Safe inner;

    public Safe(Safe inner) { this.inner = inner; }

    @Override
    public String toString() {
        System.out.println("toString ran");
        return "safe";
    }
}
