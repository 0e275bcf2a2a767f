# Hashes of each section in each language, as last confirmed to agree. `jidoka confirm` writes them.
/jidoka:
  en: 59599095684d1ecf
  zh: 03336fd5bf7cb90e
/jidoka/use-it:
  en: 8f31b0a975897972
  zh: f8a65966c2e7309f
/jidoka/limits:
  en: af790c9ae2aad1fc
  zh: fbd71271ce4287e7
/jidoka/docs:
  en: f5c4dee9211ef26d
  zh: c05c4370686f42f0
