(ns loading.broken)

(throw (ex-info "broken on purpose" {}))
