"""The report: one page of HTML, of one game or of many. Everything on it is worked out here."""
