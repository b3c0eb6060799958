"""An element's own XML."""

from xmlsift.documents.document import Document, inherit, start_tag_attributes


def original_xml(document: Document, element: int) -> str:
    """The element as written, made to stand alone: with the namespaces in scope, and no named entities."""
    from xmlsift.documents.repair import repair, without_named_entities
    from xmlsift.documents.supplying import without_supplied

    elements = document.elements
    declarations: dict[str, str] = {}
    for ancestor in document.lineage(element)[:-1]:
        attributes, _ = start_tag_attributes(document.xml, int(elements["source_start"][ancestor]))
        declarations |= {name: value for name, value in attributes.items() if name.startswith("xmlns")}
    source = document.xml[elements["source_start"][element] : elements["source_end"][element]]
    return without_named_entities(repair(inherit(without_supplied(source), declarations))[0]).decode()
