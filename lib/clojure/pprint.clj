;; clojure.pprint: the settings, and the functions that dispatch functions are written with. The
;; folder pprint/ has the choice of line breaks, the two standard dispatches, and cl-format.
(ns clojure.pprint
  "Prints data and code over several lines, indented to show their structure.

  pprint and write hand each value to a dispatch function, which describes it in terms of logical
  blocks and conditional newlines. A newline is taken when its block does not fit within
  *print-right-margin*. simple-dispatch suits data, and code-dispatch Clojure source.

  cl-format is Common Lisp's `format`, and print-table shows maps as a table."
  (:require [clojure.pprint.format-numbers :as numbers]
            [clojure.pprint.format-syntax :as syntax]
            [clojure.pprint.layout :as layout]
            [clojure.string :as str]))

(def ^:dynamic *print-pretty*
  "When false, write prints on one line, as pr does."
  true)

(def ^:dynamic *print-right-margin*
  "The width that lines should stay within, or nil for no limit."
  72)

(def ^:dynamic *print-miser-width*
  "A block that starts this close to the right margin also breaks at its :miser newlines. With nil,
  none does."
  40)

(def ^:dynamic *print-suppress-namespaces*
  "When true, symbols print without their namespaces."
  nil)

(def ^:dynamic *print-base*
  "The base in which integers and ratios print."
  10)

(def ^:dynamic *print-radix*
  "When true, integers and ratios print with a mark of their base, such as #x."
  nil)

(def ^:dynamic *print-pprint-dispatch*
  "The function that is called with each value to be pretty printed."
  nil)

(def ^:private ^:dynamic *depth*
  "How many logical blocks are open."
  0)

(def ^:private ^:dynamic *items-written*
  "A volatile that counts the values written in the innermost logical block, if there is one."
  nil)

;;; Writers

(defn get-pretty-writer
  "Gives a writer that lays out what it gets and passes it on to `writer`, or `writer` itself if it
  is one already. It holds some text back until it is flushed."
  [writer]
  (if (layout/layout-of writer)
    writer
    (layout/pretty-writer (layout/new-layout writer *print-right-margin* *print-miser-width*))))

(defn- current-layout []
  (or (layout/layout-of *out*)
      (throw (ClassCastException.
              "*out* is not a pretty writer: call this within pprint, or use get-pretty-writer"))))

(defn- with-pretty-writer
  "Calls f with *out* bound to a pretty writer for `writer`."
  [writer f]
  (binding [*out* (get-pretty-writer writer)]
    (f)
    (when-not (identical? *out* writer)
      (layout/settle (current-layout)))))

(defn- emit [text]
  (if-let [layout (layout/layout-of *out*)]
    (layout/add-text layout text)
    (.write *out* text)))

(defn fresh-line
  "Starts a new line, unless *out* is a pretty writer that is at the start of one."
  []
  (when-not (some-> (layout/layout-of *out*) layout/column zero?)
    (prn)))

;;; Single values

(defn- digits [n base]
  (.toString (biginteger n) base))

(defn- radix-mark []
  (when *print-radix*
    (case *print-base* 2 "#b", 8 "#o", 16 "#x", (str "#" *print-base* "r"))))

(defn- text-in-base
  "How *print-base* and *print-radix* show x, or nil if they have no effect on it."
  [x]
  (when (or *print-radix* (not= 10 *print-base*))
    (cond
      (ratio? x) (str (radix-mark)
                      (digits (numerator x) *print-base*) "/" (digits (denominator x) *print-base*))
      (not (integer? x)) nil
      (= 10 *print-base*) (str x ".")
      :else (str (radix-mark) (digits x *print-base*)))))

(defn- write-plainly [x]
  (if-let [text (or (text-in-base x)
                    ;; This is quicker than a call to the pretty writer, and comes to the same.
                    (when (or (keyword? x) (number? x) (string? x)) (pr-str x)))]
    (emit text)
    (pr x)))

;;; Writing

(defn write-out
  "Writes one value to *out* with the current settings. Dispatch functions call this for the parts
  of a value. Once the block holds *print-length* values, it writes ... instead and gives true."
  [object]
  (let [written *items-written*
        full? (and written *print-length* (>= @written *print-length*))]
    (cond
      (not *print-pretty*) (write-plainly object)
      full? (emit "...")
      :else (do (some-> written (vswap! inc))
                (*print-pprint-dispatch* object)))
    full?))

(def ^:private write-option-table
  {:base #'*print-base*
   :dispatch #'*print-pprint-dispatch*
   :length #'*print-length*
   :level #'*print-level*
   :miser-width #'*print-miser-width*
   :pretty #'*print-pretty*
   :radix #'*print-radix*
   :readably #'*print-readably*
   :right-margin #'*print-right-margin*
   :suppress-namespaces #'*print-suppress-namespaces*})

(defn- with-destination
  "Calls f with a writer: *out* for true, and for nil one whose text is then given back."
  [destination f]
  (let [writer (case destination
                 (nil false) (java.io.StringWriter.)
                 true *out*
                 destination)]
    (f writer)
    (when-not destination
      (str writer))))

(defn write
  "Writes object, with no newline after it. :stream is a writer, true for *out* (the default), or
  nil to get the text as a string. :base, :length, :level, :miser-width, :pretty, :radix, :readably,
  :right-margin and :suppress-namespaces each bind the *print-...* var of that name, and :dispatch
  binds *print-pprint-dispatch*."
  [object & kw-args]
  (let [options (apply hash-map kw-args)]
    (with-bindings (update-keys (select-keys options (keys write-option-table)) write-option-table)
      (with-destination (:stream options true)
        (fn [writer]
          (if *print-pretty*
            (with-pretty-writer writer #(write-out object))
            (binding [*out* writer]
              (write-plainly object))))))))

(defn pprint
  "Pretty prints object and a newline, to writer or to *out*."
  ([object] (pprint object *out*))
  ([object writer]
   (binding [*print-pretty* true]
     (with-pretty-writer writer #(do (write-out object) (prn))))))

(defmacro pp
  "Pretty prints the REPL's latest result."
  []
  `(pprint *1))

(defn set-pprint-dispatch
  "Makes `function` the root value of *print-pprint-dispatch*."
  [function]
  (alter-var-root #'*print-pprint-dispatch* (constantly function))
  nil)

(defmacro with-pprint-dispatch
  "Runs body with *print-pprint-dispatch* bound to `function`."
  [function & body]
  `(binding [*print-pprint-dispatch* ~function]
     ~@body))

(defn- use-method
  "Private on the JVM too, where libraries call it to add to a dispatch function."
  [multifn dispatch-value f]
  (.addMethod multifn dispatch-value f))

;;; Blocks and newlines

(defn- logical-block [prefix line-prefix suffix write-body]
  (if (and *print-level* (>= *depth* *print-level*))
    (emit "#")
    (let [layout (current-layout)]
      (layout/start-block layout prefix line-prefix suffix)
      (binding [*depth* (inc *depth*)
                *items-written* (volatile! 0)]
        (write-body))
      (layout/end-block layout)))
  nil)

(defmacro pprint-logical-block
  "Runs body as one logical block, whose lines are indented alike. Before the body may come the
  options :prefix, :per-line-prefix and :suffix, each with a string. Writes # instead if the block
  lies deeper than *print-level*."
  {:arglists '[[options* body]]}
  [& args]
  (loop [options {}, body args]
    (if (#{:prefix :per-line-prefix :suffix} (first body))
      (recur (assoc options (first body) (second body)) (nnext body))
      `(#'logical-block ~(:prefix options) ~(:per-line-prefix options) ~(:suffix options)
                        (fn [] ~@body)))))

(defn- check-choice [choice choices]
  (when-not (contains? choices choice)
    (throw (IllegalArgumentException.
            (str "Bad argument: " choice ". It must be one of " choices)))))

(defn pprint-newline
  "Marks a place where the line may break. All :linear newlines of a block break if it does not fit
  on one line; a :fill one if the next item does not fit; a :miser one like :linear, but only within
  *print-miser-width* of the margin; and a :mandatory one always."
  [kind]
  (check-choice kind #{:linear :miser :fill :mandatory})
  (layout/add-newline (current-layout) kind)
  nil)

(defn pprint-indent
  "Indents the block's further lines n columns from the start of the :block, or from the :current
  column."
  [relative-to n]
  (check-choice relative-to #{:block :current})
  (layout/add-indent (current-layout) relative-to n)
  nil)

(defn pprint-tab
  "Throws UnsupportedOperationException, as it does on the JVM. cl-format's ~T moves to a column."
  [kind colnum colinc]
  (check-choice kind #{:line :section :line-relative :section-relative})
  (throw (UnsupportedOperationException. "pprint-tab is not yet implemented")))

(defn- counting-recurs
  "Makes each recur in form that belongs to the enclosing loop also step the counter."
  [counter form]
  (let [form (if (and (seq? form) (not= 'case (first form))) (macroexpand form) form)]
    (cond
      (or (not (seq? form)) ('#{loop* fn* quote} (first form))) form
      (= 'recur (first form)) (list* 'recur `(inc ~counter) (rest form))
      :else (with-meta (apply list (map #(counting-recurs counter %) form)) (meta form)))))

(defmacro print-length-loop
  "Like loop, but after *print-length* rounds it writes ... and stops."
  [bindings & body]
  (let [counter (gensym "rounds")]
    `(loop [~counter 0 ~@bindings]
       (if (and *print-length* (>= ~counter *print-length*))
         (.write *out* "...")
         ~(counting-recurs counter `(do ~@body))))))

(load "pprint/simple_dispatch")
(load "pprint/code_dispatch")
(load "pprint/cl_format")

(set-pprint-dispatch simple-dispatch)

;;; Tables

(defn print-table
  "Prints maps as the rows of a table, with a column for each of ks, or of the first row's keys."
  ([rows] (print-table (keys (first rows)) rows))
  ([ks rows]
   (when (seq rows)
     (let [heading (map str ks)
           body (for [row rows] (map #(str (get row %)) ks))
           widths (reduce #(mapv max %1 (map count %2)) (map count heading) body)
           pad (fn [width cell] (str (.repeat " " (- width (count cell))) cell))
           print-row #(println (str "| " (str/join " | " (map pad widths %)) " |"))]
       (println)
       (print-row heading)
       (println (str "|-" (str/join "-+-" (map #(.repeat "-" %) widths)) "-|"))
       (run! print-row body)))))
