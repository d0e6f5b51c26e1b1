"""Rule sets as text, as rules files and as spreadsheets."""
