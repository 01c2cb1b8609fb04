package shop;

import java.util.List;

public class Pick {
    public static String of(String x) { return "String"; }
    public static String of(List<?> x) { return "List"; }
    public static String of(Object x) { return "Object"; }
    public static String number(int x) { return "int"; }
    public static String number(long x) { return "long"; }
    public static String number(double x) { return "double"; }
    public static String number(Object x) { return "Object"; }
    public static String join(String glue, String... parts) { return String.join(glue, parts); }
    public static int sum(int... numbers) { return java.util.Arrays.stream(numbers).sum(); }
    public static String slot(int x) { return "int"; }
    public static String slot(Object x) { return "Object"; }
    public static int index() { return 1; }
    public static Integer id() { return 1; }
    public static Object anything() { return "s"; }
}
