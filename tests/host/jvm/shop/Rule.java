package shop;

@FunctionalInterface
public interface Rule {
    long price(long base);

    default long twice(long base) { return price(price(base)); }
}
