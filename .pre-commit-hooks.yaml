- id: snake-check
  name: snake-lsp check
  description: Check snake puzzles, and the answers recorded for them.
  entry: snake-lsp check
  language: rust
  # `include` can make any file a test, so no pattern here could tell which commits matter. The walk
  # knows which files are puzzles, and which answers belong to them.
  always_run: true
  pass_filenames: false
