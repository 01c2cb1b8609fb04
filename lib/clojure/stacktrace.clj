;; Plain printing of exceptions, in the layout that clojure.test reports them in.
(ns clojure.stacktrace
  "Prints exceptions and their stacks.")

(defn root-cause
  "Gives the innermost cause of tr, or tr itself if it has none."
  [tr]
  (peek (#'clojure.core/cause-chain tr)))

(defn print-trace-element
  "Prints one StackTraceElement, with no newline."
  [e]
  (let [[_ ns-part fn-part] (when (= "invoke" (.getMethodName e))
                              (re-matches #"([\w.-]+)\$(\w+)__\d+" (.getClassName e)))]
    (print (str (if ns-part
                  (str ns-part "/" fn-part)
                  (str (.getClassName e) "." (.getMethodName e)))
                " (" (.getFileName e) ":" (.getLineNumber e) ")"))))

(defn print-throwable
  "Prints tr's class and message, and its ex-data on a second line if it has any."
  [tr]
  (print (str (.getName (class tr)) ": " (or (ex-message tr) "null")))
  (when-let [data (ex-data tr)]
    (newline)
    (pr data)))

(defn print-stack-trace
  "Prints tr and its stack, or only the innermost n calls of it. Its causes are left out."
  ([tr] (print-stack-trace tr nil))
  ([tr n]
   (let [[innermost & callers] (.getStackTrace tr)]
     (print-throwable tr)
     (print "\n at ")
     (if innermost
       (print-trace-element innermost)
       (print "[empty stack trace]"))
     (newline)
     (doseq [element (if n (take (dec n) callers) callers)]
       (print "    ")
       (print-trace-element element)
       (newline)))))

(defn print-cause-trace
  "Like print-stack-trace, and then does the same for each cause of tr."
  ([tr] (print-cause-trace tr nil))
  ([tr n]
   (print-stack-trace tr n)
   (doseq [cause (rest (#'clojure.core/cause-chain tr))]
     (print "Caused by: ")
     (print-stack-trace cause n))))

(defn e
  "At a REPL, prints the innermost cause of the latest exception with a short stack."
  []
  (print-stack-trace (root-cause *e) 8))
