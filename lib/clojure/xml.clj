(ns clojure.xml
  "Reads and prints XML as maps of :tag, :attrs and :content. Reading needs a JDK."
  (:require [clojure.string :as str]))

(def ^:dynamic *stack* "Unused: parse keeps its state to itself.")
(def ^:dynamic *current* "Unused: parse keeps its state to itself.")
(def ^:dynamic *state* "Unused: parse keeps its state to itself.")
(def ^:dynamic *sb* "Unused: parse keeps its state to itself.")

(def element "The struct of an element." (create-struct :tag :attrs :content))
(def tag "Gives the tag of an element." (accessor element :tag))
(def attrs "Gives the attributes of an element." (accessor element :attrs))
(def content "Gives the content of an element." (accessor element :content))

(defn- java-class [class-name]
  (when-not (framelet.rt/jdk?)
    (throw (UnsupportedOperationException. "Reading XML needs a JDK (17 or later)")))
  (Class/forName class-name))

(defn- attribute-map [attributes]
  (when (pos? (.getLength attributes))
    (into {} (for [index (reverse (range (.getLength attributes)))]
               [(keyword (.getQName attributes (int index))) (.getValue attributes (int index))]))))

(defn- add-to-innermost [open child]
  (conj (pop open) (update (peek open) :content (fnil conj []) child)))

(defn- tree-builder
  "A SAX handler. `open` is a volatile of the elements that have begun and not ended."
  [open]
  (let [text (StringBuilder.)
        end-text! (fn []
                    (when-not (str/blank? text)
                      (vswap! open add-to-innermost (str text)))
                    (.setLength text 0))]
    (init-proxy (construct-proxy (get-proxy-class (java-class "org.xml.sax.helpers.DefaultHandler")))
                {"startElement" (fn [_ _uri _local-name qualified-name attributes]
                                  (end-text!)
                                  (vswap! open conj (struct element (keyword qualified-name)
                                                            (attribute-map attributes))))
                 "endElement" (fn [_ _uri _local-name _qualified-name]
                                (end-text!)
                                (vswap! open #(add-to-innermost (pop %) (peek %))))
                 "characters" (fn [_ characters start length]
                                (.append text (String. characters (int start) (int length))))})))

(defn sax-parser
  "Gives a new SAXParser."
  []
  (.newSAXParser (clojure.lang.Reflector/invokeStaticMethod
                  (java-class "javax.xml.parsers.SAXParserFactory") "newInstance" nil)))

(defn disable-external-entities
  "Keeps a SAXParser from reading the files and URLs that a document names, and gives it back."
  [parser]
  (doseq [feature ["http://apache.org/xml/features/nonvalidating/load-external-dtd"
                   "http://xml.org/sax/features/external-general-entities"
                   "http://xml.org/sax/features/external-parameter-entities"]]
    (.setFeature (.getXMLReader parser) feature false))
  parser)

(defn startparse-sax
  "Parses s into the handler ch. It reads external entities, so s must be trusted."
  [s ch]
  (.parse (sax-parser) s ch))

(defn startparse-sax-safe
  "Parses s into the handler ch, and reads no external entity."
  [s ch]
  (.parse (disable-external-entities (sax-parser)) s ch))

(defn parse
  "Gives the root element of the XML in s: a File, an InputStream, or a string that is a URI.
  startparse is a function of s and a SAX handler, by default startparse-sax-safe."
  ([s] (parse s startparse-sax-safe))
  ([s startparse]
   (let [open (volatile! [(struct element)])]
     (startparse s (tree-builder open))
     (first (:content (peek @open))))))

(defn emit-element
  "Prints an element or a string as XML, with each tag and text on a line of its own. It escapes
  nothing."
  [e]
  (if (string? e)
    (println e)
    (let [start (apply str "<" (name (:tag e))
                       (for [[attribute value] (:attrs e)] (str " " (name attribute) "='" value "'")))]
      (println (str start (if (:content e) ">" "/>")))
      (when (:content e)
        (run! emit-element (:content e))
        (println (str "</" (name (:tag e)) ">"))))))

(defn emit
  "Prints an XML declaration, and then the element x as emit-element does."
  [x]
  (println "<?xml version='1.0' encoding='UTF-8'?>")
  (emit-element x))
