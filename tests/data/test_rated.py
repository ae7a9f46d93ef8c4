import csv
import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import KAPELNER_TEXT, write_kapelner

from ctxinfo_lib import UserError
from ctxinfo_lib.data.rated import rated_set
from ctxinfo_lib.data.user_table import read_rated

ROWS = [
    ["null", "It’s null; void, too.", 1.5],
    ["nan", 'My "nan"\nbakes café cake.', 2.0],
    ["no", "=no+1", -3.0],
]


@given(
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from([["word", "context", "rating"], [" Target", "SENTENCE", "Score "]]),
    st.sampled_from([[], [["My ratings"], []]]),
    st.permutations(range(3)),
)
def test_every_way_of_saving_gives_the_same_rows(
    tmp_path_factory, delimiter, encoding, newline, header, title, order
):
    text = io.StringIO()
    rows = [[row[i] for i in order] for row in (header, *ROWS)]
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows([*title, *rows, ["", "", ""]])
    path = tmp_path_factory.mktemp("table") / "ratings.csv"
    path.write_bytes(text.getvalue().replace("\n", newline).encode(encoding))
    assert read_rated(path).to_numpy().tolist() == ROWS


def test_workbook_with_the_table_on_its_second_sheet(tmp_path):
    book = openpyxl.Workbook()
    sheet = book.create_sheet()
    for row in [["Title"], ["Word", "Context", "Rating"], *ROWS[:2]]:
        sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    assert read_rated(tmp_path / "a.xlsx").to_numpy().tolist() == ROWS[:2]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("word,context\na,b", "Not found: rating"),
        ("word,context,rating\n", "no rows"),
        ("word,context,rating,word\na,a,1,b", "two columns named 'word'"),
        ("word,context,rating\na,a,1\nb,b,high", "row 3: the rating 'high'"),
        ("word,context,rating\na,a,nan", "row 2: the rating 'nan'"),
        ("word,context,rating\n,a,1", "row 2: the word is empty"),
        ("word,context,rating\na,a, 1,2", "row 2 has more cells"),
        ('word,context,rating\na,"a,1\nb,b,2', "not valid CSV"),
        ("word;context;rating\na;a;950\nb;b;1,234", "row 3: the comma in the rating '1,234'"),
        ("word,context,rating\na,a,1\nb,b,1", "Every rating"),
        ("word,context,rating\nart,A party.,1", "No context"),
    ],
)
def test_bad_table_names_the_cause(tmp_path, content, cause):
    (tmp_path / "a.csv").write_text(content)
    with pytest.raises(UserError, match=cause):
        rated_set("own", tmp_path / "a.csv").load()


def test_labels_are_rescaled_and_unmatched_rows_counted(tmp_path):
    (tmp_path / "a.csv").write_text(
        "word;context;rating\ngo;We went.;2\nart;A party.;9\ngoes;A __.;3,5\nx;x;4"
    )
    table = rated_set("own", tmp_path / "a.csv").load()
    assert table["label"].tolist() == [0, 0.75, 1]
    assert table["lemma"].tolist() == ["go", "go", "x"]
    assert table.attrs["unmatched"] == 1


@pytest.mark.parametrize("ratings", [("1,000", "2,250", "3,500"), ("1", "1,125", "1,25")])
def test_commas_that_leave_no_doubt_are_read(tmp_path, ratings):
    (tmp_path / "a.csv").write_text("word;context;rating\n" + "\n".join(f"a;a;{text}" for text in ratings))
    assert rated_set("own", tmp_path / "a.csv").load()["label"].tolist() == [0, 0.5, 1]


@pytest.mark.parametrize("header", [False, True])
def test_kapelner_is_joined_and_filtered(tmp_path, header):
    table = rated_set("kapelner", kapelner_folder=write_kapelner(tmp_path, header)).load()
    assert len(table) == 58
    assert sum(name.startswith("lex:") for name in table) == 617
    assert table.loc[1, ["word", "text", "label"]].tolist() == [
        "fragile",
        '... "Café," he said. The box looked ______ to him. ...',
        0,
    ]


def test_kapelner_names_a_damaged_or_missing_file(tmp_path):
    (write_kapelner(tmp_path) / KAPELNER_TEXT).write_bytes(b"not bzip2")
    with pytest.raises(UserError, match=f"Cannot read.*{KAPELNER_TEXT}"):
        rated_set("kapelner", kapelner_folder=tmp_path).load()
    (tmp_path / KAPELNER_TEXT).unlink()
    with pytest.raises(UserError, match=f"has no {KAPELNER_TEXT}"):
        rated_set("kapelner", kapelner_folder=tmp_path)


def test_a_pickle_with_the_wrong_checksum_is_never_opened(tmp_path, monkeypatch):
    from ctxinfo_lib.data import download, rated

    path = tmp_path / "mirror" / download.sources_of("single")[0].path
    path.parent.mkdir(parents=True)
    path.write_bytes(b"other bytes")
    monkeypatch.setenv("CTXINFO_MIRROR", str(tmp_path / "mirror"))
    monkeypatch.setenv("CTXINFO_CACHE", str(tmp_path / "cache"))
    with pytest.raises(UserError, match="checksum"):
        rated._single()
