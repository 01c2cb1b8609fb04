(ns ^:no-doc framelet.host.time
  "java.time: loading this defines all of its classes."
  (:require [framelet.host.time.amounts]
            [framelet.host.time.enums]
            [framelet.host.time.formatter]
            [framelet.host.time.formatter-builder]
            [framelet.host.time.month-day]
            [framelet.host.time.temporals]
            [framelet.host.time.weeks]
            [framelet.host.time.zones]))
