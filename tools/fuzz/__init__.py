"""The fuzzers. They need `pip install atheris`."""

import atheris

# It stays on for the whole run, since many modules are imported only when they are used.
atheris.instrument_imports(include=["thorganby_cli"]).__enter__()
