package shop;

public abstract class Clerk {
    private final String greeting;

    public Clerk(String greeting) { this.greeting = greeting; }
    protected abstract String name();
    public String greet() { return greeting + " " + name(); }
    public static String ask(Clerk clerk) { return clerk.greet(); }
    public static long quote(Rule rule, long base) { return rule.price(base); }
    public static long charge(Rule rule, long base) { return rule.twice(base); }
    public static String show(Object x) { return "<" + x + ">"; }
    public static boolean passes(java.util.function.Predicate<Object> p, Object x) { return p.test(x); }
}
