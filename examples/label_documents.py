"""Learn classes from a folder a class, then give a new text its label and its keywords."""

import xmlsift
from xmlsift import sample

new = {"note": "<p>The telescope found a faint planet in orbit around a red dwarf star.</p>"}

(prediction,) = xmlsift.train_classifier(sample.DOCUMENTS).predict(new)
(extracted,) = xmlsift.keywords(new)
print(f"{prediction.label}: {', '.join(keyword.text for keyword in extracted.keywords)}")
