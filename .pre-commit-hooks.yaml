- id: thorganby-check
  name: thorganby check
  description: Referee each game record that is about to be committed.
  entry: thorganby check
  language: python
  files: (?i)\.jsonl$
  # The program uses every core by itself, and prints one summary.
  require_serial: true
