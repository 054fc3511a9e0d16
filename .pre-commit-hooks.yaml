- id: cook-gate
  name: cook gate
  description: Refuses legacy map files and damaged cooked files. Needs cook on PATH.
  entry: cook gate -q --
  language: system
  require_serial: true
