package shop;

import java.util.*;

public class Stock {
    public static List<Long> counts() { return new ArrayList<>(List.of(3L, 1L, 2L)); }
    public static Map<String, Long> prices() { return new TreeMap<>(Map.of("jam", 4L, "tea", 2L)); }
    public static Set<String> tags() { return new HashSet<>(Set.of("new")); }
    public static String sorted(Map<String, ?> map) { return new TreeMap<>(map).toString(); }
    public static boolean isCounts(List<?> list) { return counts().equals(list); }
    public static boolean has(Set<?> set, Object item) { return set.contains(item); }
    public static void restock(Map<String, Long> map) { map.put("oat", 1L); }

    public static long sum(Iterable<Long> numbers) {
        long sum = 0;
        for (long n : numbers) sum += n;
        return sum;
    }
}
