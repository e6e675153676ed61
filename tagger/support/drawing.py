"""Text with its labelled stretches, as HTML for a notebook."""

from collections.abc import Iterable
from html import escape

MOST_CHARACTERS = 20_000

_TEXT = '<div class="tex2jax_ignore mathjax_ignore" style="white-space:pre-wrap;line-height:2.1">{}</div>'  # $ is text.
_MARK = (
    '<mark style="background:hsl({hue} 75% 85%);color:#111;padding:.2em .35em;border-radius:.3em">{text}'
    '<small style="margin-left:.45em;font-weight:600;user-select:none">{label}</small></mark>'
)


def hue(number: int) -> int:
    """Steps of the golden angle keep any number of colours apart."""
    return (200 + 137 * number) % 360


def draw(text: str, stretches: Iterable[tuple[int, int, str]]) -> str:
    """Each stretch is a start, an end and a label, in order. Only the head of a long text is drawn."""
    parts, done, limit = [], 0, MOST_CHARACTERS
    hues: dict[str, int] = {}
    for start, end, label in stretches:
        if end > limit:
            limit = min(limit, start)
            break
        colour = hues.setdefault(label, hue(len(hues)))
        parts += [escape(text[done:start]), _MARK.format(hue=colour, text=escape(text[start:end]), label=escape(label))]
        done = end
    parts.append(escape(text[done:limit]))
    if len(text) > limit:
        parts.append(f"<em> … and {len(text) - limit:,} more characters</em>")
    return _TEXT.format("".join(parts))
