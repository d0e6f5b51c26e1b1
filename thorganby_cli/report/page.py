"""What both kinds of report share: the templates, and a Content Security Policy that blocks all loading."""

from base64 import b64encode
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple, Self

from markupsafe import Markup

from thorganby_cli.render.html import in_ascii, templates_in
from thorganby_cli.version import VERSION

TEMPLATES = Path(__file__).parent / "templates"


class Inlined(NamedTuple):
    """The style and the script that a page holds."""

    style: Markup
    script: Markup

    @classmethod
    def of(cls, styles: list[Path], scripts: list[Path]) -> Self:
        return cls(_joined([TEMPLATES / "page.css", *styles]), _joined(scripts))


def page_html(
    template: Path, inlined: Inlined, reloads: bool = False, framed: Iterable[Inlined] = (), **contents: Any
) -> str:
    """Render a page whose policy allows only what is `inlined`, by its hashes.

    A page that `reloads` may also load itself in a frame. Pages that its script puts in frames inherit its
    policy, so it also allows what the `framed` pages hold.
    """
    styles, scripts = zip(inlined, *framed, strict=True)
    policy = ["default-src 'none'", "base-uri 'none'", "form-action 'none'", f"style-src {_hashes(styles)}"]
    if any(scripts):
        policy.append(f"script-src {_hashes(scripts)}")
    if reloads:
        policy.append("frame-src 'self' file:")
    templates = templates_in(TEMPLATES, template.parent)
    templates.globals.update(contents, **inlined._asdict(), version=VERSION, reloads=reloads)
    return in_ascii(templates.get_template(template.name).render(policy=Markup("; ".join(policy))))


def _joined(paths: list[Path]) -> Markup:
    return Markup("".join(path.read_text("ascii") for path in paths))


def _hashes(texts: Iterable[str]) -> str:
    digests = (sha256(text.encode()).digest() for text in dict.fromkeys(texts) if text)
    return " ".join(f"'sha256-{b64encode(digest).decode()}'" for digest in digests)
