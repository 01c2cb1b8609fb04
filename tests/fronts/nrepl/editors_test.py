"""Drives the nREPL server, the socket REPL and `framelet attach` as their clients do. tests/run runs this."""

import contextlib
import itertools
import os
import re
import signal
import socket
import stat
import subprocess
from pathlib import Path

from harness.support import SECONDS_FOR_REPLY, await_condition


def encode(value):
    if isinstance(value, int):
        return b"i%de" % value
    if isinstance(value, str):
        return b"%d:%s" % (len(value.encode()), value.encode())
    if isinstance(value, list):
        return b"l" + b"".join(map(encode, value)) + b"e"
    return b"d" + b"".join(encode(key) + encode(item) for key, item in sorted(value.items())) + b"e"


def read_until(stream, ending):
    data = b""
    while not data.endswith(ending):
        byte = stream.read(1)
        assert byte, f"the stream ended after {data!r}"
        data += byte
    return data


def decode(stream):
    start = stream.read(1)
    assert start, "the server hung up"
    if start == b"e":
        return None
    if start == b"i":
        return int(read_until(stream, b"e")[:-1])
    if start in b"ld":
        items = list(iter(lambda: decode(stream), None))
        return items if start == b"l" else dict(zip(items[::2], items[1::2]))
    return stream.read(int(start + read_until(stream, b":")[:-1])).decode()


def joined(replies, key):
    return "".join(reply.get(key, "") for reply in replies)


def statuses(replies):
    return {status for reply in replies for status in reply.get("status", [])}


def connect(port):
    return socket.create_connection(("127.0.0.1", port), timeout=SECONDS_FOR_REPLY)


class Editor:
    def __init__(self, port):
        self.socket = connect(port)
        self.stream = self.socket.makefile("rb")
        self.ids = map(str, itertools.count())
        self.unread = []
        self.session = None
        self.session = self.ask("clone")[0]["new-session"]

    def send(self, op, **fields):
        message = {"op": op, "id": next(self.ids), "session": self.session, **fields}
        self.socket.sendall(encode({key: value for key, value in message.items() if value is not None}))
        return message["id"]

    def next_reply(self, id):
        while not (found := [reply for reply in self.unread if reply.get("id") == id]):
            self.unread.append(decode(self.stream))
        self.unread.remove(found[0])
        return found[0]

    def replies(self, id, until="done"):
        replies = []
        while until not in statuses(replies[-1:]):
            replies.append(self.next_reply(id))
        return replies

    def ask(self, op, **fields):
        return self.replies(self.send(op, **fields))

    def value(self, code, **fields):
        replies = self.ask("eval", code=code, **fields)
        assert "eval-error" not in statuses(replies), joined(replies, "err")
        return [reply["value"] for reply in replies if "value" in reply][-1]

    def vanish(self):
        self.stream.close()
        self.socket.close()


class Debugger(Editor):
    def __init__(self, port):
        super().__init__(port)
        self.channel = self.send("init-debugger")
        self.stop = None

    def next_stop(self):
        self.stop = self.replies(self.channel, until="need-debug-input")[-1]
        return self.stop["coor"], self.stop["debug-value"]

    def answer(self, text):
        self.send("debug-input", key=self.stop["key"], input=text)

    def step(self, text=":next"):
        self.answer(text)
        return self.next_stop()


@contextlib.contextmanager
def running(command, folder, **options):
    options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, **options}
    with subprocess.Popen(command, cwd=folder, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


@contextlib.contextmanager
def server(binary, folder, option="--nrepl", **options):
    with running([binary, option, "0"], folder, **options) as process:
        yield int(re.search(rb"started on port (\d+) on host 127.0.0.1", process.stdout.readline())[1])


def expect_hang_up(port, data):
    """Fails by timing out if the server keeps the connection."""
    with connect(port) as client, contextlib.suppress(ConnectionError):
        client.sendall(data)
        while client.recv(4096):
            pass


def test_the_port_file_lasts_as_long_as_the_server(binary, folder):
    with running([binary, "--nrepl", "0"], folder) as process:
        banner = process.stdout.readline().decode()
        port = (folder / ".nrepl-port").read_text()
        assert banner == f"nREPL server started on port {port} on host 127.0.0.1 - nrepl://127.0.0.1:{port}\n"
        assert f"0100007F:{int(port):04X} 00000000:0000 0A" in Path("/proc/net/tcp").read_text()
        second = subprocess.run([binary, "--socket-repl", port], capture_output=True, timeout=SECONDS_FOR_REPLY,
                                check=False)
        assert second.returncode == 1 and b"Address already in use" in second.stderr
        process.terminate()
        assert process.wait(SECONDS_FOR_REPLY) == 128 + signal.SIGTERM
        assert not (folder / ".nrepl-port").exists()


def test_connect_sequences(binary, folder):
    with server(binary, folder) as port:
        editor = Editor(port)
        assert '"user"' in editor.value("*ns*", session=None)
        [described] = editor.ask("describe")
        assert {"eval", "stdin", "info", "complete", "init-debugger"} <= described["ops"].keys()
        assert described["versions"]["clojure"]["version-string"].startswith("1.12")
        editor.value("(when-let [v (resolve 'clojure.main/repl-requires)] (apply require @v))")
        assert editor.ask("ls-sessions")[0]["sessions"] == [editor.session]
        assert editor.value("#?(:clj 'clj :cljs 'cljs :default 'unknown)") == "clj"
        assert editor.value("(ns app (:require [clojure.string :as s])) (ns app) (s/trim \" a\")") == '"a"'
        assert str(folder.resolve()) in editor.ask("classpath")[0]["classpath"]
        assert statuses(editor.ask("what")) == {"error", "unknown-op", "done"}
        assert "no-code" in statuses(editor.ask("eval"))
        assert "error" in statuses(editor.ask("eval", code="1", ns=7))
        assert "namespace-not-found" in statuses(editor.ask("eval", code="1", ns="absent"))
        assert "session-closed" in statuses(editor.ask("close"))
        assert "unknown-session" in statuses(editor.ask("eval", code="1"))


def test_evaluation_and_errors(binary, folder):
    with server(binary, folder) as port:
        editor = Editor(port)
        replies = editor.ask("eval", code='(print "hé") (/ 1 0) (ex-message *e)', file="a.clj", line=7, column=3)
        assert joined(replies, "out") == "hé" and joined(replies, "value") == 'nil"Divide by zero"'
        assert "a.clj:7:16" in joined(replies, "err")
        assert joined(replies, "ex") == "class java.lang.ArithmeticException"
        assert editor.ask("analyze-last-stacktrace")[0]["message"] == "Divide by zero"
        unresolved = editor.ask("eval", code="(nope)", file="b.clj")
        assert "Syntax error compiling at (b.clj:1:2)." in joined(unresolved, "err")
        (folder / "lib.clj").touch()
        source = '(ns lib)\n(range)\n(defn twice "Doubles." [x] (* 2 x))'
        assert joined(editor.ask("load-file", file=source, **{"file-path": "lib.clj"}), "value") == "#'lib/twice"
        assert editor.value("(twice 2)", ns="lib") == "4" and editor.value("(str *ns*)") == '"user"'
        [info] = editor.ask("info", ns="lib", symbol="twice")
        assert (info["doc"], info["line"], info["arglists-str"]) == ("Doubles.", 3, "[x]")
        assert info["file"] == f"file:{folder.resolve()}/lib.clj"
        assert editor.ask("lookup", sym="if")[0]["info"]["name"] == "if"
        assert editor.ask("eldoc", sym="lib/twice")[0]["eldoc"] == [["x"]]
        assert "no-info" in statuses(editor.ask("info", sym="a.b/c"))
        assert editor.ask("complete", symbol="twi", ns="lib")[0]["completions"] == [
            {"candidate": "twice", "ns": "lib", "type": "function"}]


def test_print_options(binary, folder):
    def printed(code, **options):
        return editor.ask("eval", code=code, **{f"nrepl.middleware.print/{key}": v for key, v in options.items()})

    with server(binary, folder) as port:
        editor = Editor(port)
        endless = printed("(range)", quota=9)
        assert joined(endless, "value") == "(0 1 2 3 " and "nrepl.middleware.print/truncated" in statuses(endless)
        narrow = {"right-margin": 8, "length": 2}
        pretty = printed("[:aaa :bbb :ccc]", print="cider.nrepl.pprint/pprint", options=narrow)
        assert joined(pretty, "value") == "[:aaa\n :bbb\n ...]"
        assert joined(printed("[1]", print="no.such/printer"), "value") == "[1]"
        pieces = [reply["value"] for reply in printed('"😀😀"', **{"stream?": "1", "buffer-size": 2}) if "value" in reply]
        assert pieces == ['"', "😀", "😀", '"']


def test_sessions_run_side_by_side_and_can_be_interrupted(binary, folder):
    with server(binary, folder) as port:
        editor, other = Editor(port), Editor(port)
        for blocked in ["(loop [] (recur))", "@(promise)", "(read-line)", "(count (range))",
                        "(.take (java.util.concurrent.LinkedTransferQueue.))"]:
            code = f"(try (println) {blocked} (catch Throwable _) (finally (def n 1))) (def n 2)"
            id = editor.send("eval", code=code)
            editor.next_reply(id)
            assert other.value("(inc 1)") == "2"
            assert "interrupt-id-mismatch" in statuses(editor.ask("interrupt", **{"interrupt-id": "other"}))
            assert statuses(editor.ask("interrupt", **{"interrupt-id": id})) == {"done"}
            assert "interrupted" in statuses(editor.replies(id))
            assert editor.value("n") == "1"
        assert "session-idle" in statuses(editor.ask("interrupt"))
        for code, typed, value in [("(read)", "a\n", "a"), ("(read-line)", "b\n", '"b"'), ("(read-line)", "", "nil")]:
            id = editor.send("eval", code=code)
            assert editor.next_reply(id)["status"] == ["need-input"]
            editor.send("stdin", stdin=typed)
            assert [reply.get("value") for reply in editor.replies(id)] == [value, None]


def test_a_breakpoint_takes_over_its_session(binary, folder):
    with server(binary, folder) as port:
        editor, other = Editor(port), Editor(port)
        editor.value("(defn f [number] (clojure.debug/debug-repl) (* 2 (inc number)))")
        assert "Stopped in user/f" in joined(editor.ask("eval", code="(f 1) (def later 1)"), "out")
        assert other.value("(resolve 'later)") == "nil"
        assert {"candidate": "number", "type": "local"} in editor.ask("completions", prefix="numb")[0]["completions"]
        editor.ask("eval", code="(f 10)")
        assert joined(editor.ask("eval", code=":locals"), "out") == "number = 10\n"
        assert joined(editor.ask("eval", code=":continue number"), "value") == "221"
        assert "=> nil" in joined(editor.ask("eval", code=":next :step"), "out")
        assert joined(editor.ask("eval", code=":continue"), "value") == "4#'user/later"
        editor.ask("eval", code="@(future (f 20))")
        assert editor.value("number") == "20" and editor.value(":continue") == "42"
        editor.ask("eval", code="(f 1)")
        assert joined(editor.ask("eval", code=":quit"), "out") == "Abandoned.\n"
        assert editor.value("(f 2)", session=None) == "6"


def test_a_client_that_vanishes_leaves_no_thread_stuck(binary, folder):
    with server(binary, folder) as port:
        watcher, editor, debugger = Editor(port), Editor(port), Debugger(port)
        watcher.value("(def ended (atom 0))")
        editor.ask("eval", code="(do (dotimes [_ 3] (clojure.debug/debug-repl)) (read-line) (swap! ended inc))")
        debugger.send("eval", code="#dbg (do (inc 1) (swap! ended inc))")
        debugger.next_stop()
        editor.vanish()
        debugger.vanish()
        await_condition(lambda: watcher.value("@ended") == "2")
        await_condition(lambda: joined(watcher.ask("eval", code=":threads"), "out").count("nREPL session") == 1)


def test_ciders_debugger(binary, folder):
    with server(binary, folder) as port:
        cider = Debugger(port)
        code = "#dbg\n(defn f [x] (+ 1 (* x 2)))"
        cider.value(code, file="f.clj", line=4, column=1)
        id = cider.send("eval", code="(f 5)")
        assert cider.next_stop() == ([3, 2, 1], "5")
        assert [cider.stop[key] for key in ("code", "file", "line", "locals")] == [code, "f.clj", 4, [["x", "5"]]]
        assert cider.step("{:response :eval, :code (inc x)}") == ([3, 2, 1], "6")
        assert cider.step("{:response :eval, :code (clojure.debug/debug-repl)}") == ([3, 2, 1], "nil")
        assert cider.step() == ([3, 2], "10")
        cider.step(":inject")
        assert cider.stop["input-type"] == "expression"
        assert cider.step("100") == ([3], "101")
        cider.step(":locals")
        assert '(:value "x" 1) " = "' in cider.stop["inspect"]
        cider.answer("{:response :eval, :code (/ x 0)}")
        assert cider.next_reply(cider.channel)["causes"][0]["message"] == "Divide by zero"
        cider.next_stop()
        cider.answer(":next")
        assert joined(cider.replies(id), "value") == "101"

        id = cider.send("eval", code="(mapv f [1 2 3 4])")
        cider.next_stop()
        assert cider.step(":continue") == ([3, 2, 1], "2")
        assert cider.step(":out") == ([3, 2], "4")
        assert cider.step(":continue") == ([3, 2, 1], "3")
        assert cider.step("{:response :here, :coord (3) :force? false}") == ([3], "7")
        cider.answer(":continue-all")
        assert joined(cider.replies(id), "value") == "[3 5 7 9]"

        id = cider.send("eval", code="(mapv f [1 2])")
        cider.next_stop()
        cider.answer(":trace")
        assert "(* x 2) => 4\n" in joined(cider.replies(id), "out")

        id = cider.send("eval", code="(dotimes [i 9] (-> i #break ^{:break/when (> i 6)} (* 10) println))")
        assert cider.next_stop() == ([2, 2], "70")
        assert cider.step(":continue") == ([2, 2], "80")
        cider.answer(":quit")
        assert joined(cider.replies(id), "value") == "QUIT"

        cider.value("(defn g [y] (dec y))")
        id = cider.send("eval", code="#dbg (g (inc 1))")
        assert cider.next_stop() == ([1], "2")
        assert cider.step(":in") == ([3, 1], "2") and cider.stop["code"] == "(defn g [y] (dec y))"
        cider.answer(":continue-all")
        assert joined(cider.replies(id), "value") == "1" and cider.value("(g 3)") == "2"


def test_cider_steps_into_a_function_without_redefining_it(binary, folder):
    with server(binary, folder) as port:
        cider = Debugger(port)
        cider.value("(defn half [n] (quot n 2))")
        cider.value("(let [step 1] (defn g [y] (if (pos? y) (+ step (half y)) 0)))")
        cider.value("(def before g)")
        id = cider.send("eval", code="#dbg (inc (g (inc 7)))")
        assert cider.next_stop() == ([1, 1], "8")
        assert cider.step(":in") == ([3, 1, 1], "8")
        assert cider.step("{:response :eval, :code (identical? g before)}") == ([3, 1, 1], "true")
        assert cider.step() == ([3, 1], "true")
        cider.answer("{:response :inject :code false}")
        assert "chosen its branch" in cider.next_reply(cider.channel)["caught-msg"]
        cider.next_stop()
        assert [cider.step(), cider.step()] == [([3, 2, 1], "1"), ([3, 2, 2, 1], "8")]
        assert cider.step(":in") == ([3, 1], "8") and cider.stop["code"].startswith("(defn half")
        assert cider.step() == ([3], "4")
        assert cider.step("{:response :inject :code 40}") == ([3, 2, 2], "40")
        assert [cider.step(), cider.step(), cider.step()] == [([3, 2], "41"), ([3], "41"), ([1], "41")]
        cider.answer(":continue")
        assert joined(cider.replies(id), "value") == "42" and cider.value("(g 2)") == "2"


def test_ciders_tags_that_stop_at_errors(binary, folder):
    with server(binary, folder) as port:
        cider = Debugger(port)
        cider.value("#dbg! (defn f [n] (loop [i n] (if (pos? i) (recur (dec i)) (+ 1 (quot 6 (- n 3))))))")
        assert cider.value("(f 6)") == "3"
        id = cider.send("eval", code="(f 3)")
        assert cider.next_stop()[0] == [3, 2, 3, 2]
        assert "Divide by zero" in cider.stop["caught-msg"] and cider.stop["locals"] == [["n", "3"], ["i", "0"]]
        cider.answer("{:response :inject :code 41}")
        assert joined(cider.replies(id), "value") == "42"

        id = cider.send("eval", code="(try (f 3) (catch ArithmeticException _ :caught))")
        cider.next_stop()
        cider.answer(":next")
        assert joined(cider.replies(id), "value") == ":caught"

        id = cider.send("eval", code="(inc #break! (inc (inc nil)))")
        assert cider.next_stop()[0] == [1]
        cider.answer(":next")
        assert "eval-error" in statuses(cider.replies(id))


def test_a_compile_error_has_the_place_that_cider_shows(binary, folder):
    with server(binary, folder) as port:
        editor = Editor(port)
        editor.ask("eval", code="(inc nope)", file="f.clj", line=4, column=3)
        cause = editor.ask("analyze-last-stacktrace")[0]
        assert [cause[key] for key in ("file", "path", "line", "column")] == ["f.clj", "f.clj", 4, 8]


CART_TEST = """(ns cart-test (:require [clojure.test :refer :all]))
(def ready? (atom false))
(use-fixtures :once (fn [run] (reset! ready? true) (run)))
(deftest passes (is @ready?))
(deftest ^:slow fails
  (testing "a sum" (is (= 3 (+ 1 1)) "oops")))
(deftest throws (is true) (is (/ 1 0)))
"""


def test_running_tests(binary, folder):
    Path(folder, "cart_test.clj").write_text(CART_TEST)
    with server(binary, folder) as port:
        editor = Editor(port)

        def ran(op, **fields):
            return list(editor.ask(op, **fields)[-1]["results"].get("cart-test", []))

        assert ran("test-all") == []
        [reply] = editor.ask("test-all", **{"load?": "true"})
        assert reply["summary"] == {"ns": 1, "var": 3, "test": 4, "pass": 2, "fail": 1, "error": 1}
        assert reply["results"]["cart-test"]["fails"] == [
            {"type": "fail", "ns": "cart-test", "var": "fails", "index": 0, "context": "a sum", "file": "cart_test.clj",
             "message": "oops\ndiff:\n  expected 3, got 2\ncalls:\n  (+ 1 1) => 2", "line": 6,
             "expected": "(= 3 (+ 1 1))\n", "actual": "(not (= 3 2))\n"}]
        assert editor.ask("test-stacktrace", ns="cart-test", var="throws", index=1)[0]["message"] == "Divide by zero"
        assert ran("retest") == ["fails", "throws"]
        assert ran("test", ns="cart-test", tests=["passes"]) == ["passes"]
        assert ran("test", ns="cart-test", exclude=["slow"]) == ["passes", "throws"]
        assert ran("test", ns="cart-test", **{"fail-fast": "true"}) == ["fails", "passes"]
        query = {"ns-query": {"exactly": ["cart-test"]}, "search": "thr"}
        assert ran("test-var-query", **{"var-query": query}) == ["throws"]
        assert "Could not locate" in joined(editor.ask("test", ns="no.such"), "err")

        report = joined(editor.ask("eval", code="(clojure.test/run-tests 'cart-test)"), "out")
        assert "Ran 3 tests" in report and "cart_test$throws" in report and "framelet." not in report


def test_the_inspector_walks_pages_and_defines(binary, folder):
    with server(binary, folder) as port:
        cider = Editor(port)

        def page(op, **fields):
            return joined(cider.ask(op, **fields), "value")

        def number_of(text, shown):
            return int(re.search(rf'\(:value "{re.escape(text)}" (\d+)\)', shown)[1])

        shown = page("eval", code='{:odd (iterate #(+ 2 %) 1) :text "a\\"b"}', inspect="true", **{"page-size": 3})
        assert '"Count: 2"' in shown and r'(:value "\"a\\\"b\""' in shown
        shown = page("inspect-push", idx=number_of(":odd", shown) + 1)
        assert '"2" ". " (:value "5"' in shown and '"7"' not in shown
        shown = page("inspect-next-page")
        assert "Page 2" in shown
        assert "Value: 9" in page("inspect-push", idx=number_of("9", shown))
        assert "Value: 11" in page("inspect-next-sibling")
        page("inspect-def-current-value", ns="user", **{"var-name": "kept"})
        assert page("inspect-print-current-value") == "11"
        assert "Page 2" in page("inspect-pop")
        assert "Count: 2" in page("inspect-pop") and "Count: 2" in page("inspect-pop")
        assert cider.value("[kept (keys *1)]") == "[11 (:odd :text)]"
        cider.ask("eval", code='(throw (ex-info "outer" {} (ex-info "inner" {:n 4})))')
        assert '(:value ":n" 1)' in page("inspect-last-exception", index=1, **{"ex-data": "true"})


def test_macroexpand_apropos_and_undef(binary, folder):
    with server(binary, folder) as port:
        cider = Editor(port)
        cider.value("""(ns shop (:require [clojure.string :as text]))
                       (defmacro shout "Makes a noise. Loudly." [x] `(when ~x (text/upper-case (str ~x))))""")

        def expansion(expander, code="(shout y)", names="tidy"):
            options = {"expander": expander, "display-namespaces": names}
            return cider.ask("macroexpand", ns="shop", code=code, **options)[-1]

        assert expansion("macroexpand-1")["expansion"] == "(when y (text/upper-case (str y)))"
        assert expansion("macroexpand-all", names="none")["expansion"] == "(if y (do (upper-case (str y))))"
        assert "clojure.core/when" in expansion("macroexpand-step", "[(shout y)]", "qualified")["expansion"]
        assert "macroexpand-error" in expansion("macroexpand-1", "(shout)")["status"]

        def matches(**fields):
            return cider.ask("apropos", ns="shop", **fields)[-1]["apropos-matches"]

        assert matches(query="SHOUT") == [{"name": "shop/shout", "type": "macro", "doc": "Makes a noise."}]
        assert [match["name"] for match in matches(query="loudly", **{"docs?": "t"})] == ["shop/shout"]
        assert "apropos-regexp-error" in statuses(cider.ask("apropos", query="("))
        for name in ["shout", "text"]:
            cider.ask("undef", ns="shop", sym=name)
        assert cider.value("[(ns-interns 'shop) (ns-aliases 'shop)]") == "[{} {}]"


def test_refresh_reloads_what_changed_and_what_requires_it(binary, folder):
    (folder / "src").mkdir()
    (folder / "deps.edn").write_text("{}")

    def write(name, text):
        (folder / "src" / f"{name}.clj").write_text(text)

    write("tax", "(ns tax) (def rate 1) (def old 0)")
    write("cart", "(ns cart (:require [tax :as t])) (def total (* 10 t/rate))")
    write("other", '(ns other) (defn start [] (println "started"))')
    with server(binary, folder) as port:
        cider = Editor(port)

        def refresh(op="refresh", **fields):
            replies = cider.ask(op, **fields)
            return replies[0]["reloading"], replies

        assert refresh()[0] == ["tax", "cart", "other"]
        cider.value("(require '[cart :as c :refer [total]]) :last")
        assert refresh()[0] == []
        write("tax", "(ns tax)\n(def rate (two))")
        names, replies = refresh(after="other/start")
        assert names == ["tax", "cart"] and joined(replies, "error-ns") == "tax" and not joined(replies, "out")
        write("tax", "(ns tax) (def rate 2)")
        names, replies = refresh(after="other/start")
        assert names == ["tax", "cart"] and "ok" in statuses(replies) and joined(replies, "out") == "started\n"
        assert cider.value("[*1 c/total total (resolve 'tax/old)]") == "[:last 20 20 nil]"
        (folder / "src" / "other.clj").unlink()
        assert refresh("refresh-all")[0] == ["tax", "cart"]
        assert cider.value("(find-ns 'other)") == "nil"
        assert cider.ask("ns-path", ns="cart")[-1]["path"] == f"file:{folder.resolve()}/src/cart.clj"


def test_built_in_functions_can_be_jumped_to(binary, folder):
    with server(binary, folder) as port:
        editor = Editor(port)
        editor.value("(require 'clojure.set)")
        starts = {"when": "(defmacro when", "clojure.set/join": "(defn join", "first": "(declare first)"}
        for name, start in starts.items():
            info = editor.ask("info", ns="user", sym=name)[-1]
            lines = Path(info["file"].removeprefix("file:")).read_text().splitlines()
            assert lines[info["line"] - 1].startswith(start)
        path = editor.ask("ns-path", ns="clojure.set")[-1]["path"]
        assert "(defn union" in Path(path.removeprefix("file:")).read_text()


def test_the_output_of_threads_and_children_reaches_a_subscriber(binary, folder):
    with server(binary, folder, stderr=subprocess.DEVNULL) as port:
        editor = Editor(port)
        subscription = editor.send("out-subscribe")
        editor.replies(subscription)
        editor.value("""(doto (Thread. #(println "thread é")) .start .join)
                        (.waitFor (.start (.inheritIO (ProcessBuilder. ["sh" "-c" "echo child; echo bad >&2"]))))""")
        replies = []
        while (joined(replies, "out"), joined(replies, "err")) != ("thread é\nchild\n", "bad\n"):
            replies.append(editor.next_reply(subscription))


def test_the_results_of_tests_come_before_what_they_print(binary, folder):
    with server(binary, folder) as port:
        calva = Editor(port)
        calva.value('(ns loud (:use clojure.test)) (deftest a (println "hi") (is false))')
        query = {"var-query": {"ns-query": {"exactly": ["loud"]}}}
        replies = calva.ask("test-var-query", **query)
        assert replies[0]["summary"]["fail"] == 1 and joined(replies, "out") == "hi\n"
        subscription = calva.send("out-subscribe")
        calva.replies(subscription)
        assert calva.ask("test-var-query", **query)[0]["summary"]["fail"] == 1
        assert calva.next_reply(subscription)["out"] == "hi\n"


def test_bad_input_ends_one_connection_and_evaluates_nothing(binary, folder):
    form = '(spit "evaluated" 1)'
    request = b"POST / HTTP/1.1\r\nHost: localhost\r\n\r\n"
    with server(binary, folder) as port:
        editor = Editor(port)
        message = encode({"op": "eval", "code": form})
        for data in [request, b"d4:code99999999999:", b"d1:a" + b"l" * 1000, b"i1e", b"di1ei2ee", b"d-1:"]:
            expect_hang_up(port, data + message)
        assert editor.value("1") == "1"
    with server(binary, folder, "--socket-repl") as port:
        for data in [request, b"\x16\x03\x01\n", b" " * 5_000_000]:
            expect_hang_up(port, data + form.encode() + b"\n")
    assert not (folder / "evaluated").exists()


def test_a_socket_client_that_leaves_ends_its_evaluation(binary, folder):
    with server(binary, folder, "--socket-repl") as port:
        with connect(port) as waiting, waiting.makefile("rb") as stream:
            waiting.sendall(b'(do (while (not (.exists (java.io.File. "ended"))) (Thread/sleep 20)) (* 6 7))\n')
            waiting.shutdown(socket.SHUT_WR)
            with connect(port) as leaving:
                leaving.recv(100)
                leaving.sendall(b'(try (loop [] (recur)) (finally (spit "ended" 1)))\n')
            assert b"42" in stream.read()


def test_the_socket_repl_stops_and_outlives_its_clients(binary, folder):
    with server(binary, folder, "--socket-repl") as port:
        with connect(port) as client, client.makefile("rb") as stream:
            client.sendall(b"(defn f [n] (clojure.debug/debug-repl) (println n) (spit (str n) n))\n(f 21)\n")
            assert b"Stopped in user/f" in read_until(stream, b"dr => ")
            client.sendall(b"(* n 2)\n(read-line)\ntyped\n")
            assert read_until(stream, b'"typed"\ndr => ').startswith(b"42\n")
        await_condition((folder / "21").exists)
        with connect(port) as client, client.makefile("rb") as stream:
            client.sendall(b"(fn? f) (clojure.test/run-tests)")
            client.shutdown(socket.SHUT_WR)
            assert re.search(rb"(?s)true\n.*Ran 0 tests", stream.read())


def test_a_program_serves_a_prepl_and_stops_it(binary, folder):
    program = """(require '[clojure.core.server :as server])
      (doseq [accept [`server/io-prepl `server/repl]]
        (prn (.getLocalPort (server/start-server {:name accept :port 0 :accept accept}))))
      (flush) (read-line) (server/stop-servers) (println "stopped") (read-line)"""
    with running([binary, "-e", program], folder, stdin=subprocess.PIPE) as process:
        prepl, repl = int(process.stdout.readline()), int(process.stdout.readline())
        for port in prepl, repl:
            expect_hang_up(port, b"POST / HTTP/1.1\r\n" + b" " * 20000 + b'(spit "evaluated" 1)\n')
        with connect(prepl) as client, client.makefile("rb") as stream:
            client.sendall(b'(do (print 1) "a") :repl/quit\n')
            printed, result = stream.read().splitlines()
            assert printed == b'{:tag :out, :val "1"}' and rb':val "\"a\""' in result and b":tag :ret" in result
        process.stdin.write(b"\n")
        process.stdin.flush()
        read_until(process.stdout, b"stopped\n")
        assert f"0100007F:{prepl:04X} 00000000:0000 0A" not in Path("/proc/net/tcp").read_text()
    assert not (folder / "evaluated").exists()


def attach(binary, pid, typed):
    return subprocess.run([binary, "attach", str(pid)], input=typed, capture_output=True, encoding="utf-8",
                          timeout=SECONDS_FOR_REPLY, check=False)


def sockets_of(pid):
    return [link for link in Path(f"/proc/{pid}/fd").iterdir() if link.is_socket()]


def test_attach_shows_a_waiting_program_and_listens_only_when_asked(binary, folder):
    (folder / "a.clj").write_text('(defn wait [] (read-line))\n(println "ready")\n(println (wait))\n')
    with running([binary, "a.clj"], folder, stdin=subprocess.PIPE) as program:
        program.stdout.readline()
        assert not sockets_of(program.pid)
        assert "user/wait  a.clj:1:15" in attach(binary, program.pid, ":threads\n:thread 1\n:bt\n").stdout
        with running([binary, "attach", str(program.pid)], folder, stdin=subprocess.PIPE) as client:
            client.stdin.write(b'(try (println "spinning") (loop [] (recur)) (finally (spit "ended" 1)))\n')
            client.stdin.flush()
            read_until(client.stdout, b"spinning\n")
            path = Path(f"/tmp/framelet-{os.geteuid()}/{program.pid}.sock")
            assert [stat.S_IMODE(part.stat().st_mode) for part in (path.parent, path)] == [0o700, 0o600]
        await_condition((folder / "ended").exists)
        assert program.communicate(b"undisturbed\n", SECONDS_FOR_REPLY)[0] == b"undisturbed\n"
        assert not path.exists()


def test_attach_refuses_another_program_and_sends_it_no_signal(binary, folder):
    impostor = folder / "framelet"
    impostor.write_bytes(Path("/bin/cat").read_bytes())
    impostor.chmod(0o700)
    with running([impostor], folder, stdin=subprocess.PIPE) as other:
        refusal = attach(binary, other.pid, "")
        assert refusal.returncode == 1 and "not a framelet program" in refusal.stderr
        assert other.communicate(b"alive", SECONDS_FOR_REPLY)[0] == b"alive" and other.returncode == 0
    assert attach(binary, "0", "").returncode == 2
