"""Drives framelet through a pseudo-terminal, key by key, as a user would. tests/run runs these."""

import os
import re
import time

from harness.terminal import CTRL_C, CTRL_D, TAB, UP, Terminal

COLOUR = re.compile(r"\x1b\[[0-9;]*m")
PRICE = "(defn price [quantity] (clojure.debug/debug-repl) (* quantity 3))"


def test_tab_completes_locals_commands_and_vars(binary, folder):
    with Terminal(binary, folder) as terminal:
        terminal.expect("user=> ")
        terminal.enter(PRICE, "#'user/price\n", "user=> ")
        terminal.enter(f"(pric{TAB}14)", "Stopped in user/price", "dr => ")
        terminal.enter(f"(inc quant{TAB})", "\n15\n", "dr => ")
        terminal.enter(f":loc{TAB}", "quantity = 14\n", "dr => ")
        terminal.enter(f"(clojure.string/upper-c{TAB}\"a\")", '\n"A"\n', "dr => ")


def test_a_form_of_many_lines_is_one_entry_of_a_saved_history(binary, folder):
    with Terminal(binary, folder) as terminal:
        terminal.expect("user=> ")
        terminal.enter("(* 6\r   7\r)", "\n42\n", "user=> ")
        terminal.send(CTRL_D)
        terminal.expect_exit(0)
    assert (folder / ".framelet_history").stat().st_mode & 0o777 == 0o600
    with Terminal(binary, folder) as terminal:
        terminal.expect("user=> ")
        terminal.enter(UP, "(* 6\n   7\n)", "\n42\n")


def test_the_history_keeps_the_blank_lines_inside_a_string(binary, folder):
    for typed in ['(mapv int "a\r\r\r#1\r")', UP]:
        with Terminal(binary, folder) as terminal:
            terminal.expect("user=> ")
            terminal.enter(typed, "[97 10 10 10 35 49 10]\n", "user=> ")
            terminal.send(CTRL_D)
            terminal.expect_exit(0)


def test_pasted_text_waits_for_enter_and_keeps_its_tabs(binary, folder):
    with Terminal(binary, folder) as terminal:
        terminal.expect("user=> ")
        terminal.send('\x1b[200~(def s "a\tb")\r(mapv int s)\x1b[201~')
        terminal.expect("(mapv int s)")
        assert "#'user/s" not in terminal.raw()
        terminal.enter("", "#'user/s\n", "[97 9 98]\n")


def test_ctrl_c_ends_any_evaluation_and_keeps_the_repl(binary, folder):
    with Terminal(binary, folder) as terminal:
        terminal.expect("user=> ")
        terminal.enter("(def kept 99)", "user=> ")
        for endless in ["(loop [] (recur))", "(reduce + (range))", "(Thread/sleep 600000)", "@(promise)",
                        "(read-line)", "(loop [] (try (count (repeat 1)) (catch Throwable _)) (recur))"]:
            terminal.enter(f'(do (println (str "under" "way")) {endless})', "underway\n")
            time.sleep(0.1)
            terminal.send(CTRL_C)
            terminal.expect("Interrupted.\n", "user=> ")
        terminal.send("(half a form")
        terminal.expect("half a form")
        terminal.send(CTRL_C)
        terminal.expect("user=> ")
        terminal.enter("(inc kept)", "\n100\n")


def test_ctrl_c_at_a_stop_in_another_thread_keeps_the_stop(binary, folder):
    with Terminal(binary, folder) as terminal:
        terminal.expect("user=> ")
        terminal.enter(PRICE, "user=> ")
        terminal.enter("(def job (future (Thread/sleep 200) (price 5)))", "Stopped in user/price", "dr => ")
        terminal.enter('(do (println (str "under" "way")) (loop [] (recur)))', "underway\n")
        terminal.send(CTRL_C)
        terminal.expect("Interrupted.\n", "dr => ")
        terminal.enter(":c", "user=> ")
        terminal.enter("@job", "\n15\n")


def test_ctrl_d_continues_a_stop_and_then_leaves(binary, folder):
    with Terminal(binary, folder) as terminal:
        terminal.expect("user=> ")
        terminal.enter(PRICE + " (price 7)", "dr => ")
        terminal.enter("(price 1)", "dr2 => ")
        terminal.send(CTRL_D)
        terminal.expect("\n3\n", "dr => ")
        terminal.send(CTRL_D)
        terminal.expect("\n21\n", "user=> ")
        terminal.send(CTRL_D)
        terminal.expect_exit(0)


def test_a_script_in_a_pipeline_stops_on_the_terminal(binary, folder):
    (folder / "a.clj").write_text("(let [line (read-line)] (clojure.debug/debug-repl) (println line (read-line)))")
    with Terminal(binary, folder, "printf 'one\\n(two)\\n' | \"$FRAMELET\" a.clj > out") as terminal:
        terminal.expect("a.clj:1:25", "dr => ")
        terminal.enter("(println (count line))", "\n3\nnil\n", "dr => ")
        terminal.send(CTRL_D)
        terminal.expect_exit(0)
    assert (folder / "out").read_text() == "one (two)\n"


def test_ctrl_c_ends_a_script_through_its_finally(binary, folder):
    (folder / "a.clj").write_text('(try (println "started") (loop [] (recur)) (finally (println "cleaned")))')
    with Terminal(binary, folder, 'exec "$FRAMELET" a.clj') as terminal:
        terminal.expect("started")
        terminal.send(CTRL_C)
        terminal.expect("cleaned")
        terminal.expect_exit(130)


def test_colour_gives_way_to_no_color(binary, folder):
    for variables, is_coloured in [({}, True), ({"NO_COLOR": "1"}, False)]:
        with Terminal(binary, folder, **variables) as terminal:
            terminal.expect("user=> ")
            terminal.enter("(/ 1 0)", "Divide by zero", "^^^^^^^", "user=> ")
            assert bool(COLOUR.search(terminal.raw())) == is_coloured


def test_the_demo_lands_at_a_prompt(binary, folder):
    demo = os.path.join(os.path.dirname(__file__), "..", "..", "..", "docs", "examples", "demo.clj")
    with Terminal(binary, folder, 'exec "$FRAMELET" "$DEMO"', DEMO=demo) as terminal:
        terminal.expect("dr => ")
        terminal.enter(":up", "dr => ")
        terminal.enter("customer", '"Table 4"\n', "dr => ")
        terminal.enter(":continue", "Table 4 pays 90N\n")
        terminal.expect_exit(0)


def test_closing_delimiters_that_were_typed_ahead_do_not_blink(binary, folder):
    with Terminal(binary, folder) as terminal:
        terminal.expect("user=> ")
        # Half a second for each would outlast the patience of `expect`.
        terminal.enter("(inc " * 60 + "940" + ")" * 60, "\n1000\n")


def test_a_keyword_that_is_nearly_a_command_gets_a_hint(binary, folder):
    with Terminal(binary, folder) as terminal:
        terminal.expect("user=> ")
        terminal.enter(":colour", "\n:colour\nuser=> ")
        terminal.enter(":locals", ":locals is not a command at this prompt.", "user=> ")
        terminal.enter("(debug-repl)", "dr => ")
        terminal.enter(":contnue", "Did you mean :continue?", "dr => ")
        terminal.enter(":n", "Did you mean :next?", "dr => ")
        terminal.enter(":leave", ":leave is not a command. :help lists them.", "dr => ")
