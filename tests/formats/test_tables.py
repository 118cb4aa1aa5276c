import csv
import io
import random
import tracemalloc
from pathlib import Path

import pytest

from slhcat_kg.formats.tables.reader import read_table
from slhcat_kg.model.errors import InputError
from slhcat_kg.store.inputs.loading import load_ontology


@pytest.fixture
def read(tmp_path):
    def run(text, encoding="utf-8"):
        (tmp_path / "table.csv").write_bytes(text.encode(encoding))
        rows = read_table(tmp_path / "table.csv", ["name", "class"])
        return [(row.cells["name"], row.cells["class"]) for row in rows]

    return run


@pytest.mark.parametrize(
    "text",
    [
        'name\tclass\n"Weird Al" songs, live\tSong\n',
        'name\tclass\n"""Weird Al"" songs, live"\tSong\n',
        'name,class\r\n"""Weird Al"" songs, live",Song\r\n',
        '\ufeffOur labels, March\n\n"Name"; CLASS ;\n;;\n"""Weird Al"" songs, live"; Song ;\n\n',
        'class\tnote\tname\nSong\t\t"Weird Al" songs, live\nclass\tnote\tname\n',
    ],
)
def test_tables_as_people_save_them(read, text):
    assert read(text) == [('"Weird Al" songs, live', "Song")]


@pytest.mark.parametrize(
    ("text", "encoding", "message"),
    [
        ("name,type\nLakes,Lake\n", "utf-8", "no header row names the columns name, class"),
        ("name,class\nLakes, large,Lake\n", "utf-8", r"table\.csv:2: more cells than columns"),
        ('name,class\n"Lakes, large,Lake\n', "utf-8", "malformed table"),
        ("name,class,Class\n", "utf-8", "same name"),
        ("".join(map(chr, range(256))), "latin-1", r"table\.csv: this is not text"),
    ],
)
def test_ambiguous_tables_are_refused(read, text, encoding, message):
    with pytest.raises(InputError, match=message):
        read(text, encoding)


@pytest.mark.parametrize("separator", "\t,;")
@pytest.mark.parametrize(
    "rows",
    [
        [('"Weird Al songs', "Song"), ("Novels", "Book"), ('Vinyl 12"', "Record"), ("Hats", "Hat")],
        [('"Weird Al songs', "Song"), ("Novels", "Book")],
        [('"Weird Al songs', "Song"), ("Records", 'Vinyl"')],
        [("Songs", '"Song'), ('Quoted"', "Book"), ('"Again', "Book")],
        [("Songs", '"Song'), ("Books", ""), ("Records", 'Vinyl"')],
        [('"Weird Al" songs', "Song"), ('12" singles', "Record")],
    ],
)
def test_a_stray_quote_is_text_and_swallows_no_row(read, rows, separator):
    lines = [separator.join(row) for row in [("name", "class"), *rows]]
    assert read("\n".join(lines)) == rows


def test_stray_quotes_swallow_no_cell_of_their_own_row(read):
    assert read('name\tclass\n"Weird\t12"\n') == [('"Weird', '12"')]


@pytest.mark.parametrize("separator", "\t,")
def test_a_quoted_line_break_survives_beside_a_stray_quote(read, separator):
    text = 'name|class\n"Lakes\nand ponds"|Lake\n"Weird Al songs|Song\nHats|Hat\n'
    assert read(text.replace("|", separator)) == [
        ("Lakes\nand ponds", "Lake"),
        ('"Weird Al songs', "Song"),
        ("Hats", "Hat"),
    ]


@pytest.mark.parametrize("seed", range(30))
def test_what_a_spreadsheet_quotes_is_read_back(read, seed):
    rng = random.Random(seed)
    joints = [" ", "\n", ", ", '" ', "; ", ",\n", "\n\n", ' 12" ']

    def cell():
        return "".join("word" + rng.choice(joints) for _ in range(rng.randrange(4))) + "end"

    rows, text = [(cell(), cell()) for _ in range(20)], io.StringIO()
    csv.writer(text, delimiter=rng.choice("\t,;")).writerows([("name", "class"), *rows])
    assert read(text.getvalue()) == rows


def test_a_quoted_separator_in_the_header_moves_no_column(read):
    assert read('name,"notes, if any",class\nLakes,,Lake\n') == [("Lakes", "Lake")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_short_texts_in_each_encoding_that_excel_writes(read, encoding):
    """Statistical detectors misread some of these, valid UTF-8 included."""
    chance = random.Random(encoding)
    words = ["Café", "Children’s", "€5 – 10", "Œuvres", "½", "µm", "°C", "Å", "ÀÉÎ", "™", "ß", "a"]
    for _ in range(100):
        rows = [tuple(chance.choices(words, k=2)) for _ in range(chance.randint(1, 4))]
        text = "".join(f"{name}\t{kind}\r\n" for name, kind in [("name", "class"), *rows])
        assert read(text, encoding) == rows


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le"])
def test_wide_text_without_a_byte_order_mark_is_refused(read, encoding):
    with pytest.raises(InputError, match=r"table\.csv: this is not text"):
        read("name,class\nLakes,Lake\n", encoding)


def test_a_cell_may_be_long(read):
    members = "|".join(f"member, {number}" for number in range(20_000))
    assert read(f'name,class\n"{members}",Lake\n') == [(members, "Lake")]


@pytest.mark.parametrize("empty", ["\n", ",\r\n", '"",""\r', " \t\n"])
def test_empty_rows_take_no_memory_and_keep_the_lines_numbers(read, empty):
    text = f"{empty * 100}name,class\nLakes,Lake\n{empty * 1_000_000}Hats,Hat\n"
    read("name,class\n")
    tracemalloc.start()
    rows = read(text)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert rows == [("Lakes", "Lake"), ("Hats", "Hat")]
    assert peak < 4 * len(text) + 2**21
    with pytest.raises(InputError, match=":1000104: more cells"):
        read(text + "a,b,c\n")


def test_dashes_fences_and_a_total_are_no_rows(read):
    table = "```csv\nname,class,size\n,,-\nLakes,Lake,2\nHats,Hat,3\nTotal,%s\n```\n"
    rows = [("Lakes", "Lake"), ("Hats", "Hat")]
    assert read(table % ",5") == rows
    assert read(table % "Company,4") == [*rows, ("Total", "Company")]


@pytest.mark.parametrize(
    ("column", "numbers"), [("id", "123"), ("level", "011"), ("parent", "112"), ("size", "000")]
)
def test_a_class_that_is_called_sum_stays(column, numbers):
    Path("a.csv").write_text("name,{}\nRoot,{}\nProduct,{}\nSum,{}\n".format(column, *numbers))
    assert len(read_table(Path("a.csv"), ["name"])) == 3


def test_a_parent_s_id_as_a_spreadsheet_writes_a_number():
    Path("a.csv").write_text("id,name,parent\n12,Food,\n2,Cakes,1.2E+01\n")
    entities = load_ontology(Path("a.csv")).entities
    assert entities["urn:slhcat-kg:source:2"].parents == {"urn:slhcat-kg:source:12"}
