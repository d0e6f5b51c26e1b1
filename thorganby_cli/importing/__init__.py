"""Making a record of a game that was written down as shorthand: on paper, on a phone or in a spreadsheet."""
