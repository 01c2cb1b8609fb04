;; Listings of native code. GNU objdump decodes it.

(ns ^:no-doc framelet.compiler.machine-code
  (:require [clojure.java.io :as io]
            [clojure.java.shell :as shell]
            [clojure.string :as string]))

(defn- objdump [file address]
  (let [{:keys [exit out err]}
        (try
          (shell/sh "objdump" "-D" "-b" "binary" "-m" "i386:x86-64" "-M" "intel" "--no-show-raw-insn"
                    (str "--adjust-vma=" address) (str file))
          (catch java.io.IOException e
            (throw (ex-info "Listing native code needs objdump, from GNU binutils" {} e))))]
    (if (zero? exit) out (throw (ex-info (str "objdump failed: " err) {})))))

(defn- decode
  "[address text] for each machine instruction of stretches that follow one another."
  [stretches]
  (let [file (java.io.File/createTempFile "framelet" ".bin")]
    (try
      (with-open [out (io/output-stream file)]
        (run! #(.write out ^bytes (:bytes %)) stretches))
      (for [[_ address text] (re-seq #"(?m)^ *([0-9a-f]+):\t(.*?) *$" (objdump file (:address (first stretches))))
            :when (not= text "int3")]
        [(Long/parseLong address 16) text])
      (finally
        (.delete file)))))

(defn- unbroken-runs [stretches]
  (reduce (fn [runs {:keys [address] :as stretch}]
            (let [before (peek (peek runs))]
              (if (and before (= address (+ (:address before) (count (:bytes before)))))
                (conj (pop runs) (conj (peek runs) stretch))
                (conj runs [stretch]))))
          []
          stretches))

(defn- heading [{:keys [function depth offset op]}]
  (str "  ; " (string/join (repeat depth "> ")) function " " offset " "
       (string/replace (string/lower-case op) "_" "-")))

(defn print-native-code
  "Prints what has been compiled so far of a function, and of the functions inside it."
  [f]
  (doseq [{:keys [name params stretches]} (framelet.rt.compiler/native-code f)
          :let [stretch-at (into {} (map (juxt :address identity)) stretches)]]
    (println (str name " (" params " params, native)"))
    (doseq [[address text] (mapcat decode (unbroken-runs stretches))]
      (some-> (stretch-at address) heading println)
      (println (format "%10x  %s" address text)))))
