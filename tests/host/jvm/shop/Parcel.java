package shop;

public abstract class Parcel {
    private final byte[] wrapping = new byte[4096];

    public abstract long contents();
    public long weight() { return wrapping.length + contents(); }
}
