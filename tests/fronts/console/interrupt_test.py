"""Ctrl-C under --debug, on a pseudo-terminal. tests/run runs these."""

import time

from harness.terminal import CTRL_C, Terminal


def interrupt(terminal, *replies):
    terminal.expect("underway\n")
    time.sleep(0.1)
    terminal.send(CTRL_C)
    terminal.expect(*replies)


def test_ctrl_c_stops_a_script_in_a_loop_a_builtin_or_a_wait(binary, folder):
    (folder / "a.clj").write_text("""
        (defn spin [on] (println "underway") (loop [] (if on (recur) :spun)))
        (defn sum [xs] (println "underway") (reduce + xs))
        (defn nap [millis] (println "underway") (Thread/sleep millis))
        (prn (spin true) (sum (range)) (nap 600000))""")
    with Terminal(binary, folder, 'exec "$FRAMELET" --debug a.clj') as terminal:
        interrupt(terminal, "Interrupted in user/spin", "dr => ")
        terminal.enter('(do (println (str "under" "way")) (loop [] (recur)))')
        interrupt(terminal, "Interrupted.\n", "dr => ")
        terminal.enter(":set on false", "dr => ")
        terminal.enter(":c")
        interrupt(terminal, "Interrupted in user/sum", "dr => ")
        terminal.enter(":return :summed")
        interrupt(terminal, "Interrupted in user/nap", "dr => ")
        terminal.enter(":return millis", ":spun :summed 600000\n")
        terminal.expect_exit(0)


def test_ctrl_c_stops_a_repls_evaluation_but_not_its_prompt(binary, folder):
    with Terminal(binary, folder, 'exec "$FRAMELET" --debug') as terminal:
        terminal.expect("user=> ")
        terminal.send("(half a form")
        terminal.expect("half a form")
        terminal.send(CTRL_C)
        terminal.expect("user=> ")
        terminal.enter('(let [mine 6] (println (str "under" "way")) @(promise))')
        interrupt(terminal, "Interrupted at REPL", "dr => ")
        terminal.enter("(* 7 mine)", "\n42\n")
        terminal.enter(":quit", "Abandoned.\n", "user=> ")


def test_ctrl_c_ends_a_search_or_a_rerun_in_a_recording(binary, folder):
    (folder / "a.clj").write_text("(defn f [n] (inc n)) (f 1)")
    endless = '(do (println (str "under" "way")) (loop [] (recur)))'
    with Terminal(binary, folder, '"$FRAMELET" record -o r.rec a.clj && exec "$FRAMELET" replay r.rec') as terminal:
        terminal.expect("dr => ")
        terminal.enter(f"(defn f [n] {endless})", "#'user/f", "dr => ")
        for command in [":find if (f 1)", ":calls f if (f n)", ":goto f :rerun"]:
            terminal.enter(command)
            interrupt(terminal, "Interrupted.\n", "dr => ")
        terminal.enter("(* 42 n)", "\n42\n")
