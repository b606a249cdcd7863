- id: sqlparity-check
  name: sqlparity check
  description: Refusals, assumptions and dialect rules for the SQL of a suite, with no database.
  entry: sqlparity check
  language: python
  files: (^|/)queries/[^/]+/(steps/)?[^/]+\.sql$
  require_serial: true
