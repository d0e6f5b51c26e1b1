"""What both kinds of report share: the templates, and a Content Security Policy that blocks all loading."""

import re
from base64 import b64encode
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path
from typing import Any

from markupsafe import Markup

from thorganby_cli.render.html import in_ascii, templates_in
from thorganby_cli.version import VERSION

TEMPLATES = Path(__file__).parent / "templates"
_POLICY = re.compile(r'"Content-Security-Policy" content="([^"]*)"')


def page_html(
    template: Path,
    styles: list[Path],
    scripts: list[Path],
    reloads: bool = False,
    framed: Iterable[str] = (),
    **contents: Any,
) -> str:
    """Render a page with these styles and scripts inlined. The policy allows only them, by their hashes.

    A page that `reloads` may also load itself in a frame. Pages that its script puts in frames inherit its
    policy, so it also allows what the `framed` pages need.
    """
    style, script = _joined([TEMPLATES / "page.css", *styles]), _joined(scripts)
    policy = ["default-src 'none'", "base-uri 'none'", "form-action 'none'", f"style-src {_hash(style)}"]
    if script:
        policy.append(f"script-src {_hash(script)}")
    if reloads:
        policy.append("frame-src 'self' file:")
    policy = _widened(policy, framed)
    templates = templates_in(TEMPLATES, template.parent)
    templates.globals.update(contents, style=style, script=script, version=VERSION, reloads=reloads)
    return in_ascii(templates.get_template(template.name).render(policy=Markup("; ".join(policy))))


def _widened(policy: list[str], framed: Iterable[str]) -> list[str]:
    sources: dict[str, dict[str, None]] = {}
    inner = [each for page in framed for each in _POLICY.findall(page)[0].split("; ")]
    for name, *allowed in map(str.split, [*policy, *inner]):
        sources.setdefault(name, {}).update(dict.fromkeys(allowed))
    return [" ".join([name, *allowed]) for name, allowed in sources.items()]


def _joined(paths: list[Path]) -> Markup:
    return Markup("".join(path.read_text("ascii") for path in paths))


def _hash(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
