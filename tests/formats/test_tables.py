import pytest

from slhcat_kg.formats.tables import read_table
from slhcat_kg.model.errors import InputError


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
        ('name,class\n"Lakes,Lake\n', "utf-8", "malformed table"),
        ("name,class,Class\n", "utf-8", "same name"),
        ("name,class\nSão,City\n", "cp1252", r"table\.csv:2: not UTF-8"),
    ],
)
def test_ambiguous_tables_are_refused(read, text, encoding, message):
    with pytest.raises(InputError, match=message):
        read(text, encoding)
