import zipfile
from pathlib import Path
from xml.sax.saxutils import escape

import openpyxl
import pytest

from slhcat_kg.formats.tables.labels import read_own_labels
from slhcat_kg.formats.tables.workbooks import read_workbook
from slhcat_kg.model.errors import InputError
from slhcat_kg.store.inputs.loading import load_ontology, read_mappings

TABLE = [("id", "name", "parent"), (1, "Food", None), (), (2, 'Cafés, "large"', 1), (3, 1984, 2.0)]
NOTES = [("Title",), ("Our shop's tree",)]


def xlsx(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "Hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(path.with_suffix(".xlsx"))
    return path.with_suffix(".xlsx")


def ods(path, repeats=1, **sheets):
    def cell(value):
        if isinstance(value, int | float):
            return f'<table:table-cell office:value-type="float" office:value="{value}"/>'
        text = f'office:value-type="string"><text:p>{escape(value or "")}</text:p>'
        return f"<table:table-cell {text}</table:table-cell>" if value else "<table:table-cell/>"

    row = f'<table:table-row table:number-rows-repeated="{repeats}">%s</table:table-row>'
    # LibreOffice ends a formatted sheet with all of its empty rows.
    rest = """<table:table-row table:number-rows-repeated="1048000">
        <table:table-cell table:number-columns-repeated="1024"/></table:table-row>"""
    tables = "".join(
        f'<table:table table:name="{name}">'
        + "".join(row % "".join(map(cell, cells or [None])) for cells in rows)
        + f"{rest}</table:table>"
        for name, rows in sheets.items()
        if name != "Hidden"
    )
    urn = "urn:oasis:names:tc:opendocument:xmlns"
    spaces = " ".join(f'xmlns:{name}="{urn}:{name}:1.0"' for name in ("office", "table", "text"))
    body = f"<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body>"
    with zipfile.ZipFile(path.with_suffix(".ods"), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        root = "office:document-content"
        archive.writestr("content.xml", f"<{root} {spaces}>{body}</{root}>")
    return path.with_suffix(".ods")


@pytest.fixture(params=[xlsx, ods])
def save(request):
    return lambda **sheets: request.param(Path("book"), **sheets)


def test_a_sheet_is_read_as_its_text_would_be(save, caplog):
    Path("a.csv").write_text('id,name,parent\n1,Food,\n2,"Cafés, ""large""",1\n3,1984,2\n', "utf-8")
    moved = [(), *((None, *row) for row in TABLE)]
    book = save(Notes=NOTES, Hidden=TABLE, Tree=moved, Empty=[])
    assert load_ontology(book).entities == load_ontology(Path("a.csv")).entities
    assert "the sheet 'Tree' is read, and not 'Notes'" in caplog.text


def test_two_sheets_that_could_be_meant_are_named(save):
    with pytest.raises(InputError, match="the sheets 'Men', 'Women' could each be the table"):
        load_ontology(save(Men=TABLE, Women=TABLE))


def test_an_error_has_the_number_of_its_row(save):
    rows = [(), (), ("name", "class"), ("Lakes\nand ponds", "Lake"), (), (), (), ("Hats",)]
    with pytest.raises(InputError, match=r":8: a row needs"):
        read_own_labels(save(Labels=rows))


def test_mappings_with_their_metadata(save):
    header = "subject_id", "predicate_id", "object_id", "confidence"
    rows = [("#curie_map:",), ("#  a: urn:a/",), header, ("a:1", "skos:exactMatch", "a:2", 0.95)]
    [row] = read_mappings(save(Notes=NOTES, Mappings=rows)).rows
    assert (row.subject, row.object, row.confidence) == ("urn:a/1", "urn:a/2", 0.95)


def test_a_merged_cell_holds_for_each_of_its_rows():
    rows = [(), (None, "name", "class"), (None, "Ponds", "Lake"), (None, "Tarns"), (None, "A", "B")]
    book = openpyxl.load_workbook(path := xlsx(Path("a"), Labels=rows))
    book.active.merge_cells("C3:C4")
    book.save(path)
    assert [row.answer for row in read_own_labels(path)] == ["Lake", "Lake", "B"]


def test_a_header_that_is_merged_over_two_rows_is_no_class():
    book = openpyxl.load_workbook(path := xlsx(Path("a"), Tree=[("Name",), (), ("Lakes",)]))
    book.active.merge_cells("A1:A2")
    book.save(path)
    assert len(load_ontology(path).classes) == 1


def test_a_cell_that_cannot_be_read_is_not_blamed_on_memory():
    book = openpyxl.load_workbook(path := xlsx(Path("a"), Tree=[("name", "time"), ("A", 1e12)]))
    book.active["B2"].number_format = "[h]:mm"
    book.save(path)
    with pytest.raises(InputError, match="the workbook cannot be read"):
        load_ontology(path)


def test_a_small_file_that_asks_for_gigabytes_is_refused():
    far = xlsx(Path("far"), Tree=TABLE)
    book = openpyxl.load_workbook(far)
    book.active["CL1000000"] = "a stray note"
    book.save(far)
    for path in far, ods(Path("repeated"), 1_000_000, Tree=[("x" * 2**20,)]):
        with pytest.raises(InputError, match="needs over 1 GiB of memory"):
            load_ontology(path)


def test_what_is_no_workbook():
    Path("a.xlsx").write_text("name\nLakes\n")
    with zipfile.ZipFile("b.xlsx", "w") as archive:
        archive.writestr("a.txt", "Lakes")
    for name, message in ("a.xlsx", "cannot be opened"), ("b.xlsx", "the workbook cannot be read"):
        with pytest.raises(InputError, match=f"{name}: {message}"):
            load_ontology(Path(name))


def test_a_formula_without_a_saved_result_is_refused():
    book = openpyxl.Workbook()
    for name in "name", "Lakes", '=A2&" of Peru"':
        book.active.append([name])
    book.save("formulas.xlsx")
    with pytest.raises(InputError, match="the formula in A3 has no saved result"):
        read_workbook(Path("formulas.xlsx"))
