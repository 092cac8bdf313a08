"""Small EPUB 3 books, which also have EPUB 2's table of contents."""

import base64
import io
import zipfile

PICTURE = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
)
CONTAINER = """<?xml version="1.0"?>
<container version="1.0" xmlns="urn:oasis:names:tc:opendocument:xmlns:container"><rootfiles>
<rootfile full-path="OPS/book.opf" media-type="application/oebps-package+xml"/>
</rootfiles></container>"""
PACKAGE = """<?xml version="1.0" encoding="UTF-8"?>
<package xmlns="http://www.idpf.org/2007/opf" version="3.0" unique-identifier="id">
<metadata xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:identifier id="id">book</dc:identifier>
<dc:title>回家</dc:title><dc:language>zh</dc:language>
<meta property="dcterms:modified">2025-01-01T00:00:00Z</meta></metadata>
<manifest><item id="nav" href="nav.xhtml" media-type="application/xhtml+xml" properties="nav"/>
<item id="ncx" href="toc.ncx" media-type="application/x-dtbncx+xml"/>
<item id="picture" href="a.png" media-type="image/png"/>
<item id="one" href="%E4%B8%80.xhtml" media-type="application/xhtml+xml"/></manifest>
<spine toc="ncx"><itemref idref="one"/></spine></package>"""
NCX = """<?xml version="1.0" encoding="UTF-8"?>
<ncx xmlns="http://www.daisy.org/z3986/2005/ncx/" version="2005-1">
<head><meta name="dtb:uid" content="book"/></head><docTitle><text>回家</text></docTitle>
<navMap><navPoint id="a" playOrder="1"><navLabel><text>第一章</text></navLabel>
<content src="%E4%B8%80.xhtml"/></navPoint></navMap></ncx>"""
CONTENTS = '<nav epub:type="toc"><ol><li><a href="%E4%B8%80.xhtml">第一章</a></li></ol></nav>'
CHAPTER = """<h1 id="top">第一章</h1>
<p class="first" id="p1">　　妈妈来了<a epub:type="noteref"
href="#n1"><sup>[1]</sup></a>，很<em>高兴</em>。</p>
<!-- 别动 --><div><img src="a.png" alt="图"/></div>
<p>不知道&#x3002;<br/>
  盐&amp;<ruby>糖<rt>táng</rt></ruby></p>
<ul><li>走吧</li></ul>
<aside epub:type="footnote" id="n1"><p>她住在城里。</p></aside>"""


def page(body):
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE html>
<html xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops">
<head><title>回家</title><style>p {{ font-family: "宋体" }}</style></head>
<body>
{body}
</body></html>
"""


def book(body=CHAPTER, changes=()):
    members = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": CONTAINER,
        "OPS/book.opf": PACKAGE,
        "OPS/toc.ncx": NCX,
        "OPS/nav.xhtml": page(CONTENTS),
        "OPS/a.png": PICTURE,
        "OPS/一.xhtml": page(body),
    } | dict(changes)
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in members.items():
            if content is not None:
                packing = zipfile.ZIP_STORED if name == "mimetype" else zipfile.ZIP_DEFLATED
                archive.writestr(zipfile.ZipInfo(name), content, packing)
    return stream.getvalue()


def members(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def chapter(data):
    return members(data)["OPS/一.xhtml"].decode().partition("<body>\n")[2].partition("\n</body>")[0]
