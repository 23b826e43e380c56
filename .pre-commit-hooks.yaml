- id: aeromd
  name: AeroMD
  description: Stops a commit that breaks a link, an import or a layer rule.
  entry: aeromd check --since HEAD
  language: system
  # A change to one file breaks others, and pre-commit passes no deleted file.
  pass_filenames: false
  always_run: true
