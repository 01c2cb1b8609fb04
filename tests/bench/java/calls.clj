;; What one crossing to Java or back costs when warm, in nanoseconds: the best of many short loops.
(import 'java.util.zip.Adler32 'java.util.concurrent.atomic.LongAccumulator
        'java.util.function.LongBinaryOperator 'java.awt.Point 'java.net.IDN)

(def size 2000)

(defmacro measure [label [index] form]
  `(let [once# (fn []
                 (let [start# (System/nanoTime)]
                   (dotimes [~index size] ~form)
                   (- (System/nanoTime) start#)))]
     (println ~label (quot (apply min (repeatedly 500 once#)) size))))

(let [point (Point. 0 0)
      checksum (Adler32.)
      content (byte-array 1024)
      total (LongAccumulator. (reify LongBinaryOperator (applyAsLong [_ a b] (+ a b))) 0)]
  (measure "primitives" [i] (.move point i 1))
  (measure "new-object" [i] (Point. i 1))
  (measure "string" [_] (IDN/toUnicode "shop"))
  (measure "1-KB-array" [_] (.update checksum content 0 1024))
  (measure "callback" [i] (.accumulate total i)))
