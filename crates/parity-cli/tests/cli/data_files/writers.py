"""Writes the same data with two libraries, as `one` and `two`, and then once for each planted change."""

import os
import subprocess
import sys
import tarfile
import warnings
import zipfile
from datetime import datetime
from importlib import import_module
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

HEADER = ["id", "customer", "total", "placed", "paid", "gross"]
NAMESPACE = "urn:example:orders"


def orders() -> list[list[Any]]:
    return [
        [1, " Zoë & <Co> ", 0.1, datetime.fromisoformat("2024-01-02T03:04:05"), True, "=C2*Rate"],
        [2, "007", 19.99, datetime.fromisoformat("2024-02-29"), False, "=C3*Rate"],
    ]


def with_openpyxl() -> None:
    book = import_module("openpyxl").Workbook()
    book.active.title = "Orders"
    for row in [HEADER, *orders()]:
        book.active.append(row)
    notes = book.create_sheet("Notes")
    notes["A1"], notes["B3"], notes["A4"] = "Title", 1.2, "site"
    notes.merge_cells("A1:B1")
    notes["A1"].comment = import_module("openpyxl.comments").Comment("Checked", "")
    notes["A4"].hyperlink = "https://example.com/a"
    defined = import_module("openpyxl.workbook.defined_name").DefinedName
    book.defined_names["Rate"] = defined("Rate", attr_text="'Notes'!$B$3")
    book.save("one")


def with_xlsxwriter(change: str) -> None:
    options = {"default_date_format": "dd/mm/yy", "date_1904": change == "from-1904"}
    book = import_module("xlsxwriter").Workbook(change, options)
    sheet, notes = book.add_worksheet("Orders"), book.add_worksheet("Notes")
    sheet.write_row(0, 0, HEADER, book.add_format({"bold": True}))
    for index, row in enumerate(orders()):
        sheet.write_row(index + 1, 0, row)
    notes.merge_range("A1:B1", "Title", book.add_format())
    notes.write("B3", 1.2)
    notes.write_comment("A1", "Unchecked" if change == "comment" else "Checked")
    notes.write_url("A4", "https://example.com/" + ("b" if change == "link" else "a"), string="site")
    book.define_name("Rate", "=Notes!$B$4" if change == "name" else "=Notes!$B$3")
    cells: dict[str, tuple[Any, ...]] = {
        "value": ("C3", 19.98),
        "type": ("A2", "1"),
        "date": ("D2", 45293.12783564815),
        "formula": ("F3", "=C2*Rate"),
        "result": ("F3", "=C3*Rate", None, 24),
        "stray": ("H2", "x"),
    }
    if change in cells:
        sheet.write(*cells[change])
    elif change == "hidden":
        notes.hide()
    elif change in ("chart", "columns"):
        chart = book.add_chart({"type": "bar" if change == "chart" else "column"})
        chart.add_series({"values": "=Orders!$C$2:$C$3"})
        notes.insert_chart("D1", chart)
    elif change in ("locked", "password", "sortable", "unlocked", "open-range"):
        notes.protect("secret" if change == "password" else "", {"sort": change == "sortable"})
        notes.write("B3", 1.2, book.add_format({"locked": change != "unlocked"}))
        if change == "open-range":
            notes.unprotect_range("B2:C9")
    elif change in ("picture-at-B2", "picture-at-B3"):
        import_module("PIL.Image").new("RGB", (4, 4)).save("picture.png")
        notes.insert_image(change[-2:], "picture.png")
    elif change in ("enforced", "advised"):
        notes.data_validation(
            "B3", {"validate": "list", "source": [1, 2], "show_error": change == "enforced"}
        )
    book.close()


def xlsx() -> None:
    with_openpyxl()
    for change in ["two", "from-1904", "value", "type", "date", "formula", "result", "stray"]:
        with_xlsxwriter(change)
    for change in ["hidden", "comment", "link", "name", "chart", "columns", "enforced", "advised"]:
        with_xlsxwriter(change)
    for change in [
        "locked",
        "password",
        "sortable",
        "unlocked",
        "open-range",
        "picture-at-B2",
        "picture-at-B3",
    ]:
        with_xlsxwriter(change)
    edit("unstyled", {b'<c r="A2"': b'<c r="A2" s="99"'})
    # Excel writes a formula that was filled down only once.
    first, second = b'<f t="shared" ref="F2:F3" si="0">C2*Rate', b'<f t="shared" si="0"/>'
    edit("shared", {b"<f>C2*Rate": first, b"<f>C3*Rate</f>": second})
    edit("misplaced", {b'<row r="3"': b'<row r="2"'})


def edit(name: str, replacements: dict[bytes, bytes]) -> None:
    with zipfile.ZipFile("two") as source, zipfile.ZipFile(name, "w") as target:
        for part in source.namelist():
            text = source.read(part)
            for old, new in replacements.items():
                text = text.replace(old, new)
            target.writestr(part, text)


def archive() -> None:
    os.umask(0o022)
    files = {"d/a.txt": b"first\n", "b.txt": b"second\n"}
    Path("d").mkdir()
    for name, content in files.items():
        Path(name).write_bytes(content)
    subprocess.run(["jar", "--create", "--no-manifest", "--file", "one", "b.txt", "d"], check=True)
    warnings.simplefilter("ignore")
    for change in ["two", "content", "mode", "repeat", "escape"]:
        with zipfile.ZipFile(change, "w") as zipped:
            more = {"repeat": [("b.txt", b"second\n")], "escape": [("../b.txt", b"x")]}.get(change, [])
            for name, content in [*files.items(), *more]:
                member = zipfile.ZipInfo(name)
                member.external_attr = (0o100600 if (change, name) == ("mode", "b.txt") else 0o100644) << 16
                zipped.writestr(member, content.replace(b"first", b"1st") if change == "content" else content)
    with tarfile.open("tar", "w:gz") as packed:
        for name in files:
            packed.add(name)
    Path("flipped").write_bytes(Path("two").read_bytes().replace(b"second", b"Second"))
    Path("lying").write_bytes(Path("two").read_bytes().replace(b"\x06\0\0\0", b"\x05\0\0\0", 1))
    for marked, name in [("marked", "é.txt"), ("unmarked", "??.txt")]:
        with zipfile.ZipFile(marked, "w") as zipped:
            zipped.writestr(name, b"")
    Path("unmarked").write_bytes(Path("unmarked").read_bytes().replace(b"??.txt", "é.txt".encode()))
    Path("program").write_bytes(b"#!/bin/sh\n" + Path("two").read_bytes())


def image() -> None:
    pillow, png = import_module("PIL.Image"), import_module("png")
    picture = pillow.new("RGB", (40, 30))
    picture.putdata([(x * 6, y * 8, 100) for y in range(30) for x in range(40)])
    picture.save("one", "PNG")
    for change in ["two", "pixel", "opacity", "deep", "size"]:
        rows = [[257 * it for x in range(40) for it in (x * 6, y * 8, 100, 255)] for y in range(30)]
        channel, step = {"pixel": (0, 3 * 257), "opacity": (3, -257), "deep": (2, 1)}.get(change, (0, 0))
        rows[7][5 * 4 + channel] += step
        rows = rows[:-1] if change == "size" else rows
        with open(change, "wb") as file:
            png.Writer(40, len(rows), greyscale=False, alpha=True, bitdepth=16, interlace=True).write(
                file, rows
            )
    exif = pillow.Exif()
    exif[0x112] = 6
    picture.save("turned", "PNG", exif=exif)
    picture.save("moving", "PNG", save_all=True, append_images=[picture.rotate(90)])
    picture.save("jpeg", "JPEG")
    picture.save("progressive", "JPEG", progressive=True, comment="other")


def xml() -> None:
    lxml = import_module("lxml.etree")
    for name, library, totals in [("one", ElementTree, "57"), ("two", lxml, "57"), ("changed", lxml, "58")]:
        root = library.Element(
            f"{{{NAMESPACE}}}orders", **({"nsmap": {None: NAMESPACE}} if library is lxml else {})
        )
        for total in totals:
            attributes = [("for", "Zoë & <Co>"), ("paid", "yes")][:: -1 if library is lxml else 1]
            order = library.SubElement(root, f"{{{NAMESPACE}}}order", dict(attributes))
            library.SubElement(order, f"{{{NAMESPACE}}}total").text = total
        options = {"pretty_print": True, "encoding": "ISO-8859-1"} if library is lxml else {}
        Path(name).write_bytes(library.tostring(root, **options))


def html() -> None:
    html5lib, soup = import_module("html5lib"), import_module("bs4").BeautifulSoup
    rows = '<tr class="a" id="b"><td>Zoë &amp; Co</td><td>5</td></tr><tr><td>Ann</td><td>7</td></tr>'
    page = f"<html><head><title>Orders</title></head><body><table><tbody>{rows}</tbody></table></body></html>"
    shortest = html5lib.serialize(html5lib.parse(page), quote_attr_values="spec")
    Path("one").write_text(f"<html>{shortest}", encoding="utf-8")
    for name, text in [("two", page), ("changed", page.replace(">7<", ">8<"))]:
        Path(name).write_text(soup(text, "html.parser").prettify(formatter="html"), encoding="utf-8")


def toml() -> None:
    for name, library, total in [
        ("one", "tomli_w", 19.99),
        ("two", "tomlkit", 19.99),
        ("changed", "tomlkit", 19.98),
    ]:
        records = [dict(zip(HEADER, row, strict=True)) for row in orders()]
        records[1]["total"] = total
        text = import_module(library).dumps({"orders": records, "limits": {"rows": [1, 2]}})
        Path(name).write_text(text, encoding="utf-8")


{"xlsx": xlsx, "archive": archive, "image": image, "xml": xml, "html": html, "toml": toml}[sys.argv[1]]()
