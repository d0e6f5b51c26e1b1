"""What both kinds of report share: the templates, and a policy that lets the page load nothing."""

from base64 import b64encode
from hashlib import sha256
from pathlib import Path
from typing import Any

from markupsafe import Markup

from thorganby_cli.render.html import in_ascii, templates_in
from thorganby_cli.version import VERSION

TEMPLATES = Path(__file__).parent / "templates"


def page_html(template: Path, styles: list[str], scripts: list[str], **contents: Any) -> str:
    """The browser will obey only these files of style and script, which the policy names by their hash."""
    style, script = _joined(["page.css", *styles]), _joined(scripts)
    policy = ["default-src 'none'", "base-uri 'none'", "form-action 'none'", f"style-src {_hash(style)}"]
    if script:
        policy.append(f"script-src {_hash(script)}")
    templates = templates_in(TEMPLATES, template.parent)
    templates.globals.update(contents, style=style, script=script, version=VERSION)
    return in_ascii(templates.get_template(template.name).render(policy=Markup("; ".join(policy))))


def _joined(names: list[str]) -> Markup:
    return Markup("".join((TEMPLATES / name).read_text("ascii") for name in names))


def _hash(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
