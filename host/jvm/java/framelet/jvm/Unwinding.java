package framelet.jvm;

/** Carries an abort, or the debugger's :return or :retry, over Java's frames. */
final class Unwinding extends Error {
    private static final long serialVersionUID = 1;

    Unwinding(String message) {
        super(message, null, false, false);
    }
}
