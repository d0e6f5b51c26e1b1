"""The pages of docs/reference/, each from the code that holds its text."""
