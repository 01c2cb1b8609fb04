package framelet.jvm;

import java.io.OutputStream;
import java.util.Objects;

/** Sends System.out and System.err through framelet's own streams, so that all output keeps its order. */
final class StandardStream extends OutputStream {
    private final int descriptor;

    StandardStream(int descriptor) {
        this.descriptor = descriptor;
    }

    @Override
    public void write(int b) {
        write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        Bridge.write(descriptor, bytes, offset, length);
    }
}
