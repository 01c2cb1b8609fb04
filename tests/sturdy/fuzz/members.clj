(ns fuzz.members
  "Subjects that are host classes. Each is a random walk: objects come from constructors, statics
  and the samples, and what their methods return joins them. So views and iterators get used after
  what they look at has changed."
  (:require [fuzz.chance :refer [one-in? pick]]
            [fuzz.trial :as trial]
            [fuzz.values :as values])
  (:import java.lang.reflect.Modifier))

(def ^:private packages
  (re-pattern (str "(clojure\\.(lang|core)|framelet\\.lang|fuzz\\.\\w+|javax\\.crypto(\\.spec)?"
                   "|sun\\.util\\.calendar"
                   "|java\\.(io|lang(\\.ref)?|math|nio(\\.charset)?|security|sql|text|time(\\.\\w+)?"
                   "|util(\\.(concurrent(\\.\\w+)?|function|regex|stream|zip))?))\\.[^.]+"
                   "|java\\.net\\.UR(I|L..coder)")))

(def ^:private classes-left-out
  #"File|Process|Runtime$|System$|Loader|Reflector|Compiler$|Timer$|Scanner|\.Formatter$|Console")

(def ^:private members-left-out
  "What reaches files or other classes, or leaves threads running without end."
  (re-pattern (str "(?i)load|resource|toURL|forName|newInstance|printStackTrace|prestart"
                   "|AtFixedRate|WithFixedDelay|ThreadBinding"
                   "|PrintWriter/new|PrintStream/new|Namespace/(remove|all)|Agent/shutdown|Thread/getAll")))

(def ^:private one-class-of-each-library
  '[java.time.Instant java.util.Base64 java.util.BitSet java.nio.ByteBuffer java.text.SimpleDateFormat
    java.util.StringJoiner java.util.stream.Collectors java.util.concurrent.Exchanger
    java.lang.ref.WeakReference javax.crypto.Mac java.net.URI])

(def ^:private longest-walk 60)

(defn- fair-class? [cls]
  (and cls (re-matches packages (.getName cls)) (not (re-find classes-left-out (.getName cls)))))

(defn- callee [owner member-name arity call]
  {:name (symbol (.getName owner) member-name) :arity arity :call call})

(defn- fair-callees [callees]
  (vec (sort-by (juxt :name :arity) (remove #(re-find members-left-out (str (:name %))) callees))))

(defn- static? [member]
  (Modifier/isStatic (.getModifiers member)))

(defn- method-callee [cls method]
  (callee cls (.getName method) (.getParameterCount method) #(.invoke method %1 %2)))

(def instance-methods
  (memoize (fn [cls]
             (fair-callees (for [method (.getMethods cls)
                                 :when (not (or (static? method) (= Object (.getDeclaringClass method))))]
                             (method-callee cls method))))))

(defn- makers [cls]
  (fair-callees
   (concat (for [constructor (.getConstructors cls)]
             (callee cls "new" (.getParameterCount constructor) #(.newInstance constructor %2)))
           (for [method (.getDeclaredMethods cls) :when (static? method)]
             (method-callee cls method))
           (for [field (.getDeclaredFields cls) :when (static? field)]
             (callee cls (.getName field) 0 (fn [_ _] (.get field nil)))))))

(defn- usable?
  "Leaves out the fuzzer's own threads and names, and strings, which could spell a path."
  [x]
  (and (fair-class? (class x))
       (not (or (string? x) (boolean? x) (int? x) (class? x) (var? x) (instance? clojure.lang.Namespace x)
                (instance? Thread x)))))

(defn- step
  "Makes one call, and gives the family with the result in it."
  [family {:keys [name arity call]} receiver]
  (let [choose #(if (and (seq family) (one-in? 5))
                  (let [relative (pick family)] {:form (class relative) :make (constantly relative)})
                  (trial/any-sample))
        {:keys [value]} (trial/try-call name arity #(call receiver %) choose)]
    (cond-> family (usable? value) (conj value))))

(defn- walk [family makers]
  (reduce (fn [family _]
            (let [receiver (when (seq family) (if (one-in? 2) (first family) (pick family)))
                  methods (some-> receiver class instance-methods)]
              (cond (and (seq methods) (or (empty? makers) (not (one-in? 4)))) (step family (pick methods) receiver)
                    (seq makers) (step family (pick makers) nil)
                    :else family)))
          family
          (range longest-walk)))

(defn- walks [calls member-count]
  (inc (quot (* calls (min 40 member-count)) (* 4 longest-walk))))

(defn- fuzz-class [cls calls]
  (when-let [makers (not-empty (makers cls))]
    (dotimes [_ (walks calls (+ (count makers) (count (instance-methods cls))))]
      (walk [] makers))))

(defn- fuzz-sample [{:keys [make]} calls]
  (when (fair-class? (class (make)))
    (dotimes [_ (walks calls (quot (count (instance-methods (class (make)))) 4))]
      (walk [(make)] []))))

(defn subjects []
  (run! resolve one-class-of-each-library)
  (into {}
        (concat (for [class-name (framelet.rt.debug/class-names)
                      :when (and (re-matches packages class-name) (not (re-find classes-left-out class-name)))]
                  [class-name #(fuzz-class (Class/forName class-name) %)])
                (for [sample (concat values/ordinary values/awkward)]
                  [(str "methods of " (pr-str (:form sample))) (partial fuzz-sample sample)]))))
