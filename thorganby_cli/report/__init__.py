"""The report: one page of HTML, of one game or of many. The page's script applies no rules."""
