(ns cheshire.parse
  "The setting of cheshire.core's parser.")

(def ^:dynamic *use-bigdecimals?*
  "When true, a number with a fraction or an exponent is read as a BigDecimal, not as a double."
  false)
