import re
import runpy
import subprocess
import sys


def python(*arguments):
    return subprocess.run([sys.executable, "-B", *arguments], capture_output=True, text=True, check=False)


def test_a_flagged_trace_becomes_a_failing_test_and_then_a_passing_one(manual, finrag, workplace, settings):
    app, annotate, review, promote, test = manual("review.md")
    assert python(*app.split()[1:]).returncode == 0
    assert "hallucinated" in finrag(annotate).out
    reviewed = finrag(review, typed="i\n\n\n")
    printed = re.search(r"finrag promote (\w+).*", reviewed.err)
    assert printed[0] == promote.replace("TRACE_ID", printed[1])
    assert finrag(printed[0]).code == 0
    failing = python("-m", *test.split())
    assert (failing.returncode, "1 failed" in failing.stdout) == (1, True), failing.stdout
    assert re.search(r"(?s)expected +\$391,035 million.*\$383,285 million.*stage +generation", failing.stdout)
    source = workplace / "my_app.py"
    source.write_text(source.read_text().replace("ROW[2]", "ROW[1]"))
    assert "1 passed" in python("-m", *test.split()).stdout


def test_generated_cases_replay(manual, finrag, samples, monkeypatch):
    monkeypatch.setenv("FINRAG_COLLECTION", samples.collection)
    generate, replay = map(finrag, manual("generate.md"))
    assert (generate.code, replay.code, "10 passed" in replay.out) == (0, 0, True), replay.out


def test_the_ablation_manual(manual, finrag, capsys):
    ladder, grid = map(finrag, manual("ablation.md"))
    assert (ladder.code, grid.code) == (0, 0)
    assert re.search(r"raw +deduplicated +routed\*", ladder.out)
    assert re.search("confirmed|rejected", grid.out)
    runpy.run_path("study.py")
    assert "routing=true confirmed" in capsys.readouterr().out
