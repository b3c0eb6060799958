"""Debian's BaseX, with a stemmed full-text index. Times are taken inside it, warm, so Java's start does not count."""

import os
import subprocess

_COUNT = """
declare variable $texts external;
let $queries := tokenize($texts, '\\|')
for $round in 1 to 3
return prof:track(
  sum(for $query in $queries return count(ft:search('set', $query, map { 'mode': 'any word' })/root()))
)?time div count($queries)
"""
# The context is taken from the text node of the match alone, which is the least that could be done.
_CONCORDANCE = """
declare variable $texts external;
for $round in 1 to 2
let $done := prof:track(count(
  for $marked in ft:mark(db:open('set')//*[text() contains text { $texts } using stemming])/mark
  let $left := string($marked/preceding-sibling::text()[1])
  return string-join((
    substring($left, string-length($left) - 39), $marked, substring($marked/following-sibling::text()[1], 1, 40)
  ))[. != '']
))
return ($done?value, $done?time)
"""


class Database:
    def __init__(self, folder, home):
        home.mkdir()
        self._environment = os.environ | {"HOME": str(home), "JAVA_ARGS": f"-Xmx3g -Dorg.basex.path={home}"}
        options = ("FTINDEX true", "STEMMING true", "INTPARSE true", "CREATEFILTER *ml", "SKIPCORRUPT true")
        self._run("-c", "\n".join([*(f"SET {option}" for option in options), f"CREATE DB set {folder}"]))

    def _run(self, *arguments):
        done = subprocess.run(["basex", *arguments], env=self._environment, check=True, capture_output=True, text=True)
        return list(map(float, done.stdout.split()))

    def count_ms(self, queries):
        return self._run(f"-btexts={'|'.join(queries)}", "-q", _COUNT)[-1]

    def concordance_ms(self, word):
        """Also how many lines it had."""
        lines, took = self._run(f"-btexts={word}", "-q", _CONCORDANCE)[-2:]
        return int(lines), took
