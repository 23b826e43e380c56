- id: aeromd
  name: AeroMD
  description: Stops a commit that breaks a link, an import or a layer rule.
  entry: aeromd check --pre-commit
  language: system
  # A deletion breaks other files, and pre-commit passes no deleted file.
  always_run: true
  require_serial: true
