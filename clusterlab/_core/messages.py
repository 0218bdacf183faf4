"""Messages as data: an id with arguments, which become a sentence only for display."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from string import Formatter
from typing import Any

from clusterlab._core.catalogues import ENGLISH, languages, lookup

_VARIABLE = "CLUSTERLAB_LANGUAGE"
_chosen: ContextVar[str] = ContextVar("language", default="")


class _SpacedThousands(Formatter):
    """In many languages, 4,950 is less than five."""

    def format_field(self, value: Any, format_spec: str) -> str:
        text = format(value, format_spec)
        return text.replace(",", "\N{NO-BREAK SPACE}") if "," in format_spec else text


@dataclass(frozen=True)
class Message:
    """Something to tell a student or a teacher. Make one with `message` or `counted`.

    As in gettext, the id is the English sentence with ``{placeholders}``. Write it as one literal
    string and a whole sentence, so that it can be extracted and translated. Backticks mark code.
    Code may compare and count ids, but never reads what they say.

    An argument is a number, a text that needs no translation (a name, a path, Python's own error),
    another message, or a list of these, which is shown with commas.
    """

    id: str
    arguments: Mapping[str, Any] = field(default_factory=dict, hash=False)
    #: The id's form for any argument ``count`` but 1.
    plural: str = ""

    def __post_init__(self) -> None:
        # NumPy's numbers and arrays become Python's, which JSON can store.
        arguments = {
            k: v.tolist() if hasattr(v, "tolist") else v for k, v in self.arguments.items()
        }
        object.__setattr__(self, "arguments", arguments)

    def __str__(self) -> str:
        count = self.arguments["count"] if self.plural else 1
        if translation := lookup(current_language(), self.id, count):
            with suppress(LookupError, ValueError):  # A mistyped placeholder must not stop a check.
                return self._filled(translation, _SpacedThousands())
        return self._filled(self.id if count == 1 else self.plural, Formatter())

    def _filled(self, template: str, formatter: Formatter) -> str:
        if not self.arguments:  # Then braces are text.
            return template
        return formatter.vformat(template, (), {k: _shown(v) for k, v in self.arguments.items()})

    @classmethod
    def restore(cls, stored: str | dict[str, Any]) -> "Message":
        """Undo ``dataclasses.asdict`` and JSON. Format 1 stored a message as its sentence."""
        if isinstance(stored, str):
            return cls(stored)
        arguments = {name: _restored(value) for name, value in stored["arguments"].items()}
        return cls(stored["id"], arguments, stored["plural"])


def message(id: str, /, **arguments: Any) -> Message:
    """Return a message, as in ``message("`{task}` is not defined.", task=name)``."""
    return Message(id, arguments)


def counted(id: str, plural: str, /, count: float, **arguments: Any) -> Message:
    """Return a message with two forms, as in ``counted("{count} row", "{count} rows", n)``."""
    return Message(id, {"count": count, **arguments}, plural)


def as_message(text: Message | str) -> Message:
    """Return a message as it is, and a plain sentence as an id without arguments."""
    return text if isinstance(text, Message) else Message(text)


def current_language() -> str:
    """Return the code of the language in which messages are shown."""
    code = _chosen.get() or os.environ.get(_VARIABLE, ENGLISH)
    return code if code in languages() else ENGLISH


@contextmanager
def in_language(code: str) -> Iterator[None]:
    """Show messages in a language within a ``with`` block. Other threads are not affected."""
    token = _chosen.set(_known(code))
    try:
        yield
    finally:
        _chosen.reset(token)


def use_language(code: str) -> None:
    """Show verdicts, hints, reports and the labels of plots in a language from now on.

    A translated notebook calls this in its first cell. Names in code stay English.

    Parameters
    ----------
    code : str
        ``"en"`` for English, ``"it"`` for Italian or ``"pt"`` for Brazilian Portuguese.

    Examples
    --------
    >>> import clusterlab as cl
    >>> cl.use_language("en")
    """
    os.environ[_VARIABLE] = _known(code)


def _known(code: str) -> str:
    if code not in languages():
        raise ValueError(f"There is no language {code!r}. Use one of: {', '.join(languages())}.")
    return code


def _shown(value: Any) -> Any:
    if isinstance(value, list):
        return ", ".join(map(str, value))
    return str(value) if isinstance(value, Message) else value


def _restored(value: Any) -> Any:
    if isinstance(value, list):
        return [_restored(item) for item in value]
    return Message.restore(value) if isinstance(value, dict) else value
