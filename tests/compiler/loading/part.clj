(in-ns 'loading.uses-counted)

(def from-part :here)
