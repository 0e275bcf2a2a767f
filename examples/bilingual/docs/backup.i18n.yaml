# Hashes of each section in each language, as last confirmed to agree. `jidoka confirm` writes them.
/backups:
  en: 12c8b7ae70400dbc
  zh: d09cc43b53d1b4cc
/backups/restore:
  en: 385c46d4e86e1e1c
  zh: 9e8cb765ed9445a6
