"""The operations that change what a record already holds. The old lines stay, struck out.

Each takes a record's bytes and returns the new bytes with their effects. Asking, printing and saving are left
to the front end.
"""
