"""XML, read without fetching anything or expanding entities."""

import re
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from interloom.loaders.files import File

_OPENING = re.compile(
    rb'(?m)^ *(?:(?P<xml><(?:\?xml|graphml|[Pp]athway|rdf:RDF)[\s>])|\[\s*\{\s*"(?:numberVerif|CXVersion|metaData))'
)


def root_name(file: File) -> str | None:
    """The name of the first element, without its prefix; None unless the file is XML."""
    start = file.data[:20_000].lstrip()
    found = re.search(rb"<(?:[\w.-]+:)?([A-Za-z][\w.-]*)[\s>/]", re.sub(rb"(?s)<!--.*?(?:-->|$)", b"", start))
    return found[1].decode() if found and start.startswith((b"<?", b"<!", found[0])) else None


def refuse_preface(file: File) -> None:
    """XML or CX below a comment or a title would otherwise be taken for a table."""
    start = file.data[:20_000]
    if not start.lstrip().startswith((b"<", b"[", b"{")) and (found := _OPENING.search(start)):
        kind, line = "XML" if found["xml"] else "CX", start.count(b"\n", 0, found.start()) + 1
        raise file.error(line, f"{kind} starts here, and allows no comment or title. Delete the text above it.")


def read_xml(file: File) -> Element:
    """The root element, with namespaces taken off all names."""
    try:
        root = fromstring(file.data.decode().lstrip())
    except ParseError as error:
        raise file.error(error.position[0], f"this is not valid XML ({str(error).split(':')[0]}).") from None
    except DefusedXmlException:
        raise file.error(None, "it declares XML entities, which are not expanded. Save it without them.") from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        element.attrib = {name.rpartition("}")[2]: value for name, value in element.attrib.items()}
    return root
