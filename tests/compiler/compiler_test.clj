(ns compiler-test
  (:require [clojure.debug :as debug]
            [clojure.edn :as edn]
            [clojure.string :as string]
            [clojure.test :refer [are deftest is]]
            [framelet.compiler :as c]))

(def this-ns *ns*)

(defn compiled [form options]
  (binding [*ns* this-ns] (c/compile form options)))

(defn failure [f]
  (try (f) nil (catch Exception e e)))

(defn arity
  "The assembly of the first arity of a fn form, without the passes named."
  [form & off]
  (-> (compiled form {:to :asm :passes (reduce c/remove-pass (c/passes) off)})
      :arities first :code first peek :arities first))

(defn ops [form & off]
  (map first (:code (apply arity form off))))

(defn with-pass [f & {:as place}]
  {:passes (c/add-pass (c/passes) (merge {:name :mine :run f} place))})

(deftest trees-have-the-shape-of-tools-analyzer
  (let [tree (compiled '(fn f ([a] (let [b 'x] [a b #'inc])) ([a & more] f)) {:to :analyze})
        local (last (filter #(= 'b (:name %)) (c/nodes (first (:methods tree)))))]
    (is (= [:local :methods] (:children tree)))
    (is (= [true 1] ((juxt :variadic? :max-fixed-arity) tree)))
    (is (= [[1 false] [1 true]] (map (juxt :fixed-arity :variadic?) (:methods tree))))
    (is (= [:fn-method :binding :do :let :binding :quote :const :do :vector :local :local :the-var]
           (map :op (c/nodes (first (:methods tree))))))
    (is (= [:local :let] ((juxt :op :local) local)))
    (is (= '{f :fn a :arg b :let} (update-vals (:locals (:env local)) :local))))
  (are [form op] (= op (:op (compiled form {:to :analyze})))
    '(.length "a") :host-call
    '(.-x 1) :host-field
    '(Math/abs 1) :static-call
    'Long/MAX_VALUE :static-field
    '(Object.) :new
    '(set! *warn-on-reflection* true) :set!
    '{(rand) 1} :map
    '[1 2] :vector))

(deftest an-inlined-call-is-still-an-invoke
  (let [call (-> (compiled '(fn [x] (inc x)) {:to :ast}) :methods first :body :ret)]
    (is (= [:invoke :add-const #'+] [(:op call) (:inlined call) (:var (:fn call))]))
    (is (= [nil 1] (map :val (:args call))))))

(deftest expansion-knows-the-scope
  (are [form expanded] (= expanded (compiled form {:to :expanded}))
    '(let [when list] (when 1 2)) '(let* [when list] (when 1 2))
    '(fn [x] '(when x) {(-> x f) #{(-> x g)}}) '(fn* ([x] '(when x) {(f x) #{(g x)}}))
    '(try (.a b (-> c d)) (catch E when (when 1))) '(try (. b a (d c)) (catch E when (when 1)))))

(deftest a-pass-goes-anywhere-among-the-tree-passes
  (let [negate (fn [ast] (c/postwalk ast #(cond-> % (= #'+ (:var %)) (assoc :var #'-))))]
    (doseq [name (map :name (take-while #(not= :emit (:name %)) (c/passes)))]
      (is (= 4 (((compiled '(let [a (count "abcde")] (fn [b] (+ a b))) (with-pass negate :after name))) 1)))))
  (is (re-find #"between :analyze and :emit" (ex-message (failure #(with-pass identity :after :emit)))))
  (is (re-find #"no pass :nowhere" (ex-message (failure #(with-pass identity :after :nowhere))))))

(deftest a-pass-meets-the-constants-inside-a-literal
  (let [publish (fn [ast] (c/postwalk ast #(cond-> % (= :draft (:val %)) (assoc :val :final))))]
    (is (= {:states [:final]} ((compiled {:states [:draft]} (with-pass publish)))))))

(deftest notes-on-nodes-reach-the-emitter
  (is (= :seen (compiled '(inc (rand)) (assoc (with-pass #(assoc % ::note :seen)) :emitter ::note)))))

(deftest a-pass-can-analyze-new-code-in-a-scope
  (let [fill (fn [ast] (c/postwalk ast #(if (= :hole (:val %)) (c/analyze '(when a (inc a)) (:env %)) %)))]
    (is (= 2 ((compiled '(let [a 1] :hole) (with-pass fill)))))))

(deftest a-malformed-tree-is-blamed-on-its-pass
  (are [tree fault] (let [e (failure #(compiled 1 (with-pass (constantly tree))))]
                      (and (= :mine (:pass (ex-data e)))
                           (string/includes? (ex-message e) "The pass :mine returned a malformed tree")
                           (string/includes? (ex-message e) fault)))
    nil "expected a node, not nil"
    {:op :const} "no :val"
    {:op :const :val 1 :children [:part]} "lacks :part"
    {:op :if :test {:op :const :val 1}} "the :then of a :if node"
    {:op :local :name 'x} "x is not in scope"
    {:op :recur :exprs []} "recur"
    {:op :var :var 'inc} "must be a var"
    {:op :let :bindings [1] :body {:op :const :val 1}} "must be a node"
    {:op :map :keys [{:op :const :val 1}] :vals []} "1 :keys and 0 :vals"))

(deftest a-pipeline-needs-its-required-passes-in-order
  (are [passes message] (= message (ex-message (failure #(compiled 1 {:passes passes}))))
    (remove #(= :captures (:name %)) (c/passes))
    "The pipeline needs the pass :captures before :fold-constants"
    (pop (c/passes)) "The pipeline needs the pass :validate-final"
    (conj (c/passes) {:name :inline-core}) "The pass :inline-core cannot follow :inline-core"))

(deftest each-optimisation-does-its-work
  (are [pass form with without] (= [with without] [(ops 'form) (ops 'form pass)])
    :fold-constants (fn [] (let [a 2] (* a (+ 1 2))))
    [:return-const] [:const :const :add-const :multiply :return]

    :inline-core (fn [m] (:k m))
    [:get-keyword :return] [:move :call-const :return]

    :short-circuit (fn [a b] (if (and (a) b) 1 2))
    [:move :call :unless :unless :return-const :return-const]
    [:move :call :unless :move :jump :move :unless :return-const :return-const]

    :dead-code (fn [f] (let [unused 1] (when f (f)) 2))
    [:unless :move :call :return-const] [:const :unless :move :call :jump :const :return-const]

    :trim-registers (fn [[a]] a)
    [:nth-or-nil :return] [:move :nth-or-nil :return]

    :thread-jumps (fn [f] (when f (f)) 2)
    [:unless :move :call :return-const] [:unless :move :call :jump :return-const]

    :fuse-instructions (fn [f a] (loop [i 0] (f a) (recur (inc i))))
    [:const :move-pair :call :add-recur] [:const :move :move :call :add-const :recur]))

(deftest optimisations-keep-the-meaning
  (are [form value] (= value ((compiled 'form nil)))
    (loop [a 1 b 2 n 0] (let [was a] (if (< n 3) (recur b was (inc n)) [a b]))) [2 1]
    (loop [i 0 fs []] (let [j i] (if (< i 2) (recur (inc i) (conj fs #(do j))) (map #(%) fs)))) [0 1]
    (loop [i 1.5] (if (< i 3) (recur (inc i)) i)) 3.5
    (loop [i 4611686018427387902] (if (< i 4611686018427387905) (recur (inc i)) i)) 4611686018427387905
    (try (/ 1 0) (catch ArithmeticException _ :caught)) :caught
    (with-precision 2 (/ 1M 3M)) 0.33M
    (let [a 1 f (fn [] (if false a 2))] ((eval (c/deparse f)))) 2))

(defn fault [& {:as arity}]
  (let [e (failure #(c/assemble {:name "f" :arities [(merge {:params 1 :registers 3} arity)]}))]
    ((juxt :offset :error) (ex-data e))))

(def frames [{:locals [['a [:r 0]]]} {:parent 0 :locals [['b [:r 1]]]}])

(deftest the-validator-names-each-fault
  (are [arity offset error] (= [offset error] (fault arity))
    {:code [[:if [:r 0] [:offset 2]] [:move [:r 1] [:r 0]] [:return [:r 1]]]}
    2 "a register is read before it is written"

    {:code [[:move [:r 2] [:r 0]] [:call-var [:r 0] [:r 1] 0 [:var 'clojure.core/str]] [:return [:r 2]]]}
    2 "a register is read before it is written"

    {:code [[:move [:r 3] [:r 0]]]} 0 "a register is out of range"
    {:code [[:move [:r 1] [:r 0]]]} 0 "control leaves the code"
    {:code [[:jump [:offset 0]]]} 0 "a backward jump"
    {:code [[:capture [:r 0] 0] [:return [:r 0]]]} 0 "no such capture"
    {:code [[:explode]]} 0 "expected the name of an instruction, not :explode"
    {:code [[:return 0]]} 0 "expected a register, not 0"

    {:code [[:return [:r 0]]] :handlers [{:start 0 :end 1 :target 5 :register [:r 1]}]}
    0 "a handler does not follow the code that it covers"

    {:frames frames :entry-frame 0 :code [[:push-frame [:frame 1]] [:return [:r 0]]]}
    0 "a local's register has not been written"

    {:frames frames :entry-frame 0
     :code [[:move [:r 1] [:r 0]] [:if [:r 0] [:offset 3]] [:push-frame [:frame 1]] [:return [:r 0]]]}
    3 "paths meet with different lexical frames"))

(deftest assembly-survives-printing
  (let [form '(debug/with-lexical-frames
                (let [a (re-find #"b+" "abb")] (fn [] (try [a #'inc String (meta '^:m x)] (finally a)))))
        asm (compiled form {:to :asm})]
    (is (= asm (edn/read-string (pr-str asm))))
    (is (= ["bb" #'inc String {:m true}] (((c/assemble (edn/read-string (pr-str asm)))))))))

(deftest a-call-that-is-not-inlined-is-still-bound-early
  (let [asm (compiled '(inc (count [1])) {:to :asm :passes (c/remove-pass (c/passes) :all)})
        f (c/assemble (edn/read-string (pr-str asm)))]
    (is (= 2 (with-redefs [inc dec] (f))))))

(deftest redefinition-reaches-what-the-jvm-does-not-inline
  (let [form '(fn [x]
                [(mod x 3) (mod 7 x) (mod 7 4) (not x) (some? x) (not nil)
                 (if (not x) :then :else) (if (some? x) :then :else)
                 (if (not (< x 9)) :then :else) (if (or (not (> x 9)) (> x 9)) :then :else)])
        plain [2 2 3 false true true :else :then :else :then]]
    (doseq [passes [(c/passes) (c/remove-pass (c/passes) :all)]
            :let [f ((compiled form {:passes passes}))]]
      (is (= plain (f 5)))
      (is (= [[5 3] [7 5] [7 4] 5 nil nil :then :else :then :else]
             (with-redefs [mod vector, not identity, some? (constantly nil)] (f 5))))
      (is (= plain (f 5))))))

(deftest a-top-level-do-is-compiled-as-eval-does
  (let [f (compiled '(do (defmacro twice [x] [x x])
                         (do (require '[clojure.set :as late]) (twice (late/union #{1}))))
                    nil)]
    (is (nil? (ns-resolve this-ns 'late/union)))
    (is (= [#{1} #{1}] (f) (f))))
  (is (nil? ((compiled '(do) nil))))
  (let [f (compiled '(do (prn :a) (prn :b)) nil)]
    (is (= '(fn* [] (do (prn :a) (prn :b))) (c/deparse f)))
    (is (= [":a" ":b"] (map second (re-seq #"call-var.*\(prn (:\w)" (with-out-str (c/disassemble f)))))))
  (is (some? (failure #(compiled '(do (inc 1) (missing)) nil))) "what need not wait is compiled at once"))

(deftest a-key-on-a-body-reaches-the-emitter
  (let [mark {:name :mark :run (fn [ast] (c/postwalk ast #(assoc % ::marked true)))}]
    (is (every? ::marked (compiled '(fn [x] (let [y (x)] (y)))
                                   {:passes (c/add-pass (c/passes) mark) :emitter c/nodes})))))

(deftest the-step-limit-ends-any-loop
  (are [f] (= "Stopped at the limit of 50 steps" (ex-message (failure #(c/call-with-step-limit 50 f))))
    (fn [] (recur))
    (fn again [] (again))
    (fn [] (count (repeat 1)))
    (fn [] (try (/ 1 0) (catch ArithmeticException _)) (recur))
    (fn [] (try (loop [] (recur)) (catch Throwable _)) (recur)))
  (is (= 3 (c/call-with-step-limit 50 #(+ 1 2)))))

(deftest disassembly-shows-the-source
  (let [text (with-out-str (c/disassemble (fn [a b] (str (quot a b)))))]
    (is (re-find #"quot r\d r0 r1 +; \d+:\d+ \(quot a b\)" text))))
