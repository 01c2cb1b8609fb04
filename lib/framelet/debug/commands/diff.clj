;; The command that takes what was fixed at the prompt away as a patch.

(ns framelet.debug.commands.diff
  (:require [clojure.string :as string]
            [framelet.debug.command :as command :refer [defcommand]]
            [framelet.debug.display :as display]
            [framelet.debug.session :as session]
            [framelet.base.files :as files]
            [framelet.base.values :refer [head-name]]))

(def ^:private patch-file {:name "a patch" :start #"--- .*\R\+\+\+ |diff -"})

(def ^:private typed
  "The {:ns :text} of each definition that has been evaluated at any prompt."
  (atom []))

(defn note-evaluated!
  "Keeps a request that was evaluated in ns, if it was typed and may be a definition, or a
  require that one needs."
  [ns {:keys [form spans]}]
  (when (and spans (or (session/definition? form) (#{"require" "use" "import"} (head-name form))))
    (swap! typed conj {:ns (ns-name ns) :text (framelet.rt.debug/typed-form-text spans)})))

(defn- definition-name [{:keys [ns defines]}]
  (or (:label defines)
      (str ns "/" (:name defines)
           (when (contains? defines :dispatch) (str " " (pr-str (:dispatch defines)))))))

(defcommand :diff
  {:usage "FILE"
   :doc "Writes the definitions changed at the prompt as a unified diff."
   :in command/everywhere}
  [_ {:keys [file]}]
  (let [{:keys [text folder included left-out]}
        ((requiring-resolve 'framelet.patch.edits/as-patch) @typed)]
    (cond
      (some :objection included)
      (let [refused (first (filter :objection included))]
        (command/refusal "No patch was written. " (definition-name refused) " must be changed by hand: "
                         (:objection refused) "."))

      (seq included)
      (command/writing-file (fn []
                              (files/save file patch-file text)
                              {:type :diff
                               :file file
                               :folder folder
                               :included (mapv definition-name included)
                               :left-out (mapv definition-name left-out)}))

      :else (command/refusal "No definition of a source file has been changed at the prompt."))))

(defmethod display/text :diff [{:keys [file folder included left-out]} _]
  (display/lines
   (cond-> [(str "Wrote " file ", with " (string/join ", " included) ".")]
     folder (conj (str "Its paths start from " folder "."))
     (seq left-out) (conj (str "Left out, as no source has or needs them: "
                               (string/join ", " left-out) ".")))))
