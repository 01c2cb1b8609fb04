package framelet.jvm;

import java.io.IOException;
import java.io.NotSerializableException;
import java.io.Serializable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The class of the peers of one of framelet's classes: which types it has, and which of its methods
 * it forwards. It is also the loader of that class, so that any name is free.
 *
 * <p>A peer's superclass may have state that means nothing, since the real state is framelet's. No
 * inherited method may then run, so all are forwarded, and a class with a final one is not extended.
 */
public final class PeerClass extends ClassLoader {
    static final String LOADER_NAME = "framelet";

    /** These are the PeerKinds of peers.h. */
    private static final int OF_PROGRAM = 0, OF_BUILT_IN = 1, ADAPTER = 2, PROXY = 3;

    private final int kind;
    private final List<String> ownNames;
    private final List<Class<?>> interfaces = new ArrayList<>();
    private Class<?> superclass;

    /** These three are read by C. An inherited method serves if framelet has none; it may be null. */
    private final Class<?> type;
    private final Method[] forwarded, inherited;

    /** ancestors come nearest first, and ownNames are the methods that the program has written. */
    PeerClass(String name, int kind, Class<?>[] ancestors, String[] ownNames) throws IOException {
        super(LOADER_NAME, Bridge.LOADER);
        this.kind = kind;
        this.ownNames = Arrays.asList(ownNames);
        for (Class<?> ancestor : ancestors) {
            if (ancestor.isInterface() && isOpen(ancestor) && !interfaces.contains(ancestor)) {
                interfaces.add(ancestor);
            } else if (!ancestor.isInterface() && superclass == null && (kind == PROXY || canExtend(ancestor))) {
                superclass = ancestor;
            }
        }
        superclass = superclass != null ? superclass : Object.class;
        boolean isNameTaken = name.startsWith("java.") || Bridge.find(name) != null;
        String ownName = (isNameTaken ? "framelet.peer." : "") + name.replace('/', '_');
        PeerWriter writer = new PeerWriter(ownName, superclass, interfaces, kind != ADAPTER);

        forwarded = chooseForwarded();
        inherited = new Method[forwarded.length];
        for (int i = 0; i < forwarded.length; i++) {
            inherited[i] = inheritedFor(forwarded[i]);
            writer.forward(forwarded[i], i, kind == PROXY && inherited[i] != null ? holderOf(inherited[i]) : null);
        }
        if (isSerializable() && !forwardedNames().contains("writeReplace")) {
            writer.refuseSerialization();
        }
        byte[] bytes = writer.finish();
        type = defineClass(ownName, bytes, 0, bytes.length);
    }

    /** What a peer's writeReplace calls. */
    public static Object refuseSerialization(Object peer) throws NotSerializableException {
        throw new NotSerializableException(peer.getClass().getName() + " is a value of framelet's");
    }

    /** For supertypes that came from loaders of their own. */
    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        for (Class<?> supertype : supertypes()) {
            try {
                return Class.forName(name, false, supertype.getClassLoader());
            } catch (ClassNotFoundException absent) {
                continue;
            }
        }
        throw new ClassNotFoundException(name);
    }

    private List<Class<?>> supertypes() {
        List<Class<?>> all = new ArrayList<>(interfaces);
        all.add(0, superclass);
        return all;
    }

    private List<String> forwardedNames() {
        List<String> names = new ArrayList<>();
        for (Method method : forwarded) {
            names.add(method.getName());
        }
        return names;
    }

    private boolean isSerializable() {
        return interfaces.contains(Serializable.class) || Serializable.class.isAssignableFrom(superclass);
    }

    private static boolean isOpen(Class<?> type) {
        return Modifier.isPublic(type.getModifiers()) && !Modifier.isFinal(type.getModifiers())
            && !type.isSealed() && type.getModule().isExported(type.getPackageName());
    }

    private static boolean canExtend(Class<?> type) {
        // Those of Clojure would load its runtime.
        if (!isOpen(type) || type.getName().startsWith("clojure.") || type == Enum.class) {
            return false;
        }
        for (Method method : hasIdleState(type) ? type.getMethods() : new Method[0]) {
            if (isFixed(method) && !Modifier.isStatic(method.getModifiers()) && method.getDeclaringClass() != Object.class) {
                return false;
            }
        }
        return true;
    }

    /** An exception's state is filled in, and an abstract class's methods stand on its abstract ones. */
    private static boolean hasIdleState(Class<?> type) {
        return type != Object.class && !Modifier.isAbstract(type.getModifiers()) && !Throwable.class.isAssignableFrom(type);
    }

    private static boolean isFixed(Method method) {
        return Modifier.isFinal(method.getModifiers()) || Modifier.isStatic(method.getModifiers());
    }

    private static boolean isAbstract(Method method) {
        return Modifier.isAbstract(method.getModifiers());
    }

    private static String keyOf(Method method) {
        return method.getName() + PeerWriter.descriptorOf(method);
    }

    /** Of two with one descriptor, a class's comes before an interface's, and a subtype's first. */
    private static boolean overrides(Method method, Method known) {
        Class<?> owner = known.getDeclaringClass();
        return owner.isInterface() && owner.isAssignableFrom(method.getDeclaringClass());
    }

    private Method[] chooseForwarded() {
        Map<String, Method> all = new LinkedHashMap<>();
        for (Class<?> supertype : supertypes()) {
            for (Method method : Members.inheritedMethods(supertype)) {
                Method known = all.get(keyOf(method));
                if (known == null || overrides(method, known)) {
                    all.put(keyOf(method), method);
                }
            }
        }
        List<Method> chosen = new ArrayList<>();
        for (Method method : all.values()) {
            if (!isFixed(method) && isForwarded(method)) {
                chosen.add(method);
            }
        }
        return chosen.toArray(new Method[0]);
    }

    private boolean isForwarded(Method method) {
        if (isAbstract(method) || ownNames.contains(method.getName())) {
            return true;
        }
        boolean isPublic = Modifier.isPublic(method.getModifiers());
        return switch (kind) {
            case OF_BUILT_IN -> isPublic && !method.isDefault();
            case OF_PROGRAM -> isPublic && !method.isDefault() && hasIdleState(superclass);
            case PROXY -> !method.getName().equals("finalize");
            default -> false;
        };
    }

    private Method inheritedFor(Method method) {
        if (kind == PROXY || method.isDefault() || !hasIdleState(superclass)) {
            return isAbstract(method) ? null : method;
        }
        for (Class<?> supertype : interfaces) {
            for (Method other : supertype.getMethods()) {
                if (other.isDefault() && other.getName().equals(method.getName()) && keyOf(other).equals(keyOf(method))) {
                    return other;
                }
            }
        }
        return null;
    }

    /** The direct supertype through which a method is inherited. */
    private Class<?> holderOf(Method method) {
        for (Class<?> supertype : supertypes()) {
            if (method.getDeclaringClass().isAssignableFrom(supertype)) {
                return supertype;
            }
        }
        throw new AssertionError(method);
    }
}
