"""Made-up files, and a plain view of what was read from them."""

import io
import zipfile
from xml.sax.saxutils import escape

import numpy as np

CLEAN = "date,visits\n2024-01-12,845\n2024-01-13,1080\n2024-01-14,990\n"
VISITS = {"visits": {"2024-01-12": 845, "2024-01-13": 1080, "2024-01-14": 990}}

POSTS = """\ufeff<?xml version="1.0" encoding="utf-8"?>
<posts>
  <row Id="1" PostTypeId="2" ParentId="4" CreationDate="2024-01-01T08:00:00.000" OwnerUserId="7" />
  <row Id="2" PostTypeId="1" CreationDate="2024-01-01T09:00:00.123" OwnerUserId="5"
       Tags="&lt;c#&gt;&lt;.net&gt;" Body="&lt;p&gt;a, &quot;b&quot;&#xA;" />
  <row Id="3" PostTypeId="2" ParentId="2" CreationDate="2024-01-02T10:00:00.000" OwnerUserId="7" />
  <row Id="4" PostTypeId="1" CreationDate="2024-01-03T11:00:00.000" Tags="|c++|c#|" />
  <row Id="5" PostTypeId="5" CreationDate="2024-01-03T12:00:00.000" OwnerUserId="7" />
  <row Id="6" PostTypeId="2" ParentId="99" CreationDate="2024-01-03T13:00:00.000"
       OwnerUserId="-1" />
</posts>
"""


def values(reading):
    return {
        series.unique_id: {
            label: None if np.isnan(y) else y
            for label, y in zip(series.stamps.labels(), series.y.tolist(), strict=True)
        }
        for series in reading.items
    }


def counts(reading):
    return {series.unique_id: series.y.tolist() for series in reading.items}


def events(reading):
    return {each.user: sorted(each.stamps.labels()) for each in reading.items}


def workbook(merged=(), **sheets):
    """The least that is an xlsx. Each sheet maps references such as `B2` to cells.

    A number in a list is a date's serial number.
    """
    main = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    links = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    package = 'xmlns="http://schemas.openxmlformats.org/package/2006/relationships"'
    relationships = f"<Relationships {package}>{{}}</Relationships>"
    listed = [f'<sheet name="{name}" sheetId="{n}" r:id="s{n}"/>' for n, name in enumerate(sheets)]
    targets = [
        f'<Relationship Id="s{n}" Type="{links}/worksheet" Target="worksheets/{n}.xml"/>'
        for n in range(len(sheets))
    ]
    book = f'<Relationship Id="b" Type="{links}/officeDocument" Target="xl/workbook.xml"/>'
    parts = {
        "_rels/.rels": relationships.format(book),
        "xl/workbook.xml": f'<workbook {main} xmlns:r="{links}"><sheets>{"".join(listed)}</sheets>'
        "</workbook>",
        "xl/_rels/workbook.xml.rels": relationships.format("".join(targets)),
        "xl/styles.xml": f'<styleSheet {main}><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/>'
        "</cellXfs></styleSheet>",
    }
    merges = "".join(f'<mergeCell ref="{cells}"/>' for cells in merged)
    for n, cells in enumerate(sheets.values()):
        rows = "".join(f"<row>{_cell(*each)}</row>" for each in cells.items())
        parts[f"xl/worksheets/{n}.xml"] = (
            f"<worksheet {main}><sheetData>{rows}</sheetData><mergeCells>{merges}</mergeCells>"
            "</worksheet>"
        )
    return zipped(parts)


def zipped(parts):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def _cell(reference, value):
    if isinstance(value, list):
        return f'<c r="{reference}" s="1"><v>{value[0]}</v></c>'
    if not isinstance(value, str):
        return f'<c r="{reference}"><v>{value}</v></c>'
    return f'<c r="{reference}" t="{"e" if value[0] == "#" else "str"}"><v>{escape(value)}</v></c>'
