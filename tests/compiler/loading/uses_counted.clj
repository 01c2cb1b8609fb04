(ns loading.uses-counted
  (:require [loading.counted]))

(load "part")
