(ns loading.cycle-a
  (:require [loading.cycle-b]))
