package shop;

import java.util.function.LongUnaryOperator;

public class Ledger {
    public static long total(LongUnaryOperator share) {
        try {
            return share.applyAsLong(3) + share.applyAsLong(0) + share.applyAsLong(6);
        } finally {
            System.out.println("ledger closed");
        }
    }
}
