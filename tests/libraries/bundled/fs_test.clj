(ns fs-test
  (:require [babashka.fs :as fs]
            [clojure.java.io :as io]
            [clojure.test :refer [are deftest is testing]])
  (:import [java.io IOException]
           [java.nio.file DirectoryNotEmptyException FileAlreadyExistsException NoSuchFileException]))

(defn fill
  "Makes files in the folder, each with its own name for its text."
  [folder & names]
  (doseq [file-name names]
    (fs/create-dirs (fs/parent (fs/path folder file-name)))
    (spit (fs/file folder file-name) file-name)))

(defn below [folder paths]
  (mapv #(str (fs/relativize folder %)) paths))

(defn contents [folder]
  (below folder (fs/glob folder "**" {:hidden true})))

(defn mode [f]
  (fs/posix->str (fs/posix-file-permissions f)))

(deftest names
  (are [expected actual] (= expected (str actual))
    "a/b/c" (fs/path "a" (io/file "b") (fs/path "c"))
    "b" (fs/path nil "b")
    "a/c" (fs/normalize "a/./b/../c")
    "../c" (fs/relativize "a/b" "a/c")
    "a" (fs/parent "a/b")
    "b.txt" (fs/file-name "a/b.txt")
    (str (fs/home) "/x") (fs/expand-home "~/x")
    (str (fs/home)) (fs/expand-home "~")
    "a/~" (fs/expand-home "a/~"))
  (are [expected f] (= expected (fs/split-ext f))
    ["a/b.tar" "gz"] "a/b.tar.gz"
    ["a.d/b" nil] "a.d/b"
    ["a/.profile" nil] "a/.profile"
    [".profile" nil] ".profile")
  (is (= "b" (fs/strip-ext "b.tar.gz" {:ext "tar.gz"})))
  (is (= ["a" "b"] (map str (fs/components "/a/b"))))
  (is (false? (fs/exists? nil)))
  (is (false? (fs/exists? "a\u0000b"))))

(deftest searching
  (fs/with-temp-dir [temporary]
    (let [root (fs/path temporary "odd [name]*")]
      (fill root "a.clj" "b.txt" ".c.clj" "d/e.clj" "d/f/g.cljc" ".h/i.clj")
      (fs/create-sym-link (fs/path root "link") "d")
      (are [expected pattern opts] (= expected (below root (fs/glob root pattern opts)))
        ["a.clj"] "*.clj" nil
        ["a.clj" "d/e.clj"] "**.clj" nil
        ["d/e.clj" "d/f/g.cljc"] "**/*.{clj,cljc}" nil
        ["a.clj" "d/e.clj" "link/e.clj"] "**.clj" {:follow-links true}
        [".c.clj" ".h/i.clj" "a.clj" "d/e.clj"] "**.clj" {:hidden true}
        [".c.clj"] ".*" nil
        ["b.txt"] "[!a].???" nil
        ["d" "d/e.clj" "d/f"] "d**" {:max-depth 2})
      (is (= ["d/f/g.cljc"] (below root (fs/match root "regex:.*cljc" {:recursive true}))))
      (is (= [".c.clj" "a.clj"] (below root (fs/list-dir root "*.clj"))))
      (is (= [".h" "d" "link"] (below root (fs/list-dir root fs/directory?))))
      (is (thrown? NoSuchFileException (fs/list-dir (fs/path root "none"))))
      (is (thrown-with-msg? IllegalArgumentException #"Unfinished \{" (fs/glob root "{a")))
      (testing "a loop of links ends"
        (fs/create-sym-link (fs/path root "d/f/up") "..")
        (is (= ["d/e.clj"] (below root (fs/glob (fs/path root "d") "**.clj" {:follow-links true}))))))))

(deftest walking
  (fs/with-temp-dir [root]
    (fill root "a/1" "b/2" "c/3" "c/4" "d/5")
    (let [seen (atom [])
          answer (fn [answers]
                   (fn [p _]
                     (swap! seen conj p)
                     (answers (fs/file-name p) :continue)))]
      (fs/walk-file-tree root {:pre-visit-dir (answer {"b" :skip-subtree "d" :terminate})
                               :visit-file (answer {"3" :skip-siblings})})
      (is (= ["" "a" "a/1" "b" "c" "c/3" "d"] (below root @seen))))
    (is (thrown-with-msg? IllegalArgumentException #":visit-file must give"
                          (fs/walk-file-tree root {:visit-file (constantly nil)})))))

(deftest deleting-never-follows-links
  (fs/with-temp-dir [root]
    (fill root "kept/precious" "doomed/inner/x")
    (fs/create-sym-link (fs/path root "doomed/link") (fs/path root "kept"))
    (fs/create-sym-link (fs/path root "doomed/dangling") "nowhere")
    (fs/create-sym-link (fs/path root "alias") "kept")
    (fs/set-posix-file-permissions (fs/path root "doomed/inner") "---------")
    (is (thrown? DirectoryNotEmptyException (fs/delete (fs/path root "doomed"))))
    (fs/delete-tree (fs/path root "doomed") {:force true})
    (fs/delete-tree (str root "/alias/"))
    (is (nil? (fs/delete-tree (fs/path root "none"))))
    (is (= ["kept" "kept/precious"] (contents root)))))

(deftest copying-and-moving
  (fs/with-temp-dir [root]
    (let [at (partial fs/path root)]
      (fill root "src/a" "src/d/b" "other")
      (fs/create-sym-link (at "src/link") "a")
      (fs/set-posix-file-permissions (at "src/d") "r-x------")
      (fs/copy-tree (at "src") (at "x/deep"))
      (is (= ["a" "d" "d/b" "link"] (contents (at "x/deep"))))
      (is (= "r-x------" (mode (at "x/deep/d"))))
      (is (not (fs/sym-link? (at "x/deep/link"))))
      (fs/copy-tree (at "src") (at "y") {:nofollow-links true})
      (is (= "a" (str (fs/read-link (at "y/link")))))
      (is (thrown-with-msg? IllegalArgumentException #"under itself" (fs/copy-tree (at "src") (at "src/z"))))
      (is (thrown? FileAlreadyExistsException (fs/copy (at "other") (at "src/a"))))
      (is (thrown? FileAlreadyExistsException (fs/move (at "other") (at "src/a"))))
      (fs/copy (at "src/a") (at "src") {:replace-existing true})
      (is (= ["src/a"] (fs/read-all-lines (at "src/a"))))
      (is (= (at "x/other") (fs/move (at "other") (at "x"))))
      (is (not (fs/exists? (at "other")))))))

(deftest contents-and-attributes
  (fs/with-temp-dir [root]
    (let [f (fs/create-file (fs/path root "f") {:posix-file-permissions "rwx------"})]
      (is (= "rwx------" (mode f) (mode root)))
      (is (= f (fs/which "f" {:paths [(fs/path root "none") root]})))
      (fs/write-lines f ["é" "b"] {:charset "ISO-8859-1"})
      (fs/write-bytes f (byte-array [99]) {:append true})
      (is (= 5 (fs/size f)))
      (is (= "é\nb\nc!" (fs/update-file f {:charset "ISO-8859-1"} str "!")))
      (fs/set-last-modified-time f (java.time.Instant/ofEpochSecond 5 120))
      (is (= "1970-01-01T00:00:05.00000012Z" (str (fs/last-modified-time f))))
      (fs/touch (fs/path root "g") {:time 5001})
      (is (= ["g"] (below root (fs/modified-since f root))))
      (is (= ["f" "g"] (below root (fs/modified-since (fs/path root "none") root))))
      (is (fs/same-file? f (fs/create-link (fs/path root "hard") f))))))

(deftest archives
  (fs/with-temp-dir [root]
    (let [at (partial fs/path root)]
      (fill root "src/é.txt" "src/d/b")
      (fs/zip (at "src/all.zip") (at "src") {:root root})
      (fs/unzip (at "src/all.zip") (at "out"))
      (is (= ["src" "src/d" "src/d/b" "src/é.txt"] (contents (at "out"))))
      (is (= "src/é.txt" (slurp (fs/file root "out/src/é.txt"))))
      (is (thrown? FileAlreadyExistsException (fs/unzip (at "src/all.zip") (at "out"))))
      (fs/zip (at "up.zip") (at "src/d/b") {:path-fn (constantly "../escaped")})
      (is (thrown-with-msg? IOException #"outside" (fs/unzip (at "up.zip") (at "out"))))
      (is (not (fs/exists? (at "escaped"))))
      (is (= ["src/d/b"] (fs/read-all-lines (fs/gunzip (fs/gzip (at "src/d/b")) (at "plain"))))))))
