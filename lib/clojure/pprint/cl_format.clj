;; cl-format: carries out the directives that format_syntax.clj has parsed.
;;
;; The arguments are kept in a cursor: a volatile of {:all :left :index}. Carrying out a directive
;; gives nil, or after a ~^ that fires :escape (with a colon :escape-all), which its callers pass up
;; to the construct that it ends.
(in-ns 'clojure.pprint)

(declare run-clause)

;;; Arguments

(defn- cursor [args]
  (volatile! {:all (seq args) :left (seq args) :index 0}))

(defn- next-argument! [args]
  (let [{:keys [left index] :as place} @args]
    (when-not left
      (throw (Exception. "Not enough arguments for format definition")))
    (vreset! args (assoc place :left (next left) :index (inc index)))
    (first left)))

(defn- go-to! [args index]
  (vswap! args #(assoc % :left (nthnext (:all %) index) :index (max 0 index)))
  nil)

(defn- skip! [args n]
  (go-to! args (+ (:index @args) n)))

(defn- with-parameters
  "Adds the values of a directive's parameters to it, under their names."
  [{:keys [defaults parameters] :as directive} args]
  (reduce (fn [filled [parameter given]]
            (if-some [value (case given
                              :next (next-argument! args)
                              :remaining (count (:left @args))
                              given)]
              (assoc filled parameter value)
              filled))
          (merge directive defaults)
          parameters))

;;; Single values

(defn- padded [text {:keys [mincol colinc minpad padchar at]}]
  (let [lacking (- mincol (count text) minpad)
        padding (numbers/repeated padchar (+ minpad (if (pos? lacking)
                                                      (+ lacking (mod (- lacking) colinc))
                                                      0)))]
    (if at (str padding text) (str text padding))))

(defn- character-name [c]
  (let [code (bit-and (int c) 127)]
    (str (when (bit-test (int c) 7) "Meta-")
         (or ({8 "Backspace", 9 "Tab", 10 "Newline", 13 "Return", 32 "Space", 127 "Control-?"} code)
             (if (< code 32) (str "Control-" (char (+ code 64))) (char code))))))

(defn- character-text [c {:keys [formatchar colon at]}]
  (cond
    colon (if (< (int c) 256) (character-name c) (str c))
    at (case formatchar
         \o (format "\\o%03o" (int c))
         \u (format "\\u%04x" (int c))
         (pr-str c))
    :else (print-str c)))

(defn- radix-text [x {:keys [base colon at] :as directive}]
  (cond
    base (numbers/in-base x base directive)
    at (numbers/roman x colon)
    colon (numbers/ordinal x)
    :else (numbers/cardinal x)))

(defn- fraction-text [finite-text x {:keys [w padchar] :as directive}]
  (if (and (float? x) (not (Double/isFinite x)))
    (numbers/pad-left (str x) w padchar)
    (finite-text x directive)))

(defn- value-text [x directive]
  (case (:char directive)
    \A (padded (or (text-in-base x) (print-str x)) directive)
    \S (padded (or (text-in-base x) (pr-str x)) directive)
    \C (character-text x directive)
    \D (numbers/in-base x 10 directive)
    \B (numbers/in-base x 2 directive)
    \O (numbers/in-base x 8 directive)
    \X (numbers/in-base x 16 directive)
    \R (radix-text x directive)
    \P (if (:at directive) (if (= x 1) "y" "ies") (if (= x 1) "" "s"))
    \F (fraction-text numbers/fixed x directive)
    \E (fraction-text numbers/exponential x directive)
    \G (fraction-text numbers/general x directive)
    \$ (fraction-text numbers/monetary x directive)))

(defn- run-write [{:keys [colon at]} args]
  (with-bindings (merge {}
                        (when colon {#'*print-pretty* true})
                        (when at {#'*print-length* nil #'*print-level* nil}))
    (when (write-out (next-argument! args))
      :escape)))

;;; Layout

(defn- tab-width [{:keys [colnum colinc at]}]
  (let [column (layout/column (current-layout))
        to-multiple #(if (pos? colinc) (mod (- %) colinc) 0)]
    (cond
      at (+ colnum (to-multiple (+ column colnum)))
      (< column colnum) (- colnum column)
      :else (if (pos? colinc) (inc (to-multiple (inc (- column colnum)))) 0))))

(defn- captured
  "Gives [the text that a clause writes, its outcome]."
  [clause args outer]
  (binding [*out* (java.io.StringWriter.)]
    (let [outcome (run-clause clause args outer)]
      [(str *out*) outcome])))

(defn- run-case-conversion [{:keys [clauses colon at]} args outer]
  (let [[text outcome] (captured (first clauses) args outer)
        lower (str/lower-case text)]
    (emit (cond
            (and colon at) (str/upper-case text)
            colon (str/replace lower #"(?U)\b\w" str/upper-case)
            at (str/replace-first lower #"\S" str/upper-case)
            :else lower))
    outcome))

(defn- justified [texts {:keys [mincol colinc minpad padchar colon at]}]
  (let [texts (concat (when (or colon (and (not at) (< (count texts) 2))) [""])
                      (or (seq texts) [""])
                      (when at [""]))
        gaps (dec (count texts))
        length (reduce + (map count texts))
        excess (- (+ length (* gaps minpad)) mincol)
        padding (- (+ mincol (if (pos? excess) (+ excess (mod (- excess) colinc)) 0)) length)
        gap-text #(numbers/repeated padchar (+ (quot padding gaps) (if (< % (rem padding gaps)) 1 0)))]
    (apply str (first texts) (interleave (map gap-text (range)) (rest texts)))))

(defn- run-justification [{:keys [clauses separators] :as directive} args outer]
  (let [texts (reduce (fn [texts clause]
                        (let [[text outcome] (captured clause args outer)]
                          (if outcome (reduced texts) (conj texts text))))
                      []
                      clauses)]
    (if (:colon (first separators))
      (let [{:keys [spare width]} (with-parameters (first separators) args)
            text (justified (rest texts) directive)
            end (+ (layout/column (current-layout)) (count text) spare)]
        (when (some->> (or width *print-right-margin*) (> end))
          (emit (first texts)))
        (emit text))
      (emit (justified texts directive)))
    nil))

(defn- run-logical-block [{:keys [clauses colon at]} args]
  (let [[prefix body suffix] (if (next clauses) clauses (cons nil clauses))
        text-of #(if %1 (str/join (filter string? %1)) (when colon %2))
        items (if at args (cursor (next-argument! args)))]
    (logical-block (text-of prefix "(") nil (text-of suffix ")") #(run-clause body items nil))))

;;; Control

(defn- run-choice [{:keys [clauses separators selector colon at]} args outer]
  (let [choice (or selector (next-argument! args))]
    (run-clause (cond
                  colon (get clauses (if choice 1 0))
                  at (when choice
                       (skip! args -1)
                       (first clauses))
                  :else (or (get clauses (long choice))
                            (when (:colon (peek separators)) (peek clauses))))
                args
                outer)))

(defn- parsed [control]
  (if (string? control) (syntax/parse control) control))

(defn- run-iteration [{:keys [clauses closer limit colon at]} args]
  (let [body (or (not-empty (first clauses)) (parsed (next-argument! args)))
        items (if at args (cursor (next-argument! args)))]
    (loop [rounds 0]
      (when (and (or (:left @items) (and (zero? rounds) (:colon closer)))
                 (or (nil? limit) (< rounds limit)))
        (let [before (:index @items)
              own (if colon (cursor (when (:left @items) (next-argument! items))) items)
              outcome (run-clause body own items)]
          (when-not (if colon (= outcome :escape-all) outcome)
            (when (and (not limit) (:left @items) (= before (:index @items)))
              (throw (RuntimeException. "~{ construct not consuming any arguments: Infinite loop!")))
            (recur (inc rounds))))))))

(defn- run-indirection [{:keys [at]} args outer]
  (let [clause (parsed (next-argument! args))]
    (if at
      (run-clause clause args outer)
      (do (run-clause clause (cursor (next-argument! args)) nil)
          nil))))

(defn- run-escape [{:keys [a b c colon]} args outer]
  (when (cond
          c (<= a b c)
          b (= a b)
          a (= a 0)
          :else (nil? (:left @(or (when colon outer) args))))
    (if colon :escape-all :escape)))

(defn- run-output [{:keys [char n colon at] times :count :as directive} args]
  (case char
    \% (emit (numbers/repeated \newline times))
    \| (emit (numbers/repeated \formfeed times))
    \~ (emit (numbers/repeated \~ times))
    \& (when (pos? times)
         (fresh-line)
         (emit (numbers/repeated \newline (dec times))))
    \newline (when at (emit "\n"))
    \T (emit (numbers/repeated \space (tab-width directive)))
    \_ (pprint-newline (if colon (if at :mandatory :fill) (if at :miser :linear)))
    \I (pprint-indent (if colon :current :block) n)
    (do (when (and (= char \P) colon)
          (skip! args -1))
        (emit (value-text (next-argument! args) directive))))
  nil)

(defn- run-directive
  "`outer` is the cursor of the iteration around the directive, which ~:^ looks at."
  [{:keys [n colon at] :as directive} args outer]
  (case (:char directive)
    \W (run-write directive args)
    \* (if at (go-to! args (or n 0)) (skip! args (* (or n 1) (if colon -1 1))))
    \? (run-indirection directive args outer)
    \^ (run-escape directive args outer)
    \( (run-case-conversion directive args outer)
    \[ (run-choice directive args outer)
    \{ (run-iteration directive args)
    \< (if (:colon (:closer directive))
         (run-logical-block directive args)
         (run-justification directive args outer))
    (run-output directive args)))

(defn- run-clause [clause args outer]
  (some #(if (string? %)
           (do (emit %) nil)
           (run-directive (with-parameters % args) args outer))
        clause))

;;; The interface

(defn- needs-layout? [clause]
  (some #(or (#{\& \T \W \_ \I \< \?} (:char %))
             (some (some-fn empty? needs-layout?) (:clauses %)))
        clause))

(defn- run-format [destination clause args]
  (with-destination destination
    (fn [writer]
      (let [run #(run-clause clause (cursor args) nil)]
        (if (needs-layout? clause)
          (with-pretty-writer writer run)
          (binding [*out* writer]
            (run)))))))

(defn cl-format
  "Writes args as the control string format-in directs, in the language of Common Lisp's `format`.
  writer is a java.io.Writer, true for *out*, or nil to get the text as a string.

  ~A ~S ~W ~C    a value as by print, pr or write; a character
  ~D ~B ~O ~X    an integer in base 10, 2, 8 or 16
  ~R ~P          an integer in any base, in words or in Roman numerals; a plural ending
  ~F ~E ~G ~$    a number in fixed, exponential, general or monetary style
  ~% ~& ~| ~~    a newline, a fresh line, a form feed, a tilde
  ~T ~_ ~I       move to a column; a conditional newline; indent
  ~* ~? ~^       skip arguments; take a format from them; stop if none are left
  ~( ~[ ~{ ~<    change case; choose; repeat; justify, or with ~:> make a logical block"
  [writer format-in & args]
  (run-format writer (parsed format-in) args))

(def ^:private parsed-once (memoize parsed))

(defmacro formatter
  "Gives a function of a writer and arguments that acts like cl-format with this format, which is
  parsed only once."
  [format-in]
  `(let [clause# (#'parsed-once ~format-in)]
     (fn [writer# & args#]
       (#'run-format writer# clause# args#))))

(defmacro formatter-out
  "Like formatter, but the function takes just the arguments and writes to *out*. It is meant for
  dispatch functions."
  [format-in]
  `(partial (formatter ~format-in) true))
