"""One view of BioC's XML and JSON, which checks the shape of what it is asked for."""

from typing import Any

from cid_model.formats import limits
from cid_model.formats.problems import quoted
from cid_model.formats.xml_records import Element, text_of

_CHILDREN = {name: f"{name}s" for name in ("passage", "sentence", "annotation", "relation")}
_ATTRIBUTE_CHILDREN = {"location": "locations", "node": "nodes"}


class Node:
    """A document, passage, sentence, annotation, location or relation. A wrong shape raises ValueError."""

    __slots__ = ("_members", "infons", "line")

    def __init__(self, members: dict[str, Any], line: int) -> None:
        self._members, self.line = members, line
        infons = members.get("infons")
        self.infons = (
            {key.lower(): value for key, value in infons.items()} if isinstance(infons, dict) else {}
        )

    @classmethod
    def from_xml(cls, element: Element, first_line: int) -> "Node":
        infons: dict[str, str] = {}
        members: dict[str, Any] = {"infons": infons, "id": element.get("id")}
        for child in element:
            tag = str(child.tag)
            if tag == "infon":
                infons[child.get("key", "")] = text_of(child).strip()
            elif tag in _ATTRIBUTE_CHILDREN:
                members.setdefault(_ATTRIBUTE_CHILDREN[tag], []).append(dict(child.items()))
            elif tag in _CHILDREN:
                members.setdefault(_CHILDREN[tag], []).append(cls.from_xml(child, first_line))
            elif tag in ("id", "offset", "text"):
                members[tag] = text_of(child)
        return cls(members, first_line + (element.sourceline or 1) - 1)

    def children(self, key: str) -> list["Node"]:
        items = self._members.get(key) or []
        if isinstance(items, list):
            limits.check(len(items), limits.MAX_ANNOTATIONS, key)
            nodes = [Node(item, self.line) if isinstance(item, dict) else item for item in items]
            if set(map(type, nodes)) <= {Node}:
                return nodes
        raise ValueError(f"Its {key} are not a list of objects.")

    def string(self, key: str) -> str:
        value = self._members.get(key, "")
        return value if isinstance(value, str) else _string(value)

    def number(self, key: str) -> int:
        if type(value := self._members.get(key)) is int and value >= 0:
            return value
        text = self.string(key).strip().removesuffix(".0")
        if not text.isdecimal() or len(text) > 12:
            raise ValueError(f"Its {key}, {quoted(text)}, is not a whole number.")
        return int(text)

    def infon(self, *keys: str) -> str:
        """The first of these that has a value. Keys are in lower case."""
        for key in keys:
            if key in self.infons and (value := _string(self.infons[key])):
                return value
        return ""


def _string(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return "|".join(item for item in value if isinstance(item, str))
    return str(value) if isinstance(value, int | float) else ""
