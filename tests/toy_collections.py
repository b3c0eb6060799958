"""Generated articles whose words, sentences and elements the tests know without asking xmlsift."""

import random
from dataclasses import dataclass, field

# None of these is a stop word or is changed by the stemmer.
WORDS = [first + rest for first in "bdgk" for rest in ("ox", "ump", "alt", "irk")]


@dataclass
class Block:
    tag: str
    path: str
    sentences: list = field(default_factory=list)  # lists of words
    linked: list = field(default_factory=list)  # the words of its inline phrases

    @property
    def words(self):
        return [word for sentence in self.sentences for word in sentence]


@dataclass
class Article:
    xml: str
    blocks: list  # the title, then the paragraphs

    @property
    def words(self):
        return [word for block in self.blocks for word in block.words]

    @property
    def paragraphs(self):
        return self.blocks[1:]


def draw(rng, count):
    return rng.choices(WORDS, [1 / rank for rank in range(1, len(WORDS) + 1)], k=count)


def article(rng):
    blocks = [Block("title", "/article[1]/title[1]", [draw(rng, rng.randint(1, 3))])]
    xml = f"<article><title>{' '.join(blocks[0].words)}</title>"
    for number in range(1, rng.randint(1, 4) + 1):
        block, written = Block("p", f"/article[1]/p[{number}]"), []
        for _ in range(rng.randint(2, 3)):
            words = draw(rng, rng.randint(4, 7))
            block.sentences.append(words)
            if rng.random() < 0.4:
                block.linked += words[2:3]
                words = [*words[:2], f"<i>{words[2]}</i>", *words[3:]]
            written.append(" ".join(words) + ".")
        blocks.append(block)
        xml += f"<p>{' '.join(written)}</p>"
    return Article(xml + "</article>", blocks)


def collection(seed, size=25):
    rng = random.Random(seed)
    return {f"d{number:03}": article(rng) for number in rng.sample(range(1000), size)}


def sources(articles):
    return {name: each.xml for name, each in articles.items()}


def queries(seed, count=10):
    rng = random.Random(seed)
    return [rng.sample(WORDS, rng.randint(1, 5)) for _ in range(count)]


def docs(index, query, **options):
    return {hit.doc for hit in index.search(query, 10**6, **options)}
