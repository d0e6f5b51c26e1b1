"""Printable pages. Each game has a module with `contents(job)`, and a folder of templates."""
