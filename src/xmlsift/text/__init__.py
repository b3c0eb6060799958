"""Text in, terms out: words, sentences, stems, stop words and languages."""
