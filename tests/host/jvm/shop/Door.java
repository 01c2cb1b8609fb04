package shop;

public class Door {
    public static void say(String text) { System.out.println(text); }
    public static void leave(int status) { System.exit(status); }
}
