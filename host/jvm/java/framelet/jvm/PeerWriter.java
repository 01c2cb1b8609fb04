package framelet.jvm;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Writes the class file of a peer class, in the format of The Java Virtual Machine Specification,
 * chapter 4. A library such as ASM could clash with the program's own copy.
 *
 * <p>The class has no constructor: C allocates an instance, sets its fields, and then runs the
 * superclass's. A forwarded method is
 * {@code if (mapped == null || !mapped[i]) return super.m(...); return Bridge.call(this, link, i, ...)},
 * where only a proxy has the first statement.
 */
final class PeerWriter {
    private static final int JAVA_8 = 52;
    private static final int PUBLIC = 0x1, PRIVATE = 0x2, SUPER = 0x20, TRANSIENT = 0x80, SYNTHETIC = 0x1000;
    private static final int UTF8 = 1, CLASS = 7, FIELD = 9, METHOD = 10, INTERFACE_METHOD = 11, NAME_AND_TYPE = 12;
    private static final int ACONST_NULL = 1, SIPUSH = 17, ILOAD = 21, ALOAD = 25, LALOAD = 47, BALOAD = 51, ASTORE = 58,
        LASTORE = 80, AASTORE = 83, POP = 87, DUP = 89, I2L = 133, L2I = 136, IFNE = 154, IRETURN = 172, RETURN = 177,
        GETFIELD = 180, INVOKESPECIAL = 183, INVOKESTATIC = 184, NEWARRAY = 188, ANEWARRAY = 189, CHECKCAST = 192,
        IFNULL = 198;
    private static final int T_LONG = 11, SAME_FRAME_EXTENDED = 251;
    /** What Bridge.call's arguments take, with an array being filled. */
    private static final int CALL_STACK = 10;

    private final ByteArrayOutputStream constantBytes = new ByteArrayOutputStream();
    private final DataOutputStream constants = new DataOutputStream(constantBytes);
    private final Map<String, Integer> constantNumbers = new HashMap<>();
    private final ByteArrayOutputStream methodBytes = new ByteArrayOutputStream();
    private final DataOutputStream methods = new DataOutputStream(methodBytes);
    private final ByteArrayOutputStream code = new ByteArrayOutputStream();
    private int methodCount;

    private final String name;
    private final Class<?> superclass;
    private final List<Class<?>> interfaces;
    private final boolean isPeer;

    /** Unless isPeer, an instance comes back to framelet as a Java object. */
    PeerWriter(String name, Class<?> superclass, List<Class<?>> interfaces, boolean isPeer) {
        this.name = name;
        this.superclass = superclass;
        this.interfaces = interfaces;
        this.isPeer = isPeer;
    }

    static String descriptorOf(Method method) {
        return Members.parametersOf(method) + method.getReturnType().descriptorString();
    }

    // Constants

    private int text(String text) throws IOException {
        Integer known = constantNumbers.putIfAbsent("'" + text, constantNumbers.size() + 1);
        if (known != null) {
            return known;
        }
        constants.writeByte(UTF8);
        constants.writeUTF(text);
        return constantNumbers.size();
    }

    private int constant(int tag, int... parts) throws IOException {
        String key = tag + " " + parts[0] + " " + parts[parts.length - 1];
        Integer known = constantNumbers.putIfAbsent(key, constantNumbers.size() + 1);
        if (known != null) {
            return known;
        }
        constants.writeByte(tag);
        for (int part : parts) {
            constants.writeShort(part);
        }
        return constantNumbers.size();
    }

    private int type(String className) throws IOException {
        return constant(CLASS, text(className.replace('.', '/')));
    }

    private int member(int tag, String owner, String memberName, String descriptor) throws IOException {
        return constant(tag, type(owner), constant(NAME_AND_TYPE, text(memberName), text(descriptor)));
    }

    // Instructions

    private void emit(int... bytes) {
        for (int b : bytes) {
            code.write(b);
        }
    }

    private void emitWide(int opcode, int operand) {
        emit(opcode, operand >> 8, operand);
    }

    private void invokeStatic(String owner, String method, String descriptor) throws IOException {
        emitWide(INVOKESTATIC, member(METHOD, owner, method, descriptor));
    }

    private void getOwnField(String field, String descriptor) throws IOException {
        emit(ALOAD, 0);
        emitWide(GETFIELD, member(FIELD, name, field, descriptor));
    }

    /** The instructions for int, long, float, double and references come in runs of that order. */
    private static int variant(Class<?> type) {
        return !type.isPrimitive() ? 4 : List.of(long.class, float.class, double.class).indexOf(type) + 1;
    }

    private static int width(Class<?> type) {
        return type == long.class || type == double.class ? 2 : 1;
    }

    private void emitReturn(Class<?> type) {
        emit(type == void.class ? RETURN : IRETURN + variant(type));
    }

    private void primitiveToLong(Class<?> type) throws IOException {
        if (type == double.class) {
            invokeStatic("java.lang.Double", "doubleToRawLongBits", "(D)J");
        } else if (type != long.class) {
            if (type == float.class) {
                invokeStatic("java.lang.Float", "floatToRawIntBits", "(F)I");
            }
            emit(I2L);
        }
    }

    private void longToPrimitive(Class<?> type) throws IOException {
        if (type == double.class) {
            invokeStatic("java.lang.Double", "longBitsToDouble", "(J)D");
        } else if (type != long.class) {
            emit(L2I);
            if (type == float.class) {
                invokeStatic("java.lang.Float", "intBitsToFloat", "(I)F");
            }
        }
    }

    // Methods

    private void endMethod(int access, String methodName, String descriptor, int locals, int... targets)
        throws IOException {
        int mapSize = targets.length == 0 ? 0 : 8 + 3 * targets.length;
        methodCount++;
        methods.writeShort(access);
        methods.writeShort(text(methodName));
        methods.writeShort(text(descriptor));
        methods.writeShort(1);
        methods.writeShort(text("Code"));
        methods.writeInt(12 + code.size() + mapSize);
        methods.writeShort(CALL_STACK + locals);
        methods.writeShort(locals);
        methods.writeInt(code.size());
        code.writeTo(methods);
        code.reset();
        methods.writeShort(0);
        methods.writeShort(targets.length == 0 ? 0 : 1);
        if (targets.length > 0) {
            methods.writeShort(text("StackMapTable"));
            methods.writeInt(mapSize - 6);
            methods.writeShort(targets.length);
        }
        for (int i = 0; i < targets.length; i++) {
            methods.writeByte(SAME_FRAME_EXTENDED);
            methods.writeShort(i == 0 ? targets[0] : targets[i] - targets[i - 1] - 1);
        }
    }

    /** Calls the inherited method unless this one is mapped. Gives the targets of its two jumps. */
    private int[] inheritUnlessMapped(Method method, int index, Class<?> holder) throws IOException {
        final int testSize = 15, jumpSize = 3;
        Class<?>[] parameters = method.getParameterTypes();
        int callSize = 2 + 2 * parameters.length + 3 + 1;
        getOwnField("framelet$mapped", "[Z");
        emitWide(IFNULL, testSize);
        getOwnField("framelet$mapped", "[Z");
        emitWide(SIPUSH, index);
        emit(BALOAD);
        emitWide(IFNE, jumpSize + callSize);
        int inherits = code.size();
        emit(ALOAD, 0);
        for (int i = 0, local = 1; i < parameters.length; local += width(parameters[i++])) {
            emit(ILOAD + variant(parameters[i]), local);
        }
        int tag = holder.isInterface() ? INTERFACE_METHOD : METHOD;
        emitWide(INVOKESPECIAL, member(tag, holder.getName(), method.getName(), descriptorOf(method)));
        emitReturn(method.getReturnType());
        return new int[] {inherits, code.size()};
    }

    /** Pushes an array with the primitive arguments, or one with the others; null if none is needed. */
    private void gatherArguments(Method method, boolean primitives) throws IOException {
        Class<?>[] parameters = method.getParameterTypes();
        boolean isNeeded = primitives && method.getReturnType().isPrimitive() && method.getReturnType() != void.class;
        for (Class<?> parameter : parameters) {
            isNeeded |= parameter.isPrimitive() == primitives;
        }
        if (!isNeeded) {
            emit(ACONST_NULL);
            return;
        }
        emitWide(SIPUSH, Math.max(1, parameters.length));
        if (primitives) {
            emit(NEWARRAY, T_LONG);
        } else {
            emitWide(ANEWARRAY, type("java.lang.Object"));
        }
        for (int i = 0, local = 1; i < parameters.length; local += width(parameters[i++])) {
            if (parameters[i].isPrimitive() == primitives) {
                emit(DUP);
                emitWide(SIPUSH, i);
                emit(ILOAD + variant(parameters[i]), local);
                if (primitives) {
                    primitiveToLong(parameters[i]);
                }
                emit(primitives ? LASTORE : AASTORE);
            }
        }
    }

    /** holder is the supertype whose method runs while this one is not mapped, or null. */
    void forward(Method method, int index, Class<?> holder) throws IOException {
        int spare = 1;
        for (Class<?> parameter : method.getParameterTypes()) {
            spare += width(parameter);
        }
        int[] targets = holder != null ? inheritUnlessMapped(method, index, holder) : new int[0];
        emit(ALOAD, 0);
        getOwnField("framelet$link", "J");
        emitWide(SIPUSH, index);
        gatherArguments(method, true);
        emit(DUP, ASTORE, spare);
        gatherArguments(method, false);
        invokeStatic(Bridge.class.getName(), "call", "(Ljava/lang/Object;JI[J[Ljava/lang/Object;)Ljava/lang/Object;");
        Class<?> result = method.getReturnType();
        if (!result.isPrimitive()) {
            emitWide(CHECKCAST, type(result.getName()));
        } else if (result != void.class) {
            emit(POP, ALOAD, spare);
            emitWide(SIPUSH, 0);
            emit(LALOAD);
            longToPrimitive(result);
        }
        emitReturn(result);
        endMethod(PUBLIC, method.getName(), descriptorOf(method), spare + 1, targets);
    }

    void refuseSerialization() throws IOException {
        emit(ALOAD, 0);
        invokeStatic(PeerClass.class.getName(), "refuseSerialization", "(Ljava/lang/Object;)Ljava/lang/Object;");
        emitReturn(Object.class);
        endMethod(PRIVATE, "writeReplace", "()Ljava/lang/Object;", 1);
    }

    private void writeField(DataOutputStream out, String field, String descriptor) throws IOException {
        out.writeShort(PRIVATE | TRANSIENT | SYNTHETIC);
        out.writeShort(text(field));
        out.writeShort(text(descriptor));
        out.writeShort(0);
    }

    private byte[] allAfterConstants() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeShort(PUBLIC | SUPER);
        out.writeShort(type(name));
        out.writeShort(type(superclass.getName()));
        out.writeShort(interfaces.size() + (isPeer ? 1 : 0));
        for (Class<?> supertype : interfaces) {
            out.writeShort(type(supertype.getName()));
        }
        if (isPeer) {
            out.writeShort(type(Peer.class.getName()));
        }
        out.writeShort(2);
        writeField(out, "framelet$link", "J");
        writeField(out, "framelet$mapped", "[Z");
        out.writeShort(methodCount);
        methodBytes.writeTo(out);
        out.writeShort(0);
        return bytes.toByteArray();
    }

    byte[] finish() throws IOException {
        getOwnField("framelet$link", "J");
        emitReturn(long.class);
        endMethod(PUBLIC | SYNTHETIC, "framelet$link", "()J", 1);
        byte[] rest = allAfterConstants();
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeInt(0xCAFEBABE);
        out.writeInt(JAVA_8);
        out.writeShort(constantNumbers.size() + 1);
        constantBytes.writeTo(out);
        out.write(rest);
        return bytes.toByteArray();
    }
}
