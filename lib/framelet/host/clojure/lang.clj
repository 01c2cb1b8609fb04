(ns ^:no-doc framelet.host.clojure.lang
  "The rarer members of clojure.lang's classes, each by way of the core function that does its job."
  (:require [framelet.host.define :refer [defhost extend-host make state]])
  (:import [clojure.lang AFn Agent ArityException Compiler Delay IFn LispReader Namespace Numbers
            PersistentTreeMap PersistentTreeSet RT ReaderConditional Ref Reflector TaggedLiteral
            Util Var]))

(def ^:private compiler-var
  "A var that the JVM's compiler binds. A library may bind it too, and nothing here reads it."
  (memoize (fn [_name] (.setDynamic (Var/create nil)))))

(def ^:private loader-var
  (delay (.setDynamic (Var/create (ClassLoader/getSystemClassLoader)))))

(def ^:private munged-characters
  (into {} (for [c (map char (range 128))
                 :when (not= (str c) (munge (str c)))]
             [c (munge (str c))])))

(extend-host Compiler
  (^:field CHAR_MAP munged-characters)
  (^:field LOADER @loader-var)
  (^:field METHOD (compiler-var "METHOD"))
  (^:field CLEAR_SITES (compiler-var "CLEAR_SITES"))
  (^:field LINE (compiler-var "LINE"))
  (^:field COLUMN (compiler-var "COLUMN"))
  (^:field SOURCE #'*source-path*)
  (^:field SOURCE_PATH #'*file*)
  (^:static munge [text] (munge text))
  (^:static demunge [text] (framelet.rt/demunge text))
  (^:static eval [form & _] (eval form))
  (^:static load [reader & _] (load-reader reader))
  (^:static loadFile [path] (load-file path))
  (^:static macroexpand1 [form] (macroexpand-1 form))
  (^:static maybeResolveIn [ns sym] (ns-resolve ns sym))
  (^:static getCompilerOption [option] (get *compiler-options* option)))

(defn- hinted-class [local]
  (let [tag (.tag local)
        target (if (class? tag) tag (some-> tag symbol resolve))]
    (if (class? target) target (framelet.rt.host/local-constructs local))))

(extend-host clojure.lang.Compiler$LocalBinding
  (hasJavaClass [this] (some? (hinted-class this)))
  (getJavaClass [this] (hinted-class this))
  (getPrimitiveType [_] nil))

;; What a code walker sets up in order to expand macros as the compiler would. riddley, on which
;; potemkin and specter stand, does a part of that in Java, by running the JVM's own analyzer.

(defhost "clojure.lang.Compiler$ObjExpr" []
  (^:static new [_tag] (make "clojure.lang.Compiler$ObjExpr" nil)))

(defhost "clojure.lang.Compiler$ObjMethod" []
  (^:static new [_expression _parent] (make "clojure.lang.Compiler$ObjMethod" nil)))

(defhost "riddley.Util" []
  (^:static localBinding [_number local _tag _form] (framelet.rt.host/local-binding local))
  (^:static localArgument [_number local _tag] (framelet.rt.host/local-binding local)))

(def ^:private checks-spec-asserts (atom (Boolean/getBoolean "clojure.spec.check-asserts")))

(extend-host RT
  (^:field checkSpecAsserts @checks-spec-asserts)
  (^:static checkSpecAsserts= [on?] (reset! checks-spec-asserts on?))
  (^:field CLOJURE_NS (the-ns 'clojure.core))
  (^:field CURRENT_NS #'*ns*)
  (^:field IN #'*in*)
  (^:field OUT #'*out*)
  (^:field ERR #'*err*)
  (^:static baseLoader [] (ClassLoader/getSystemClassLoader))
  (^:static makeClassLoader [] (ClassLoader/getSystemClassLoader))
  (^:static getResource [_loader path] (ClassLoader/getSystemResource path))
  (^:static resourceAsStream [_loader path] (ClassLoader/getSystemResourceAsStream path))
  (^:static classForNameNonLoading [class-name] (Class/forName class-name))
  (^:static loadClassForName [class-name]
   (try (Class/forName class-name) (catch ClassNotFoundException _ nil)))
  (^:static load [path & _] (load (str "/" path)))
  (^:static var
   ([ns-name var-name] (intern (create-ns (symbol ns-name)) (symbol var-name)))
   ([ns-name var-name root] (intern (create-ns (symbol ns-name)) (symbol var-name) root)))
  (^:static keyword [ns-name text] (keyword ns-name text))
  (^:static readString ([text] (read-string text)) ([text options] (read-string options text)))
  (^:static print [x writer] (binding [*out* writer] (pr x)))
  (^:static errPrintWriter [] (java.io.PrintWriter. *err*))
  (^:static canSeq [x] (seqable? x))
  (^:static third [coll] (first (nnext coll)))
  (^:static fourth [coll] (second (nnext coll)))
  (^:static listStar [& args] (apply list* args))
  (^:static arrayToList [array] (seq (apply list array)))
  (^:static boundedLength [coll limit] (count (take (inc limit) coll)))
  (^:static chunkIteratorSeq [iterator] (iterator-seq iterator))
  (^:static assocN [index x coll] (assoc coll index x))
  (^:static object_array [size-or-items] (object-array size-or-items))
  (^:static alength [array] (alength array))
  (^:static aclone [array] (aclone array))
  (^:static aget [array index] (aget array index))
  (^:static aset [array index x] (aset array index x))
  (^:static box [x] x)
  (^:static byteCast [x] (byte x))
  (^:static shortCast [x] (short x))
  (^:static charCast [x] (char x))
  (^:static floatCast [x] (float x))
  (^:static uncheckedByteCast [x] (unchecked-byte x))
  (^:static uncheckedShortCast [x] (unchecked-short x))
  (^:static uncheckedCharCast [x] (unchecked-char x))
  (^:static uncheckedIntCast [x] (unchecked-int x))
  (^:static uncheckedLongCast [x] (unchecked-long x))
  (^:static uncheckedFloatCast [x] (unchecked-float x))
  (^:static uncheckedDoubleCast [x] (unchecked-double x)))

(extend-host Numbers
  (^:static unchecked_minus ([x] (unchecked-negate x)) ([x y] (unchecked-subtract x y)))
  (^:static unchecked_int_add [x y] (unchecked-add-int x y))
  (^:static unchecked_int_subtract [x y] (unchecked-subtract-int x y))
  (^:static unchecked_int_multiply [x y] (unchecked-multiply-int x y))
  (^:static unchecked_int_divide [x y] (unchecked-divide-int x y))
  (^:static unchecked_int_remainder [x y] (unchecked-remainder-int x y))
  (^:static unchecked_int_inc [x] (unchecked-inc-int x))
  (^:static unchecked_int_dec [x] (unchecked-dec-int x))
  (^:static unchecked_int_negate [x] (unchecked-negate-int x)))

(defn- without-dead-references [queue cache]
  (when (.poll queue)
    (while (.poll queue))
    (doseq [[k reference] (vec cache)
            :when (nil? (some-> reference .get))]
      (.remove cache k reference))))

(extend-host Util
  (^:static clearCache [queue cache] (without-dead-references queue cache))
  (^:static isPrimitive [c] (boolean (and c (.isPrimitive c) (not= c Void/TYPE))))
  (^:static ret1 [x _] x))

(extend-host Namespace
  (^:static all [] (all-ns))
  (^:static find [sym] (find-ns sym))
  (^:static findOrCreate [sym] (create-ns sym))
  (^:static remove [sym] (remove-ns sym))
  (addAlias [this sym target] (binding [*ns* this] (alias sym (ns-name target))))
  (removeAlias [this sym] (ns-unalias this sym))
  (unmap [this sym] (ns-unmap this sym)))

(extend-host Var
  (^:static find [sym] (find-var sym))
  (fn [this] @this)
  (getTag [this] (:tag (meta this)))
  (setTag [this tag] (alter-meta! this assoc :tag tag) nil)
  (alterRoot [this f args] (apply alter-var-root this f args))
  (alter [this f args] (var-set this (apply f @this args)) this))

(def ^:private has-primitive-arity?
  (memoize (fn [c] (some #(.startsWith (.getName %) "clojure.lang.IFn$") (.getInterfaces c)))))

(extend-host IFn
  (invokePrim [this & args]
    (when-not (has-primitive-arity? (class this))
      (throw (ClassCastException. (str (class this) " has no arity that is hinted with long or double"))))
    (apply this args)))

(extend-host AFn
  (throwArity [this n] (throw (ArityException. n (.getName (class this))))))

;; Libraries that wrap a protocol function hand its cache on. Here each keeps its own.
(extend-host clojure.lang.AFunction
  (__methodImplCache [_] nil)
  (__methodImplCache= [_ cache] cache))

(extend-host Agent
  (^:static shutdown [] (shutdown-agents))
  (^:static releasePendingSends [] (release-pending-sends)))

(extend-host Delay
  (^:static force [x] (force x)))

(extend-host Ref
  (touch [this] (ensure this) nil))

(extend-host LispReader
  (^:static read
   ([reader options] (read options reader))
   ([reader eof-error? eof-value recursive? & _] (read reader eof-error? eof-value recursive?))))

(extend-host TaggedLiteral
  (^:static create [tag form] (tagged-literal tag form)))

(extend-host ReaderConditional
  (^:static create [form splicing?] (reader-conditional form splicing?)))

(defhost "clojure.lang.Box" []
  (^:static new [value] (make "clojure.lang.Box" (volatile! value)))
  (val [this] @(state this))
  (val= [this value] (vreset! (state this) value)))

(extend-host PersistentTreeMap
  (keys [this] (RT/iter (keys this)))
  (vals [this] (RT/iter (vals this)))
  (reverseIterator [this] (RT/iter (rseq this)))
  (minKey [this] (ffirst this))
  (maxKey [this] (ffirst (rseq this)))
  (^:field EMPTY (sorted-map))
  (^:static create
   ([items] (if (instance? java.util.Map items) (into (sorted-map) items) (apply sorted-map items)))
   ([order items] (apply sorted-map-by order items))))

(extend-host PersistentTreeSet
  (^:field EMPTY (sorted-set))
  (^:static create
   ([items] (apply sorted-set items))
   ([order items] (apply sorted-set-by order items))))

(extend-host Reflector
  (^:static getMethods [c parameter-count method-name static?]
   (java.util.ArrayList. (filterv #(and (= method-name (.getName %))
                                        (= parameter-count (.getParameterCount %))
                                        (= static? (java.lang.reflect.Modifier/isStatic (.getModifiers %))))
                                  (.getMethods c))))
  (^:static invokeInstanceMember [method-name target & [args]]
   (Reflector/invokeInstanceMethod target method-name (to-array args)))
  (^:static prepRet [_class x] x))
