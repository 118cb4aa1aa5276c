"""A table or outline gives the tree that it shows."""

import random
from contextlib import suppress
from pathlib import Path

import pytest

from slhcat_kg.formats.taxonomies.classes import Taxonomy
from slhcat_kg.formats.taxonomies.codes import UnsureError, parents_by_prefix
from slhcat_kg.model.errors import InputError
from tests.helpers import EX

TREE = ["Men", "Men > Hats", "Men > Shoes", "Men > Shoes > Boots", "Women", "Women > Hats"]


def read(text, name):
    Path(name).write_bytes(text.encode())
    return Taxonomy(Path(name), EX)


def tree(text, name="a.csv"):
    """Each class as its paths, so that namesakes that were merged or doubled show."""
    taxonomy = read(text, name)

    def paths(node):
        above = [
            path + " > " for parent in taxonomy.parents.get(node, ()) for path in paths(parent)
        ]
        return [path + taxonomy.labels[node] for path in above or [""]]

    return sorted(" & ".join(sorted(paths(node))) for node in taxonomy.labels)


def ids(text, name="a.csv"):
    return {node.value.removeprefix(EX): label for node, label in read(text, name).labels.items()}


def lines(*texts):
    return "".join(text + "\n" for text in texts)


def outline(*markers):
    names = ["Men", "Shoes", "Boots", "Hats", "Women", "Hats"]
    markers = markers if len(markers) == 6 else [markers[depth] for depth in (0, 1, 2, 1, 0, 1)]
    return lines(*(marker + name for marker, name in zip(markers, names, strict=True)))


OUTLINES = [
    outline("", "  ", "    "),
    outline("", " ", "  "),
    outline("", "\t", "\t\t"),
    outline("    ", "\t\t", "\t    \t"),
    outline("", "\xa0\xa0", "\xa0\xa0\xa0\xa0"),
    outline("", "    ", "        ", "     ", " ", "    "),
    outline("- ", "  - ", "    - "),
    outline("* ", "\t+ ", "\t\t- [x] "),
    outline("•\t", "o\t", "    ▪\t"),
    outline("", "- ", "-- "),
    outline("", "— ", "— — "),
    outline("* ", "** ", "*** "),
    outline("# ", "## ", "### "),
    "# Our shop\n\n" + outline("## ", "- ", "  - "),
    outline("", "├── ", "│   └── ", "└── ", "", "└── "),
    outline("1. ", "   1. ", "      1. ", "   2. ", "2. ", "   1. "),
    outline("1 ", "1.1 ", "1.1.1 ", "1.2 ", "2 ", "2.1 "),
    outline("1.0\t", "1.1\t", "1.1.1\t", "1.2\t", "2.0\t", "2.1\t"),
    outline("1. ", "  1.1. ", "    1.1.1. ", "  1.2. ", "2. ", "  2.1. "),
    outline("01 - ", "01.10 - ", "01.10.05 - ", "01.20 - ", "02 - ", "02.10 - "),
    outline("1.", "1.1.", "1.1.1.", "1.2.", "2.", "2.1."),
    outline("1-", "1.1-", "1.1.1: ", "1.2-", "2-", "2.1-"),
    outline("1 ", "1.1 ", "1.1.a ", "1.2 ", "2 ", "2.1 "),
    outline("A ", "A.1 ", "A.1.1 ", "A.2 ", "B ", "B.1 "),
    outline("A1 ", "A1.1 ", "A1.1.1 ", "A1.2 ", "A2 ", "A2.1 "),
    outline("I. ", "I.1 ", "I.1.1 ", "I.2 ", "II. ", "II.1 "),
    outline("1)", "a)", "i)", "b)", "2)", "a)"),
    outline("", "-", "--"),
    lines("Men", "  Shoes > Boots", "  Shoes", "  Men > Hats", "Women", "  Hats"),
    outline("1. ", "a) ", "i. ", "b) ", "2. ", "a) "),
    outline("I. ", "A. ", "1. ", "B. ", "II. ", "A. "),
    outline("1) ", "- ", "  - ", "- ", "2) ", "- "),
    outline("", "1.1 ", "1.1.1 ", "1.2 ", "", "2.1 "),
    outline("", "  ", "    ").replace("Men", "Men:").replace("Women", "**Women**"),
    lines("2.1 Hats", "1.1.1 Boots", "1 Men", "2 Women", "1.2 Hats", "1.1 Shoes"),
    lines("Men>Shoes>Boots", "Men>Hats", "Women>Hats"),
    lines("Men » Shoes » Boots", "Men » Hats", "Women » Hats"),
    lines(*TREE).replace(" > ", "/"),
]


@pytest.mark.parametrize("text", OUTLINES)
def test_outlines(text):
    assert tree(text, "a.txt") == TREE
    assert tree(text.replace("\n", " \r\n\r\n"), "a.md") == TREE


def test_an_outline_keeps_the_iris_of_names_that_lie_in_one_place():
    assert {*ids(OUTLINES[0], "a.txt")} == {
        "Men",
        "Shoes",
        "Boots",
        "Women",
        "Men/Hats",
        "Women/Hats",
    }


@pytest.mark.parametrize(
    "names",
    [
        ["1990 births", "1991 births", "2000s albums"],
        ["2.5 inch drives", "3.5 inch drives"],
        ["2 inch nails", "2.5 inch drives", "3 inch nails", "3.5 inch drives"],
        ["2 Inch Nails", "2.5 Inch Drives"],
        ["2.0 speakers", "2.1 speakers", "5.1 speakers", "7.1 speakers"],
        ["2.0 Channel Amplifiers", "2.1 Channel Speakers"],
        ["1 litre engines", "1.1 litre engines", "1.2 litre engines"],
        ["1.1 Litre Engines", "1.2 Litre Engines"],
        ["100 - 200 m races", "400 - 800 m races"],
        ["1914 - World War I", "1939 - World War II"],
        ["A. thaliana", "B. subtilis", "C. elegans"],
        ["A. A. Milne books", "I. M. Pei buildings", "Lakes"],
        ["Audio", "Audio/Video", "AC/DC albums"],
        ["Age>65", "Age>80"],
        ["Age < 18 years", "Age > 65 years"],
        ["B.1 lineage", "B.1.1 lineage", "A Christmas Carol", "Vitamin B.12"],
        ["1.x Releases", "2.x Releases"],
        ["1.FC Köln players", "1-Propanol", "-OH groups"],
        ["+44 songs", "-1 (number)", "#1 hits"],
        ["Book", "Author", "Name, ID", "Publisher"],
        ["Book", "Title, Code", "Paris, Texas", "Publisher", "Author"],
        ["Name, ID", "Book", "Author"],
        ["Object ID", "Title", "Category", "Label"],
        ["101, Dalmatians", "102, Dalmatians"],
        ["Lakes", " Rivers", "Hills"],
        [" Lakes", "Rivers", "  Hills", "Seas"],
        ["Lakes", " Rivers", "  Hills", "Seas", "Towns"],
        ["  Lakes", "  Rivers"],
    ],
)
def test_a_flat_list_stays_flat(names):
    expected = sorted(name.strip() for name in names)
    assert tree(lines(*names), "a.txt") == expected
    assert tree(lines("name", *names)) == expected


@pytest.mark.parametrize(
    "name",
    [
        *("Age > 65", "Size > 5 cm", "> 65 years", "C > T", "HIV/AIDS", "3.5 mm jacks"),
        *("2 inch nails", "Vitamin B.12", "B12 Deficiency", "1-Propanol", "T Cells"),
    ],
)
@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("a.txt", "Age\n  {0}\n    Rare\n  Other\n"),
        ("a.txt", "1. Age\n1.1 Other\n1.2 {0}\n1.2.1 Rare\n"),
        ("a.txt", "A Age\nA.1 Other\n  {0}\n    Rare\n"),
        ("a.csv", "name\nAge\n  {0}\n    Rare\n  Other\n"),
        ("a.csv", "L1,L2,L3\nAge,{0},Rare\n,Other,\n"),
        ("a.csv", "level,name\n1,Age\n2,{0}\n3,Rare\n2,Other\n"),
        ("a.csv", "id,name,parent\n1,Age,\n2,{0},1\n3,Rare,2\n4,Other,1\n"),
        ("a.csv", "name,parent\nAge,\n{0},Age\nRare,{0}\nOther,Age\n"),
        ("a.csv", "name,parent\nAge,\n{0},Age\nRare,Age/{0}\nOther,Age\n"),
        ("a.csv", "name,path\nAge,Age\n{0},Age/{0}\nRare,Age/{0}/Rare\nOther,Age/Other\n"),
        ("a.csv", "name,path\n{0},Age > {0}\nRare,Age > {0} > Rare\nOther,Age > Other\n"),
    ],
)
def test_a_name_that_something_else_places_stays_whole(file, text, name):
    taxonomy = read(text.format(name), file)
    label = taxonomy.labels.get
    edges = {(label(a), label(b)) for a, parents in taxonomy.parents.items() for b in parents}
    assert edges == {(name, "Other" if "A.1" in text else "Age"), ("Rare", name), ("Other", "Age")}
    assert len(taxonomy.labels) == 4


def test_an_unlisted_parent_with_a_slash_is_one_class():
    rows = ["HIV,", "AIDS,", "Tests,HIV/AIDS"]
    assert tree(lines("name,parent", *rows)) == ["AIDS", "HIV", "HIV/AIDS", "HIV/AIDS > Tests"]
    rows = ["Men,", "Hats,Men", "Caps,Men/Hats", "Tests,HIV/AIDS"]
    assert {"Men > Hats > Caps", "HIV/AIDS > Tests"} < {*tree(lines("name,parent", *rows))}


@pytest.mark.parametrize(
    "header",
    [
        "Level 1 ID,Level 1 Name,Level 2 ID,Level 2 Name",
        "category_id,category,subcategory_id,subcategory",
        "Segment,Segment Title,Family,Family Title",
        "Category,Category Title,Subcategory,Subcategory Title",
    ],
)
@pytest.mark.parametrize("men", ["1,Men", ","])
def test_each_level_may_have_ids(header, men):
    text = lines(header, "1,Men,11,Hats", men + ",12,Shoes", "2,Women,21,Hats", "3,Toys,-,-")
    assert tree(text) == ["Men", "Men > Hats", "Men > Shoes", "Toys", "Women", "Women > Hats"]
    names = {"1": "Men", "11": "Hats", "12": "Shoes", "2": "Women", "21": "Hats", "3": "Toys"}
    assert ids(text) == names


def test_an_empty_parent_is_merged_beside_a_column_of_children(caplog):
    rows = ["Men,Shoes", ",Hats", "Shoes,Boots", ",Clogs"]
    below = ["Men > Hats", "Men > Shoes", "Men > Shoes > Boots", "Men > Shoes > Clogs"]
    assert tree(lines("Parent,Child", *rows)) == ["Men", *below]
    assert tree(lines("Parent,Child", "Men,", ",Shoes", *rows[1:])) == ["Men", *below]
    assert "Hats" in tree(lines("Parent,Child", ",Men", *rows))
    assert "Hats" in tree(lines("Parent,Child", "Men,Ties", *rows))
    assert "merged" not in caplog.text


@pytest.mark.parametrize(
    "header", ["Child,Parent", "name,parent", "Category,Parent Category", "parent,name"]
)
@pytest.mark.parametrize(
    "rows", ["Hats,Men Shoes, Hats,Women Ties,", ",Men Hats, Shoes, ,Women Hats, Ties,"]
)
def test_parents_may_be_merged_or_a_staircase_under_any_header(header, rows):
    step = -1 if header.startswith("parent") else 1
    text = lines(header, *(",".join(row.split(",")[::step]) for row in rows.split()))
    assert tree(text) == [
        "Men",
        "Men > Hats & Women > Hats",
        "Men > Shoes",
        "Women",
        "Women > Ties",
    ]


def test_a_spreadsheet_s_failed_look_up_is_no_class():
    right = ["Men", "Men > Hats"]
    assert tree(lines("name,parent", "Men,#N/A", "Hats,Men")) == right
    assert tree(lines("level 1,level 2", "Men,#N/A", "Men,Hats")) == right


def test_a_stray_empty_parent_is_a_root(caplog):
    assert "Rivers" in tree(lines("name,parent", "Novels,Books", "Tarns,Lakes", "Rivers,"))
    assert "an empty parent makes a root. If the cells were merged" in caplog.text
    assert "Rivers" in tree(lines("parent,name", "Books,Novels", ",Poems", "-,Rivers"))


def parents_of_codes(codes, header="code,title"):
    taxonomy = read(lines(header, *(f"{code},Trade {code}" for code in codes)), "a.csv")
    code = {node: label.removeprefix("Trade ") for node, label in taxonomy.labels.items()}
    assert sorted(code.values()) == sorted(codes)
    return {code[a]: code[b] for a, parents in taxonomy.parents.items() for b in parents}


@pytest.mark.parametrize("header", ["code,title", "NAICS Code,name", "ISCO08,label"])
@pytest.mark.parametrize(
    "families",
    [
        "11>111,112 111>1111 1111>11111 11111>111110",
        "31-33>311,325 311>3111 42>423",
        "0>01,02 1>11,12 9>91 11>111",
        "1>11,12 2>21",
        "01>0101,0102 0101>010121,010129",
        "A>A01 A01>A01A A01A>A01AA B>B01",
        "A> 01>01.1,01.2 01.1>01.11,01.12 01.2>01.21",
        "1>" + ",".join(f"1.{n}" for n in range(1, 13)),
        "1>101,102 2>201,202",
        "84>8401,8402 8401>840110,840140 8402>840211,840290",
        "10000000>10100000,10110000 10100000>10101500 10101500>10101501,10101510,10101511 "
        "11000000>11100000",
        "11-0000>11-1000,11-3000 11-1000>11-1010 11-1010>11-1011 11-3000>11-3110 10-0000>",
    ],
)
def test_codes_nest_by_prefix_in_any_order(header, families):
    pairs = [family.split(">") for family in families.split()]
    right = {child: top for top, some in pairs for child in some.split(",") if child}
    codes = sorted({*right, *dict(pairs)})
    random.Random(0).shuffle(codes)
    assert parents_of_codes(codes, header) == right


def random_serial_numbers(chance):
    top, size = chance.choice([12, 40, 150, 1300, 20_000]), chance.choice([3, 5, 8, 20, 60])
    start = chance.choice([chance.randint(10, top), 100, 101, 1001, 100_000])
    yield {chance.randrange(1, top) for _ in range(size)}
    yield {int(top ** chance.random()) for _ in range(size)}  # the later ones are mostly deleted
    yield {*range(1, chance.randint(2, 12)), *range(start, start + size)}
    yield {start, *(start + chance.randrange(top) for _ in range(size))}


@pytest.mark.parametrize("form", ["{}", "C{}", "{:02}"])
def test_serial_numbers_do_not_nest(form):
    chance = random.Random(form)
    for _ in range(1000):
        for numbers in random_serial_numbers(chance):
            with suppress(UnsureError):
                assert parents_by_prefix([form.format(number) for number in numbers]) == []


@pytest.mark.parametrize(
    ("codes", "doubt"),
    [
        ("1 2 14 17 25", "may nest by chance"),
        ("1 2 3 101 102 103", "may nest by chance"),
        ("A1 A2 A14 B1 B12", "may nest by chance"),
        ("500 510 512 520 600 610", "padded with zeros"),
        ("10000000 10100000 10101500 10110000", "padded with zeros"),
    ],
)
def test_codes_that_do_not_show_their_tree_get_a_warning(caplog, codes, doubt):
    assert parents_of_codes(codes.split()) == {}
    assert doubt in caplog.text


def test_members_may_go_on_beside_merged_levels():
    taxonomy = read(lines("L1,L2,members", "Men,Hats,Fez", ",,Beret"), "a.csv")
    typed = {t.subject.value for t in taxonomy.triples() if t.object.value == EX + "Men/Hats"}
    assert typed == {EX + "member:Fez", EX + "member:Beret"}


def test_markers_of_a_flat_list_make_no_tree():
    for text in ("- A\n* B\n• C\n", " 9. A\n10. B\n11. C\n", "a) A\nb) B\nc) C", "A\n- B\nC\n"):
        assert ids(text, "a.txt") == {"A": "A", "B": "B", "C": "C"}


LEVELS = [
    lines("Men,Shoes,Boots", "Men,Hats,", "Women,Hats,"),
    lines("Men,Shoes,Boots", ",Hats,", "Women,Hats,"),
    lines("Men,,", ",Shoes,", ",,Boots", ",,", ",Hats,", "Women,,", ",Hats,"),
    lines("Men,-,-", "Men,Shoes,Boots", "Men,Hats,N/A", "Women,Hats"),
]


@pytest.mark.parametrize("body", LEVELS)
@pytest.mark.parametrize(
    "header",
    [
        "Level 1,Level 2,Level 3",
        "L1,L2,L3",
        "lvl_0,lvl_1,lvl_2",
        "Tier 1,Tier 2,Tier 3",
        "Cat1,Cat2,Cat3",
        "Category Level 1,Category Level 2,Category Level 3",
        "L1 Category,L2 Category,L3 Category",
        "Level 1 name,Level 2 name,Level 3 name",
        "First level,Second level,Third level",
        "Top level,Level 2,Level 3",
        "Category,Sub-category,Sub-sub-category",
        "Category,Subcategory 1,Subcategory 2",
        "Main category,Category,Subcategory",
        "Parent category,Category,Subcategory",
        "Department,Category,Subcategory",
        "Segment Title,Family Title,Class Title",
        "Category,Subcategory,Product type",
        "Topic,Subtopic,Subsubtopic",
    ],
)
def test_level_columns(header, body):
    assert tree(header + "\n" + body) == TREE


WORDPRESS = lines(
    "15,3,Men,men,0", "16,4,Shoes,shoes,15", "3,5,Boots,boots,16",
    "18,6,Hats,hats,15", "19,7,Women,women,0", "20,8,Hats,hats-women,19",
)  # fmt: skip
TABLES = [
    LEVELS[2],
    "name\n" + outline("", "\t", "\t\t"),
    "```csv\nL1,L2,L3\n" + LEVELS[1] + "```\n",
    "Category,,\n" + LEVELS[2],
    lines("Level 3,Level 2,Level 1", "Boots,Shoes,Men", ",Hats,Men", ",Hats,Women"),
    lines("Subcategory 2,Subcategory,Category", "Boots,Shoes,Men", ",Hats,Men", ",Hats,Women"),
    lines("Category,Subcategory,Name", "Men,Shoes,Boots", ",Hats,", "Women,Hats,Hats"),
    lines("Name,L1,L2", "Men,,", "Boots,Men,Shoes", "Hats,Men,", "Women,,", "Hats,Women,Hats"),
    lines("L1 ID,L1,L2 ID,L2,L3", "1,Men,1,Shoes,Boots", "1,Men,2,Hats,", "2,Women,1,Hats,"),
    lines(
        "category_id,category,subcategory_id,subcategory,subsubcategory",
        *("1,Men,1,Shoes,Boots", "1,Men,2,Hats,", "2,Women,1,Hats,"),
    ),
    "name\n" + OUTLINES[0],
    "name,notes\n" + OUTLINES[0].replace("\n", ",none\n"),
    "Name\tSlug\n" + outline("", "— ", "— — ").replace("\n", "\tx\n"),
    "level,name\n" + outline("1,", "2,", "3,"),
    "code,name\n" + outline("1,", "1.1,", "1.1.1,", "1.2,", "2,", "2.1,"),
    "code,name\n" + outline("A,", "A.1,", "A.1.1,", "A.2,", "B,", "B.1,"),
    "No.,Title\n" + outline("1.,", "1.1,", "1.1.1,", "1.2,", "2.,", "2.1,"),
    "path\n" + lines(*TREE).replace(" > ", "/"),
    "name,full path\n" + lines(*(f"{path.split()[-1]},{path}" for path in TREE)),
    lines("name,breadcrumb", "Boots,Men > Shoes", "Hats,Men", "Hats,Women"),
    lines("name,path", "Men,1", "Shoes,1/2", "Boots,1/2/3", "Hats,1/4", "Women,5", "Hats,5/6"),
    lines("parent,child", "Men,Shoes", "Men > Shoes,Boots", "Men,Hats", "Women,Hats"),
    *(
        lines("name,parent", f"Boots,Men{sign}Shoes", "Shoes,Men", "Hats,Men", "Hats,Women", "Men,")
        for sign in (">", "/", " / ", "\\", "::")
    ),
    "term_id,term_taxonomy_id,name,slug,parent\n" + WORDPRESS,
    "Term ID,Count,Term Name,Term Slug,Parent ID\n" + WORDPRESS,
    "cat_ID,count,cat_name,category_nicename,category_parent\n" + WORDPRESS,
    "key,count,name,slug,parent key\n" + WORDPRESS,
    "id,count,name,slug,parent\n"
    + WORDPRESS.replace(",15\n", ",men\n").replace(",19\n", ",women\n").replace(",16", ",shoes"),
    lines(
        "Relational ID System,,,Tiered Categories,,",
        "Unique ID,Parent,Name,Tier 1,Tier 2,Tier 3",
        *("1,,Men,Men,,", "2,1,Shoes,Men,Shoes,", "3,2,Boots,Men,Shoes,Boots"),
        *("4,1,Hats,Men,Hats,", "W5,,Women,Women,,", "6,W5,Hats,Women,Hats,"),
    ),
]


@pytest.mark.parametrize("text", TABLES)
def test_tables(text):
    assert tree(text) == TREE


@pytest.mark.parametrize(
    ("name", "header", "row"),
    [
        ("a.txt", "# Google_Product_Taxonomy_Version: 2021-09-21\n", "{id} - {path}"),
        ("a.txt", "", "{id:<6} : {path}"),
        ("a.txt", "", "{id}\t{path}"),
        ("a.csv", "", "{id},{levels}"),
        ("a.csv", "ID,L1,L2,L3,Notes\n", "{id},{levels},x"),
        ("a.csv", "id,name\n", "{id},{path}"),
        ("a.csv", "google_id,full_path\n", "{id},{path}"),
        ("a.csv", "id,name,path\n", "{id},{name},{path}"),
        ("a.csv", "id,name,parent\n", "{id},{name},{parent}"),
        ("a.csv", "category\n", "{id} - {path}"),
    ],
)
@pytest.mark.parametrize("seed", range(5))
def test_ids_beside_paths_in_any_order_with_or_without_rows_for_steps(name, header, row, seed):
    rng = random.Random(seed)
    paths = {()}
    while len(paths) < 25:
        paths.add((*rng.choice(sorted(paths))[:2], rng.choice(["Hats", "Men", "Labels", "Other"])))
    paths = sorted(paths - {()})
    inner = {path[:-1] for path in paths}
    if "parent" in header:  # or else a parent's name could mean a namesake further down
        inner = {path for path in inner if len(path) > 1}
    listed = [path for path in paths if path not in inner or seed < 2 or rng.random() < 0.5]
    rng.shuffle(listed)
    text = header + lines(
        *(
            row.format(
                id=i,
                path=" > ".join(path),
                name=path[-1],
                parent=" > ".join(path[:-1]),
                levels=",".join([*path, "", ""][:3]),
            )
            for i, path in enumerate(listed, 1)
        )
    )
    assert tree(text, name) == sorted(" > ".join(path) for path in paths)
    assert ids(text, name).items() >= {str(i): p[-1] for i, p in enumerate(listed, 1)}.items()


def test_shopifys_ids_are_iris():
    text = (
        "# Format: {GID} : {Category name}\n\ngid://shop/aa   : Men\ngid://shop/aa-1 : Men > Hats"
    )
    assert ids(text, "a.txt") == {"gid://shop/aa": "Men", "gid://shop/aa-1": "Hats"}


def test_a_number_in_front_of_a_path_is_not_always_an_id():
    text = lines("100 - 200 m races > Men", "100 - 200 m races > Women")
    assert tree(text, "a.txt") == ["100 - 200 m races", *text.splitlines()]


@pytest.mark.parametrize("seed", range(10))
def test_parents_as_paths_in_any_order(seed):
    rows = ["Men,", "Clothing,Men", "Clothing,Women", "Shirts,Men > Clothing"]
    rows += ["Dresses,Women > Clothing", "Gowns,Women > Clothing > Dresses", "Maxi,Dresses"]
    rows = [row for row in rows if seed % 2 or row != "Clothing,Women"]
    random.Random(seed).shuffle(rows)
    assert tree(lines("name,parent", *rows)) == [
        *("Men", "Men > Clothing", "Men > Clothing > Shirts", "Women", "Women > Clothing"),
        *(f"Women > Clothing > Dresses{rest}" for rest in ("", " > Gowns", " > Maxi")),
    ]


def test_a_name_under_two_parents_is_one_class_and_the_message_says_how_to_part_them(caplog):
    assert "Men > Hats & Women > Hats" in tree("name,parent\nHats,Men\nHats,Women\n")
    assert "'Hats'" in caplog.text
    assert "write its name as a path: 'Men > Hats'" in caplog.text
    caplog.clear()
    assert len(tree("name,parent\nMen > Hats,Men\nWomen > Hats,Women\nCaps,Men|Women\n")) == 5
    assert "namesakes" not in caplog.text


def test_ids_differ_by_case_and_a_parent_needs_its_case_only_then():
    text = lines("id,name,parent", "aB,Animals,", "Ab,Cars,", "x1,Dogs,aB", "x2,Pugs,X1")
    assert tree(text) == ["Animals", "Animals > Dogs", "Animals > Dogs > Pugs", "Cars"]


def test_a_slash_in_a_name_is_no_step():
    text = lines("TV > Audio/Video", "TV > Audio > Video", "A/B > C", "A > B > C")
    assert len(tree(text, "a.txt")) == 9


def test_wordpress_writes_entities():
    text = lines("term_id,name,parent", "1,Food &amp; Drink,0", "2,Tea,1")
    assert tree(text) == ["Food & Drink", "Food & Drink > Tea"]


def test_other_columns_change_neither_the_iris_nor_the_tree_of_a_flat_table():
    for header in ("term_id,name,level", "weight,name,group", "size,name,path"):
        assert ids(lines(header, "2,Chess,3", "2.5,Go,1")) == {"Chess": "Chess", "Go": "Go"}
        assert tree(lines(header, "2,Chess,3", "2.5,Go,1")) == ["Chess", "Go"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("L1,L2\n,Hats\nMen,Shoes\n", "csv:2: the first level is empty"),
        ("name,parent_id\nBooks,\nNovels,15\n", "csv:3: the parent '15' is an id, and no column"),
        ("id,name,parent\naB,A,\nAb,B,\n1,C,ab\n", "csv:4: the parent 'ab' differs only in case"),
        ("id,name\n1,Men\n2,Men\n3,Men > Hats\n", "csv:4: several rows are called 'Men'"),
        ("name,parent\nHats,A > B\nHats,C\nCaps,Hats\n", "csv:4: several rows are called 'Hats'"),
        ("Book\nAuthor\nName, ID\nPublisher\n", "no header row"),
        ("1,Lakes,\n2,Tarns,1\n3,Ponds,1\n", "no header row"),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_cause(text, message):
    with pytest.raises(InputError, match=message):
        tree(text)
