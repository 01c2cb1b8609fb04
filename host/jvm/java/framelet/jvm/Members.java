package framelet.jvm;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;

/** Finds members by reflection. C chooses among them and calls them. */
final class Members {
    private Members() {}

    private static boolean isStatic(Member member) {
        return Modifier.isStatic(member.getModifiers());
    }

    private static boolean isInherited(Member member) {
        return Modifier.isPublic(member.getModifiers()) || Modifier.isProtected(member.getModifiers());
    }

    /** The public methods of a class, and then its protected ones, the nearest first. */
    static List<Method> inheritedMethods(Class<?> type) {
        List<Method> methods = new ArrayList<>(Arrays.asList(type.getMethods()));
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            for (Method method : owner.getDeclaredMethods()) {
                if (Modifier.isProtected(method.getModifiers())) {
                    methods.add(method);
                }
            }
        }
        return methods;
    }

    static String parametersOf(Executable executable) {
        StringBuilder text = new StringBuilder("(");
        for (Class<?> type : executable.getParameterTypes()) {
            text.append(type.descriptorString());
        }
        return text.append(")").toString();
    }

    /** One for each list of parameters, in an order that is the same on every run. */
    static Member[] methods(Class<?> type, String name, int count, boolean isStatic, boolean fromWithin) {
        TreeMap<String, Method> found = new TreeMap<>();
        for (Method method : fromWithin ? inheritedMethods(type) : Arrays.asList(type.getMethods())) {
            if (method.getParameterCount() == count && isStatic(method) == isStatic && method.getName().equals(name)) {
                Method known = found.putIfAbsent(parametersOf(method), method);
                if (known != null && known.isBridge() && !method.isBridge() && Modifier.isPublic(method.getModifiers())) {
                    found.put(parametersOf(method), method);
                }
            }
        }
        return withoutBridges(new ArrayList<>(found.values()));
    }

    /** The bridge of a generic method would draw the arguments of no known type to itself. */
    private static Member[] withoutBridges(List<Method> methods) {
        List<Method> kept = new ArrayList<>();
        for (Method method : methods) {
            if (!method.isBridge() || !leadsToAny(method, methods)) {
                kept.add(method);
            }
        }
        return kept.toArray(new Member[0]);
    }

    /** A bridge that only makes an inherited method public has that method's parameters. */
    private static boolean leadsToAny(Method bridge, List<Method> methods) {
        Class<?>[] wide = bridge.getParameterTypes();
        for (Class<?> owner = bridge.getDeclaringClass(); owner != null; owner = owner.getSuperclass()) {
            for (Method method : Modifier.isPublic(owner.getModifiers()) ? new Method[0] : owner.getMethods()) {
                if (!method.isBridge() && !Modifier.isAbstract(method.getModifiers())
                    && method.getName().equals(bridge.getName()) && Arrays.equals(wide, method.getParameterTypes())) {
                    return false;
                }
            }
        }
        for (Method method : methods) {
            if (!method.isBridge() && areAssignable(wide, method.getParameterTypes())) {
                return true;
            }
        }
        return false;
    }

    private static boolean areAssignable(Class<?>[] wide, Class<?>[] narrow) {
        for (int i = 0; i < wide.length; i++) {
            if (!wide[i].isAssignableFrom(narrow[i])) {
                return false;
            }
        }
        return true;
    }

    static Member[] constructors(Class<?> type, int count, boolean fromWithin) {
        TreeMap<String, Member> found = new TreeMap<>();
        for (Constructor<?> constructor : fromWithin ? type.getDeclaredConstructors() : type.getConstructors()) {
            if (constructor.getParameterCount() == count && isInherited(constructor)) {
                found.put(parametersOf(constructor), constructor);
            }
        }
        return found.values().toArray(new Member[0]);
    }

    /** The field, or nothing. */
    static Member[] fields(Class<?> type, String name, boolean isStatic, boolean isToBeSet) {
        try {
            Field field = type.getField(name);
            boolean isRefused = isToBeSet && Modifier.isFinal(field.getModifiers());
            return isStatic(field) != isStatic || isRefused ? new Member[0] : new Member[] {field};
        } catch (NoSuchFieldException absent) {
            return new Member[0];
        }
    }

    /** All the fields that an instance has, whatever their access. */
    static Member[] instanceFields(Class<?> type) {
        List<Member> fields = new ArrayList<>();
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            for (Field field : owner.getDeclaredFields()) {
                if (!isStatic(field) && !field.isSynthetic()) {
                    fields.add(field);
                }
            }
        }
        return fields.toArray(new Member[0]);
    }

    /** The declaring class, the type of the result, and those of the parameters. */
    static Class<?>[] typesOf(Member member) {
        List<Class<?>> types = new ArrayList<>();
        types.add(member.getDeclaringClass());
        if (member instanceof Field field) {
            types.add(field.getType());
        } else {
            types.add(member instanceof Method method ? method.getReturnType() : member.getDeclaringClass());
            types.addAll(Arrays.asList(((Executable) member).getParameterTypes()));
        }
        return types.toArray(new Class<?>[0]);
    }

    private static boolean isOfObject(Method method) {
        return method.getName().equals("equals") && parametersOf(method).equals("(Ljava/lang/Object;)")
            || method.getParameterCount() == 0 && List.of("hashCode", "toString").contains(method.getName());
    }

    /** Whether it is an interface with one abstract method, besides those of Object. */
    static boolean isFunctional(Class<?> type) {
        Method only = null;
        for (Method method : type.isInterface() ? type.getMethods() : new Method[0]) {
            if (Modifier.isAbstract(method.getModifiers()) && !isOfObject(method)) {
                if (only != null && !(only.getName().equals(method.getName())
                                      && only.getParameterCount() == method.getParameterCount())) {
                    return false;
                }
                only = method;
            }
        }
        return only != null;
    }
}
