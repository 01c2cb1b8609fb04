"""The conformance cases must give the same results whatever the pipeline. tests/run runs this."""

from harness.support import evaluate_cases, files_named, read_cases

CASES = files_named("*.cases")
# These wait or start threads, which takes long and asks nothing more of the compiler.
SLOW = ("concurren", "io")


def assert_same_results(binary, options, paths):
    cases = []
    for path in paths:
        forms, answers = read_cases(path)
        results = evaluate_cases([binary, *options], forms)
        cases += [(form, result) for form, result, answer in zip(forms, results, answers, strict=True)
                  if result != answer]
        assert any(results), f"no case of {path.name} ran"
    # A case that is wrong under the ordinary pipeline too is the conformance suite's to report.
    usual = evaluate_cases([binary], [form for form, _ in cases])
    differing = [f"{form}\n  gave {result}, not {expected}"
                 for (form, result), expected in zip(cases, usual, strict=True) if result != expected]
    assert not differing, "\n".join(differing)


def test_results_are_the_same_with_no_optional_pass(binary, folder):
    assert_same_results(binary, ["--no-pass", "all"], CASES)


def test_results_are_the_same_when_trees_go_through_data(binary, folder):
    (folder / "same.clj").write_text("(ns same) (defn early [ast] ast) (defn ^{:before :emit} late [ast] ast)")
    paths = [path for path in CASES if not path.name.startswith(SLOW)]
    assert_same_results(binary, ["-cp", str(folder), "--pass", "same/early", "--pass", "same/late"], paths)
