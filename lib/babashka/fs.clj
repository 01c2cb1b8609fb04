;; The parts in the folder fs/ build on each other, in the order in which they are loaded.
(ns babashka.fs
  "Files and folders, with the interface of the babashka.fs library.

  Wherever a function takes a file, that may be a string, a java.io.File or a java.nio.file.Path.
  Files that it gives are Paths: use str or `file` to pass them to slurp and spit."
  (:require [clojure.java.io :as io]
            [clojure.string :as str]
            [framelet.host.nio.glob :as glob]
            [framelet.host.nio.walk :as walk])
  (:import [java.io InputStream IOException]
           [java.nio.file FileAlreadyExistsException Files LinkOption Path
            StandardCopyOption StandardOpenOption]
           [java.nio.file.attribute FileTime PosixFilePermissions]))

(load "fs/paths")
(load "fs/files")
(load "fs/trees")
(load "fs/archives")
