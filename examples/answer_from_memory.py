"""Find the sentence that answers a question, in documents that never touch the disk as files."""

from tempfile import TemporaryDirectory

import xmlsift

documents = {
    "kettle": "<manual><p>Fill the kettle to the line. Descale it with citric acid once a month.</p></manual>",
    "toaster": "<html><p>Unplug the toaster before you empty its crumb tray.</p></html>",
}

with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
    xmlsift.build([], folder, documents=documents)
    (hit,) = xmlsift.Index.open(folder).search("How do I descale it?", k=1, unit="passage", syntax="plain")
    print(f"{hit.doc}, characters {hit.offset} to {hit.offset + hit.length}: {hit.text}")
