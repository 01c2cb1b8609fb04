(ns loading.cycle-b
  (:require [loading.cycle-a]))
