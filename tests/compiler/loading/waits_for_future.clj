(ns loading.waits-for-future)

(def own 1)
(def from-future
  @(future [@(requiring-resolve 'loading.waits-for-future/own)
            @(requiring-resolve 'loading.uses-counted/from-part)]))
