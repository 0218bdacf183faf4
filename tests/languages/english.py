"""Find English that is left in a translated text."""

import re

#: Common in any English text, and words of neither Italian nor Portuguese.
_WORDS = re.compile(r"\b(?:the|and|of|is|to|with|your|this|each|not|passed|failed)\b", re.I)


def english_in(text):
    """Return each such word with the text around it."""
    text = " ".join(text.split())
    return [text[max(0, word.start() - 30) : word.end() + 30] for word in _WORDS.finditer(text)]
