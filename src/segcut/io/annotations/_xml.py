"""XML as annotation tools write it."""

from pathlib import Path
from typing import Any, NoReturn
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from segcut.io.read import reading
from segcut.io.text import read_bytes


def read_xml(path: Path) -> Element:
    """The root, with tags in lower case and without prefixes."""
    builder, parser = TreeBuilder(), expat.ParserCreate()
    parser.StartElementHandler = lambda tag, _: builder.start(_plain(tag), {})
    parser.EndElementHandler = lambda tag: builder.end(_plain(tag))
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler = _refuse_entity
    with reading(path):
        try:
            parser.Parse(read_bytes(path), True)
        except expat.ExpatError as error:
            raise ValueError(f"it is not valid XML: {error}") from None
    return builder.close()


def text_of(element: Element, path: str) -> str:
    return element.findtext(path, "").strip()


def _plain(tag: str) -> str:
    return tag.rpartition(":")[2].lower()


def _refuse_entity(name: str, *_: Any) -> NoReturn:
    raise ValueError(f"it declares the XML entity {name}; entities can expand without bound")
