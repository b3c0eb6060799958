import pytest

from xmlsift.errors import XmlsiftError
from xmlsift.eval.judgments import Judgment, read_qrels

CLEAN = "1 Q0 é 30 100 5 5:10 40:20\n1 Q0 b 0 400\n2 Q0 b 5 400 0 0:5\n3 Q0 b 0 400\n"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode(),
        CLEAN.replace(" ", "\t").replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        "\n".join(CLEAN.splitlines()[::-1] * 2).encode("utf-16"),
        CLEAN.replace("5:10 40:20", "50:10 5:10 40:15").encode(),
    ],
    ids=["clean", "windows", "unsorted and repeated", "passages in any order"],
)
def test_passage_judgments(tmp_path, content):
    (tmp_path / "qrels").write_bytes(content)
    qrels = read_qrels(tmp_path / "qrels")
    assert qrels.has_passages
    assert qrels.topics == {
        "1": {"é": Judgment(1, 5, ((5, 15), (40, 60))), "b": Judgment(0)},
        "2": {"b": Judgment(1, 0, ((0, 5),))},
    }


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN + "4 Q0 c 30 100 5 5:10", "line 5: 30 characters are relevant, but the passages hold 10"),
        (CLEAN + "4 Q0 c 10 100 5 5-15", "line 5: a passage is offset:length"),
        (CLEAN + "4 Q0 c 10 100 5 -5:10", "line 5: passage -5:10 is out of range"),
        (CLEAN + "4 Q0 c 1", "line 5: expected topic Q0 doc relevant_chars"),
        ("1 0 a 1\n\n1 0 b yes", "line 3: the grade must be a whole number"),
        ("1 0 a 1\n1 0 a 0", "line 2: an earlier line judges a differently"),
        ("1 0 a 1 x\n1 0 b 1\n1 0 c 1", "line 1: expected 4 fields"),
        ("1 0 a 0", "nothing is judged relevant"),
        ("", "nothing is judged relevant"),
    ],
)
def test_malformed_judgments_are_refused_with_file_line_and_cause(tmp_path, content, message):
    (tmp_path / "qrels").write_text(content, "utf-8")
    with pytest.raises(XmlsiftError, match=f"qrels.*{message}"):
        read_qrels(tmp_path / "qrels")
