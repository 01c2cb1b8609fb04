;; Plain printing of exceptions, in the layout that clojure.test reports them in.
(ns clojure.stacktrace
  "Prints exceptions and their stacks.")

(defn root-cause
  "Gives the innermost cause of tr, or tr itself if it has none."
  [tr]
  (peek (#'clojure.core/cause-chain tr)))

(defn- element-text [element]
  (let [[_ ns-part fn-part] (when (= "invoke" (.getMethodName element))
                              (re-matches #"([\w.-]+)\$(\w+)__\d+" (.getClassName element)))]
    (str (if ns-part
           (str ns-part "/" fn-part)
           (str (.getClassName element) "." (.getMethodName element)))
         " (" (.getFileName element) ":" (.getLineNumber element) ")")))

(defn print-trace-element
  "Prints one StackTraceElement, with no newline."
  [e]
  (print (element-text e)))

(defn print-throwable
  "Prints tr's class and message, and its ex-data on a second line if it has any."
  [tr]
  (print (str (.getName (class tr)) ": " (or (ex-message tr) "null")))
  (when-let [data (ex-data tr)]
    (newline)
    (pr data)))

(defn- stack-text
  "A line for each call, with at least one line, and with no more than `most` if that is not nil."
  [error most]
  (let [calls (or (seq (map element-text (.getStackTrace error))) ["[empty stack trace]"])]
    (apply str (interleave (cons " at " (repeat "    "))
                           (cond->> calls most (take (max most 1)))
                           (repeat "\n")))))

(defn- print-errors [errors most]
  (dorun (map (fn [lead error]
                (print lead)
                (print-throwable error)
                (print (str "\n" (stack-text error most))))
              (cons "" (repeat "Caused by: "))
              errors)))

(defn print-stack-trace
  "Prints tr and its stack, or only the innermost n calls of it. Its causes are left out."
  ([tr] (print-errors [tr] nil))
  ([tr n] (print-errors [tr] n)))

(defn print-cause-trace
  "Like print-stack-trace, and then does the same for each cause of tr."
  ([tr] (print-errors (#'clojure.core/cause-chain tr) nil))
  ([tr n] (print-errors (#'clojure.core/cause-chain tr) n)))

(defn e
  "At a REPL, prints the innermost cause of the latest exception with a short stack."
  []
  (print-stack-trace (root-cause *e) 8))
